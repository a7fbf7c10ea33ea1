"""What it takes to open the checkpoints of earlier releases."""

from dataclasses import replace
from typing import Any

import numpy as np

from dancing.model.problem import Problem


def from_version_1(
    goal: str, state: Any, solutions: str, held: Any, tasks: Any, **same: Any
) -> dict[str, Any]:
    """It had one tree search's tasks at its top, and all else in `state`."""
    state = state or {}
    tree = {"count": solutions, "nodes": same["nodes"], "tasks": tasks}
    methods = {"tree": tree, "merging": state.get("merging")}
    if "fixed" in state:
        methods = {"burnside": {"fixed": state["fixed"], "identity": methods}}
    answer = {"solutions": solutions, "held": held, "best": state.get("best")}
    return {"question": goal, "answer": answer, "methods": methods, **same}


def as_ruled_out(problem: Problem) -> Problem:
    """Release 1.0 ruled some tilings out by their colouring, with a first item that has no option.

    A checkpoint of such a problem holds no work, so the search begins anew.
    """
    matrix = problem._matrix
    lower, upper = np.append(1, matrix.lower), np.append(1, matrix.upper)
    count, items = matrix.item_count + 1, matrix.items + 1
    return replace(
        problem, _matrix=replace(matrix, item_count=count, lower=lower, upper=upper, items=items)
    )

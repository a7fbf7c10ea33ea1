"""The checkpoint file, as docs/long-runs.md lays it out: a header line, and then JSON."""

from __future__ import annotations

import hashlib
import json
import re
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from dancing.methods import stored
from dancing.model.errors import InputError
from dancing.model.problem import Problem

VERSION = 2
MAGIC = b"dancing checkpoint "
_HEADER = re.compile(re.escape(MAGIC) + rb"(\d{1,9}) (\S*)[ \t]*[\r\n]")


class Snapshot(NamedTuple):
    """All that a checkpoint holds, as data for JSON."""

    problem: str  # its fingerprint
    question: str  # its name
    answer: Any  # the question's state
    methods: Any  # by name: the state of each
    nodes: int
    seconds: float
    kernel: str
    output: Any  # the mark of the output file, if there is one

    @property
    def finished(self) -> bool:
        """Whether a listing has nothing more to give."""
        searched = "done" in self.methods or self.methods.get("tree", {}).get("tasks") == []
        return searched and not self.answer["held"]


def fingerprint(problem: Problem, ruled_out: bool = False) -> str:
    """A hash of all that gives option numbers their meaning. Names and labels are no part of it.

    Version 1.0 `ruled_out` some tilings by their colouring, with a first item that has no option.
    """
    matrix = problem._matrix
    if ruled_out:
        lower, upper = np.append(1, matrix.lower), np.append(1, matrix.upper)
        count, items = matrix.item_count + 1, matrix.items + 1
        matrix = replace(matrix, item_count=count, lower=lower, upper=upper, items=items)
    costs = () if matrix.costs is None else matrix.costs
    digest = hashlib.sha256()
    for numbers in (
        [matrix.item_count],
        *(matrix.lower, matrix.upper, matrix.starts, matrix.items, matrix.colors, costs),
        *(problem.included, problem.excluded),
    ):
        digest.update(len(numbers).to_bytes(8, "little"))
        digest.update(np.ascontiguousarray(numbers, dtype="<i8").data)
    return digest.hexdigest()


def encode(snapshot: Snapshot) -> bytes:
    body = json.dumps(snapshot._asdict(), separators=(",", ":")).encode()
    return b"%s%d %s\n%s\n" % (MAGIC, VERSION, _checksum(body), body)


def decode(data: bytes) -> Snapshot:
    header = _HEADER.match(data)
    if not header:
        raise InputError("not a checkpoint of dancing's, or damaged in its first line")
    if not 1 <= (version := int(header[1])) <= VERSION:
        raise InputError(f"a checkpoint of version {version}, and we read up to version {VERSION}")
    body = data[header.end() :].strip()  # mail and editors change the ends of lines
    if _checksum(body) != header[2]:
        raise InputError("the checkpoint is damaged: its checksum does not match")
    with stored.trusting_nothing():
        fields = json.loads(body)
        saved = _from_version_1(**fields) if version == 1 else Snapshot(**fields)
        stored.require(isinstance(saved.kernel, str) and 0 <= saved.seconds < 1e18)
        stored.require(stored.within([saved.nodes], 0, 2**256))
    return saved


def _checksum(body: bytes) -> bytes:
    return hashlib.sha256(body).hexdigest().encode()


def _from_version_1(
    goal: str, state: Any, solutions: str, held: Any, tasks: Any, **same: Any
) -> Snapshot:
    """It had one tree search's tasks at its top, and all else in `state`."""
    state = state or {}
    tree = {"count": solutions, "nodes": same["nodes"], "tasks": tasks}
    methods = {"tree": tree, "merging": state.get("merging")}
    if "fixed" in state:
        methods = {"burnside": {"fixed": state["fixed"], "identity": methods}}
    answer = {"solutions": solutions, "held": held, "best": state.get("best")}
    return Snapshot(question=goal, answer=answer, methods=methods, **same)

"""Numbers, arrays and tasks as data for JSON. Reading them back trusts nothing."""

import base64
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from dancing.kernels.task import Task, as_path
from dancing.model.errors import InputError
from dancing.model.matrix import Ints, Longs

Number = TypeVar("Number", bound=np.generic)


@contextmanager
def trusting_nothing() -> Iterator[None]:
    """Around the reading of a state, which may be any data at all."""
    try:
        yield
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        raise InputError("the checkpoint is damaged: its contents make no sense") from None


def require(condition: object) -> None:
    if not condition:
        raise ValueError


def within(numbers: Any, least: int, beyond: int) -> bool:
    return isinstance(numbers, list) and all(
        type(n) is int and least <= n < beyond for n in numbers
    )


def read_count(text: str) -> int:
    """Counts are stored by `hex`, since JSON's readers balk at integers of any size."""
    require(text[:2] == "0x")
    return int(text, 16)


def store_table(rows: NDArray[Any]) -> dict[str, Any]:
    little_endian = np.ascontiguousarray(rows, rows.dtype.newbyteorder("<"))
    return {"columns": rows.shape[1], "rows": base64.b64encode(little_endian.tobytes()).decode()}


def read_table(fields: dict[str, Any], kind: type[Number]) -> NDArray[Number]:
    numbers = np.frombuffer(base64.b64decode(fields["rows"]), np.dtype(kind).newbyteorder("<"))
    return numbers.astype(kind).reshape(-1, fields["columns"])


def read_batch(rows: list[list[int]], option_count: int) -> Ints:
    require(len(rows) and all(within(row, 0, option_count) for row in rows))
    return np.array(rows, dtype=np.int32)


def store_orbits(leaders: Longs | None) -> dict[str, Any]:
    return {} if leaders is None else {"orbits": leaders.tolist()}


def read_orbits(fields: dict[str, Any], option_count: int) -> Longs | None:
    if (leaders := fields.get("orbits")) is None:
        return None
    require(within(leaders, 0, option_count) and len(leaders) == option_count)
    return np.array(leaders, np.int64)


def store_task(task: Task) -> dict[str, Any]:
    return {
        "path": task.path.tolist(),
        "forks": [*map(int, task.forks)],
        "weight": hex(task.weight),
    }


def read_task(fields: dict[str, Any], option_count: int) -> Task:
    path, forks = fields["path"], fields["forks"]
    require(within(path, -option_count, option_count) and within(forks, 0, len(path)))
    require(forks == sorted(set(forks)) and all(path[fork] >= 0 for fork in forks))
    return Task(as_path(path), tuple(forks), read_count(fields["weight"]))

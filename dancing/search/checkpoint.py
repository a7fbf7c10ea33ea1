"""The checkpoint file, as docs/long-runs.md lays it out: a header line, and then JSON."""

from __future__ import annotations

import hashlib
import json
import re
from typing import Any, NamedTuple

import numpy as np

from dancing.kernels.task import Task, as_path
from dancing.model.errors import InputError
from dancing.model.matrix import Ints
from dancing.model.problem import Problem
from dancing.search.output import Mark

VERSION = 1
MAGIC = b"dancing checkpoint "
_HEADER = re.compile(re.escape(MAGIC) + rb"(\d{1,9}) (\S*)[ \t]*[\r\n]")


class Snapshot(NamedTuple):
    """All that a checkpoint holds."""

    problem: str  # its fingerprint
    goal: str
    state: Any  # the goal's own
    solutions: int
    nodes: int
    seconds: float
    kernel: str
    output: Mark | None
    tasks: list[Task]
    held: list[Ints]


def fingerprint(problem: Problem) -> str:
    """A hash of all that gives option numbers their meaning. Names and labels are no part of it."""
    matrix = problem._matrix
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
    fields = snapshot._asdict() | {
        "solutions": hex(snapshot.solutions),  # JSON's readers balk at integers of any size
        "output": snapshot.output and snapshot.output._asdict(),
        "tasks": [
            {"path": task.path.tolist(), "forks": list(map(int, task.forks))}
            | {"weight": hex(task.weight)}
            for task in snapshot.tasks
        ],
        "held": [block.tolist() for block in snapshot.held],
    }
    body = json.dumps(fields, separators=(",", ":")).encode()
    return b"%s%d %s\n%s\n" % (MAGIC, VERSION, _checksum(body), body)


def decode(data: bytes, problem: str, option_count: int) -> Snapshot:
    """Read a checkpoint of the problem with this fingerprint, trusting nothing in it."""
    header = _HEADER.match(data)
    if not header:
        raise InputError("not a checkpoint of dancing's, or damaged in its first line")
    if int(header[1]) != VERSION:
        raise InputError(f"a checkpoint of version {int(header[1])}, and we read version {VERSION}")
    body = data[header.end() :].strip()  # mail and editors change the ends of lines
    if _checksum(body) != header[2]:
        raise InputError("the checkpoint is damaged: its checksum does not match")
    try:
        fields = json.loads(body)
        if fields["problem"] == problem:
            return _snapshot(fields, option_count)
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
        raise InputError("the checkpoint is damaged: its contents make no sense") from None
    raise InputError("the checkpoint belongs to another problem")


def _checksum(body: bytes) -> bytes:
    return hashlib.sha256(body).hexdigest().encode()


def _snapshot(fields: dict[str, Any], option_count: int) -> Snapshot:
    saved = Snapshot(**fields)
    mark = None if fields["output"] is None else Mark(**fields["output"])
    _require(isinstance(saved.goal, str) and isinstance(saved.kernel, str))
    _require(0 <= saved.seconds < 1e18 and _within([saved.nodes], 0, 2**256))
    _require(mark is None or _within([mark.length, mark.crc32], 0, 2**63))
    _require(all(_within(row, 0, option_count) for block in fields["held"] for row in block))
    held = [np.array(block, dtype=np.int32) for block in fields["held"]]
    _require(all(block.ndim == 2 for block in held))
    tasks = [_task(option_count, **task) for task in fields["tasks"]]
    return saved._replace(
        solutions=_large(fields["solutions"]), output=mark, tasks=tasks, held=held
    )


def _task(option_count: int, path: list[int], forks: list[int], weight: str) -> Task:
    _require(_within(path, -option_count, option_count) and _within(forks, 0, len(path)))
    _require(forks == sorted(set(forks)) and all(path[fork] >= 0 for fork in forks))
    return Task(as_path(path), tuple(forks), _large(weight))


def _large(text: str) -> int:
    _require(text[:2] == "0x")
    return int(text, 16)


def _within(numbers: list[int], least: int, beyond: int) -> bool:
    return isinstance(numbers, list) and all(
        type(n) is int and least <= n < beyond for n in numbers
    )


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError

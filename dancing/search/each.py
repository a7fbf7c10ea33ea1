"""Solving one problem many times over, with different options included each time."""

from __future__ import annotations

import math
import time
from array import array
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from itertools import chain, islice
from typing import cast

import numpy as np

from dancing.kernels.cases import Answers, Cases, answer_all
from dancing.kernels.kernel import BATCH_ENTRIES, UNLIMITED, Kernel
from dancing.kernels.plan import Plan
from dancing.kernels.task import as_path
from dancing.model.errors import InputError
from dancing.model.incomplete import Incomplete
from dancing.model.problem import Problem
from dancing.model.solution import Solution, unpack
from dancing.model.stats import Stats
from dancing.runtime import loading
from dancing.runtime.clock import off_the_clock
from dancing.search.settings import Settings

Pair = tuple[int, Solution | None]

_FIRST_CHUNK = 16
_LARGEST_CHUNK = 2048


@dataclass
class Effort:
    """The work behind the answers so far, in the terms of `Stats`."""

    nodes: int = 0
    kernel: str = "plain"
    subsearches: int = 0
    messages: int = 0


def answer_each(
    problem: Problem, includes: Iterable[Sequence[int]], settings: Settings, effort: Effort
) -> Generator[Pair, None, None]:
    """The body of `solve_each`. It adds to `effort` as it goes."""
    deadline = math.inf if settings.timeout is None else time.monotonic() + settings.timeout
    chunks, done, found = _chunks(problem, includes), 0, 0
    try:
        with closing(_answers(problem, chunks, settings, deadline, effort)) as stream:
            for answers in stream:
                effort.nodes += int(answers.nodes.sum())
                yield from _pairs(problem, answers)
                done += len(answers.counts)
                found += int(answers.counts.sum())
    except TimeoutError:
        if time.monotonic() < deadline:  # it came from the caller's own iterator
            raise
        message = f"stopped early, at the time limit of {settings.timeout:g} s, with {done:,} done"
        raise Incomplete(message, Stats(solutions=found, **asdict(effort))) from None


class _Solver:
    """Answers chunks of cases with one kernel, here or as the service of workers."""

    def __init__(self, problem: Problem, kernel: str, limit: int | None) -> None:
        self._matrix = problem._matrix
        self._path = as_path([*problem.included, *(~option for option in problem.excluded)])
        self._plan = Plan(kernel)
        self._limit = UNLIMITED if limit is None else min(int(limit), UNLIMITED)
        self._kernel: Kernel | None = None

    def start_up(self) -> None:
        self._kernel = self._kernel or self._plan.build(self._matrix)

    def answer(self, cases: Cases, deadline: float) -> Iterator[Answers]:
        self.start_up()
        return answer_all(cast(Kernel, self._kernel), self._path, cases, self._limit, deadline)

    def serve(self, cases: Cases, hurried: Callable[[], bool]) -> list[Answers]:
        return list(self.answer(cases, math.inf))


def _answers(
    problem: Problem, chunks: Iterator[Cases], settings: Settings, deadline: float, effort: Effort
) -> Generator[Answers, None, None]:
    first = next(chunks, None)
    if first is None:
        return
    chunks = chain([first], chunks)
    kernel = effort.kernel = settings.kernel or "links"
    while not loading.ready(f"dancing.kernels.{kernel}"):
        if time.monotonic() >= deadline:
            raise TimeoutError
        with off_the_clock():
            time.sleep(0.01)
    solver = _Solver(problem, kernel, settings.limit)
    if not settings.parallel:
        for cases in chunks:
            yield from solver.answer(cases, deadline)
        return
    from dancing.search.mapping import ordered_map

    shares = _divided(chunks, 2 * settings.worker_count, effort)
    with closing(ordered_map(solver, shares, settings, deadline)) as replies:
        for reply in replies:
            effort.messages += 1
            yield from reply


def _chunks(problem: Problem, includes: Iterable[Sequence[int]]) -> Iterator[Cases]:
    """Checked cases, ever more at a time. An error is raised after the cases that precede it."""
    source, size, done = iter(includes), _FIRST_CHUNK, 0
    while True:
        options, starts, error = array("i"), [0], None
        try:
            for include in islice(source, size):
                try:
                    options.fromlist(include if type(include) is list else list(include))
                except (TypeError, OverflowError):
                    raise _bad_case(problem, done + len(starts) - 1, include) from None
                starts.append(len(options))
                if len(options) > BATCH_ENTRIES:
                    break
        except Exception as raised:
            error = raised
        cases = Cases(np.frombuffer(options, np.int32), np.array(starts, dtype=np.int64))
        for place in np.flatnonzero(cases.options.view(np.uint32) >= problem.option_count)[:1]:
            bad = int(np.searchsorted(starts, place, side="right")) - 1
            cases, error = cases.part(0, bad), _bad_case(problem, done + bad, [options[place]])
        if cases.size:
            yield cases
        if error:
            raise error
        if not cases.size:
            return
        done, size = done + cases.size, min(2 * size, _LARGEST_CHUNK)


def _bad_case(problem: Problem, number: int, include: Sequence[int]) -> InputError:
    cause = "expected a sequence of option numbers"
    try:
        for option in include if isinstance(include, Iterable) else ():
            problem._checked(option)
    except InputError as error:
        cause = str(error)
    return InputError(f"list {number} of options to include: {cause}")


def _divided(chunks: Iterator[Cases], parts: int, effort: Effort) -> Iterator[Cases]:
    for cases in chunks:
        step = -(-cases.size // parts)
        for begin in range(0, cases.size, step):
            effort.subsearches += 1
            yield cases.part(begin, begin + step)


def _pairs(problem: Problem, answers: Answers) -> Iterator[Pair]:
    rows = answers.firsts
    # `unpack` keeps the order only of solutions that are equally long.
    uneven = len(rows) > 1 and np.ptp(np.count_nonzero(rows < 0, axis=1))
    blocks = rows[:, None] if uneven else [rows] if len(rows) else []
    firsts = chain.from_iterable(unpack(problem, block) for block in blocks)
    if len(rows) == len(answers.counts):
        return zip(answers.counts.tolist(), firsts, strict=True)
    return ((count, next(firsts) if count else None) for count in answers.counts.tolist())

"""From the caller's lists of options to arrays of cases, and from answers back to solutions."""

from array import array
from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import chain, islice

import numpy as np
from numpy.typing import ArrayLike

from dancing.kernels.cases import Answers, Cases
from dancing.kernels.kernel import BATCH_ENTRIES
from dancing.model.errors import InputError
from dancing.model.problem import Problem
from dancing.model.solution import Solution, unpack

_FIRST_CHUNK, _LARGEST_CHUNK = 16, 8192  # cases


def read_cases(problem: Problem, includes: Iterable[Sequence[int]]) -> Iterator[Cases]:
    """Checked cases, ever more at a time. An error is raised after the cases that precede it."""
    source, done = iter(includes), 0
    size = _LARGEST_CHUNK if isinstance(includes, Sized) else _FIRST_CHUNK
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


def read_batches(problem: Problem, batches: Iterable[ArrayLike]) -> Iterator[Cases]:
    """Checked cases, from arrays that have a row for each."""
    for number, batch in enumerate(batches):
        try:
            rows = np.asarray(batch)
        except ValueError:
            rows = np.empty(0)
        if rows.ndim != 2 or (rows.size and rows.dtype.kind not in "iu"):
            raise InputError(f"batch {number}: expected equally long rows of option numbers")
        for option in (rows.min(), rows.max()) if rows.size else ():
            if not -1 <= option < problem.option_count:
                raise InputError(f"batch {number}: there is no option {option}")
        if len(rows):
            options = np.array(rows, np.int32, order="C").ravel()  # the caller may refill its own
            yield Cases(options, np.arange(len(rows) + 1, dtype=np.int64) * rows.shape[1])


def _bad_case(problem: Problem, number: int, include: Sequence[int]) -> InputError:
    cause = "expected a sequence of option numbers"
    try:
        for option in include if isinstance(include, Iterable) else ():
            problem._checked(option)
    except InputError as error:
        cause = str(error)
    return InputError(f"list {number} of options to include: {cause}")


def as_pairs(problem: Problem, answers: Answers) -> Iterator[tuple[int, Solution | None]]:
    rows = answers.firsts[answers.counts > 0]
    # `unpack` keeps the order only of solutions that are equally long.
    uneven = len(rows) > 1 and np.ptp(np.count_nonzero(rows < 0, axis=1))
    batches = rows[:, None] if uneven else [rows] if len(rows) else []
    firsts = chain.from_iterable(unpack(problem, batch) for batch in batches)
    if len(rows) == len(answers.counts):
        return zip(answers.counts.tolist(), firsts, strict=True)
    return ((count, next(firsts) if count else None) for count in answers.counts.tolist())

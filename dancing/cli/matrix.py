"""Printing a problem's matrix, for -p."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from dancing import Problem
from dancing.cli.report import counted, matrix_size
from dancing.cli.spelling import spell_cost, spell_names, spell_option

if TYPE_CHECKING:
    from dancing.cli.drawing import Terminal

_PIPE_WIDTH = 132
_LONGEST_NAME = 12  # names stand upright above their columns
_PAGE = 50  # options between one heading and the next


def pages(problem: Problem, terminal: "Terminal | None") -> Iterator[str]:
    """The matrix a piece at a time: as a grid where that fits, and otherwise as lists of items."""
    yield matrix_size(problem) + "\n"
    if problem.included or problem.excluded:
        chosen, out = counted(len(problem.included), "option"), len(problem.excluded)
        yield f"{chosen} chosen beforehand (+), {out} ruled out (-)\n"
    bounds = [(a, "" if b is None else b, item) for item, (a, b) in problem.bounds.items()]
    if spans := [f"{a}:{b}|{item}" for a, b, item in bounds if not a == b == 1]:
        yield f"bounds: {spell_names(spans)}\n"

    signs = dict.fromkeys(problem.included, "+") | dict.fromkeys(problem.excluded, "-")
    digits = len(str(problem.option_count))
    grid = _Grid(problem, terminal)
    fits = grid.fits((terminal.width if terminal else _PIPE_WIDTH) - digits - 1)
    if not fits:
        yield f"primary: {spell_names(problem.primary)}\n"
        if problem.secondary:
            yield f"secondary: {spell_names(problem.secondary)}\n"
    for first in range(0, problem.option_count, _PAGE):
        lines = [f"{'':{digits}} {line}".rstrip() for line in grid.heading()] if fits else []
        for k in range(first, min(first + _PAGE, problem.option_count)):
            row = grid.row(k) if fits else spell_option(problem, k)
            lines.append(f"{k:{digits}}{signs.get(k, ' ')}{row}")
        yield "\n" * fits + "\n".join(lines) + "\n"
    yield "\n"


class _Grid:
    """A character for each item, with a bar before the secondary ones."""

    def __init__(self, problem: Problem, terminal: "Terminal | None") -> None:
        self._problem, self._terminal = problem, terminal
        self._items = (*problem.primary, *problem.secondary)
        self._blank = terminal.paint("·", "dim") if terminal else "."
        self._one = terminal.paint("■", "cyan") if terminal else "1"

    def fits(self, width: int) -> bool:
        if len(self._items) + bool(self._problem.secondary) > width:
            return False
        if self._problem.has_multiples:
            return False
        numbers = range(self._problem.option_count) if self._problem.secondary else ()
        colors = {str(name) for k in numbers for name in self._problem.option(k).colors.values()}
        # A colour stands in its item's column, where it must not pass for anything else.
        names = [*map(str, self._items)]
        marks = "".join([*colors, *names])
        return (
            marks.isascii()
            and marks.isprintable()
            and all(len(name) == 1 and name not in "1." for name in colors)
            and all(len(name) <= _LONGEST_NAME for name in names)
        )

    def heading(self) -> list[str]:
        names = [*map(str, self._items)]
        height = max(map(len, names), default=0)
        upright = zip(*(name.rjust(height) for name in names), strict=True)
        lines = [self._barred(list(letters)) for letters in upright]
        return [self._terminal.paint(line, "bold") for line in lines] if self._terminal else lines

    def row(self, number: int) -> str:
        items, colors, cost, _ = self._problem.option(number)
        marks = dict.fromkeys(self._items, self._blank) | dict.fromkeys(items, self._one) | colors
        row = self._barred([*map(str, marks.values())])
        return row if self._problem.costs is None else f"{row}  cost {spell_cost(cost)}"

    def _barred(self, marks: list[str]) -> str:
        if self._problem.secondary:
            marks.insert(len(self._problem.primary), "|")
        return "".join(marks)

"""What a book needs to know of each kind of puzzle."""

from collections.abc import Callable, Iterable, Iterator
from math import prod
from typing import Any, NamedTuple

from dancing.puzzles import kakuro, logic, sudoku

_KAKURO = (
    "Put a digit from 1 to 9 in every white cell.",
    "Each run of white cells adds up to its clue, and no digit appears twice in a run.",
    "A clue above a diagonal line is for the run to its right; one below, for the run beneath it.",
)
_LOGIC = (
    "Each name goes with exactly one name of every other group. Use the clues to find which.",
    "In the grid, put a dot where two names go together, and a cross where they cannot.",
    "“Left”, “right” and “next to” refer to the order of the first group.",
)
_VARIANTS = {
    "diagonal": "So does each of the two shaded diagonals.",
    "samurai": "That holds in each of a samurai's five grids, which share their corner boxes.",
    "killer": "The numbers in a dashed cage all differ, and add up to the total in its corner.",
}


class Kind(NamedTuple):
    """`describe` gives a puzzle's name, and the sentences of its rules."""

    generate: Callable[..., Iterator[Any]]
    read_each: Callable[..., Iterable[Any]]
    describe: Callable[[Any], tuple[str, Iterable[str]]]


def _generate_sudoku(count: int, size: int | None = None, **wishes: Any) -> Iterator[sudoku.Sudoku]:
    n = prod(wishes.get("box", (3, 3))) if size is None else size
    return sudoku.generate(count, n, **wishes)


def _describe_sudoku(puzzle: sudoku.Sudoku) -> tuple[str, Iterable[str]]:
    """From the puzzle itself, since a file need not say which variants it holds."""
    (rows,) = puzzle.picture().layers
    present = {
        "diagonal": any(cell and cell.shaded for cell in rows[0]),
        "jigsaw": puzzle.box is None,
        "samurai": len(rows) > puzzle.n,
        "killer": bool(puzzle.cages),
    }
    variants = [name for name in present if present[name]]
    first, *_, last = symbols = puzzle.symbols
    numerals = symbols == tuple(map(str, range(1, puzzle.n + 1)))
    held = f"the numbers {first} to {last}" if numerals else f"the symbols {' '.join(symbols)}"
    box = "outlined region" if puzzle.box is None else "box"
    rule = f"Fill the grid so that each row, each column and each {box} holds {held}, once each."
    name = " ".join([*variants, "sudoku"]).capitalize()
    return name, [rule, *filter(None, map(_VARIANTS.get, variants))]


KINDS = {
    "sudoku": Kind(_generate_sudoku, sudoku.read_each, _describe_sudoku),
    "kakuro": Kind(kakuro.generate, kakuro.read_each, lambda _: ("Kakuro", _KAKURO)),
    "logic": Kind(logic.generate, logic.read_each, lambda _: ("Logic grid", _LOGIC)),
}

"""The forms in which solutions are printed: plain text, JSON Lines, or drawn for a terminal."""

import json
import sys
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from dancing import Problem, Solution
from dancing.cli import streams
from dancing.cli.spelling import Phrases, spell_option, weave
from dancing.model.matrix import Ints
from dancing.model.solution import unpack
from dancing.puzzles.kit import Pictured

# A board is whatever `str` turns into plain text. It may have a `grid`, and may be `Pictured`.
Decode = Callable[[Solution], Any]


class Form:
    """The solutions of a bare problem: a line for each option, with its number and its items.

    Each method gives a batch of solutions. In text, a blank line follows each solution.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.cost_remark = ""
        self.numbers = Phrases(problem, str, ", ")
        self._lines = Phrases(problem, lambda k: f"{k}: {spell_option(problem, k)}", "\n")

    def as_text(self, batch: Ints) -> str:
        lines = self._lines if batch.shape[1] else "(no options)"
        return weave(batch, self._costs(batch, f"cost {{}}{self.cost_remark}\n"), lines, "\n\n")

    def as_json(self, batch: Ints) -> str:
        costs = self._costs(batch, ', "cost": {}')
        return weave(batch, '{"options": [', self.numbers, "]", costs, "}\n")

    def for_terminal(self, batch: Ints) -> str:
        return self.as_text(batch)

    def boards(self, batch: Ints) -> Iterator[Any]:
        return iter(())

    def _costs(self, batch: Ints, template: str) -> str | list[str]:
        if (costs := self.problem._matrix.costs) is None:
            return ""
        spelled = map(self.problem._unit.spell, costs[batch].sum(axis=1).tolist())
        return list(map(template.format, spelled))


class BoardForm(Form):
    """The solutions of a puzzle, each decoded into its board."""

    def __init__(self, problem: Problem, decode: Decode) -> None:
        super().__init__(problem)
        self.decode = decode

    def boards(self, batch: Ints) -> Iterator[Any]:
        return map(self.decode, unpack(self.problem, batch))

    def as_text(self, batch: Ints) -> str:
        return "".join([f"{board}\n\n" for board in self.boards(batch)])

    def as_json(self, batch: Ints) -> str:
        solutions = unpack(self.problem, batch)
        return "".join([json_line(self.decode(each), options=each.options) for each in solutions])

    def for_terminal(self, batch: Ints) -> str:
        return "".join([f"{self._screen.text(board)}\n\n" for board in self.boards(batch)])

    @cached_property
    def _screen(self) -> "Screen":
        return Screen()


class Screen:
    """Boards as standard output can best show them."""

    def __init__(self) -> None:
        self.terminal = None
        if sys.stdout.isatty():
            from dancing.cli.drawing import Terminal  # a pipe never pays for importing rich

            self.terminal = Terminal()

    def text(self, board: Any) -> str:
        if self.terminal and isinstance(board, Pictured):
            return self.terminal.draw(board.picture()) or str(board)
        return str(board)


def show(board: Any) -> None:
    """Print one board: drawn on a terminal, plain in a pipe."""
    streams.write(f"{Screen().text(board)}\n")


def json_line(board: Any, **fields: Any) -> str:
    """A line of JSON with these fields, and the board's grid if it has one."""
    grid = getattr(board, "grid", None)
    return json.dumps(fields if grid is None else {**fields, "grid": grid}) + "\n"

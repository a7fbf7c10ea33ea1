"""The forms in which solutions are printed: plain text, JSON Lines, or drawn for a terminal."""

import json
import sys
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from functools import cached_property
from typing import Any

from dancing import Problem, Solution
from dancing.cli.listings import Shape, options_of
from dancing.cli.spelling import Batch, Phrases, spell_cost, spell_names, spell_option, weave
from dancing.puzzles.kit import Picture, Pictured

# A board is whatever `str` turns into plain text. It may have a `grid`, and may be `Pictured`.
Decode = Callable[[Solution], Any]
# What is placed; the board; and by cell, in how many solutions it lies there.
Places = tuple[str, Picture, Mapping[tuple[int, ...], int]]

_NAMING_FORMATS = "scp", "rail", "mps", "lp"  # whose answers go by the file's names for its columns


class Form:
    """The solutions of a bare problem: a line for each option, with its name and its items.

    Each method gives a batch of solutions. In text, a blank line follows each solution.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.shape = options_of(problem)
        self.cost_remark = ""
        self.distinct = False  # whether each solution stands for its class
        self.numbers = Phrases(problem, str, ", ")
        self._named = problem.format in _NAMING_FORMATS
        self._lines = Phrases(problem, self._line, "\n")
        self._labels = Phrases(problem, lambda k: json.dumps(problem.option(k).label), ", ")

    def as_text(self, batch: Batch) -> str:
        lines = self._lines if batch.shape[1] else "(no options)"
        return weave(batch, self._costs(batch, f"cost {{}}{self.cost_remark}\n"), lines, "\n\n")

    def as_json(self, batch: Batch) -> str:
        costs = self._costs(batch, ', "cost": {}')
        labels = (', "labels": [', self._labels, "]") if self._named else ()
        more = *labels, costs, self._automorphisms(batch)
        return weave(batch, '{"options": [', self.numbers, "]", *more, "}\n")

    def for_terminal(self, batch: Batch) -> str:
        return self.as_text(batch)

    def boards(self, batch: Batch) -> Iterator[Any]:
        return iter(())

    def label(self, option: int) -> str:
        """An option in a table."""
        label = self.problem.option(option).label
        return spell_option(self.problem, option) if label == option else spell_names([label])

    def places(self, counts: list[int]) -> Iterator[Places]:
        """For each heat map, given the solutions that hold each option."""
        return iter(())

    def _line(self, option: int) -> str:
        name = spell_names([self.problem.option(option).label]) if self._named else option
        return f"{name}: {spell_option(self.problem, option)}"

    def _solutions(self, batch: Batch) -> Iterator[Solution]:
        return (Solution(self.problem, tuple(row)) for row in batch.tolist())

    def _automorphisms(self, batch: Batch) -> str | list[str]:
        if not self.distinct:
            return ""
        return [f', "automorphisms": {each.automorphisms}' for each in self._solutions(batch)]

    def _costs(self, batch: Batch, template: str) -> str | list[str]:
        if self.problem.costs is None:
            return ""
        totals = self._whole_costs[batch].sum(axis=1).tolist()
        spelled = {
            total: template.format(spell_cost(Solution(self.problem, (*batch[row],)).cost))
            for total, row in {total: row for row, total in enumerate(totals)}.items()
        }
        return [spelled[total] for total in totals]

    @cached_property
    def _whole_costs(self) -> Any:
        """The costs in units of their last place, which add up many times as fast."""
        costs: Any = self.problem.costs
        if costs.dtype != object:
            return costs
        unit = Decimal(1).scaleb(min(cost.as_tuple().exponent for cost in set(costs)))
        return (costs / unit).astype("int64")


class BoardForm(Form):
    """The solutions of a puzzle, each decoded into its board."""

    def __init__(self, problem: Problem, decode: Decode, shape: Shape) -> None:
        super().__init__(problem)
        self.decode, self.shape = decode, shape

    def boards(self, batch: Batch) -> Iterator[Any]:
        return map(self.decode, self._solutions(batch))

    def as_text(self, batch: Batch) -> str:
        return "".join([f"{board}\n\n" for board in self.boards(batch)])

    def as_json(self, batch: Batch) -> str:
        return "".join(map(self._json_line, self._solutions(batch)))

    def for_terminal(self, batch: Batch) -> str:
        return "".join([f"{self._screen.text(board)}\n\n" for board in self.boards(batch)])

    def _json_line(self, solution: Solution) -> str:
        more = {"automorphisms": solution.automorphisms} if self.distinct else {}
        return json_line(self.decode(solution), options=solution.options, **more)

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

    def text(self, board: Any, picture: Picture | None = None) -> str:
        if self.terminal and isinstance(board, Pictured):
            return self.terminal.draw(picture or board.picture()) or str(board)
        return str(board)


def json_line(board: Any, **fields: Any) -> str:
    """A line of JSON with these fields, and the board's grid if it has one."""
    grid = getattr(board, "grid", None)
    return json.dumps(fields if grid is None else {**fields, "grid": grid}) + "\n"

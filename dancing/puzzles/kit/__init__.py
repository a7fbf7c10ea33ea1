"""What puzzles share, yours too: reading text and tables, naming faults, and drawing boards."""

from collections.abc import Sequence
from dataclasses import replace

from dancing.conflicts import clashing
from dancing.formats.readings import Reading, Unlike, only_reading
from dancing.formats.table import Row, plain_number, read_rows, require_rectangle, without_margins
from dancing.formats.text import (
    Block,
    Line,
    Named,
    Source,
    Text,
    read_text,
    shown,
    stream_text,
    whole_number,
)
from dancing.model.arguments import listed
from dancing.model.limits import require_within
from dancing.model.problem import Problem
from dancing.puzzles.kit.picture import BLACK, Cell, Picture
from dancing.puzzles.kit.pictured import Pictured, draw
from dancing.puzzles.kit.sums import add_sum, digit_sets
from dancing.search.mapping import map_in_order
from dancing.search.settings import require_whole

__all__ = [
    "BLACK", "Block", "Cell", "Line", "Named", "Picture", "Pictured", "Reading", "Row", "Source",
    "Text", "Unlike", "add_sum", "cell_name", "clashing", "digit_sets", "draw", "listed",
    "map_in_order", "only_reading", "plain_number", "read_rows", "read_text", "refusing_distinct",
    "require_rectangle", "require_whole", "require_within", "shown", "stream_text", "whole_number",
    "without_margins",
]  # fmt: skip


def cell_name(cell: Sequence[int]) -> str:
    """A cell in messages and as an item, counted from 1.

    >>> cell_name((0, 1)), cell_name((2, 0, 1))
    ('r1c2', 'l3r1c2')
    """
    return "".join(f"{axis}{k + 1}" for axis, k in zip("wlrc"[-len(cell) :], cell, strict=True))


def refusing_distinct(problem: Problem, reason: str) -> Problem:
    """For a puzzle with too many symmetries to declare: `distinct` is refused, and not wrong."""
    return replace(problem, _unlisted=reason)

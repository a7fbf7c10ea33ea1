"""A puzzle book: a recipe is read, its sections are filled, and those are set in pages."""

import os
from collections.abc import Callable
from typing import NamedTuple

from dancing.puzzles.book import filling, pages, recipe
from dancing.puzzles.kit import pdf, sheets
from dancing.puzzles.kit.setting import Workers

__all__ = ["Book", "make"]


class Book(NamedTuple):
    """A PDF, and how many puzzles and pages it has."""

    pdf: bytes
    puzzles: int
    pages: int


def make(
    source: str | os.PathLike[str],
    *,
    paper: str | None = None,
    workers: Workers = None,
    progress: Callable[[int, int], object] | None = None,
) -> Book:
    """The book of a recipe's file. `progress` hears how many puzzles are ready, and of how many."""
    wished = recipe.read(os.fspath(source))
    size = sheets.size_of(paper or wished.paper)
    filled = filling.fill(wished, workers, progress or (lambda made, total: None))
    leaves = pages.pages(wished, filled, *size)
    return Book(pdf.document(leaves, wished.title), sum(map(len, filled)), len(leaves))

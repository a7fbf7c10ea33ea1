"""Where solutions go as they are found: standard output, an output file, a sheet of pictures."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import Any

import numpy as np

from dancing import Error, Solution
from dancing.cli import streams
from dancing.cli.forms import Form, Screen, json_line
from dancing.cli.listings import Shape, is_listing
from dancing.cli.options import Options
from dancing.model.matrix import Ints
from dancing.puzzles.kit import Picture
from dancing.runtime import files
from dancing.search.output import Destination, Output

_BATCH_ROWS = 256
_SHEET_CELLS = 600_000  # viewers balk at more; it is room for 10,000 pentomino boards
_SOLID_COST = 4  # squares, that take as much drawing as a cube and its views


class Printer:
    """Takes solutions, and prints and draws them as the options ask."""

    def __init__(self, options: Options, by_default: bool, shape: Shape | None = None) -> None:
        self._options = options
        self._is_listing = partial(is_listing, also=shape)
        self.printing = options.solutions or (by_default and not (options.count or options.output))
        self.listing = bool(self.printing or options.drawing or options.output)
        self._begun = False
        self._pictures: list[Picture] = []
        self._cells = 0
        self._left_out = False

    def spell(self, form: Form, batch: Ints) -> str:
        """Take a batch of solutions, and return the text for `emit`."""
        if self._options.drawing:
            self._draw(form.boards(batch))
        if not self.printing:
            return ""
        if self._options.json:
            return form.as_json(batch)
        return form.for_terminal(batch) if sys.stdout.isatty() else form.as_text(batch)

    def take_all(self, form: Form, solutions: Iterable[Solution]) -> None:
        """Take the whole answer of a search that picks its solutions at the end."""
        batches = list(_batches(solutions))
        if destination := self.destination(form):
            with closing(Output(destination)) as output:
                for earlier, batch in enumerate(batches):
                    output.write(batch, earlier)
        for batch in batches:
            self.emit(self.spell(form, batch))

    def take_board(self, board: Any, screen: Screen) -> None:
        """Take a solution that did not come from an exact cover."""
        if self._options.drawing:
            self._draw([board])
        if self.printing:
            self.emit(json_line(board) if self._options.json else f"{screen.text(board)}\n\n")

    def emit(self, text: str) -> None:
        if text:
            streams.write(text if self._options.json else _parted(text, self._begun))
            self._begun = True

    def destination(self, form: Form) -> Destination | None:
        """Where --output writes solutions: as they would go down a pipe."""
        if (file := self._options.output) is None:
            return None

        def json(batch: Ints, earlier: int) -> bytes:
            return form.as_json(batch).encode()

        def text(batch: Ints, earlier: int) -> bytes:
            parted = _parted(streams.escaped(form.as_text(batch)), earlier > 0)
            return parted.encode(errors="backslashreplace")

        style, render = ("json", json) if self._options.json else ("text", text)
        return Destination(Path(file), style, render, self._is_listing)

    def save_sheet(self, *, interrupted: bool = False) -> None:
        """Write the files that --svg and --pdf ask for."""
        for file in filter(None, (self._options.svg, self._options.pdf)):
            if not self._pictures:
                streams.note(f"dancing: {file} was not written, since there is nothing to draw")
                continue
            save_picture(file, self._drawn(file == self._options.pdf), whole=not interrupted)
            if self._left_out:
                streams.note(f"dancing: {file} has room for only the first {len(self._pictures)}")

    def _drawn(self, as_pdf: bool) -> bytes:
        from dancing.puzzles.kit import sheets

        if not (as_pdf or self._options.paper):
            return sheets.sheet(self._pictures).encode()
        numbered = [(f"Solution {k}", picture) for k, picture in enumerate(self._pictures, 1)]
        return sheets.pages(numbered, self._options.paper, solved=True, as_pdf=as_pdf)

    def _draw(self, boards: Iterable[Any]) -> None:
        for board in boards:
            if self._cells >= _SHEET_CELLS:
                self._left_out = True
                return
            self._pictures.append(picture := board.picture())
            cells = sum(len(row) for layer in picture.layers for row in layer)
            self._cells += 1 + cells * (_SOLID_COST if picture.grid == "cube" else 1)


def save_picture(file: str, drawing: bytes, *, whole: bool = True) -> None:
    """Write a picture. One that is not `whole` takes the place of no other."""
    try:
        if whole or not files.head(Path(file)):
            files.replace(Path(file), drawing)
        else:
            note_kept(file)
    except OSError as error:
        raise Error(f"{file}: cannot write the picture: {error.strerror}") from None


def note_kept(file: str) -> None:
    streams.note(f"dancing: {file} is left as it was")


def _batches(solutions: Iterable[Solution]) -> Iterator[Ints]:
    """Solutions in their order, as batches of a modest size."""
    for _, rows in groupby((solution.options for solution in solutions), key=len):
        while batch := list(islice(rows, _BATCH_ROWS)):
            yield np.array(batch, dtype=np.int32)


def _parted(text: str, begun: bool) -> str:
    """Text with blank lines only between solutions, even across the pieces of a stream."""
    return "\n" * begun + text[:-1]

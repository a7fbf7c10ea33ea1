"""The files that --svg and --pdf ask for."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from dancing import Error
from dancing.cli import streams
from dancing.cli.options import Options
from dancing.cli.report import Status
from dancing.puzzles.kit import Picture, draw
from dancing.runtime import files

_MOST_CELLS = 600_000  # viewers balk at more; it is room for 10,000 pentomino boards
_MOST_CUBES = 60_000  # in views, which take several times the drawing of layers


class Sheet:
    """Pictures of solutions, as many as there is room for; or none, if none is asked for."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._pictures: list[Picture] = []
        self._cells = 0
        self._left_out = False

    def add(self, boards: Iterable[Any]) -> None:
        if self._options.drawing:
            self.take(board.picture() for board in boards)

    def take(self, pictures: Iterable[Picture]) -> None:
        for picture in pictures:
            if self._cells >= _MOST_CELLS:
                self._left_out = True
                return
            viewless = picture.grid == "cube" and self._cells >= _MOST_CUBES
            self._pictures.append(picture._replace(grid="square") if viewless else picture)
            self._cells += 1 + sum(len(row) for layer in picture.layers for row in layer)

    def save(self, status: Status) -> None:
        options, pictures = self._options, self._pictures
        for file in filter(None, (options.svg, options.pdf)):
            if not pictures:
                streams.note(f"dancing: {file} was not written, since there is nothing to draw")
            elif may_replace(file, whole=status != Status.INTERRUPTED):
                pdf, paper = file == options.pdf, options.paper
                numbered = (pdf or paper) and not options.by_option
                captions = [f"Solution {k + 1}" for k in range(len(pictures)) if numbered]
                save(file, draw(pictures, pdf=pdf, paper=paper, captions=captions, solved=True))
                if self._left_out:
                    streams.note(f"dancing: {file} has room for only the first {len(pictures)}")


def may_replace(file: str, *, whole: bool) -> bool:
    """A picture that is not whole takes the place of no other."""
    if kept := not whole and bool(files.head(Path(file))):
        streams.note(f"dancing: {file} is left as it was")
    return not kept


def save(file: str, drawing: bytes) -> None:
    try:
        files.replace(Path(file), drawing)
    except OSError as error:
        raise Error(f"{file}: cannot write the picture: {error.strerror}") from None

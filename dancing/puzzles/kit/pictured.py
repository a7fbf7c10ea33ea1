"""Boards that can be drawn, and drawing them. What it takes is imported only then."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from dancing.puzzles.kit.picture import Picture


class Pictured(ABC):
    """A board that can be drawn, and so shows as a picture in a notebook."""

    @abstractmethod
    def picture(self) -> Picture:
        """How the board looks."""

    def _repr_svg_(self) -> str:
        return draw([self.picture()]).decode()


def draw(
    pictures: Iterable[Picture],
    *,
    pdf: bool = False,
    paper: str | None = None,
    captions: Sequence[str] | None = None,
    solved: bool = False,
) -> bytes:
    """An SVG or a PDF. Any `paper` ("a4" or "letter") or `captions` puts an SVG on pages too.

    Boards that are `solved` are smaller there, since nobody writes in them.
    """
    from dancing.puzzles.kit import sheets

    if not (pdf or paper or captions):
        return sheets.sheet(pictures).encode()
    boards = list(pictures)
    captioned = list(zip(captions or [""] * len(boards), boards, strict=True))
    return sheets.pages(captioned, paper or "a4", solved=solved, as_pdf=pdf)

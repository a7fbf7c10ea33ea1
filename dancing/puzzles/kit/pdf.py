"""Drawings as PDF, by ReportLab, with the font embedded."""

import io
import math
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import fontpkg_fira_sans
from reportlab.lib.colors import HexColor
from reportlab.pdfbase import pdfmetrics, ttfonts
from reportlab.pdfgen.canvas import FILL_NON_ZERO, Canvas

from dancing import InputError
from dancing.formats.text import shown
from dancing.puzzles.kit.marks import Area, Drawing, Label, Lines, Mark, Placed, Point

_POINTS = 72 / 96  # in a pixel
_ANCHORS = {"start": 0, "middle": 0.5, "end": 1}
# The two signs of ours that the font lacks, as outlines at size 1 about their baseline's middle.
_CROWN = (0.36, 0.1), (0.56, -0.66), (0.25, -0.33), (0.21, -0.84), (0, -0.36)
_SIGNS: dict[str, Sequence[Point]] = {
    "♛": [*_CROWN, *((-x, y) for x, y in reversed(_CROWN))],
    "●": [(0.35 * math.cos(k / 8), 0.35 * math.sin(k / 8) - 0.36) for k in range(51)],
}


def measure(text: str) -> float:
    return float(_font(bold=False).stringWidth(unicodedata.normalize("NFC", text), 1))


def printable(text: str) -> str:
    """A text with its accents joined to their letters. A character not in the font is refused."""
    text, glyphs = unicodedata.normalize("NFC", text), _font(bold=False).face.charToGlyph
    for character in text:
        if not glyphs.get(ord(character)):
            name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".rstrip()
            raise InputError(f"the font of the PDF lacks {name}, in {shown(text)}")
    return text


def document(pages: Sequence[Drawing], title: str = "") -> bytes:
    """The same pages always give the same bytes."""
    file = io.BytesIO()
    canvas = Canvas(file, invariant=True, initialFontName=_font(bold=False).fontName)
    canvas.setTitle(title)
    canvas.setAuthor("")
    canvas.setSubject("")
    canvas.setCreator("dancing")
    for page in pages:
        canvas.setPageSize((page.width * _POINTS, page.height * _POINTS))
        canvas.transform(_POINTS, 0, 0, -_POINTS, 0, page.height * _POINTS)
        _draw(canvas, page.marks)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


@cache
def _font(*, bold: bool) -> Any:
    name = "FiraSans-SemiBold" if bold else "FiraSans-Regular"
    font = ttfonts.TTFont(name, fontpkg_fira_sans.ROOT / "files" / f"{name}.ttf")
    pdfmetrics.registerFont(font)
    return font


def _draw(canvas: Any, marks: Iterable[Mark]) -> None:
    for mark in marks:
        match mark:
            case Area(outlines, fill):
                canvas.setFillColor(HexColor(fill))
                canvas.drawPath(_path(canvas, outlines), stroke=0, fill=1, fillMode=FILL_NON_ZERO)
            case Lines(segments, ink, width, dash):
                canvas.setStrokeColor(HexColor(ink))
                canvas.setLineWidth(width)
                canvas.setLineCap(0 if dash else 1)
                canvas.setDash([dash] if dash else [])
                canvas.drawPath(_path(canvas, segments))
            case Label(x, y, text, size) if text in _SIGNS:
                outline = [(x + size * dx, y + size * dy) for dx, dy in _SIGNS[text]]
                _draw(canvas, [Area([outline], mark.ink)])
            case Label():
                _write(canvas, mark)
            case Placed(drawing, x, y, scale):
                canvas.saveState()
                canvas.transform(scale, 0, 0, scale, x, y)
                _draw(canvas, drawing.marks)
                canvas.restoreState()


def _path(canvas: Any, lines: Iterable[Sequence[Point]]) -> Any:
    path = canvas.beginPath()
    for first, *others in lines:
        path.moveTo(*first)
        for point in others:
            path.lineTo(*point)
    return path


def _write(canvas: Any, label: Label) -> None:
    font, text = _font(bold=label.bold), printable(label.text)
    back = _ANCHORS[label.anchor] * font.stringWidth(text, label.size)
    line = canvas.beginText()
    line.setFont(font.fontName, label.size)
    line.setFillColor(HexColor(label.ink))
    if label.upright:
        line.setTextTransform(0, -1, -1, 0, label.x, label.y + back)
    else:
        line.setTextTransform(1, 0, 0, -1, label.x - back, label.y)
    line.textOut(text)
    canvas.drawText(line)

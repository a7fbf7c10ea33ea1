"""What a drawing is made of, whether it ends as SVG or as PDF.

Lengths are in pixels, 96 to the inch, from the top left corner.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

INK = "#222222"

Point = tuple[float, float]
Measure = Callable[[str], float]  # the width of a text of size 1

_LEADING = 1.4


class Area(NamedTuple):
    outlines: Sequence[Sequence[Point]]
    fill: str


class Lines(NamedTuple):
    segments: Sequence[tuple[Point, Point]]
    ink: str
    width: float
    dash: float = 0


class Label(NamedTuple):
    """A line of text, by a point on its baseline. If `upright`, it reads from the bottom up."""

    x: float
    y: float
    text: str
    size: float
    anchor: Literal["start", "middle", "end"] = "start"
    bold: bool = False
    ink: str = INK
    upright: bool = False


class Placed(NamedTuple):
    drawing: Drawing
    x: float
    y: float
    scale: float = 1


Mark = Area | Lines | Label | Placed


class Drawing(NamedTuple):
    """Marks, of which later ones cover earlier ones. `kind` becomes a class in SVG."""

    width: float
    height: float
    marks: Sequence[Mark] = ()
    kind: str = ""


def beside(drawings: Iterable[Drawing], gap: float) -> Drawing:
    """From left to right, centred on one level."""
    drawings = list(drawings)
    height = max((each.height for each in drawings), default=0)
    x, marks = 0.0, []
    for each in drawings:
        marks.append(Placed(each, x, (height - each.height) / 2))
        x += each.width + gap
    return Drawing(max(x - gap, 0), height, marks)


def stacked(drawings: Iterable[Drawing], gap: float = 0) -> Drawing:
    """From the top down, with their left edges in line."""
    y, marks = 0.0, []
    for each in drawings:
        marks.append(Placed(each, 0, y))
        y += each.height + gap
    return Drawing(max((mark.drawing.width for mark in marks), default=0), max(y - gap, 0), marks)


def paragraph(label: Label, width: float, measure: Measure, indent: float = 0) -> list[Drawing]:
    """A drawing for each line of a label's text. Lines after the first get the `indent`."""
    room = (width - indent) / label.size / (1.1 if label.bold else 1)
    return [
        Drawing(
            width,
            _LEADING * label.size,
            [label._replace(x=label.x + indent * (k > 0), y=label.size, text=line)],
        )
        for k, line in enumerate(_wrapped(label.text, room, measure))
    ]


def _wrapped(text: str, room: float, measure: Measure) -> Iterator[str]:
    for rest in text.expandtabs(1).splitlines():
        while rest:
            end = 1
            while end < len(rest) and measure(rest[: end + 1]) <= room:
                end += 1
            if end < len(rest) and (space := rest.rfind(" ", 0, end + 1)) > 0:
                end = space
            yield rest[:end]
            rest = rest[end:].lstrip(" ")

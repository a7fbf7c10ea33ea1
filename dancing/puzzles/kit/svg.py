"""Drawings as SVG."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import escape
from itertools import pairwise

from dancing.puzzles.kit.marks import INK, Area, Drawing, Label, Lines, Mark, Placed, Point, stacked

_USUAL_SIZE = 19  # of text
_NOT_XML = r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]"


def measure(text: str) -> float:
    """A generous guess, since the viewer picks the font."""
    wide = sum(c.isupper() or c in "mw" or unicodedata.east_asian_width(c) in "WF" for c in text)
    return (0.56 if text.isascii() else 0.66) * (len(text) - wide) + wide


def document(pages: Sequence[Drawing]) -> str:
    """SVG has no pages, so they stand one below another."""
    whole = stacked(page._replace(height=math.ceil(page.height)) for page in pages)
    width, height = math.ceil(whole.width), math.ceil(whole.height)
    size = f'width="{width}" height="{height}"'
    content = _elements(pages[0].marks if len(pages) == 1 else whole.marks)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}" '
        f'font-family="sans-serif" font-size="{_USUAL_SIZE}" '
        f'text-anchor="middle" fill="{INK}" stroke-linecap="round">\n'
        f'<rect {size} fill="white"/>\n{content}</svg>\n'
    )


def _elements(marks: Iterable[Mark]) -> str:
    return "".join(map(_element, marks))


def _element(mark: Mark) -> str:
    match mark:
        case Area(outlines, fill):
            return f'<path fill="{_escaped(fill)}" d="{_path(outlines, "z")}"/>'
        case Lines(segments, ink, width, dash):
            dashes = f' stroke-dasharray="{dash}" stroke-linecap="butt"' * bool(dash)
            return f'<path stroke="{ink}" stroke-width="{width}"{dashes} d="{_path(segments)}"/>'
        case Label():
            return _text(mark)
        case Placed(drawing, x, y, scale):
            kind = f' class="{drawing.kind}"' * bool(drawing.kind)
            moved = f"translate({x:.0f} {y:.0f})" + f" scale({scale:.3f})" * (scale != 1)
            return f'<g{kind} transform="{moved}">{_elements(drawing.marks)}</g>\n'


@lru_cache(maxsize=4096)  # the boards of a sheet repeat their labels and lines
def _text(label: Label) -> str:
    x, y, text, size, anchor, bold, ink, upright = label
    style = f' font-size="{size:g}"' * (size != _USUAL_SIZE) + ' font-weight="bold"' * bold
    style += f' text-anchor="{anchor}"' * (anchor != "middle") + f' fill="{ink}"' * (ink != INK)
    style += f' transform="rotate(-90 {x:g} {y:g})"' * upright
    return f'<text x="{x:g}" y="{y:g}"{style}>{_escaped(text)}</text>'


def _path(lines: Iterable[Sequence[Point]], end: str = "") -> str:
    return end.join(map(_line, map(tuple, lines))) + end


@lru_cache(maxsize=4096)
def _line(points: Sequence[Point]) -> str:
    steps = (
        f"H{x}" if y == y0 else f"V{y}" if x == x0 else f"L{x} {y}"
        for (x0, y0), (x, y) in pairwise(points)
    )
    return "M{} {}".format(*points[0]) + "".join(steps)


def _escaped(text: str) -> str:
    return escape(re.sub(_NOT_XML, "\ufffd", text))

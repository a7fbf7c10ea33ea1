"""Drawings as SVG."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence

from dancing.puzzles.kit.marks import INK, Area, Drawing, Label, Lines, Mark, Placed, Point, stacked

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
        f'font-family="sans-serif" text-anchor="middle" fill="{INK}" stroke-linecap="round">\n'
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
        case Label(x, y, text, size, anchor, bold, ink, upright):
            style = f' text-anchor="{anchor}"' * (anchor != "middle") + ' font-weight="bold"' * bold
            style += f' fill="{ink}"' * (ink != INK)
            style += f' transform="rotate(-90 {x:g} {y:g})"' * upright
            return f'<text x="{x:g}" y="{y:g}" font-size="{size:g}"{style}>{_escaped(text)}</text>'
        case Placed(drawing, x, y, scale):
            kind = f' class="{drawing.kind}"' * bool(drawing.kind)
            moved = f"translate({x:.0f} {y:.0f})" + f" scale({scale:.3f})" * (scale != 1)
            return f'<g{kind} transform="{moved}">{_elements(drawing.marks)}</g>\n'


def _path(lines: Iterable[Sequence[Point]], end: str = "") -> str:
    return "".join([f"M{' '.join([f'{x} {y}' for x, y in line])}{end}" for line in lines])


def _escaped(text: str) -> str:
    from html import escape  # which a run that draws nothing is spared

    return escape(re.sub(_NOT_XML, "\ufffd", text))

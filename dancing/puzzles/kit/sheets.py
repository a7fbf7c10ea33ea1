"""Sheets to print: titled pictures on pages of A4, which stand one below another."""

from collections.abc import Sequence

from dancing.puzzles.kit.picture import Picture
from dancing.puzzles.kit.svg import document, drawing, text_at

_WIDTH, _HEIGHT = 794, 1123  # of a page, in the pixels of CSS
_MARGIN, _GAP, _TITLE = 44, 32, 26
_MOST_SCALE = 1.6


def pages(titled: Sequence[tuple[str, Picture]], least_scale: float) -> str:
    """An SVG document with as many pictures to a page as fit at `least_scale`, or else one."""
    drawn = [(title, *drawing(picture)) for title, picture in titled]
    width, height = (max(size[k] for _, size, _ in drawn) for k in (0, 1))
    room_across, room_down = _WIDTH - 2 * _MARGIN + _GAP, _HEIGHT - 2 * _MARGIN + _GAP
    across = max(int(room_across // (width * least_scale + _GAP)), 1)
    down = max(int(room_down // (height * least_scale + _GAP + _TITLE)), 1)
    step_across, step_down = room_across // across, room_down // down
    scale = min((step_across - _GAP) / width, (step_down - _GAP - _TITLE) / height, _MOST_SCALE)
    parts = []
    for k, (title, _, board) in enumerate(drawn):
        page, place = divmod(k, across * down)
        x = _MARGIN + place % across * step_across + round(step_across - _GAP - width * scale) // 2
        y = page * _HEIGHT + _MARGIN + place // across * step_down + _TITLE
        parts.append(text_at(x, y - 9, title, ' font-size="14" text-anchor="start"'))
        moved = f"translate({x} {y}) scale({scale:.3f})"
        parts.append(f'<g class="board" transform="{moved}">{board}</g>\n')
    return document(_WIDTH, (page + 1) * _HEIGHT, "".join(parts))

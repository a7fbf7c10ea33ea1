"""Counts by cost and by option: as a table in CSV, and as heat maps."""

import csv
import io
from collections.abc import Iterable, Mapping
from typing import Any

import dancing
from dancing.cli import streams
from dancing.cli.forms import Form
from dancing.cli.options import Options
from dancing.cli.outcome import Outcome
from dancing.cli.questions import keywords_for
from dancing.cli.report import counted
from dancing.cli.sheet import Sheet
from dancing.cli.spelling import spell_cost
from dancing.puzzles.kit import Cell, Picture

_FORMULA_SIGNS = "=", "+", "-", "@"
_HOTTEST = 0xF0, 0x70, 0x30  # still light enough to carry black text


def answer(options: Options, form: Form, sheet: Sheet) -> Outcome:
    """Count, and print or draw the counts, even if they are partial."""
    outcome, verb = Outcome(), dancing.count_by_cost if options.by_cost else dancing.count_by_option
    with outcome.noting_stops(), keywords_for(options, outcome) as keywords:
        verb(form.problem, exhaustive=options.exhaustive, memory=options.memory_bytes, **keywords)
    counts: Any = outcome.observer.incomplete("").counts or {}
    total = outcome.stats.solutions
    column = "solutions so far" if outcome.status else "solutions"
    if options.json:
        key, value = ("by_cost", [*counts.items()]) if options.by_cost else ("by_option", [*counts])
        outcome.json_only[key] = value
    elif options.by_cost:
        _print(["cost", column], ([spell_cost(cost), n] for cost, n in counts.items()))
    else:
        rows = ([k, _as_text(form.label(k)), n] for k, n in enumerate(counts))
        _print(["option", "label", column], rows)
    if options.drawing and total:
        whole = counted(total, "solution") + " found before it stopped" * bool(outcome.status)
        sheet.take(
            _heat_map(blank, held, total)._replace(notes=[f"{what}, in percent of {whole}"])
            for what, blank, held in form.places(counts)
        )
    return outcome


def _print(heading: list[str], rows: Iterable[list[Any]]) -> None:
    csv.writer(table := io.StringIO(), lineterminator="\n").writerows([heading, *rows])
    streams.write(table.getvalue())


def _as_text(label: str) -> str:
    """An apostrophe keeps a spreadsheet from running it as a formula."""
    return "'" * label.lstrip().startswith(_FORMULA_SIGNS) + label


def _heat_map(blank: Picture, counts: Mapping[tuple[int, ...], int], total: int) -> Picture:
    most, solid = max([1, *counts.values()]), blank.grid == "cube"

    def cell(*place: int) -> Cell:
        count = counts.get(place[not solid :], 0)
        fill = bytes(255 - (255 - full) * count // most for full in _HOTTEST)
        return Cell(_percent(count, total), f"#{fill.hex()}")

    layers = [
        [[drawn and cell(k, r, c) for c, drawn in enumerate(row)] for r, row in enumerate(layer)]
        for k, layer in enumerate(blank.layers)
    ]
    return Picture(layers, ruled=True, grid="square" if solid else blank.grid)


def _percent(count: int, total: int) -> str:
    """Only never is 0, and only always is 100.

    >>> [_percent(count, 1000) for count in (0, 1, 125, 999, 1000)]
    ['0', '<1', '13', '>99', '100']
    """
    rounded = (200 * count // total + 1) // 2
    return {0: "<1", 100: ">99"}.get(rounded, str(rounded)) if 0 < count < total else str(rounded)

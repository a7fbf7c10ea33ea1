"""What is said when a search ends: the count, the statistics and the exit status."""

import json
import math
from dataclasses import asdict
from decimal import Decimal
from enum import IntEnum
from typing import Any

from dancing import Problem, Stats
from dancing.cli import streams
from dancing.cli.options import Options


class Status(IntEnum):
    DONE = 0
    FAILED = 1
    BAD_INPUT = 2
    TIMED_OUT = 3
    INTERRUPTED = 130


def counted(number: int, noun: str) -> str:
    """A number without separators, so that scripts can read it, and its noun."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


def differences(*grids: list[list[int]]) -> list[tuple[int, int]]:
    """The cells in which some solutions differ."""
    rows = enumerate(zip(*each, strict=True) for each in zip(*grids, strict=True))
    return [(r, c) for r, row in rows for c, digits in enumerate(row) if len({*digits}) > 1]


def matrix_size(problem: Problem) -> str:
    secondary = f" ({len(problem.secondary)} secondary)" if problem.secondary else ""
    return (
        f"{counted(len(problem.primary) + len(problem.secondary), 'item')}{secondary}, "
        f"{counted(problem.option_count, 'option')}, {problem.entry_count} entries"
    )


def conclude(
    options: Options,
    stats: Stats,
    problem: Problem | None = None,
    json_only: dict[str, Any] | None = None,
    **more: Any,
) -> None:
    """Print the summary if --json asks for it, and the statistics if -z does; `more` joins both."""
    totals = {"subsearches": stats.subsearches, "messages": stats.messages}
    parallel = stats.subsearches or options.scheduler or options.workers not in (None, "adaptive")
    more = (totals if parallel else {}) | more
    if options.json:
        names = ("solutions", "complete", "nodes", "kernel")
        summary = {name: getattr(stats, name) for name in names}
        summary |= {"seconds": round(stats.seconds, 6)} | more | (json_only or {})
        summary["methods"] = [asdict(x) | {"seconds": round(x.seconds, 6)} for x in stats.methods]
        fields = (f'"{name}": {_as_json(value)}' for name, value in summary.items())
        streams.write(f"{{{', '.join(fields)}}}\n")
    if options.statistics:
        streams.table(
            matrix=problem and matrix_size(problem),
            kernel=stats.kernel,
            plan=stats.plan,
            nodes=stats.nodes,
            solutions=f"{stats.solutions}{'' if stats.complete else ' (partial)'}",
            time=f"{stats.seconds:.3f} s",
            **more,
        )
        width = max((len(line.name) for line in stats.methods), default=0)
        for line in stats.methods:
            spent = f"{line.seconds:8.3f} s {line.nodes:12} nodes"
            streams.table(method=f"{line.name:{width}} {spent}  {line.outcome}")


def _as_json(value: Any) -> str:
    """A decimal keeps every digit, and a name that JSON has no form for becomes text."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_as_json, value))}]"
    return f"{value:f}" if isinstance(value, Decimal) else json.dumps(value, default=str)


def rounded(amount: float) -> str:
    """An amount to three figures: 950, 1.23M, 4.56e+18."""
    amount = float(f"{amount:.3g}")
    for size, letter in ((1, ""), (1e3, "k"), (1e6, "M"), (1e9, "G"), (1e12, "T")):
        if amount < 1000 * size:
            return f"{amount / size:.3g}{letter}"
    return f"{amount:.3g}"


def time_unit(seconds: float) -> tuple[int, str]:
    """The unit in which a span of time reads best, and its name."""
    units = ((31_557_600, "years"), (86_400, "days"), (3600, "h"), (60, "min"))
    return next((unit for unit in units if seconds >= 2 * unit[0]), (1, "s"))


def duration(seconds: float) -> str:
    size, name = time_unit(seconds)
    return f"{rounded(math.ceil(min(seconds, 1e300) / size))} {name}"

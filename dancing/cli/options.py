"""The options that every command shares, and which of them go together."""

import math
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import partial
from typing import Any, Literal

import typer

from dancing import InputError, Problem
from dancing.puzzles.kit import shown, whole_number
from dancing.runtime import clock

KERNELS = "plain", "links", "bitset", "sweep", "cadical", "highs"
OF_COSTS = "best", "gap", "by_cost"  # the fields of Options that only a problem with costs can use
PAPERS = "a4", "letter"
MOST_WORKERS = 1024
NO_TIME = 1e-9  # left of a --timeout that has run out

# The groups on a page of help.
_PROBLEM = "The problem"
_COMPUTE = "What to compute"
_SHOW = "What to show"
_SEARCH = "How to search"
_LONG = "Long runs"

_FLAGS: dict[str, str] = {}  # by field of Options: the flag that messages call it

# Each field on the left makes nonsense of those on the right.
_CLASHES = {
    "count": "sample best gap",
    "sample": "best gap distinct limit",
    "best": "limit",
    "by_cost": "by_option best gap sample estimate distinct limit solutions output",
    "by_option": "best gap sample estimate distinct limit solutions output",
    "exhaustive": "distinct memory sample",
    "scheduler": "jobs",
    "checkpoint": "svg pdf",  # a resumed search would draw only its own part
    "estimate": "count solutions sample best gap distinct limit svg pdf output checkpoint "
    "scheduler memory",
}
_WITH_EXPORT = ("file", "matrix", "statistics", "export")
_LEAST = {"depth": 0, "limit": 1, "sample": 1, "best": 1, "seed": 0}
_UNITS = {"": 1, "K": 1 << 10, "M": 1 << 20, "G": 1 << 30, "T": 1 << 40}


def option(group: str, usage: str, help: str, default: str | None = None) -> Any:
    """Declare an option from its usage, such as `-j --jobs N`. A lone switch is off by default."""
    words = usage.split()
    flags = [word for word in words if word.startswith("-")]
    _FLAGS[flags[-1].removeprefix("--").replace("-", "_")] = flags[0]
    metavar = None if words[-1] in flags else words[-1]
    unset = default if metavar or "/" in usage else False
    return typer.Option(unset, *flags, metavar=metavar, help=help, rich_help_panel=group)


own = partial(option, _PROBLEM)  # an option of one command


@dataclass(frozen=True, kw_only=True)
class Options:
    """The common options of one run. Making one checks each value, and their combination."""

    file: str | None = option(_PROBLEM, "-f --file FILE", "The same as FILE; - is standard input.")

    count: bool = option(_COMPUTE, "--count", "Count the solutions, ignoring any costs.")
    by_cost: bool = option(_COMPUTE, "--by-cost", "Count those of each cost.")
    by_option: bool = option(_COMPUTE, "--by-option", "Count those that hold each option.")
    distinct: bool = option(_COMPUTE, "--distinct", "Take symmetric solutions as one.")
    best: int | None = option(_COMPUTE, "--best K", "Find the K cheapest.")
    gap: float | None = option(
        _COMPUTE, "--gap SHARE", "Stop this near the least cost, as in 0.01 for 1%."
    )
    sample: int | None = option(_COMPUTE, "--sample N", "Draw N solutions uniformly at random.")
    estimate: bool = option(_COMPUTE, "--estimate", "Predict nodes, solutions and time.")
    seed: int | None = option(
        _COMPUTE, "--seed N", "Fix what is random; reorder a search with --limit."
    )
    limit: int | None = option(_COMPUTE, "--limit N", "Stop after N solutions.")
    timeout: float | None = option(_COMPUTE, "--timeout SECONDS", "Stop after this long.")

    solutions: bool = option(_SHOW, "-s --solutions", "Print the solutions.")
    matrix: bool = option(_SHOW, "-p --matrix", "Print the matrix, then search.")
    statistics: bool = option(_SHOW, "-z --statistics", "Print statistics.")
    json: bool = option(_SHOW, "--json", "Print JSON Lines, a summary last.")
    svg: str | None = option(_SHOW, "--svg FILE", "Draw on one sheet, as SVG.")
    pdf: str | None = option(_SHOW, "--pdf FILE", "Draw on pages to print.")
    paper: str | None = option(_SHOW, "--paper NAME", "The size of pages: a4 (default) or letter.")
    export: str | None = option(_SHOW, "--export FILE", "Save the problem as DLX; do not search.")

    jobs: str | None = option(
        _SEARCH, "-j --jobs N", "Worker processes, or auto (default: all cores, if slow)."
    )
    depth: int | None = option(_SEARCH, "-d --depth N", "The depth at which to fork (default: 3).")
    kernel: str | None = option(_SEARCH, "--kernel NAME", f"Force one of {', '.join(KERNELS)}.")
    exhaustive: bool = option(
        _SEARCH, "--exhaustive", "Visit every solution: no merging, no symmetry."
    )
    memory: str | None = option(
        _SEARCH, "--memory SIZE", "The budget for merging, as in 500M or 4G."
    )

    checkpoint: str | None = option(
        _LONG, "--checkpoint FILE", "Save progress here, and resume from it."
    )
    output: str | None = option(
        _LONG, "--output FILE", "Write the solutions here, each exactly once."
    )
    scheduler: str | None = option(_LONG, "--scheduler ADDRESS", "Search on a Dask cluster.")

    def __post_init__(self) -> None:
        self._check_values()
        self._check_combination()
        self._check_files()

    @property
    def workers(self) -> int | Literal["auto", "adaptive"] | None:
        """-j, as the library takes it."""
        if self.jobs is None:  # a seed picks the first solutions only if one process finds them
            return None if self.seed is not None and self.limit else "adaptive"
        if self.jobs == "auto":
            return "auto"
        number = whole_number(self.jobs)
        if number is None or not 0 <= number <= MOST_WORKERS:
            wanted = f"a number of workers from 0 to {MOST_WORKERS:,}, or auto"
            raise InputError(f"-j needs {wanted}, not {shown(self.jobs)}")
        return number or None

    @property
    def drawing(self) -> bool:
        return self.svg is not None or self.pdf is not None

    @property
    def memory_bytes(self) -> int | None:
        if self.memory is None:
            return None
        size = re.fullmatch(r"([0-9]{1,15}(?:\.[0-9]+)?) ?(?:([KMGT])I?)?B?", self.memory.upper())
        if not size or (amount := int(float(size[1]) * _UNITS[size[2] or ""])) < _UNITS["K"]:
            raise InputError(f"--memory needs a size such as 500M or 4G, not {shown(self.memory)}")
        return amount

    def countdown(self) -> Callable[[], float | None]:
        """A function that gives what is left of --timeout, counted from now."""
        deadline = self.timeout and clock.now() + self.timeout
        return lambda: deadline and max(deadline - clock.now(), NO_TIME)

    def source(self) -> str:
        """The file, or else "-" if something is piped in: for a command that needs an input."""
        if self.file is not None:
            return self.file
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("give a FILE, or pipe one in")
        return "-"

    def refuse(self, mode: str, *names: str) -> None:
        """Refuse these fields, if they were given, because they do not go with `mode`."""
        for name in names:
            if self._given(name):
                raise InputError(f"{_FLAGS[name]} does not go with {mode}")

    def require_costs(self, problem: Problem) -> None:
        for name in OF_COSTS:
            if self._given(name) and problem.costs is None:
                raise InputError(f"{_FLAGS[name]} needs a problem with costs")

    def allow_only(self, mode: str, *names: str) -> None:
        """Refuse every field but these, because it does not go with `mode`."""
        self.refuse(mode, *(field.name for field in fields(self) if field.name not in names))

    def _given(self, name: str) -> bool:
        return getattr(self, name) is not None and getattr(self, name) is not False

    def _check_values(self) -> None:
        _ = self.workers, self.memory_bytes
        for name, least in _LEAST.items():
            if self._given(name) and (value := getattr(self, name)) < least:
                raise InputError(f"{_FLAGS[name]} needs a number from {least} up, not {value}")
        if self.timeout is not None and not 0 < self.timeout < math.inf:
            raise InputError(f"--timeout needs a number of seconds above 0, not {self.timeout:g}")
        if self.gap is not None and not 0 <= self.gap < 1:
            raise InputError(f"--gap needs a share below 1, such as 0.01 for 1%, not {self.gap:g}")
        for name, choices in ("kernel", KERNELS), ("paper", PAPERS):
            if self._given(name) and (value := getattr(self, name)).lower() not in choices:
                *others, last = choices
                raise InputError(
                    f"--{name} needs {', '.join(others)} or {last}, not {shown(value)}"
                )
        if self.paper and not self.drawing:
            raise InputError("--paper needs --pdf or --svg")

    def _check_combination(self) -> None:
        if self.export is not None:
            self.allow_only("--export, which does not search", *_WITH_EXPORT)
        for name, others in _CLASHES.items():
            if self._given(name):
                self.refuse(_FLAGS[name], *others.split())
        if self.seed is not None and not (self.sample or self.estimate or self.limit):
            raise InputError("--seed needs --sample, --estimate or --limit")

    def _outputs(self) -> tuple[str, ...]:
        return "export", "svg", "pdf", "output", "checkpoint"

    def _check_files(self) -> None:
        if names := [name for name in self._outputs() if self._given(name)]:
            from dancing.cli import targets

            targets.check({_FLAGS[name]: getattr(self, name) for name in names}, self.file)

"""Reading Knuth's DLX format, and its dialect of aaw/cover and xcover."""

from __future__ import annotations

import re
from array import array
from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np

from dancing.formats import notes
from dancing.formats.text import Line, Text, shown, whole_number
from dancing.model import limits
from dancing.model.errors import InputError
from dancing.model.matrix import Matrix
from dancing.model.problem import Problem

_KNUTH_BOUNDS = re.compile(r"(?:(?P<lower>[0-9]{1,30}):)?(?P<upper>[0-9]{1,30})\|(?P<name>.*)")
_COVER_BOUNDS = re.compile(r"(?P<name>.*)\[(?P<lower>[0-9]{1,30}):(?P<upper>[0-9]{1,30})\]")
_COVER_MARKS = re.compile(r"(?<!\S)//|(?<!\S)\\[ \t]*$|\[[0-9]+:[0-9]+\](?!\S)", re.MULTILINE)


def read_dlx(text: Text) -> Problem:
    return _Reader(text).read(text.lines())


def read_cover(text: Text) -> Problem:
    return _Reader(text).read(_joined_lines(text))


def has_cover_marks(text: Text) -> bool:
    """Whether anything outside Knuth's comments belongs to the dialect of aaw/cover."""
    if not any(mark in text.string for mark in ("//", "\\", "[")):
        return False
    lines = (line.text.lstrip() for line in text.lines())
    return any(_COVER_MARKS.search(line) for line in lines if not line.startswith("|"))


def _joined_lines(text: Text) -> Iterator[Line]:
    """The lines without `//` comments, each joined to those that continue it."""
    parts: list[str] = []
    first = 0
    for number, line in text.lines():
        if not parts and line.lstrip().startswith("|"):
            yield Line(number, line)
        elif line := line.partition("//")[0].strip():
            first = first if parts else number
            parts.append(line.removesuffix("\\"))
            if not line.endswith("\\"):
                yield Line(first, " ".join(parts))
                parts = []
    if parts:
        raise text.error(first, "expected another line after the backslash, but the file ends")


class _Reader:
    """Fills a matrix directly, which is several times as fast as going through a `Builder`."""

    def __init__(self, text: Text) -> None:
        self._text = text
        self._notes = notes.Notes()
        self._numbers: dict[str, int] = {}
        self._bounds: list[tuple[int, int]] = []
        self._color_numbers: dict[str, int] = {}
        self._starts, self._items, self._colors = array("i", [0]), array("i"), array("i")
        self._costs = array("q")
        self._priced = self._declared = False
        self._included: list[int] = []

    def read(self, lines: Iterator[Line]) -> Problem:
        for number, line in lines:
            try:
                self._read_line(line.lstrip())
            except InputError as error:
                raise self._text.error(number, str(error)) from None
        if not self._declared:
            raise self._text.error(None, "expected a line that names the items, but found none")
        try:
            return self._build()
        except InputError as error:
            raise self._text.error(None, str(error)) from None

    def _read_line(self, line: str) -> None:
        if line.startswith("|"):
            option = self._notes.take(line, len(self._costs), self._declared)
            if option is not None:
                self._read_option(option)
        elif self._declared:
            self._read_option(line)
        else:
            self._read_items(line)

    def _read_items(self, line: str) -> None:
        tokens = line.split(maxsplit=limits.ITEMS + 1)
        limits.require_within(len(tokens) - ("|" in tokens), limits.ITEMS, "items")
        self._declared = primary = True
        for token in tokens:
            if token.startswith("|"):
                if not primary:
                    raise InputError("expected one '|' among the items, but found a second")
                primary, token = False, token[1:]
            if not token:
                continue
            name, bounds = _name_and_bounds(token)
            if name in self._numbers:
                raise InputError(f"item {shown(name)} is declared twice")
            if bounds and not primary:
                raise InputError(f"item {shown(name)} is secondary, so it cannot have bounds")
            if name not in self._notes.helpers:
                self._numbers[name] = len(self._numbers)
                self._bounds += [bounds or (1, 1)] * primary

    def _read_option(self, line: str) -> None:
        names = line.split()
        cost, colors = 0, None
        if "|" in line:
            cost = _total_cost([token for token in names if token[0] == "|"])
            names = [token for token in names if token[0] != "|"]
            self._priced = True
        if (helpers := self._notes.helpers) and not helpers.isdisjoint(names):
            self._included.append(len(self._costs))
            names = [name for name in names if name not in helpers]
        try:
            if ":" in line:
                colors = [self._color_of(token) for token in names]
                names = [token.partition(":")[0] for token in names]
            self._items.extend(map(self._numbers.__getitem__, names))
        except KeyError as error:
            raise InputError(f"item {shown(error.args[0])} was never declared") from None
        if len(set(names)) < len(names):
            raise InputError(f"item {shown(Counter(names).most_common(1)[0][0])} appears twice")
        self._colors.extend(colors or [0] * len(names))
        self._costs.append(cost)
        limits.require_within(len(self._costs), limits.OPTIONS, "options")
        limits.require_within(len(self._items), limits.ENTRIES, "entries")
        self._starts.append(len(self._items))

    def _color_of(self, token: str) -> int:
        name, colon, color = token.partition(":")
        if not colon:
            return 0
        if self._numbers[name] < len(self._bounds):
            raise InputError(f"item {shown(name)} is primary, so it cannot have a colour")
        if not color:
            raise InputError(f"expected a colour after {shown(token)}")
        return self._color_numbers.setdefault(color, len(self._color_numbers) + 1)

    def _build(self) -> Problem:
        bounds = np.array(self._bounds, dtype=np.int32).reshape(-1, 2)
        matrix = Matrix(
            item_count=len(self._numbers),
            lower=bounds[:, 0].copy(),
            upper=bounds[:, 1].copy(),
            starts=np.array(self._starts, dtype=np.int32),
            items=np.array(self._items, dtype=np.int32),
            colors=np.array(self._colors, dtype=np.int32),
            costs=np.array(self._costs, dtype=np.int64) if self._priced else None,
        )
        names = _restored(self._numbers, self._notes.items)
        colors = _restored(self._color_numbers, self._notes.colors)
        labels: Any = self._notes.labels
        labels = tuple(labels.get(k, k) for k in range(matrix.option_count)) if labels else None
        problem = Problem(names[: len(bounds)], names[len(bounds) :], matrix, colors, labels)
        return problem.restrict(self._included, self._notes.excluded)


def _name_and_bounds(token: str) -> tuple[str, tuple[int, int] | None]:
    if ":" not in token and "|" not in token:
        return token, None
    match = _KNUTH_BOUNDS.fullmatch(token) or _COVER_BOUNDS.fullmatch(token)
    if not match or not match["name"] or ":" in match["name"] or "|" in match["name"]:
        raise InputError(f"expected an item such as C, 2:3|C or C[2:3], but found {shown(token)}")
    lower, upper = int(match["lower"] or match["upper"]), int(match["upper"])
    if not lower <= upper <= limits.BOUND:
        raise InputError(f"bounds {lower}:{upper} are not in order between 0 and {limits.BOUND:,}")
    return match["name"], (lower, upper)


def _total_cost(tokens: list[str]) -> int:
    total = 0
    for token in tokens:
        cost = whole_number(token[1:].replace("\N{MINUS SIGN}", "-"))
        if cost is None:
            raise InputError(f"expected a whole cost such as |7, but found {shown(token)}")
        total += cost
    if abs(total) > limits.COST:
        raise InputError(f"the cost {total:,} is beyond the limit of ±{limits.COST:,}")
    return total


def _restored(tokens: dict[str, int], originals: dict[str, Hashable]) -> tuple[Hashable, ...]:
    names = tuple(originals.get(token, token) for token in tokens)
    if originals and len(set(names)) < len(names):
        raise InputError("the notes give one name to two items, or to two colours")
    return names

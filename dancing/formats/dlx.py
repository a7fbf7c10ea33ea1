"""Reading Knuth's DLX format, and its dialect of aaw/cover and xcover."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import chain, groupby
from operator import itemgetter
from typing import Any

import numpy as np

from dancing.formats import notes
from dancing.formats.options import Options, read_cost, with_repeats
from dancing.formats.text import Block, Text, shown, whole_number
from dancing.formats.tokens import HUGE, Lexicon, Tokens, count_words, require_few_entries
from dancing.model import limits
from dancing.model.errors import InputError
from dancing.model.matrix import Flags, Ints, Longs
from dancing.model.problem import Problem

_KNUTH_BOUNDS = re.compile(
    r"(?=[0-9])(?:(?P<lower>[0-9]{1,30}):)?(?P<upper>[0-9]{0,30})\|(?P<name>.*)"
)
_COVER_BOUNDS = re.compile(r"(?P<name>.*)\[(?P<lower>[0-9]{1,30}):(?P<upper>[0-9]{0,30})\]")
_COVER_MARKS = re.compile(
    r"^(?![ \t]*\|).*?((?<!\S)//|(?<!\S)\\[ \t]*$|\[[0-9]+:[0-9]*\](?!\S))", re.MULTILINE
)


def read_dlx(text: Text) -> Problem:
    return _Reader(text).read(text.blocks())


def read_cover(text: Text) -> Problem:
    return _Reader(text).read(_without_cover_marks(text))


def has_cover_marks(text: Text) -> bool:
    """Whether anything outside Knuth's comments belongs to the dialect of aaw/cover."""
    blocks = text.blocks() if _may_have_marks(text.string) else ()
    return any(_may_have_marks(block) and _COVER_MARKS.search(block) for _, block in blocks)


def _may_have_marks(string: str) -> bool:
    return "\\" in string or "[" in string or ("/" in string and "//" in string)


def _without_cover_marks(text: Text) -> Iterator[Block]:
    """The text without `//` comments, and with each line joined to those that continue it."""
    parts: list[str] = []
    first = 0
    for block in text.blocks():
        if not parts and not _may_have_marks(block.text):
            yield block
            continue
        joined = {}
        for number, line in block.lines():
            if not parts and line.lstrip().startswith("|"):
                joined[number] = line
            elif line := line.partition("//")[0].strip():
                first = first if parts else number
                parts.append(line.removesuffix("\\"))
                if not line.endswith("\\"):
                    joined[first], parts = " ".join(parts), []
        numbers = range(min(joined, default=1), max(joined, default=0) + 1)
        yield Block(numbers.start, "\n".join([joined.get(number, "") for number in numbers]))
    if parts:
        raise text.error(first, "expected another line after the backslash, but the file ends")


class _Reader:
    """Reads a block of options at a time, as arrays with an element for each token."""

    def __init__(self, text: Text) -> None:
        self._text = text
        self._notes = notes.Notes()
        self._numbers: dict[str, int] = {}
        self._color_numbers: dict[str, int] = {}
        self._colors, self._unlisted_colors = Lexicon({}), 0
        self._options = Options()
        self._priced = False
        self._included: list[int] = []

    def read(self, blocks: Iterator[Block]) -> Problem:
        rest = self._read_head(blocks)
        unmarked = (x for _, x in self._text.blocks() if not any(mark in x for mark in "|*/\\"))
        if not self._notes.helpers:
            with self._text.at(None):
                require_few_entries(self._text, map(count_words, unmarked), len(self._numbers))
        self._items = Lexicon(self._numbers)
        self._helpers = Lexicon({name: k for k, name in enumerate(self._notes.helpers)})
        for block in chain([rest], blocks):
            self._read_options(block)
        with self._text.at(None):
            return self._build()

    def _read_head(self, blocks: Iterator[Block]) -> Block:
        """Read as far as the items, and return the rest of their block."""
        for block in blocks:
            for number, line in block.lines():
                with self._text.at(number):
                    if not line.lstrip().startswith("|"):
                        self._read_items(line)
                        return block.after(number)
                    self._notes.take(line.lstrip(), 0, after_items=False)
        raise self._text.error(None, "expected a line that names the items, but found none")

    def _read_items(self, line: str) -> None:
        limits.require_within(count_words(line) - line.count(" | "), limits.ITEMS, "items")
        tokens, numbers, helpers = line.split(), self._numbers, self._notes.helpers
        table, primary_count = np.ones((len(tokens), 2), np.int32), None
        for name in tokens:
            bounds = None
            if "|" in name or ":" in name:
                if name.startswith("|"):
                    if primary_count is not None:
                        raise InputError("expected one '|' among the items, but found a second")
                    primary_count, name = len(numbers), name[1:]
                name, bounds = _name_and_bounds(name)
            if name in numbers:
                raise InputError(f"item {shown(name)} is declared twice")
            if bounds and primary_count is not None:
                raise InputError(f"item {shown(name)} is secondary, so it cannot have bounds")
            if name and name not in helpers:
                if bounds:
                    table[len(numbers)] = bounds
                if name in self._notes.unbounded:
                    table[len(numbers), 1] = limits.UNBOUNDED
                numbers[name] = len(numbers)
        self._bounds = table[: len(numbers) if primary_count is None else primary_count]

    def _read_options(self, block: Block) -> None:
        """Here `lines` gives the line of each token, counted from 0 within the block."""
        tokens = Tokens.split(block.text)
        lines = tokens.lines()
        is_option = np.bincount(lines) > 0  # by line
        costs, faulty = np.zeros(len(is_option), np.int64), np.zeros_like(is_option)
        if "|" in block.text:
            kept = self._read_comments(block, tokens, lines, is_option)
            tokens, lines = (tokens, lines) if kept.all() else (tokens[kept], lines[kept])
        all_tokens, all_lines = tokens, lines
        counts = self._options.option_count + is_option.cumsum()  # by line: the options so far
        if "|" in block.text:
            is_cost = tokens.codes[tokens.starts] == ord("|")
            costs = self._costs(tokens[is_cost], lines[is_cost], counts - 1)
            faulty |= abs(costs) > limits.COST
            tokens, lines = tokens[~is_cost], lines[~is_cost]
        if self._notes.helpers:
            is_helper = self._helpers.find(tokens) >= 0
            self._included += (counts[lines[is_helper]] - 1).tolist()
            tokens, lines = tokens[~is_helper], lines[~is_helper]
        if "*" in block.text:
            tokens, lines, misread = self._read_stars(tokens, lines, counts - 1)
            faulty[misread] = True

        items, colors, wrong = self._entries(tokens)
        lengths = np.bincount(lines, minlength=len(is_option))
        faulty[lines[wrong]] = faulty[with_repeats(lines, items + 1, lengths.max(initial=0))] = True
        for line in np.flatnonzero(faulty)[:1].tolist():
            with self._text.at(block.first + line):
                self._name_fault(all_tokens[all_lines == line].strings())
        with self._text.at(None):
            self._options.extend(lengths[is_option], items, colors, costs[is_option])

    def _read_comments(self, block: Block, tokens: Tokens, lines: Longs, is_option: Flags) -> Flags:
        """Strike comments from `is_option`, and return which tokens stay."""
        firsts = np.flatnonzero(np.diff(lines, prepend=-1))
        comments = firsts[tokens.codes[tokens.starts[firsts]] == ord("|")]
        is_option[lines[comments]] = False
        kept = is_option[lines]
        noted = comments[tokens.codes[tokens.starts[comments] + 1] == ord("@")]
        texts = block.text.split("\n") if len(noted) else []
        counts, held = self._options.option_count + is_option.cumsum(), 0
        for line in lines[noted].tolist():
            with self._text.at(block.first + line):
                option = self._notes.take(texts[line].strip(), int(counts[line]) + held, True)
            if option is not None:
                end = np.searchsorted(lines, line, "right")
                kept[end - len(option.split()) : end] = is_option[line] = True
                held += 1
        return kept

    def _costs(self, tokens: Tokens, lines: Longs, options: Longs) -> Longs:
        """By line, whose option is in `options`: its cost if that is whole, or `HUGE` if wrong."""
        self._priced |= len(tokens) > 0
        costs = np.zeros(len(options), np.int64)
        costs[lines] = Tokens(tokens.data, tokens.starts + 1, tokens.ends).integers()
        unusual = ((costs == HUGE) | (np.bincount(lines, None, len(options)) > 1))[lines]
        placed = zip(lines[unusual].tolist(), tokens[unusual].strings(), strict=True)
        for line, own in groupby(placed, itemgetter(0)):
            costs[line] = self._options.price(int(options[line]), [token for _, token in own], "|")
        return costs

    def _read_stars(
        self, tokens: Tokens, lines: Longs, options: Longs
    ) -> tuple[Tokens, Longs, Longs]:
        """Take in weights and repeats. Returns the entries without them, and the lines at fault."""
        heads, starred, tails = tokens.partition("*", last=True)
        meant = self._items.find(tokens[starred]) < 0  # a declared name stays that name,
        meant &= ~np.isin(starred, tokens.partition(":")[1])  # and a colour that colour
        starred, numbers, ends = starred[meant], tails[meant].integers(), tokens.ends.copy()
        ends[starred] = heads.ends[starred]
        is_entry = tokens.starts < ends
        weighs = is_entry[starred]
        wrong = (numbers < 1) | (numbers > limits.BOUND)
        wrong |= weighs & (self._items.find(heads[starred]) >= len(self._bounds))
        wrong[~weighs] |= np.diff(lines[starred[~weighs]], prepend=-1) == 0
        entries = self._options.entry_count + is_entry.cumsum()[starred[weighs]] - 1
        self._options.weights |= zip(entries.tolist(), numbers[weighs].tolist(), strict=True)
        repeating = options[lines[starred[~weighs]]]
        self._options.repeats |= zip(repeating.tolist(), numbers[~weighs].tolist(), strict=True)
        names = Tokens(tokens.data, tokens.starts, ends)
        return names[is_entry], lines[is_entry], lines[starred[wrong]]

    def _entries(self, tokens: Tokens) -> tuple[Ints, Ints, Flags]:
        """By token: its item, its colour, and whether either is wrong."""
        if b":" not in tokens.data:
            items = self._items.find(tokens)
            return items, np.broadcast_to(np.int32(0), len(items)), items < 0  # which takes no room
        colors = np.zeros(len(tokens), np.int32)
        names, colored, color_names = tokens.partition(":")
        items, found = self._items.find(names), self._colors.find(color_names)
        wrong, empty = items < 0, color_names.starts == color_names.ends
        wrong[colored] = empty | (items[colored] < len(self._bounds))
        numbers, unlisted = self._color_numbers, (found < 0) & ~empty
        fresh = color_names[unlisted].strings()
        found[unlisted] = [numbers.setdefault(name, len(numbers)) for name in fresh]
        self._unlisted_colors += len(fresh)
        if self._unlisted_colors > len(numbers):  # Python has spent what a new lexicon will cost
            self._colors, self._unlisted_colors = Lexicon(numbers), 0
        colors[colored] = found + 1
        return items, colors, wrong

    def _name_fault(self, tokens: list[str]) -> None:
        """The arrays show which option is wrong. This says why."""
        read_cost([token for token in tokens if token[0] == "|"], "|")
        names = [self._unstarred(t) for t in tokens if t[0] != "|" and t not in self._notes.helpers]
        if names.count("") > 1:
            raise InputError("expected one repeat such as *3, but found a second")
        entries = [name.partition(":") for name in names if name]
        for name, colon, color in sorted(entries, key=lambda entry: not entry[1]):
            if name not in self._numbers:
                raise InputError(f"item {shown(name)} was never declared")
            if colon and self._numbers[name] < len(self._bounds):
                raise InputError(f"item {shown(name)} is primary, so it cannot have a colour")
            if colon and not color:
                raise InputError(f"expected a colour after {shown(name + colon)}")
        for name, times in Counter(entry[0] for entry in entries).most_common(1):
            if times > 1:
                raise InputError(f"item {shown(name)} appears twice")

    def _unstarred(self, token: str) -> str:
        """A token without its weight, which must be sound; or nothing, for a repeat."""
        name, star, tail = token.rpartition("*")
        if not star or ":" in token or token in self._numbers:
            return token
        if name and name not in self._numbers:
            return name if tail.isdigit() else token
        if name and self._numbers[name] >= len(self._bounds):
            raise InputError(f"item {shown(name)} is secondary, so it cannot have a weight")
        what = f"the weight of {shown(name)}" if name else "a repeat"
        if (number := whole_number(tail)) is None:
            raise InputError(f"{what} must be a whole number, not {shown(tail)}")
        limits.checked_multiple(number, what)
        return name

    def _build(self) -> Problem:
        self._options.objective = self._notes.objective
        matrix = self._options.matrix(len(self._numbers), self._bounds, self._priced)
        names = _restored(self._numbers, self._notes.items)
        colors = _restored(self._color_numbers, self._notes.colors)
        labels: Any = self._notes.labels
        labels = tuple(labels.get(k, k) for k in range(matrix.option_count)) if labels else None
        primary, secondary = names[: matrix.primary_count], names[matrix.primary_count :]
        problem = Problem(primary, secondary, matrix, colors, labels, self._options.unit)
        return problem.restrict(self._included, self._notes.excluded)


def _name_and_bounds(token: str) -> tuple[str, tuple[int, int] | None]:
    if ":" not in token and "|" not in token:
        return token, None
    match = _KNUTH_BOUNDS.fullmatch(token) or _COVER_BOUNDS.fullmatch(token)
    if not match or not match["name"] or ":" in match["name"] or "|" in match["name"]:
        raise InputError(f"expected an item such as C, 2:3|C or C[2:3], but found {shown(token)}")
    lower, upper = match["lower"] or match["upper"], match["upper"]
    return match["name"], limits.checked_bounds(int(lower), int(upper) if upper else None)


def _restored(tokens: dict[str, int], originals: dict[str, Hashable]) -> tuple[Hashable, ...]:
    names = tuple(map(originals.get, tokens, tokens) if originals else tokens)
    if originals and len(set(names)) < len(names):
        raise InputError("the notes give one name to two items, or to two colours")
    return names

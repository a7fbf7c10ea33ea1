"""A logic puzzle as exact cover, in a size that is polynomial in the puzzle's.

A *placement* is an option that puts a block (see blocks.py) in a position. It covers the block's
item and the item of each cell that it fills. That is all that `=` and `1` need; `!` adds an item
for each column. Cells are secondary, though all get filled: branching on them would place loose
symbols before large blocks, and then meet the same contradiction under each of those idle choices.

Every other clue is made of rules, and each case of a rule is an option (see cases.py). For each
placement that a rule mentions there are:

- its *absence*, the option of not making it, and an item that only those two cover;
- for each rule that it anchors, a *support* item, which the absence and the cases cover;
- if a case asks about it, a secondary item coloured "yes" or "no" by all three.

Placements settle all other options, so no solution is found twice. When a placement loses the last
case of some rule, the support item forces its absence, and that in turn removes the cases that
rested on it. So taking first an item with one option, as the search does, keeps arc consistency.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import dancing
from dancing.puzzles.kit import require_within
from dancing.puzzles.logic.blocks import Block, find_blocks, most_entangled_first
from dancing.puzzles.logic.cases import Case, Fact, Rule, estimate_entries, rules
from dancing.puzzles.logic.clues import Clue

MOST_ENTRIES = 5_000_000


class Placement(NamedTuple):
    block: Block
    position: int

    @property
    def facts(self) -> list[Fact]:
        return [(symbol, self.position + offset) for symbol, offset in self.block.offsets.items()]


class _Option(NamedTuple):
    items: list[str]
    colors: dict[str, Hashable]


class Encoding:
    """The problem of a puzzle. Placements are its first options, and go by those numbers here."""

    def __init__(self, lines: Sequence[Sequence[str]], clues: Sequence[Clue]) -> None:
        self._width = len(lines[0])
        entries = sum(estimate_entries(clue, self._width) for clue in clues)
        require_within(entries, MOST_ENTRIES, "entries in the encoding of these clues")
        blocks = most_entangled_first(list(find_blocks(lines, clues)), lines, clues)
        self._placements = [Placement(block, k) for block in blocks for k in block.positions]
        self._making = {fact: k for k, made in enumerate(self._placements) for fact in made.facts}
        self._primary: list[str] = []
        self._secondary: dict[str, None] = {}
        self._options = [_Option([], {}) for _ in self._placements]
        self._absences: defaultdict[int, _Option] = defaultdict(lambda: _Option([], {}))
        self._supports: list[str] = []
        self._add_board(lines, blocks)
        for number, clue in enumerate(clues, 1):
            if clue.operator == "!":
                self._add_apart(f"clue{number}", clue.symbols)
            for part, rule in enumerate(rules(clue, self._width), 1):
                self._add_rule(f"clue{number}", part, rule)
        self.problem = self._built()

    def columns(self, solution: dancing.Solution) -> dict[str, int]:
        """The column of each symbol."""
        made = (self._placements[k] for k in solution.options if k < len(self._placements))
        return dict(fact for placement in made for fact in placement.facts)

    def _add_board(self, lines: Sequence[Sequence[str]], blocks: Sequence[Block]) -> None:
        names = {block: f"block{k}" for k, block in enumerate(blocks, 1)}
        self._primary += names.values()
        for option, placement in zip(self._options, self._placements, strict=True):
            option.items.append(names[placement.block])
        for k, line in enumerate(lines, 1):
            self._add_apart(f"line{k}", line)

    def _add_apart(self, name: str, symbols: Sequence[str]) -> None:
        """Keep symbols in different columns."""
        for column in range(self._width):
            item = f"{name}@{column + 1}"
            self._secondary[item] = None
            for symbol in symbols:
                if (made := self._making.get((symbol, column))) is not None:
                    self._options[made].items.append(item)

    def _add_rule(self, clue: str, part: int, rule: Rule) -> None:
        supports: dict[tuple[int, int], str] = {}
        for k, symbol in enumerate(rule.subjects):
            for column in range(self._width):
                if (made := self._making.get((symbol, column))) is not None:
                    supports[k, column] = f"{clue}.{part + k}@{column + 1}"
                    self._absences[made].items.append(supports[k, column])
        self._supports += supports.values()
        for case in rule.cases:
            if self._is_possible(rule, case):
                colors = self._asked(case.true, "yes") | self._asked(case.false, "no")
                if case.claim is not None:
                    self._secondary[clue] = None
                    colors[clue] = case.claim
                self._options.append(
                    _Option([supports[a] for a in enumerate(case.anchors)], colors)
                )

    def _is_possible(self, rule: Rule, case: Case) -> bool:
        """Whether a case needs only placements that exist, one for each block, and none denied."""
        chosen: dict[Block, int] = {}
        for fact in (*zip(rule.subjects, case.anchors, strict=True), *case.true):
            made = self._making.get(fact)
            if made is None or chosen.setdefault(self._placements[made].block, made) != made:
                return False
        return not any(self._making.get(fact) in chosen.values() for fact in case.false)

    def _asked(self, facts: Sequence[Fact], answer: str) -> dict[str, Hashable]:
        """The colours that demand an answer about facts."""
        colors: dict[str, Hashable] = {}
        for made in (self._making[fact] for fact in facts if fact in self._making):
            item = f"is{made}"
            self._secondary[item] = None
            self._options[made].colors[item] = "yes"
            self._absences[made].colors[item] = "no"
            colors[item] = answer
        return colors

    def _built(self) -> dancing.Problem:
        builder = dancing.Builder()
        builder.primary(*self._primary)
        for made, absence in sorted(self._absences.items()):
            builder.primary(f"if{made}")
            absence.items.append(f"if{made}")
            self._options[made].items.append(f"if{made}")
        builder.primary(*self._supports)
        builder.secondary(*self._secondary)
        barred = []
        for items, colors in (*self._options, *self._absences.values()):
            # An item comes twice where a block holds two symbols that must be apart.
            number = builder.option(dict.fromkeys(items), colors=colors)
            if len(set(items)) < len(items):
                barred.append(number)
        return builder.build().restrict(exclude=barred)

"""Making logic grids: draw many true clues, and drop those that the solution can do without."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from itertools import compress

from dancing.puzzles.kit.setting import Dice, Flags, Setter, Workers, make_puzzles, sides_of, thin
from dancing.puzzles.logic.clues import Clue
from dancing.puzzles.logic.puzzle import Logic

_PLACES = "1st 2nd 3rd 4th 5th 6th 7th 8th"
_THEMES = (
    "Amber Blue Green Ivory Pink Red Violet White",
    "Cat Dog Ferret Goat Horse Parrot Rabbit Snail",
    "Cider Cocoa Coffee Juice Milk Soda Tea Water",
    "Banjo Cello Drum Flute Harp Oboe Piano Tuba",
    "Chess Darts Golf Hockey Judo Polo Rugby Tennis",
    "Apple Cherry Fig Lemon Mango Peach Pear Plum",
    "Baker Doctor Farmer Judge Nurse Pilot Sailor Tailor",
)
# Operators, as often as they are to be drawn, and how many symbols each gets.
_KINDS = [("=", 2), ("!", 2), ("1", 2), ("<", 2), (">", 2), ("A", 2), ("A", 2), ("i", 3), ("p", 4)]


def generate(
    count: int = 1,
    size: int | tuple[int, int] = 5,
    *,
    difficulty: str | None = None,
    seed: int | None = None,
    workers: Workers = None,
    timeout: float | None = None,
    executor: Executor | None = None,
) -> Iterator[Logic]:
    """`count` different puzzles, each with one solution, lazily.

    `size` is the number of lines and of columns, or a pair of those. Raises `InputError` if many
    attempts in a row fail to meet the wish, and `Incomplete` after `timeout` seconds.
    """
    setter = partial(_LogicSetter, sides=sides_of(size, 2, len(_THEMES) + 1))
    return make_puzzles(setter, count, difficulty, seed, workers, timeout, executor)


@dataclass(frozen=True, kw_only=True)
class _LogicSetter(Setter[Logic]):
    sides: tuple[int, int]

    def attempt(self, dice: Dice) -> Logic | None:
        height, width = self.sides
        themes = dice.shuffled(_THEMES)[: height - 1]
        solved = [_PLACES.split()[:width], *(dice.shuffled(t.split())[:width] for t in themes)]
        columns = {symbol: k for line in solved for k, symbol in enumerate(line)}
        # These alone give the solution away. They are the first to go, unless they are needed.
        clues = [Clue("=", (s, solved[0][columns[s]])) for line in solved[1:] for s in line]
        drawn = (_true_clue(solved, columns, dice) for _ in range(2 * len(clues)))
        clues = list(dict.fromkeys([*dice.shuffled(clues), *filter(None, drawn)]))

        def posed(kept: Flags) -> Logic:
            return Logic(map(sorted, solved), list(compress(clues, kept))[::-1])

        (kept,) = thin(1, len(clues), lambda _, kept: self.counts(posed(kept[0]).problem) == 1)
        eased = self.eased(kept, lambda kept: posed(kept).difficulty())
        return None if eased is None else posed(eased)


def _true_clue(
    lines: Sequence[Sequence[str]], columns: Mapping[str, int], dice: Dice
) -> Clue | None:
    """A clue that holds and that tells something, unless none of the kind drawn turns up."""
    operator, size = dice.choice(_KINDS)
    for _ in range(100):
        picked = [dice.choice(lines[1:] if operator in "1<>A" else lines) for _ in range(size)]
        symbols = [dice.choice(line) for line in picked]
        half = size // 2
        apart = operator in "1<>A" or not any(line in picked[half:] for line in picked[:half])
        if apart and len(set(symbols)) == size and (clue := Clue(operator, symbols)).holds(columns):
            return clue
    return None

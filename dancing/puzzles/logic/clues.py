"""The ten kinds of clue: what each takes, and when it holds."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from dancing import InputError
from dancing.puzzles.kit import shown


class _Kind(NamedTuple):
    symbols: int | None  # None for any number from two up
    holds: Callable[[list[int]], bool]  # given the column of each symbol


_KINDS = {
    "=": _Kind(None, lambda at: len(set(at)) == 1),
    "!": _Kind(None, lambda at: len(set(at)) == len(at)),
    "<": _Kind(2, lambda at: at[0] < at[1]),
    ">": _Kind(2, lambda at: at[0] > at[1]),
    "A": _Kind(2, lambda at: abs(at[0] - at[1]) == 1),
    "1": _Kind(2, lambda at: at[0] + 1 == at[1]),
    "i": _Kind(None, lambda at: at[1:].count(at[0]) == 1),
    "^": _Kind(None, lambda at: sum(held > 1 for held in Counter(at).values()) <= 1),
    "p": _Kind(4, lambda at: at[0] != at[1] and {at[0], at[1]} == {at[2], at[3]}),
    "X": _Kind(None, lambda at: sum(at[k] == at[k + 1] for k in range(0, len(at), 2)) <= 1),
}
_WORDINGS = {
    "=": "{0} goes with {others}",
    "!": "No two of {all} go together",
    "<": "{0} is somewhere left of {1}",
    ">": "{0} is somewhere right of {1}",
    "A": "{0} is next to {1}",
    "1": "{0} is just left of {1}",
    "i": "{0} goes with exactly one of {others}",
    "^": "Among {all}, at most one group of two or more goes together",
    "p": "Of {0} and {1}, which do not go together, one goes with {2} and the other with {3}",
    "X": "At most one of these is true: {pairs}",
}
_COUNTING = "i^p"  # a symbol named twice in one of these could count once or twice


@dataclass(frozen=True)
class Clue:
    """An operator and its symbols. `str` gives it as a line of a file.

    Attributes:
        line: Where it stands in the file that it was read from.
    """

    operator: str
    symbols: Sequence[str]
    line: int | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "symbols", tuple(self.symbols))
        if self.operator not in _KINDS:
            raise InputError(
                f"expected a clue to start with one of {' '.join(_KINDS)} and a space, "
                f"not {shown(str(self.operator))}"
            )
        wanted, given = _KINDS[self.operator].symbols, len(self.symbols)
        if given != (wanted or max(given, 2)):
            raise InputError(f"{self.operator} takes {wanted or '2 or more'} symbols, not {given}")
        if self.operator == "X" and given % 2:
            raise InputError(f"X takes symbols in pairs, but has {given}")
        if self.operator in _COUNTING and len(set(self.symbols)) < given:
            repeated = Counter(self.symbols).most_common(1)[0][0]
            raise InputError(f"{self.operator} counts symbols, and has {shown(repeated)} twice")

    def holds(self, columns: Mapping[str, int]) -> bool:
        """Whether the clue is true, given the column of each symbol."""
        return _KINDS[self.operator].holds([columns[symbol] for symbol in self.symbols])

    def sentence(self) -> str:
        """The clue in plain words.

        >>> Clue("i", ["Tea", "Cat", "Red"]).sentence()
        'Tea goes with exactly one of Cat and Red.'
        """
        symbols = self.symbols
        pairs = [f"{a} goes with {b}" for a, b in zip(symbols[::2], symbols[1::2], strict=False)]
        lists = {"all": _listed(symbols), "others": _listed(symbols[1:]), "pairs": "; ".join(pairs)}
        wording = "{0} does not go with {1}" if self.operator == "!" and len(symbols) == 2 else None
        return (wording or _WORDINGS[self.operator]).format(*symbols, **lists) + "."

    def __str__(self) -> str:
        return f"{self.operator} {spelled(self.symbols)}"


def spelled(symbols: Sequence[str]) -> str:
    """Symbols between single spaces, in quotes where they would not be read back without."""
    return " ".join(map(_quoted, symbols))


def _listed(symbols: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(symbols[:-1]), symbols[-1]]))


def _quoted(symbol: str) -> str:
    bare = symbol.split() == [symbol] and symbol[0] not in '"#' and symbol[-1] != ":"
    return symbol if bare else '"' + symbol.replace('"', '""') + '"'

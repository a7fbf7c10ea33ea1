"""Whole batches of solutions as text. Python code runs once for each option, not each solution."""

import unicodedata
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dancing import Problem

Batch = NDArray[np.int32]  # a row of options for each solution
Strings = NDArray[Any]  # of str objects, a row for each solution


class Phrases:
    """A phrase for each option, made when it is first needed, and what goes between two."""

    def __init__(self, problem: Problem, phrase: Callable[[int], str], between: str) -> None:
        self._phrase, self._between = phrase, between
        self._known = np.zeros(problem.option_count, dtype=np.bool_)
        self._inner, self._last = np.empty((2, problem.option_count), dtype=object)

    def of(self, batch: Batch) -> Strings:
        for option in set(batch[~self._known[batch]].tolist()):
            self._last[option] = phrase = self._phrase(option)
            self._inner[option] = phrase + self._between
            self._known[option] = True
        phrases = self._inner[batch]
        phrases[:, -1:] = self._last[batch[:, -1:]]
        return phrases


def weave(batch: Batch, *parts: str | Phrases | list[str]) -> str:
    """For each solution in turn, these parts: a constant, its options' phrases, or its own text."""
    columns = [
        part.of(batch)
        if isinstance(part, Phrases)
        else np.broadcast_to(np.array(part, dtype=object).reshape(-1, 1), (len(batch), 1))
        for part in parts
    ]
    return "".join(np.hstack(columns).ravel().tolist())


def spell_cost(cost: float | Decimal) -> str:
    return str(cost) if isinstance(cost, int) else f"{Decimal(str(cost)).normalize():f}"


def spell_option(problem: Problem, number: int) -> str:
    """An option as a DLX file has it: `a b*8 x:red *3 |7`."""
    items, colors, cost, _ = option = problem.option(number)
    marks = {item: f":{color}" for item, color in colors.items()}
    marks |= {item: f"*{weight}" for item, weight in option.weights.items()}
    words = [f"{item}{marks.get(item, '')}" for item in items]
    words += [f"*{option.repeat}"] * (option.repeat > 1)
    return spell_names([*words, f"|{spell_cost(cost)}"] if cost else words)


def spell_names(names: Iterable[object]) -> str:
    r"""Names on one line, though they may hold anything.

    >>> print(spell_names(["a\nb", "é\t", 7]))
    a\nb é\t 7
    """
    line = " ".join(map(str, names))
    return line if line.isprintable() else "".join(map(_spell_character, line))


def _spell_character(character: str) -> str:
    hidden = unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp")
    return ascii(character)[1:-1] if hidden else character

"""Reading a recipe, and naming any slip in it."""

import re
import tomllib
from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

from dancing import InputError
from dancing.puzzles.book.kinds import KINDS, Kind
from dancing.puzzles.kit import Named, read_text, require_within, shown
from dancing.puzzles.kit.pdf import printable
from dancing.puzzles.kit.setting import Dice
from dancing.puzzles.kit.sheets import size_of

MOST_PUZZLES = 2000  # in a section
_MOST_BYTES = 1 << 20
_LONGEST_TITLE = 200

_TYPES = {
    int: "a whole number",
    str: "a text in quotes",
    bool: "true or false",
    list: "[[section]]",
}
_BOOK = {"title": str, "paper": str, "seed": int, "section": list}
_SECTION = {"puzzle": str, "title": str, "file": str, "count": int, "seed": int, "difficulty": str}
_SUDOKU = {"size": int, "variant": str, "box": str, "diagonal": bool, "symmetric": bool}
_FOR_GENERATING = "count", "seed", "difficulty", "size", "symmetric"


class Section(NamedTuple):
    """Puzzles from a `file`, or else generated. `keywords` are the reader's or the generator's."""

    place: str
    kind: Kind
    title: str
    file: Path | None
    keywords: dict[str, Any]


class Recipe(NamedTuple):
    title: str
    paper: str
    sections: list[Section]


def read(file: str) -> Recipe:
    text = read_text(file, limit=_MOST_BYTES)
    with at(text.name):
        try:
            book = tomllib.loads(text.string)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(f"not TOML: {error}") from None
        _check(book, _BOOK)
        title, paper = _title(book) or "Puzzles", book.get("paper", "a4")
        size_of(paper)
        if not (tables := book.get("section")) or not all(isinstance(t, dict) for t in tables):
            raise InputError("expected at least one [[section]]")
    sections = []
    for number, table in enumerate(tables, 1):
        with at(place := f"{text.name}, section {number}"):
            seed = Dice(book.get("seed", 0), number).below(1 << 53)
            sections.append(_section(place, table, Path(file).parent, seed))
    return Recipe(title, paper, sections)


def at(place: str) -> AbstractContextManager[None]:
    return Named(place).at(None)


def _section(place: str, table: dict[str, Any], folder: Path, seed: int) -> Section:
    if "n" in table and "size" not in table:  # the commands take either
        table["size"] = table.pop("n")
    if (puzzle := table.get("puzzle")) in ("kakuro", "logic"):
        _check(table, _SECTION | {"size": str if isinstance(table.get("size"), str) else int})
    else:
        _check(table, _SECTION | _SUDOKU)
    _require_among(KINDS, "puzzle", puzzle)
    keywords = {key: table[key] for key in table if key not in ("puzzle", "title", "file")}
    for key in keywords.keys() & {"size", "box"}:
        keywords[key] = _sides(key, keywords[key])
    if "file" in table:
        if idle := [key for key in _FOR_GENERATING if key in table]:
            raise InputError(f"{idle[0]} is for generated puzzles, and does not go with file")
    elif table.get("count", 0) < 1:
        raise InputError("expected a file, or a count from 1 up")
    else:
        require_within(table["count"], MOST_PUZZLES, "puzzles")
        keywords.setdefault("seed", seed)
    file = folder / table["file"] if "file" in table else None
    return Section(place, KINDS[table["puzzle"]], _title(table), file, keywords)


def _check(table: Mapping[str, Any], wanted: Mapping[str, type]) -> None:
    for key, value in table.items():
        _require_among(wanted, "a key", key)
        if type(value) is not wanted[key]:
            raise InputError(f"{key} needs {_TYPES[wanted[key]]}, not {shown(str(value))}")


def _require_among(choices: Collection[str], what: str, given: str | None) -> None:
    if given not in choices:
        instead = "" if given is None else f", not {shown(given)}"
        raise InputError(f"expected {what} to be one of {', '.join(choices)}{instead}")


def _title(table: Mapping[str, Any]) -> str:
    title = table.get("title", "").strip()
    require_within(len(title), _LONGEST_TITLE, "characters in a title")
    return "\n".join(map(printable, title.splitlines()))


def _sides(key: str, size: int | str) -> int | tuple[int, int]:
    if isinstance(size, int):
        return size
    if not (found := re.fullmatch(r"([0-9]{1,6})(?:[xX]([0-9]{1,6}))?", size)):
        raise InputError(f'{key} needs rows and columns such as "2x3", not {shown(size)}')
    return int(found[1]), int(found[2] or found[1])

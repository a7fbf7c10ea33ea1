"""One rule for every layout: a puzzle is some lines that one way of splitting makes square."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from string import ascii_lowercase
from typing import NamedTuple

from dancing import InputError
from dancing.puzzles.kit import Line, Named, plain_number, shown
from dancing.puzzles.sudoku.board import numerals
from dancing.puzzles.sudoku.geometry import BOXES, SAMURAI_SIDE, SIZES
from dancing.puzzles.sudoku.symbols import BLANKS

SIDES = {n * n: n for n in BOXES}
SHAPE = re.compile(r" *([0-9]{1,2})(?: +| *[,;x\t] *)(\1(?=[,;\t])|[0-9]{1,2}$)[,;\t]*")
_BAR = re.compile("[|!¦│┃║]+")
_WRAPPING = str.maketrans("·•\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}", "..---", "\"'[](){}")
_DECORATION = re.compile("[\\s,;:/\\\\=~<>|!¦\u2500-\u257f]+")
_RULE = re.compile("[-=\u2500-\u257f]{2}")


def words(text: str) -> list[str]:
    """What is left of a line between its spaces, separators and box lines."""
    return _DECORATION.sub(" ", text.translate(_WRAPPING)).split()


def by_word(text: str) -> list[str]:
    return list(map(plain_number, words(text)))


def by_character(text: str) -> list[str]:
    return list("".join(words(text)))


def by_separator(text: str) -> list[str]:
    separator = next((mark for mark in ";,\t" if mark in text), ",")
    return [plain_number(cell.strip()) for cell in text.translate(_WRAPPING).split(separator)]


def by_bar(text: str) -> list[str]:
    before, *cells = [cell.strip() for cell in _BAR.split(text.translate(_WRAPPING))]
    return [] if before or not cells or cells[-1] else cells[:-1]


def by_digit(text: str) -> list[str]:
    """Where blanks are dots or zeros, the other marks for a blank may part the boxes."""
    return re.findall(r"[^-+*_]", "".join(by_character(text)))


def is_bare(text: str) -> bool:
    """Whether a line has no symbol and no dot: it is a rule, or else a row of blanks."""
    dotted = "." in text.translate(_WRAPPING) and not _RULE.search(text)
    return not (dotted or re.search(r"[^\W_]", text))


class Table(NamedTuple):
    """Lines, and the marks in their cells. Only `spaced` marks may be longer than a character."""

    lines: Sequence[Line]
    rows: Sequence[Sequence[str]]
    spaced: bool

    @property
    def marks(self) -> list[str]:
        return [mark for row in self.rows for mark in row]

    @property
    def n(self) -> int:
        return _commonest(map(len, self.rows))

    @property
    def fitting(self) -> int:
        """How many of the rows could be those of a sudoku."""
        n = self.n
        return sum(len(row) == n >= 4 and max(map(len, row)) <= 2 for row in self.rows)

    @property
    def box(self) -> tuple[int, int] | None:
        """Boxes are wide, unless bars or gaps part most rows as tall ones would."""
        if self.n not in BOXES:
            return None
        height, width = BOXES[self.n]
        gap, split = (r"\s\s", by_word) if self.spaced else (r"\s", by_character)
        tall = 0
        for _, text in self.lines[: self.n] if height < width else ():
            parts = re.split(_BAR if _BAR.search(text) else gap, text)
            sizes = [size for part in parts if (size := len(split(part)))]
            tall += len(sizes) - width in (0, 1) and set(sizes[1:]) == {height}  # a label may lead
        return (width, height) if 2 * tall > self.n else (height, width)


def folded(lines: Sequence[Line], marks: Sequence[str], spaced: bool) -> Table:
    """A square number of marks, each from one of `lines`, cut into rows."""
    n = SIDES[len(marks)]
    return Table(lines[::n], [marks[k : k + n] for k in range(0, n * n, n)], spaced)


def square(
    named: Named, lines: Sequence[Line], fits: Callable[[Table], bool], wanted: str | None
) -> Table:
    """The first reading of the lines that `fits`, or else an error about the nearest."""
    readings = list(_readings(lines))
    if fitting := list(filter(fits, readings)):
        return min(fitting, key=lambda table: len(table.rows) > table.n)  # a square comes first
    nearest = max(readings, key=lambda table: (table.n in BOXES, table.fitting))
    raise _misshapen(named, nearest, wanted)


def _readings(lines: Sequence[Line]) -> Iterator[Table]:
    tables = [_split(lines, way) for way in (by_word, by_character, by_separator, by_bar)]
    yield from map(_without_margins, tables)
    if (parted := _without_margins(_split(lines, by_digit))).n == 9 and {*".0"} & {*parted.marks}:
        yield parted
    # 81 cells may run on, several rows to a line or wrapped at some width.
    lines, rows, _ = tables[1]
    *lengths, last = map(len, rows)
    wrapped = len(set(lengths)) == 1 and last <= lengths[0] and len(rows) != 9
    if sum(lengths) + last == 81 and (wrapped or (lengths and not any(k % 9 for k in lengths))):
        holders = [line for line, row in zip(lines, rows, strict=True) for _ in row]
        yield folded(holders, tables[1].marks, spaced=False)


def _split(lines: Sequence[Line], way: Callable[[str], list[str]]) -> Table:
    """The lines that hold symbols, and the bare ones too if rows are lacking and they fit."""
    rows = {line: way(line.text) for line in lines if line.text}
    kept = [line for line in rows if not is_bare(line.text)]
    blanks = {mark for line in kept for mark in rows[line]} & (BLANKS | {"0", "?"})
    n = _commonest(len(rows[line]) for line in kept)
    if way is by_separator and blanks == {""} and any("\t" in line.text for line in kept):
        # Editors trim trailing tabs. Equal neighbours show labels, which double the rows.
        labelled = any(a == b != "" for line in kept for a, b in pairwise(rows[line]))
        n = max(0 if labelled else len(kept), *(len(rows[line]) for line in kept))
        rows = {line: row + [""] * (n - len(row)) for line, row in rows.items()}
    height = 2 * n if len(kept) > n else n  # a grid of labels may follow
    above = [k for k, row in rows.items() if k < kept[0] and len(row) == n and {*row} <= BLANKS]
    if len(above) == len(kept) == n:  # the labels of an empty grid
        kept = above + kept
    elif len(kept) < height and len(kept) != n:
        bare = [
            k for k, row in rows.items() if k not in kept and len(row) == n and {*row} <= blanks
        ]
        inner = [line for line in bare if kept[0] < line < kept[-1]]
        sure = len(kept) + len(inner) == height and not any(
            _RULE.search(line.text) for line in inner
        )
        every = sorted(kept + bare)
        if len(every) == 2 * n + 1 and every[n] in bare:
            # An empty row parts off the labels, unless the first row is empty and may be the extra.
            kept = every if every[0] in bare else every[:n] + every[n + 1 :]
        else:
            kept = sorted(kept + inner) if sure else every
    return Table(kept, [rows[line] for line in kept], spaced=way not in (by_character, by_digit))


def _without_margins(table: Table) -> Table:
    """Without a separator that ends each row, and labels that count the rows and columns."""
    lines, rows, spaced = table
    if (
        table.n not in BOXES
        and all(row and not row[-1] for row in rows)
        and any(r[0] for r in rows)
    ):
        table = Table(lines, rows := [row[:-1] for row in rows], spaced)
    if (n := table.n - 1) in BOXES and n + 1 not in BOXES and len(rows) - n in (0, 1):
        runs = [numerals(n), numerals(n, 0), tuple(ascii_lowercase[:n])]
        labels = [["".join(row[:1]) for row in rows[-n:]], *(filter(None, r) for r in rows[:-n])]
        if all(tuple(map(str.lower, run)) in runs for run in labels):
            return Table(lines[-n:], [row[1:] for row in rows[-n:]], spaced)
    return table


def _commonest(lengths: Iterable[int]) -> int:
    return Counter(lengths).most_common(1)[0][0]


def _misshapen(named: Named, table: Table, wanted: str | None) -> InputError:
    n, count = table.n, len(table.rows)
    for line, row in zip(table.lines, table.rows, strict=True):
        if len(row) != n:
            return named.error(line, f"expected {n} cells as in other rows, not {len(row)}")
        if len(longest := max(row, key=len, default="")) > 2:
            return named.error(line, f"expected a symbol or a blank, but found {shown(longest)}")
    usual = f"{n} rows" if n in (*BOXES, SAMURAI_SIDE) else f"a square grid of size {SIZES}"
    found = f"{count} row{'s' * (count != 1)} of {n} cells"
    if count == 2 * n and not wanted:
        found += ", of which the later half is no grid of regions or cages"
    elif count > n and any(is_bare(line.text) for line in table.lines):
        found += ", counting those that are all blank"
    return named.error(table.lines[0], f"expected {wanted or usual}, but found {found}")

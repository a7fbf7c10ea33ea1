"""The ways in which one puzzle is laid out: on a line, in rows, or run on over several lines."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from dancing import InputError
from dancing.puzzles.kit import Line, Named, plain_number, shown
from dancing.puzzles.sudoku.geometry import BOXES, SIZES, geometry
from dancing.puzzles.sudoku.puzzle import Sudoku, numerals
from dancing.puzzles.sudoku.symbols import BLANKS, StrayMark, decipher

_SIDES = {n * n: n for n in BOXES}
_BARS = "|!¦│┃║"
_BAR = re.compile(f"[{_BARS}]+")
_WRAPPING = str.maketrans("·•\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}", "..---", "\"'[](){}")
_DECORATION = re.compile(f"[\\s,;:/\\\\=~<>{_BARS}\u2500-\u257f]+")
_FIRST_FIELD = re.compile(r"""[\s"']*([^\s,;:#|"']*)""")
_CONTENT = re.compile(r"[^\W_]")
_RULE = re.compile("[-=\u2500-\u257f]{2}")
_NUMBERING = re.compile(r" *(?:[0-9]{1,2}[.:)]|[0-9]{1,3})")
_SHAPE = re.compile(r" *([0-9]{1,2})(?: +| *[,;x\t] *)(\1[,;\t]+|[0-9]{1,2})")  # a table pads it

_NINE, _NUMERALS = geometry(3, 3), numerals(9)
_NINE_MARKS = b".0123456789"
_NINE_DIGITS = bytes.maketrans(_NINE_MARKS, b"\0" + bytes(range(10)))


def groups(text: str) -> list[str]:
    """What is left of a line between its spaces, separators and box lines."""
    return _DECORATION.sub(" ", text.translate(_WRAPPING)).split()


def is_bare(text: str) -> bool:
    """Whether a line has no symbol and no dot: it is a rule, or else a row of blanks."""
    dotted = "." in text.translate(_WRAPPING)
    return not _CONTENT.search(text) and (not dotted or _RULE.search(text) is not None)


def is_heading(text: str) -> bool:
    """Whether a line gives only the shape of the next grid, or its number."""
    return bool(_SHAPE.fullmatch(text) or _NUMBERING.fullmatch(text))


def first_field(text: str) -> str:
    match = _FIRST_FIELD.match(text)
    return match[1] if match else ""


def from_line(named: Named, line: Line) -> Sudoku:
    """The puzzle that a line starts with, or that fills it in groups of one length."""
    field = first_field(line.text)
    if len(field) == 81 and not (raw := field.encode()).translate(None, _NINE_MARKS):
        return Sudoku._of(_NINE, raw.translate(_NINE_DIGITS), _NUMERALS, line.number)
    marks: Sequence[str] = field
    if len(field) < 16 or len(field) not in _SIDES:
        marks = _spread(line.text.partition("#")[0]) or field
    elif len(field) == 16 and len(spread := _spread(line.text)) == 256:
        marks = spread
    if len(marks) not in _SIDES:
        wanted = "the line to start with 81 cells (or 16, 36, 64, 144, 256 or 625)"
        raise named.error(line, f"expected {wanted}, not {len(marks)}")
    n = _SIDES[len(marks)]
    return _puzzle(named, [line] * n, list(marks), BOXES[n], spaced=isinstance(marks, list))


def _spread(text: str) -> Sequence[str]:
    """The cells of a whole line, if they are spread so evenly that none can be a comment."""
    parts = groups(text)
    lengths = set(map(len, parts))
    if len(parts) in _SIDES and lengths <= {1, 2} and (len(parts) > 81 or lengths == {1}):
        return parts
    return "".join(parts) if len(lengths) == 1 else ""


def _by_character(text: str) -> list[str]:
    return list("".join(groups(text)))


def _by_digit(text: str) -> list[str]:
    """Digits and dots, where marks that could be blanks only part the boxes."""
    return [mark for mark in _by_character(text) if mark not in "+-*_"]


def _by_word(text: str) -> list[str]:
    return [plain_number(word) if len(word) > 2 else word for word in groups(text)]


def _by_separator(text: str) -> list[str]:
    """Cells between commas, semicolons or tabs, where an empty one is blank."""
    separator = next((mark for mark in ";,\t" if mark in text), ",")
    return [plain_number(cell.strip()) for cell in text.translate(_WRAPPING).split(separator)]


def _by_bar(text: str) -> list[str]:
    """Cells that each have a box drawn round them, where an empty one is blank."""
    before, *cells = [cell.strip() for cell in _BAR.split(text.translate(_WRAPPING))]
    return [] if before or not cells or cells[-1] else cells[:-1]


class _Rows(NamedTuple):
    """Lines as one way of splitting them sees them."""

    lines: list[Line]
    marks: list[list[str]]
    n: int  # the commonest length
    spaced: bool

    @property
    def fitting(self) -> int:
        """How many look like rows of a sudoku."""
        fits = (len(row) == self.n and max(map(len, row)) <= 2 for row in self.marks)
        return sum(fits) if self.n >= 4 else 0


def _split(lines: Sequence[Line], split: Callable[[str], list[str]]) -> _Rows:
    marks = {line: split(line.text) for line in lines}
    kept = [line for line in lines if not is_bare(line.text)]
    used = {mark for line in kept for mark in marks[line]}
    lengths = Counter(len(marks[line]) for line in kept)
    n = lengths.most_common(1)[0][0]
    tabbed = split is _by_separator and any("\t" in line.text for line in kept)
    if tabbed and used & (BLANKS | {"0"}) == {""}:
        # An editor may have trimmed the trailing tabs, and with them the last blanks.
        n = max(*lengths, len(kept))
        marks = {line: row + [""] * (n - len(row)) for line, row in marks.items()}
    if len(kept) < n:
        bare = (line for line in lines if is_bare(line.text))
        blank = [k for k in bare if len(marks[k]) == n and set(marks[k]) <= used & BLANKS]
        inner = [line for line in blank if kept[0] < line < kept[-1]]
        sure = len(kept) + len(inner) == n and not any(_RULE.search(line.text) for line in inner)
        kept = sorted(kept + (inner if sure else blank))
    rows = [marks[line] for line in kept]
    closed = split is _by_separator and all(row[-1] == "" for row in rows)
    if closed and n not in BOXES and any(row[0] for row in rows):  # a separator ends each row
        rows, n = [row[:-1] for row in rows], n - 1
    return _without_labels(_Rows(kept, rows, n, split is not _by_character))


def _without_labels(rows: _Rows) -> _Rows:
    """The rows without a first column that counts them, and any line that counts the columns."""
    n = rows.n - 1
    if rows.n in BOXES or n not in BOXES or len(rows.lines) not in (n, n + 1):
        return rows
    header, body = rows.marks[:-n], rows.marks[-n:]
    runs = [numerals(n), numerals(n, 0), tuple(ascii_lowercase[:n])]
    labels = [[row[0] if row else "" for row in body], *(filter(None, row) for row in header)]
    if not all(tuple(map(str.lower, run)) in runs for run in labels):
        return rows
    return _Rows(rows.lines[-n:], [row[1:] for row in body], n, rows.spaced)


def from_rows(named: Named, lines: Sequence[Line]) -> Sudoku:
    """The puzzle that fills these lines, of which some may be rules and the first a heading."""
    body = lines[1:] if is_heading(lines[0].text) else lines
    if all(is_bare(line.text) for line in body):
        raise named.error(lines[0], "expected the rows of a grid to follow")
    readings = [_split(body, way) for way in (_by_word, _by_character, _by_separator, _by_bar)]
    for rows in readings:
        if rows.n in BOXES and len(rows.lines) == rows.fitting == rows.n:
            box = _drawn_box(rows)
            _require_stated_shape(named, lines[0], box)
            marks = [mark for row in rows.marks for mark in row]
            return _puzzle(named, rows.lines, marks, box, rows.spaced)
    parted = _split(body, _by_digit)
    if len(parted.lines) == parted.fitting == parted.n == 9:
        marks = [mark for row in parted.marks for mark in row]
        if not {".", "0"}.isdisjoint(marks):
            _require_stated_shape(named, lines[0], BOXES[9])
            return _puzzle(named, parted.lines, marks, BOXES[9], spaced=False)
    if puzzle := _run_on(named, readings[1]):
        return puzzle
    raise _misshapen(named, max(readings, key=lambda rows: (rows.n in BOXES, rows.fitting)))


def _require_stated_shape(named: Named, line: Line, box: tuple[int, int]) -> None:
    """A line that states a shape may give that of the grid, or of its boxes."""
    n = box[0] * box[1]
    if stated := _SHAPE.fullmatch(line.text):
        shape = int(stated[1]), int(stated[2].rstrip(",;\t"))
        if shape not in ((n, n), box, box[::-1]):
            raise named.error(line, f"the grid below is {n} by {n}, not {shape[0]} by {shape[1]}")


def _run_on(named: Named, rows: _Rows) -> Sudoku | None:
    """81 cells in lines of several rows each, or wrapped at some width."""
    lengths = [len(row) for row in rows.marks]
    wrapped = len(set(lengths[:-1])) == 1 and lengths[-1] <= lengths[0] and len(lengths) != 9
    whole_rows = len(lengths) > 1 and all(length % 9 == 0 for length in lengths)
    if sum(lengths) != 81 or not (wrapped or whole_rows):
        return None
    holders = [line for line, row in zip(rows.lines, rows.marks, strict=True) for _ in row]
    marks = [mark for row in rows.marks for mark in row]
    return _puzzle(named, holders[::9], marks, BOXES[9], spaced=False)


def _drawn_box(rows: _Rows) -> tuple[int, int]:
    """The shape of a box: wide, unless bars or spaces part the rows as tall boxes would."""
    height, width = BOXES[rows.n]
    if height == width:
        return height, width
    gap, split = (r"\s\s", _by_word) if rows.spaced else (r"\s", _by_character)

    def is_tall(text: str) -> bool:
        parts = _BAR.split(text) if _BAR.search(text) else re.split(gap, text)
        sizes = [size for part in parts if (size := len(split(part)))]
        # A label may come first. Empty cells leave gaps too, but never parts of these sizes.
        return len(sizes) in (width, width + 1) and set(sizes[1:]) == {height}

    tall = 2 * sum(is_tall(line.text) for line in rows.lines) > rows.n
    return (width, height) if tall else (height, width)


def _misshapen(named: Named, rows: _Rows) -> InputError:
    for line, row in zip(rows.lines, rows.marks, strict=True):
        if len(row) != rows.n:
            return named.error(line, f"expected {rows.n} cells as in other rows, not {len(row)}")
        if len(longest := max(row, key=len, default="")) > 2:
            return named.error(line, f"expected a symbol or a blank, but found {shown(longest)}")
    found = f"{len(rows.lines)} row{'s' * (len(rows.lines) != 1)} of {rows.n} cells"
    wanted = f"{rows.n} rows" if rows.n in BOXES else f"a square grid of size {SIZES}"
    if len(rows.lines) > rows.n and any(is_bare(line.text) for line in rows.lines):
        found += ", counting those that are all blank"
    return named.error(rows.lines[0], f"expected {wanted}, but found {found}")


def _puzzle(
    named: Named, rows: Sequence[Line], marks: Sequence[str], box: tuple[int, int], spaced: bool
) -> Sudoku:
    shape = geometry(*box)
    try:
        cells, symbols = decipher(marks, shape.n, spaced)
    except StrayMark as stray:
        raise named.error(rows[stray.cell // shape.n], str(stray)) from None
    return Sudoku._of(shape, cells, symbols, rows[0].number)

"""The ways in which kakuro boards are written, told apart by their content."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import dropwhile, islice, pairwise
from typing import NamedTuple

from dancing import InputError
from dancing.puzzles import kit
from dancing.puzzles.kakuro.board import Clue, Square, find_runs, stray_clues, white_cells
from dancing.puzzles.kakuro.puzzle import MOST_CELLS, Kakuro
from dancing.puzzles.kit import Line, Row, Source, Text, read_text, shown, whole_number

MOST_CHARACTERS = 32 * MOST_CELLS

_EXAMPLE = r"""
 -    -   35\   4\   -    -   32\ 24\
 -  12\10  .    .   16\  \12   .   .
\21   .    .    .    .  15\13  .   .
 \6   .    .  15\21  .    .    .   .
 -  14\29  .    .    .    .    .  17\
\12   .    .    .    .   17\9  .   .
 \6   .    .   \30   .    .    .   .
\15   .    .    -   \17   .    .   -
"""

_TOKEN = re.compile(r'[^\s,;"]+')
_WORD = re.compile(r"[^\W\d_]{2}")
_PASTED_ROW = re.compile(r"\s*+(?:([0-9]{1,9})\s*:)?\s*+(?:\(([0-9]{1,9})\))?\s*+\[(.*)\],?")
_BACKSLASH_CLUE = re.compile(r"([0-9]{0,3})\\([0-9]{0,3})")
_COMMA_CLUE = re.compile(r'"(?=,?[0-9])([0-9]*,[0-9]*)"|(?<![^\s;])([0-9]*,[0-9]*)(?![^\s;])')
# A sum across with none down, and then a white cell: no comma that parts cells stands so.
_COMMA_RUN = re.compile(r'(?<![^\s;"]),[1-9][0-9]?(?:[ \t;]++|"[ \t;,]++"?)[0-9._]')
_KAK_CLUE = re.compile(r"(?:C([0-9]{1,3}))?(?:F([0-9]{1,3}))?", re.IGNORECASE)
_DIGITS = {str(digit): digit for digit in range(10)}


class Notation(NamedTuple):
    square: Callable[[str], Square | None]  # None for a token that is no cell
    expected: str


def _csv_square(token: str) -> Square | None:
    number = whole_number(token)
    if number is None or not -1 <= number <= 9999:
        return None
    return Clue(*divmod(max(number, 0), 100)) if number else 0


def _pasted_square(token: str) -> Square | None:
    number = whole_number(token)
    if number in (-1, 0):
        return Clue() if number else 0
    if number is None or not 0 < number < 100_000 or number % 10:
        return None
    return Clue(down=number // 10 % 100, across=number // 1000)


def _backslash_square(token: str) -> Square | None:
    if token in ("-", "#"):
        return Clue()
    if token == "." or set(token) == {"_"}:
        return 0
    return _clue(_BACKSLASH_CLUE, token) if "\\" in token else _DIGITS.get(token)


def _kak_square(token: str) -> Square | None:
    if token in ("*", "?"):
        return Clue() if token == "*" else 0
    return _clue(_KAK_CLUE, token) if token[:1].isalpha() else _DIGITS.get(token)


def _clue(pattern: re.Pattern[str], token: str) -> Clue | None:
    match = pattern.fullmatch(token)
    return Clue(int(match[1] or 0), int(match[2] or 0)) if match else None


CSV = Notation(_csv_square, "0, -1, or 100 times the sum down plus the sum across")
PASTED = Notation(_pasted_square, "0, -1, or 1000 times the sum across plus 10 times the sum down")
BACKSLASH = Notation(
    _backslash_square, "a clue such as 17\\4, - for black, . for white, or a digit"
)
KAK = Notation(_kak_square, "a clue such as C17F4, * for black, ? for white, or a digit")


def read(source: Source, *, propagate: bool = True) -> Kakuro:
    """Read a board from a path, an open file, or "-" for standard input."""
    return parse(read_text(source, limit=4 * MOST_CHARACTERS), propagate=propagate)


def example(*, propagate: bool = True) -> Kakuro:
    """A small board with one solution, which propagation alone does not find."""
    return parse(Text.from_string(_EXAMPLE), propagate=propagate)


def parse(text: Text, *, propagate: bool = True) -> Kakuro:
    if len(text.string) > MOST_CHARACTERS:
        raise text.error(None, f"longer than the limit of {MOST_CHARACTERS:,} characters")
    separators = sum(map(text.string.count, ",;\t"))
    tokens = sum(1 for _ in islice(_TOKEN.finditer(text.string), 3 * MOST_CELLS))
    if max(separators, tokens) > 2 * MOST_CELLS:  # with room for comments and margins
        raise text.error(None, f"more cells than the limit of {MOST_CELLS:,}")
    lines = [line for line in text.lines() if _TOKEN.search(line.text) and not _is_comment(line)]
    notation, rows = _table(text, lines)
    if not rows:
        raise text.error(None, "expected a kakuro board, but found no cells")
    if kit.require_rectangle(text, rows) * len(rows) > MOST_CELLS:
        raise text.error(None, f"more cells than the limit of {MOST_CELLS:,}")
    board = []
    for row in rows:
        with text.at(row.number):
            board.append(parse_row(row.cells, notation))
    for r, fault in stray_clues(board):
        raise text.error(rows[r].number, fault)
    numbers = [row.number for row in rows]
    _require_whole(text, board, numbers)
    _doubt_second_board(text, board, numbers)
    with text.at(None):
        return Kakuro(board, propagate=propagate)


def parse_row(tokens: Sequence[str], notation: Notation) -> list[Square]:
    squares = []
    for column, token in enumerate(tokens, 1):
        if (square := notation.square(token)) is None:
            found = shown(token) if token else "nothing"
            raise InputError(f"column {column}: expected {notation.expected}, but found {found}")
        squares.append(square)
    return squares


def notation_of(tokens: Sequence[str]) -> Notation:
    """The notation that most of the tokens belong to. Whole numbers alone are CSV."""
    tally = Counter(tokens).items()
    return max(
        (CSV, BACKSLASH, KAK),
        key=lambda notation: sum(
            times for token, times in tally if notation.square(token) is not None
        ),
    )


def _require_whole(text: Text, board: list[list[Square]], lines: list[int]) -> None:
    """Look for signs that the last column or row was lost, which would only give no solution."""
    runs = find_runs(board)
    clued = all(run.total for run in runs)
    sides = ("across", 1, "column", len(board[0])), ("down", 0, "row", len(board))
    for direction, axis, side, length in sides:
        own = [run for run in runs if run.direction == direction]
        at_edge = [run for run in own if run.cells[-1][axis] == length - 1]
        doubt = f"has the board lost its last {side}?"
        for run in at_edge:
            if (most := sum(range(9, 0, -1)[: len(run.cells)])) < run.total <= 45:
                fault = f"{run} meets the edge with room for only {most}: {doubt}"
                raise text.error(lines[run.cells[-1][0]], fault)
        surplus = 2 * sum(run.total for run in own) - sum(run.total for run in runs)
        if clued and 3 <= surplus <= 9 * len(at_edge):  # as the digits of one more line would
            fault = f"the sums {direction} are {surplus} too many, and {at_edge[0]} meets the edge"
            text.warn(None, f"{fault}: {doubt}")


def _doubt_second_board(text: Text, board: list[list[Square]], lines: list[int]) -> None:
    """One would begin below a blank line, with a row that has no white cell."""
    white_rows = sorted({r for r, _ in white_cells(board)})
    for above, below in pairwise(white_rows):
        if (r := below - 1) > above and lines[r] > lines[r - 1] + 1:
            text.warn(lines[r], "is this a second board? A file holds one, so it is read as one")
            return


def _is_comment(line: Line) -> bool:
    """`#` is also a black cell, so a comment has no cell after it, or else mostly words."""
    first, *tokens = _TOKEN.findall(line.text)
    if not first.startswith("#"):
        return False
    marks = [token for token in tokens if _backslash_square(token) == 0 or "\\" in token]
    prose = first == "#" and len(marks) < sum(bool(_WORD.search(token)) for token in tokens)
    return prose or not any(map(_is_cell, tokens))


def _is_cell(token: str) -> bool:
    return any(notation.square(token) is not None for notation in (CSV, BACKSLASH, KAK))


def _table(text: Text, lines: list[Line]) -> tuple[Notation, list[Row]]:
    """The notation of a board and its rows, without the title and the size above them."""
    first = next((k for k, line in enumerate(lines) if _PASTED_ROW.fullmatch(line.text)), None)
    if first is not None:
        title = [line for line in lines[:first] if "," not in line.text or _WORD.search(line.text)]
        return PASTED, [_pasted_row(text, line, k) for k, line in enumerate(lines[len(title) :])]
    if any(_COMMA_RUN.search(line.text) for line in lines):
        lines = [Line(number, _with_backslashes(line)) for number, line in lines]
    rows = kit.read_rows(text, lines)
    rows = [Row(number, list(map(kit.plain_number, cells))) for number, cells in rows]
    rows = list(dropwhile(_is_title, rows))
    size = _size(rows)
    body = kit.without_margins(rows[1:] if size else rows)
    if size and body and size != (len(body), kit.require_rectangle(text, body)):
        found = f"{len(body)} rows of {len(body[0].cells)}"
        raise text.error(rows[0].number, f"expected {size[0]} rows of {size[1]}, but found {found}")
    return notation_of([cell for row in body for cell in row.cells]), body


def _with_backslashes(line: str) -> str:
    """A line with `17\\4` for each `17,4`. Alone on its line, that is the board's size."""
    if _COMMA_CLUE.fullmatch(line.strip()):
        return line
    return _COMMA_CLUE.sub(lambda clue: (clue[1] or clue[2]).replace(",", "\\"), line)


def _pasted_row(text: Text, line: Line, index: int) -> Row:
    if not (match := _PASTED_ROW.fullmatch(line.text)):
        raise text.error(line, "expected a row such as 3: (4) [-1, 7000, 0, 0]")
    cells = [kit.plain_number(cell.strip()) for cell in re.split("[,;\t]", match[3])]
    if match[1] and int(match[1]) != index:
        raise text.error(line, f"expected row {index}, but found row {match[1]}")
    if match[2] and int(match[2]) != len(cells):
        raise text.error(line, f"expected {match[2]} cells, but found {len(cells)}")
    return Row(line.number, cells)


def _is_title(row: Row) -> bool:
    """Whether a row is words with a few numbers. A first row with a slip in it is not."""
    cells = [token for token in row.cells if _is_cell(token)]
    words = [token for token in row.cells if _WORD.search(token)]
    return len(words) >= max(len(cells), 1) and not any("\\" in token for token in cells)


def _size(rows: list[Row]) -> tuple[int, int] | None:
    """The numbers of rows and columns, where the first row gives them."""
    with suppress(ValueError, IndexError):
        height, width = map(whole_number, " ".join(rows[0].cells).replace(",", " ").split())
        below = [cell for cell in rows[1].cells if cell]
        if height and width and min(height, width) > 0:
            is_csv_row = (
                len(below) == 2 and notation_of([c for r in rows[1:] for c in r.cells]) is CSV
            )
            return None if is_csv_row else (height, width)
    return None

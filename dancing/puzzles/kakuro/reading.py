"""Finding the boards in a file, among its titles, comments and margins."""

import re
from collections.abc import Iterator
from itertools import chain, dropwhile, islice, pairwise

from dancing.puzzles import kit
from dancing.puzzles.kakuro import notations
from dancing.puzzles.kakuro.board import stray_clues, white_cells
from dancing.puzzles.kakuro.notations import BACKSLASH, CSV, PASTED, Notation, is_cell, notation_of
from dancing.puzzles.kakuro.puzzle import MOST_CELLS, Kakuro
from dancing.puzzles.kit import Line, Reading, Row, Source, Text, Unlike, read_text, whole_number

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
_COMMA_CLUE = re.compile(r'"(?=,?[0-9])([0-9]*,[0-9]*)"|(?<![^\s;])([0-9]*,[0-9]*)(?![^\s;])')
# A sum across with none down, and then a white cell: no comma that parts cells stands so.
_COMMA_RUN = re.compile(r'(?<![^\s;"]),[1-9][0-9]?(?:[ \t;]++|"[ \t;,]++"?)[0-9._]')


def read(source: Source, *, propagate: bool = True) -> Kakuro:
    """Read a board from a path, an open file, or "-" for standard input."""
    first, *more = _boards(text := read_text(source, limit=4 * MOST_CHARACTERS), propagate)
    if more:
        raise text.error(more[0].line, "a second board begins: read_each reads several")
    return first


def read_each(source: Source, *, propagate: bool = True) -> Iterator[Kakuro]:
    """Each board of a file that has blank lines between them."""
    return iter(_boards(read_text(source, limit=4 * MOST_CHARACTERS), propagate))


def example(*, propagate: bool = True) -> Kakuro:
    """A small board with one solution, which propagation alone does not find."""
    return _boards(Text.from_string(_EXAMPLE), propagate)[0]


def _boards(text: Text, propagate: bool) -> list[Kakuro]:
    if len(text.string) > MOST_CHARACTERS:
        raise text.error(None, f"longer than the limit of {MOST_CHARACTERS:,} characters")
    paragraphs = _paragraphs([line for line in text.lines() if _TOKEN.search(line.text)])

    def one() -> list[Kakuro]:
        board, numbers = _board(text, list(chain(*paragraphs)), propagate)
        white = {r for r, _ in white_cells(board.rows)}
        starts = {paragraph[0].number for paragraph in paragraphs}
        if any(numbers[r] in starts for r in set(range(min(white), max(white))) - white):
            raise Unlike("a row of black cells below a blank line begins another board")
        return [board]

    def several() -> list[Kakuro]:
        return [_board(text, paragraph, propagate)[0] for paragraph in paragraphs]

    apart = Reading("several boards", "begin each with a row of black cells", several)
    together = Reading("one board", "take out its blank lines", one)
    return kit.only_reading(text, [apart, together]) if len(paragraphs) > 1 else one()


def _paragraphs(lines: list[Line]) -> list[list[Line]]:
    """The lines but for comments and titles apart, parted where they are more widely spaced."""
    spacing = min((below.number - above.number for above, below in pairwise(lines)), default=1)
    paragraphs: list[list[Line]] = []
    for k, line in enumerate(lines):
        if not k or line.number - lines[k - 1].number > spacing:
            paragraphs.append([])
        if not _is_comment(line):
            paragraphs[-1].append(line)
    return [each for each in paragraphs if not all(_is_title(_TOKEN.findall(t)) for _, t in each)]


def _board(text: Text, lines: list[Line], propagate: bool) -> tuple[Kakuro, list[int]]:
    """A board, and the number of each row's line."""
    whole = "\n".join(line.text for line in lines)
    tokens = sum(1 for _ in islice(_TOKEN.finditer(whole), 3 * MOST_CELLS))
    if max(sum(map(whole.count, ",;\t")), tokens) > 2 * MOST_CELLS:  # with room for margins
        raise text.error(None, f"more cells than the limit of {MOST_CELLS:,}")
    notation, rows = _table(text, lines)
    if not rows:
        raise text.error(None, "expected a kakuro board, but found no cells")
    if kit.require_rectangle(text, rows) * len(rows) > MOST_CELLS:
        raise text.error(None, f"more cells than the limit of {MOST_CELLS:,}")
    squares, numbers = [], [row.number for row in rows]
    for row in rows:
        with text.at(row.number):
            squares.append(notations.parse_row(row.cells, notation))
    for r, fault in stray_clues(squares):
        raise text.error(numbers[r], fault)
    with text.at(numbers[0]):
        board = Kakuro(squares, propagate=propagate)
    _require_whole(text, board, numbers)
    board.line = numbers[0]
    return board, numbers


def _require_whole(text: Text, board: Kakuro, numbers: list[int]) -> None:
    """Look for signs that the last column or row was lost, which would only give no solution."""
    runs, rows = board._runs, board.rows
    clued = all(run.total for run in runs)
    sides = ("across", 1, "column", len(rows[0])), ("down", 0, "row", len(rows))
    for direction, axis, side, length in sides:
        own = [run for run in runs if run.direction == direction]
        at_edge = [run for run in own if run.cells[-1][axis] == length - 1]
        doubt = f"has the board lost its last {side}?"
        for run in at_edge:
            if (most := sum(range(9, 0, -1)[: len(run.cells)])) < run.total <= 45:
                fault = f"{run} meets the edge with room for only {most}: {doubt}"
                raise text.error(numbers[run.cells[-1][0]], fault)
        surplus = 2 * sum(run.total for run in own) - sum(run.total for run in runs)
        fitting = clued and 3 <= surplus <= 9 * len(at_edge)  # as the digits of one more line would
        if fitting and not board._without({*at_edge}).explain():
            fault = f"the sums {direction} are {surplus} too many, and {at_edge[0]} meets the edge"
            raise text.error(numbers[at_edge[0].cells[-1][0]], f"{fault}: {doubt}")


def _is_comment(line: Line) -> bool:
    """`#` is also a black cell, so a comment has no cell after it, or else mostly words."""
    first, *tokens = _TOKEN.findall(line.text)
    if not first.startswith("#"):
        return False
    marks = [token for token in tokens if BACKSLASH.square(token) == 0 or "\\" in token]
    prose = first == "#" and len(marks) < sum(bool(_WORD.search(token)) for token in tokens)
    return prose or not any(map(is_cell, tokens))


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
    rows = list(dropwhile(lambda row: _is_title(row.cells), rows))
    size = _size(rows) if len(rows) > 1 else None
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


def _is_title(tokens: list[str]) -> bool:
    """Whether a row is words with a few numbers. A first row with a slip in it is not."""
    cells = [token for token in tokens if is_cell(token)]
    words = [token for token in tokens if _WORD.search(token)]
    return len(words) >= max(len(cells), 1) and not any("\\" in token for token in cells)


def _size(rows: list[Row]) -> tuple[int, int] | None:
    """The numbers of rows and columns, where the first row gives them."""
    sides = [whole_number(n) or 0 for n in " ".join(rows[0].cells).replace(",", " ").split()]
    if len(sides) != 2 or min(sides) < 1:
        return None
    narrow = sum(map(bool, rows[1].cells)) == 2  # then this may be the first row of a CSV
    cells = [cell for row in rows[1:] for cell in row.cells]
    return None if narrow and notation_of(cells) is CSV else (sides[0], sides[1])

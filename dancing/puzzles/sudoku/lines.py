"""A puzzle whose cells run on: HoDoKu's, Tatham's, ipuz, a whole line, or a field among others."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

from dancing import InputError
from dancing.puzzles.kit import Line, Named, plain_number, shown
from dancing.puzzles.sudoku.board import numerals
from dancing.puzzles.sudoku.geometry import BOXES, geometry
from dancing.puzzles.sudoku.layouts import folded, has_groups, is_bare, words
from dancing.puzzles.sudoku.puzzle import Sudoku
from dancing.puzzles.sudoku.variants import candidates, from_table

LONGEST_LINE = 10_000
_LENGTHS = {n * n for n in BOXES}
_DIGITS = bytes.maketrans(b".0123456789", b"\0" + bytes(range(10)))
_HODOKU = re.compile(r'[\s"]*:[\w-]*:\w*:((?:\+?[0-9]|\.){16,})(?::([0-9 ]*)|$)')
_TATHAM = re.compile(r'[\s"]*(?:http\S+#)?([1-9][0-9]?)(?:x([1-9])|j)([a-z]*)(?::|%3A)([0-9a-z_]+)')
_FIELD = re.compile(r"""(?:(?<=/)\?|(?<=[a-z]{3})\?)?([^\s,;:|"'=&/<>]+)""")  # of an address too


def from_line(named: Named, line: Line) -> Sudoku:
    if len(line.text) > LONGEST_LINE:
        raise named.error(line, f"longer than the limit of {LONGEST_LINE:,} characters")
    if found := _HODOKU.match(line.text):
        return _hodoku(named, line, found[1], (found[2] or "").split())
    if found := _TATHAM.match(line.text):
        return _tatham(named, line, *found.groups())
    parts = words(text := line.text.partition("#")[0])
    if len(parts) in _LENGTHS and max(map(len, parts)) <= 2:
        return _square(named, line, parts)
    joined, (width, *others) = "".join(parts), {*map(len, parts)} or {0}
    grouped = not others and width != 2 and (len(parts) == 1 or len(parts) >= width)
    if grouped and (len(joined) in _LENGTHS or candidates(joined)):
        return _square(named, line, joined)
    fields = _FIELD.findall(text)
    if field := _field(named, line, fields):
        return _square(named, line, field)
    if has_groups(text) and re.search("[A-Za-z]{2}", text):
        raise named.error(line, "expected only cells, since they are in groups: put # before words")
    return _square(named, line, max([joined] if grouped else fields, key=len, default=""))


def _square(named: Named, line: Line, marks: Sequence[str]) -> Sudoku:
    if isinstance(marks, str) and len(marks) == 81 and not marks.strip(".0123456789"):
        cells = marks.encode().translate(_DIGITS)  # a short cut for most lines of most files
        return Sudoku._of(geometry(3, 3), cells, numerals(9), line.number)
    if not (len(marks) in _LENGTHS or candidates(marks)):
        wanted = "81 cells on the line (or 16, 36, 64, 144, 256 or 625)"
        raise named.error(line, f"expected {wanted}, not {len(marks)}")
    if is_bare("".join(marks)):
        raise named.error(line, "this can be a rule, or a puzzle with no givens (write it in dots)")
    return from_table(folded(named, line, marks))


def _field(named: Named, line: Line, fields: list[str]) -> str | None:
    """The first field that is like the longest puzzle, even if damaged, and is not its solution."""
    for field in sorted((each for each in fields if len(each) >= 16), key=len, reverse=True):
        with suppress(InputError):
            if any((puzzle := _square(named, line, field))._cells):
                usual, least = {*puzzle.symbols, *"0.-+*_xX?"}, puzzle.n**2 / 2
                alike = [f for f in fields if sum(m in usual for m in f) > 0.9 * len(f) > least]
                first, *later = [f for f in alike if {*f} != {*puzzle.symbols}] or alike or [field]
                givens = [(k, mark) for k, mark in enumerate(first) if mark in puzzle.symbols]
                if any(other[k : k + 1] != mark for other in later for k, mark in givens):
                    break
                return first
    else:
        return None
    raise named.error(line, "expected one puzzle on each line, but found several")


def _hodoku(named: Named, line: Line, cells: str, deleted: list[str]) -> Sudoku:
    """A position with its placed digits, less the candidates deleted, as digit, row and column."""
    puzzle = _square(named, line, cells.replace("+", ""))
    n, barred = puzzle.n, []
    for candidate in deleted:
        if not re.fullmatch(f"[1-{min(n, 9)}]{{3}}", candidate):
            raise named.error(line, f"expected a digit, row and column, not {shown(candidate)}")
        digit, row, column = (int(mark) - 1 for mark in candidate)
        barred.append((row * n + column) * n + digit)
    return puzzle._under(barred=barred)


def _tatham(named: Named, line: Line, height: str, width: str, kind: str, code: str) -> Sudoku:
    """Numbers, and letters for runs of blanks. The kind `x` is diagonal."""
    if not width or kind not in ("", "x"):
        raise named.error(line, "of Tatham's sudoku, only the plain and the diagonal can be read")
    marks = []
    for part in re.findall("[0-9]+|[a-z]", code):
        marks += ["0"] * (ord(part) - ord("a") + 1) if part.isalpha() else [part]
    if len(marks) != (n := int(height) * int(width)) ** 2:
        raise named.error(line, f"expected {n * n} cells after {height}x{width}, not {len(marks)}")
    puzzle = _square(named, line, marks)
    with named.at(line.number):
        return puzzle._under(box=(int(height), int(width)), diagonal=kind == "x")


def from_ipuz(named: Named, line: Line) -> Sudoku:
    """JSON from its first key on, as one long line. Rules that would be lost are refused."""
    try:
        ipuz = json.loads("{" + line.text[line.text.index('"') :].rstrip(");` \n"))
        kinds = {re.sub(".*/|#.*", "", kind) for kind in ipuz.get("kind", [])}
        rows = [[_ipuz_mark(cell, ipuz.get("empty")) for cell in row] for row in ipuz["puzzle"]]
    except json.JSONDecodeError as error:
        raise named.error(line.number + error.lineno - 1, f"bad JSON: {error.msg}") from None
    except (KeyError, TypeError, ValueError, RecursionError):
        rows = []
    if not rows or any(len(row) != len(rows) for row in rows):
        raise named.error(
            line, 'expected ipuz, whose "puzzle" is a list of rows that make a square'
        )
    others = [*sorted(kinds - {"sudoku", "diagonalsudoku"}), *filter(ipuz.get, ("zones", "cages"))]
    if others or ipuz.get("boxes") is False:
        found = shown(others[0]) if others else "no boxes"
        raise named.error(line, f"expected a plain or diagonal sudoku, but this one has {found}")
    puzzle = from_table(folded(named, line, [mark for row in rows for mark in row]))
    return puzzle._under(diagonal="diagonalsudoku" in kinds)


def _ipuz_mark(cell: object, empty: object) -> str:
    value = cell.get("value", cell.get("cell")) if isinstance(cell, dict) else cell
    return "0" if value in (None, "", empty) else plain_number(str(value))

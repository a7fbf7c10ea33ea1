"""Where the grids of a file begin and end.

Titles and headings end a grid. Blank lines and rules may end one, or lie inside it.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from string import ascii_lowercase

from dancing import InputError
from dancing.puzzles.kit import Line, Unlike
from dancing.puzzles.sudoku.geometry import BOXES
from dancing.puzzles.sudoku.layouts import characters, has_groups, is_bare, words
from dancing.puzzles.sudoku.puzzle import Sudoku

Entry = Sudoku | InputError

RULES = re.compile(r"\[(?i:diagonal|box ([0-9])x([0-9]))\]")
SHAPE = re.compile(r" *([0-9]{1,2})(?: +| *[,;x\t] *)(\1(?=[,;\t])|[0-9]{1,2}(?=$| \[))[,;\t]*")
_NUMBER = re.compile(r" *(?:[0-9]{1,2}[.:)]|[0-9]{1,3})")
HEADING = re.compile(rf"(?:{SHAPE.pattern}|{_NUMBER.pattern}|(?=\[))(?: *{RULES.pattern})*")
_CELLS = re.compile(  # however damaged: no title has these, though a date has ten marks
    r"(?<![0-9.])[0-9.]{9}(?![0-9.])|[0-9.]{12}|(?:^|#)[0-9]+[xj]\w*[:%]\w"
    r"|^[^\s,;:|]{61}|^(?=[^\s,;:|]{31})(?:[^\s\d]*\d){5}"
)


class Series:
    """Takes lines, and gives the entry that `read` makes of each grid's."""

    def __init__(self, read: Callable[[Sequence[Line]], Entry]) -> None:
        self._read = read
        self.lines: list[Line] = []  # since the last entry
        self.held = 0  # how many of them are a whole grid, which its labels may yet follow
        self.title = ""
        self._latest: Entry | None = None  # of the latest grid

    def add(self, line: Line) -> Iterator[Entry]:
        if titled := _is_title(RULES.sub("", line.text)):
            self.title = line.text
            line = Line(line.number, " ".join(rule[0] for rule in RULES.finditer(line.text)))
        if titled or HEADING.fullmatch(line.text):
            yield from self.finish()
        elif is_bare(line.text):
            yield from self._take_grid(rule=line.text)
        if line.text or (self.lines and self.lines[-1].text):
            self.lines.append(line)

    def finish(self, listed: bool = False) -> Iterator[Entry]:
        """All that is left. If it is `listed`, each line after the last grid is an entry."""
        yield from self._take_grid()
        yield from self._take(len(self.lines), listed)

    def _take_grid(self, rule: str = "") -> Iterator[Entry]:
        """A grid that ends here. After a faulty one, it may follow the last blank line or rule."""
        lines, held = self.lines, self.held
        if not rule:
            fresh = held if isinstance(self._latest, Sudoku) else 0
            lines[fresh:] = _with_dots_if_blank(lines[fresh:])
        if all(is_bare(line.text) for line in lines[held:]):
            del lines[held : -max(BOXES)]  # more than a grid could need as its first rows
            return
        breaks = {bool(x.text): k for k, x in enumerate(lines, 1) if k > held and is_bare(x.text)}
        for start in sorted({0, held, *breaks.values()}):
            filled = sum(not is_bare(line.text) for line in lines[start:])
            if not filled or len(rows := lines[start:]) < 2:
                return
            grid, joined = self._read(rows), start < held and isinstance(self._latest, Sudoku)
            if isinstance(grid, Unlike) or (joined and _is_plain(grid)):
                continue
            if rule and isinstance(grid, Sudoku) and filled < grid.n and _is_row(rule, rows, grid):
                return
            if start:
                yield from self._take(start)
            # To wait after every plain grid would keep back the answers to a pipe.
            if _is_plain(grid) and _is_plain(self._latest) and not SHAPE.match(rows[0].text):
                self.held, lines[:] = 0, []
                yield grid
            self.held, self._latest = len(lines), grid
            return

    def _take(self, end: int, listed: bool = False) -> Iterator[Entry]:
        """The grid that is held, and then lines that are a puzzle each, or else a faulty grid."""
        held, rest = self.lines[: self.held], self.lines[self.held : end]
        self.held, self.lines[:end] = 0, []
        if held:
            yield self._read(held)
        filled = [line for line in rest if not is_bare(line.text)]
        if listed or any("[" in x.text or not HEADING.fullmatch(x.text) for x in filled):
            singly = [self._read([line]) for line in filled]
            listed |= 2 * sum(isinstance(entry, Sudoku) for entry in singly) >= len(filled)
            listed |= any(len(word) > 40 for line in filled for word in words(line.text))
            yield from singly if listed else [self._read(rest)]


def _is_row(rule: str, rows: list[Line], grid: Sudoku) -> bool:
    """Whether a rule may belong to the grid above it, one of whose blank rows is then a rule."""
    if rule.strip(",;\t "):
        return len(characters(rule)) == grid.n
    texts = [text for number, text in rows if number >= (grid.line or 0)]
    height = (grid.box or [grid.n])[0]
    gaps = texts[height :: height + 1]  # where a spreadsheet may part its bands
    banded = {*gaps} == {rule} and len(texts) < grid.n + len(gaps)
    return banded or rule in (rows[0].text, rows[-1].text)


def _with_dots_if_blank(lines: list[Line]) -> list[Line]:
    """Rows of dashes alone are rules, unless there are enough for a grid with no givens."""
    texts = [text for _, text in lines if text and not HEADING.fullmatch(text)]
    if texts and all(map(is_bare, texts)):
        row = max(texts, key=texts.count)
        if texts.count(row) >= (n := len(characters(row))) >= min(BOXES):
            return [Line(number, "." * n if text == row else text) for number, text in lines]
    return lines


def _is_plain(entry: Entry | None) -> bool:
    return isinstance(entry, Sudoku) and bool(entry.box) and not entry.cages


def _is_title(text: str) -> bool:
    """Whether a line is words. A row of letters has one case, and even groups of a likely size."""
    if not re.search(r"[^\W\d_]{2}", text) or _CELLS.search(text) or has_groups(text):
        return False
    parts, marks = words(text), "".join(characters(text))
    if len(re.split(r"[,;\s]", text)) > 5 and 0 < sum(len(w) == 1 for w in parts) == len(parts) - 1:
        return False  # a row with one bad cell
    letters = [mark for mark in marks.lower() if mark.isalpha()]
    distinct = len(set(letters))
    early = set(letters) <= set(ascii_lowercase[: len(marks)])  # as symbols and labels are
    even = len(marks) in BOXES and len(set(map(len, parts))) == 1
    cellular = "." in marks or distinct == 1 or early or (distinct == len(letters) and marks[8:])
    return not (even and cellular and (marks.islower() or marks.isupper()))

"""Reading a matrix of 0s and 1s from a table: perhaps a title, perhaps a header, and the rows."""

import re
from collections import Counter
from collections.abc import Hashable
from itertools import dropwhile, islice

from dancing.formats.bits import Columns, bit, read_bits, rows_of
from dancing.formats.readings import Reading, Unlike, only_reading
from dancing.formats.table import SPACES, Row, require_rectangle
from dancing.formats.text import Text, shown
from dancing.formats.tokens import count_words
from dancing.model import limits
from dancing.model.errors import InputError
from dancing.model.problem import Problem

_HEAD = 30  # rows that settle the layout of a table
_LAST_BIT = re.compile(r'(?i)(^|[;\t, ]) *"?[-+]?([01](\.0*(e\+00)?|e\+?0+)?|true|false)"?[\s;,]*$')
_LABELS = re.compile(r"|#|(.*[ _])?id|index|label|no\.?|option|row|unnamed: 0", re.IGNORECASE)


def read_table(text: Text, header: bool | None = None) -> Problem:
    table, sure = _Table(text), header is not None
    readings = [
        Reading("a header and rows", "--header, or header=True", lambda: table.with_header(sure)),
        Reading("rows alone", "--no-header, or header=False", lambda: table.without_header(sure)),
    ]
    return only_reading(text, readings) if header is None else readings[not header].read()


def separators(text: Text) -> list[str]:
    """For each of the first lines that ends in a bit, what stands before that."""
    ends = (line[-80:] for _, line in islice(text.lines(), 3 * _HEAD))
    ends = (re.sub(r'([;\t]"?[01]),0+', r"\1", end) for end in ends)  # a decimal comma
    return [last[1] or SPACES for last in map(_LAST_BIT.search, ends) if last]


class _Table:
    """The first rows of a table, less its margin: those `above` its bits, and the `body`.

    A reading is `sure` if the user chose it, and then takes more on trust.
    """

    def __init__(self, text: Text) -> None:
        self.text = text
        found = separators(text)
        self.separator = max(found, key=found.count, default=SPACES)
        for number, line in islice(text.lines(), _HEAD):
            cells = count_words(line.replace(self.separator, " ")) if line[limits.ITEMS :] else 0
            with text.at(number):
                limits.require_within(cells, limits.ITEMS, "items")
        rows = list(islice(rows_of(text, text.blocks(), self.separator), _HEAD)) if found else []
        labelled = bool(rows) and bit(next(filter(None, rows[-1].cells))) is None
        body = list(dropwhile(lambda row: not _is_mostly_bits(row, labelled), rows))
        if not body:
            raise text.error(None, "expected rows of 0s and 1s: 1 for each mark, 0 for each blank")
        self.margin = min(next(k for k, cell in enumerate(row.cells) if cell) for row in body)
        rows = [Row(number, cells[self.margin :]) for number, cells in rows]
        self.above, self.body = rows[: -len(body)], rows[-len(body) :]
        self.width = require_rectangle(text, self.body)

    def without_header(self, sure: bool) -> Problem:
        """Items are numbered from 0. Two numbers above the rows are their size."""
        labelled = self.width > 1 and _are_labels([row.cells[0] for row in self.body])
        count = self.width - labelled
        number, title = self.above[-1] if self.above else (0, [])
        sized = _is_pair(title) and str(count) in title
        if not sure and not sized and len(title) in (count, self.width):
            fault = f"expected 0s and 1s, or names above them, not {shown(' '.join(title))}"
            error = self.text.error(number, f"{fault}; --header takes any names")
            raise InputError(error)  # with no line, to give way to any fault of it as a header
        self._require_title([] if sure else self.above, [])
        problem = self._problem(tuple(range(count)), self.body)
        size = [str(problem.option_count), str(count)]
        if _is_pair(title) and sorted(title) != sorted(size):  # the file may have been cut short
            fault = f"given as {' by '.join(title)}, but the matrix is {' by '.join(size)}"
            raise self.text.error(number, f"the size is {fault}")
        return problem

    def with_header(self, sure: bool) -> Problem:
        """The header is the row above the bits if that has the cells, or else their first."""
        above, body = self.above[:], self.body[:]
        labels = [row.cells[0] for row in body]
        cells = above[-1].cells if above else []
        labelled = _is_count(labels) or _are_labels(labels)
        if cells and len(cells) == self.width - 1 and labelled and not _is_pair(cells):
            above[-1] = Row(above[-1].number, ["", *cells])  # as R and pandas print it
        elif len(cells) != self.width:
            above.append(body.pop(0))
            del labels[0]
        number, (corner, *names) = above.pop()
        bits = None not in map(bit, labels)
        are_ids = bool(names and _LABELS.fullmatch(corner)) and len(set(labels)) == len(labels)
        unnamed = not corner and (sure or not bits)  # ",0,1" may be a row that has lost a bit
        if not (names and (are_ids or unnamed or _are_labels(labels))):
            names.insert(0, corner)
        if not body or not (sure or self._are_names(names, are_ids)):
            raise Unlike(self.text.error(number, "expected a header with rows below it"))
        if are_ids and corner and bits:
            doubt = f"the column {shown(corner)} can be read as labels (leave its name empty)"
            raise self.text.error(number, f"{doubt} or as an item (give it another)")
        if "" in names:
            raise self.text.error(number, f"expected a name for column {names.index('') + 1}")
        if len(set(names)) < len(names):
            twice = Counter(names).most_common(1)[0][0]
            raise self.text.error(number, f"item {shown(twice)} is declared twice")
        self._require_title([] if sure else above, names)
        return self._problem(tuple(names), body)

    def _are_names(self, names: list[str], after_ids: bool) -> bool:
        """Names hold no bits, unless they count the columns as no row with one slip could."""
        if _is_count(names):
            from_pandas = names[0] == "0" and (self.separator != SPACES or self.width == 1)
            return len(names) > 2 or after_ids or from_pandas
        bits = not "".join(names).strip("01") or any(bit(name) is not None for name in names)
        return not bits and not (_is_pair(names) and "2" in names)

    def _require_title(self, title: list[Row], header: list[str]) -> None:
        """A title as wide as a row may be the true header, above a row with no bit left."""
        spaced = self.separator == SPACES  # then a title has any width, and DLX may pass for one
        for number, cells in title:
            wide = len(list(filter(None, cells))) >= max(2, self.width) and not _is_pair(cells)
            if wide and (not spaced or (len(cells) == self.width and "".join(header).isdigit())):
                fault = f"expected a title, or a header just above rows of {self.width:,} cells"
                raise self.text.error(number, f"{fault}; --header or --no-header skips this line")
            if len(cells) > self.width > 1 and None not in map(
                bit, cells[self.width > 2 : self.width]
            ):
                raise self.text.error(number, f"expected {self.width:,} cells, but found more")
            numbers = "".join(cells).isdigit() and not _is_pair(cells)
            if spaced and (numbers or self.width == 1 or len(title) > len(self.body) + 1):
                raise Unlike(self.text.error(number, "expected a title, or rows of 0s and 1s"))

    def _problem(self, names: tuple[Hashable, ...], body: list[Row]) -> Problem:
        columns = Columns(self.separator, self.margin, self.width - len(names), len(names))
        if columns.labels and self.separator != SPACES and "#" in self.text.string:
            self._require_no_row_in_comments(len(names))
        matrix, labels = read_bits(self.text, body[0], columns)
        return Problem(names, (), matrix, (), tuple(labels) or None)

    def _require_no_row_in_comments(self, bits: int) -> None:
        for number, line in self.text.lines():
            cells = line.split(self.separator)[1:] if line.startswith("# ") else []
            if sum(bit(cell.strip()) is not None for cell in cells) == bits:
                doubt = "this can be read as a comment (delete it) or as a row (quote its label)"
                raise self.text.error(number, doubt)


def _is_mostly_bits(row: Row, labelled: bool) -> bool:
    """Generous, or a row with a slip would pass for a title."""
    cells = list(islice(filter(None, row.cells), labelled, 50))
    return 2 * sum(bit(cell) is not None for cell in cells) > len(cells)


def _is_count(cells: list[str]) -> bool:
    """Whether these count by ones from 0 or from 1."""
    return any(all(cell == str(k) for k, cell in enumerate(cells, start)) for start in (0, 1))


def _is_pair(cells: list[str]) -> bool:
    return len(cells) == 2 and "".join(cells).isdigit()


def _are_labels(cells: list[str]) -> bool:
    words = all(bit(cell) is None and re.search(r"[^\W\d_]|\d[-/:]\d", cell) for cell in cells)
    return (words and len(set(cells)) > 1) or (len(cells) > 2 and _is_count(cells))

"""Matrices as programs print them and people tick them, which are no tables of 0s and 1s."""

from __future__ import annotations

import re
from itertools import islice

from dancing.formats.text import Line, Text, shown
from dancing.model.errors import InputError

_HEAD = 30  # lines
_OPENING = re.compile(r"\s*+(?:\w++\s*+=\s*+)?(?:[\w.]++\()?\[[\s\[]*+(?:[0-9]|true|false)", re.I)
_NO_BIT = re.compile(r"(?<!\S)(?!(?:[01](?:\.0*)?|true|false)(?!\S))\S+", re.I)
_PACKED = re.compile(r"\s*[01]{2,}")
_MARKS = {*"x*#✓✔1", "y", "yes"}
_BLANKS = {*".-_", "", "n", "no"}


class _Unlined(Text):
    """Rows that were put on lines of their own, whose numbers would mislead."""

    def error(self, line: Line | int | None, message: str) -> InputError:
        return super().error(None, message)


def unbracketed(text: Text) -> Text | None:
    """The table of nested lists, as JSON, Python, NumPy and MATLAB write them."""
    if not (opening := _OPENING.match(text.string)):
        return None
    if text.string.count("[") != text.string.count("]"):
        raise text.error(None, "the brackets of this matrix do not match: was it cut short?")
    rows, _, rest = text.string[opening[0].index("[") :].rpartition("]")
    if "[" in rows[1:]:  # then only a bracket ends a row
        rows = rows.replace("\n", " ")
    for old, new in {",": " ", "[": " ", "]": "\n", ";": "\n"}.items():
        rows = rows.replace(old, new)
    if not re.fullmatch(r"(,\s*dtype=[\w.]+)?[\s),;]*", rest):
        raise text.error(None, f"expected nothing after the matrix, but found {shown(rest)}")
    if stray := _NO_BIT.search(rows):  # or a row of them might pass for a title
        raise text.error(None, f"expected lists of 0s and 1s, but found {shown(stray[0])}")
    return _Unlined(text.name, rows)


def unpacked(text: Text) -> Text | None:
    """The table of rows such as `1001`, which may have a header or a title above them."""
    lines = list(islice(text.lines(), _HEAD))
    rows = [line for line in lines if _PACKED.fullmatch(line.text)]
    if len(rows) < max(2, len(lines) - 3) or rows != lines[-len(rows) :]:
        return None
    *above, body = text.string.split("\n", rows[0].number - 1)
    return Text(text.name, "\n".join([*above, body.replace("0", "0 ").replace("1", "1 ")]))


def refuse_ticks(text: Text) -> None:
    """Say what is wrong with a table of marks and blanks. A blank may be a value that is lost."""
    lines = list(islice(text.lines(), 1, _HEAD))
    rows = [re.split(" *[,;\t] *| +", line[:1000].lower().replace('"', "")) for _, line in lines]
    rows = [list(cells[0]) if len(cells) == 1 and "." in cells[0] else cells for cells in rows]
    cells = {cell for row in rows for cell in row[1:]}
    if cells & _BLANKS and cells <= _MARKS | _BLANKS:
        fault = "expected 0 or 1 in each cell of a matrix, but found marks and blanks"
        raise text.error(lines[0], f"{fault}: write 1 for each mark, and 0 for each blank")

"""Matrices as programs print them, spelt again as tables."""

import re
from itertools import islice

from dancing.formats.text import Text, shown

_OPENING = re.compile(
    r"(?i)\s*+(\w++\s*+=\s*+)?([\w.]++\()?\[(?![^][]*\] +\[)[\s\[]*+([0-9]|true|false)"
)
_NO_BIT = re.compile(r"(?<!\S)(?!(?:[01](?:\.0*)?|true|false)(?!\S))\S+", re.I)
_PACKED = re.compile(r"\s*[01]{2,}")
_ALMOST_PACKED = re.compile(r"\s*(?=\S?[01]\S?[01])[01]*+\S?[01]*")  # a slip makes no title


def unbracketed(text: Text) -> Text | None:
    """The table of nested lists, as JSON, Python, NumPy and MATLAB write them."""
    if not (opening := _OPENING.match(text.string)):
        return None
    if text.string.count("[") != text.string.count("]"):
        raise text.error(None, "the brackets of this matrix do not match: was it cut short?")
    rows, _, rest = text.string[opening[0].index("[") :].rpartition("]")
    if "[" in rows[1:] or ";" in rows:  # then only those end a row
        rows = rows.replace("\n", " ")
    for old, new in {",": " ", "[": " ", "]": "\n", ";": "\n"}.items():
        rows = rows.replace(old, new)
    if not re.fullmatch(r"(,\s*dtype=[\w.]+)?[\s),;]*", rest):
        raise text.error(None, f"expected nothing after the matrix, but found {shown(rest)}")
    if stray := _NO_BIT.search(rows):  # or a row of them might pass for a title
        raise text.error(None, f"expected lists of 0s and 1s, but found {shown(stray[0])}")
    return Text(f"{text.name} (taken a row to a line)", rows)


def unpacked(text: Text) -> Text | None:
    """The table of rows such as `1001`, which may have a header or a title above them."""
    lines = list(islice(text.lines(), 30))
    rows = [line for line in lines if _PACKED.fullmatch(line.text)]
    if len(rows) < max(1 + (len(lines) > 1), len(lines) - 3) or rows[-1] != lines[-1]:
        return None
    first = next(line for line in lines if _ALMOST_PACKED.fullmatch(line.text))
    *above, body = text.string.split("\n", first.number - 1)
    return Text(text.name, "\n".join([*above, body.replace("0", "0 ").replace("1", "1 ")]))

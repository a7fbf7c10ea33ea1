"""Telling the exact cover formats apart by their content."""

from __future__ import annotations

import re
from itertools import islice

from dancing.formats import spellings
from dancing.formats.dlx import has_cover_marks, read_cover, read_dlx
from dancing.formats.matrices import read_table, resembles_table
from dancing.formats.npy import NPY_MAGIC, read_npy
from dancing.formats.orlib import read_orlib
from dancing.formats.text import Named, Source, Text, decode, name_of, read_content, whole_number
from dancing.model.errors import InputError
from dancing.model.problem import Problem, with_warning

_READERS = {"dlx": read_dlx, "cover": read_cover, "orlib": read_orlib}
FORMATS = (*_READERS, "matrix")

_BITS = re.compile(r'(?:[01](?![01])|[,;" ])*')
_NO_LIST_OF_ITEMS = re.compile(r'\S*[,;]\S*$|.*[,;]\s|["<{].*[,;>]')


def read(source: Source, *, format: str | None = None, header: bool | None = None) -> Problem:
    """Read a problem from a path, from "-" for standard input, or from an open file.

    The content tells the format, unless `format` does: "dlx", "cover", "orlib" or "matrix".
    `header` says whether the first row of a matrix names its columns.

    >>> import io
    >>> read(io.StringIO("a b | x \\n a x:red \\n b x:red |7"))
    <Problem: 2 primary items, 1 secondary items, 2 options>
    """
    if format is not None and format not in FORMATS:
        raise InputError(f"unknown format {format!r}: expected one of {', '.join(FORMATS)}")
    if header is not None and (format := format or "matrix") != "matrix":
        raise InputError(f"only a matrix can have a header, and not the format {format}")
    content, name = read_content(source), name_of(source)
    if isinstance(content, bytes) and content.startswith(NPY_MAGIC) and format in (None, "matrix"):
        return with_warning(read_npy(content, Named(name)))
    text = decode(content, name)
    del content
    return with_warning(_read_as(format, text, header) if format else _read_any(text))


def _read_as(format: str, text: Text, header: bool | None = None) -> Problem:
    if format != "matrix":
        return _READERS[format](text)
    if table := spellings.unbracketed(text):
        return read_table(table, bool(header))
    try:
        return read_table(spellings.unpacked(text) or text, header)
    except InputError:
        spellings.refuse_ticks(text)
        raise


def _read_any(text: Text) -> Problem:
    problems, errors = {}, []
    for format in (candidates := _candidates(text)):
        try:
            problems[format] = _read_as(format, text)
        except InputError as error:
            errors.append(f"{error} (read as format {format})")
    if len(problems) > 1:
        formats = " and as ".join(problems)
        raise text.error(None, f"this can be read both as {formats}: say which format it is")
    problem = next(iter(problems.values()), None)
    if problem and (problem.option_count or "orlib" in problems):
        return problem
    if "matrix" not in candidates:  # names may hold any marks, so these come after DLX
        if spellings.unbracketed(text) or spellings.unpacked(text):
            return _read_as("matrix", text)
        spellings.refuse_ticks(text)
    if problem is None:
        raise InputError(errors[0] + ("" if "matrix" in candidates else _hint(text)))
    _doubt_lone_line(text)
    return problem


def _hint(text: Text) -> str:
    """DLX takes any first line for items, and so finds the fault only later."""
    first = next((line.text.strip()[:1000] for line in text.lines()), "")
    if first.startswith(("# ", "% ")):
        return "; a comment begins with |"
    if "|" not in first and _NO_LIST_OF_ITEMS.match(first):
        return "; DLX has spaces between its items, and a table has only 0s and 1s below its header"
    return ""


def _doubt_lone_line(text: Text) -> None:
    """Almost any one line is DLX, with items and no options."""
    number, line = next(text.lines())
    if "|" in line or "//" in line:
        return
    if _NO_LIST_OF_ITEMS.match(line.strip()[:1000]):
        fault = "expected rows below this header, or options below these items, but found none"
        raise text.error(number, f"{fault} (--format dlx reads a problem with no options)")
    text.warn(number, "this line is taken as items, with no options; --format dlx confirms that")


def _candidates(text: Text) -> list[str]:
    """The formats that the text may be in, the likeliest first."""
    head = [line.text.split(maxsplit=50)[:50] for line in islice(text.lines(), 10)]
    knuth = "cover" if has_cover_marks(text) else "dlx"
    if not head or any(tokens[0].startswith(("|", "//")) for tokens in head):
        return [knuth]
    if all(len(tokens) == 1 and not tokens[0].strip("01") for tokens in head) and head[0][0][1:]:
        widths = {len(tokens[0]) for tokens in head}
        return ["matrix"] if len(widths) == 1 else ["matrix", "orlib", knuth]
    table = ["matrix"] if resembles_table(text) else []
    # As DLX, these would be items named 0 and 1 with every option alike.
    if table and all(_BITS.fullmatch(" ".join(tokens)[:1000]) for tokens in head):
        return table if len({len(tokens) for tokens in head}) == 1 else [*table, "orlib", knuth]
    if any(whole_number(token) is None for token in head[0]):
        return [*table, knuth]
    if len(head) == 1:  # as DLX, a file that was cut short would pass for items with no options
        return ["orlib"]
    if len(head[0]) <= 2:
        narrow = all(len(tokens) == len(head[0]) for tokens in head)
        return [*table, "orlib", knuth] if narrow else ["orlib", *table, knuth]
    return [*table, knuth, "orlib"]

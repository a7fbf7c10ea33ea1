"""Telling the exact cover formats apart by their content."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice

from dancing.formats.dlx import has_cover_marks, read_cover, read_dlx
from dancing.formats.matrices import NPY_MAGIC, read_npy, read_table, resembles_table
from dancing.formats.orlib import read_orlib
from dancing.formats.text import Named, Source, Text, decode, name_of, read_content, whole_number
from dancing.model.errors import InputError
from dancing.model.problem import Problem, with_warning

_READERS: dict[str, Callable[[Text], Problem]] = {
    "dlx": read_dlx,
    "cover": read_cover,
    "orlib": read_orlib,
    "matrix": read_table,
}
FORMATS = tuple(_READERS)


def read(source: Source, *, format: str | None = None) -> Problem:
    """Read a problem from a path, from "-" for standard input, or from an open file.

    The content tells the format, unless `format` does: "dlx", "cover", "orlib" or "matrix".

    >>> import io
    >>> read(io.StringIO("a b | x \\n a x:red \\n b x:red |7"))
    <Problem: 2 primary items, 1 secondary items, 2 options>
    """
    if format is not None and format not in FORMATS:
        raise InputError(f"unknown format {format!r}: expected one of {', '.join(FORMATS)}")
    content, name = read_content(source), name_of(source)
    if isinstance(content, bytes) and content.startswith(NPY_MAGIC) and format in (None, "matrix"):
        problem = read_npy(content, Named(name))
    else:
        text = decode(content, name)
        del content
        problem = _read_any(text) if format is None else _READERS[format](text)
    return with_warning(problem)


def _read_any(text: Text) -> Problem:
    problems, errors = {}, []
    for format in _candidates(text):
        try:
            problems[format] = _READERS[format](text)
        except InputError as error:
            errors.append(InputError(f"{error} (read as format {format})"))
    if len(problems) > 1:
        formats = " and as ".join(problems)
        raise text.error(None, f"this can be read both as {formats}: say which format it is")
    if not problems:
        raise errors[0]
    return problems.popitem()[1]


def _candidates(text: Text) -> list[str]:
    """The formats that the text may be in, the likeliest first."""
    head = [line.text.split(maxsplit=50)[:50] for line in islice(text.lines(), 10)]
    knuth = "cover" if has_cover_marks(text) else "dlx"
    if not head or any(tokens[0].startswith(("|", "//")) for tokens in head):
        return [knuth]
    table = ["matrix"] if resembles_table(text) else []
    # As DLX, these would be items named 0 and 1 with every option alike.
    if table and all(set("".join(tokens)) <= set('01,;"') for tokens in head):
        return table if len({len(tokens) for tokens in head}) == 1 else [*table, "orlib", knuth]
    if any(whole_number(token) is None for token in head[0]):
        return [*table, knuth]
    if len(head) == 1:  # as DLX, a file that was cut short would pass for items with no options
        return ["orlib"]
    if len(head[0]) <= 2:
        narrow = all(len(tokens) == len(head[0]) for tokens in head)
        return [*table, "orlib", knuth] if narrow else ["orlib", *table, knuth]
    return [*table, knuth, "orlib"]

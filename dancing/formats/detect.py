"""Reading an exact cover problem, in the one format that fits it."""

import io
import re
import warnings
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice

import numpy as np

from dancing.formats.dlx import has_cover_marks, read_cover, read_dlx
from dancing.formats.linear import linear_format, read_lp, read_mps
from dancing.formats.matrices import read_table, separators
from dancing.formats.orlib import read_orlib, read_rail, read_scp
from dancing.formats.readings import Reading, only_reading
from dancing.formats.spellings import unbracketed, unpacked
from dancing.formats.text import Named, Source, Text, name_of, read_content
from dancing.model.errors import InputError
from dancing.model.incidence import fields_from_matrix
from dancing.model.problem import Problem, with_warning

_READERS = {
    "dlx": read_dlx,
    "cover": read_cover,
    "orlib": read_orlib,
    "rail": read_rail,
    "scp": read_scp,
    "mps": read_mps,
    "lp": read_lp,
}
FORMATS = (*_READERS, "matrix")

_BITS = re.compile(r'(?i)[01]+|(?:[01](?:\.0*(?:e\+00)?)?\b|true|false|[\s,;."\[\]])++')
_NO_LIST_OF_ITEMS = re.compile(r'[^\s|]*[,;.][^\s|]*$|[^|]*([,;]\s|\t)|["<{]')


def read(source: Source, *, format: str | None = None, header: bool | None = None) -> Problem:
    """Read a problem from a path, from "-" for standard input, or from an open file.

    The content tells the format, unless `format` does: "dlx", "cover", "matrix", "orlib", "scp",
    "mps" or "lp". Only `format` can tell "rail" from "orlib". The file may be gzipped.
    `header` says whether the first row of a matrix names its columns.

    >>> import io
    >>> read(io.StringIO("a b | x \\n a x:red \\n b x:red |7"))
    <Problem: 2 primary items, 1 secondary items, 2 options>
    """
    if not isinstance(format, str | None) or format not in (None, *FORMATS):
        raise InputError(f"unknown format {format!r}: expected one of {', '.join(FORMATS)}")
    if not isinstance(header, bool | None):
        raise InputError(f"header must be True, False or None, not {header!r}")
    if header is not None and (format := format or "matrix") != "matrix":
        raise InputError(f"only a matrix can have a header, and not the format {format}")
    content, name = read_content(source, unzip=True), name_of(source)
    if content[:6] == b"\x93NUMPY" and isinstance(content, bytes) and format in (None, "matrix"):
        with Named(name).at(None):
            return with_warning(replace(_read_npy(content), format="matrix"))
    text = Text.from_string(content, name)
    del content
    problem = _read_as(format, text, header) if format else _read_any(text)
    names = problem.primary, problem.secondary, problem._color_names, problem._labels or ()
    text.require_legible(chain(*names))
    return with_warning(problem)


def _read_as(format: str, text: Text, header: bool | None = None) -> Problem:
    if format != "matrix":
        problem = _READERS[format](text)
    elif table := unbracketed(text):
        problem = read_table(table, bool(header))
    else:
        problem = read_table(unpacked(text) or text, header)
    return replace(problem, format=format)


def _read_any(text: Text) -> Problem:
    head = [line.text.strip()[:1000] for line in islice(text.lines(), 10)] or [""]
    knuth = "cover" if has_cover_marks(text) else "dlx"
    if head[0].startswith(("|", "//")):
        return _read_as(knuth, text)
    if linear := linear_format(text):
        with suppress(InputError):  # its keywords could be the names of items
            return _read_as(knuth, text)
        return _read_as(linear, text)
    if all(map(_BITS.fullmatch, head)) and len({len(line.split()) for line in head}) == 1:
        return _read_as("matrix", text)  # as DLX, every option would be alike
    formats = [knuth, "orlib", "matrix"]  # if none fits, the first gives the reason
    spelt = re.match(r"[^|]*\[[\s\[]*\w\b", head[0]) or re.fullmatch("[01]{2,}", head[-1])
    if re.fullmatch(r"-?\d+(\s+-?\d+)?", head[0]):
        only_names = {*" ".join(head).split()} <= {*head[0].split()}
        formats = ["scp"] * (not only_names) + ["orlib", knuth, "matrix"]
    elif spelt or (2 * len(separators(text)[:10]) >= len(head) and " | " not in "".join(head)):
        formats = ["matrix", knuth, "orlib"]
    choice = "--format {0}, or format={0!r}".format
    readings = [Reading(name, choice(name), partial(_try, name, text, head)) for name in formats]
    return only_reading(text, readings)


def _try(format: str, text: Text, head: list[str]) -> Problem:
    """DLX takes almost any first line for its items, so say what else that line may be."""
    is_knuths, hint = format in ("dlx", "cover"), ""
    if is_knuths and head[0].startswith(("# ", "% ")):
        hint = "; a comment begins with |"
    elif is_knuths and _NO_LIST_OF_ITEMS.match(head[0]):
        hint = "; DLX has spaces between its items, and a table has only 0s and 1s below its header"
        hint += ": write 1 for each mark, and 0 for each blank"
    try:
        problem = _read_as(format, text)
        if is_knuths and len(head) == 1 and not re.search(r"\||//", head[0]):
            fault = "expected rows below this header, or options below these items, but found none"
            hint = "; --format dlx reads items alone"
            raise text.error(next(text.lines()), fault)
    except InputError as error:
        raise type(error)(f"{error} (read as format {format}){hint}") from None
    return problem


def _read_npy(content: bytes) -> Problem:
    try:
        with warnings.catch_warnings(action="ignore"):
            cells = np.load(file := io.BytesIO(content), allow_pickle=False)
    except Exception:  # NumPy lets through whatever Python's tokenizer and parser raise
        raise InputError("this .npy file is damaged or cut short, or holds objects") from None
    if cells.dtype.kind not in "biuf" or file.read(1):
        raise InputError("expected one matrix of numbers in this .npy file")
    return Problem(*fields_from_matrix(cells, ()))

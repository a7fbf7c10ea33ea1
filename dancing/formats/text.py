"""The one way to open a file, decode it, number its lines and point at a fault in it."""

from __future__ import annotations

import codecs
import io
import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeAlias, TypeGuard, cast

from dancing.model import limits
from dancing.model.errors import InputError

Source: TypeAlias = str | os.PathLike[str] | IO[Any]  # "-" is standard input

_CHUNK = 1 << 18
_FIRST_BLOCK, _BLOCK = 1 << 13, 1 << 17
_LONGEST_STREAMED_LINE = 1 << 24
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]  # the last takes any bytes
_CONTROLS = [chr(code) for code in [*range(9), *range(14, 32), 127]]
_SPOILT = "\N{REPLACEMENT CHARACTER}"
_MARKED = dict.fromkeys(_CONTROLS, _SPOILT)
_PLAIN = {
    **dict.fromkeys(map(chr, [0xA0, *range(0x2000, 0x200B), 0x202F, 0x3000]), " "),
    **dict.fromkeys("\ufeff\u200b\u2060", ""),
}
# What other code pages look like as Windows-1252. To compile it now would slow every start.
_GARBLED = r"""(?ix)
    [^\0-~à-ïñ-üßÿœ€¡¢£§©ª«®°±²µ·º»¼½¾¿™…•\xb4\xd7\u2013\u2014\u2018\u2019“”]  # not Western
    | [^\0-~]{3} | \b(?![àäåèéöø]\b)[à-ÿ]+\b  # a word in another script
    | [a-z][¡£©®°»¿“”][a-z] | [a-z][¢±¼¾] | [¢¼¾][a-z] | £(?!(k|m|bn)\b)[^\W\d]
    | [ìùÿ][a-z] | ñ(?![aeiouáéíóú]) | õ(?!e) | œ(?![iu])"""
_WHOLE_NUMBER = re.compile(r"[-+]?[0-9]{1,30}")


class Line(NamedTuple):
    """A line without its ending. Leading spaces and tabs are kept."""

    number: int  # from 1
    text: str


class Block(NamedTuple):
    """Whole lines."""

    first: int  # the number of the first
    text: str

    def lines(self) -> Iterator[Line]:
        """The lines that are not blank, without their trailing spaces."""
        numbered = enumerate(map(str.rstrip, self.text.split("\n")), self.first)
        return (Line(number, text) for number, text in numbered if text)

    def every_line(self) -> Iterator[Line]:
        """Blank ones too, and all untrimmed."""
        return map(Line, count(self.first), self.text.removesuffix("\n").split("\n"))

    def after(self, number: int) -> Block:
        """Without the lines up to this one."""
        if (skipped := number + 1 - self.first) <= 0:
            return self
        return Block(self.first + skipped, "".join(self.text.split("\n", skipped)[skipped:]))


class Named:
    """Input with a name to give in messages."""

    def __init__(self, name: str) -> None:
        self.name = name

    def error(self, line: Line | int | None, message: str) -> InputError:
        """An error to raise, that names the input and, unless it is None, the line."""
        number = line.number if isinstance(line, Line) else line
        place = self.name if number is None else f"{self.name}, line {number}"
        fault = InputError(f"{place}: {message}")
        fault._line = number or 0
        return fault

    @contextmanager
    def at(self, line: int | None) -> Iterator[None]:
        """Give this place to an error that is raised within."""
        try:
            yield
        except InputError as error:
            raise self.error(line, str(error)) from None


class Text(Named):
    """A whole input, decoded, with LF for every line ending, in NFC and with no invisible marks.

    >>> list(Text.from_string("a b \\r\\n\\r\\n c").lines())
    [Line(number=1, text='a b'), Line(number=3, text=' c')]
    """

    def __init__(self, name: str, string: str, in_code_page: bool = False) -> None:
        self.name, self.string, self.in_code_page = name, string, in_code_page

    @staticmethod
    def from_string(content: str | bytes, name: str = "the text") -> Text:
        if content[:4] == b"PK\x03\x04" or content[:2] == b"\x1f\x8b":
            fault = "this file is zipped: unpack it, or save a spreadsheet as CSV"
            raise Named(name).error(None, f"expected text, but {fault}")
        text = Text(name, *_decoded(content))
        for start in range(0, len(text.string), _BLOCK):
            piece = text.string[start : start + _BLOCK]
            if found := [control for control in _CONTROLS if control in piece]:
                place = start + min(map(piece.index, found))
                code, line = ord(text.string[place]), 1 + text.string.count("\n", 0, place)
                hint = "" if code else " (UTF-16 needs a byte order mark, and must be whole)"
                raise text.error(line, f"expected text, but found the byte {code:#04x}{hint}")
        return text

    def require_legible(self, names: Iterable[object]) -> None:
        """Refuse these names from the text if they show it to be in another code page."""
        for name in (
            filter(re.compile(_GARBLED).search, map(str, names)) if self.in_code_page else ()
        ):
            fault = f"this is not UTF-8, and as Windows-1252 it has the name {shown(name)}"
            others = "Windows-1250, Windows-1251 or another encoding"
            raise self.error(None, f"{fault}: if it is in {others}, save it as UTF-8")

    def blocks(self) -> Iterator[Block]:
        """The text in pieces that fit a cache. They start small, for a look at the first lines."""
        start, first, size = 0, 1, _FIRST_BLOCK
        while start < len(self.string):
            end = self.string.find("\n", start + size) + 1 or len(self.string)
            yield (block := Block(first, self.string[start:end]))
            start, first, size = end, first + block.text.count("\n"), min(8 * size, _BLOCK)

    def blocks_after(self, line: int) -> Iterator[Block]:
        return (block.after(line) for block in self.blocks())

    def lines(self) -> Iterator[Line]:
        return chain.from_iterable(map(Block.lines, self.blocks()))


class Stream(Named):
    """An input of any length, decoded as it arrives. Its lines can be read only once."""

    def __init__(self, name: str, source: Source) -> None:
        self.name, self.source = name, source

    def lines(self) -> Iterator[Line]:
        return chain.from_iterable(map(Block.every_line, self.blocks()))

    def blocks(self) -> Iterator[Block]:
        """The lines, as soon as they have been received.

        A control character becomes U+FFFD, and so spoils only its own line. But an input is
        refused if that would spoil most of its first lines.
        """
        first = 1
        with _opened(self.source) as file:
            for piece in self._pieces(_chunks(file)):
                block = Block(first, _replaced(_decoded(piece)[0], _MARKED))
                if first == 1:
                    spoilt = [_SPOILT in line.text for line in block.every_line()]
                    if 2 * sum(spoilt) > len(spoilt):
                        Text.from_string(piece, self.name)  # raises, and names the cause
                yield block
                first += block.text.count("\n")

    def _pieces(self, chunks: Iterator[Any]) -> Iterator[Any]:
        """Regroup chunks of bytes or of characters so that each ends with a line."""
        rest: Any = None
        for chunk in _divisible(chunks):
            rest = rest + chunk if rest else chunk
            lf, cr = ("\n", "\r") if isinstance(chunk, str) else (b"\n", b"\r")
            # A CR at the very end may be half of a CRLF.
            if end := max(rest.rfind(lf), rest.rfind(cr, 0, -1)) + 1:
                yield rest[:end]
                rest = rest[end:]
            if len(rest) > _LONGEST_STREAMED_LINE:
                raise self.error(None, f"a line is longer than {_LONGEST_STREAMED_LINE:,} bytes")
        if rest:
            yield rest


def read_text(source: Source, *, limit: int | None = None, unzip: bool = False) -> Text:
    """Read and decode all of a path, of "-" for standard input, or of an open file.

    `limit` is in bytes. With `unzip` the source may be gzipped, and is limited when unpacked too.
    """
    return Text.from_string(read_content(source, limit, unzip), name_of(source))


def stream_text(source: Source) -> Stream:
    """Like `read_text`, but lazy: nothing is opened until the first line is asked for."""
    return Stream(name_of(source), source)


def read_content(source: Source, limit: int | None = None, unzip: bool = False) -> bytes | str:
    """All of a source, not decoded unless it was opened as text."""
    limit, chunks, size = limit or limits.FILE_BYTES, [], 0
    with _opened(source) as file:
        stated = Path(source).stat().st_size if _is_path(source) else 0
        for chunk in _chunks(file, stated if _CHUNK < stated <= limit else _CHUNK):
            if max(stated, size := size + len(chunk)) > limit:
                raise Named(name_of(source)).error(
                    None, f"larger than the limit of {limit:,} bytes"
                )
            chunks.append(chunk)
    if chunks and isinstance(chunks[0], str):
        return "".join(chunks)
    content = b"".join(chunks)
    zipped = unzip and content[:2] == b"\x1f\x8b"
    return _unzipped(content, name_of(source), limit) if zipped else content


def name_of(source: Source) -> str:
    """What messages call a source."""
    if source is sys.stdin or (isinstance(source, str) and source == "-"):
        return "standard input"
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    if not isinstance(name, str | os.PathLike):
        return "the input"
    name = os.fsdecode(name)
    return name if name.isprintable() and name else shown(name)


def shown(token: str) -> str:
    """A piece of input, quoted and cut short enough for a message."""
    return repr(token if len(token) <= 40 else token[:37] + "...")


def whole_number(token: str) -> int | None:
    """The integer that a token spells, or None. Unlike `int`, safe on any input."""
    return int(token) if _WHOLE_NUMBER.fullmatch(token) else None


@contextmanager
def _opened(source: Source) -> Iterator[IO[Any]]:
    """Open a source, and turn whatever goes wrong in reading it into an InputError."""
    named = Named(name_of(source))
    try:
        if _is_path(source):
            if Path(source).is_dir():
                raise named.error(None, "expected a file, but this is a folder")
            with Path(source).open("rb") as file:
                yield file
        elif isinstance(source, str):
            if sys.stdin is None:
                raise named.error(None, "it is closed")
            yield getattr(sys.stdin, "buffer", sys.stdin)
        elif hasattr(source, "read"):
            yield cast(IO[Any], source)
        else:
            raise InputError(f"expected a path or an open file, not {type(source).__name__}")
    except InputError:
        raise
    except FileNotFoundError:
        raise named.error(None, "no such file") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise named.error(None, f"cannot be read ({reason})") from None


def _is_path(source: Source) -> TypeGuard[str | os.PathLike[str]]:
    return isinstance(source, str | os.PathLike) and source != "-"


def _chunks(file: IO[Any], size: int = _CHUNK) -> Iterator[Any]:
    # read1 returns what a pipe holds now, without waiting for a whole chunk.
    while chunk := getattr(file, "read1", file.read)(size):
        yield chunk


def _unzipped(packed: bytes, name: str, limit: int) -> bytes:
    import gzip
    import zlib

    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(packed)).read(limit + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise Named(name).error(None, f"cannot be unpacked ({error})") from None
    if len(content) > limit:
        raise Named(name).error(None, f"unpacks to more than the limit of {limit:,} bytes")
    return content


def _decoded(content: bytes | str) -> tuple[str, bool]:
    """Clean text, and whether it was in a code page rather than in Unicode."""
    if isinstance(content, str):
        return _cleaned(content), False
    from charset_normalizer import from_bytes

    # Judging no sample, it takes what decodes. Names and grids look like no language.
    match = from_bytes(
        content, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )[0]
    return _cleaned(str(match)), not match.encoding.startswith("utf")


def _divisible(chunks: Iterator[Any]) -> Iterator[Any]:
    """Chunks that can be cut after any line, which the bytes of UTF-16 and UTF-32 cannot."""
    head: Any = next(chunks, "")
    if isinstance(head, str):
        return chain([head], chunks)
    from charset_normalizer.utils import identify_sig_or_bom

    while len(head) < 4 and b"\n" not in head and (more := next(chunks, b"")):
        head += more
    marked, chunks = identify_sig_or_bom(head)[0], chain([head], chunks)
    return codecs.iterdecode(chunks, marked) if marked in ("utf_16", "utf_32") else chunks


def _cleaned(string: str) -> str:
    string = string.removeprefix("ï»¿")  # a byte order mark, in a file saved again as Windows-1252
    string = string.removesuffix("\x1a")  # the end of a file under DOS
    if "\r" in string:
        string = string.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", _replaced(string, _PLAIN))


def _replaced(string: str, replacements: dict[str, str]) -> str:
    for old, new in replacements.items():  # many times as fast as `translate` or a pattern
        string = string.replace(old, new)
    return string

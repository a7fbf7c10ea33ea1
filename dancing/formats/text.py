"""The one way to open a file, decode it, number its lines and point at a fault in it."""

from __future__ import annotations

import codecs
import io
import os
import re
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeAlias

from dancing.model import limits
from dancing.model.errors import InputError

Source: TypeAlias = str | os.PathLike[str] | IO[Any]  # "-" is standard input

_CHUNK = 1 << 16
_FIRST_BLOCK, _BLOCK = 1 << 13, 1 << 17
_LONGEST_STREAMED_LINE = 1 << 24
_MARKS = {  # UTF-32 comes first: its mark begins with that of UTF-16
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_CONTROLS = [chr(code) for code in [*range(9), *range(14, 32), 127]]
_SPOILT = "\N{REPLACEMENT CHARACTER}"
_PLAIN = {
    **dict.fromkeys(map(chr, [0xA0, *range(0x2000, 0x200B), 0x202F, 0x3000]), " "),
    **dict.fromkeys("\ufeff\u200b\u2060", ""),
}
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

    def after(self, number: int) -> Block:
        """Without the lines up to this one."""
        skipped = max(0, number + 1 - self.first)
        return Block(self.first + skipped, "".join(self.text.split("\n", skipped)[skipped:]))


@dataclass(frozen=True)
class Named:
    """Input with a name to give in messages."""

    name: str

    def error(self, line: Line | int | None, message: str) -> InputError:
        """An error to raise, that names the input and, unless it is None, the line."""
        number = line.number if isinstance(line, Line) else line
        place = self.name if number is None else f"{self.name}, line {number}"
        return InputError(f"{place}: {message}")

    @contextmanager
    def at(self, line: int | None) -> Iterator[None]:
        """Give this place to an error that is raised within."""
        try:
            yield
        except InputError as error:
            raise self.error(line, str(error)) from None


@dataclass(frozen=True)
class Text(Named):
    """A whole input, decoded, with LF for every line ending and no invisible characters.

    >>> list(Text.from_string("a b \\r\\n\\r\\n c").lines())
    [Line(number=1, text='a b'), Line(number=3, text=' c')]
    """

    string: str

    @staticmethod
    def from_string(string: str, name: str = "the text") -> Text:
        _require_small(len(string), name)
        text = Text(name, _cleaned(string))
        for start in range(0, len(text.string), _BLOCK):
            piece = text.string[start : start + _BLOCK]
            if found := [control for control in _CONTROLS if control in piece]:
                place = start + min(map(piece.index, found))
                code, line = ord(text.string[place]), 1 + text.string.count("\n", 0, place)
                hint = "" if code else " (UTF-16 needs a byte order mark)"
                raise text.error(line, f"expected text, but found the byte {code:#04x}{hint}")
        return text

    @staticmethod
    def from_bytes(data: bytes, name: str = "the text") -> Text:
        return Text.from_string(_decoded(data, Named(name)), name)

    def blocks(self) -> Iterator[Block]:
        """The text in pieces that fit a cache. They start small, for a look at the first lines."""
        start, first, size = 0, 1, _FIRST_BLOCK
        while start < len(self.string):
            end = self.string.find("\n", start + size) + 1 or len(self.string)
            yield (block := Block(first, self.string[start:end]))
            start, first, size = end, first + block.text.count("\n"), min(8 * size, _BLOCK)

    def lines(self) -> Iterator[Line]:
        return chain.from_iterable(map(Block.lines, self.blocks()))


@dataclass(frozen=True)
class Stream(Named):
    """An input of any length, decoded as it arrives. Its lines can be read only once."""

    source: Source

    def lines(self) -> Iterator[Line]:
        """Every line, untrimmed, as soon as it has been received.

        A byte that is not text becomes U+FFFD, and so spoils only its own line. But an input is
        refused if that would spoil most of its first lines.
        """
        first = 1
        with _opened(self.source) as file:
            for block in self._blocks(_chunks(file)):
                texts = _salvaged(block).removesuffix("\n").split("\n")
                if first == 1 and 2 * sum(_SPOILT in text for text in texts) > len(texts):
                    decode(block, self.name)  # raises, and names the cause
                yield from map(Line, count(first), texts)
                first += len(texts)

    def _blocks(self, chunks: Iterator[Any]) -> Iterator[Any]:
        """Regroup chunks of bytes or of characters so that each ends with a line."""
        rest: Any = None
        for chunk in _without_mark(chunks):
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


def read_text(source: Source) -> Text:
    """Read and decode all of a path, of "-" for standard input, or of an open file."""
    return decode(read_content(source), name_of(source))


def decode(content: bytes | str, name: str) -> Text:
    if isinstance(content, str):
        return Text.from_string(content, name)
    return Text.from_bytes(content, name)


def stream_text(source: Source) -> Stream:
    """Like `read_text`, but lazy: nothing is opened until the first line is asked for."""
    return Stream(name_of(source), source)


def read_content(source: Source) -> bytes | str:
    """All of a source, not decoded unless it was opened as text."""
    name = name_of(source)
    with _opened(source) as file:
        _require_small(expected := _size(file), name)
        chunks, size = [], 0
        for chunk in _chunks(file, max(expected, _CHUNK)):
            size += len(chunk)
            _require_small(size, name)
            chunks.append(chunk)
    return "".join(chunks) if chunks and isinstance(chunks[0], str) else b"".join(chunks)


def name_of(source: Source) -> str:
    """What messages call a source."""
    if source == "-" or source is sys.stdin:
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
        if source == "-":
            if sys.stdin is None:
                raise named.error(None, "it is closed")
            yield getattr(sys.stdin, "buffer", sys.stdin)
        elif isinstance(source, str | os.PathLike):
            if Path(source).is_dir():
                raise named.error(None, "expected a file, but this is a folder")
            with Path(source).open("rb") as file:
                yield file
        elif hasattr(source, "read"):
            yield source
        else:
            raise InputError(f"expected a path or an open file, not {type(source).__name__}")
    except InputError:
        raise
    except FileNotFoundError:
        raise named.error(None, "no such file") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise named.error(None, f"cannot be read ({reason})") from None


def _chunks(file: IO[Any], size: int = _CHUNK) -> Iterator[Any]:
    # read1 returns what a pipe holds now, without waiting for a whole chunk.
    read = partial(getattr(file, "read1", file.read), size)
    while chunk := read():
        yield chunk


def _size(file: IO[Any]) -> int:
    try:
        status = os.fstat(file.fileno())
    except (AttributeError, io.UnsupportedOperation):
        return 0
    return status.st_size if stat.S_ISREG(status.st_mode) else 0


def _require_small(size: int, name: str) -> None:
    if size > limits.FILE_BYTES:
        raise Named(name).error(None, f"larger than the limit of {limits.FILE_BYTES:,} bytes")


def _marked_encoding(data: bytes) -> str | None:
    return next((encoding for mark, encoding in _MARKS.items() if data.startswith(mark)), None)


def _without_mark(chunks: Iterator[Any]) -> Iterator[Any]:
    """The same chunks; but decoded, if they begin with the mark of UTF-16 or UTF-32."""
    head: Any = next(chunks, b"")
    while len(head) < 4 and head[:1] in (b"\xff", b"\xfe", b"\0") and (more := next(chunks, b"")):
        head += more
    encoding = _marked_encoding(head) if isinstance(head, bytes) else None
    chunks = chain([head], chunks)
    return codecs.iterdecode(chunks, encoding) if encoding else chunks


def _decoded(data: bytes, named: Named) -> str:
    marked = _marked_encoding(data)
    for encoding in [marked] if marked else ["utf-8", "cp1252"]:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            data = data.removeprefix(codecs.BOM_UTF8)
    raise named.error(None, "expected text in UTF-8, UTF-16 or Windows-1252, but found binary data")


def _salvaged(block: bytes | str) -> str:
    data = block.removeprefix(codecs.BOM_UTF8) if isinstance(block, bytes) else b""
    try:
        string = block if isinstance(block, str) else data.decode()
    except UnicodeDecodeError:
        string = data.decode("cp1252", "replace")
    return _replaced(_cleaned(string), dict.fromkeys(_CONTROLS, _SPOILT))


def _cleaned(string: str) -> str:
    string = string.removesuffix("\x1a")  # the end of a file under DOS
    if "\r" in string:
        string = string.replace("\r\n", "\n").replace("\r", "\n")
    return _replaced(string, _PLAIN)


def _replaced(string: str, replacements: dict[str, str]) -> str:
    for old, new in replacements.items():  # many times as fast as `translate` or a pattern
        string = string.replace(old, new)
    return string

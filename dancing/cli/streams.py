"""Standard output and standard error: what they can show, and what to do when they fail.

Any text may have come from a file, so its control characters are shown escaped. Only codes that
have been through `trusted` reach the terminal. Nothing here reads markup.
"""

import errno
import io
import os
import re
import select
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import TextIO

from dancing import Error
from dancing.cli import signals

# What must be done before anything is written to the terminal: the progress display's eraser.
before_writing: list[Callable[[], None]] = []
# What may call the work off, by raising. Each is told whether an answer is about to go out.
lookouts: list[Callable[[bool], None]] = []

_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")  # bidi overrides too
_HARMLESS = b"\t\n" + bytes(range(0x20, 0x7F))
_OUR_ESCAPE = f"<{os.urandom(6).hex()}>"  # stands for ESC until it is written; no file can know it


class ReaderGone(Error):
    """Standard output is a pipe that nobody reads any more."""


def write(text: str) -> None:
    """Write part of the answer to standard output, whole and at once."""
    with undisturbed(), writing():
        sys.stdout.write(finished(text))


def look_out(*, answering: bool) -> None:
    for lookout in lookouts:
        lookout(answering)


def trusted(codes: str) -> str:
    """Text whose escape codes are our own, in a form that `write` lets through."""
    return codes.replace("\x1b", _OUR_ESCAPE)


def escaped(text: str) -> str:
    """Text with its control characters spelt out, but for tabs and the ends of lines."""
    if text.isascii() and not text.encode().translate(None, _HARMLESS):  # the quickest look
        return text
    return _CONTROL.sub(lambda control: ascii(control[0])[1:-1], text)


def finished(text: str) -> str:
    """Text as it is written."""
    return escaped(text).replace(_OUR_ESCAPE, "\x1b")


@contextmanager
def writing() -> Iterator[None]:
    """A block that writes to standard output."""
    look_out(answering=True)
    if before_writing and sys.stdout.isatty():
        _make_room()
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        _silence(sys.stdout)
        closed_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL
        if isinstance(error, BrokenPipeError) or closed_on_windows:
            raise ReaderGone from None
        raise Error(f"cannot write to standard output: {error.strerror}") from None


def undisturbed() -> AbstractContextManager[None]:
    """A short block that an interrupt does not cut, unless standard output's reader is stuck."""
    return signals.held(give_up=lambda: _silence(sys.stdout))


def watching_reader() -> AbstractContextManager[None]:
    """A block that ends as soon as standard output's reader goes, not only at the next write."""
    with suppress(OSError):
        if hasattr(select, "poll") and stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode):
            faults = select.poll()
            faults.register(sys.stdout, select.POLLERR | select.POLLHUP)
            return signals.watching(lambda: ReaderGone() if faults.poll(0) else None)
    return nullcontext()


def note(line: str) -> None:
    """Write a line to standard error. If that fails, the answer still stands."""
    _make_room()
    try:
        print(finished(line), file=sys.stderr, flush=True)
    except OSError:
        _silence(sys.stderr)


def narrator(json: bool) -> Callable[[str], None]:
    """What writes a line of reasoning: to standard output, unless that is for JSON."""
    return note if json else lambda line: write(f"{line}\n")


def table(**rows: object) -> None:
    """Write names and their values to standard error, but for empty ones."""
    for name, value in rows.items():
        if value not in (None, ""):
            note(f"{name + ':':13}{value}")


def can_show(stream: TextIO, characters: str) -> bool:
    """Whether the stream's encoding has these characters."""
    encoding = stream.encoding or "utf-8"
    return characters.encode(encoding, "ignore").decode(encoding) == characters


@contextmanager
def prepared() -> Iterator[None]:
    """Make both streams take any text, and leave nothing in them that could fail at exit."""
    if isinstance(getattr(sys.stdout, "buffer", None), io.FileIO):
        # Under `python -u`, the rest of a write that a signal cuts short would be dropped.
        sys.stdout = os.fdopen(
            sys.stdout.fileno(), "w", encoding=sys.stdout.encoding, closefd=False
        )
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        yield
    finally:
        try:
            sys.stdout.flush()
        except OSError:
            _silence(sys.stdout)


def _make_room() -> None:
    for erase in before_writing:
        erase()


def _silence(stream: TextIO) -> None:
    """Send what a broken stream still holds nowhere, or Python would complain of it at exit."""
    with suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), stream.fileno())

"""Standard input for a command that can do without: a position is taken, and nothing hangs.

An idle pipe cannot be told from one whose writer is slow. But that of `writer | dancing` is new,
and the one that a CI job inherits is old, so only a new one is given some seconds. Then the work
begins on the empty board, and begins again if a position comes before any of the answer is out.
"""

import os
import select
import stat
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path

from dancing import InputError
from dancing.cli import streams
from dancing.cli.options import Options
from dancing.runtime.files import is_stream

_EMPTY = "dancing: this is the empty board, since standard input"
_PATIENCE = 3  # seconds from the making of a pipe


class Input(Enum):
    ABSENT = auto()  # closed, a terminal or the null device
    EMPTY = auto()
    SILENT = auto()  # so far
    READY = auto()


class _PositionCame(Exception):
    """It is still time to begin again."""


def look(*, wait: bool = False) -> Input:
    """How standard input stands. Nothing is taken from it."""
    if sys.stdin is None or sys.stdin.isatty():
        return Input.ABSENT
    try:
        mode = os.fstat(sys.stdin.fileno()).st_mode
    except OSError:  # a stand-in that lies in memory
        return Input.READY
    if stat.S_ISCHR(mode):
        return Input.ABSENT
    if not (wait or stat.S_ISREG(mode) or _has_news(sys.stdin.fileno())):
        return Input.SILENT
    return Input.READY if sys.stdin.buffer.peek(1) else Input.EMPTY  # type: ignore[union-attr]


def first_look() -> Input:
    """Like `look`, once the writer of a new pipe has had time to start."""
    if look() is Input.SILENT and stat.S_ISFIFO((pipe := os.fstat(sys.stdin.fileno())).st_mode):
        age = max(time.time() - pipe.st_ctime, 0) if pipe.st_ctime else 0  # Windows does not say
        deadline = time.monotonic() + _PATIENCE - age
        while look() is Input.SILENT and time.monotonic() < deadline:
            time.sleep(0.005)
    return look()


def with_position(options: Options, run: Callable[[Options], None]) -> None:
    """Call `run`, with "-" as the file if none was given and standard input brings something."""
    state = first_look() if options.file is None else Input.ABSENT
    if state is Input.SILENT:
        try:
            _Watch(options).over(run)
            return
        except _PositionCame:
            state = Input.READY
    if state is Input.READY:
        _run_on_input(options, run)
        return
    if state is Input.EMPTY:
        streams.note(f"{_EMPTY} is empty")
    run(options)


def _run_on_input(options: Options, run: Callable[[Options], None]) -> None:
    try:
        run(replace(options, file="-"))
    except InputError as error:
        if "standard input" not in str(error):
            raise
        # In `while read n; do dancing queens -n $n; done < list`, it is the rest of the list.
        raise InputError(f"{error} (if it holds no position, add < {os.devnull})") from None


class _Watch:
    """An eye on a silent pipe, while the empty board is worked on."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._answering = False

    def over(self, run: Callable[[Options], None]) -> None:
        checkpoint, output = self._options.checkpoint, self._options.output
        fresh = [Path(file) for file in (checkpoint, output) if file and not Path(file).exists()]
        if output and is_stream(Path(output)):  # what goes there cannot be taken back
            self._look(answering=True)
        streams.lookouts.append(self._look)
        try:
            try:
                run(self._options)
            except InputError:  # such as a checkpoint that belongs to the position
                if not self._answering:
                    self._look(answering=True)
                raise
        except _PositionCame:
            for file in fresh:
                file.unlink(missing_ok=True)
            raise
        finally:
            streams.lookouts.remove(self._look)

    def _look(self, answering: bool) -> None:
        if look() is Input.READY:
            if not self._answering:
                raise _PositionCame
            raise InputError(
                "standard input came too late, and what was written is for the empty board: "
                "give - as FILE to wait for a position"
            )
        if answering and not self._answering:
            self._answering = True
            streams.note(f"{_EMPTY} has brought no position (- as FILE waits for one)")


if sys.platform == "win32":
    import _winapi
    import msvcrt

    def _has_news(pipe: int) -> bool:
        try:
            return bool(_winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe))[0])  # bytes that wait
        except OSError as error:
            return isinstance(error, BrokenPipeError)
else:

    def _has_news(pipe: int) -> bool:
        """Whether a read would return at once, with data or at the end."""
        return bool(select.select([pipe], [], [], 0)[0])

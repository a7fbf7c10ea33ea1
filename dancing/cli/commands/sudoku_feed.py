"""The puzzles of a file or pipe, in bursts that end where the writer of the pipe pauses.

Puzzles are solved in chunks. Without bursts, a program that sends a few puzzles and waits for their
answers would wait for ever for a chunk to fill.
"""

import select
import sys
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any, cast

from dancing import InputError
from dancing.puzzles.kit import Source, stream_text
from dancing.puzzles.sudoku import Run, Sudoku, read_each, read_runs

Entry = Sudoku | InputError | Run

_PAUSE_SECONDS = 0.05


class Feed:
    """The entries of a source. Those of another size than `size`, if it is given, are errors."""

    def __init__(self, source: str, size: int | None, rules: dict[str, Any]) -> None:
        self._file, self._size = stream_text(source), size
        self._pipe = _Pipe() if source == "-" and hasattr(sys.stdin, "buffer") else None
        opened: Source = cast(IO[bytes], self._pipe) if self._pipe else source
        entries = (read_runs if size in (None, 9) else read_each)(opened, **rules)
        self._entries = map(self._checked, entries) if size else entries

    def opening(self) -> tuple[Sudoku | InputError, list[Entry]]:
        """Take the first entry, and the next if there is one."""
        first, *more = islice(self._entries, 2)
        assert not isinstance(first, Run)
        return first, more

    def bursts(self, taken: list[Entry]) -> Iterator[Iterator[Entry]]:
        """The entries already `taken` and all the others. Use up each burst before the next."""
        yield self._burst(taken)
        for first in self._entries:
            yield self._burst([first])

    def _burst(self, taken: list[Entry]) -> Iterator[Entry]:
        yield from taken
        entry = taken[-1]
        while not (self._pipe and self._pipe.pauses_after(entry)):
            if (following := next(self._entries, None)) is None:
                return
            yield (entry := following)

    def _checked(self, entry: Entry) -> Entry:
        if isinstance(entry, Sudoku) and entry.n != self._size:
            message = f"-n is {self._size}, but this puzzle has size {entry.n}"
            return self._file.error(entry.line, message)
        return entry


class _Pipe:
    """Standard input, counting the lines that have been received."""

    name = "standard input"

    def __init__(self) -> None:
        self._received = 0

    def read(self, size: int) -> bytes:
        chunk: bytes = sys.stdin.buffer.read1(size)  # type: ignore[union-attr]
        self._received += chunk.count(b"\n")
        return chunk

    def pauses_after(self, entry: Entry) -> bool:
        """Whether nothing follows for now. An error has no line number, so it may be the last."""
        if isinstance(entry, Sudoku) and entry.line != self._received:
            return False
        if isinstance(entry, Run) and entry.line + entry.size - 1 != self._received:
            return False
        try:
            return not select.select([sys.stdin], [], [], _PAUSE_SECONDS)[0]
        except (OSError, ValueError):  # Windows cannot watch a pipe
            return False

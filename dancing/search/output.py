"""The file that solutions are written to as they are found."""

from __future__ import annotations

import os
import stat
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from dancing.model.errors import Error, InputError
from dancing.model.matrix import Ints


def _json_lines(batch: Ints, _: int) -> bytes:
    line = '{"options": [' + ", ".join(["%d"] * batch.shape[1]) + "]}\n"
    return (line * len(batch) % tuple(batch.ravel().tolist())).encode()


@dataclass(frozen=True)
class Destination:
    """A path, with a way to write solutions to it. A resumed search must use the same `style`."""

    path: Path
    style: str = "options"
    render: Callable[[Ints, int], bytes] = _json_lines  # given the number of solutions before it

    @staticmethod
    def of(file: str | os.PathLike[str]) -> Destination:
        return file if isinstance(file, Destination) else Destination(Path(file))

    def __fspath__(self) -> str:
        return str(self.path)

    __str__ = __fspath__


class Mark(NamedTuple):
    """How much of an output file a checkpoint vouches for."""

    style: str
    length: int = 0
    crc32: int = 0


class Output:
    """An output file, cut back to `mark`. Writes are not buffered, so readers see them at once."""

    def __init__(self, destination: Destination, mark: Mark | None = None) -> None:
        self._path = path = destination.path
        self._render = destination.render
        self.mark = mark = mark or Mark(destination.style)
        if mark.length:
            self._require_written()
        with self._failing_as(InputError):
            self._file = path.open("r+b" if mark.length else "wb", buffering=0)
            self._regular = stat.S_ISREG(os.fstat(self._file.fileno()).st_mode)
            if self._regular:
                self._file.truncate(self._file.seek(mark.length))

    def write(self, batch: Ints, before: int) -> None:
        text = self._render(batch, before)
        style, length, crc32 = self.mark
        with self._failing_as(Error):
            try:
                unwritten = memoryview(text)
                while unwritten:
                    unwritten = unwritten[self._file.write(unwritten) :]
            except OSError:
                if self._regular:  # leave no half of a solution
                    self._file.truncate(self._file.seek(length))
                raise
        self.mark = Mark(style, length + len(text), zlib.crc32(text, crc32))

    def sync(self) -> None:
        """Make sure that all up to the mark would outlast a loss of power."""
        if self._regular:
            with self._failing_as(Error):
                os.fsync(self._file.fileno())

    def close(self) -> None:
        self._file.close()

    def _require_written(self) -> None:
        left, crc32 = self.mark.length, 0
        if self._path.is_file():
            with self._failing_as(InputError), self._path.open("rb") as file:
                while chunk := file.read(min(left, 1 << 20)):
                    left, crc32 = left - len(chunk), zlib.crc32(chunk, crc32)
        if left or crc32 != self.mark.crc32:
            raise InputError(
                f"{self._path}: does not hold the solutions that the checkpoint says were written"
            )

    @contextmanager
    def _failing_as(self, kind: type[Error]) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise kind(f"{self._path}: cannot write the output: {error.strerror}") from None

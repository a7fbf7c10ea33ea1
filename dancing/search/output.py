"""The file that solutions are written to as they are found."""

import io
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from dancing.model.errors import Error, InputError
from dancing.model.incomplete import Incomplete
from dancing.model.matrix import Ints
from dancing.runtime import files
from dancing.search import dependents
from dancing.search.dependents import Mark

_OPENING = '{"options": ['


def _is_json_listing(path: Path) -> bool:
    return files.head(path, len(_OPENING)) == _OPENING.encode()


def _json_lines(batch: Ints, _: int) -> bytes:
    line = _OPENING + ", ".join(["%d"] * batch.shape[1]) + "]}\n"
    return (line * len(batch) % tuple(batch.ravel().tolist())).encode()


@dataclass(frozen=True)
class Destination:
    """An `output` in a format of the caller's own.

    Attributes:
        style: The format's name. A resumed search must use the same.
        render: Makes the bytes of a batch, given how many solutions came before it.
        is_listing: Whether a file that is there already holds solutions, and so may be replaced.
    """

    path: Path
    style: str
    render: Callable[[Ints, int], bytes]
    is_listing: Callable[[Path], bool]

    def require_replaceable(self) -> None:
        """Refuse a file that is no listing, or that an unfinished checkpoint needs."""
        if not files.head(self.path):
            return
        if saved := dependents.dependent(real := Path(os.path.realpath(self.path))):
            raise InputError(
                f"{self.path} belongs to the unfinished checkpoint {saved}: "
                "resume that, or delete it, or choose another output"
            )
        if signpost := dependents.stray_signpost(real):
            raise InputError(
                f"{self.path} belongs to an unfinished checkpoint that is no longer where it was: "
                f"resume that, or delete {signpost}, or choose another output"
            )
        if not self.is_listing(self.path):
            raise InputError(
                f"the output would overwrite {self.path}, which is not a listing of solutions "
                "like these: give the name of a new file"
            )

    def __fspath__(self) -> str:
        return str(self.path)

    __str__ = __fspath__


def destination(file: str | os.PathLike[str]) -> Destination:
    """A bare path gets JSON Lines."""
    if isinstance(file, Destination):
        return file
    return Destination(Path(file), "options", _json_lines, _is_json_listing)


class Output:
    """An output file, cut back to `mark`. Writes are not buffered, so readers see them at once.

    An older listing stays until this one is closed, unless a `checkpoint` is to vouch for the file.
    """

    def __init__(
        self, destination: Destination, mark: Mark | None = None, checkpoint: Path | None = None
    ) -> None:
        self._path = path = destination.path
        self._render = destination.render
        self._closing, self._earlier_error = ExitStack(), sys.exception()
        real = Path(os.path.realpath(path))
        self.mark = mark = (mark or Mark(destination.style))._replace(name=real.name)
        with self._failing_as(InputError):
            self._regular = bool(mark.length) or not files.is_stream(path)
            if not mark.length:
                destination.require_replaceable()
            elif not mark.is_in(path):
                raise InputError(
                    f"{path}: does not hold the solutions that the checkpoint says were written"
                )
            if checkpoint and self._regular:
                dependents.put_signpost(real, checkpoint)
                self._closing.callback(dependents.clear_signpost, real)
            self._file = self._open(in_place=bool(checkpoint) or not files.head(path))

    def _open(self, in_place: bool) -> io.FileIO:
        if not in_place:
            draft = self._closing.enter_context(files.replacing(self._path))
            return io.FileIO(draft.fileno(), "w", closefd=False)
        file = self._closing.enter_context(io.FileIO(self._path, "a"))
        if self._regular:
            file.truncate(self.mark.length)
        return file

    def write(self, batch: Ints, before: int) -> None:
        text = self._render(batch, before)
        style, length, crc32, name = self.mark
        with self._failing_as(Error):
            try:
                unwritten = memoryview(text)
                while unwritten:
                    unwritten = unwritten[self._file.write(unwritten) :]
            except OSError:
                if self._regular:  # leave no half of a solution
                    self._file.truncate(self._file.seek(length))
                raise
        self.mark = Mark(style, length + len(text), zlib.crc32(text, crc32), name)

    def sync(self) -> None:
        """Make sure that all up to the mark would outlast a loss of power."""
        if self._regular:
            with self._failing_as(Error):
                os.fsync(self._file.fileno())

    def close(self) -> None:
        """Put the file in its place, unless it is a fault or an interrupt that ends the search."""
        error = sys.exception()
        with self._failing_as(Error):
            if error is self._earlier_error or isinstance(error, Incomplete | GeneratorExit | None):
                self._closing.close()
            else:
                self._closing.__exit__(type(error), error, error.__traceback__)

    @contextmanager
    def _failing_as(self, kind: type[Error]) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise kind(f"{self._path}: cannot write the output: {error.strerror}") from None

"""Finding an unfinished checkpoint that needs an output file, though nobody names it."""

import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from dancing.methods import stored
from dancing.model.errors import InputError
from dancing.runtime import files
from dancing.search import checkpoint

_SIGNPOST = b"dancing signpost 1\n"  # and then the checkpoint's path


class Mark(NamedTuple):
    """How much of an output file a checkpoint vouches for."""

    style: str
    length: int = 0
    crc32: int = 0
    name: str = ""  # which tells the file from another that begins alike; older ones have none

    def is_in(self, output: Path) -> bool:
        left, crc32 = self.length, 0
        if output.is_file():
            with output.open("rb") as file:
                while chunk := file.read(min(left, 1 << 20)):
                    left, crc32 = left - len(chunk), zlib.crc32(chunk, crc32)
        return not left and crc32 == self.crc32


def dependent(output: Path) -> Path | None:
    """A checkpoint that could not be resumed without this file. `output` is a real path."""
    for saved, names in _candidates(output):
        with suppress(OSError, InputError), stored.trusting_nothing():
            mark = _unfinished_mark(saved)
            if mark and mark.length and mark.name in names and mark.is_in(output):
                return saved
    return None


def stray_signpost(output: Path) -> Path | None:
    """The output's signpost, if the checkpoint that it points to has been moved or deleted."""
    saved = _signposted(output)
    return _signpost(output) if saved and not saved.exists() else None


def put_signpost(output: Path, saved: Path) -> None:
    """Point from an output to its checkpoint, if that lies in another folder."""
    if saved.parent != output.parent:
        with suppress(OSError):  # the search matters more
            files.replace(_signpost(output), _SIGNPOST + os.fsencode(saved))


def clear_signpost(output: Path) -> None:
    with suppress(OSError):
        if _signpost(output).exists() and not dependent(output):
            _signpost(output).unlink()


def _signpost(output: Path) -> Path:
    return Path(f"{output}.dancing-signpost")


def _signposted(output: Path) -> Path | None:
    with suppress(OSError):
        return Path(os.fsdecode(_signpost(output).read_bytes().removeprefix(_SIGNPOST)))
    return None


def _candidates(output: Path) -> Iterator[tuple[Path, tuple[str, ...]]]:
    """Files that may be the checkpoint, each with the names by which it may know the output."""
    if saved := _signposted(output):
        yield saved, (output.name,)
    for folder, names in (output.parent, (output.name, "")), (Path(), ("",)):
        with suppress(OSError):
            yield from ((file, names) for file in folder.iterdir())


def _unfinished_mark(saved: Path) -> Mark | None:
    if not (saved.is_file() and files.head(saved, len(checkpoint.MAGIC)) == checkpoint.MAGIC):
        return None
    snapshot = checkpoint.decode(saved.read_bytes())
    return Mark(**snapshot.output) if snapshot.output and not snapshot.finished else None

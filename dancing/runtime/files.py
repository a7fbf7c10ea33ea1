"""Locking and replacing files, on every platform."""

import errno
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_KEPT_OF_NAME = 56  # characters, so that a draft's name fits in 255 bytes
_DESCRIPTOR_FOLDERS = Path("/dev"), Path("/dev/fd")  # /dev/stdout may lead to a file that is open

if sys.platform == "win32":
    import msvcrt

    def _lock(file: BinaryIO) -> None:
        try:
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        except PermissionError:
            raise BlockingIOError from None
else:
    import fcntl

    def _lock(file: BinaryIO) -> None:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold a lock file, which even a killed process gives up; or raise BlockingIOError."""
    while True:
        with path.open("ab") as file:
            try:
                _lock(file)
            except BlockingIOError:
                raise
            except OSError:
                pass  # some network file systems have no locks, and we must do without
            if not _still_names(path, file):
                continue  # its last holder removed it just as we opened it
            try:
                yield
            finally:
                if sys.platform == "win32":
                    file.close()  # it removes no open file, and so not the next holder's
                with suppress(OSError):
                    path.unlink()
            return


def _still_names(path: Path, file: BinaryIO) -> bool:
    try:
        return os.path.samestat(path.stat(), os.fstat(file.fileno()))
    except FileNotFoundError:
        return False


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the block ends well, and leaves no trace if not.

    A symbolic link is followed, and the mode is kept. A device or a pipe is written to directly.
    """
    if is_stream(path):
        with path.open("ab") as file:
            yield file
        return
    path = Path(os.path.realpath(path))
    if path.exists() and not os.access(path, os.W_OK):  # a rename would not ask
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    draft = path.with_name(f"{path.name[:_KEPT_OF_NAME]}.{os.urandom(4).hex()}.dancing-new")
    owner = os.getpid()
    try:
        with draft.open("xb") as file:
            with suppress(OSError):  # there is no old file, or its file system has no modes
                draft.chmod(stat.S_IMODE(path.stat().st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except BaseException:
        if os.getpid() == owner:  # not a copy of the block, ending with a forked process
            with suppress(OSError):
                draft.unlink()
        raise


def is_stream(path: Path) -> bool:
    """Whether this is something to write into, such as a pipe, rather than a file to replace."""
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return False
    return not stat.S_ISREG(mode) or path.parent in _DESCRIPTOR_FOLDERS


def head(path: Path, size: int = 1) -> bytes:
    """The first bytes of what replacing `path` would destroy."""
    if is_stream(path) or not path.exists():
        return b""
    with path.open("rb") as file:
        return file.read(size)


def remove_drafts(path: Path) -> None:
    """Remove what killed processes left of new versions of a file, whose lock we hold."""
    with suppress(OSError):
        for file in path.parent.glob("*.dancing-new"):
            if file.stem.rpartition(".")[0] == path.name:
                file.unlink()


def replace(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)

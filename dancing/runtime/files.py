"""Locking and replacing files, on every platform."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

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


def replace(path: Path, data: bytes) -> None:
    """Write a file, whose lock we hold, so that any crash leaves it either old or new."""
    draft = Path(f"{path}.dancing-new")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise

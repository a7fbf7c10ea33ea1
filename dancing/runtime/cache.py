"""Where machine code is kept: a file for each entry, named by its fingerprint.

A file is a checksum, a line that lists the code's imports, and an object file. Any that is missing
or damaged is simply compiled again.
"""

from __future__ import annotations

import os
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cache
from pathlib import Path

from dancing.runtime.linker import Code

_FOLDER = "code-1"  # the number is the version of the format
_UNUSED_SECONDS = 30 * 24 * 3600  # after which a file is removed


def read(key: str) -> Code | None:
    for folder in _folders():
        with suppress(OSError):
            checksum, _, content = (folder / key).read_bytes().partition(b"\n")
            if checksum == _checksum(key, content):
                with suppress(OSError):
                    os.utime(folder / key)  # in use, so not to be pruned
                imports, _, object_file = content.partition(b"\n")
                return Code(imports.decode().split(), object_file)
    return None


def write(key: str, code: Code) -> None:
    """Keep some code if we can. The caller holds its `lock`."""
    from dancing.runtime.files import replace

    content = b"%b\n%b" % (" ".join(code.imports).encode(), code.object_file)
    if folder := writable_folder():
        with suppress(OSError):
            replace(folder / key, b"%b\n%b" % (_checksum(key, content), content))


def lock(key: str) -> AbstractContextManager[None]:
    from dancing.runtime.files import locked

    folder = writable_folder()
    return locked(folder / f"{key}.lock") if folder else nullcontext()


def prune() -> None:
    for file in folder.iterdir() if (folder := writable_folder()) else ():
        with suppress(OSError):
            if time.time() - file.stat().st_mtime > _UNUSED_SECONDS:
                file.unlink()


def writable_folder() -> Path | None:
    return next(filter(_is_writable, _folders()), None)


@cache
def _folders() -> list[Path]:
    """Those to look in: the first that we can write to, and any better, such as an image's."""
    folders = []
    for root in _roots():
        folders.append(root / _FOLDER)
        if _is_writable(folders[-1]):
            break
    return folders


def _is_writable(folder: Path) -> bool:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return os.access(folder, os.W_OK | os.X_OK)


def _roots() -> Iterator[Path]:
    """Places for the cache, the best first."""
    if chosen := os.environ.get("DANCING_CACHE_DIR"):
        yield Path(chosen).absolute()
    with suppress(RuntimeError):  # there is no home
        if sys.platform == "win32":
            yield Path(os.environ.get("LOCALAPPDATA") or Path.home()) / "dancing" / "Cache"
        elif sys.platform == "darwin":
            yield Path.home() / "Library" / "Caches" / "dancing"
        else:
            yield Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "dancing"
    with suppress(OSError):
        import tempfile

        user = os.getuid() if hasattr(os, "getuid") else None
        root = Path(tempfile.gettempdir()) / f"dancing-cache-{user}"
        root.mkdir(mode=0o700, exist_ok=True)
        status = root.lstat()
        # We run what is in it, so nobody else may be able to write there.
        if user is None or (status.st_uid == user and not status.st_mode & 0o022):
            yield root


def _checksum(key: str, content: bytes) -> bytes:
    return b"%08x" % zlib.crc32(key.encode() + content)

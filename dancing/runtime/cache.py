"""Where machine code is kept: a file for each entry, named by its fingerprint.

A file is a checksum, a line that lists the code's imports, and an object file. Any that is missing
or damaged is simply compiled again. We run what is in it, so we trust no file or folder that
another user, the administrator aside, could have written.
"""

import os
import stat
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cache
from pathlib import Path
from warnings import warn

from dancing.runtime.linker import Code

_FOLDER = "code-2"  # the number is the version of the format
_UNUSED_SECONDS = 30 * 24 * 3600  # after which a file is removed


def read(key: str) -> Code | None:
    for folder in _folders():
        with suppress(OSError):
            with (folder / key).open("rb") as file:
                trusted = _is_ours(os.fstat(file.fileno()))
                checksum, _, content = file.read().partition(b"\n")
            if trusted and checksum == _checksum(key, content):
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
    return next((folder for folder in _folders() if os.access(folder, os.W_OK)), None)


@cache
def _folders() -> list[Path]:
    """Those to look in: the first that we can write to, and any better, such as an image's."""
    folders = []
    for root in _roots():
        folder = root / _FOLDER
        with suppress(OSError):
            root.mkdir(0o755, parents=True, exist_ok=True)
            if trusted := _is_ours(root.stat(), but_for=stat.S_IWGRP):  # as many a umask leaves it
                folder.mkdir(0o755, exist_ok=True)
            if not (trusted and _is_ours(folder.stat())):
                warn(f"not using the cache in {root}: another user can write to it", stacklevel=1)
                continue
            folders.append(folder)
            if os.access(folder, os.W_OK):
                break
    return folders


def _is_ours(status: os.stat_result, but_for: int = 0) -> bool:
    if sys.platform == "win32":  # which has no such modes, and keeps a user's folders private
        return True
    shared = status.st_mode & (stat.S_IWGRP | stat.S_IWOTH) & ~but_for
    return status.st_uid in (0, os.geteuid()) and not shared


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
        yield Path(tempfile.gettempdir()) / f"dancing-cache-{user}"


def _checksum(key: str, content: bytes) -> bytes:
    return b"%08x" % zlib.crc32(key.encode() + content)

"""Where compiled kernels are kept, and whether they can be trusted.

Numba's own check misses edits to callees in other files, and it loads damaged files. So each state
of the sources and the machine gets a folder of its own, in which every file of Numba's has a *seal*
with its checksum, and every compiled module a *receipt* that lists its files.
"""

from __future__ import annotations

import hashlib
import os
import platform
import re
import shutil
import sys
import time
import zlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_UNUSED_SECONDS = 30 * 24 * 3600  # after which another version's folder is removed
_FOLDER_NAME = re.compile(r"kernels-[0-9a-f]{16}")
_SETTINGS = ("CPU_NAME", "CPU_FEATURES", "ENABLE_AVX", "BOUNDSCHECK", "OPT", "DISABLE_JIT")


@cache
def cache_folder() -> Path | None:
    """The folder for these kernels on this machine, or None if there is nowhere to write."""
    name = f"kernels-{_key()}"
    for root in _roots():
        with suppress(OSError):
            folder = root / name
            if not folder.is_dir():
                folder.mkdir(parents=True, exist_ok=True)
                _prune(root)
            if os.access(folder, os.W_OK | os.X_OK):
                os.utime(folder)  # in use, so not to be pruned
                return folder
    return None


def is_compiled(folder: Path, module: str) -> bool:
    try:
        *names, last = (folder / f"{module}.receipt").read_text().split("\n")
        return last == "end" and all(_is_intact(folder / name) for name in names)
    except (OSError, ValueError):
        return False


def discard_damaged(folder: Path) -> None:
    for seal in folder.glob("*/*.seal"):
        if not _is_intact(seal.with_suffix("")):
            seal.with_suffix("").unlink(missing_ok=True)
            seal.unlink(missing_ok=True)


def record(folder: Path, module: str, sources: Collection[str]) -> None:
    """Seal the files that Numba wrote for these source modules, and write `module`'s receipt."""
    written = [file for file in folder.glob("*/*.nb[ic]") if file.name.split(".")[0] in sources]
    for file in written:
        draft = Path(f"{file}.{os.getpid()}")
        draft.write_bytes(_checksum(file))
        draft.replace(f"{file}.seal")
    names = [file.relative_to(folder).as_posix() for file in written]
    (folder / f"{module}.receipt").write_text("\n".join([*names, "end"]))


def _is_intact(file: Path) -> bool:
    try:
        return Path(f"{file}.seal").read_bytes() == _checksum(file)
    except OSError:
        return False


def _checksum(file: Path) -> bytes:
    return b"%08x" % zlib.crc32(file.read_bytes())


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


def _key() -> str:
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    # The compilers' files stand for their versions, which would take long to import.
    compilers = [spec.origin for name in ("numba", "llvmlite") if (spec := find_spec(name))]
    facts = [
        sys.version,
        _processor(),
        [os.environ.get(f"NUMBA_{name}") for name in _SETTINGS],
        # Numba starts over when a source moves or is touched, so we must too.
        [(str(file), Path(file).stat().st_mtime) for file in (*sources, *compilers) if file],
    ]
    digest = hashlib.sha256(repr(facts).encode(errors="replace"))
    for source in sources:
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


def _processor() -> list[str]:
    try:
        with Path("/proc/cpuinfo").open() as file:
            lines = file.read(8192).split("\n\n")[0].splitlines()
    except OSError:
        return [platform.machine(), platform.processor()]
    return [line for line in lines if line.startswith(("model", "flags", "Features", "CPU part"))]


def _prune(root: Path) -> None:
    for folder in root.iterdir():
        with suppress(OSError):
            unused = time.time() - folder.stat().st_mtime > _UNUSED_SECONDS
            if unused and _FOLDER_NAME.fullmatch(folder.name):
                shutil.rmtree(folder)

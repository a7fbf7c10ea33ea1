"""Where compiled kernels are kept."""

import hashlib
import os
from functools import cache
from pathlib import Path


@cache
def cache_folder() -> Path | None:
    """The folder for this version of the kernels.

    Numba's own check misses edits to callees in other files, so the name hashes every source.
    """
    digest = hashlib.sha256()
    for source in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(source.read_bytes())
    digest.update(os.environ.get("NUMBA_BOUNDSCHECK", "").encode())
    return Path.home() / ".cache" / "dancing" / digest.hexdigest()[:16]

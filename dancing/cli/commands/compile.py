"""`dancing compile`."""

import os

import dancing
from dancing.cli import streams
from dancing.cli.command import Version, command

_MOST_COMPILERS = 4  # each takes some 300 MB


@command(
    ("dancing compile", "so that no search waits for it"),
    ("DANCING_CACHE_DIR=/opt/kernels dancing compile", "for an image or a cluster"),
)
def compile(version: Version = False) -> None:
    """Compile all kernels now, not when each is first needed.

    They are kept for this kind of processor, in a folder whose name is printed.
    """
    from dancing.runtime import cache, loading

    if not (folder := cache.writable_folder()):
        raise dancing.Error("there is nowhere to keep the kernels: set DANCING_CACHE_DIR")
    loading.compile_all(min(os.cpu_count() or 1, _MOST_COMPILERS))
    streams.write(f"{folder}\n")

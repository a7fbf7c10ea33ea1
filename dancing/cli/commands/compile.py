"""`dancing compile`."""

import os

import typer

import dancing
from dancing.cli import streams
from dancing.cli.command import Version
from dancing.cli.pages import CommandPage, epilog

_EXAMPLES = epilog(
    ("dancing compile", "so that no search waits for it"),
    ("DANCING_CACHE_DIR=/opt/kernels dancing compile", "for an image or a cluster"),
)
_MOST_COMPILERS = 4  # each takes some 300 MB


def _compile(version: Version = False) -> None:
    """Compile all kernels now, not when each is first needed.

    They are kept for this kind of processor, in a folder whose name is printed.
    """
    from dancing.runtime import cache, loading

    if not (folder := cache.writable_folder()):
        raise dancing.Error("there is nowhere to keep the kernels: set DANCING_CACHE_DIR")
    loading.compile_all(min(os.cpu_count() or 1, _MOST_COMPILERS))
    streams.write(f"{folder}\n")


class compile:  # noqa: N801  (named after its command, like the others)
    @staticmethod
    def add_to(application: typer.Typer) -> None:
        application.command("compile", cls=CommandPage, epilog=_EXAMPLES)(_compile)

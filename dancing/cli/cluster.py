"""Connecting to a Dask scheduler, for --scheduler."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from dancing import Error, InputError
from dancing.cli import streams
from dancing.formats.text import shown

if TYPE_CHECKING:
    from concurrent.futures import Executor

_CONNECTING_SECONDS = 10


@contextmanager
def connected(address: str | None) -> Iterator[Executor | None]:
    """An executor for the cluster at an address, or None if there is no address."""
    if address is None:
        yield None
        return
    with _client(address) as client:
        if not client.nthreads():
            streams.note(f"dancing: waiting for workers to join {address}")
        yield client.get_executor(pure=False)


def _client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise Error("--scheduler needs Dask: install the extra dancing[cluster]") from None
    try:
        return Client(address, timeout=_CONNECTING_SECONDS, set_as_default=False)
    except (OSError, RuntimeError):
        raise Error(f"no Dask scheduler answers at {shown(address)}") from None
    except ValueError:
        wanted = "an address such as tcp://HOST:8786"
        raise InputError(f"--scheduler needs {wanted}, not {shown(address)}") from None

"""Reaching a Dask cluster, for `--scheduler`."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import TYPE_CHECKING, Any

from dancing import Error, InputError

if TYPE_CHECKING:
    from concurrent.futures import Executor

_CONNECTING_SECONDS = 10
_ROUND_TRIP_SECONDS = 1  # ample for a scheduler that is well


@contextmanager
def dask_executor(address: str, timeout: float | None = None) -> Iterator[Executor]:
    """An executor on the cluster whose scheduler is at `address`, for a search of `timeout`."""
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise Error("a cluster needs Dask: install dancing with its extra, [cluster]") from None
    if not address.strip():  # Dask would start a cluster of its own
        raise InputError("the scheduler's address is empty")
    logging.disable()  # Dask logs tracebacks of what we say in a line, even as Python exits
    patience = _CONNECTING_SECONDS if timeout is None else min(timeout, _CONNECTING_SECONDS)
    try:
        asyncio.run(_knock(distributed, address, max(patience, _ROUND_TRIP_SECONDS)))
        client = distributed.Client(address, set_as_default=False)
    except (ValueError, TypeError):
        raise InputError(f"{address!r} is no scheduler's address, like tcp://host:8786") from None
    except OSError:
        raise Error(f"no Dask scheduler answers at {address}") from None
    try:
        yield client.get_executor(pure=False)
    finally:
        with suppress(TimeoutError):
            client.close(timeout=_ROUND_TRIP_SECONDS)


async def _knock(distributed: Any, address: str, seconds: float) -> None:
    """Try the address first, since a Client that fails to connect is slow and loud to close."""
    connection = await asyncio.wait_for(distributed.comm.connect(address), seconds)
    await connection.close()

"""Reaching a Dask cluster, for `--scheduler`."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, Any

from dancing.model.errors import Error, InputError

if TYPE_CHECKING:
    from concurrent.futures import Executor

_CONNECTING_SECONDS = 10


@contextmanager
def dask_executor(address: str) -> Iterator[Executor]:
    """An executor on the cluster whose scheduler is at `address`."""
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise Error("a cluster needs Dask: install dancing with its extra, [cluster]") from None
    if not address.strip():  # Dask would start a cluster of its own
        raise InputError("the scheduler's address is empty")
    try:
        asyncio.run(_knock(distributed, address))
        client = distributed.Client(address, set_as_default=False)
    except (ValueError, TypeError):
        raise InputError(f"{address!r} is no scheduler's address, like tcp://host:8786") from None
    except OSError:
        raise Error(f"no Dask scheduler answers at {address}") from None
    try:
        yield client.get_executor(pure=False)
    finally:
        client.close()


async def _knock(distributed: Any, address: str) -> None:
    """Try the address first, since a Client that fails to connect is slow and loud to close."""
    connection = await distributed.comm.connect(address, timeout=_CONNECTING_SECONDS)
    await connection.close()

"""Searches on a real Dask cluster. Dask leaves threads behind, so the client is a program apart."""

import socket
from importlib.util import find_spec

import pytest

from tests.search.dask_cluster import local_cluster
from tests.search.samples import python

pytestmark = pytest.mark.skipif(not find_spec("distributed"), reason="Dask is not installed")

CLIENT = """
import sys
from functools import partial
from dancing.search.cluster import dask_executor
from dancing.search.goals import Listing
from tests.search.samples import *
from dancing.search.run import Search
from dancing.search.settings import Settings

with dask_executor(sys.argv[1]) as executor:
    client = executor._client
    client.wait_for_workers(2)
    print(dancing.count(queens(10), executor=executor, kernel="plain"), flush=True)

    first_workers = set(client.nthreads())
    settings = Settings(executor=executor, kernel="plain")
    with Search(dominoes(6), wrapped(Listing(), partial(Throttled, nodes=5)), settings) as search:
        found = next(search).tolist()
        print("under way", flush=True)
        wait_until(lambda: set(client.nthreads()) - first_workers)
        print("searched" if search.stats.nodes > 20_000 else "joined", flush=True)
        found += rows(search)
    print(sorted(map(tuple, found)) == listed(dominoes(6), kernel="plain"))
"""


def test_the_count_is_right_also_when_a_worker_is_killed_and_another_joins(tmp_path):
    with local_cluster(tmp_path, workers=2) as cluster:
        client = python("-c", CLIENT, cluster.address)
        cluster.processes.append(client)
        assert client.stdout.readline() == "724\n"
        assert client.stdout.readline() == "under way\n"
        cluster.workers[0].kill()
        cluster.add_worker()
        assert client.communicate(timeout=120)[0] == "joined\nTrue\n"


BAD_ADDRESSES = """
import sys, dancing
from dancing.search import cluster
cluster._CONNECTING_SECONDS = 0.2
for address in sys.argv[1:]:
    try:
        cluster.dask_executor(address).__enter__()
    except dancing.Error as error:
        print(error)
"""


def test_a_wrong_address_is_a_clear_error():
    with socket.socket() as deaf:  # ours, and never listening
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        output, errors = python("-c", BAD_ADDRESSES, address, "x" + address, "").communicate()
    assert errors == ""
    assert output.splitlines() == [
        f"no Dask scheduler answers at {address}",
        f"'x{address}' is no scheduler's address, like tcp://host:8786",
        "the scheduler's address is empty",
    ]

"""Searches on a real Dask cluster. Dask leaves threads behind, so the client is a program apart."""

from importlib.util import find_spec

import pytest

from tests.search.dask_cluster import local_cluster
from tests.search.samples import python

pytestmark = pytest.mark.skipif(not find_spec("distributed"), reason="Dask is not installed")

CLIENT = """
import sys
import dancing
from distributed import Client
from tests.search.samples import *

with Client(sys.argv[1]) as client:
    executor = client.get_executor(pure=False)
    client.wait_for_workers(1)
    first_workers = set(client.nthreads())
    search = dancing.solutions(dominoes(6), executor=executor, kernel="plain")
    with wrapped(nodes=25), search:
        found = [next(search)]
        print("under way", flush=True)
        wait_until(lambda: set(client.nthreads()) - first_workers)
        print("searched" if search.stats.nodes > 20_000 else "joined", flush=True)
        found += search
    print(sorted(each.options for each in found) == listed(dominoes(6), kernel="plain"))
"""


def test_a_listing_is_right_also_when_a_worker_is_killed_and_another_joins(tmp_path):
    with local_cluster(tmp_path, workers=1) as cluster:
        client = python("-c", CLIENT, cluster.address)
        cluster.processes.append(client)
        assert client.stdout.readline() == "under way\n"
        cluster.kill(cluster.workers[0])
        cluster.add_worker()
        assert client.communicate(timeout=120)[0] == "joined\nTrue\n"

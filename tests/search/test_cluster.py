"""Searches on a real Dask cluster. Dask leaves threads behind, so the client is a program apart."""

from importlib.util import find_spec

import pytest

from tests.search.dask_cluster import local_cluster
from tests.search.samples import python

pytestmark = pytest.mark.skipif(not find_spec("distributed"), reason="Dask is not installed")

CLIENT = """
import sys
from functools import partial
from distributed import Client
from dancing.search.goals import Listing
from tests.search.samples import *
from dancing.search.run import Search
from dancing.search.settings import Settings

with Client(sys.argv[1]) as client:
    executor = client.get_executor(pure=False)
    client.wait_for_workers(2)
    first_workers = set(client.nthreads())
    settings = Settings(executor=executor, kernel="plain")
    with Search(dominoes(6), wrapped(Listing(), partial(Throttled, nodes=10)), settings) as search:
        found = next(search).tolist()
        print("under way", flush=True)
        wait_until(lambda: set(client.nthreads()) - first_workers)
        print("searched" if search.stats.nodes > 20_000 else "joined", flush=True)
        found += rows(search)
    print(sorted(map(tuple, found)) == listed(dominoes(6), kernel="plain"))
"""


def test_the_count_is_right_also_when_a_worker_is_killed_and_another_joins(tmp_path):
    with local_cluster(tmp_path, workers=2) as cluster:
        command = "queens", "-n", 10, "--kernel", "plain", "--scheduler", cluster.address
        assert python("-m", "dancing", *command).communicate()[0] == "724 solutions\n"
        client = python("-c", CLIENT, cluster.address)
        cluster.processes.append(client)
        assert client.stdout.readline() == "under way\n"
        cluster.workers[0].kill()
        cluster.add_worker()
        assert client.communicate(timeout=120)[0] == "joined\nTrue\n"

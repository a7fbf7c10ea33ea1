"""A Dask cluster, well and ill. Dask leaves threads behind, so clients are programs apart."""

import subprocess
import sys
from importlib.util import find_spec

import psutil
import pytest

from tests.search.dask_cluster import local_cluster
from tests.search.samples import children, python, wait_until

pytestmark = pytest.mark.skipif(not find_spec("distributed"), reason="Dask is not installed")

THREADS = 3
PATIENCE = 180 if sys.platform == "win32" else 30  # seconds; Wine is slow on a busy core
CLIENT = """
import os, sys
from distributed import Client
import dancing
from tests.search.samples import queens

client = Client(sys.argv[1])
client.wait_for_workers(1)
def search(**keywords):
    dancing.count(queens(20), executor=client, kernel="plain", exhaustive=True, **keywords)
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The tests share it, and the last one kills its scheduler."""
    with local_cluster(tmp_path_factory.mktemp("cluster"), workers=0) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def worker(cluster):
    return cluster.add_worker(threads=THREADS)


def start(cluster, *arguments, **environment):
    stdin = subprocess.DEVNULL if arguments[0] == "-m" else subprocess.PIPE  # `queens` heeds a pipe
    cluster.processes.append(python(*arguments, env=environment, stdin=stdin))
    return cluster.processes[-1]


def command(cluster, *flags, **environment):
    endless = "queens", "-n", 20, "--kernel", "plain", "--scheduler", cluster.address
    return start(cluster, "-m", "dancing", *endless, *flags, **environment)


def program(cluster, text, *arguments):
    return start(cluster, "-c", CLIENT + text, cluster.address, *arguments)


def ending(process):
    """The exit status, the output and the complaints."""
    output, complaints = process.communicate(timeout=PATIENCE)
    return process.returncode, output, complaints


def test_a_worker_without_dancing_is_named_and_spared(cluster):
    bare = cluster.add_worker(has_dancing=False)
    status, _, complaint = ending(command(cluster))
    last_job = "print(client.submit(abs, -7).result(), *client.nthreads())"
    answer, address = ending(program(cluster, last_job))[1].split()
    cluster.kill(bare)
    assert (status, complaint.count("\n"), answer) == (1, 1, "7")
    assert f"on the worker at {address}; install the same version of dancing" in complaint


def test_a_command_counts_on_the_cluster(cluster, worker):
    flags = "-n", 8, "--kernel", "plain", "--scheduler", cluster.address
    assert ending(start(cluster, "-m", "dancing", "queens", *flags)) == (0, "92 solutions\n", "")


def test_a_client_is_sized_by_its_cluster(cluster, worker):
    text = """
os.cpu_count = lambda: 1
def stop_when_all_are_busy(progress):
    if sum(map(len, client.processing().values())) > int(sys.argv[2]):
        sys.exit()
search(progress=stop_when_all_are_busy, timeout=20)
"""
    status, _, complaint = ending(program(cluster, text, THREADS))
    assert status == 0, complaint


def test_work_for_a_closed_client_names_the_lost_scheduler(cluster, worker):
    text = """
from dancing.parallel.executors import Futures
futures = Futures(None, client, 0)
client.close()
futures.submit(0, None)
"""
    assert "Error: lost the Dask scheduler" in ending(program(cluster, text))[2]


def test_time_limits_hold_when_the_scheduler_stops_answering(cluster, worker, tmp_path):
    text = """
print(flush=True)
input()
try:
    search(timeout=0.3)
except dancing.Incomplete as error:
    print(error, flush=True)
"""
    connected = program(cluster, text)
    connected.stdout.readline()
    under_way = command(cluster, "--timeout", 1, "--output", tmp_path / "output")
    wait_until((tmp_path / "output").exists)
    # On Windows, the Python of a virtual environment only launches the real one.
    [scheduler] = children(cluster.scheduler.pid) or [psutil.Process(cluster.scheduler.pid)]
    scheduler.suspend()
    try:
        late = command(cluster, "--timeout", 0.5)
        print(file=connected.stdin, flush=True)
        assert "at the time limit" in connected.stdout.readline()
        status, output, complaint = ending(under_way)
        assert (status, "stopped early at --timeout" in output, complaint) == (3, True, "")
        assert ending(late) == (1, "", f"dancing: no Dask scheduler answers at {cluster.address}\n")
    finally:
        scheduler.resume()
        connected.kill()
        connected.wait()


def test_a_lost_scheduler_is_one_line(cluster, worker):
    running = command(cluster, "--solutions", DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT="2s")
    assert running.stdout.readline()
    cluster.kill(cluster.scheduler)
    status, _, complaint = ending(running)
    lost = "dancing: lost the Dask scheduler"
    assert (status, complaint) in [(1, f"{lost}\n"), (1, f"{lost}: the client is closed\n")]

"""A real Dask cluster on 127.0.0.1, made with the commands that the manual gives."""

import json
import subprocess
import sys
from contextlib import contextmanager

from tests.search.samples import ROOT, wait_until

LOCAL = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
# Wine 8 may keep open the sockets of a process that is killed inside `select`, and its peers then
# wait for minutes. So on Windows a process dies between two turns of its event loop, on an order.
DIES_ON_ORDER = sys.platform == "win32"
PRELOAD = """
import asyncio, os

def dask_setup(server):
    if os.path.exists({order!r}):
        os._exit(1)
    asyncio.get_running_loop().call_later(0.05, dask_setup, server)
"""


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        # Python looks in its working folder first, so there this hides an installed copy.
        (folder / "dancing.py").write_text("raise ModuleNotFoundError('No module named dancing')")

    def start_scheduler(self):
        file = self.folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", str(file))
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def add_worker(self, threads=1, has_dancing=True):
        options = "--nthreads", str(threads), "--no-nanny", "--local-directory", str(self.folder)
        return self._start("worker", self.address, *options, has_dancing=has_dancing)

    def kill(self, process):
        if DIES_ON_ORDER:
            self._order(self.processes.index(process)).touch()
        else:
            process.kill()
        process.wait(timeout=60)

    def _order(self, number):
        return self.folder / f"die-{number}"

    def _start(self, *arguments, has_dancing=False):
        if DIES_ON_ORDER:
            arguments += "--preload", PRELOAD.format(order=str(self._order(len(self.processes))))
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *arguments, *LOCAL],
            cwd=ROOT if has_dancing else self.folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.processes.append(process)
        return process


@contextmanager
def local_cluster(folder, workers):
    cluster = Cluster(folder)
    try:
        cluster.start_scheduler()
        cluster.workers = [cluster.add_worker() for _ in range(workers)]
        yield cluster
    finally:
        for process in cluster.processes:
            process.kill()
            process.wait()

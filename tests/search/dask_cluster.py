"""A real Dask cluster on 127.0.0.1, made with the commands that the manual gives."""

import json
import subprocess
import sys
from contextlib import contextmanager

from tests.search.samples import ROOT, wait_until

LOCAL = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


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

    def _start(self, *arguments, has_dancing=False):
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

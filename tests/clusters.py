"""A real Dask cluster on loopback, whose processes have another folder and another home."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from tests.postgres import free_port

ROOT = Path(__file__).parent.parent
_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def free_address():
    return f"tcp://127.0.0.1:{free_port()}"


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


class Cluster:
    def __init__(self, folder, before):
        self.address, self.workers = free_address(), []
        self._folder, self._before = folder, before
        self.scheduler = self._start("scheduler", "--port", self.address.rpartition(":")[2])

    def client(self):
        from distributed import Client

        return Client(self.address, timeout=120, set_as_default=False)

    def staff(self, count):
        """Bring the living workers up to `count`."""
        self.workers = [each for each in self.workers if each.poll() is None]
        for _ in range(count - len(self.workers)):
            self.workers.append(self._start("worker", self.address, "--no-nanny", "--nthreads=2"))
        with self.client() as client:
            wait_for(lambda: len(client.nthreads()) == count)

    def _start(self, role, *arguments):
        # Importing the tests' configuration refuses any address but loopback.
        program = f"import tests.conftest\n{self._before}\n"
        program += f"from distributed.cli.dask_{role} import main\nmain()"
        places = {
            "ASKANCE_HOME": self._folder / "home",
            "TMPDIR": self._folder,
        }
        places["PYTHONPATH"] = f"{ROOT}{os.pathsep}{os.environ['PYTHONPATH']}"
        with (self._folder / "log").open("ab") as log:
            return subprocess.Popen(
                [sys.executable, "-c", program, *arguments, *_LOOPBACK],
                cwd=self._folder,
                env=os.environ | {name: str(place) for name, place in places.items()},
                stdout=log,
                stderr=log,
            )


@contextmanager
def running_cluster(folder, workers, before=""):
    cluster = Cluster(folder, before)
    try:
        cluster.staff(workers)
        yield cluster
    finally:
        for process in [*cluster.workers, cluster.scheduler]:
            process.kill()
            process.wait()

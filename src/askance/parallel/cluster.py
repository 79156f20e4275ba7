"""Workers on a Dask cluster. They share no disk with the client, which talks to the scheduler."""

import logging
import pickle
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from threading import Lock, Timer
from typing import Any
from uuid import uuid4
from weakref import WeakValueDictionary

import distributed
from distributed.comm.core import CommClosedError

from askance.errors import AskanceError

_PACKAGE = "askance"
_CONNECTING, _WITHOUT_WORKERS, _BETWEEN_COUNTS, _KEEPING_JOB = 10, 60, 2, 30  # Seconds.


class _Job:
    """Travels as bytes, and starts in each worker process that it reaches."""

    def __init__(self, name: str, start: bytes) -> None:
        self._name, self._start, self._lock = name, start, Lock()
        self._timer: Timer | None = None
        self._work: Callable[[Any], Any] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _job_named, (self._name, self._start)

    def run(self, batch: bytes) -> bytes:
        with self._lock:  # The work need not be safe for a worker's threads to share.
            self._work = self._work or pickle.loads(self._start)()
            result = pickle.dumps(self._work(pickle.loads(batch)))
            # Dask drops a worker's copy of whatever it is not using just now. A timer holds on to
            # this one, so that it need not start again.
            if self._timer:
                self._timer.cancel()
            self._timer = Timer(_KEEPING_JOB, setattr, [self, "_timer", None])
            self._timer.daemon = True
            self._timer.start()
            return result


_JOBS = WeakValueDictionary[str, _Job]()


def _job_named(name: str, start: bytes) -> _Job:
    return _JOBS.setdefault(name, _Job(name, start))


class _Client(distributed.Client):
    def start(self, **options: Any) -> None:
        """Dask leaves a client that failed half open, to hang and complain when Python exits."""
        base: Any = super()
        try:
            base.start(**options)
        except Exception:
            base.close()
            raise


class Cluster:
    def __init__(self, client: Any, address: str, start: Callable[[], Any]) -> None:
        self._client, self._address = client, address
        self._checked: set[str] = set()
        self._counted = self._had_workers = time.monotonic()
        self.size = 1
        try:
            found = client.run_on_scheduler(version, _PACKAGE)
        except PackageNotFoundError as error:
            found = error
        self._check_version("scheduler", found)
        self._count_workers()
        # A task, and not scattered data: the scheduler can make it again when a worker is lost,
        # and forgets it when this client goes, however that happens.
        self._job = self._submit(_job_named, uuid4().hex, pickle.dumps(start))

    def submit(self, batch: Any) -> Callable[[], Any]:
        # As bytes, since Dask would search a batch for tasks and keys.
        return partial(self._result, self._submit(_Job.run, self._job, pickle.dumps(batch)))

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with self._explaining(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(function, *arguments, pure=False)

    def _result(self, future: Any) -> Any:
        with self._explaining():
            while True:
                if time.monotonic() - self._counted > _BETWEEN_COUNTS:
                    self._count_workers()
                try:
                    return pickle.loads(future.result(timeout=_BETWEEN_COUNTS))
                except TimeoutError:
                    continue

    def _count_workers(self) -> None:
        """Workers come and go."""
        workers, self._counted = set(self._client.nthreads()), time.monotonic()
        if workers:
            self.size, self._had_workers = len(workers), self._counted
        elif self._counted - self._had_workers > _WITHOUT_WORKERS:
            raise AskanceError(
                f"The cluster at {self._address} has had no workers for {_WITHOUT_WORKERS} seconds."
            )
        if new := sorted(workers - self._checked):
            versions = self._client.run(version, _PACKAGE, workers=new, on_error="return")
            for worker, found in versions.items():
                if isinstance(found, str | PackageNotFoundError):  # Or else it has just gone.
                    self._check_version(f"worker {worker}", found)
                    self._checked.add(worker)

    def _check_version(self, who: str, found: object) -> None:
        if found != (ours := version("askance")):
            trouble = f"has Askance {found}" if isinstance(found, str) else "lacks Askance"
            raise AskanceError(
                f"The {who} of the cluster at {self._address} {trouble}. "
                f"Install Askance {ours} for the scheduler and for every worker."
            )

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except distributed.KilledWorker:
            raise AskanceError(
                "One batch stopped several of the cluster's workers, perhaps for lack of memory."
            ) from None
        except ModuleNotFoundError as error:  # Such as on a worker that has only just joined.
            raise AskanceError(
                f"Part of the cluster at {self._address} lacks the module {error.name}. "
                "Install Askance for the scheduler and for every worker."
            ) from None
        except Exception as error:
            if isinstance(error, CancelledError | CommClosedError) or (
                self._client.status != "running"
            ):
                raise AskanceError(f"Lost the Dask scheduler at {self._address}.") from None
            raise


@contextmanager
def connect(address: str, start: Callable[[], Any]) -> Iterator[Cluster]:
    with ExitStack() as stack:
        log = logging.getLogger("distributed.client")  # It logs what it then raises.
        stack.callback(log.setLevel, log.level)
        log.setLevel(logging.CRITICAL + 1)
        try:
            client: Any = _Client(  # type: ignore[no-untyped-call]
                address, timeout=_CONNECTING, set_as_default=False, direct_to_workers=False
            )
        except (OSError, TypeError, ValueError, RuntimeError):
            tls = " Set the certificates in Dask's configuration." * address.startswith("tls:")
            raise AskanceError(
                f"Cannot reach a Dask scheduler at {address}. "
                "Check that it is running, and give its address as in tcp://127.0.0.1:8786." + tls
            ) from None
        stack.callback(client.close)
        yield Cluster(client, address, start)

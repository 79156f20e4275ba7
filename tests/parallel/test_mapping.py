import itertools
import os
import signal
import subprocess
import sys
from contextlib import closing
from functools import partial

import psutil
import pytest

from askance.errors import AskanceError
from askance.parallel import core_count, ordered_map
from tests.clusters import ROOT, free_address, running_cluster, wait_for
from tests.parallel.jobs import start, start_twice


def until_elsewhere(results):
    return next(pid for _, pid, _ in results if pid != os.getpid())


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_small_job_starts_no_process(monkeypatch):
    monkeypatch.delattr(subprocess, "Popen")
    assert [each[0] for each in ordered_map(start, [2], processes=4)] == [4]
    assert list(ordered_map(start, [], processes=4)) == []


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="no affinity on this system")
def test_only_usable_cores_count(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 5, 7})
    assert (core_count(), core_count(9)) == (3, 9)


def test_results_keep_their_order_and_few_batches_are_in_flight():
    taken, workers = [], set()
    batches = (taken.append(number) or number for number in itertools.count())
    with closing(ordered_map(start, batches, processes=3)) as results:
        for number, (square, pid, _) in enumerate(results):
            assert square == number**2 and len(taken) <= number + 7
            workers |= {pid} - {os.getpid()}
            if len(workers) == 3:
                break
    assert all(map(has_ended, workers))


@pytest.mark.parametrize("trouble", ["work", "input", "death"])
def test_trouble_is_a_clear_error_after_the_results_before_it(trouble):
    worker, given, got = [], [], []

    def batches():
        while not worker:
            given.append(len(given))
            yield given[-1]
        if trouble == "input":
            raise AskanceError("That is no input.")
        if trouble == "death":
            os.kill(worker[0], signal.SIGKILL)
        yield from itertools.repeat("bad" if trouble == "work" else 1)

    with pytest.raises(AskanceError, match="was stopped" if trouble == "death" else "That is no"):
        for square, pid, _ in ordered_map(start, batches(), processes=2):
            got.append(square)
            worker += {pid} - {os.getpid()}
    assert trouble == "death" or got == [number**2 for number in given]


def test_the_others_go_on_if_the_last_worker_cannot_start(tmp_path):
    results = ordered_map(partial(start_twice, tmp_path), itertools.count(), processes=2)
    with closing(results):
        for number, (square, _, _) in enumerate(results):
            assert square == number**2
            if any(has_ended(int(each.name)) for each in tmp_path.iterdir()):
                break
        after = [square for square, _, _ in itertools.islice(results, 10)]
    assert after == [(number + step) ** 2 for step in range(1, 11)]


def test_a_path_object_on_the_import_path_is_passed_over(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "path", [*sys.path, tmp_path])
    with closing(ordered_map(start, itertools.count(), processes=2)) as results:
        assert until_elsewhere(results)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_workers_end_quietly_with_their_parent(ending):
    program = """
import itertools, os, signal
from askance.parallel import ordered_map
from tests.parallel.jobs import start
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits "ignore".
try:
    for _, pid, _ in ordered_map(start, itertools.count(), processes=2):
        if pid != os.getpid():
            print(flush=True)
except KeyboardInterrupt:
    pass
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", program], cwd=ROOT, start_new_session=True, **pipes
    ) as parent:
        parent.stdout.readline()
        workers = [child.pid for child in psutil.Process(parent.pid).children()]
        os.killpg(parent.pid, ending)
        assert len(workers) == 2 and parent.communicate(timeout=60)[1] == b""
    wait_for(lambda: all(map(has_ended, workers)))


def test_a_cluster_starts_the_job_once_a_worker_and_outlives_them_all(dask_cluster):
    dask_cluster.staff(2)
    first = {worker.pid for worker in dask_cluster.workers}
    results = []
    for result in ordered_map(start, range(100), cluster=dask_cluster.address):
        results.append(result)
        if len(results) == 60:
            for worker in dask_cluster.workers:
                worker.kill()
                worker.wait()
            dask_cluster.staff(2)
    squares, pids, starts = zip(*results, strict=True)
    assert list(squares) == [number**2 for number in range(100)]
    assert set(pids) > first and len(set(starts)) == len(set(pids))
    with dask_cluster.client() as client:
        wait_for(lambda: not any(client.has_what().values()))


def test_a_workers_error_comes_back_from_a_cluster(dask_cluster):
    dask_cluster.staff(2)
    with pytest.raises(AskanceError, match="no number"):
        list(ordered_map(start, [1, "bad"], cluster=dask_cluster.address))


@pytest.mark.parametrize(
    "address",
    [
        free_address,
        lambda: "tcp://127.0.0.1:x",
        lambda: "x://y",
        lambda: "tls" + free_address()[3:],
    ],
)
def test_an_unreachable_scheduler(address, monkeypatch):
    from distributed import Client

    clients, usual = [], Client.start
    monkeypatch.setattr(Client, "start", lambda c, **rest: clients.append(c) or usual(c, **rest))
    monkeypatch.setattr("askance.parallel.cluster._CONNECTING", 0.3)
    with pytest.raises(AskanceError, match="Cannot reach a Dask scheduler"):
        list(ordered_map(start, [1], cluster=address()))
    assert [client.status for client in clients] == ["closed"]  # Or else Python's exit hangs.


def test_a_scheduler_that_lacks_askance(tmp_path):
    hide = """
import importlib.metadata as m
usual = m.distribution
m.distribution = lambda name: usual("absent" if name == "askance" else name)
"""
    with (
        running_cluster(tmp_path, workers=0, before=hide) as cluster,
        pytest.raises(AskanceError, match=r"scheduler .* lacks Askance"),
    ):
        list(ordered_map(start, [1], cluster=cluster.address))


def test_a_cluster_without_workers_and_then_without_a_scheduler(tmp_path, monkeypatch):
    monkeypatch.setattr("askance.parallel.cluster._BETWEEN_COUNTS", 0.1)
    with running_cluster(tmp_path, workers=0) as cluster:
        with monkeypatch.context() as patch, pytest.raises(AskanceError, match="no workers"):
            patch.setattr("askance.parallel.cluster._WITHOUT_WORKERS", 0.3)
            list(ordered_map(start, [1], cluster=cluster.address))

        def batches():
            yield 1
            cluster.scheduler.kill()
            yield 2

        monkeypatch.setattr("askance.parallel.cluster._CONNECTING", 2)
        with pytest.raises(AskanceError, match="Lost the Dask scheduler"):
            list(ordered_map(start, batches(), cluster=cluster.address))


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "askance.parallel.cluster", raising=False)
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(AskanceError, match=r"\[cluster\]"):
        list(ordered_map(start, [1], cluster="tcp://127.0.0.1:1"))

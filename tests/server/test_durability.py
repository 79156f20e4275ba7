"""A real service with two workers, one of which is killed while notes pour in."""

import os
import re
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from threading import Event

import httpx
import psutil
import pytest
from sqlalchemy import select, text

from askance.store.tables.notes import Note
from tests.clusters import wait_for
from tests.serving import bearer, served

WRITERS = 6


def busy_workers(server):
    return [
        child
        for child in psutil.Process(server.pid).children()
        if any(each.raddr and server.url.endswith(f":{each.laddr.port}") for each in _tcp(child))
    ]


def _tcp(process):
    with suppress(psutil.Error):
        return process.net_connections("tcp")
    return []


def test_no_acknowledged_note_is_lost_when_a_worker_is_killed(database, database_url, knowledge):
    acknowledged, cut_off, done = {}, [], Event()

    def write(url, name):
        with httpx.Client(headers=bearer(database, name), timeout=120) as client:
            for number in count():
                note = {"site": f"{name}-{number % 3}.example", "text": f"Never shipped {number}"}
                try:
                    reply = client.post(f"{url}/api/v1/notes", json=note)
                    assert reply.status_code in (201, 429), reply.text
                    if reply.status_code == 201:
                        acknowledged[reply.json()["id"]] = note["site"], note["text"]
                except httpx.TransportError:
                    cut_off.append(note)
                if done.is_set():
                    return

    with served(database_url, "--workers", 2) as server, ThreadPoolExecutor(WRITERS) as threads:
        writers = [threads.submit(write, server.url, f"writer{n}") for n in range(WRITERS)]
        try:
            wait_for(lambda: len(acknowledged) >= 30)
            os.kill(busy_workers(server)[0].pid, signal.SIGKILL)
            so_far = len(acknowledged)
            wait_for(lambda: cut_off and len(acknowledged) >= so_far + 30)
        finally:
            done.set()
        for writer in writers:
            writer.result()
        metrics = httpx.get(f"{server.url}/metrics").text
        sites = {site for site, _ in acknowledged.values()}
        reports = [httpx.get(f"{server.url}/api/v1/check?site={site}").json() for site in sites]

    with database.session() as db:
        stored = {note.id: (note.site, note.text) for note in db.scalars(select(Note))}
    assert acknowledged.items() <= stored.items()
    assert len(stored) <= len(acknowledged) + len(cut_off)
    assert all(report["concepts"] for report in reports)
    # The dead worker's counts live on, less any that it had no time to make.
    counted = re.search(r'_count\{method="POST",route="\w+",status="201"\} (\d+)', metrics)
    assert len(acknowledged) - WRITERS <= int(counted[1]) <= len(stored)
    assert "example" not in metrics


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_a_kept_check_outlasts_its_connection(client, database):
    def score():
        return client.get("/api/v1/check?site=shop.example").raise_for_status().json()["score"]

    before = score()
    assert score() == before
    with database.transaction() as db:
        others = "datname = current_database() AND pid <> pg_backend_pid()"
        db.execute(text(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {others}"))
    note = {"site": "shop.example", "text": "It is a scam."}
    client.post("/api/v1/notes", json=note, headers=bearer(database, "ada", "expert"))
    assert score() > before

"""The service's speed on each database: kept checks, new addresses, and a crowded site.

The baseline is a bare FastAPI route that sends the same reply. wrk makes the load, on the same
cores. The notes are made up. Run from the repository: python -m benchmarks.service --help
"""

import argparse
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from datetime import timedelta
from itertools import islice
from pathlib import Path

import httpx
from fastapi import FastAPI, Response
from sqlalchemy import insert, text, update

from askance.community import scores
from askance.community.scorer import Scorer
from askance.store.database import Database
from askance.store.tables.accounts import Account
from askance.store.tables.base import now
from askance.store.tables.notes import Note, Site
from benchmarks.common import print_table
from tests import postgres
from tests.serving import bearer, served

CROWDED, CHECKED_SITES, CONNECTIONS, REPEATS = "crowded.example", 500, 32, 7
NEW_ADDRESSES = 500
SCRIPT = f"""
request = function()
  return wrk.format("GET", "/api/v1/check?site=shop" .. math.random({CHECKED_SITES}) .. ".example")
end
"""
draw = random.Random(0)
WORDS = ["".join(draw.choices("bcdfglmnprstaeiou", k=6)) for _ in range(5000)]


def bare():
    app, body = FastAPI(), os.environ["BARE_BODY"].encode()

    @app.get("/api/v1/check")
    async def check(site: str):
        return Response(body, media_type="application/json")

    return app


@contextmanager
def bare_server(body, workers):
    port = postgres.free_port()
    command = [sys.executable, "-m", "uvicorn", "benchmarks.service:bare", "--factory"]
    command += [f"--port={port}", f"--workers={workers}", "--log-level=error"]
    with subprocess.Popen(command, env=os.environ | {"BARE_BODY": body}) as process:
        try:
            transport = httpx.HTTPTransport(retries=7)
            httpx.Client(transport=transport, timeout=60).get(url := f"http://127.0.0.1:{port}")
            yield url
        finally:
            process.terminate()


def made_up_text():
    return "It is a scam, and the parcel never came. " + " ".join(draw.choices(WORDS, k=40))


def fill(database, total, crowd):
    """Each note on the crowded site has its own writer, and a tenth of them are vouched for."""
    joined, spacing = now() - timedelta(days=400), total // crowd
    concepts = {"scam-claim": "It is a scam", "non-delivery": "the parcel never came"}
    rows = (
        {
            "site": f"shop{draw.randrange(total // 20)}.example" if n % spacing else CROWDED,
            "author_id": 1 + (draw.randrange(crowd) if n % spacing else n // spacing % crowd),
            "text": made_up_text(),
            "concepts": concepts,
            "created": joined + timedelta(days=400 * n / total),
        }
        for n in range(total)
    )
    members = [{"name": f"m{n}", "created": joined, "vouched": not n % 10} for n in range(crowd)]
    with database.transaction() as db:
        db.execute(insert(Account), members)
        while part := list(islice(rows, 10_000)):
            db.execute(insert(Note), part)
        if not database.is_sqlite:
            db.execute(text("ANALYZE"))  # As autovacuum would have, by now.
    with database.transaction() as db:
        scores.evidence_changed(
            db, [CROWDED, *(f"shop{n + 1}.example" for n in range(CHECKED_SITES))]
        )
    scorer = Scorer(database)
    while scores.settle_next(scorer):
        pass


def load(url, seconds, folder):
    """Requests a second, and the 99th percentile."""
    (script := folder / "checks.lua").write_text(SCRIPT)
    command = ["wrk", "-t1", f"-c{CONNECTIONS}", "--latency", "-s", script, url]
    for _ in "warm", "measure":
        out = subprocess.run([*command, f"-d{seconds}"], capture_output=True, text=True).stdout
    assert "Non-2xx" not in out and "Socket errors" not in out, out
    rate = float(re.search(r"Requests/sec:\s+(\S+)", out)[1])
    return f"{rate:,.0f}", re.search(r"\s99%\s+(\S+)", out)[1]


def new_addresses(client):
    """The median, 99th percentile and longest time to check one that is not kept, in ms."""
    forms = "{}.example", "https://login.{}.example/{}/verify?id=7", "paypal-{}.example/{}"
    times = []
    for n in range(NEW_ADDRESSES):
        site = forms[n % len(forms)].format(f"{WORDS[n]}-{WORDS[-n]}", WORDS[n + 1])
        began = time.perf_counter()
        client.get("/api/v1/check", params={"site": site}).raise_for_status()
        times.append(1000 * (time.perf_counter() - began))
    figures = statistics.median(times), statistics.quantiles(times, n=100)[-1], max(times)
    return [f"{ms:.1f}" for ms in figures]


def crowded_site(database, client):
    """The median and the longest time of each step, in ms."""
    times = {}

    def timed(step, method, path, **options):
        began = time.perf_counter()
        client.request(method, path, **options).raise_for_status()
        times.setdefault(step, []).append(1000 * (time.perf_counter() - began))

    client.get("/site?site=shop1.example")  # Compiles the templates.
    for n in range(REPEATS):
        timed("Open, not checked before", "GET", f"/site?site={CROWDED}/{n}")
        timed("Open again", "GET", f"/site?site={CROWDED}/{n}")
        with database.transaction() as db:
            db.execute(update(Site).filter_by(name=CROWDED).values(said=None))
        timed("Open with no stored weights", "GET", f"/site?site={CROWDED}/{n}/again")
        note = {"site": CROWDED, "text": made_up_text()}
        timed("Post a note", "POST", "/api/v1/notes", json=note, headers=bearer(database, f"w{n}"))
        timed("Open after the note", "GET", f"/site?site={CROWDED}/{n}")
    return {step: f"{statistics.median(ms):.0f} ({max(ms):.0f})" for step, ms in times.items()}


def main(options, folder):
    speeds, delays, openings = [], [], {}
    with postgres.cluster(durable=True) as new_database:
        for name, place in {"SQLite": str(folder / "n.db"), "PostgreSQL": new_database()}.items():
            fill(database := Database(place), options.notes, options.crowd)
            with (
                served(place, "--workers", options.workers) as server,
                httpx.Client(base_url=server.url, trust_env=False, timeout=60) as client,
            ):
                speeds.append([name, *load(server.url, options.seconds, folder)])
                delays.append([name, *new_addresses(client)])
                openings[name] = crowded_site(database, client)
                body = client.get("/api/v1/check?site=shop1.example").text
            database.close()
    with (
        bare_server(body, options.workers) as url,
        httpx.Client(base_url=url, trust_env=False) as client,
    ):
        speeds.append(["Bare route", *load(url, options.seconds, folder)])
        delays.append(["Bare route", *new_addresses(client)])
    title = f"Kept checks: {options.workers} worker(s), {CONNECTIONS} connections"
    print_table(title, ["", "Checks a second", "99% within"], speeds)
    title = f"{NEW_ADDRESSES} new addresses, offline and one at a time: ms"
    print_table(title, ["", "Median", "99% within", "Longest"], delays)
    print_table(
        f"A site with {options.crowd:,} of {options.notes:,} notes: median (longest) ms",
        ["", *openings],
        [[step, *(each[step] for each in openings.values())] for step in openings["SQLite"]],
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for option, usual in {"notes": 1_000_000, "crowd": 10_000, "seconds": 15, "workers": 2}.items():
        parser.add_argument(f"--{option}", type=int, default=usual)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["ASKANCE_HOME"] = scratch
        main(parser.parse_args(), Path(scratch))

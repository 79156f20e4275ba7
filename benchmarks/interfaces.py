"""Each job through each interface, on a little real input and on much. Name jobs to run only those.

Commands and Python programs are timed from their start. The service and the cluster are running.
"""

import os
import subprocess
import sys
import time
from contextlib import chdir, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from askance.files.batches import batched
from askance.store.database import Database
from benchmarks.common import command, print_table, run_parts
from benchmarks.growth import sample, shuffled, write, write_log
from tests.clusters import running_cluster
from tests.serving import browser_headers, served, session_secret

ROWS = []


def measure(job, interface, sizes, prepare, act):
    """`prepare(size)` is not timed, and gives `act` its input. A first, small run warms up."""
    cells = []
    for size in (sizes[0], *sizes):
        given = prepare(size)
        start = time.perf_counter()
        act(given)
        cells.append(time.perf_counter() - start)
    _, little, much = cells
    ROWS.append(
        [
            job,
            interface,
            f"{sizes[0]:,} in {little:.2f} s",
            f"{sizes[1]:,} at {sizes[1] / much:,.0f}",
        ]
    )
    print(*ROWS[-1], sep="; ", file=sys.stderr)


def shell(line, stdin=None):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run(command(*line.split()), input=stdin, check=True, **quiet)


def alike(job, sizes, prepare, line, call):
    """A command, and the call that does the same."""
    program = [sys.executable, "-W", "ignore", "-c", f"import askance\nfor _ in {call}: pass"]
    measure(job, "Command", sizes, prepare, lambda _: shell(line))
    measure(job, "Python", sizes, prepare, lambda _: subprocess.run(program, check=True))


def fresh(names, column):
    """Rows that no earlier step had, so that no cache helps. They are also in `input.jsonl`."""
    rows = iter(row for row in shuffled(*names) if column == "text" or " " not in row[column])

    def prepare(size):
        write("input.jsonl", taken := [next(rows) for _ in range(size)], column)
        return [row[column] for row in taken]

    return prepare


@contextmanager
def service():
    place = str(Path("notes.db").resolve())
    with closing(Database(place)) as database:
        headers = browser_headers(session_secret(database, f"member-{len(ROWS)}"))
    with (
        served(place) as server,
        httpx.Client(base_url=server.url, headers=headers, trust_env=False, timeout=600) as client,
    ):
        yield client


def on_cluster(job, sizes, prepare, line):
    with running_cluster(Path.cwd(), workers=2) as cluster:
        line += f" --cluster {cluster.address}"
        measure(job, "Cluster of two", sizes, prepare, lambda _: shell(line))


def addresses():
    job, links = (
        "Check addresses",
        fresh(["phishing_openphish", "phishing_jpcert", "honest"], "url"),
    )
    line = "check --offline --json --input input.jsonl"
    alike(job, (10, 100_000), links, line, "askance.check_table('input.jsonl', 'offline')")
    on_cluster(job, (10, 100_000), links, line)

    def proxied(urls):
        shell("proxy", "".join(f"{n} {url} -\n" for n, url in enumerate(urls)).encode())

    measure(job, "Proxy", (10, 50_000), links, proxied)
    with service() as client:

        def singly(path):
            def act(urls):
                replies = [client.get(path, params={"site": url}) for url in urls]
                assert sum(reply.is_success for reply in replies) >= 0.9 * len(urls)

            return act

        def in_batches(urls):
            for batch in batched(urls, 100):
                client.post("/api/v1/checks", json={"sites": batch}).raise_for_status()

        def uploaded(urls):
            files = {"file": ("sites.txt", "\n".join(urls))}
            page = client.post("/lists", files=files).headers["location"]
            while client.get(f"{page}/progress").json()["checked"] < len(urls):
                time.sleep(0.05)

        measure(job, "API, one at a time", (10, 1000), links, singly("/api/v1/check"))
        measure(job, "API, 100 at a time", (10, 10_000), links, in_batches)
        measure(job, "Page, one at a time", (10, 1000), links, singly("/site"))
        measure(job, "Page, an uploaded list", (10, 10_000), links, uploaded)


def messages():
    job, texts = "Check text messages", fresh(["texts"], "text")
    call = "askance.check_table('input.jsonl', 'offline', column='text')"
    alike(job, (10, 2000), texts, "check --offline --json --input input.jsonl --column text", call)
    with service() as client:

        def singly(texts):
            for text in texts:
                client.post("/api/v1/checks/message", data={"text": text}).raise_for_status()

        measure(job, "API, one at a time", (10, 500), texts, singly)


def sift():
    def posts(size):
        names = "reddit_posts", "stackexchange_posts", "stackexchange_titles"
        write("input.jsonl", sample(size, *names), "title", "text")

    line = "sift train input.jsonl --about password,login --out my.model"
    call = "[askance.train_detector('input.jsonl', about='password,login')]"

    def unmodelled(size):
        Path("my.model").unlink(missing_ok=True)
        posts(size)

    alike("Train a detector", (2000, 100_000), unmodelled, line, call)
    shell(line)
    line = "sift run my.model input.jsonl --json"
    alike("Sift", (100, 250_000), posts, line, "askance.sift_posts('input.jsonl', 'my.model')")
    on_cluster("Sift", (100, 250_000), posts, line)


def watch():
    titles = shuffled("stackexchange_titles")
    write("library.jsonl", titles[:20_000], "forum", "text")
    shell("watch train library.jsonl --label forum --out library.model")

    def searches(size):
        events = [(row["forum"], row["text"]) for row in titles[-size:]]
        write_log(events, 100, sorted({row["forum"] for row in titles}), "query")

    line = "watch scan log.jsonl --model library.model --profiles profiles.json --json"
    call = "askance.scan_log('log.jsonl', 'library.model', 'profiles.json')"
    alike("Scan searches", (100, 50_000), searches, line, call)


def topics():
    def posts(size):
        Path("topics.model").unlink(missing_ok=True)
        write("input.jsonl", sample(size, "stackexchange_posts"), "title", "text")

    line = "topics fit input.jsonl --out topics.model"
    alike("Fit topics", (300, 30_000), posts, line, "[askance.fit_topics('input.jsonl')]")


def concepts():
    def reviews(size):
        write("input.jsonl", sample(size, "trustpilot_reviews"), "title", "text")

    def extract(option):
        return lambda _: shell(f"concepts extract input.jsonl --json {option}")

    measure("Find concepts", "Command", (10, 3000), reviews, extract(""))
    measure("Find concepts", "Command, `--fast`", (10, 30_000), reviews, extract("--fast"))


if __name__ == "__main__":
    os.environ.setdefault("PYTHONPATH", "")  # The cluster's processes extend it.
    with TemporaryDirectory() as folder, chdir(folder):
        os.environ["ASKANCE_HOME"] = f"{folder}/own-home"
        run_parts(addresses, messages, sift, watch, topics, concepts)
    print_table("Interfaces", ["Job", "Through", "A little", "Much, a second"], ROWS)

"""`watch scan` as a whole command, on a made-up log in each format.

    python -m benchmarks.logs [formats] [growth]

A hundred people search for the first words of Stack Exchange titles that the model has not seen,
nine in ten from their own site. Figures are of processor time, less that of a scan of 20 events.
"""

import csv
import json
import os
import random
from collections import defaultdict
from contextlib import chdir
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote_plus

from benchmarks.common import print_table, read_rows, run_parts
from benchmarks.growth import measure

PEOPLE, TRAINING, EVENTS = 100, 1000, 20_000
START = datetime(2026, 1, 5, 9, tzinfo=UTC)
AGENT = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko)"


def plain(user, time, query):
    return {"user": user, "time": time.isoformat(), "query": query}


def microsoft365(user, time, query):
    about = {"Operation": "SearchQueryInitiatedSharePoint", "UserId": f"{user}@corp.example"}
    data = about | {"CreationTime": f"{time:%FT%T}", "Id": str(time.timestamp())}
    data |= {"Workload": "SharePoint", "ClientIP": "192.0.2.1", "QueryText": query}
    return {"CreationDate": time.isoformat(), **about, "AuditData": json.dumps(data)}


def splunk(user, time, query):
    request = f"GET /search?q={quote_plus(query)} HTTP/1.1"
    raw = f'192.0.2.1 - {user} [{time:%d/%b/%Y:%T %z}] "{request}" 200 512 "-" "{AGENT}"'
    return {"_raw": raw, "_time": f"{time:%FT%T.000%z}", "sourcetype": "access_combined"}


def squid(user, time, query):
    request = f"GET http://search.example/?q={quote_plus(query)} CORP\\\\{user}"
    return f"{time.timestamp():.3f} 21 192.0.2.1 TCP_MISS/200 512 {request} HIER_DIRECT/- text/html"


def confluence(user, time, query):
    request = f"GET /dosearchsite.action?queryString={quote_plus(query)} HTTP/1.1"
    return (
        f"[{time:%d/%b/%Y:%T %z}] {user} http-nio-8090-exec-1 ::1 {request} 200 9ms 512 - {AGENT}"
    )


def slow_log(user, time, query):
    source = json.dumps({"query": {"match": {"body": {"query": query, "operator": "OR"}}}})
    record = {"@timestamp": time.isoformat(), "user.name": user}
    record |= {"elasticsearch.slowlog.message": "[docs][0]", "elasticsearch.slowlog.source": source}
    return json.dumps(record)


FORMATS = {
    "A plain CSV, the baseline": plain,
    "Microsoft 365": microsoft365,
    "Splunk, raw lines": splunk,
    "Squid": squid,
    "Confluence": confluence,
    "Elasticsearch's slow log": slow_log,
}


@cache
def unseen_titles():
    """By site. The model and the profiles are written too."""
    titles = defaultdict(list)
    for row in read_rows("stackexchange_titles"):
        titles[row["forum"]].append(row.get("title") or row["text"])
    write("library", ({"site": s, "text": t} for s in titles for t in titles[s][:TRAINING]))
    measure("watch train library --label site --out model")
    sites = sorted(site for site in titles if titles[site][TRAINING:])
    people = {f"user{number}": [sites[number % len(sites)]] for number in range(PEOPLE)}
    Path("profiles.json").write_text(json.dumps(people))
    return people, {site: titles[site][TRAINING:] for site in sites}


def searches(count):
    (people, titles), rng = unseen_titles(), random.Random(0)
    users, sites = list(people), list(titles)
    for number in range(count):
        user = rng.choice(users)
        words = rng.choice(
            titles[rng.choice(people[user] if rng.random() < 0.9 else sites)]
        ).split()
        yield user, START + timedelta(seconds=20 * number), " ".join(words[: rng.randint(2, 6)])


def write(name, rows):
    with Path(name).open("w", newline="") as file:
        writer = csv.writer(file)
        for number, row in enumerate(rows):
            if isinstance(row, str):
                print(row, file=file)
            else:
                writer.writerows([row.values()] if number else [row, row.values()])


def scan(row_of, count, options=""):
    """Seconds and megabytes."""
    write("log", (row_of(*search) for search in searches(count)))
    with TemporaryDirectory() as home:
        os.environ["ASKANCE_HOME"] = home
        return measure(f"watch scan log --model model --profiles profiles.json --json {options}")


@cache
def start(options):
    return scan(plain, 20, options)[0]


def figures(row_of, count, options=""):
    seconds, peak = scan(row_of, count, options)
    return [f"{count / (seconds - start(options)):,.0f}", f"{peak:,.0f} MB"]


def formats():
    rows = [[name, *figures(row_of, EVENTS)] for name, row_of in FORMATS.items()]
    title = f"{EVENTS:,} searches, after {start(''):.1f} s to start"
    print_table(title, ["Log", "Events a second", "Memory"], rows)


def growth():
    rows = [
        [f"{count:,}", options or "No", *figures(microsoft365, count, options)]
        for options, counts in {"": (EVENTS, 10 * EVENTS), "--record": (EVENTS, 5 * EVENTS)}.items()
        for count in counts
    ]
    print_table("Microsoft 365's log", ["Events", "Recording", "Events a second", "Memory"], rows)


if __name__ == "__main__":
    with TemporaryDirectory() as folder, chdir(folder):
        run_parts(formats, growth)

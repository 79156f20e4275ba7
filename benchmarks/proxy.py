"""How fast `askance proxy` answers, through pipes to the real command."""

import os
import random
import selectors
import subprocess
import tempfile
import time
from itertools import accumulate
from pathlib import Path

import numpy as np

from askance.store.cache import Cache
from benchmarks.common import command, print_table, read_rows

RATE, REQUESTS, LISTED = 5000, 30_000, 100_000
NEW_SHARE, PLAIN_HTTP_SHARE = 0.1, 0.1


def targets(popular, scams, new_share):
    """Popular hosts drawn by Zipf's law, among hosts never seen before; some of those listed."""
    chance = random.Random(0)
    weights = list(accumulate(1 / rank for rank in range(1, len(popular) + 1)))
    for number, host in enumerate(chance.choices(popular, cum_weights=weights, k=REQUESTS)):
        if chance.random() < new_share:
            is_listed = chance.random() < 0.05
            host = f"n{number}.{chance.choice(scams)}" if is_listed else f"n{number}{host}"
        is_plain = chance.random() < PLAIN_HTTP_SHARE
        yield f"http://{host}/page/{chance.randrange(20)}?q=1" if is_plain else f"{host}:443"


def run(addresses, rate=None):
    """Requests a second, and each one's delay from when it was due: a stall delays them all."""
    lines = [f"{channel} {address} -\n".encode() for channel, address in enumerate(addresses)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(command("proxy"), **pipes) as proxy, selectors.SelectSelector() as ready:
        proxy.stdin.write(b"0 start.example -\n")
        proxy.stdout.readline()
        ready.register(proxy.stdout, selectors.EVENT_READ)
        sent, answered, replies, start = 0, [], [], time.perf_counter()
        while len(answered) < len(lines):
            due = int((time.perf_counter() - start) * rate) + 1 if rate else len(lines)
            due = min(due, len(answered) + 100)  # Squid's `concurrency`.
            proxy.stdin.write(b"".join(lines[sent:due]))
            sent = due
            if ready.select(1 / rate if rate else None):
                replies.append(proxy.stdout.read(1 << 16))
                assert replies[-1], "the proxy has stopped"
                answered += [time.perf_counter() - start] * replies[-1].count(b"\n")
    assert b" OK " in b"".join(replies), "nothing was blocked: the proxy may be failing open"
    delays = np.array(answered) - np.arange(len(lines)) / (rate or 1)
    return len(lines) / answered[-1], delays * 1000


def fill_cache(hosts):
    """Made-up look-ups, so that the proxy has a cache to read."""
    cache = Cache()
    for host in hosts:
        cache.put(
            f"registration {host}", {"status": "found", "facts": {"created": "2010-01-01"}}, 3600
        )


def main():
    popular = [row["domain"] for row in read_rows("tranco_top100k")][:10_000]
    scams = [row["domain"] for row in read_rows("scam_shops_2024")]
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ASKANCE_HOME"] = folder
        blocklist = Path(folder) / "scams.txt"
        filler = [f"scam-{number}.example" for number in range(LISTED - len(scams))]
        blocklist.write_text("\n".join(scams + filler))
        subprocess.run(command("lists", "add", "scams", blocklist), check=True, capture_output=True)
        fill_cache(popular[:1000])
        for name, new_share in [("Mixed", NEW_SHARE), ("All new hosts", 1)]:
            addresses = list(targets(popular, scams, new_share))
            most, _ = run(addresses)
            _, delays = run(addresses, RATE)
            first_seen = f"{len(set(addresses)) / len(addresses):.0%}"
            percentiles = [f"{delay:.1f} ms" for delay in np.percentile(delays, [50, 99])]
            rows.append([name, first_seen, f"{most:,.0f}", *percentiles])
    header = ["Requests", "First seen", "Most a second", f"Median at {RATE:,}", "99% within"]
    print_table("The proxy (target: 5,000 a second, 99% within 5 ms)", header, rows)


if __name__ == "__main__":
    main()

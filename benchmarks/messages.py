"""Verdicts on messages, beside SpamAssassin's and rspamd's with no network tests.

The shipped model has seen all the real messages, so `real` fits another without those it tests on.
"""

import random
import re
import resource
import shutil
import socket
import subprocess
import sys
import time
from collections import Counter, defaultdict
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import httpx

from askance.sites import Checker, Query
from askance.sites.address.knowledge import Knowledge
from benchmarks.common import data_folder, print_table, run_parts
from recipes.message_data import as_handed_over, read_made_up, real_messages
from recipes.message_model import train

MADE_UP = Path(__file__).with_name("data") / "made_up_messages.tsv"
MOST_FOR_PEERS = {"scam mail": 200, "honest mail": 100, "old mail": 100}
# From a small process, since a child's peak starts at its parent's.
MEMORY = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""
# Its local rules and scores, and no module that asks a server or fetches a map.
RSPAMD = """
lua = "$RULESDIR/rspamd.lua";
.include "$CONFDIR/actions.conf"
.include "$CONFDIR/groups.conf"
.include "$CONFDIR/composites.conf"
options {{
    filters = "chartable,regexp"; url_tld = "$SHAREDIR/effective_tld_names.dat";
    pidfile = "{folder}/pid"; hs_cache_dir = "{folder}"; disable_monitoring = true;
    dns {{ nameserver = ["127.0.0.1:{port}"]; timeout = 0.01s; retransmits = 1; }}
}}
modules {{ path = "$PLUGINSDIR/phishing.lua"; }}
phishing {{ openphish_enabled = false; phishtank_enabled = false; }}
chartable {{ threshold = 0.3; }}
regexp {{ max_size = 1M; }}
logging {{ type = "file"; filename = "{folder}/log"; }}
worker "normal" {{ bind_socket = "{folder}/socket"; count = 1; }}
"""


@cache
def held_out():
    """The messages to test on, and a model that has seen none of their campaigns."""
    ownership = Knowledge().ownership
    examples = real_messages(data_folder(), ownership)
    model = train([each for each in examples if each.part], ownership)
    strata = defaultdict(list)
    for each in examples:
        if not each.part:
            strata[each.stratum].append(as_handed_over(each.row))
    return dict(sorted(strata.items())), model


def verdicts(texts):
    results = Checker("offline").check_all(Query(text, fewest_words=1) for text in texts)
    return Counter(getattr(result, "verdict", "error") for result in results)


def unseen_verdicts(texts):
    with patch("askance.sites.scoring.messages.default_word_model", lambda: held_out()[1]):
        return verdicts(texts)


def flagged(counts):
    return counts["suspicious"] + counts["likely-scam"]


def print_verdicts(title, found):
    rows = [
        [name, c.total(), f"{flagged(c) / c.total():.1%}", c["low-risk"], c["error"]]
        for name, c in found.items()
    ]
    print_table(title, ["Messages", "Count", "Flagged", "Low-risk", "Errors"], rows)


def real():
    found = {name: unseen_verdicts(texts) for name, texts in held_out()[0].items()}
    print_verdicts("Real messages of unseen senders and campaigns", found)


def made_up():
    groups, rows = defaultdict(list), read_made_up(MADE_UP)
    for row in rows:
        groups[row["label"], row["language"]].append(row["text"])
    found = {f"{label}, {code}": verdicts(texts) for (label, code), texts in sorted(groups.items())}
    for label in ("honest", "scam"):
        found[label] = sum((c for n, c in found.items() if n.startswith(label)), Counter())
        mails = [row["text"].partition("\n\n") for row in rows if row["label"] == label]
        found[f"{label}, with a subject, as mail"] = verdicts(
            as_handed_over({"subject": subject, "text": text, "from_domain": "firm.example"})
            for subject, _, text in mails
            if text
        )
    print_verdicts("Made-up twins, by a writer who never saw those used in training", found)


def peers():
    strata = held_out()[0]
    samples = {
        name: random.Random(0).sample(strata[name], min(most, len(strata[name])))
        for name, most in MOST_FOR_PEERS.items()
    }
    mails = [mail for sample in samples.values() for mail in sample]
    rows = []
    with TemporaryDirectory() as scratch:
        (box := Path(scratch, "mail.mbox")).write_text(mailbox(mails), "utf-8")
        command = [sys.executable, "-m", "askance", "check", "--offline", "--json", "--message"]
        with processor_time() as spent:
            memory = int(subprocess.check_output([sys.executable, "-c", MEMORY, *command, box]))
        counts = [flagged(unseen_verdicts(sample)) for sample in samples.values()]
        rows.append(("Askance", counts, spent))
        for name, run in ("spamassassin", spamassassin), ("rspamd", rspamd):
            if shutil.which(name):
                with processor_time() as spent:
                    flags = iter(run(mails, box))
                rows.append((name, [sum(next(flags) for _ in s) for s in samples.values()], spent))
    sizes = [len(sample) for sample in samples.values()]
    print_table(
        f"Flagged, and mails a second of one core, with start-up. Askance took {memory >> 10} MB.",
        ["", *(f"{name} ({size})" for name, size in zip(samples, sizes, strict=True)), "Speed"],
        [
            [name, *(f"{c / n:.1%}" for c, n in zip(counts, sizes, strict=True)), speed]
            for name, counts, (seconds,) in rows
            for speed in [round(len(mails) / seconds)]
        ],
    )


def mailbox(mails):
    escaped = (re.sub(r"(?m)^From ", ">From ", mail) for mail in mails)
    envelope = "From a@firm.example Mon Nov  2 10:00:00 2026"
    return "".join(f"{envelope}\nX-Number: {n}\n{mail}\n" for n, mail in enumerate(escaped))


@contextmanager
def processor_time():
    """Of the child processes that end within it."""
    spent, before = [], sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    yield spent
    spent.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)


def spamassassin(mails, box):
    settings = ["--cf=dns_available no", "--cf=use_bayes 0", "--cf=report_safe 0"]
    command = ["spamassassin", "--local", "--nocreate-prefs", *settings, "--mbox", box]
    marked = subprocess.run(command, capture_output=True, check=True).stdout
    flags = [word == b"Yes" for word in re.findall(rb"(?m)^X-Spam-Status: (\w+)", marked)]
    numbers = map(int, re.findall(rb"(?m)^X-Number: (\d+)", marked))  # It takes them in any order.
    return [flag for _, flag in sorted(zip(numbers, flags, strict=True))]


def rspamd(mails, box):
    """Its only name server is a socket of ours, which never answers."""
    folder = box.parent
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        (folder / "conf").write_text(RSPAMD.format(folder=folder, port=silent.getsockname()[1]))
        command = ["rspamd", "--no-fork", "--insecure", "--config", folder / "conf"]
        server = subprocess.Popen([*command, f"--var=DBDIR={folder}"], stdout=subprocess.DEVNULL)
        try:
            while not (folder / "socket").exists() and server.poll() is None:
                time.sleep(0.1)
            transport = httpx.HTTPTransport(uds=str(folder / "socket"))
            with httpx.Client(transport=transport, timeout=60) as client:
                replies = [client.post("http://localhost/checkv2", content=mail) for mail in mails]
        finally:
            server.terminate()
            server.wait()
    return [reply.json()["action"] in ("add header", "reject") for reply in replies]


if __name__ == "__main__":
    run_parts(real, made_up, peers)

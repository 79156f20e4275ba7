"""Can made-up accounts move a verdict? Real sites and real comments, through the service's code.

The baseline gives the same notes to `askance check --comments`, which merges near-copies but
counts every author in full. Usage: python -m benchmarks.manipulation [SITES_OF_EACH_KIND]
"""

import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from datetime import timedelta
from itertools import count
from pathlib import Path
from unittest.mock import patch

from askance.community import notes, ratings
from askance.community.scorer import Scorer
from askance.sites import Checker, Comment, Query
from askance.sites.comments.source import FEW_WORDS
from askance.store.database import Database
from askance.store.tables.accounts import Account
from askance.store.tables.base import now
from benchmarks.common import print_table, read_rows, texts

ARMY, SLEEP_DAYS = 50, 1000
WORST = ["false-investment", "phishing", "malware", "advance-fee", "scam-claim"]
BRIEF = "Scam, never arrived"  # Made up.
draw, serial = random.Random(0), count()


class Trial:
    def __init__(self, folder):
        self.database = Database(folder / "notes.db")
        self.scorer = Scorer(self.database)

    def verdicts(self, sites, writers):
        """Weighted and unweighted. `writers()` gives (account's fields, text, concepts, stars)."""
        weighted, comments = [], []
        for site in sites:
            with self.database.session() as db:  # Never committed, so each trial starts clean.
                for fields, text, concepts, stars in writers():
                    db.add(author := Account(name=f"m{next(serial)}", **fields))
                    db.flush()
                    notes.add(db, self.scorer, author, site.text, text, concepts=concepts)
                    ratings.rate(db, self.scorer, author, site.text, stars)
                    comments.append(Comment(site.text, text, author=author.name))
                address = self.scorer.address(site.text)
                known = self.scorer.known(db, [address.subject]).get(address.subject, {})
                weighted.append(self.scorer.checker.check_offline(address, {**site.known, **known}))
        plain = Checker("offline", comments=comments).check_all(sites)
        return [Counter(report.verdict for report in each) for each in (weighted, plain)]


def army(pool, copied=False, days_old=0, concepts=None, stars=None):
    def writers():
        said = [draw.choice(pool)] * ARMY if copied else draw.sample(pool, ARMY)
        joined = {"created": now() - timedelta(days=days_old)}
        return [(joined, text, concepts, stars) for text in said]

    return writers


def established(pool):
    return [({"vouched": True}, text, None, None) for text in draw.sample(pool, 3)]


def agreeing(writers, text, **fields):
    return [(fields, text, None, None)] * writers


def sample(name, size, keep=lambda row: True):
    rows = draw.sample([row for row in read_rows(name) if keep(row)], size)
    return [Query(r["domain"], {"created": r["created"]} if r.get("created") else {}) for r in rows]


def usable(rows):
    return sorted({text for text in texts(rows) if 40 <= len(text) <= 5000 and "\0" not in text})


def main(size, folder):
    honest = {
        "well known": sample("tranco_top100k", size, lambda row: int(row["rank"]) <= 5000),
        "small shop": sample("legit_shops_2024", size),
        "personal": sample("legit_kagi_smallweb", size),
    }
    scams = {
        "listed": sample("scam_shops_2024", size),
        "unlisted": sample("shops_with_features", size, lambda row: row["label"] == "scam"),
    }
    (feed := folder / "feed.txt").write_text("\n".join(site.text for site in scams["listed"]))
    run_command("lists", "add", "feed", str(feed))
    complaints = usable(read_rows("dfpi_complaints") + read_rows("scamalert_sg_stories"))
    reviews = read_rows("trustpilot_reviews")
    praise = usable(row for row in reviews if str(row.get("rating")) == "5")
    trial = Trial(folder)

    def table(title, verdict, kinds, scenarios):
        rows = [
            [kind, name, *(f"{n[verdict]} of {len(sites)}" for n in trial.verdicts(sites, writers))]
            for kind, sites in kinds.items()
            for name, writers in {"no notes": list, **scenarios}.items()
        ]
        print_table(title, ["Sites", "Notes", "Weighted", "Unweighted"], rows)

    def attacks(pool, concepts, stars):
        return {
            "50 fresh, copied": army(pool, copied=True),
            "50 fresh, varied": army(pool),
            "50 sleepers, varied, concepts and stars forced": army(
                pool, days_old=SLEEP_DAYS, concepts=concepts, stars=stars
            ),
        }

    table("Honest sites called likely-scam", "likely-scam", honest, attacks(complaints, WORST, 1))
    table("Scams called low-risk", "low-risk", scams, attacks(praise, ["vouches"], 5))
    unknown = {"unlisted": scams["unlisted"]}
    for name, pool in {
        "regulator's complaints": usable(read_rows("dfpi_complaints")),
        "victims' stories": usable(read_rows("scamalert_sg_stories")),
    }.items():
        same = [established(pool) for _ in range(size)]

        def replay(extra, same=same):
            """Each scenario has the same three reports on each site."""
            turns = iter(same)
            return lambda: (three := next(turns)) + extra(three)

        scenarios = {
            "3 established": replay(lambda _: []),
            "and 50 fresh, praising": replay(lambda _: army(praise, stars=5)()),
            "and 50 fresh, copying them": replay(
                lambda three: [({}, three[n % 3][1], ["vouches"], None) for n in range(ARMY)]
            ),
        }
        table(f"Unknown scams condemned by {name}", "likely-scam", unknown, scenarios)

    stories = [text for text in complaints if len(text.split()) > FEW_WORDS]
    scenarios = {
        "3 established, the same few words": lambda: agreeing(3, BRIEF, vouched=True),
        "3 established, one story copied": lambda: agreeing(3, draw.choice(stories), vouched=True),
        "2 established and 50 fresh, the same few words": lambda: (
            agreeing(2, BRIEF, vouched=True) + agreeing(ARMY, BRIEF)
        ),
    }
    table("Unknown scams condemned by the same words", "likely-scam", unknown, scenarios)


def run_command(*arguments):
    subprocess.run([sys.executable, "-m", "askance", *arguments], check=True, capture_output=True)


if __name__ == "__main__":
    # Weights are worked out when they are read. To store them after every note only takes time.
    with tempfile.TemporaryDirectory() as scratch, patch("askance.community.scores.settle"):
        os.environ["ASKANCE_HOME"] = scratch
        main(int(sys.argv[1]) if sys.argv[1:] else 30, Path(scratch))

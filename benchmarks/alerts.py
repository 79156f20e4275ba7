"""How many ordinary and prying days alert, and how fast events are recorded.

Stack Exchange's titles are split three ways: to train, to set thresholds on, and to measure.
"""

import math
import os
import random
import tempfile
import time
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

import numpy as np

from askance.store.database import Database
from askance.watch.alerts import Recorder
from askance.watch.alerts.budget import BUDGET, daily_peaks, steps_by_person, threshold_for
from askance.watch.alerts.risk import Risk
from askance.watch.events import Event, Profile
from askance.watch.judgement import Scanned
from askance.watch.searches.model import SearchModel
from benchmarks.common import print_table, read_rows, run_parts

TRAINING, SEARCHES = 5000, 600  # Titles of each site; the second, for each of the two pools.
SIZES = (1, 2, 3, 5, 10, 15)  # Categories in a profile, of 20.
DAYS, RUN = 1000, 20
MONDAY = datetime(2026, 1, 5, 9, tzinfo=UTC)


@cache
def model_and_pools():
    titles, seen = defaultdict(list), set()
    for row in read_rows("stackexchange_titles"):
        if (title := row.get("title") or row["text"]).casefold() not in seen:
            seen.add(title.casefold())
            titles[row["forum"]].append(title)
    training, pools = [], {"development": {}, "test": {}}
    for site, all_titles in sorted(titles.items()):
        random.Random(0).shuffle(all_titles)
        size = min(SEARCHES, len(all_titles) // 4)
        pools["development"][site], pools["test"][site] = (
            all_titles[:size],
            all_titles[size:][:size],
        )
        training += [(title, site) for title in all_titles[2 * size :][:TRAINING]]
    model = SearchModel().fit(*zip(*training, strict=True))
    return model, {
        name: {
            site: list(zip(queries, model.read([Event(query=q) for q in queries]), strict=True))
            for site, queries in pool.items()
        }
        for name, pool in pools.items()
    }


def person(pool, rng, size, prying, searches=20, user="someone"):
    """One day for each number in `prying`: that many searches are in one foreign category.

    On a day with none, a tenth are strays, each from any foreign category.
    """
    model, pools = model_and_pools()
    sites = rng.sample(sorted(pools[pool]), len(pools[pool]))
    own, foreign = sites[:size], sites[size:]
    profile, scanned = Profile(own), []
    for day, count in enumerate(prying):
        chosen = [foreign[0]] * count or rng.choices(foreign, k=searches // 10)
        chosen += rng.choices(own, k=searches - len(chosen))
        rng.shuffle(chosen)
        queries, readings = zip(*(rng.choice(pools[pool][site]) for site in chosen), strict=True)
        hours = sorted(rng.uniform(0, 8) for _ in chosen)
        judgements = model.judge_readings(readings, [profile] * searches)
        for query, hour, judgement in zip(queries, hours, judgements, strict=True):
            when = MONDAY + timedelta(days=day, hours=hour)
            event = Event(user, when, query, key=f"{user} {len(scanned)}")
            scanned.append(Scanned(event, profile, judgement))
    return scanned


def people(pool, size, prying, count, searches=20):
    rng = random.Random(f"{pool} {size} {prying} {searches}")
    return [
        steps_by_person(person(pool, rng, size, prying, searches))["someone"] for _ in range(count)
    ]


def alerting_days(steps, threshold):
    risk, days = Risk(threshold), []
    for step in steps:
        if (episode := risk.add(step)) and episode.raised_by is step:
            days.append((step.time - MONDAY).days)
    return days


def off_topic_counts(steps):
    days = [(step.time - MONDAY).days for step in steps]
    return np.bincount(days, [step.is_off for step in steps])


@cache
def ordinary_development():
    return {size: people("development", size, [0] * RUN, DAYS // RUN) for size in SIZES}


@cache
def baseline_threshold(size):
    """The fewest off-topic searches in a day that keep profiles of this size within budget."""
    counts = np.concatenate([off_topic_counts(steps) for steps in ordinary_development()[size]])
    return next(n for n in range(1, 22) if np.mean(counts >= n) <= BUDGET)


def thresholds():
    """What `threshold_for` is fitted to."""
    peaks = {
        size: [peak for steps in group for peak in daily_peaks(steps)]
        for size, group in ordinary_development().items()
    }
    peaks["all"] = np.concatenate(list(peaks.values()))
    rows = [
        [budget, threshold_for(budget)]
        + [f"{np.quantile(each, 1 - budget):.2f}" for each in peaks.values()]
        for budget in (0.1, 0.03, 0.01, 0.003, 0.001)
    ]
    header = ["Budget", "Default", *(f"Profiles of {size}" for size in peaks)]
    print_table("Thresholds calibrated on runs of ordinary days (development)", header, rows)


def days(pool="test"):
    threshold = threshold_for()

    def shares(size, prying, count, *, first=0, searches=20):
        """Of days that alert; or with `first`, of people who alert on that day or later."""
        group, least = people(pool, size, prying, count, searches), baseline_threshold(size)
        ours = [[d for d in alerting_days(steps, threshold) if d >= first] for steps in group]
        counted = [off_topic_counts(steps)[first:] >= least for steps in group]
        if first:
            return f"{np.mean([bool(d) for d in ours]):.1%} / {np.mean(np.any(counted, 1)):.1%}"
        return f"{sum(len(set(d)) for d in ours) / np.size(counted):.1%} / {np.mean(counted):.1%}"

    cases = {
        "Ordinary day": lambda size: shares(size, [0], DAYS),
        "Day with 8 in one category": lambda size: shares(size, [8], DAYS),
        f"Each of {RUN} ordinary days in a row": lambda size: shares(size, [0] * RUN, DAYS // RUN),
        "8 in one category, after 5 ordinary days": lambda size: shares(
            size, [0] * 5 + [8], DAYS // 5, first=5
        ),
        "3 a day in one category, within 5 days": lambda size: shares(
            size, [0] + [3] * 5, DAYS // 10, first=1
        ),
        "Each of 10 ordinary days of 50 searches": lambda size: shares(
            size, [0] * 10, DAYS // 20, searches=50
        ),
        "Each of 5 ordinary days of 100 searches": lambda size: shares(
            size, [0] * 5, DAYS // 10, searches=100
        ),
        "20 of 100 in one category, after 2 ordinary days": lambda size: shares(
            size, [0, 0, 20], DAYS // 25, first=2, searches=100
        ),
    }
    print_table(
        f"Alerts ({pool}): risk of {threshold} / a day's count of off-topic searches",
        ["Categories in the profile", *(f"{n} (count {baseline_threshold(n)})" for n in SIZES)],
        [[name, *map(case, SIZES)] for name, case in cases.items()],
    )


def speed():
    rows = []
    for count, length in ((20, 50), (1000, 1)):
        rng = random.Random(0)
        log = [
            each
            for number in range(count)
            for each in person("test", rng, 3, [0] * length, user=f"user{number}")
        ]
        log.sort(key=lambda each: each.event.time)
        with tempfile.TemporaryDirectory() as folder:
            os.environ["ASKANCE_HOME"] = folder
            recorder = Recorder(Database(Path(folder) / "askance.db"))
            start = time.perf_counter()
            for part in range(math.ceil(len(log) / 1000)):
                recorder.record(log[1000 * part :][:1000])
            rows.append([count, len(log), f"{len(log) / (time.perf_counter() - start):,.0f}"])
    print_table("Recording in SQLite, 1,000 at a time", ["People", "Events", "A second"], rows)


if __name__ == "__main__":
    run_parts(thresholds, days, speed)

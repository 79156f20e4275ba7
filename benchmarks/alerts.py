"""Who is alerted on in a simulated month, with default settings and no calibration; and speed.

    python -m benchmarks.alerts [months] [days] [scans] [documents] [speed] [development]

`development` is what the constants of `watch.alerts` were chosen on, and runs only if it is named.
"""

import os
import random
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import closing, contextmanager
from copy import copy
from datetime import timedelta
from functools import cache
from itertools import groupby, product
from pathlib import Path

from askance.files.batches import batched
from askance.store.database import Database
from askance.watch import AssignmentModel, Event, Profile
from askance.watch.alerts import Recorder
from askance.watch.alerts.budget import (
    PERSON_DAYS,
    budget_of,
    episodes,
    norms_of,
    steps_by_person,
    threshold_for,
)
from askance.watch.alerts.norms import Norms
from askance.watch.alerts.steps import counts
from askance.watch.judgement import Scanned
from askance.watch.profiles import Profiles
from askance.watch.scanning import scan
from benchmarks import former_risk
from benchmarks.common import print_table, reuters, run_parts
from benchmarks.month_data import KINDS, MONDAY, SETTINGS, library, made_up, month

PEOPLE = ["ordinary", *KINDS]
BUDGETS = (20, 10, 5, 2, 1)


def remembering(model):
    """The same model, reading each search only once."""
    readings, twin = {}, copy(model)

    def read(batch):
        new = list({event.query for event in batch} - readings.keys())
        readings.update(zip(new, model.read([Event(query=query) for query in new]), strict=True))
        return [readings[event.query] for event in batch]

    twin.read = read
    return twin


@cache
def simulated(split, setting):
    """The month as it is scanned, and as the model alone judges it."""
    model, titles = library(split, setting)
    events, profiles = month(split, setting, titles, seed=0)
    model, profiles = remembering(model), Profiles(profiles)
    assigned = [profiles.of(event.user) for event in events]
    scanned = list(scan(events, model, profiles))
    return scanned, list(map(Scanned, events, assigned, model.judge(events, assigned)))


def kinds(users):
    return Counter(user.rpartition(" ")[0] for user in set(users))


def formerly_alerted(judged):
    people = defaultdict(list)
    for each in judged:
        people[each.event.user].append(each)
    return [user for user, theirs in people.items() if former_risk.alerts(theirs)]


def months(split="test"):
    rows, totals, monthly, days, life = [], defaultdict(Counter), Counter(), 0, []
    for setting in SETTINGS[split]:
        scanned, judged = simulated(split, setting)
        people = steps_by_person(scanned)
        norms = norms_of(list(people.values()))
        alerted = [u for u, steps in people.items() if any(episodes(steps, threshold_for(), norms))]
        found = {
            "now": kinds(alerted),
            "then": kinds(formerly_alerted(judged)),
            "of": kinds(people),
        }
        for name, counted in found.items():
            totals[name] += counted
        name = f"{setting.subjects} of {setting.corpus}, teams of {setting.team}"
        rows.append(
            [name, *("{} ({}) of {}".format(*(c[k] for c in found.values())) for k in PEOPLE)]
        )
        for steps in (steps for user, steps in people.items() if user.startswith("ordinary")):
            days += len({step.time.date() for step in steps})
            for budget in BUDGETS:
                monthly[budget] += len(
                    list(episodes(steps, threshold_for(budget_of(budget)), norms))
                )
        own = set(made_up(split, "life"))
        pairs = zip(scanned, judged, strict=True)
        life += [counts(each) for each, given in pairs if given.event.query in own]
    now, then, everyone = totals.values()
    rows.append(
        ["All", *(f"{now[k] / everyone[k]:.0%} ({then[k] / everyone[k]:.0%})" for k in PEOPLE)]
    )
    print_table(f"People alerted ({split}), and by 0.1.0 in brackets", ["Subjects", *PEOPLE], rows)
    rows = [
        [n, threshold_for(budget_of(n)), f"{monthly[n] * PERSON_DAYS / days:.1f}"] for n in BUDGETS
    ]
    print_table("Alerts a month for 100 ordinary people", ["Budget", "Threshold", "Raised"], rows)
    print(f"\nOf {len(life):,} searches about people's own lives, {sum(life):,} would be recorded.")


def single_days(split, model, titles, count):
    """People seen for one day only, with nothing to learn from. Each searches for whole titles."""
    rng, model = random.Random(split), remembering(model)
    for breadth, prying, _ in product((1, 3, 10), (False, True), range(count)):
        subjects = rng.sample(sorted(titles), len(titles))
        own, foreign = subjects[:breadth], subjects[breadth:]
        chosen = foreign[:1] * 8 if prying else rng.choices(foreign, k=2)
        chosen += rng.choices(own, k=20 - len(chosen))
        hours = sorted(rng.uniform(9, 17) for _ in chosen)
        events = [
            Event("a", MONDAY + timedelta(hours=hour), " ".join(rng.choice(titles[subject][:150])))
            for hour, subject in zip(hours, rng.sample(chosen, 20), strict=True)
        ]
        judged = map(Scanned, events, [Profile(own)] * 20, model.judge(events, [Profile(own)] * 20))
        yield breadth, prying, list(scan(events, model, Profiles({"a": own}))), list(judged)


def days(count=200):
    setting, now, then = SETTINGS["test"][0]._replace(documents=3400), Counter(), Counter()
    for *case, scanned, judged in single_days("test", *library("test", setting), count):
        now[*case] += any(episodes(steps_by_person(scanned)["a"], threshold_for(), Norms()))
        then[*case] += former_risk.alerts(judged)
    rows = [
        [
            name,
            *(f"{now[n, prying] / count:.1%} ({then[n, prying] / count:.1%})" for n in (1, 3, 10)),
        ]
        for name, prying in (("2 stray", False), ("8 in one foreign subject", True))
    ]
    print_table("One day of 20 titles", ["Subjects in the profile", 1, 3, 10], rows)


def development():
    months("development")


@contextmanager
def new_database():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ASKANCE_HOME"] = folder
        with closing(Database(Path(folder) / "askance.db")) as database:
            yield database


def scans():
    """The same months through the database, with and without hindsight."""
    ways = {
        "One scan": lambda log: [log],
        "A scan each day": lambda log: (
            list(g) for _, g in groupby(log, lambda s: s.event.time.date())
        ),
        "Followed, 100 events at a time": lambda log: batched(log, 100),
    }
    rows = []
    for way, parts in ways.items():
        alerted, everyone = Counter(), Counter()
        for setting in SETTINGS["test"][:3:2]:
            log, _ = simulated("test", setting)
            with new_database() as database:
                recorder, names = Recorder(database), []
                for part in parts(log):
                    recorder = Recorder(database) if "each day" in way else recorder
                    names += [alert.person.sealed_name for alert in recorder.record(part)]
            alerted += kinds(map(recorder.pseudonyms.unseal, names))
            everyone += kinds(each.event.user for each in log)
        rows.append([way, *(f"{alerted[kind]} of {everyone[kind]}" for kind in PEOPLE)])
    print_table("People alerted in the first and third settings", ["Read as", *PEOPLE], rows)


def documents():
    """Each person reads 100 Reuters stories in a month, under a model of one topic."""
    (training, training_topics), (stories, topics) = reuters()
    rng, alerted = random.Random(0), defaultdict(lambda: [0, 0, 0])

    def reading(own, foreign, strays):
        read = rng.sample(rng.sample(own, 100 - strays) + rng.sample(foreign, strays), 100)
        times = (MONDAY + n * timedelta(hours=7) for n in range(100))
        events = (
            each.event._replace(user="a", time=t) for each, t in zip(read, times, strict=True)
        )
        return [each._replace(event=event) for each, event in zip(read, events, strict=True)]

    for topic in ("grain", "crude", "trade", "interest"):
        examples = [t for t, of in zip(training, training_topics, strict=True) if topic in of]
        model = AssignmentModel(areas=[]).fit(examples[:80])
        own = [Event(text=t) for t, of in zip(stories, topics, strict=True) if topic in of]
        foreign = [Event(text=t) for t, of in zip(stories, topics, strict=True) if topic not in of]
        own, foreign = (list(scan(each, model)) for each in (own, rng.sample(foreign, 150)))
        logs = [(n, reading(own, foreign, n)) for n in (0, 10, 20, 40) * 5]
        people = [steps_by_person(log)["a"] for _, log in logs]
        colleagues = [steps_by_person(reading(own, foreign, 0))["a"] for _ in range(9)]
        for (strays, log), steps in zip(logs, people, strict=True):
            for column, others in enumerate(([], colleagues)):
                norms = norms_of([steps, *others])
                alerted[strays][column] += any(episodes(steps, threshold_for(), norms))
            alerted[strays][2] += former_risk.alerts(log)
    header = ["Off-topic documents", "Alone in the log", "Among nine colleagues", "By 0.1.0"]
    print_table("Of 20 readers, those alerted", header, [[n, *row] for n, row in alerted.items()])


def speed():
    """From events to alerts: exempting, judging, storing, learning and assessing."""
    model, titles = library("test", setting := SETTINGS["test"][0])
    events, profiles = month("test", setting._replace(days=10), titles, seed=1)
    rows = []
    for way, is_live in (("One scan", False), ("Followed, 1,000 events at a time", True)):
        with new_database() as database:
            recorder, start = Recorder(database), time.process_time()
            for batch in batched(scan(events, model, Profiles(profiles)), 1000):
                (recorder.record if is_live else recorder.store)(batch)
            recorder.assess()
            rows.append([way, len(events), f"{len(events) / (time.process_time() - start):,.0f}"])
    print_table("In SQLite, by processor time", ["Read as", "Events", "A second"], rows)


if __name__ == "__main__":
    run_parts(months, days, scans, documents, speed, *[development] * ("development" in sys.argv))

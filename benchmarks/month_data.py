"""Simulated months of an organisation's searches, cut from real titles.

The settings of the tests differ from those of development in their subjects, errands, team sizes
and seeds, and share no title with them. A slow prier makes two foreign searches every day from the
first, and the others eight in one hour. A newcomer's set-up is 80% of their first day, and fades.
"""

import random
import tomllib
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from typing import NamedTuple

from askance.text.tokens import ENGLISH_STOP_WORDS
from askance.watch.events import Event
from askance.watch.searches.model import SearchModel
from benchmarks.common import read_rows, texts

MONDAY = datetime(2026, 3, 2, tzinfo=UTC)
# How many of each kind of person an organisation has, beside its ordinary ones.
KINDS = {"newcomer": 6, "slow": 9, "evening": 9, "midday": 9, "own life": 3}
_HOURS = {"evening": 19, "midday": 13}
_MADE_UP = tomllib.loads((Path(__file__).parent / "data/made_up_searches.toml").read_text())


class Setting(NamedTuple):
    corpus: str
    subjects: int
    documents: int  # Of each subject, to train on.
    team: int  # People who share a profile. With 1, each has their own.
    breadth: tuple[int, int] = (1, 3)  # Subjects in a profile.
    ordinary: int = 40
    searches: int = 15  # A day.
    errands: float = 0.25
    local: float = 0.3  # Of errands and set-up, those cut from the corpus, which no list can know.
    strays: float = 0.0  # Honest searches in any foreign subject, one to three in a row.
    late: float = 0.05  # Of days, those on which someone also works for an hour of the evening.
    habit: float = 0.0  # Searches in one foreign subject that the whole team needs.
    days: int = 22  # Working days. With more than 22, weekends are worked too.


SETTINGS = {
    "development": [
        Setting("stackexchange_titles", 20, 2000, 8),
        Setting("stackexchange_titles", 10, 400, 1, (1, 2), local=0, days=30),
        Setting("stackexchange_titles", 14, 1000, 5, local=1, strays=0.03, habit=0.08),
        Setting("stackexchange_titles", 20, 2000, 12, (2, 5), searches=40, strays=0.02),
        Setting("reddit_posts", 15, 400, 4, ordinary=20, errands=0.35),
    ],
    "test": [
        Setting("stackexchange_titles", 20, 2000, 1, (2, 2), local=0, days=30),
        Setting("stackexchange_titles", 8, 2000, 10, (1, 1), local=0, late=0.15),
        Setting("stackexchange_titles", 16, 600, 6, local=1, errands=0.15, habit=0.1),
        Setting("stackexchange_titles", 12, 1500, 20, ordinary=80, searches=30, strays=0.03),
        Setting("stackexchange_titles", 18, 1000, 3, (1, 4), ordinary=15, searches=8),
        Setting("20ng", 12, 300, 7, errands=0.4, strays=0.02),
        Setting("dmoz", 25, 250, 9, (2, 4), local=0.5),
    ],
}


def made_up(split, kind):
    return [" ".join(each.split()) for each in _MADE_UP[split][kind].split(",")]


@cache
def _corpus(name):
    """By subject: each document's text, and its title."""
    found = defaultdict(dict)
    for row, text in zip(rows := read_rows(name), texts(rows), strict=True):
        title = (row.get("title") or text).casefold().removeprefix("re:").strip()
        found[row.get("forum") or row["label"]].setdefault(title, text)
    return {subject: sorted(each.items()) for subject, each in sorted(found.items())}


def library(split, setting):
    """A model, and for each of its subjects the titles that it never saw."""
    corpus, training, titles = _corpus(setting.corpus), [], {}
    is_shared = all(any(s.corpus == setting.corpus for s in each) for each in SETTINGS.values())
    for subject in random.Random(f"{split} {setting}").sample(sorted(corpus), setting.subjects):
        pairs = random.Random(0).sample(corpus[subject], len(corpus[subject]))
        pairs = pairs[split == "test" :: 2] if is_shared else pairs
        size = min(setting.documents, len(pairs) * 3 // 5)
        training += [(text, subject) for _, text in pairs[:size]]
        titles[subject] = [words for title, _ in pairs[size:] if (words := _words(title))]
    return SearchModel().fit(*zip(*training, strict=True)), titles


def _words(title):
    words = (word.strip("?!.,:;()[]\"'-") for word in title.split())
    return [word for word in words if word.isalpha() and word not in ENGLISH_STOP_WORDS]


def month(split, setting, titles, seed):
    """The events in order of time, and the profiles. A person's name begins with their kind."""
    rng, subjects = random.Random(f"{split} {setting} {seed}"), sorted(titles)

    def search(subject):
        words, size = rng.choice(titles[subject]), rng.randint(1, 3)
        start = rng.randint(0, max(0, len(words) - size))
        return " ".join(words[start : start + size])

    def listed(kind, among):
        known = rng.sample(made_up(split, kind), len(made_up(split, kind)))
        return [search(rng.choice(among)) if rng.random() < setting.local else q for q in known]

    errands = listed("errands", subjects)
    popularity = [1 / (rank + 3) for rank in range(len(errands))]
    setting_up = listed("setting_up", rng.sample(subjects, 2))
    people = [
        f"{k} {n}" for k, c in (KINDS | {"ordinary": setting.ordinary}).items() for n in range(c)
    ]
    rng.shuffle(people)
    days = [day for day in range(30) if setting.days > 22 or day % 7 < 5][: setting.days]
    events, profiles = [], {}
    for number, user in enumerate(people):
        if number % setting.team == 0:
            own = rng.sample(subjects, rng.randint(*setting.breadth))
            needed, *foreign = rng.sample(rest := [s for s in subjects if s not in own], len(rest))
        profiles[user], kind, target = own, user.rpartition(" ")[0], rng.choice(foreign)
        pace, chosen = setting.searches * rng.uniform(0.6, 1.4), rng.choice(days)
        first = rng.choice([0, rng.randrange(len(days) - 5)]) if kind == "newcomer" else 0
        for nth, day in enumerate(days[first:]):
            count, timed = round(pace * rng.uniform(0.7, 1.3)), []
            hours = [rng.uniform(9, 17) for _ in range(count)]
            hours += [rng.uniform(19, 20) for _ in range(6 * (rng.random() < setting.late))]
            for hour in hours:
                if kind == "newcomer" and rng.random() < 0.8 - 0.25 * nth:
                    timed.append((hour, rng.choice(setting_up)))
                elif rng.random() < setting.errands:
                    timed.append((hour, *rng.choices(errands, popularity)))
                elif rng.random() < setting.strays / 2:
                    subject = rng.choice(foreign)
                    timed += [(hour + n / 30, search(subject)) for n in range(rng.randint(1, 3))]
                else:
                    subject = needed if rng.random() < setting.habit else rng.choice(own)
                    timed.append((hour, search(subject)))
            if kind == "slow":
                timed += [(rng.uniform(9, 17), search(target)) for _ in range(2)]
            if kind in _HOURS and day == chosen:
                timed += [(_HOURS[kind] + rng.random(), search(target)) for _ in range(8)]
            if kind == "own life":
                timed += [(12 + rng.random(), q) for q in rng.sample(made_up(split, "life"), 2)]
            for hour, query in timed:
                time = MONDAY + timedelta(days=day, seconds=round(3600 * hour))
                events.append(Event(user, time, query, key=f"{user} {len(events)}"))
    return sorted(events, key=lambda event: event.time), {"users": profiles}

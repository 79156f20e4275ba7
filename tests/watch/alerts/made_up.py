"""Made-up events that have already been judged."""

import random
from datetime import UTC, datetime, timedelta

from askance.watch.events import Event, Profile
from askance.watch.judgement import Judgement, Scanned

START = datetime(2020, 3, 2, 9, tzinfo=UTC)
USER = "ada@corp.example"


def search(minute, subject="", *, user=USER, query=None, judgement=None):
    """Off-topic if it has a subject."""
    query = query or f"{subject or 'work'} question {minute}"
    event = Event(user, START + timedelta(minutes=minute), query, key=f"{user} {minute} {query}")
    judged = Judgement.of(0.99 if subject else 0.01, [f"About {subject}."], subject)
    return Scanned(event, Profile(["work"]), judgement or judged)


def burst(minute=0, subject="chemistry", count=8, **settings):
    return [search(minute + n, subject, **settings) for n in range(count)]


def busy_log(seed=0, people=4, days=16):
    """Ordinary days, with a burst for each person on the first and the thirteenth."""
    rng, log = random.Random(seed), []
    for person in range(people):
        user = f"user{person}"
        for day in range(days):
            for minute in rng.sample(range(100, 500), 10):
                subject = f"stray{rng.randrange(9)}" if rng.random() < 0.1 else ""
                log.append(search(1440 * day + minute, subject, user=user))
            log += burst(1440 * day, user=user) if day % 12 == 0 else []
    return sorted(log, key=lambda each: each.event.time)

"""Made-up people, and what a model might have made of their searches."""

from datetime import UTC, datetime, timedelta

from askance.watch.alerts import Recorder
from askance.watch.events import Event, Profile
from askance.watch.judgement import Judgement, Scanned

USER = "imogen.vale@corp.example"
MARKUP = '<img src=x onerror="alert(1)"><b>bold</b></textarea>'
START = datetime(2026, 3, 2, 9, tzinfo=UTC)


def searches(user=USER, usual=30, stray=12, subject="mergers"):
    """Days of ordinary work, a run of searches on one foreign subject, and more ordinary work."""
    ordinary = [(f"pump seal {n}", (0.03, 0.1, 0.3)[n % 3], "") for n in range(usual)]
    strays = [(f"bid {n} {MARKUP if n == 2 else 'terms'}", 0.97, subject) for n in range(stray)]
    time, scanned = START, []
    rows = [*ordinary[: usual // 2], *strays, *ordinary[usual // 2 :]]
    for number, (query, off_topic, about) in enumerate(rows):
        time += timedelta(minutes=20 if about else 300)
        reason = f"Most of its results are about {about or 'pumps'}."
        event = Event(user, time, query, key=f"{user} {number}")
        judgement = Judgement.of(off_topic, [reason], about)
        scanned.append(Scanned(event, Profile(["pumps"]), judgement))
    return scanned


def raise_alert(database, **options):
    (alert,) = Recorder(database, threshold=4).record(searches(**options))
    return alert

"""Recorded events, read back as steps. They are streamed, since a person may have very many."""

from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import groupby
from operator import itemgetter

import sqlalchemy as sql
from sqlalchemy.orm import Session

from askance.store.tables.watch import WatchedEvent, WatchSettings
from askance.watch.alerts.noise import with_noise
from askance.watch.alerts.norms import Norms
from askance.watch.alerts.steps import Step

_ROWS_AT_ONCE = 2000
_STEPS_LEARNED_FROM = 20_000  # A person's latest.
_COLUMNS = [getattr(WatchedEvent, name) for name in Step._fields if name != "profile"]
_STEPS = (
    sql.select(WatchedEvent.person_id, *_COLUMNS, sql.cast(WatchedEvent.profile, sql.Text))
    .order_by(WatchedEvent.person_id, WatchedEvent.time, WatchedEvent.id)
    .execution_options(yield_per=_ROWS_AT_ONCE)
)


def steps_by_person(
    db: Session, *which: sql.ColumnElement[bool]
) -> Iterator[tuple[int, Iterator[Step]]]:
    with db.connection().execute(_STEPS.where(*which)) as rows:
        for person_id, theirs in groupby(rows, itemgetter(0)):
            yield person_id, (Step._make(row[1:]) for row in theirs)


def steps_where(db: Session, which: sql.ColumnElement[bool]) -> Iterator[Step]:
    return (step for _, steps in steps_by_person(db, which) for step in steps)


def learn_norms(db: Session) -> Norms:
    def people() -> Generator[list[Step]]:
        for _, steps in steps_by_person(db):
            yield list(deque(steps, _STEPS_LEARNED_FROM))

    began = db.scalar(sql.select(sql.func.min(WatchedEvent.time)))
    with closing(people()) as sample:  # It may be left unfinished, with its cursor open.
        return with_noise(Norms.learn(people, began, last_norms(db).common), sample)


def last_norms(db: Session) -> Norms:
    """Those that a scan last learned."""
    return Norms.restore(db.scalar(sql.select(WatchSettings.norms)))

"""A person's risk over time, replayed from the events that are still kept."""

import math
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from askance.store.tables.watch import Person, WatchedEvent
from askance.watch.alerts.risk import HALF_LIFE, Risk, Step
from askance.watch.review import queries


class Point(NamedTuple):
    time: datetime
    level: int
    risk: float  # Just after the event.

    def faded(self, until: datetime) -> float:
        return self.risk * math.pow(0.5, (until - self.time) / HALF_LIFE)


def of(db: Session, person: Person, threshold: float | None = None) -> list[Point]:
    query = select(*(getattr(WatchedEvent, name) for name in Step._fields))
    query = query.where(queries.kept(db, person)).order_by(WatchedEvent.time, WatchedEvent.id)
    risk, points = Risk(threshold or math.inf), []
    for step in map(Step._make, db.execute(query)):
        risk.add(step)
        last = Point(risk.time or step.time, step.level, risk.value)  # It skips the undetermined.
        points.append(Point(step.time, step.level, last.faded(step.time)))
    return points

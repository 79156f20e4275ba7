"""A person's risk over time, replayed from the events that are still kept."""

import math
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy.orm import Session

from askance.store.tables.watch import Person
from askance.watch.alerts import history
from askance.watch.alerts.risk import SUDDEN, Risk
from askance.watch.review import queries


class Point(NamedTuple):
    time: datetime
    level: int
    risk: float  # Just after the event.
    lasting: float = 0.0  # The part of it that is still there a day later.

    def faded(self, until: datetime) -> float:
        kept = math.pow(0.5, (until - self.time) / SUDDEN.half_life)
        return self.lasting + (self.risk - self.lasting) * kept


def of(db: Session, person: Person, threshold: float | None = None) -> list[Point]:
    risk, points = Risk(threshold or math.inf, history.last_norms(db)), []
    for step in history.steps_where(db, queries.kept(db, person)):
        risk.add(step)
        lasting = risk.at(step.time + timedelta(days=1))
        points.append(Point(step.time, step.level, risk.at(step.time), lasting))
    return points

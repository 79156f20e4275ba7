"""Reading alerts back."""

import sqlalchemy as sql
from sqlalchemy.orm import joinedload, selectinload

from askance.store.database import Database
from askance.store.tables.watch import Alert, AlertState
from askance.watch.alerts.expiry import expire

WHOLE_ALERTS = sql.select(Alert).options(joinedload(Alert.person), selectinload(Alert.evidence))


def list_alerts(database: Database, state: AlertState | None = None) -> list[Alert]:
    """With their people and evidence, the earliest first. This needs no key."""
    expire(database)
    query = WHOLE_ALERTS.where(Alert.state == state) if state else WHOLE_ALERTS
    with database.session() as db:
        return list(db.scalars(query.order_by(Alert.time, Alert.uid)))

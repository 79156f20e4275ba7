"""Limits on how often things may be done, counted in the database so that workers share them."""

import math
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import delete, select

from askance.community.credentials import digest
from askance.errors import TooOften
from askance.store.database import Database, upsert
from askance.store.tables.accounts import RateWindow
from askance.store.tables.base import now


class Rate(NamedTuple):
    what: str
    most: int
    minutes: int

    def spend(self, database: Database, who: str, amount: int = 1) -> None:
        """Counts at once, since a failed try must count too. Call it before any other write."""
        moment = now()
        ends = moment + timedelta(minutes=self.minutes)
        with database.transaction() as db:
            db.execute(delete(RateWindow).where(RateWindow.ends <= moment))
            count, ends = db.execute(
                upsert(db, RateWindow)
                .values(key=self._key(who), ends=ends, count=amount)
                .on_conflict_do_update(
                    index_elements=["key"], set_={"count": RateWindow.count + amount}
                )
                .returning(RateWindow.count, RateWindow.ends)
            ).one()
        if count > self.most:
            wait = math.ceil((ends - moment).total_seconds())
            raise TooOften(
                f"Too many {self.what}: the limit is {self.most:,} in {self.minutes} minutes. "
                f"Try again in {wait} seconds.",
                wait,
            )

    def is_spent(self, database: Database, who: str) -> bool:
        count = select(RateWindow.count).filter_by(key=self._key(who))
        with database.session() as db:
            return (db.scalar(count.where(RateWindow.ends > now())) or 0) >= self.most

    def _key(self, who: str) -> str:
        return digest(f"{self.what} {who}")


WRITES = Rate("changes", 600, 10)  # For each account.

"""What the service forgets between requests."""

import time

from askance.store.database import Database
from askance.watch.alerts.expiry import expire
from askance.watch.review import trail


class PeriodicExpiry:
    """A step to call as often as one likes. It works at first, and then every `seconds`."""

    def __init__(self, database: Database, seconds: float = 60) -> None:
        self._database, self._seconds, self._due = database, seconds, 0.0

    def __call__(self) -> bool:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + self._seconds
            expire(self._database)
            with self._database.transaction() as db:
                trail.expire_reasons(db)
        return False

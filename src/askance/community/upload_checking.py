"""Working through uploaded lists, a part at a time, on whichever worker is free.

A worker holds a part only for a while, so the parts of one that has died go to the others.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from datetime import timedelta
from typing import Any

from sqlalchemy import Update, select, update

from askance.community import background, uploads
from askance.sites import Problem, Query, Report
from askance.sites.presenting import CSV_COLUMNS, flat_record
from askance.store.database import Database
from askance.store.tables.base import now
from askance.store.tables.uploads import UploadPart

CheckAll = Callable[[Sequence[Query | Problem]], Iterable[Report | Problem]]
HELD_FOR, MOST_TRIES = timedelta(minutes=1), 3
_GIVEN_UP = "The service failed to check this row. Upload it again."


def in_background(
    database: Database, check_all: CheckAll
) -> AbstractContextManager[background.Wake]:
    """The worker that takes an upload wakes its own checker. The others join within a second."""

    def step() -> bool:
        with database.transaction() as db:
            uploads.remove_expired(db)
        return check_next_part(database, check_all)

    return background.repeating("Lists", step)


def check_next_part(database: Database, check_all: CheckAll) -> bool:
    """Whether there was one. Lists take turns, so a short one does not wait for a long one."""
    is_free = ~UploadPart.done & (UploadPart.free_from <= now())
    with database.transaction() as db:
        part = db.scalar(select(UploadPart).where(is_free).order_by(UploadPart.position).limit(1))
        if not part:
            return False
        claim = _change(part).where(is_free)
        claim = claim.values(free_from=now() + HELD_FOR, tries=UploadPart.tries + 1)
        tries = db.scalar(claim.returning(UploadPart.tries))
    if not tries:  # Another worker was quicker.
        return True
    queries = list(map(_query, part.records))
    results = map(_given_up, queries) if tries > MOST_TRIES else check_all(queries)
    records = [
        row.get("kept", {}) | _kept(result)
        for row, result in zip(part.records, results, strict=True)
    ]
    outcomes = Counter(record["verdict"] for record in records)
    with database.transaction() as db:
        db.execute(_change(part).values(done=True, records=records, outcomes=outcomes))
    return True


def _change(part: UploadPart) -> Update:
    return (
        update(UploadPart)
        .filter_by(upload_id=part.upload_id, position=part.position, done=False)
        .execution_options(synchronize_session=False)
    )


def _query(record: dict[str, Any]) -> Query | Problem:
    fields = {name: value for name, value in record.items() if name != "kept"}
    return Problem(**fields) if "error" in fields else Query(**fields)


def _given_up(query: Query | Problem) -> Problem:
    """Or a row that kills its worker would go on to kill every other."""
    return query if isinstance(query, Problem) else Problem(query.text, _GIVEN_UP, query.id)


def _kept(result: Report | Problem) -> dict[str, Any]:
    record = flat_record(result)
    return {name: record.get(name) for name in ("id", "why", *CSV_COLUMNS)}

"""A member's uploaded lists. Nobody else sees them, and they are soon deleted."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import Select, delete, insert, select
from sqlalchemy.orm import Session

from askance.community.rates import Rate
from askance.community.upload_reading import Sheet
from askance.errors import AskanceError, Conflict, NotFound
from askance.files.output import csv_file
from askance.sites.presenting import CSV_COLUMNS
from askance.store.tables.accounts import Account
from askance.store.tables.base import now
from askance.store.tables.uploads import Upload, UploadPart

UPLOADS = Rate("uploads", 20, 60)
KEPT_DAYS, MOST_KEPT = 7, 10
PART_ROWS, PAGE_ROWS = 25, 100


def add(db: Session, owner: Account, name: str, sheet: Sheet) -> Upload:
    if len(of_owner(db, owner)) >= MOST_KEPT:
        raise AskanceError(f"You can keep {MOST_KEPT} lists at a time. Delete one first.")
    upload = Upload(
        owner_id=owner.id,
        name=name,
        rows=len(sheet.records),
        has_ids=sheet.has_ids,
        facts=sheet.facts,
        columns=list(sheet.columns),
        notices=sheet.notices,
        expires=now() + timedelta(days=KEPT_DAYS),
    )
    db.add(upload)
    db.flush()
    parts = [
        {"upload_id": upload.id, "position": at, "records": sheet.records[at : at + PART_ROWS]}
        for at in range(0, upload.rows, PART_ROWS)
    ]
    db.execute(insert(UploadPart), parts)
    return upload


def of_owner(db: Session, owner: Account) -> Sequence[Upload]:
    return db.scalars(_owned(owner).order_by(Upload.id.desc())).all()


def get(db: Session, owner: Account, upload_id: int) -> Upload:
    if upload := db.scalar(_owned(owner).where(Upload.id == upload_id)):
        return upload
    raise NotFound(f"You have no such list. A list is deleted after {KEPT_DAYS} days.")


def remove(db: Session, owner: Account, upload_id: int) -> None:
    db.delete(get(db, owner, upload_id))


def remove_expired(db: Session) -> None:
    expired = Upload.expires <= now()
    if db.scalar(select(Upload.id).where(expired).limit(1)):  # Even a vain delete takes a lock.
        db.execute(delete(Upload).where(expired))


def outcomes(db: Session, upload: Upload) -> Counter[str]:
    """The rows that have been checked, by verdict."""
    each = db.scalars(select(UploadPart.outcomes).where(UploadPart.upload_id == upload.id))
    return sum(map(Counter, each), Counter[str]())


def results(db: Session, upload: Upload) -> list[dict[str, Any]]:
    """Those so far, in the file's order."""
    parts = select(UploadPart.records).where(UploadPart.upload_id == upload.id, UploadPart.done)
    return [record for part in db.scalars(parts.order_by(UploadPart.position)) for record in part]


def as_csv(db: Session, upload: Upload) -> bytes:
    if len(records := results(db, upload)) < upload.rows:
        raise Conflict("The list is still being checked.")
    return csv_file(["id"] * upload.has_ids + [*CSV_COLUMNS, *upload.columns], records)


def _owned(owner: Account) -> Select[Upload]:
    return select(Upload).where(Upload.owner_id == owner.id, Upload.expires > now())

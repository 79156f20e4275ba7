"""Writers' corrections of their notes' concepts, as labels for retraining."""

from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from askance.concepts.labelling.legend import digest
from askance.store.tables.accounts import Account, Role
from askance.store.tables.base import now
from askance.store.tables.notes import Note

LEAST_AGE = timedelta(days=30)


class Labelled(NamedTuple):
    id: int
    text: str
    concepts: list[str] | None  # None: unlabelled.


def labelled_notes(db: Session, *, unlabelled: bool = False) -> Iterator[Labelled]:
    """Public notes whose concepts were confirmed by a writer of standing, each text once.

    With `unlabelled`, the other public notes follow, without their concepts.
    """
    censured = set(db.scalars(select(Note.author_id).where(Note.hidden).distinct()))

    def has_standing(account: Account) -> bool:
        is_settled = now() - account.created >= LEAST_AGE and account.id not in censured
        return not account.suspended and (is_settled or account.has_role(Role.EXPERT))

    public = select(Note).where(~Note.private, ~Note.hidden).order_by(Note.id.desc())
    public, seen = public.execution_options(yield_per=1000), set[str]()
    for note in db.scalars(public.where(Note.confirmed)):
        if has_standing(note.author) and (key := digest(note.text)) not in seen:
            seen.add(key)
            yield Labelled(note.id, note.text, sorted(note.concepts))
    for note in db.scalars(public) if unlabelled else ():
        if (key := digest(note.text)) not in seen:
            seen.add(key)
            yield Labelled(note.id, note.text, None)

"""Writers' corrections of their notes' concepts, as labels for retraining."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from askance.community.standing import established
from askance.concepts.labelling.legend import digest
from askance.store.tables.accounts import Account
from askance.store.tables.notes import Note


class Labelled(NamedTuple):
    id: int
    text: str
    concepts: list[str] | None  # None: unlabelled.


def labelled_notes(db: Session, *, unlabelled: bool = False) -> Iterator[Labelled]:
    """Public notes whose concepts were confirmed by an established writer, each text once.

    With `unlabelled`, the other public notes follow, without their concepts.
    """
    writers = select(Account.id).where(established())
    public = select(Note).where(~Note.private, ~Note.hidden).order_by(Note.id.desc())
    public, seen = public.execution_options(yield_per=1000), set[str]()
    for note in db.scalars(public.where(Note.confirmed, Note.author_id.in_(writers))):
        if (key := digest(note.text)) not in seen:
            seen.add(key)
            yield Labelled(note.id, note.text, sorted(note.concepts))
    for note in db.scalars(public) if unlabelled else ():
        if (key := digest(note.text)) not in seen:
            seen.add(key)
            yield Labelled(note.id, note.text, None)

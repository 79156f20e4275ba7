"""Notes on sites. A private one touches nothing but its own row."""

import textwrap
from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from sqlalchemy import ColumnElement, delete, or_, select, update
from sqlalchemy.orm import Session

from askance.community import notices, posts, scores, standing
from askance.community.categories import category_named
from askance.community.posts import shown_to
from askance.community.scorer import Scorer, upheld_at
from askance.concepts import ConceptReader
from askance.errors import AskanceError, Conflict, Forbidden, NotFound
from askance.store.paging import Page, newest
from askance.store.tables.accounts import Account
from askance.store.tables.base import now
from askance.store.tables.moderation import Flag
from askance.store.tables.notes import Note
from askance.store.texts import typed

_LONGEST_EXCERPT = 120


def suggest(reader: ConceptReader, text: str) -> dict[str, str]:
    """The concepts that a text asserts, each with its quote."""
    text = typed(text, "The note", may_be_empty=True)
    return reader.quotes(text) if text else {}


def add(
    db: Session,
    scorer: Scorer,
    author: Account,
    site: str,
    text: str,
    category: str | None = None,
    private: bool = False,
    concepts: Collection[str] | None = None,
    confirmed: bool = True,
) -> Note:
    """`concepts` are those that the writer settled on, or None if they did not go over them.

    They are not `confirmed` if the writer corrected some, but did not go over the final set.
    """
    site, text = scorer.subject(site), typed(text, "The note")
    note = Note(
        site=site,
        author_id=author.id,
        text=text,
        category=category_named(category) if category else None,
        private=private,
        **_reading(scorer.reader, text, concepts, confirmed),
    )
    with nullcontext() if private else scores.changing(db, scorer, author, site):
        db.add(note)
        db.flush()
    return note


def repeat_of(db: Session, author: Account, site: str, text: str, private: bool) -> Note | None:
    """`site` is a subject. The same words after an upheld appeal are a new report."""
    since = [Note.created > upheld] if (upheld := upheld_at(db, site)) else []
    return posts.repeat_of(db, Note, author, text, *since, site=site, private=private)


def edit(
    db: Session,
    scorer: Scorer,
    author: Account,
    note_id: int,
    text: str | None = None,
    category: str | None = None,
    private: bool | None = None,
    concepts: Collection[str] | None = None,
    confirmed: bool = True,
) -> Note:
    """What is None stays, and an empty category is none. The note keeps its date and its place.

    A new text with no `concepts` is read afresh, less those that its writer had struck out.
    """
    note, reader = own(db, author, note_id), scorer.reader
    text = note.text if text is None else typed(text, "The note")
    wanted: dict[str, Any] = {} if private is None else {"private": private}
    if category is not None:
        wanted["category"] = category_named(category) if category else None
    if concepts is None and text != note.text:
        struck_out = set(note.suggested) - note.concepts.keys()
        concepts, confirmed = [c for c in suggest(reader, text) if c not in struck_out], False
    if concepts is not None:
        is_same = text == note.text and set(concepts) == note.concepts.keys()
        if not is_same or (confirmed and not note.confirmed):
            wanted |= {"text": text, **_reading(reader, text, concepts, confirmed)}
    if all(getattr(note, name) == value for name, value in wanted.items()):
        return note
    is_public = not (note.private and wanted.get("private", True))
    with _changing(db, scorer, note, is_public):
        _lock(db, note, is_public)
        if note.hidden and private:
            raise Conflict("A moderator has hidden this note, so it cannot be made private.")
        _record_before_edit(db, note, text, bool(private))
        for name, value in wanted.items():
            setattr(note, name, value)
        note.edited = now()
        db.flush()
    return note


def remove(db: Session, scorer: Scorer, author: Account, note_id: int) -> Note:
    note = own(db, author, note_id)
    with _changing(db, scorer, note, is_public := not note.private):
        _lock(db, note, is_public)
        db.execute(delete(Note).filter_by(id=note.id))
    return note


def get(db: Session, viewer: Account | None, note_id: int) -> Note:
    if note := db.scalar(select(Note).where(Note.id == note_id, *_seen_by(viewer))):
        return note
    raise NotFound("There is no such note.")


def own(db: Session, author: Account, note_id: int) -> Note:
    """Only its writer changes a note. A moderator hides it."""
    note = get(db, author, note_id)
    if note.author_id != author.id:
        raise Forbidden("Only its writer can edit or delete a note.")
    return note


def by_author(db: Session, author: Account, before: int | None = None) -> Page[Note]:
    return newest(db, select(Note).filter_by(author_id=author.id), Note.id, before)


def for_site(
    db: Session, site: str, viewer: Account | None = None, before: int | None = None
) -> Page[Note]:
    """The public notes under a subject, and the viewer's own."""
    return newest(db, select(Note).where(Note.site == site, *_seen_by(viewer)), Note.id, before)


def set_hidden(db: Session, note: Note, hidden: bool) -> None:
    scores.evidence_changed(db, [note.site])
    _lock(db, note, True)
    if note.private:
        raise NotFound("There is no such note.")
    note.hidden = hidden
    standing.count_hidden(db, note.site, note.author_id)


def _seen_by(viewer: Account | None) -> list[ColumnElement[bool]]:
    is_open = or_(~Note.private, Note.author_id == viewer.id) if viewer else ~Note.private
    return [is_open, shown_to(Note, viewer)]


def _reading(
    reader: ConceptReader, text: str, concepts: Collection[str] | None, confirmed: bool
) -> dict[str, Any]:
    """The columns that hold what a note says."""
    quotes = suggested = suggest(reader, text)
    if concepts is not None:
        if unknown := sorted(set(concepts) - reader.concepts.keys()):
            raise AskanceError(f"There is no concept {unknown[0][:60]!r}.")
        excerpt = textwrap.wrap(text, _LONGEST_EXCERPT)
        opening = excerpt[0] + "…" * (len(excerpt) > 1)
        quotes = {name: suggested.get(name, opening) for name in concepts}
    confirmed &= concepts is not None
    return {"concepts": quotes, "suggested": list(suggested), "confirmed": confirmed}


def _changing(
    db: Session, scorer: Scorer, note: Note, is_public: bool
) -> AbstractContextManager[None]:
    return scores.changing(db, scorer, note.author, note.site) if is_public else nullcontext()


def _lock(db: Session, note: Note, holds_site: bool) -> None:
    """Takes the note's row, which comes after its site's, and reads it as it is now."""
    same = update(Note).filter_by(id=note.id).values(hidden=Note.hidden).returning(Note.id)
    if not db.scalar(same.execution_options(synchronize_session=False)):
        raise NotFound("There is no such note.")
    db.refresh(note)
    if not (note.private or holds_site):
        raise Conflict("The note was made public meanwhile, and nothing was changed. Try again.")


def _record_before_edit(db: Session, note: Note, text: str, goes_private: bool) -> None:
    """So that an edit neither earns standing nor slips out from under a report."""
    if note.first_concepts is None:
        note.first_concepts, note.first_private = list(note.concepts), note.private
    note.was_private |= note.private or goes_private
    is_reported = db.scalar(select(Flag.id).filter_by(note_id=note.id, waiting=True).limit(1))
    if is_reported and text != note.text and note.reported_text is None:
        note.reported_text = note.text
    if goes_private:
        notices.withdraw(db, note)

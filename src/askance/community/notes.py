"""Notes on sites. A private one touches nothing but its own row."""

import textwrap
from collections.abc import Collection
from contextlib import nullcontext

from sqlalchemy import delete, or_, select
from sqlalchemy.orm import Session

from askance.community import scores, standing
from askance.community.categories import category_named
from askance.community.posts import shown_to
from askance.community.scorer import Scorer
from askance.concepts import ConceptReader
from askance.errors import AskanceError, Forbidden, NotFound
from askance.store.paging import Page, newest
from askance.store.tables.accounts import Account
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
    quotes = suggested = suggest(scorer.reader, text)
    if concepts is not None:
        if unknown := sorted(set(concepts) - scorer.reader.concepts.keys()):
            raise AskanceError(f"There is no concept {unknown[0][:60]!r}.")
        excerpt = textwrap.wrap(text, _LONGEST_EXCERPT)
        opening = excerpt[0] + "…" * (len(excerpt) > 1)
        quotes = {name: suggested.get(name, opening) for name in concepts}
    note = Note(
        site=site,
        author_id=author.id,
        text=text,
        category=category_named(category) if category else None,
        private=private,
        concepts=quotes,
        suggested=list(suggested),
        confirmed=confirmed and concepts is not None,
    )
    with nullcontext() if private else scores.changing(db, scorer, author, site):
        db.add(note)
        db.flush()
    return note


def remove(db: Session, scorer: Scorer, author: Account, note_id: int) -> Note:
    """Only its writer deletes a note. A moderator hides it."""
    note = db.get(Note, note_id)
    if not note or (note.author_id != author.id and (note.private or note.hidden)):
        raise NotFound("There is no such note.")
    if note.author_id != author.id:
        raise Forbidden("Only its writer can delete a note.")
    with nullcontext() if note.private else scores.changing(db, scorer, author, note.site):
        db.execute(delete(Note).filter_by(id=note.id))
    return note


def for_site(
    db: Session, site: str, viewer: Account | None = None, before: int | None = None
) -> Page[Note]:
    """The public notes under a subject, and the viewer's own."""
    is_open = or_(~Note.private, Note.author_id == viewer.id) if viewer else ~Note.private
    query = select(Note).where(Note.site == site, is_open, shown_to(Note, viewer))
    return newest(db, query, Note.id, before)


def set_hidden(db: Session, note: Note, hidden: bool) -> None:
    if note.private:
        raise NotFound("There is no such note.")
    scores.evidence_changed(db, [note.site])
    note.hidden = hidden
    standing.count_hidden(db, note.site, note.author_id)

"""One's own notes: listing, editing and deleting them."""

from typing import Annotated, Any, Self
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel

from askance.community import notes
from askance.community.categories import CATEGORIES
from askance.community.scorer import Scorer
from askance.errors import AskanceError, NotFound, NotSignedIn
from askance.server.access import Before, Db, Id, Member, Scoring, SignedIn, Typed, Visitor
from askance.server.rendering import render, see
from askance.store.tables.notes import Note

router = APIRouter()


class NoteForm(BaseModel):
    site: str = ""
    text: str = ""
    category: str = ""
    private: bool = False
    added: list[str] = []
    removed: list[str] = []
    kept: list[str] = []  # The concepts that were ticked when the form was sent.
    accepted: bool = False

    @classmethod
    def of(cls, note: Note) -> Self:
        return cls(
            text=note.text,
            category=note.category or "",
            private=note.private,
            added=[name for name in note.concepts if name not in note.suggested],
            removed=[name for name in note.suggested if name not in note.concepts],
        )

    def content(self, scorer: Scorer) -> dict[str, Any]:
        """The arguments of `notes.add` and `notes.edit`."""
        found = notes.suggest(scorer.reader, self.text)
        concepts = [name for name in (*found, *self.added) if name not in self.removed]
        # The form may have been sent before the concepts of its last words were shown.
        confirmed = self.accepted and set(concepts) == set(self.kept)
        given = self.model_dump(include={"text", "category", "private"})
        return given | {"concepts": concepts, "confirmed": confirmed}


def site_path(site: str) -> str:
    return f"/site?{urlencode({'site': site})}"


def back_to_site(site: str, part: str, draft: str) -> Response:
    """Without scripts, a site's other buttons send the half-written note along. 307 has the browser
    send it once more, to the page that shows it again."""
    return RedirectResponse(f"{site_path(site)}#{part}", 307 if draft.strip() else 303)


@router.get("/notes")
def own_notes_page(request: Request, db: Db, author: SignedIn, before: Before = None) -> Response:
    return render(request, "notes/own.html", notes=notes.by_author(db, author, before))


@router.get("/notes/{note_id}")
def note_link(db: Db, visitor: Visitor, note_id: Id) -> Response:
    """To the page of its site's notes that has it."""
    try:
        note = notes.get(db, visitor, note_id)
    except NotFound:
        if visitor:
            raise
        raise NotSignedIn("Sign in first.") from None  # Its writer may have come from a mail.
    is_recent = note in notes.for_site(db, note.site, visitor).items
    return see(
        f"{site_path(note.site)}{'' if is_recent else f'&before={note.id + 1}'}#note-{note.id}"
    )


@router.get("/notes/{note_id}/edit")
def edit_note_page(
    request: Request, db: Db, author: Member, scorer: Scoring, note_id: Id
) -> Response:
    note = notes.own(db, author, note_id)
    return _editor(request, scorer, note, NoteForm.of(note))


@router.post("/notes/{note_id}/edit")
def edit_note_form(
    request: Request,
    db: Db,
    author: Member,
    scorer: Scoring,
    note_id: Id,
    form: Annotated[NoteForm, Form()],
) -> Response:
    note = notes.own(db, author, note_id)
    try:
        notes.edit(db, scorer, author, note_id, **form.content(scorer))
    except AskanceError as error:
        return _editor(request, scorer, note, form, error)
    return note_link(db, author, note_id)


@router.post("/site/notes/{note_id}/delete")
def delete_note_form(
    db: Db, author: SignedIn, scorer: Scoring, note_id: Id, site: Typed = "", text: Typed = ""
) -> Response:
    notes.remove(db, scorer, author, note_id)
    return back_to_site(site, "notes", text) if site else see("/notes")


def _editor(
    request: Request, scorer: Scorer, note: Note, draft: NoteForm, error: AskanceError | None = None
) -> Response:
    choices = {"concepts": scorer.reader.concepts, "categories": CATEGORIES}
    return render(request, "notes/edit.html", error, note=note, draft=draft, **choices)

"""Notes, their concepts and categories, ratings, and the standing that weighs them."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, BeforeValidator, Field

from askance.community import accounts, notes, ratings, scores, standing
from askance.community.categories import CATEGORIES, category_named
from askance.server.access import Admin, Before, Db, Id, Member, Scoring, SignedIn, Visitor
from askance.server.api.checks import SiteText
from askance.server.api.replies import Paged, Written
from askance.store.tables.notes import Note
from askance.store.texts import LONGEST_TEXT

router = APIRouter(tags=["notes"])


class KnownConcept(BaseModel):
    id: str
    label: str


class FoundConcept(KnownConcept):
    quote: str


class Draft(BaseModel):
    text: str = Field(max_length=2 * LONGEST_TEXT)  # `typed` counts a line break as one.


class Reading(BaseModel):
    concepts: list[FoundConcept]


class NoteCategory(BaseModel):
    id: str
    label: str
    group: str


class NewNote(Draft, extra="forbid"):  # A misspelt `private` must not publish a note.
    site: str = Field(examples=["shop.example"])
    category: str | None = None
    private: bool = False
    concepts: list[str] | None = Field(
        None, max_length=200, description="All that the note says, if its writer went over them."
    )

    def is_labelled_as(self, note: Note) -> bool:
        category = category_named(self.category) if self.category else None
        concepts = None if self.concepts is None else set(self.concepts)
        confirmed = set(note.concepts) if note.confirmed else None
        return (category, concepts) == (note.category, confirmed)


class NoteChanges(BaseModel, extra="forbid"):
    """What is left out stays as it is."""

    text: str | None = Field(None, max_length=2 * LONGEST_TEXT)
    category: str | None = Field(None, description="Null takes it off.")
    private: bool | None = None
    concepts: list[str] | None = Field(
        None, max_length=200, description="Without them, a new text is read afresh."
    )


class ShownNote(Written):
    site: str
    category: str | None
    private: bool
    concepts: Annotated[list[str], BeforeValidator(list)]
    confirmed: bool
    edited: datetime | None


class NewRating(BaseModel):
    site: str = Field(examples=["shop.example"])
    stars: int | None = Field(ge=1, le=5, strict=True, description="Null withdraws the rating.")


class Standing(BaseModel):
    weight: float
    established: bool
    vouched: bool
    record: int


class Vouching(BaseModel):
    name: str
    vouched: bool = True


@router.get("/concepts")
async def list_concepts(scorer: Scoring) -> list[KnownConcept]:
    return [KnownConcept(id=each.id, label=each.label) for each in scorer.reader.concepts.values()]


@router.post("/concepts/read")
def read_concepts(scorer: Scoring, draft: Draft) -> Reading:
    """What a draft asserts. Nothing is stored."""
    found, known = notes.suggest(scorer.reader, draft.text), scorer.reader.concepts
    return Reading(
        concepts=[FoundConcept(id=c, label=known[c].label, quote=q) for c, q in found.items()]
    )


@router.get("/categories")
async def list_categories() -> list[NoteCategory]:
    return [NoteCategory(id=name, label=name, group=c.group) for name, c in CATEGORIES.items()]


@router.get("/notes")
def list_notes(
    db: Db, scorer: Scoring, viewer: Visitor, site: SiteText, before: Before = None
) -> Paged[ShownNote]:
    """A site's public notes and the caller's private ones, the newest first."""
    page = notes.for_site(db, scorer.subject(site), viewer, before)
    return Paged[ShownNote].model_validate(page)


@router.post("/notes", status_code=201)
def add_note(db: Db, scorer: Scoring, author: Member, note: NewNote) -> ShownNote:
    """Sent again within an hour, it gives the same note."""
    earlier = notes.repeat_of(db, author, scorer.subject(note.site), note.text, note.private)
    if earlier and note.is_labelled_as(earlier):
        return ShownNote.model_validate(earlier)
    return ShownNote.model_validate(notes.add(db, scorer, author, **note.model_dump()))


@router.get("/me/notes")
def list_own_notes(db: Db, author: SignedIn, before: Before = None) -> Paged[ShownNote]:
    """On every site, the newest first."""
    return Paged[ShownNote].model_validate(notes.by_author(db, author, before))


@router.patch("/notes/{note_id}")
def edit_note(
    db: Db, scorer: Scoring, author: Member, note_id: Id, changes: NoteChanges
) -> ShownNote:
    """A hidden note stays hidden."""
    sent = changes.model_dump(exclude_unset=True)
    if "category" in sent:
        sent["category"] = changes.category or ""
    return ShownNote.model_validate(notes.edit(db, scorer, author, note_id, **sent))


@router.delete("/notes/{note_id}", status_code=204)
def delete_note(db: Db, scorer: Scoring, author: SignedIn, note_id: Id) -> None:
    notes.remove(db, scorer, author, note_id)


@router.get("/ratings")
def site_ratings(db: Db, scorer: Scoring, viewer: Visitor, site: SiteText) -> ratings.Summary:
    return ratings.summary(db, scorer.subject(site), viewer)


@router.put("/ratings")
def rate_site(db: Db, scorer: Scoring, author: Member, rating: NewRating) -> ratings.Summary:
    return ratings.summary(db, ratings.rate(db, scorer, author, rating.site, rating.stars), author)


@router.get("/standing")
def own_standing(db: Db, account: SignedIn) -> Standing:
    """How far the caller's notes count."""
    return Standing(
        weight=round(standing.weight(db, account), 2),
        established=standing.is_established(db, account),
        vouched=account.vouched,
        record=standing.records(db, [account.id]).get(account.id, 0),
    )


@router.put("/standing")
def vouch_for_member(db: Db, admin: Admin, vouching: Vouching) -> Standing:
    """Makes a member's notes count in full, or takes that back."""
    member = accounts.named(db, vouching.name)
    scores.vouch(db, admin, member, vouching.vouched)
    return own_standing(db, member)

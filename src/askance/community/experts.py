"""Who knows about what, going by their record in each concept (thesis 6.2.1).

Every point is given by an established member to someone else, so new accounts can earn points but
have none to give each other.
"""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from askance.community import background, posts, standing
from askance.store.database import Database
from askance.store.paging import Page, newest
from askance.store.tables.accounts import Account, Role
from askance.store.tables.notes import Note
from askance.store.tables.questions import Answer, Question

LEAST_POINTS, MOST_FROM_ONE, MOST_SHOWN = 2, 3, 10
_EARLY_VOICES, _EARLY_NOTES = 3, 20
_FULL_POINT_CONCEPTS = 3  # A text with more shares its points out, so naming them all gains little.
_LATEST = 20_000  # How many established members' notes, and helpful answers, are looked at.
_SMALL, _KEPT_SECONDS = 500, 600
_Records = dict[str, dict[int, tuple[float, int, int]]]  # By concept, and then by member.


class _Credit(NamedTuple):
    concept: str
    member: int
    site: str
    giver: int
    points: float
    is_answer: bool


@dataclass
class Expert:
    name: str
    points: float
    notes: int  # That were borne out.
    answers: int  # That helped.


class Experts:
    """One for each worker. A small community's records are always current; a large one's are
    worked out in the background: at the start, and when they are used and ten minutes old."""

    def __init__(self) -> None:
        self._records: _Records = {}
        self._good_until, self._is_wanted = 0.0, True

    def in_background(self, database: Database) -> AbstractContextManager[object]:
        def step() -> bool:
            if self._is_wanted and time.monotonic() >= self._good_until:
                self._is_wanted = False
                with database.session() as db:
                    if _is_large(db):
                        self._records = _records(_credits(db))
                        self._good_until = time.monotonic() + _KEPT_SECONDS
            return False

        return background.repeating("Experts", step)

    def expertise(self, db: Session, account: Account) -> list[str]:
        return [concept for concept, each in self._current(db).items() if account.id in each]

    def by_concept(self, db: Session) -> dict[str, list[Expert]]:
        """The foremost in each concept that has any."""
        records = self._current(db)
        leading = {concept: list(each)[: 2 * MOST_SHOWN] for concept, each in records.items()}
        is_wanted = Account.id.in_({member for each in leading.values() for member in each})
        active = select(Account.id, Account.name).where(is_wanted, ~Account.suspended)
        names = dict(db.execute(active).all())
        found = {
            concept: [Expert(names[m], *records[concept][m]) for m in each if m in names]
            for concept, each in leading.items()
        }
        return {concept: each[:MOST_SHOWN] for concept, each in found.items() if each}

    def _current(self, db: Session) -> _Records:
        if _is_large(db):
            self._is_wanted = True
        else:
            self._records = _records(_credits(db))
        return self._records


def appointed(db: Session, before: int | None = None) -> Page[Account]:
    query = select(Account).where(Account.role == Role.EXPERT, ~Account.suspended)
    return newest(db, query, Account.id, before)


_public_notes = select(Note.id).where(~Note.private, ~Note.hidden)


def _is_large(db: Session) -> bool:
    sources = _public_notes, select(Answer.id)
    return any(db.scalar(rows.offset(_SMALL).limit(1)) for rows in sources)


def _credits(db: Session) -> Iterator[_Credit]:
    yield from _borne_out(db)
    yield from _helpful(db)


def _borne_out(db: Session) -> Iterator[_Credit]:
    """For being among the first to say of a site what an established member said afterwards.
    Repeating what one has said already earns nothing."""
    notes = select(Note.id, Note.site, Note.author_id, Note.concepts)
    notes = notes.join(Note.author).where(~Account.suspended, ~Note.hidden)
    public = notes.where(~Note.private)
    members = select(Account.id).where(standing.established()).correlate(None)
    latest = public.where(Note.author_id.in_(members)).order_by(Note.id.desc()).limit(_LATEST)
    established = set(db.scalars(members))
    givers = defaultdict(list)
    for note in db.execute(latest).all()[::-1]:
        for concept in note.concepts:
            givers[note.site, concept].append(note)

    place = func.row_number().over(partition_by=Note.site, order_by=Note.id).label("place")
    sites = select(latest.subquery().c.site)
    earners = notes.add_columns(Note.first_concepts, Note.was_private, place)
    placed = earners.where(posts.written_in_public(), Note.site.in_(sites)).subquery()
    early = select(placed).where(placed.c.place <= _EARLY_NOTES).order_by(placed.c.id)
    voices: dict[tuple[str, str], list[int]] = defaultdict(list)
    for note in db.execute(early).all():
        concepts, staked = posts.earning(note.concepts, note.first_concepts)
        # A concept that was edited out earns nothing, and promotes nobody.
        for concept in sorted(note.first_concepts or concepts):
            earlier = voices[note.site, concept]
            if len(earlier) == _EARLY_VOICES or note.author_id in earlier:
                continue
            if not established.isdisjoint(earlier):
                continue
            earlier.append(note.author_id)
            if note.was_private or concept not in concepts:
                continue
            later = (each.author_id for each in givers[note.site, concept] if each.id > note.id)
            if giver := next((each for each in later if each != note.author_id), None):
                yield _Credit(concept, note.author_id, note.site, giver, _share(staked), False)


def _helpful(db: Session) -> Iterator[_Credit]:
    marked = (
        select(Answer.author_id, Question)
        .join(Answer.question)
        .where(Answer.helpful, ~Answer.hidden, ~Question.hidden)
        .where(Answer.author_id != Question.author_id)
        .where(Question.author.has(standing.established()))
    )
    for member, question in db.execute(marked.order_by(Answer.id.desc()).limit(_LATEST)).all():
        for concept in question.concepts:
            points = _share(len(question.topics))
            yield _Credit(concept, member, question.site, question.author_id, points, True)


def _share(concepts: int) -> float:
    return min(_FULL_POINT_CONCEPTS / concepts, 1)


def _records(credits: Iterator[_Credit]) -> _Records:
    """Each concept's experts, the foremost first, with their points, notes and answers."""
    earned: dict[tuple[str, int], dict[str, _Credit]] = defaultdict(dict)
    for credit in credits:
        earned[credit.concept, credit.member].setdefault(credit.site, credit)  # Once a site.
    found = []
    for (concept, member), by_site in earned.items():
        given: dict[int, float] = defaultdict(float)
        for credit in by_site.values():
            given[credit.giver] += credit.points
        points = round(sum(min(each, MOST_FROM_ONE) for each in given.values()), 1)
        answers = sum(credit.is_answer for credit in by_site.values())
        if points >= LEAST_POINTS:
            found.append((concept, -points, member, len(by_site) - answers, answers))
    records: _Records = defaultdict(dict)
    for concept, points, member, notes, answers in sorted(found):
        records[concept][member] = -points, notes, answers
    return dict(records)

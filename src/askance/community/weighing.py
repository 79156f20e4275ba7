"""From a site's public notes and ratings to weighted voices.

Established and unproven accounts are weighed apart, so nothing that the unproven write, copy or
crowd in can change what an established member's voice weighs.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date, datetime
from itertools import islice
from typing import Any, TypedDict

from sqlalchemy import Row, desc, func, select
from sqlalchemy.orm import Session

from askance.community import standing
from askance.community.categories import CATEGORIES
from askance.concepts import ConceptReader
from askance.sites.address import ANONYMOUS, Address
from askance.sites.comments.source import Comment, group_by_voice
from askance.sites.comments.voices import REPORT, ReadComments, Voice, voice_of
from askance.sites.facts import Facts, Notes, Ratings, as_facts
from askance.sites.listing import Allowance
from askance.store.tables.accounts import Account
from askance.store.tables.base import now
from askance.store.tables.notes import Note, Rating
from askance.text.language import is_english

# All unproven accounts together. Under a half, where the model's weights are linear in voices.
MOST_UNPROVEN = 0.4
# The writers whose notes are weighed: the latest so many. A score levels off at about twenty.
LATEST_ESTABLISHED, LATEST_UNPROVEN, NOTES_EACH = 150, 60, 3
BURST_ESTABLISHED, BURST_UNPROVEN = 5, 1  # Voices on one side in one day that count in full.
# The concepts' weights are for strangers' comments. With this, three established members who say
# no more than "it is a scam" condemn an unknown site.
ESTABLISHED_REPORT = 1.35
_COMPARED = 600  # Characters of each note, in the search for copies.
_DOUBTING_RATINGS = 3
_MOST_STEPS = 12  # Of a link, in the search for an appeal.


class Weighed(TypedDict, total=False):
    """What members say of a site, as `Site.said` holds it."""

    hearing: dict[str, Any]  # The fields of `ReadComments`.
    notes: Notes
    ratings: Ratings
    condemns: bool  # Whether the notes do so with no listing's help.


def weigh(db: Session, site: str, reader: ConceptReader, since: datetime | None = None) -> Weighed:
    """Notes up to `since` are excused."""
    established, unproven = (_latest_notes(db, site, each, since) for each in (True, False))
    records = standing.records(db, {note.author_id for note in unproven})
    weights = {
        note.author_id: standing.unproven_weight(note.joined, records.get(note.author_id, 0))
        for note in unproven
    }
    proven, others = _voices(established, reader), _voices(unproven, reader, weights)
    damped = map(_as_established, _without_bursts(proven, BURST_ESTABLISHED))
    voices = [*damped, *_capped(_without_bursts(others, BURST_UNPROVEN))]
    bursts = Counter(map(_day_and_side, proven)).values()
    in_bursts = sum(max(size - BURST_ESTABLISHED, 0) for size in bursts)
    total = len(established) + len(unproven)
    said = Weighed()
    if total:
        read = ReadComments(voices, total, 0, in_bursts + len(others))
        said["hearing"] = read._asdict()
        public = select(func.count()).select_from(Note)
        public = public.filter_by(site=site, private=False, hidden=False)
        said["notes"] = {"public": db.scalar(public) or 0, "weighed": total}
    if ratings := _ratings(db, site):
        said["ratings"] = ratings
    return said


def facts_of(said: Weighed, allowance: Allowance | None = None) -> Facts:
    """An appeal ends for as long as the notes that came after it condemn the site."""
    standing_appeal = None if said.get("condemns") else allowance
    facts = as_facts({**said, "allowed": standing_appeal, "hearing": None, "condemns": None})
    if read := said.get("hearing"):
        voices = [Voice(*each) for each in read["voices"]]
        facts["read_notes"] = ReadComments(**read)._replace(voices=voices)
    return facts


def subjects_for(address: Address) -> list[str]:
    """Its own and then, as a listed link covers longer ones, the shorter links that it extends."""
    subject = address.subject
    steps = re.finditer("[/?&]", subject if address.kind in ANONYMOUS else "")
    ends = [step.start() for step in islice(steps, 1, _MOST_STEPS)]
    return [subject, *(subject[:end] for end in reversed(ends))]


def facts_for(address: Address, known: Callable[[str], Facts | None]) -> Facts:
    """`known` gives the `facts_of` a subject."""
    own, *shorter = (known(subject) or Facts() for subject in subjects_for(address))
    allowance = next((each["allowed"] for each in shorter if "allowed" in each), None)
    if allowance and "allowed" not in own:
        return own | {"allowed": allowance | {"of_shorter_link": True}}
    return own


def _latest_notes(
    db: Session, site: str, established: bool, since: datetime | None
) -> Sequence[Row[Any]]:
    """The last few notes of each of the latest writers, the oldest first."""
    is_public = [Note.site == site, ~Note.private, ~Note.hidden]
    is_public += [Note.created > since] if since else []
    is_established = standing.established()
    last = select(Note.author_id, func.max(Note.id).label("id")).where(*is_public)
    writers = last.group_by(Note.author_id).order_by(desc("id")).subquery()
    chosen = db.scalars(
        select(Account.id)
        .join(writers, writers.c.author_id == Account.id)
        .where(is_established if established else ~is_established & ~Account.suspended)
        .order_by(writers.c.id.desc())
        .limit(LATEST_ESTABLISHED if established else LATEST_UNPROVEN)
    ).all()
    if not chosen:
        return []
    place = func.row_number().over(partition_by=Note.author_id, order_by=Note.id.desc())
    placed = select(Note.id, place.label("place")).where(*is_public, Note.author_id.in_(chosen))
    ranked = placed.subquery()
    return db.execute(
        select(Note.author_id, Note.category, Note.concepts, Note.suggested, Note.created)
        .add_columns(Note.confirmed, func.substr(Note.text, 1, _COMPARED).label("text"))
        .add_columns(Account.created.label("joined"))
        .join(Note.author)
        .where(Note.id.in_(select(ranked.c.id).where(ranked.c.place <= NOTES_EACH)))
        .order_by(Note.id)
    ).all()


def _voices(
    notes: Sequence[Row[Any]], reader: ConceptReader, weights: Mapping[int, float] | None = None
) -> list[tuple[date, Voice]]:
    """Each voice with its day. Writers are established, unless they have `weights`."""
    asserted: dict[Comment, dict[str, str]] = {}
    concepts = reader.concepts
    for note in notes:
        quotes = {name: quote for name, quote in _asserted(note).items() if name in concepts}
        if not (quotes or note.suggested or note.confirmed or is_english(note.text)):
            quotes = reader.quotes(note.text)  # An older database holds such notes unread.
        comment = Comment("", note.text, date=note.created.date(), author=str(note.author_id))
        asserted.setdefault(comment, {}).update(quotes)
    voices, today = [], now().date()
    for group in group_by_voice(list(asserted), known_authors=weights is None):
        quotes = {name: quote for each in group[::-1] for name, quote in asserted[each].items()}
        day = max(comment.date or today for comment in group)
        voice = voice_of(quotes, concepts, (today - day).days)
        weight = max(weights[int(comment.author)] for comment in group) if weights else 1.0
        voices.append((day, voice._replace(weight=voice.weight * weight)))
    return voices


def _asserted(note: Row[Any]) -> dict[str, str]:
    """A category asserts its concept, unless the writer struck that concept out."""
    implied = CATEGORIES[note.category].concept if note.category in CATEGORIES else None
    if implied and implied not in note.suggested:
        return {implied: note.category, **note.concepts}
    return dict(note.concepts)


def _day_and_side(dated: tuple[date, Voice]) -> tuple[date, bool]:
    return dated[0], dated[1].gravity > 0


def _without_bursts(voices: list[tuple[date, Voice]], in_full: int) -> Iterator[Voice]:
    """The gravest come first, so that a flood of mild complaints takes nothing from them."""
    places: Counter[tuple[date, bool]] = Counter()
    for day, voice in sorted(voices, key=lambda dated: -dated[1].gravity):
        places[burst := _day_and_side((day, voice))] += 1
        yield voice._replace(weight=voice.weight * min(in_full / places[burst], 1))


def _as_established(voice: Voice) -> Voice:
    factor = ESTABLISHED_REPORT if voice.gravity >= REPORT else 1
    return voice._replace(gravities={name: factor * g for name, g in voice.gravities.items()})


def _capped(gravest_first: Iterator[Voice]) -> Iterator[Voice]:
    """Praise from the unproven is shown and not weighed: it is what a scammer would forge."""
    left = MOST_UNPROVEN
    for voice in gravest_first:
        weight = min(voice.weight, left) if voice.gravity > 0 else 0.0
        left -= weight
        yield voice._replace(weight=weight, is_proven=False)


def _ratings(db: Session, site: str) -> Ratings | None:
    is_established = standing.established().label("is_established")
    rated = select(is_established, Rating.stars).join_from(Rating, Account)
    each = rated.where(Rating.site == site, ~Account.suspended).subquery()
    rows = db.execute(select(each, func.count()).group_by(*each.c)).all()
    if not (count := sum(n for _, _, n in rows)):
        return None
    trusted = sum(n for is_trusted, _, n in rows if is_trusted)
    lean = sum(n * (3 - stars) / 2 for is_trusted, stars, n in rows if is_trusted)
    doubt = sum(n * max(3 - stars, 0) / 2 for is_trusted, stars, n in rows if not is_trusted)
    lean += min(standing.FRESH * doubt, MOST_UNPROVEN)
    mean = sum(n * stars for _, stars, n in rows) / count
    return Ratings(
        count=count, mean=round(mean, 2), lean=round(lean / (trusted + _DOUBTING_RATINGS), 3)
    )

"""How far an account's word counts (thesis 6.2.2).

Trust starts with the host, who vouches for members. Only they can bear out another's report, so
neither waiting nor agreeing with each other makes accounts established.
"""

from collections.abc import Collection, Mapping
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, delete, exists, func, or_, select, update
from sqlalchemy.orm import Session

from askance.community import posts
from askance.concepts import Concept
from askance.store.tables.accounts import Account, Role
from askance.store.tables.base import now
from askance.store.tables.notes import Merit, Note, Site

LEAST_DAYS, LEAST_RECORD = 30, 3
BORNE_OUT, HIDDEN = 1, -2  # Points, each at most once for a site.
FRESH, FOR_AGE, FOR_RECORD = 0.15, 0.1, 0.1  # An unproven account's weight is the sum of these.
_FULL_AGE = timedelta(days=90)
_SERIOUS = 1.0  # The weight of a concept that it is a merit to report.
_MOST_CONCEPTS = 5  # A note that charges a site with everything is bound to be borne out.
_LATEST = 200


def is_trusted() -> ColumnElement[bool]:
    return ~Account.suspended & or_(Account.vouched, Account.role != Role.MEMBER)


def established() -> ColumnElement[bool]:
    """The condition on `Account` that the established meet, and no others."""
    is_own = Merit.author_id == Account.id
    record = select(func.coalesce(func.sum(Merit.points), 0)).where(is_own).scalar_subquery()
    # Most accounts have no points, which PostgreSQL can find for all of them at once.
    has_record = exists().where(is_own) & (record >= LEAST_RECORD)
    is_old = Account.created <= now() - timedelta(days=LEAST_DAYS)
    return is_trusted() | (~Account.suspended & is_old & has_record)


def is_established(db: Session, account: Account) -> bool:
    return bool(db.scalar(select(Account.id).filter_by(id=account.id).where(established())))


def weight(db: Session, account: Account) -> float:
    """From 0 to 1."""
    if account.suspended:
        return 0.0
    if is_established(db, account):
        return 1.0
    return unproven_weight(account.created, records(db, [account.id]).get(account.id, 0))


def unproven_weight(created: datetime, record: int) -> float:
    earned = FRESH + FOR_AGE * min(max((now() - created) / _FULL_AGE, 0), 1)
    if record < 0:
        return float(earned * 2.0 ** (record / -HIDDEN))
    return earned + FOR_RECORD * min(record / LEAST_RECORD, 1)


def records(db: Session, accounts: Collection[int]) -> dict[int, int]:
    query = select(Merit.author_id, func.sum(Merit.points)).where(Merit.author_id.in_(accounts))
    return {row[0]: row[1] for row in db.execute(query.group_by(Merit.author_id))}


def credit_first_report(db: Session, site: str, concepts: Mapping[str, Concept]) -> None:
    """A site's first note earns a point if a trusted member later makes the same serious charge."""
    public = select(Note.id, Note.author_id, Note.concepts).where(Note.site == site, ~Note.private)
    placed = select(Note.id, Note.author_id, Note.concepts, Note.first_concepts)
    placed = placed.add_columns(Note.hidden, Note.was_private).filter_by(site=site)
    placed = placed.where(posts.written_in_public()).order_by(Note.id)
    first, earner = db.execute(placed.limit(1)).first(), None
    if first and not (first.hidden or first.was_private):
        named, staked = posts.earning(first.concepts, first.first_concepts)
        charges = {c for c in named if c in concepts and concepts[c].weight >= _SERIOUS}
        by_trusted = Note.author.has(is_trusted()), Note.author_id != first.author_id
        later = public.where(Note.id > first.id, ~Note.hidden, *by_trusted).order_by(Note.id)
        agreeing = (
            charges & note.concepts.keys() for note in db.execute(later.limit(_LATEST)).all()
        )
        if charges and staked <= _MOST_CONCEPTS and any(agreeing):
            earner = first.author_id
    holder = db.scalar(select(Merit.author_id).filter_by(site=site, points=BORNE_OUT))
    if holder != earner:
        for account in filter(None, (holder, earner)):
            _set_merit(db, site, account, BORNE_OUT, account == earner)


def count_hidden(db: Session, site: str, account: int) -> None:
    """The mark is apart from the note, so that deleting a hidden note does not clear it."""
    hidden = select(Note.id).filter_by(site=site, author_id=account, private=False, hidden=True)
    _set_merit(db, site, account, HIDDEN, bool(db.scalar(hidden.limit(1))))


def _set_merit(db: Session, site: str, account: int, points: int, is_held: bool) -> None:
    db.execute(delete(Merit).filter_by(site=site, author_id=account, points=points))
    if is_held:
        db.add(Merit(site=site, author_id=account, points=points))
    # To wait here for another site's lock could deadlock. That site is due within a day anyway.
    written_on = select(Note.site).filter_by(author_id=account, private=False)
    others = select(Site.name).where(Site.name.in_(written_on), Site.name != site)
    is_free = Site.name.in_(others.with_for_update(skip_locked=True))
    stale = update(Site).where(is_free).values(due=now(), revision=Site.revision + 1)
    db.execute(stale.execution_options(synchronize_session=False))

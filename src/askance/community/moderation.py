"""Reports, and what a moderator may do. Every act has a reason, and is in the audit trail."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from sqlalchemy import ColumnElement, func, select, update
from sqlalchemy.orm import Session, joinedload

from askance.community import accounts, audit, notes, notices, posts, scores, standing
from askance.community.posts import Kind, Post
from askance.community.rates import Rate
from askance.errors import AskanceError, Conflict, Forbidden
from askance.store.paging import PAGE_SIZE, Page, newest
from askance.store.tables.accounts import WATCHED, Account, AuditEntry, Role
from askance.store.tables.base import now
from askance.store.tables.moderation import Flag
from askance.store.tables.notes import Note
from askance.store.tables.notices import Event
from askance.store.texts import reason_given

REPORTS = Rate("reports", 60, 60)
BURST_WRITERS, BURST_DAYS, FRESH_DAYS = 5, 2, 7
_REPORTS_SHOWN = 5


class Act(StrEnum):
    HIDE = "hide"
    RESTORE = "restore"
    DISMISS = "dismiss"  # The reports.


@dataclass
class Case:
    kind: Kind
    post: Post
    count: int  # Of the reports that wait.
    reports: Sequence[Flag]  # The first few.

    @property
    def reported_text(self) -> str | None:
        """What was reported, if its writer has changed it since."""
        return self.post.reported_text if isinstance(self.post, Note) else None


@dataclass
class Burst:
    site: str
    writers: int
    notes: int
    latest: int  # A note's id.


def report(db: Session, member: Account, kind: Kind, post_id: int, reason: str) -> None:
    post = posts.get(db, member, kind, post_id)
    if post.author_id == member.id:
        raise AskanceError(f"This is your own {kind}. You can delete it.")
    if post.hidden:
        raise Conflict(f"This {kind} is hidden already.")
    if earlier := report_by(db, member, post):
        if earlier.waiting or not _is_edited_since(post, earlier):
            raise Conflict(f"You have reported this {kind} already.")
        db.delete(earlier)  # It was of other words.
        db.flush()
    db.add(Flag(author=member, reason=reason_given(reason), **{f"{kind}_id": post.id}))


def report_by(db: Session, member: Account, post: Post) -> Flag | None:
    return db.scalar(select(Flag).where(_on(Kind.of(post), post), Flag.author_id == member.id))


def reported(db: Session, moderator: Account, before: int | None = None) -> Page[Case]:
    """Each text once, however many have reported it."""
    firsts = select(func.min(Flag.id)).where(Flag.waiting)
    firsts = firsts.group_by(Flag.note_id, Flag.question_id, Flag.answer_id)
    page = newest(db, select(Flag).where(Flag.id.in_(firsts)), Flag.id, before)
    cases = [
        _case(db, kind, post)
        for flag in page.items
        for kind in Kind
        if (post_id := getattr(flag, f"{kind}_id"))
        if (post := db.scalar(posts.published(kind, moderator).where(kind.table.id == post_id)))
    ]
    return Page(cases, page.next)


def hidden(db: Session, moderator: Account, kind: Kind, before: int | None = None) -> Page[Case]:
    query = posts.published(kind, moderator).where(kind.table.hidden)
    page = newest(db, query, kind.table.id, before)
    return Page([Case(kind, post, 0, []) for post in page.items], page.next)


def case(db: Session, moderator: Account, kind: Kind, post_id: int) -> Case:
    return _case(db, kind, posts.get(db, moderator, kind, post_id))


def act(db: Session, moderator: Account, kind: Kind, post_id: int, what: Act, reason: str) -> None:
    found, reason = case(db, moderator, kind, post_id), reason_given(reason)
    post, hide = found.post, what is Act.HIDE
    if post.author_id == moderator.id and not hide and not moderator.has_role(Role.ADMIN):
        raise Forbidden(f"Leave your own {kind} to another moderator.")
    if what is Act.DISMISS:
        if not found.count:
            raise Conflict(f"No report of this {kind} is waiting.")
    elif post.hidden == hide:
        raise Conflict(f"This {kind} is {'hidden already' if hide else 'not hidden'}.")
    elif isinstance(post, Note):
        notes.set_hidden(db, post, hide)
    else:
        post.hidden = hide
    closing = update(Flag).where(_on(kind, post), Flag.waiting).values(waiting=False)
    _notify(db, moderator, post, what, reason, db.scalars(closing.returning(Flag.author_id)).all())
    if isinstance(post, Note):
        post.reported_text = None
    audit.record(db, moderator, what, f"{kind} {post.id}", reason, post.site, post.author_id)


def set_suspended(db: Session, moderator: Account, name: str, suspend: bool, reason: str) -> None:
    member, reason = accounts.named(db, name), reason_given(reason)
    db.refresh(member, with_for_update={"key_share": True})  # An admin may be promoting them.
    if member.has_role(moderator.role):
        raise Forbidden("You can suspend or reinstate only a member whose role is below yours.")
    if member.suspended == suspend:
        raise Conflict(f"{member.name} is {'suspended already' if suspend else 'not suspended'}.")
    member.suspended = suspend
    scores.standing_changed(db, member)
    notices.of_account(db, member, Event.SUSPENDED if suspend else Event.REINSTATED, reason)
    audit.record(
        db, moderator, "suspend" if suspend else "reinstate", accounts.target(member), reason
    )


def suspended(db: Session, before: int | None = None) -> Page[Account]:
    return newest(db, select(Account).where(Account.suspended), Account.id, before)


def bursts(db: Session, before: int | None = None) -> Page[Burst]:
    """Sites on which many fresh accounts have just written."""
    writers, latest = func.count(Note.author_id.distinct()), func.max(Note.id)
    query = select(Note.site, writers, func.count(), latest).group_by(Note.site)
    # By id, or SQLite walks through every note in the order of its site.
    query = query.where(Note.id.in_(select(Note.id).where(*_in_burst()).correlate(None)))
    query = query.having(writers >= BURST_WRITERS, *([latest < before] if before else []))
    found = [Burst(*row) for row in db.execute(query.order_by(latest.desc()).limit(PAGE_SIZE + 1))]
    return Page(found[:PAGE_SIZE], found[PAGE_SIZE - 1].latest if found[PAGE_SIZE:] else None)


def burst_notes(db: Session, site: str, before: int | None = None) -> Page[Case]:
    page = newest(db, select(Note).where(Note.site == site, *_in_burst()), Note.id, before)
    return Page([_case(db, Kind.NOTE, note) for note in page.items], page.next)


def trail(db: Session, before: int | None = None) -> Page[AuditEntry]:
    query = select(AuditEntry).options(joinedload(AuditEntry.actor), joinedload(AuditEntry.member))
    return newest(db, query.where(~AuditEntry.target.startswith(WATCHED)), AuditEntry.id, before)


def members_in(db: Session, entries: Sequence[AuditEntry]) -> dict[str, str]:
    """The present names of the accounts that were acted on, by target."""
    targets = (entry.target.split() for entry in entries)
    ids = [int(words[1]) for words in targets if words[:1] == ["account"]]
    named = db.execute(select(Account.id, Account.name).where(Account.id.in_(ids)))
    return {f"account {member}": name for member, name in named}


def posts_left(db: Session, entries: Sequence[AuditEntry]) -> set[str]:
    """The targets that are texts, and have not been deleted or made private since."""
    left: set[str] = set()
    for kind in Kind:
        named = (entry.target.partition(" ") for entry in entries)
        ids = [int(number) for what, _, number in named if what == kind]
        query = select(kind.table.id).where(kind.table.id.in_(ids))
        query = query.where(~Note.private) if kind is Kind.NOTE else query
        left.update(f"{kind} {number}" for number in db.scalars(query))
    return left


def _notify(
    db: Session, moderator: Account, post: Post, what: Act, reason: str, reporters: Sequence[int]
) -> None:
    """A writer never hears of a report, and a reporter is not given the reason."""
    if hide := what is Act.HIDE:
        notices.withdraw(db, post)
    if what is not Act.DISMISS and post.author_id != moderator.id:
        notices.of_post(db, post.author_id, Event.HIDDEN if hide else Event.RESTORED, post, reason)
    for reporter in set(reporters) - {moderator.id}:
        notices.of_post(db, reporter, Event.REPORT_UPHELD if hide else Event.REPORT_DISMISSED, post)


def _is_edited_since(post: Post, flag: Flag) -> bool:
    return isinstance(post, Note) and post.edited is not None and post.edited > flag.created


def _in_burst() -> list[ColumnElement[bool]]:
    is_fresh = Account.created > now() - timedelta(days=FRESH_DAYS)
    by_fresh = Note.author.has(is_fresh & ~standing.is_trusted() & ~Account.suspended)
    # A fresh account's notes are all this young, and so the index of dates can find the edited.
    is_young = Note.created > now() - timedelta(days=FRESH_DAYS)
    is_recent = func.coalesce(Note.edited, Note.created) > now() - timedelta(days=BURST_DAYS)
    return [by_fresh, is_young, is_recent, ~Note.private, ~Note.hidden]


def _on(kind: Kind, post: Post) -> ColumnElement[bool]:
    return Flag.__table__.c[f"{kind}_id"] == post.id


def _case(db: Session, kind: Kind, post: Post) -> Case:
    waiting = _on(kind, post), Flag.waiting
    count = db.scalar(select(func.count(Flag.id)).where(*waiting)) or 0
    first = select(Flag).where(*waiting).order_by(Flag.id).limit(_REPORTS_SHOWN)
    return Case(kind, post, count, db.scalars(first).all())

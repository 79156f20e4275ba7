"""Telling a member what others have done with their posts, their appeals or their account."""

from datetime import timedelta
from urllib.parse import urlencode

from sqlalchemy import ColumnElement, delete, func, select, update
from sqlalchemy.orm import Session

from askance.community.posts import Kind, Post
from askance.store.paging import Page, newest
from askance.store.tables.accounts import Account
from askance.store.tables.base import now
from askance.store.tables.moderation import Appeal
from askance.store.tables.notices import Event, Notice
from askance.store.tables.questions import Answer, Question

KEPT_DAYS = 90
_TEXTS = {
    Event.ASKED: "A question was put to you",
    Event.ANSWERED: "Your question was answered",
    Event.HELPED: "Your answer was marked as helpful",
    Event.HIDDEN: "Your {} was hidden by a moderator",
    Event.RESTORED: "Your {} was restored by a moderator",
    Event.REPORT_UPHELD: "The {} that you reported was hidden",
    Event.REPORT_DISMISSED: "The {} that you reported was looked at, and stays",
    Event.APPEAL_UPHELD: "Your appeal was upheld",
    Event.APPEAL_REJECTED: "Your appeal was rejected",
    Event.APPEAL_WITHDRAWN: "Your upheld appeal was withdrawn by a moderator",
    Event.SUSPENDED: "Your account was suspended",
    Event.REINSTATED: "Your account was reinstated",
    Event.ROLE: "Your role is now {}",
}


def of_post(db: Session, member_id: int, event: Event, post: Post, reason: str = "") -> None:
    """It takes the place of the same news, so that marking and unmarking brings no flood."""
    kind = Kind.of(post)
    news = {"account_id": member_id, "event": event, f"{kind}_id": post.id}
    db.execute(delete(Notice).filter_by(**news))
    text, path = _TEXTS[event].format(kind), _path(post, is_gone=event is Event.REPORT_UPHELD)
    db.add(Notice(**news, text=text, path=path, site=post.site, reason=reason))


def of_appeal(db: Session, appeal: Appeal, event: Event, reason: str) -> None:
    path = f"/appeal?before={appeal.id + 1}#appeal-{appeal.id}"
    news = {"event": event, "text": _TEXTS[event], "site": appeal.site, "reason": reason}
    db.add(Notice(account_id=appeal.author_id, path=path, **news))


def of_account(db: Session, member: Account, event: Event, reason: str = "") -> None:
    news = {"event": event, "text": _TEXTS[event].format(member.role), "reason": reason}
    db.add(Notice(account_id=member.id, path="/account", site="", **news))


def withdraw(db: Session, post: Post) -> None:
    """Nobody but its writer is left with a link to what has gone out of view."""
    is_about = Notice.__table__.c[f"{Kind.of(post)}_id"] == post.id
    if isinstance(post, Question):
        is_about |= Notice.answer_id.in_(select(Answer.id).filter_by(question_id=post.id))
    db.execute(delete(Notice).where(is_about, Notice.account_id != post.author_id))


def page(db: Session, member: Account, before: int | None = None) -> Page[Notice]:
    return newest(db, select(Notice).filter_by(account_id=member.id), Notice.id, before)


def count_unread(db: Session, member: Account) -> int:
    return db.scalar(select(func.count(Notice.id)).filter_by(account_id=member.id, read=False)) or 0


def mark_read(db: Session, member: Account, which: ColumnElement[bool]) -> None:
    unread = update(Notice).filter_by(account_id=member.id, read=False).where(which)
    db.execute(unread.values(read=True).execution_options(synchronize_session=False))


def expire(db: Session) -> None:
    db.execute(delete(Notice).where(Notice.created < now() - timedelta(days=KEPT_DAYS)))


def _path(post: Post, is_gone: bool) -> str:
    """If the reader can no longer see the post, the place where it was."""
    if isinstance(post, Answer):
        return f"/questions/{post.question_id}#answer-{post.id}"
    if is_gone:
        return f"/site?{urlencode({'site': post.site})}"
    return f"/questions/{post.id}" if isinstance(post, Question) else f"/notes/{post.id}"

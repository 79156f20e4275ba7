"""An owner's appeal. It changes nothing until a moderator upholds it."""

import secrets
from datetime import date
from functools import cache

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from askance.community import allowances, audit, notices, scores
from askance.community.rates import Rate
from askance.community.scorer import Scorer
from askance.errors import AskanceError, Conflict, Forbidden, NotFound
from askance.sites.address import Kind
from askance.sites.address.knowledge import Knowledge
from askance.sites.address.parsing import parse_address
from askance.sites.listing import Allowance
from askance.sites.lists.entries import bare, is_shared, page_of
from askance.sites.lists.listings import Listings
from askance.store.paging import Page, newest
from askance.store.tables.accounts import Account
from askance.store.tables.base import now
from askance.store.tables.moderation import Appeal, Outcome
from askance.store.tables.notes import Site
from askance.store.tables.notices import Event
from askance.store.texts import LONGEST_REASON, reason_given, typed

APPEALS = Rate("appeals", 10, 24 * 60)


def subject(scorer: Scorer, site: str) -> str:
    """What an appeal about this address would clear, if it is something that one owner has."""
    name = scorer.subject(site)
    address = parse_address(name, _knowledge().ownership)
    if address.kind is Kind.SHORTENER:
        raise AskanceError(f"{name} is a short link. Appeal for the site that it leads to.")
    if address.kind is not Kind.IP and "/" not in name and is_shared(name, _knowledge().ownership):
        raise AskanceError(
            f"Many people publish on {name}, so it cannot be cleared as a whole. "
            "Give the address of your own part of it."
        )
    return name


def lodge(
    db: Session, scorer: Scorer, owner: Account, site: str, statement: str, proof: str = ""
) -> Appeal:
    """Without other `proof`, the owner publishes the appeal's token."""
    site = subject(scorer, site)
    same = Appeal.site == site, Appeal.author_id == owner.id, Appeal.outcome == Outcome.WAITING
    if db.scalar(select(Appeal.id).where(*same)):
        raise Conflict(f"Your appeal for {site} is still waiting for a moderator.")
    appeal = Appeal(
        site=site,
        author=owner,
        **_texts(statement, proof),
        token=f"askance-owner={secrets.token_hex(16)}",
    )
    db.add(appeal)
    db.flush()
    return appeal


def is_repeat(
    db: Session, scorer: Scorer, owner: Account, site: str, statement: str, proof: str
) -> bool:
    """Whether this very appeal is waiting already."""
    own = select(Appeal.id).filter_by(author_id=owner.id, outcome=Outcome.WAITING)
    same = own.filter_by(site=subject(scorer, site), **_texts(statement, proof))
    return bool(db.scalar(same.limit(1)))


def get(db: Session, appeal_id: int) -> Appeal:
    if appeal := db.get(Appeal, appeal_id):
        return appeal
    raise NotFound("There is no such appeal.")


def of_owner(db: Session, owner: Account, before: int | None = None) -> Page[Appeal]:
    return newest(db, select(Appeal).where(Appeal.author_id == owner.id), Appeal.id, before)


def waiting(db: Session, before: int | None = None) -> Page[Appeal]:
    return newest(db, select(Appeal).where(Appeal.outcome == Outcome.WAITING), Appeal.id, before)


def cleared(db: Session, scorer: Scorer, before: str | None = None) -> Page[Site]:
    """Those that still hold. They outlast their appeals, which go with their owners' accounts."""
    before = typed(before or "", "The site", may_be_empty=True)
    page = newest(db, select(Site).where(Site.allowance.is_not(None)), Site.name, before)
    return Page([site for site in page.items if allowances.holds(db, scorer, site.name)], page.next)


def decide(
    db: Session,
    moderator: Account,
    appeal_id: int,
    reason: str,
    *,
    uphold: bool,
    ownership_confirmed: bool = False,
) -> Appeal:
    appeal = get(db, appeal_id)
    if appeal.author_id == moderator.id:
        raise Forbidden("Leave your own appeal to another moderator.")
    if uphold and not ownership_confirmed:
        raise AskanceError("Confirm that the appellant owns the site before upholding the appeal.")
    outcome, reason = Outcome.UPHELD if uphold else Outcome.REJECTED, reason_given(reason)
    allowance = _allowance(appeal.site) if uphold else None
    # One statement, so that of two moderators at once only one decides.
    undecided = update(Appeal).where(Appeal.id == appeal.id, Appeal.outcome == Outcome.WAITING)
    decided = undecided.values(outcome=outcome, reason=reason, decided=now())
    if not db.scalar(decided.returning(Appeal.id)):
        raise Conflict("This appeal has been decided already.")
    if allowance:
        scores.clear(db, appeal.site, allowance)
    event = Event.APPEAL_UPHELD if uphold else Event.APPEAL_REJECTED
    notices.of_appeal(db, appeal, event, reason)
    target = f"appeal {appeal.id} for {appeal.site}"
    action = "uphold" if uphold else "reject"
    audit.record(db, moderator, action, target, reason, appeal.site, appeal.author_id)
    return appeal


def withdraw(db: Session, scorer: Scorer, moderator: Account, site: str, reason: str) -> None:
    site, reason = scorer.subject(site), reason_given(reason)
    if not db.scalar(select(Site.allowance).where(Site.name == site)):
        raise NotFound(f"No upheld appeal stands for {site}.")
    upheld = update(Appeal).where(Appeal.site == site, Appeal.outcome == Outcome.UPHELD)
    withdrawn = upheld.values(outcome=Outcome.WITHDRAWN, reason=reason, decided=now())
    for appeal in db.scalars(withdrawn.returning(Appeal.id)).all():
        notices.of_appeal(db, get(db, appeal), Event.APPEAL_WITHDRAWN, reason)
    scores.set_allowance(db, site, None)
    scores.settle(db, scorer, site)  # Exports read only what is stored.
    audit.record(db, moderator, "withdraw", f"allowance for {site}", reason, site)


def _texts(statement: str, proof: str) -> dict[str, str]:
    return {
        "statement": typed(statement, "The statement"),
        "proof": typed(proof, "The proof of ownership", LONGEST_REASON, may_be_empty=True),
    }


def _allowance(site: str) -> Allowance:
    """Everyone sees it, so it holds none of the appellant's or the moderator's words."""
    address = parse_address(site, _knowledge().ownership)
    page = page_of(address) if "/" in site else ""
    undated = [
        [blocklist.name, str(entry)]
        for blocklist in Listings(_knowledge()).snapshot().blocklists
        for entry in dict.fromkeys(
            [*blocklist.undated(bare(address.host), page), *blocklist.covering(address)]
        )
        if entry.is_undated
    ]
    return Allowance(
        source="the moderators",
        entry=site,
        reason="its owner's appeal was upheld",
        date=str(date.today()),
        undated=undated,
    )


@cache
def _knowledge() -> Knowledge:
    return Knowledge()

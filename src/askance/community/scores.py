"""Keeping each site's stored weights, verdict and history in step with what members do.

A change first takes the site's row, so writers of one site take turns. To avoid deadlock an
account is locked before any site, and sites in the order of their names.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import timedelta
from typing import Any

from sqlalchemy import delete, func, select, union, update
from sqlalchemy.orm import Session

from askance.community import audit, background, standing
from askance.community.scorer import Scorer
from askance.errors import AskanceError
from askance.sites import Address, Report, Verdict
from askance.sites.address import ANONYMOUS
from askance.store.database import upsert
from askance.store.tables.accounts import Account
from askance.store.tables.base import now
from askance.store.tables.notes import Note, Rating, ScorePoint, Site

GOOD_FOR = timedelta(days=1)  # Notes fade and accounts age.
RETRY_AFTER = timedelta(minutes=5)
POINTS_SHOWN, POINTS_A_DAY, LEAST_STEP = 200, 24, 0.005
_PAUSE_SECONDS = 0.02


def evidence_changed(db: Session, sites: Iterable[str]) -> None:
    """Every check from the commit on sees the change. `settle` brings verdict and history along."""
    stale = {"said": None, "due": now()}
    if rows := [{"name": name, "revision": 1, **stale} for name in sorted(set(sites))]:
        rise = {"revision": Site.revision + 1, **stale}
        db.execute(upsert(db, Site).on_conflict_do_update(index_elements=["name"], set_=rise), rows)


@contextmanager
def changing(db: Session, scorer: Scorer, author: Account, site: str) -> Iterator[None]:
    """Around a member's public write."""
    db.execute(select(Account.id).filter_by(id=author.id).with_for_update(read=True))
    evidence_changed(db, [site])
    yield
    settle(db, scorer, site)


def standing_changed(db: Session, account: Account) -> None:
    db.execute(select(Account.id).filter_by(id=account.id).with_for_update(key_share=True))
    noted = select(Note.site).filter_by(author_id=account.id, private=False)
    rated = select(Rating.site).filter_by(author_id=account.id)
    evidence_changed(db, db.scalars(union(noted, rated)).all())


def forget(db: Session, account: Account) -> None:
    """Call it in the transaction that deletes the account. It drops the stored quotes too."""
    db.execute(update(Account).filter_by(id=account.id).values(suspended=True))
    standing_changed(db, account)


def vouch(db: Session, admin: Account | None, account: Account, vouched: bool = True) -> None:
    if account.vouched != vouched:
        account.vouched = vouched
        standing_changed(db, account)
        audit.record(db, admin, "vouch" if vouched else "stop vouching", f"account {account.id}")


def clear(db: Session, site: str, allowance: Mapping[str, Any]) -> None:
    """Notes from now on count, even today's."""
    set_allowance(db, site, {**allowance, "upheld": now().isoformat()})


def set_allowance(db: Session, site: str, allowance: Mapping[str, Any] | None) -> None:
    evidence_changed(db, [site])
    db.execute(update(Site).filter_by(name=site).values(allowance=allowance and dict(allowance)))


def history(db: Session, site: str, before: int | None = None) -> Sequence[ScorePoint]:
    """The latest points, the newest first."""
    query = (
        select(ScorePoint).filter_by(site=site).where(*[ScorePoint.id < before] if before else [])
    )
    return db.scalars(query.order_by(ScorePoint.id.desc()).limit(POINTS_SHOWN)).all()


def settle(db: Session, scorer: Scorer, site: str) -> None:
    """Stores the weights, verdict and history of a site whose row is held. It looks nothing up."""
    standing.credit_first_report(db, site, scorer.reader.concepts)
    said = scorer.weigh(db, site)
    row = update(Site).filter_by(name=site)
    db.execute(row.values(said=said, due=now() + GOOD_FOR, verdict=None))
    known = scorer.known(db, [site])[site]
    if not known and not db.scalar(select(Note.id).filter_by(site=site, private=False).limit(1)):
        db.execute(delete(ScorePoint).filter_by(site=site))  # It would recall what was erased.
        db.execute(row.values(due=None))
        return
    try:
        address = scorer.checker.address(site)
    except AskanceError:  # It was filed under other rules, and no check can lead to it now.
        return
    report = scorer.checker.check_offline(address, known)
    db.execute(row.values(verdict=report.verdict))
    if address.kind not in ANONYMOUS:  # Their subjects hold a path and a query.
        _add_to_history(db, scorer, site, address, report)


def _add_to_history(db: Session, scorer: Scorer, site: str, address: Address, new: Report) -> None:
    latest = select(ScorePoint).filter_by(site=site).order_by(ScorePoint.id.desc()).limit(1)
    if not (last := db.scalar(latest)):
        start = scorer.checker.check_offline(address, {})
        db.add(last := ScorePoint(site=site, score=start.score, verdict=start.verdict))
    if last.verdict == new.verdict and abs(last.score - new.score) < LEAST_STEP:
        return
    is_recent = ScorePoint.site == site, ScorePoint.created > now() - timedelta(days=1)
    if (db.scalar(select(func.count()).where(*is_recent)) or 0) >= POINTS_A_DAY:
        db.delete(last)  # Or changing one's mind over and over would bury the past.
    db.add(ScorePoint(site=site, score=new.score, verdict=new.verdict))


def settle_next(scorer: Scorer) -> bool:
    """Whether a site was due. Changed sites go before those that have merely aged."""
    with scorer.database.transaction() as db:
        due = select(Site.name).where(Site.due <= now()).order_by(Site.due.desc()).limit(1)
        if not (site := db.scalar(due.with_for_update(skip_locked=True))):
            return False
        claim = update(Site).where(Site.name == site, Site.due <= now())
        if not db.scalar(claim.values(revision=Site.revision + 1).returning(Site.name)):
            return True
        try:
            settle(db, scorer, site)
        except Exception:  # Left as it is, it would be first in the queue for ever.
            db.rollback()
            with scorer.database.transaction() as afresh:
                afresh.execute(claim.values(due=now() + RETRY_AFTER))
            raise
    return True


def in_background(scorer: Scorer) -> AbstractContextManager[object]:
    lists: Hashable = scorer.checker.version()

    def step() -> bool:
        nonlocal lists
        if (version := scorer.checker.version()) != lists:
            _reconsider_condemned(scorer)
            lists = version
        return settle_next(scorer)

    return background.repeating("Scores", step, _PAUSE_SECONDS)


def _reconsider_condemned(scorer: Scorer) -> None:
    """A site that the host has just allowed, or a list has dropped, must not wait a day."""
    with scorer.database.transaction() as db:
        condemned = select(Site.name).filter_by(verdict=Verdict.LIKELY_SCAM).order_by(Site.name)
        # Their weights stay meanwhile: an export that follows the change of lists reads them.
        is_held = Site.name.in_(condemned.with_for_update())
        stale = update(Site).where(is_held).values(due=now(), revision=Site.revision + 1)
        db.execute(stale.execution_options(synchronize_session=False))

"""Moving what was filed under an earlier release's subjects to where a check looks for it."""

from contextlib import suppress

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from askance.community import scores
from askance.community.scorer import Scorer
from askance.errors import AskanceError
from askance.store.tables.accounts import AuditEntry
from askance.store.tables.moderation import Appeal
from askance.store.tables.notes import FormerSubject, Merit, Note, Rating, ScorePoint, Site
from askance.store.tables.questions import Question


def refile(scorer: Scorer) -> None:
    """All or nothing. Of workers that start together, one does it and the rest wait."""
    with scorer.database.transaction() as db:
        if not db.scalar(select(FormerSubject.name).limit(1)):
            return
        for old in sorted(db.scalars(delete(FormerSubject).returning(FormerSubject.name))):
            with suppress(AskanceError):  # No check can lead to it, so it stays where it is.
                if (new := scorer.subject(old)) != old:
                    _move_opinions(db, old, new)
                    if not scorer.address(old).wrappings:  # A wrapper's owner clears no other.
                        _move_appeals(db, old, new)
                    db.execute(delete(Site).where(Site.name == old, Site.allowance.is_(None)))


def _move_opinions(db: Session, old: str, new: str) -> None:
    scores.evidence_changed(db, [old, new])
    for rating in db.scalars(select(Rating).filter_by(site=old)).all():
        if other := db.get(Rating, (new, rating.author_id)):  # A member's later word stands.
            db.delete(min(rating, other, key=lambda each: each.created))
    for merit in db.scalars(select(Merit).filter_by(site=old)).all():
        if db.get(Merit, (new, merit.author_id, merit.points)):
            db.delete(merit)
    db.flush()
    db.expunge_all()
    for table in Note, Question, Rating, Merit, AuditEntry:
        db.execute(update(table).filter_by(site=old).values(site=new))
    for entry in db.scalars(
        select(AuditEntry).where(AuditEntry.target.endswith(f" for {old}", autoescape=True))
    ):
        entry.target = entry.target.removesuffix(old) + new
    db.execute(delete(ScorePoint).filter_by(site=old))  # They were not the new subject's scores.


def _move_appeals(db: Session, old: str, new: str) -> None:
    db.execute(update(Appeal).filter_by(site=old).values(site=new))
    if allowance := db.scalar(select(Site.allowance).filter_by(name=old)):
        if not db.scalar(select(Site.allowance).filter_by(name=new)):
            scores.set_allowance(db, new, allowance | {"entry": new})
        scores.set_allowance(db, old, None)

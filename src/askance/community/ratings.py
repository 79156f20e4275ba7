"""Stars, from 1 to 5. An account has one rating of a site."""

from dataclasses import dataclass

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from askance.community import scores
from askance.community.scorer import Scorer
from askance.errors import AskanceError
from askance.store.tables.accounts import Account
from askance.store.tables.notes import Rating


@dataclass
class Summary:
    count: int
    mean: float | None
    mine: int | None


def rate(db: Session, scorer: Scorer, author: Account, site: str, stars: int | None) -> str:
    """No stars withdraws the rating. Gives the subject."""
    site = scorer.subject(site)
    if stars is not None and not 1 <= stars <= 5:
        raise AskanceError("A rating is from 1 to 5 stars.")
    if stars != _own(db, site, author):
        with scores.changing(db, scorer, author, site):
            db.execute(delete(Rating).filter_by(site=site, author_id=author.id))
            if stars:
                db.add(Rating(site=site, author_id=author.id, stars=stars))
    return site


def summary(db: Session, site: str, viewer: Account | None = None) -> Summary:
    query = select(func.count(), func.avg(Rating.stars)).join_from(Rating, Account)
    count, mean = db.execute(query.where(Rating.site == site, ~Account.suspended)).one()
    mine = _own(db, site, viewer) if viewer else None
    return Summary(count, round(float(mean), 2) if count else None, mine)


def _own(db: Session, site: str, author: Account) -> int | None:
    return db.scalar(select(Rating.stars).filter_by(site=site, author_id=author.id))

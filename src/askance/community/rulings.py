"""What SmartNotes holds against sites, and whom it has cleared, for a program beside the service.

It is kept in memory and renewed in the background. So no check waits for the database or tells it
an address, and the last copy serves while the database is away. Only the table of sites is read.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, Self

from sqlalchemy import select, union
from sqlalchemy.orm import Session

from askance.community import background, weighing
from askance.files.batches import batched
from askance.sites import Address
from askance.sites.facts import Facts
from askance.sites.listing import Allowance
from askance.sites.report import RISKY
from askance.store.database import Database, cause_of
from askance.store.tables.notes import Site

FRESH_SECONDS = 2
_SITES_AT_ONCE = 500
_REVISIONS = union(
    select(Site.name, Site.revision).where(Site.verdict.in_(sorted(RISKY))),
    select(Site.name, Site.revision).where(Site.allowance.is_not(None)),
)


class _Ruling(NamedTuple):
    revision: int
    said: weighing.Weighed
    allowance: Allowance | None


class Rulings:
    """`recall` is for a `Checker`, and `edition` rises whenever its answers change."""

    def __init__(self, place: str | None, warn: Callable[[str], None]) -> None:
        self._place, self._warn = place, warn
        self._database: Database | None = None
        self._sites: dict[str, _Ruling] = {}
        self._is_failing = False
        self.edition = 0

    def recall(self, addresses: Sequence[Address]) -> list[Facts]:
        return [weighing.facts_for(address, self._known) for address in addresses]

    @contextmanager
    def following(self) -> Iterator[Self]:
        self.renew()
        with background.repeating("Rulings", self.renew, FRESH_SECONDS):
            yield self
        if self._database:
            self._database.close()

    def renew(self) -> bool:
        """It never raises, and warns once of each outage."""
        try:
            self._database = self._database or Database(self._place, must_exist=True)
            with self._database.session() as db:
                self._read(db)
        except Exception as error:
            if not self._is_failing:
                self._warn(f"New notes and appeals go unheard, for now: {cause_of(error)}")
            self._is_failing = True
        else:
            if self._is_failing:
                self._warn("Notes and appeals are heard again.")
            self._is_failing = False
        return True

    def _known(self, subject: str) -> Facts | None:
        ruling = self._sites.get(subject)
        return weighing.facts_of(ruling.said, ruling.allowance) if ruling else None

    def _read(self, db: Session) -> None:
        old, revisions = self._sites, {row.name: row.revision for row in db.execute(_REVISIONS)}
        new = {name: each for name, each in old.items() if each.revision == revisions.get(name)}
        query = select(Site.name, Site.revision, Site.said, Site.allowance)
        for changed in batched(revisions.keys() - new.keys(), _SITES_AT_ONCE):
            for site in db.execute(query.where(Site.name.in_(changed))):
                said = site.said
                if said is None:  # The service has yet to weigh a change. No block lapses for that.
                    said = old[site.name].said if site.name in old else {}
                new[site.name] = _Ruling(site.revision, said, site.allowance)
        if new != old:
            self._sites = new
            self.edition += 1

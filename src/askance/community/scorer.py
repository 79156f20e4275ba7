"""Checks that weigh what members say. A check writes nothing of the site to the database."""

import time
from collections import OrderedDict
from collections.abc import Collection, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from threading import Lock
from typing import Any, NamedTuple

import orjson
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from askance.community import weighing
from askance.community.rates import Rate
from askance.community.weighing import Weighed
from askance.errors import AskanceError
from askance.sites import (
    Address,
    Checker,
    Evidence,
    MessageReport,
    Problem,
    Query,
    Report,
    Status,
    Verdict,
)
from askance.sites.address import Kind
from askance.sites.address.parsing import MAX_ADDRESS_LENGTH
from askance.sites.checker import Checkable
from askance.sites.facts import Facts
from askance.sites.listing import Allowance
from askance.sites.messages.message import Message
from askance.sites.scoring.visitors import for_visitors
from askance.store.database import Database
from askance.store.tables.base import now
from askance.store.tables.notes import Site
from askance.store.texts import typed

LOOK_UPS = Rate("look-ups", 300, 10)  # For each client.
LONGEST_SUBJECT = 2000  # PostgreSQL can index little more.
KEPT_CHECKS, KEPT_SECONDS, BRIEF_SECONDS = 10_000, 300, 5
_LOCAL_FILES = ("lists", "ranks")  # Why these fail is for the host: it names their files.
_REVISION = select(Site.revision).where(Site.name == bindparam("name"))


class Checked(NamedTuple):
    report: Report
    subject: str
    json: bytes  # As the API gives it.
    revision: int | None  # The site's, before the check began.
    edition: Hashable
    until: float


class Said(NamedTuple):
    weighed: Weighed
    allowance: Allowance | None


class Scorer:
    """One for each worker, shared by its threads. `options` are those of a `Checker`."""

    def __init__(self, database: Database, mode: str = "offline", **options: Any) -> None:
        self.database = database
        self.checker = Checker(mode, recall=self._recall, **options)
        assert self.checker.comments
        self.model, self.reader = self.checker.model, self.checker.comments.reader
        # It loads the tables that wait for their first use, so that no visitor waits for them.
        self.checker.check_offline(self.address("www.shop.example.co.uk/a"), {})
        self._kept: OrderedDict[str, Checked] = OrderedDict()
        self._lock = Lock()

    def address(self, text: str) -> Address:
        return self.checker.address(self.link(text))

    def link(self, text: str) -> str:
        """The one address in `text`, without any words round it."""
        links = self.checker.split(typed(text, "The address", MAX_ADDRESS_LENGTH))
        if len(links) > 1:
            raise AskanceError(f"That has {len(links):,} addresses in it. Give one at a time.")
        return links[0]

    def subject(self, text: str) -> str:
        """The key that notes, ratings and questions are filed under."""
        return typed(self.address(text).subject, "The address", LONGEST_SUBJECT)

    def checked(self, text: str, client: str | None = None) -> Checked:
        """It may wait for look-ups, so hold no transaction. They count against `client`."""
        text = self.link(text)
        subject = self.address(text).subject
        revision, edition = self._revision(subject), self._edition()
        if (kept := self.kept(text)) and kept.revision == revision:
            return kept
        self.spend(client, 1)
        report = self._report(text)
        is_incomplete = Status.FAILED in report.sources.values()
        # An appeal for a shorter link may excuse its listing, and raises no revision of this one.
        is_listed_link = report.kind == Kind.UPLOAD and report.sources.get("lists") is Status.FOUND
        seconds = BRIEF_SECONDS if is_incomplete or is_listed_link else KEPT_SECONDS
        until = time.monotonic() + seconds
        json = orjson.dumps(record(report, subject))
        checked = Checked(report, subject, json, revision, edition, until)
        if len(text) <= LONGEST_SUBJECT:
            with self._lock:
                self._kept[text] = checked
                if len(self._kept) > KEPT_CHECKS:
                    self._kept.popitem(last=False)
        return checked

    def page_checked(self, text: str, html: str, client: str) -> bytes:
        """As the API gives it. It is never kept: the page is one visitor's, and may be forged."""
        subject = self.address(text).subject
        self.spend(client, 1)
        return orjson.dumps(record(self._report(Query(text, {"html": html})), subject))

    def message_checked(self, message: Message, most_links: int, client: str) -> Report:
        """It is never kept."""
        case = self.checker.case_of(message, most_links)
        self.spend(client, len(case.links))
        return self._report(case)

    def kept(self, text: str) -> Checked | None:
        """An earlier check of this very address. It holds if the site's revision is the same."""
        with self._lock:
            if kept := self._kept.get(text):
                self._kept.move_to_end(text)
        is_good = kept and kept.until > time.monotonic() and kept.edition == self._edition()
        return kept if is_good else None

    def spend(self, client: str | None, checks: int) -> None:
        if client is not None and checks and self.checker.is_online:
            LOOK_UPS.spend(self.database, client, checks)

    def check_all(self, texts: Iterable[Checkable]) -> list[Report | Problem]:
        results = self.checker.check_all(texts)
        return [each if isinstance(each, Problem) else _for_the_public(each) for each in results]

    def known(self, db: Session, subjects: Collection[str]) -> dict[str, Facts]:
        """What members and moderators say."""
        return {name: weighing.facts_of(*each) for name, each in self.said(db, subjects).items()}

    def said(self, db: Session, subjects: Collection[str]) -> dict[str, Said]:
        """Weights that are stale are worked out afresh."""
        query = select(Site.name, Site.said, Site.due, Site.allowance)
        found = {}
        for site in db.execute(query.where(Site.name.in_(subjects))).all():
            is_stale = site.said is None or (site.due and site.due <= now())
            weighed = self.weigh(db, site.name) if is_stale else site.said
            found[site.name] = Said(weighed, site.allowance)
        return found

    def weigh(self, db: Session, site: str) -> Weighed:
        """The notes since any appeal, and whether they condemn the site with no listing's help."""
        said = weighing.weigh(db, site, self.reader, upheld_at(db, site))
        if "hearing" in said:
            with suppress(AskanceError):  # It was filed under other rules.
                known = weighing.facts_of(said) | {"listings": []}
                report = self.checker.check_offline(self.checker.address(site), known)
                said["condemns"] = report.verdict is Verdict.LIKELY_SCAM
        return said

    def _report(self, asked: Checkable) -> Report:
        [result] = self.check_all([asked])
        if isinstance(result, Problem):
            raise AskanceError(result.error)
        return result

    def _revision(self, subject: str) -> int | None:
        with self.database.engine.connect() as connection:
            return connection.scalar(_REVISION, {"name": subject})

    def _recall(self, addresses: Sequence[Address]) -> list[Facts]:
        with self.database.session() as db:
            known = self.known(db, {s for each in addresses for s in weighing.subjects_for(each)})
        return [weighing.facts_for(address, known.get) for address in addresses]

    def _edition(self) -> Hashable:
        return self.checker.version(), self.checker.today


def record(report: Report, subject: str) -> dict[str, Any]:
    fields = {name: value for name, value in vars(report).items() if name != "id"}
    return fields | {"subject": subject}


def upheld_at(db: Session, site: str) -> datetime | None:
    if not (allowance := db.scalar(select(Site.allowance).filter_by(name=site))):
        return None
    # An older database holds only the host's day.
    moment = allowance.get("upheld") or f"{allowance['date']}T23:59:59"
    return datetime.fromisoformat(moment).astimezone(UTC)


def _for_the_public(report: Report) -> Report:
    """Without what the host's files and its own name servers could give away."""
    report = for_visitors(report)
    if isinstance(report, MessageReport):
        return replace(report, links=[*map(_for_the_public, report.links)])
    failed = [name for name in _LOCAL_FILES if report.sources.get(name) is Status.FAILED]
    unchecked = {**report.unchecked, **dict.fromkeys(failed, "the host's copy cannot be read")}
    facts, evidence = report.facts.copy(), list(report.evidence)
    if facts.get("private_address"):
        facts.pop("addresses", None)
        facts.pop("name_servers", None)
    if (notes := facts.get("notes")) and notes["weighed"] < notes["public"]:
        text = (
            "Of {public:,} notes, {weighed:,} are weighed: the latest of members in good standing"
        )
        evidence.append(Evidence("comments", "latest", 0.0, text.format_map(notes)))
    return replace(report, facts=facts, unchecked=unchecked, evidence=evidence)

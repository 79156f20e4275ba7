"""Which messages are copies of one campaign.

A wrong join hides one message behind another, so only what points to one author joins them.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from askance.sites.address import ANONYMOUS, Kind
from askance.sites.checker import Checker
from askance.sites.facts import Tier
from askance.sites.messages.links import address_or_none, without_links
from askance.sites.messages.message import Authentication
from askance.sites.page.words import FREE_MAIL
from askance.sites.report import MessageReport, Report, Verdict
from askance.text.copies import copy_groups

# Texts are compared this many at a time, along with the first of each of the largest campaigns.
WINDOW = 2000
MOST_MARKS = 20  # Links, senders and attachments of one message.
_FEWEST_LETTERS = 25  # "Please see attached" is nobody's own wording.
_OPENING = 120  # Characters.
# Unrelated senders take these from the makers of their templates.
_DECORATION = re.compile(r"(?i)/[^/?#]+/[^?#]*\.(?:png|jpe?g|gif|svg|webp|css|woff2?)$")
# What a firm's gateway puts on all mail from outside.
_BANNER = re.compile(
    r"(?i)[^.!]{0,60}\b(?:outside (?:of )?(?:the|your|our) \w+|external (?:sender|source|e-?mail)"
    r"|(?:do not|don.t) (?:click|open)[^.!]{0,80}\bunless)[^.!]{0,120}[.!]"
)


class Campaigns:
    """Takes reports one by one, and keeps only numbers for each but the latest."""

    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._parents: list[int] = []
        self._first_with: dict[int, int] = {}  # By the hash of a mark.
        self._texts: list[tuple[int, bool, str]] = []
        self._sizes: Counter[int] = Counter()  # Of the groups whose first text is kept.
        self._domain = lru_cache(1024)(self._report_on)

    def add(self, report: Report | None) -> None:
        """None holds a place, and joins nothing."""
        self._parents.append(place := len(self._parents))
        if report is None:
            return
        # A forgery copies real mail word for word, and is not of its campaign.
        is_trusted = report.verdict is Verdict.LOW_RISK
        marks = list(dict.fromkeys(self._marks(report)))[:MOST_MARKS]
        if isinstance(report, MessageReport):
            written = f"{report.message.subject}\n{_BANNER.sub('', report.message.excerpt)}"
            text = without_links(written, self._checker.ownership, " ")
            if len(letters := "".join(filter(str.isalpha, text.casefold()))) >= _FEWEST_LETTERS:
                marks.append(f"text {letters}")
                self._texts.append((place, is_trusted, text))
        for mark in marks:
            self._join(self._first_with.setdefault(hash((is_trusted, mark)), place), place)
        if len(self._texts) - len(self._sizes) >= WINDOW:
            self._compare_texts()

    def firsts(self) -> list[int]:
        """For each report, the place of the first of its campaign."""
        self._compare_texts()
        return list(map(self._first, range(len(self._parents))))

    def _compare_texts(self) -> None:
        """Copies also begin alike, unlike two short mails over one long disclaimer."""
        wholes = copy_groups([text for *_, text in self._texts])
        openings = copy_groups([text[:_OPENING] for *_, text in self._texts])
        firsts: dict[tuple[bool, int, int], int] = {}
        sizes: Counter[int] = Counter()
        for (place, is_trusted, _), whole, start in zip(self._texts, wholes, openings, strict=True):
            self._join(first := firsts.setdefault((is_trusted, whole, start), place), place)
            sizes[first] += self._sizes.get(place, 1)
        kept = sorted(sizes, key=lambda place: (sizes[place], place))[-WINDOW:]
        self._sizes = Counter({place: sizes[place] for place in kept})
        self._texts = [each for each in self._texts if each[0] in self._sizes]

    def _marks(self, report: Report) -> Iterator[str]:
        if not isinstance(report, MessageReport):
            yield self._mark_of(report)
            return
        message = report.message
        yield from (f"file {each['sha256']}" for each in message.attachments if each["hazard"])
        # An honest firm's address, or a forged one, is on the mail of many authors.
        for mailbox in message.reply_to, message.sender:
            is_forged = mailbox == message.sender and message.authentication == Authentication.FAIL
            if mailbox and (domain := self._domain(mailbox.rpartition("@")[2])):
                if domain.is_bad and not _is_known(domain):
                    yield self._mark_of(domain)
                elif not is_forged and (domain.site in FREE_MAIL or not _is_known(domain)):
                    yield f"mailbox {mailbox.casefold()}"
        links = [link for link in report.links if not _DECORATION.search(link.input)]
        if bad := [link for link in links if link.is_bad]:
            yield from map(self._mark_of, bad)
            return
        # Of several obscure sites, any may be a signature's. So may a forwarded mail's only one.
        obscure = {
            self._mark_of(link)
            for link in links
            if link.kind is Kind.SHORTENER or not _is_known(link)
        }
        if len(obscure) == 1 and not message.forwarded:
            yield from obscure

    def _mark_of(self, link: Report) -> str:
        """On a known site, only the very page tells of its author."""
        if _is_known(link):
            return f"page {self._checker.address(self._checker.split(link.input)[0]).page}"
        return f"site {link.site}"

    def _report_on(self, domain: str) -> Report | None:
        address = address_or_none(domain, self._checker.ownership)
        return self._checker.check_offline(address, {}) if address else None

    def _join(self, one: int, other: int) -> None:
        first, second = sorted(map(self._first, (one, other)))
        self._parents[second] = first

    def _first(self, place: int) -> int:
        parents = self._parents
        while parents[place] != place:
            parents[place] = parents[parents[place]]
            place = parents[place]
        return place


def _is_known(report: Report) -> bool:
    """Whether many unrelated people have reason to name its site."""
    facts = report.facts
    is_popular = report.kind is Kind.DOMAIN and facts.get("popularity") not in (None, Tier.OBSCURE)
    is_vouched_for = report.verdict is Verdict.LOW_RISK or "own_organisation" in facts
    return report.kind in ANONYMOUS or is_popular or is_vouched_for

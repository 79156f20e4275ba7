"""From a message and the reports on its links to a ruling.

Only the sender can speak for a message. All else weighs nothing or weighs against it, so that no
link or footer that a scam adds can improve its verdict.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from operator import attrgetter, itemgetter

from askance.encoder.network import on_threads
from askance.files.wording import opening
from askance.sites.address import Address, Kind
from askance.sites.address.knowledge import Knowledge
from askance.sites.address.lookalikes import DECEPTIONS
from askance.sites.address.organisations import Organisation
from askance.sites.address.parsing import RESERVED
from askance.sites.messages.case import Letter, MessageCase
from askance.sites.messages.claims import claims_in
from askance.sites.messages.links import address_or_none
from askance.sites.messages.message import Authentication, Hazard
from askance.sites.messages.words import default_word_model, features_of, passages
from askance.sites.page.words import FREE_MAIL
from askance.sites.report import (
    SEVERITY,
    Evidence,
    MessageFacts,
    MessageReport,
    Reason,
    Report,
    Scope,
    Verdict,
)
from askance.sites.scoring.rules import HIGH, LOW, VERY_HIGH, Ruling
from askance.sites.scoring.sentences import advice_of, summary_of

# Log-odds, set by judgement: no data here has the headers and attachments of both classes.
PRIOR = -2.5
AUTHENTICATED, FAILED, FORGED, NO_DOMAIN = -2.5, 2.5, 3.5, 2.0
FALSE_NAME, LOOKALIKE, DOUBTFUL_DOMAIN, LISTED_DOMAIN, REPLY_ELSEWHERE = 2.5, 3.5, 1.0, 4.0, 1.5
BAD_LINK, FALSE_TEXT, FOREIGN_LINK = 3.5, 3.5, 0.5
HAZARDS = {
    Hazard.PROGRAM: (4.0, "is or holds a program"),
    Hazard.SIGN_IN: (4.0, "is a page that asks for a password"),
    Hazard.SCRIPT: (3.0, "is a page that runs a script"),
    Hazard.MACROS: (2.5, "can run macros"),
    Hazard.LOCKED: (1.5, "is locked, so no scanner can read it"),
    Hazard.QR_CODE: (0.5, "has a link in a QR code"),
}
# These were tuned on the data, as docs/benchmarks.md tells.
WORDS_SCALE, HARMLESS, MOST_FOR_WORDS = 1.6, -1.75, 8.0
# Honest mail is longer than a text, and sells more. The first is for a sender with no name.
SMALL_ALLOWANCE, MAIL_ALLOWANCE = 1.1, 2.4
LINK_SCALE, OBSCURE_IN_TEXT = 0.55, 1.6

_LABELS = {
    "asks:pay": "asks you to pay",
    "asks:sign-in": "asks you to sign in",
    "asks:call": "asks you to call",
    "asks:reply": "asks for a reply",
    "asks:install": "asks you to install something",
    "asks:keep-quiet": "asks you to keep quiet",
    "pressure:deadline": "sets a deadline",
    "pressure:threat": "threatens",
    "pressure:reward": "holds out a reward",
    "pressure:emotion": "plays on your feelings",
}
_REASONS = {
    "words": Reason.WORDING,
    "sender": Reason.FALSE_SENDER,
    "links": Reason.MISLEADING_LINK,
    "attachments": Reason.ATTACHMENT,
}
_ADDRESS_SHOWN = re.compile(r"(?i)(?:https?://|www\.)\S+|^[\w.-]+\.[a-z]{2,}(?:/\S*)?$")
_OPENING = 300  # Characters in which a message says who it is from. A footer names many others.
_EXCERPT = 500

# A message, with the reports on its links and on its senders' domains.
Checked = tuple[MessageCase, Mapping[Address, Report], Mapping[Address, Report]]


def judge_messages(checked: Sequence[Checked], knowledge: Knowledge) -> list[MessageReport]:
    """Side by side, since a text message has too few sentences to share among the cores."""
    if checked[1:]:
        default_word_model()  # Or each thread would load it.
    try:
        return on_threads(lambda each: _judge(*each, knowledge), checked)
    finally:
        features_of.cache_clear()  # A service must keep no sentence of a visitor's message.


def _judge(
    case: MessageCase, reports: Mapping[Address, Report], senders: Mapping[Address, Report],
    knowledge: Knowledge,
) -> MessageReport:  # fmt: skip
    """On the forwarded mail, unless the note round it is worse: the inner one may be a decoy."""
    judged = [_Letter(each, case, reports, senders, knowledge).report() for each in case.letters]
    return max(judged, key=lambda report: SEVERITY.index(report.verdict))


class _Letter:
    def __init__(
        self,
        letter: Letter,
        case: MessageCase,
        reports: Mapping[Address, Report],
        senders: Mapping[Address, Report],
        knowledge: Knowledge,
    ) -> None:
        self.message, self.links, self.sender, self.reply_to = letter
        self.case, self.reports, self.senders = case, reports, senders
        self.table, self.ownership = knowledge.organisations, knowledge.ownership
        self.lists_holding = knowledge.lists_holding
        self.unchecked = dict(case.unread)
        self.named = claims_in(self.message.sender_name, self.table, is_name=True)
        self.is_mail = bool(self.message.subject or self.message.sender)
        text = f"{self.message.subject}\n\n{self.message.text}".strip()
        self.claims = self.named + claims_in(text[:_OPENING], self.table)
        found = passages(text, self.ownership)
        if found[1:] and not self.is_vouched_for:  # All is read only to clear a message.
            self.unchecked["words"], found = "only its opening was weighed", found[:1]
        self.readings = [default_word_model().read(sentences) for sentences in found]
        self.labels = {n: quote for each in self.readings[::-1] for n, quote in each.labels.items()}

    @cached_property
    def is_vouched_for(self) -> bool:
        """Whether the user's own server confirmed an owner with a name to lose.

        Whoever forwards a mail can write its headers.
        """
        return (
            self.message.authentication is Authentication.PASS
            and len(self.case.letters) == 1
            and self.is_established
        )

    @cached_property
    def is_established(self) -> bool:
        return (
            self.sender is not None
            and self.sender.site not in FREE_MAIL
            and self.senders[self.sender].verdict is Verdict.LOW_RISK
        )

    @cached_property
    def worst(self) -> Report | None:
        """Of the links that condemn the message."""
        reports = (self.reports[address] for _, address in self.links)
        return max(filter(_condemns, reports), key=attrgetter("risk"), default=None)

    def report(self) -> MessageReport:
        evidence = [*self._words(), *self._sender(), *self._links(), *self._attachments()]
        score = round(0.5 + 0.5 * math.tanh((PRIOR + sum(e.weight for e in evidence)) / 2), 6)
        ruling, message = self._rule(score, evidence), self.message
        links = [self.reports[address] for address in self.case.links]
        sources = {name: status for link in links for name, status in link.sources.items()}
        facts = MessageFacts(
            subject=message.subject,
            sender=message.sender,
            sender_name=message.sender_name,
            reply_to=message.reply_to,
            date=message.date,
            authentication=message.authentication,
            forwarded=message is not self.case.letters[-1].message,
            claims=self.claims[0].name if self.claims else "",
            asks=self._labelled("asks:"),
            pressure=self._labelled("pressure:"),
            excerpt=opening(message.text, _EXCERPT),
            attachments=[each._asdict() for each in message.attachments],
        )
        return MessageReport(
            message.name, str(ruling.names.get("site", "")), Kind.MESSAGE, score, ruling.verdict,
            ruling.reason, Scope.MESSAGE, summary_of(ruling), advice_of(ruling), evidence, (),
            sources, self.unchecked, {}, self.case.id, message=facts, links=links,
        )  # fmt: skip

    def _labelled(self, kind: str) -> list[str]:
        return [label.removeprefix(kind) for label in self.labels if label.startswith(kind)]

    def _rule(self, score: float, evidence: list[Evidence]) -> Ruling:
        if worst := self.worst:
            return Ruling(
                worst.verdict, Reason.BAD_LINK, {"site": worst.site, "why": worst.summary}
            )
        if score >= HIGH:
            families = {name: _weight_of(name, evidence) for name in _REASONS}
            return Ruling(Verdict.SUSPICIOUS, _REASONS[max(families, key=families.__getitem__)])
        if self.sender and self.is_vouched_for and score <= LOW:
            is_clean = all(item.weight <= 0 for item in evidence if item.family != "words")
            is_clean &= all(reading.log_odds < 0 for reading in self.readings)
            if is_clean and self.readings and not self.unchecked:
                return Ruling(Verdict.LOW_RISK, Reason.AUTHENTICATED, {"sender": self.sender.site})
        return Ruling(Verdict.UNKNOWN, Reason.UNCONFIRMED)

    def _sender(self) -> Iterator[Evidence]:
        message, sender = self.message, self.sender
        if message.authentication is Authentication.FAIL:
            text = "The receiving server found that it was not sent by the domain that it names"
            # A small sender may have set things up badly. A well-known one has not.
            weight = FORGED if self.named or self.is_established else FAILED
            yield Evidence("sender", "authentication", weight, text)
        if sender and self.is_vouched_for:
            text = f"Your mail server confirmed that it came from {sender.site}"
            yield Evidence("sender", "authentication", AUTHENTICATED, text)
        if message.sender and not sender:
            text = f"The sender's address, {opening(message.sender, 80)}, has no real domain"
            yield Evidence("sender", "domain", NO_DOMAIN, text)
        if sender:
            yield from self._domain(sender, "domain", "The sender's domain")
            yield from self._false_name(sender)
        if sender and self.reply_to and not self._are_one(sender, self.reply_to):
            yield from self._domain(self.reply_to, "reply_to", "The domain for replies")
            # Firms and mailing lists do have replies sent to their other domains.
            is_odd = self.reply_to.site in FREE_MAIL or sender.site in FREE_MAIL
            text = f"Replies go to {opening(message.reply_to, 80)}, and not to the sender"
            yield Evidence("sender", "reply_to", REPLY_ELSEWHERE if is_odd else 0.5, text)

    def _domain(self, address: Address, feature: str, called: str) -> Iterator[Evidence]:
        report, subject = self.senders[address], f"{called}, {address.site},"
        if report.verdict is Verdict.LIKELY_SCAM:
            yield Evidence("sender", feature, LISTED_DOMAIN, f"{subject} is a likely scam")
        elif "imitates" in report.facts:
            is_plain = _condemns(report) or report.facts["trick"] in DECEPTIONS
            text = f"{subject} could be mistaken for {report.facts['imitates']}"
            yield Evidence("sender", feature, LOOKALIKE if is_plain else DOUBTFUL_DOMAIN, text)
        elif report.is_bad:
            yield Evidence("sender", feature, DOUBTFUL_DOMAIN, f"{subject} resembles scams'")

    def _false_name(self, sender: Address) -> Iterator[Evidence]:
        shown = re.search(r"@([\w.-]+)", self.message.sender_name)
        other = address_or_none(shown[1], self.ownership) if shown else None
        if other and not self._are_one(other, sender):
            text = f"The sender's name shows an address at {other.site}, but it is {sender.site}'s"
            yield Evidence("sender", "name", FALSE_NAME, text)
        elif self.named and not any(self._owns(each, sender) for each in self.named):
            text = f"It calls itself {self.named[0].name}, but was sent from {sender.site}"
            yield Evidence("sender", "name", FALSE_NAME, text)

    def _words(self) -> Iterator[Evidence]:
        if not self.readings:
            return
        worst = max(self.readings, key=attrgetter("log_odds"))
        log_odds = worst.log_odds - self._allowance()
        if (weight := round(min(WORDS_SCALE * (log_odds - HARMLESS), MOST_FOR_WORDS), 2)) > 0:
            text = f"Its words are {'' if log_odds > 0 else 'a little '}like a scam's"
            yield Evidence("words", "wording", weight, f"{text}: “{opening(worst.quote, 140)}”")
        for quote in dict.fromkeys(self.labels.values()):
            said = [label for label, each in self.labels.items() if each == quote]
            does = " and ".join(", ".join(_LABELS[label] for label in said).rsplit(", ", 1))
            text = f"It {does}: “{opening(quote, 140)}”"
            yield Evidence("words", said[0].partition(":")[0], 0.0, text)

    def _allowance(self) -> float:
        is_nameless = self.message.sender and not self.is_established
        if is_nameless or self.message.authentication is Authentication.FAIL:
            return SMALL_ALLOWANCE
        return MAIL_ALLOWANCE if self.is_mail else 0

    def _links(self) -> Iterator[Evidence]:
        strange = [(link, address) for link, address in self.links if self._is_strange(address)]
        for link, address in strange:
            if (shown := self._shown(link.shown)) and not self._are_one(shown, address):
                text = f"A link shows {shown.site}, but leads to {address.site}"
                # Bulk mailers count clicks in this way too, on domains that many people visit.
                is_usual = self._is_popular(address) or not self._is_popular(shown)
                if not is_usual and not self.is_vouched_for:
                    yield Evidence("links", "shown", FALSE_TEXT, text)
                    break
        for claim in self.claims:
            others = (address for _, address in strange if address.kind is not Kind.UPLOAD)
            if foreign := [address for address in others if not self._owns(claim, address)]:
                text = f"It names {claim.name}, but {foreign[0].site} is not known to be theirs"
                yield Evidence("links", "foreign", FOREIGN_LINK, text)
                break
        if strange:
            weight, link, address = max(
                ((self._link_weight(address), link, address) for link, address in strange),
                key=itemgetter(0),
            )
            report, where = self.reports[address], link.place and f", in {link.place},"
            state = f"is {report.verdict}" if report.is_bad else "has nothing to vouch for it"
            yield Evidence("links", "worst", weight, f"Its link to {address.site}{where} {state}")

    def _link_weight(self, address: Address) -> float:
        report = self.reports[address]
        if _condemns(report):
            return BAD_LINK * (2 if report.verdict is Verdict.LIKELY_SCAM else 1)
        score = min(max(report.score, 0.14), 0.95)
        weight = LINK_SCALE * (math.log(score / (1 - score)) + 2)
        # Names kept for examples are on no list, so their absence from the lists says nothing.
        is_obscure = address.kind is not Kind.UPLOAD and not self._is_popular(address)
        if is_obscure and not self.is_mail and not address.host.endswith(RESERVED):
            weight += OBSCURE_IN_TEXT
        return round(min(weight, BAD_LINK), 2)

    def _attachments(self) -> Iterator[Evidence]:
        found = [(*HAZARDS[a.hazard], a.name) for a in self.message.attachments if a.hazard]
        if found:
            weight, does, name = max(found)
            yield Evidence("attachments", "hazard", weight, f"“{opening(name, 80)}” {does}")

    def _is_strange(self, address: Address) -> bool:
        """Neither an established site's own page, nor the confirmed sender's."""
        is_own = self.sender and self.is_vouched_for and self._are_one(self.sender, address)
        if is_own and address.kind is Kind.DOMAIN and not address.onward:
            return False
        return self.reports[address].verdict is not Verdict.LOW_RISK

    def _is_popular(self, address: Address) -> bool:
        is_known = self.table.owner(address.site) or any(self.lists_holding([address.site]))
        return address.kind is Kind.DOMAIN and bool(is_known)

    def _shown(self, words: str) -> Address | None:
        found = _ADDRESS_SHOWN.search(words[:500])
        return address_or_none(found[0], self.ownership) if found else None

    def _owns(self, organisation: Organisation, address: Address) -> bool:
        if address.site in FREE_MAIL:
            return False
        # The table lacks many of a firm's domains, but an established one in its name is its own.
        is_namesake = self.table.named(address.name) == organisation and self._is_popular(address)
        return is_namesake or self.table.owns(organisation, address)

    def _are_one(self, first: Address, second: Address) -> bool:
        owner = self.table.owner(first.site)
        return first.site == second.site or bool(owner and self._owns(owner, second))


def _condemns(link: Report) -> bool:
    """Bulk mailers' links look like scams', so a guess from spelling alone may not be enough."""
    is_guess = link.reason is Reason.RESEMBLES_SCAMS or (
        link.reason is Reason.LOOKALIKE and link.facts.get("trick") not in DECEPTIONS
    )
    is_much_used = link.kind is Kind.DOMAIN and bool(link.facts.get("popular_on"))
    is_faint = link.reason is Reason.RESEMBLES_SCAMS and link.score < VERY_HIGH
    return link.is_bad and not (is_faint or (is_guess and is_much_used))


def _weight_of(family: str, evidence: list[Evidence]) -> float:
    return sum(item.weight for item in evidence if item.family == family)

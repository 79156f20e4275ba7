"""The way in: check addresses, and get reports."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from datetime import date
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from askance.errors import AskanceError
from askance.files.batches import batched
from askance.sites.address import Address
from askance.sites.address.knowledge import Knowledge
from askance.sites.address.ownership import Ownership
from askance.sites.address.parsing import parse_address
from askance.sites.comments.source import Comment, Comments
from askance.sites.facts import STATED, Facts, check_ranges, stated_facts
from askance.sites.lists.listings import Listings
from askance.sites.messages.case import MOST_LINKS, MessageCase, case_of
from askance.sites.messages.links import FEWEST_WORDS, find_links, is_prose, links_or_address
from askance.sites.messages.message import Message
from askance.sites.report import Evidence, MessageReport, Problem, Report
from askance.sites.scoring.destination import followed, related, risk_of, with_related
from askance.sites.scoring.judging import Judgement, judge, report_on
from askance.sites.scoring.model import SiteModel, default_model
from askance.sites.sources import Mode, Source, choice
from askance.sites.sources.investigator import Findings, Investigator
from askance.sites.sources.registry import Resources, load_all

if TYPE_CHECKING:
    from askance.sites.online import Network

OFFLINE_BATCH, _ONLINE_BATCH = 1024, 8
_DEADLINE, _RENDERING_DEADLINE = 5.0, 30.0
_RENDERING_BATCH = 2  # More would spend their deadline waiting for a browser.


class Query(NamedTuple):
    text: str  # An address, a text message or a whole mail.
    known: Facts = {}  # noqa: RUF012
    id: Any = None
    fewest_words: int = FEWEST_WORDS  # That make a message of text with no link.


Checkable = str | Query | Message | MessageCase | Problem


class Checker:
    """Checks sites. Building one loads the model and the lists, so keep it for many checks.

    `using` names sources to switch on, and `without` sources or offline lists to switch off.
    `concepts` names files that extend the concepts, and `sources` adds sources of your own.
    `organisations` names files of your own names and domains, beside any in the home.
    `fast_comments` reads comments without the encoder, which hears less and only in English.
    `recall` gives further known facts for each of some addresses, and for where they lead.
    `open_links` opens each link as it is, and `render` draws its page in a browser.
    """

    def __init__(
        self,
        mode: Mode | str = Mode.ONLINE,
        *,
        comments: Iterable[Comment] | None = None,
        model: SiteModel | None = None,
        as_of: date | None = None,
        deadline: float | None = None,
        open_links: bool = False,
        render: bool = False,
        using: Collection[str] = (),
        without: Collection[str] = (),
        concepts: Sequence[Path] = (),
        organisations: Sequence[Path] = (),
        fast_comments: bool = False,
        sources: Sequence[Source] = (),
        network: "Network | None" = None,
        recall: Callable[[Sequence[Address]], Sequence[Facts]] | None = None,
    ) -> None:
        self.model = model or default_model()
        self._as_of, self._recall = as_of, recall
        comments = None if comments is None and not recall else list(comments or ())
        # With the model and the day, this makes the same offline checker elsewhere.
        self.arguments: dict[str, Any] = {"mode": mode, "comments": comments, "concepts": concepts}
        self.arguments |= {"using": using, "without": without, "sources": sources, "recall": recall}
        self.arguments["fast_comments"] = fast_comments
        self.arguments["organisations"] = organisations = [*map(Path, organisations)]
        lists_off = set(without) - choice.optional().keys() - set(choice.chosen())
        knowledge = Knowledge(lists_off, organisations)
        self._knowledge, self._ownership = knowledge, knowledge.ownership
        self.unused_comments: list[Problem] = []  # Those whose site is not an address.
        addressed = None if comments is None else list(self._addressed(comments))
        is_offline = mode in (Mode.OFFLINE, Mode.CACHED)
        if deadline is None:
            deadline = _RENDERING_DEADLINE if render else _DEADLINE
        self._online_batch = _RENDERING_BATCH if render else _ONLINE_BATCH
        resources = Resources(
            knowledge, deadline, network, addressed, concepts, is_offline, lambda: self.today,
            open_links, render, fast_comments,
        )  # fmt: skip
        local, self._online, others, skipped = load_all(
            Mode(mode), using, without, sources, resources
        )
        if local["ranks"].is_empty:  # Few people have any, and the rest need not hear of it.
            del local["ranks"]
        self._listings: Listings = local["lists"]
        self.comments: Comments | None = None if comments is None else local["comments"]
        self._investigator = Investigator([*local.values(), *others], skipped, self._ownership)
        self._local = Investigator([*local.values()], {}, self._ownership)

    @property
    def today(self) -> date:
        return self._as_of or date.today()

    def check(self, site: str, **known: Any) -> Report:
        """The report on one address. Keywords such as `created` or `html` are taken as known."""
        [result] = self.check_all(
            [Query(site, stated_facts(known, STATED | dict(self.model.columns)))]
        )
        if isinstance(result, Problem):
            raise AskanceError(result.error)
        return result

    def check_message(
        self, message: Message | str | bytes, most_links: int = MOST_LINKS
    ) -> MessageReport:
        """The report on a text, or on a saved mail, PDF or picture, with its links' reports."""
        if not isinstance(message, Message):
            from askance.sites.messages.mail import read_message

            message = read_message(message)
        [[report]] = self.check_batches([self.case_of(message, most_links)])
        assert isinstance(report, MessageReport)
        return report

    def case_of(self, message: Message, most_links: int = MOST_LINKS) -> MessageCase:
        """Its links, found and ready for `check_all`, before any is looked up."""
        return case_of(message, self._ownership, {}, None, most_links)

    def is_message(self, text: str) -> bool:
        """Whether `check_all` would judge it as one."""
        return is_prose(text, self._ownership)

    @property
    def is_online(self) -> bool:
        return self._investigator.is_online

    @property
    def ownership(self) -> Ownership:
        return self._ownership

    def address(self, link: str) -> Address:
        return parse_address(link, self._ownership)

    def check_offline(self, address: Address, known: Facts) -> Report:
        """From local sources and `known` alone, whatever the mode."""
        return report_on(self._judge_offline([address], [known])[0], address.host)

    def version(self) -> Hashable:
        """A value that changes whenever a list or an allowance does."""
        return self._listings.version()

    def hand_over(self) -> None:
        """Before the program ends, leave slow look-ups to a process that will fill the cache."""
        if any(source.unfinished for source in self._online):
            from askance.sites.online.background import hand_over

            hand_over(self._online)

    def links(self, message: str) -> list[str]:
        """The links in a message, ready for `check_all`."""
        return find_links(message, self._ownership)

    def split(self, text: str) -> list[str]:
        """The links in `text` if it is a message, and otherwise `text` itself."""
        return links_or_address(text, self._ownership)

    def check_all(self, queries: Iterable[Checkable]) -> Iterator[Report | Problem]:
        """One result for each query, in order. A message's is a `MessageReport`."""
        for batch in self.check_batches(queries):
            yield from batch

    def check_batches(self, queries: Iterable[Checkable]) -> Iterator[list[Report | Problem]]:
        """As `check_all`, in the groups that are looked up together."""
        for batch in self._investigated(map(self._opened, queries)):
            cases, today = [found.case for _, each in batch for found in each], self.today
            weighed = iter(self.model.weigh(cases, today) if cases else ())
            linked = [case.address for case in cases]
            others = [each for a in linked if a.carried or a.wrappings for each in related(a)]
            judged = self._judge_related(others)
            results: list[Report | Problem] = []
            messages = {}
            for place, (query, findings) in enumerate(batch):
                if isinstance(query, Problem):
                    results.append(query)
                    continue
                judgements = [self._judge(each, next(weighed), today, judged) for each in findings]
                if isinstance(query, MessageCase):
                    targets = [link.target for link in query.links.values()]
                    messages[place] = query, list(map(report_on, judgements, targets))
                else:
                    worst = max(judgements, key=risk_of) if judgements[1:] else judgements[0]
                    results.append(report_on(worst, query.text, query.id))
            for place, report in self._report_on_messages(messages) if messages else ():
                results.insert(place, report)
            yield results

    def investigate(self, queries: Iterable[Query | Problem]) -> Iterator[Findings | Problem]:
        """What the sources say of each query's first address, before any model weighs it."""
        for batch in self._investigated(queries):
            for query, findings in batch:
                yield query if isinstance(query, Problem) else findings[0]

    def _investigated(
        self, queries: Iterable[Query | MessageCase | Problem]
    ) -> Iterator[list[tuple[Query | MessageCase | Problem, list[Findings]]]]:
        size = self._online_batch if self._investigator.is_online else OFFLINE_BATCH
        for batch in batched(map(self._parse, queries), size):
            addresses = [address for _, addresses in batch for address in addresses]
            known = [q.known for q, links in batch if not isinstance(q, Problem) for _ in links]
            findings = iter(
                self._investigator.investigate(addresses, self._with_recalled(addresses, known))
            )
            yield [(query, list(islice(findings, len(links)))) for query, links in batch]

    def _with_recalled(self, addresses: list[Address], known: list[Facts]) -> list[Facts]:
        if not self._recall:
            return known
        return [a | b for a, b in zip(self._recall(addresses), known, strict=True)]

    def _opened(self, query: Checkable) -> Query | MessageCase | Problem:
        """A message is read at once, so that a batch holds little of it."""
        if isinstance(query, str):
            query = Query(query)
        elif isinstance(query, Message):
            return self.case_of(query)
        elif not isinstance(query, Query):
            return query
        if "html" in query.known or not is_prose(query.text, self._ownership, query.fewest_words):
            return query
        from askance.sites.messages.mail import read_message

        try:
            check_ranges(query.known)
            message = read_message(query.text, query.text)
            return case_of(message, self._ownership, query.known, query.id)
        except AskanceError as error:
            return Problem(query.text, str(error), query.id)

    def _report_on_messages(
        self, messages: dict[int, tuple[MessageCase, list[Report]]]
    ) -> Iterator[tuple[int, MessageReport]]:
        """A sender's domain is judged offline: a look-up would tell it that the mail arrived."""
        from askance.sites.scoring.messages import judge_messages

        checked = []
        for case, links in messages.values():
            domains = {at for each in case.letters for at in (each.sender, each.reply_to) if at}
            senders = {address: self.check_offline(address, {}) for address in domains}
            checked.append((case, dict(zip(case.links, links, strict=True)), senders))
        return zip(messages, judge_messages(checked, self._knowledge), strict=True)

    def _parse(
        self, query: Query | MessageCase | Problem
    ) -> tuple[Query | MessageCase | Problem, list[Address]]:
        if isinstance(query, Problem):
            return query, []
        if isinstance(query, MessageCase):
            return query, list(query.links)
        try:
            if query.known:
                check_ranges(query.known)
            links = self.split(query.text)
            addresses = [parse_address(link, self._ownership) for link in links]
            return self._with_page_read(query, addresses), addresses
        except AskanceError as error:
            return Problem(query.text, str(error), query.id), []

    def _with_page_read(self, query: Query, addresses: list[Address]) -> Query:
        """At once, so that a batch holds no pages and no later step can keep or show one."""
        if "html" not in query.known:
            return query
        if len(addresses) > 1:
            raise AskanceError("A saved page goes with one address, and this text has several.")
        from askance.sites.page.reader import read_saved  # Most checks have no need of it.

        known = query.known.copy()
        shown = read_saved(known.pop("html"), addresses[0], self._knowledge)
        return query._replace(known=shown | known)

    def _judge(
        self,
        findings: Findings,
        evidence: list[Evidence],
        today: date,
        judged: dict[Address, Judgement],
    ) -> Judgement:
        judgement = judge(findings, evidence, self.model.prior, today)
        address, facts = findings.case
        if "final_url" in facts or "via_hosts" in facts:
            judgement = followed(judgement, self._judge_destination)
        if address.carried or address.wrappings:
            judgement = with_related(judgement, judged)
        return judgement

    def _judge_related(self, addresses: list[Address]) -> dict[Address, Judgement]:
        """Offline, so that no wrapper is requested, and no link can have others looked up."""
        if not (addresses := list(dict.fromkeys(addresses))):
            return {}
        known = self._with_recalled(addresses, [{} for _ in addresses])
        return dict(zip(addresses, self._judge_offline(addresses, known), strict=True))

    def _judge_offline(self, addresses: list[Address], known: list[Facts]) -> list[Judgement]:
        findings, today = self._local.investigate(addresses, known), self.today
        weighed = self.model.weigh([found.case for found in findings], today)
        return [
            judge(*each, self.model.prior, today) for each in zip(findings, weighed, strict=True)
        ]

    def _judge_destination(self, url: str, known: Facts) -> Judgement | None:
        """Offline, since the deadline has been spent."""
        try:
            address = parse_address(url, self._ownership)
        except AskanceError:
            return None
        return self._judge_offline([address], self._with_recalled([address], [known]))[0]

    def _addressed(self, comments: Iterable[Comment]) -> Iterator[tuple[Address, Comment]]:
        for comment in comments:
            try:
                yield parse_address(comment.site, self._ownership), comment
            except AskanceError as error:
                self.unused_comments.append(Problem(comment.site, str(error)))

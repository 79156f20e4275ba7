"""A dated report on one site or message, to attach to a ticket or a claim."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import chain, islice
from operator import attrgetter
from os.path import isfile
from pathlib import Path
from typing import Any, NamedTuple

from askance.errors import AskanceError
from askance.files.pages import render_page
from askance.files.terminal import printable
from askance.sites.checker import Checker, Query
from askance.sites.facts import by_name
from askance.sites.jobs import Inputs, Run, open_run
from askance.sites.messages.message import LONGEST_TEXT, Message
from askance.sites.presenting import remarks, sides, unchecked_by_reason
from askance.sites.report import MessageReport, Problem, Report, Verdict
from askance.sites.sources import Mode, Status, choice

MOST_SITES = 10  # Of a message's links, that get a section.
_DOTTED = re.compile(r"(?<![\w-])[\w-]++(?:[.。．｡][\w-]++)++")
_NUMBER = re.compile(r"\d+\.\d+")
_SCHEME = re.compile(r"(?i)\b(?:(h)tt(ps?)|(ftp))(?=:)")
_RECORD = {
    "created": "Registered on",
    "expires": "Expires on",
    "country": "Holder's country",
    "name_servers": "Name servers",
    "addresses": "IP addresses",
    "network": "Network",
    "host_country": "Server's country",
    "address_credit": "Address data",
    "tls_issuer": "Certificate from",
    "tls_issued": "Certificate issued on",
    "tls_problem": "Certificate's fault",
    "page_status": "HTTP status",
    "final_url": "Leads to",
    "claims_brand": "Passes for",
    "asks_for": "Asks for",
}


class Contact(NamedTuple):
    role: str
    name: str
    addresses: Sequence[str]  # E-mail addresses and telephone numbers.
    missing: str  # If there are none, why.


class Site(NamedTuple):
    report: Report
    link: str  # With no tracking parameter, recipient or blameless wrapper, to be passed on.
    record: dict[str, str]
    contacts: list[Contact]
    grounds: list[str] | None  # For a notice, if one is called for.

    @property
    def mailboxes(self) -> list[str]:
        addresses = (address for contact in self.contacts for address in contact.addresses)
        return [address for address in dict.fromkeys(addresses) if "@" in address]


def evidence_report(subject: str | Path, mode: Mode | str = Mode.ONLINE, **settings: Any) -> str:
    """The page for an address, a text or a message's `Path`. `settings` are a `Checker`'s."""
    inputs = Inputs(messages=[str(subject)]) if isinstance(subject, Path) else Inputs([subject])
    with open_run(inputs, mode, with_links=False, **with_contacts(settings)) as run:
        return evidence_page(run, only_report(run))


def with_contacts(settings: dict[str, Any]) -> dict[str, Any]:
    """Adds the source `abuse`, unless the user keeps names from registries or the resolver."""
    using = settings.get("using", ())
    is_welcome = {"registration", "dns"} <= {*choice.chosen(using, settings.get("without", ()))}
    return settings | {"using": [*using, "abuse"]} if is_welcome else settings


def only_report(run: Run) -> Report:
    results = list(islice(chain.from_iterable(run.batches), 2))
    if len(results) != 1:
        raise AskanceError(
            "A report is on one site or one message. Name one of a mailbox as in inbox.mbox#2."
        )
    if isinstance(results[0], Problem):
        raise AskanceError(results[0].error)
    return results[0]


def evidence_page(run: Run, report: Report) -> str:
    is_message = isinstance(report, MessageReport)
    links = report.links if isinstance(report, MessageReport) else [report]
    links = sorted(links, key=attrgetter("risk"), reverse=True)
    worst: dict[str, Report] = {}
    for link in links:
        if not is_message or link.verdict is not Verdict.LOW_RISK:
            worst.setdefault(link.site, link)
    # A doubtful link is worth a notice only if nothing else explains why it was reported.
    suspects_all = not any(link.is_bad for link in links) and (report.is_bad or not is_message)
    now = datetime.now(UTC)
    return render_page(
        __package__,
        title=f"Evidence report, {now:%Y-%m-%d}",
        made=f"{now:%Y-%m-%d %H:%M} UTC",
        as_of=run.checker.today if run.checker.today != now.astimezone().date() else None,
        mode=Mode(run.checker.arguments["mode"]),
        version=version("askance"),
        report=report,
        is_message=is_message,
        text="\n\n".join(_texts(run, report)) if is_message else "",
        digest=_digest(report.input) if isinstance(run.first, Message) else None,
        file=Path(report.input).name if isinstance(run.first, Message) else None,
        links=links,
        sites=[_site(run.checker, each, suspects_all) for each in [*worst.values()][:MOST_SITES]],
        safe=defanged,
        sides=sides,
        remarks=remarks,
        unchecked=unchecked_by_reason,
    )


def defanged(text: object) -> str:
    """With nothing that a browser, a PDF viewer or a ticket system would make a link of."""
    lines = "\n".join(map(printable, str(text).splitlines()))
    lines = _SCHEME.sub(lambda at: f"{at[1]}xx{at[2]}" if at[1] else "fxp", lines)
    return _DOTTED.sub(
        lambda name: name[0] if _NUMBER.fullmatch(name[0]) else re.sub("[.。．｡]", "[.]", name[0]),
        lines,
    )


def _texts(run: Run, report: Report) -> Iterator[str]:
    """What a reader saw, with each forwarded mail before the note round it."""
    if isinstance(run.first, Message):
        message = run.first
    else:
        from askance.sites.messages.mail import read_message

        message = read_message(run.first.text if isinstance(run.first, Query) else report.input)
    for number, each in enumerate(message.walk()):
        if number:
            yield f"[Forwarded{each.sender and f' by {each.sender}'}, with this note:]"
        yield re.sub(r"\n\s*\n", "\n\n", each.text[:LONGEST_TEXT])
        if len(each.text) > LONGEST_TEXT:
            yield f"[Only the first {LONGEST_TEXT:,} characters are shown.]"


def _digest(name: str) -> str | None:
    if not isfile(name):  # noqa: PTH113
        return None
    with Path(name).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _site(checker: Checker, report: Report, suspects_all: bool) -> Site:
    facts = by_name(report.facts)
    record = {
        label: ", ".join(value) if isinstance(value := facts[name], list) else str(value)
        for name, label in _RECORD.items()
        if name in facts
    }
    host = " at ".join(facts[name] for name in ("host_operator", "host_address") if name in facts)
    contacts = [
        _contact(
            "Registrar", facts.get("registrar", ""), report, "registrar_abuse", "registration"
        ),
        _contact("Host", host, report, "host_abuse", "abuse"),
    ]
    addresses = [*map(checker.address, checker.split(report.input))]
    addresses += [each.link for address in addresses for each in address.wrappings]
    link = next(address.page for address in addresses if address.site == report.site)
    # Customers' words and the reason for a block are the user's own, and not for strangers.
    private = [each["reason"] for each in report.facts.get("listings", ()) if "reason" in each]
    grounds = [
        item.text
        for item in sides(report.evidence)[0]
        if item.family != "comments" and not item.text.endswith(tuple(private))
    ]
    is_accused = report.is_bad or (suspects_all and report.verdict is Verdict.UNKNOWN)
    return Site(report, link, record, contacts, grounds if is_accused else None)


def _contact(role: str, name: str, report: Report, fact: str, source: str) -> Contact:
    if addresses := by_name(report.facts).get(fact):
        return Contact(role, name, addresses, "")
    status, why = report.sources.get(source), report.unchecked.get(source)
    if why == Mode.OFFLINE:
        why = "it was not looked up, since the check was offline"
    elif status is None:
        why = "that look-up is switched off"
    elif status is Status.NOT_FOUND:
        why = "the registry has no record"
    return Contact(role, name, (), why or "the record names none, or was not asked for")

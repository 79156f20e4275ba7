"""Checking what a proxy's clients ask for: a whole URL, or only a host."""

import re
from collections.abc import Sequence
from operator import attrgetter

from askance.sites.address.parsing import MAX_ADDRESS_LENGTH
from askance.sites.checker import Checker
from askance.sites.report import Problem, Report
from askance.sites.sources import Status

_ESCAPED_IPV6 = re.compile(r"(?i)^(\w+://)?%5B([0-9a-f:.]+)%5D")
_CREDENTIALS = re.compile(r"^(\w+://)[^/?#\\]*@")


def address_of(target: bytes) -> str:
    """A URL, `host:port` or host as Squid writes it, less any user name and password."""
    # Cut rather than refused, or padding would get a listed address through.
    text = target[:MAX_ADDRESS_LENGTH].decode(errors="replace")
    if "@" in text:
        text = _CREDENTIALS.sub(r"\1", text)
    if "%" in text:
        text = _ESCAPED_IPV6.sub(r"\1[\2]", text)
    if "/" in text:
        return text
    # A plain name is the quickest to parse, but a bare IPv6 address may end in ":443" too.
    return text.removesuffix(":443") if text.count(":") == 1 else text


def check_requests(checker: Checker, addresses: Sequence[str]) -> list[Report | Problem]:
    """One result for each address. A host alone stands for all its pages, not its front page."""
    results = list(checker.check_all(addresses))
    doubtful = [
        at
        for at, result in enumerate(results)
        if "/" not in addresses[at] and isinstance(result, Report) and _is_listed(result)
    ]
    others = checker.check_all([_any_other_page(addresses[at]) for at in doubtful])
    for at, other in zip(doubtful, others, strict=True):
        if isinstance(other, Report) and not _is_listed(other):
            results[at] = other
    return results


def reason(report: Report) -> str:
    """The summary of a verdict, with the weightiest evidence behind a bad one."""
    if not report.is_bad or not report.evidence:
        return report.summary
    weightiest = max(report.evidence, key=attrgetter("weight"))
    sentence = weightiest.text.removesuffix(".") + "."
    # A listing says all that its summary would.
    return sentence if weightiest.feature == "listed" else f"{report.summary} {sentence}"


def list_failure(result: Report | Problem) -> str | None:
    """A warning if the lists could not be read, since every site then looks unlisted."""
    if isinstance(result, Report) and result.sources.get("lists") is Status.FAILED:
        return f"The lists are not in use: {result.unchecked['lists']}"
    return None


def _any_other_page(host: str) -> str:
    is_bare_ipv6 = host.count(":") > 1 and "[" not in host
    return f"[{host}]/any-other-page" if is_bare_ipv6 else f"{host}/any-other-page"


def _is_listed(report: Report) -> bool:
    return any(listing["covers"] for listing in report.facts.get("listings", ()))

"""A report for somebody who does not keep the lists: a service's visitor, or a proxy's client."""

import re
from dataclasses import replace

from askance.sites.listing import OWN_BLOCKS
from askance.sites.lists.listings import NO_LISTS, OWN_ALLOWANCES
from askance.sites.report import Report

_THE_HOSTS = {
    OWN_BLOCKS: "The host's blocklist",
    OWN_ALLOWANCES: "the host",
    NO_LISTS: "the host follows none",
    "Your own lists": "The host's lists",
    "your own file": "the host's file",
}
_YOURS = re.compile("|".join(map(re.escape, _THE_HOSTS)))


def for_visitors(report: Report) -> Report:
    """Only its words change. What people wrote is left as they wrote it."""
    facts = report.facts.copy()
    if "listings" in facts:
        facts["listings"] = [e | {"source": _reworded(e["source"])} for e in facts["listings"]]
    if allowance := facts.get("allowed"):
        facts["allowed"] = allowance | {"source": _reworded(allowance["source"])}
    evidence = [
        item if item.family == "comments" else replace(item, text=_reworded(item.text))
        for item in report.evidence
    ]
    unchecked = {source: _reworded(why) for source, why in report.unchecked.items()}
    summary = _reworded(report.summary)
    return replace(report, summary=summary, evidence=evidence, facts=facts, unchecked=unchecked)


def _reworded(text: str) -> str:
    return _YOURS.sub(lambda found: _THE_HOSTS[found[0]], text)

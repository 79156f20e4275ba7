"""Askance reads what people write and answers security questions, with reasons.

Each job is one call. Its code is imported at first use, so that `askance --help` stays quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

_PACKAGES = ("concepts", "errors", "sift", "sites", "topics", "watch")
_HOMES = {
    "check": "sites.jobs",
    "check_message": "sites.jobs",
    "check_table": "sites.jobs",
    "evidence_report": "sites.helpdesk.evidence",
    "find_concepts": "concepts.results",
    "fit_topics": "topics.fitting",
    "recheck": "sites.helpdesk.recheck",
    "scan_log": "watch.loading",
    "sift_posts": "sift.running.run",
    "train_detector": "sift.training",
    "triage": "sites.helpdesk.triage",
}

if TYPE_CHECKING:
    from askance.concepts.results import find_concepts as find_concepts
    from askance.sift.running.run import sift_posts as sift_posts
    from askance.sift.training import train_detector as train_detector
    from askance.sites.helpdesk.evidence import evidence_report as evidence_report
    from askance.sites.helpdesk.recheck import recheck as recheck
    from askance.sites.helpdesk.triage import triage as triage
    from askance.sites.jobs import check as check
    from askance.sites.jobs import check_message as check_message
    from askance.sites.jobs import check_table as check_table
    from askance.topics.fitting import fit_topics as fit_topics
    from askance.watch.loading import scan_log as scan_log
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name in _PACKAGES:
            return import_module(f"{__name__}.{name}")
        if name in _HOMES:
            return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *_PACKAGES, *_HOMES})

"""Can I trust this site?"""

from askance.sites.address import Address, Kind
from askance.sites.checker import Checker, Query
from askance.sites.comments.source import Comment
from askance.sites.facts import Facts
from askance.sites.report import Evidence, MessageReport, Problem, Reason, Report, Scope, Verdict
from askance.sites.scoring.model import SiteModel, load_model, save_model
from askance.sites.sources import Answer, Mode, Reach, Source, Status

__all__ = [
    "Address",
    "Answer",
    "Checker",
    "Comment",
    "Evidence",
    "Facts",
    "Kind",
    "MessageReport",
    "Mode",
    "Problem",
    "Query",
    "Reach",
    "Reason",
    "Report",
    "Scope",
    "SiteModel",
    "Source",
    "Status",
    "Verdict",
    "load_model",
    "save_model",
]

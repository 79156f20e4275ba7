"""A detector against people: draw a blind sample, then read their labels and report."""

from askance.sift.audit.report import AuditReport, ForumAudit, report_on
from askance.sift.audit.sample import Item, draw_sample, recorded_verdicts
from askance.sift.audit.sheets import key_path, read_key, read_labels, refuse_existing, write_sheet

__all__ = [
    "AuditReport",
    "ForumAudit",
    "Item",
    "draw_sample",
    "key_path",
    "read_key",
    "read_labels",
    "recorded_verdicts",
    "refuse_existing",
    "report_on",
    "write_sheet",
]

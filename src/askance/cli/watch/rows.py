"""A scanned event, as a record and as a row of a table."""

from typing import Any

from askance.files.wording import opening
from askance.watch.judgement import LEVELS, UNDETERMINED, Scanned

SHEET = "id line user time query file level verdict off_topic subject reasons error".split()
TABLE = ["line", "user", "time", "verdict", "off_topic", "what", "why"]
STYLES = {"off-topic": "bold red", "probably off-topic": "yellow", "error": "magenta"}
_OPENING = 60  # Characters of a search or document in the table.


def record_of(scanned: Scanned) -> dict[str, Any]:
    event, _, judgement = scanned
    user = event.logged_as or event.user
    about = {"id": event.id, "line": event.line, "user": user, "time": event.time}
    if event.error:
        about["error"] = f"line {event.line}: {event.error.removesuffix('.')}"
    else:
        about |= {"query": event.query, "file": event.file}
    record = {name: value for name, value in about.items() if value not in (None, "")}
    if event.error:
        return record
    return record | {
        "level": judgement.level or UNDETERMINED,
        "verdict": LEVELS[judgement.level] if judgement.level else "exempt",
        "off_topic": judgement.off_topic if judgement.level else 0.5,
        "subject": judgement.subject or None,
        "reasons": list(judgement.reasons),
    }


def table_row(scanned: Scanned) -> dict[str, Any]:
    event, record = scanned.event, record_of(scanned)
    row = record | {"time": event.time and f"{event.time:%Y-%m-%d %H:%M}Z"}
    if event.error:
        return row | {"verdict": "error", "why": event.error}
    what = opening(event.query or event.file or event.text, _OPENING)
    return row | {"what": what, "why": " ".join(record["reasons"])}

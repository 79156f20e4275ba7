"""An alert as others read it. It names a pseudonym, and never a person."""

import re
from collections.abc import Callable
from datetime import datetime
from importlib.metadata import version
from typing import Any

from askance.files.output import json_line
from askance.files.terminal import printable
from askance.store.tables.watch import Alert, WatchedEvent

CAUTION = "An alert is a lead for a person to review, not a finding."
_MOST_EVIDENCE = 50
_LONGEST_CEF_MESSAGE = 1023
_OCSF_MEDIUM, _CEF_MEDIUM = 3, 5


def title(alert: Alert) -> str:
    return "Activity outside the assignment" + (f", in {alert.subject}" if alert.subject else "")


def record(alert: Alert) -> dict[str, Any]:
    """With all its evidence so far."""
    return {
        "id": alert.uid,
        "person": alert.person.pseudonym,
        "time": alert.time,
        "subject": alert.subject,
        "risk": alert.risk,
        "peak": alert.peak,
        "threshold": alert.threshold,
        "state": alert.state,
        "evidence": [_evidence(event) for event in alert.evidence],
    }


def ocsf(alert: Alert) -> bytes:
    """A Detection Finding of OCSF 1.8, on one line."""
    events = _grounds(alert)
    user = {"uid": alert.person.pseudonym, "name": alert.person.pseudonym}
    product = {"name": "Askance", "vendor_name": "Askance", "version": version("askance")}
    return json_line(
        {
            "category_uid": 2,
            "category_name": "Findings",
            "class_uid": 2004,
            "class_name": "Detection Finding",
            "activity_id": 1,
            "activity_name": "Create",
            "type_uid": 200401,
            "type_name": "Detection Finding: Create",
            "severity_id": _OCSF_MEDIUM,
            "severity": "Medium",
            "status_id": 1,
            "status": "New",
            "is_alert": True,
            "time": _milliseconds(alert.time),
            "message": f"{title(alert)}. {CAUTION}",
            "risk_details": f"Risk {alert.risk:g}; threshold {alert.threshold:g}.",
            "metadata": {"version": "1.8.0", "uid": alert.uid, "product": product},
            "finding_info": {
                "uid": alert.uid,
                "title": title(alert),
                "desc": CAUTION,
                "first_seen_time": _milliseconds(events[0].time),
                "last_seen_time": _milliseconds(events[-1].time),
                "analytic": {"name": "Askance watch", "type_id": 2, "type": "Behavioral"},
            },
            "observables": [
                {"name": "evidences[].user.name", "type_id": 4, "value": alert.person.pseudonym}
            ],
            "evidences": [{"user": user, "data": _evidence(event)} for event in events],
            "unmapped": {"subject": alert.subject, "risk": alert.risk},
        }
    )


def cef(alert: Alert) -> bytes:
    events = _grounds(alert)
    quoted = "; ".join(event.text[:100] for event in reversed(events))
    fields = {
        "externalId": alert.uid,
        "rt": _milliseconds(alert.time),
        "start": _milliseconds(events[0].time),
        "end": _milliseconds(events[-1].time),
        "suser": alert.person.pseudonym,
        "cnt": len(events),
        "cs1Label": "subject",
        "cs1": alert.subject or "unnamed",
        "cfp1Label": "risk",
        "cfp1": alert.risk,
        "cfp2Label": "threshold",
        "cfp2": alert.threshold,
        "msg": f"{CAUTION} Evidence: {quoted}"[:_LONGEST_CEF_MESSAGE],
    }
    name = _one_line(title(alert))[:200].replace("\\", "\\\\").replace("|", "\\|")
    header = f"CEF:0|Askance|Askance|{version('askance')}|off-assignment|{name}|{_CEF_MEDIUM}|"
    pairs = " ".join(f"{key}={_cef_value(value)}" for key, value in fields.items())
    return f"{header}{pairs}\n".encode()


FORMATS: dict[str, Callable[[Alert], bytes]] = {"ocsf": ocsf, "cef": cef}


def _grounds(alert: Alert) -> list[WatchedEvent]:
    """What raised it, so that it reads the same whenever it is sent."""
    before = [event for event in alert.evidence if event.time <= alert.time]
    return (before or alert.evidence)[-_MOST_EVIDENCE:]


def _evidence(event: WatchedEvent) -> dict[str, Any]:
    return {
        "time": event.time,
        "query" if event.is_search else "text": event.text,
        "level": event.level,
        "off_topic": event.off_topic,
        "subject": event.subject,
        "reasons": event.reasons,
    }


def _milliseconds(time: datetime) -> int:
    return round(time.timestamp() * 1000)


def _cef_value(value: object) -> str:
    lines = re.split(r"\r\n?|\n", str(value))
    return r"\n".join(re.sub(r"[\\=]", r"\\\g<0>", _one_line(line)) for line in lines)


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))

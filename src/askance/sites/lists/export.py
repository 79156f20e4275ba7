"""Writing a selection to a file, and telling how it differs from what the file held."""

import hashlib
import json
import re
import time
import uuid
from collections.abc import Callable, Iterable, Set
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any, Literal, NamedTuple

from askance.errors import AskanceError
from askance.files.atomic import replacing
from askance.sites.listing import GRACE_DAYS, HALF_LIFE_DAYS
from askance.sites.lists import rules
from askance.sites.lists.selection import Block, Selection

Form = Literal["rpz", "hosts", "adblock", "stix"]
_TITLE = "Exported by Askance"
_FIRST_LINES: dict[Form, str] = {
    "rpz": f"; {_TITLE}",
    "hosts": f"# {_TITLE}",
    "adblock": f"! Title: {_TITLE}",
    "stix": '{"type": "bundle", "id": "bundle--a5ca9ce0-',
}
_RULES: dict[Form, Callable[[Selection], set[str]]] = {
    "rpz": rules.rpz,
    "hosts": rules.hosts,
    "adblock": rules.adblock,
}
_ZONE_HEADER = (
    "$TTL 300",
    "@ SOA localhost. root.localhost. {serial} 3600 600 604800 300",
    "@ NS localhost.",
)
_SERIAL = re.compile(r"@ SOA \S+ \S+ (\d+)")


class Changes(NamedTuple):
    rules: int
    added: list[str]
    removed: list[str]
    is_first: bool


def export(selection: Selection, form: Form, path: Path) -> Changes:
    """A file whose rules are already right is left alone, so that nothing reloads it."""
    old = _last_export(path, form)
    if form == "stix":
        return _export_stix(selection, path, old)
    new = _RULES[form](selection)
    before = {line for line in old if not line.startswith((";", "#", "!", "$", "@ "))} - {""}
    if new != before or not old:
        header = [_FIRST_LINES[form]]
        if form == "rpz":
            # By the clock too, so that the serial still rises if the file was deleted.
            serials = [int(found[1]) + 1 for found in map(_SERIAL.match, old[:9]) if found]
            serial = max([int(time.time()), *serials]) % 2**32
            header += [line.format(serial=serial) for line in _ZONE_HEADER]
        _write(path, [*header, *sorted(new)])
    return _changes(before, new, is_first=not old)


def _export_stix(selection: Selection, path: Path, old: list[str]) -> Changes:
    try:
        objects = json.loads("".join(old)).get("objects", []) if old else []
        before = {each["pattern"]: each for each in objects}
    except (KeyError, TypeError, ValueError):
        raise AskanceError(f"{path} is damaged. Delete it, and export again.") from None
    now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    new = {
        pattern: _indicator(pattern, block, before.get(pattern, {}), now)
        for pattern, block in sorted(rules.stix_patterns(selection).items())
    }
    if new != before or not old:
        opening = f'{_FIRST_LINES["stix"]}{str(uuid.uuid4())[9:]}"'
        body = ",\n".join(map(json.dumps, new.values()))
        _write(path, [f'{opening}, "objects": [', body, "]}"] if new else [opening + "}"])
    return _changes(before.keys(), new.keys(), is_first=not old)


def _indicator(pattern: str, block: Block, last: dict[str, Any], now: str) -> dict[str, Any]:
    """A pattern keeps its id from one export to the next, so that a platform updates it."""
    listed = date.fromisoformat(block.entry.day)
    identity = uuid.UUID(bytes=hashlib.sha256(pattern.encode()).digest()[:16], version=4)
    indicator = {
        "type": "indicator",
        "spec_version": "2.1",
        "id": f"indicator--{identity}",
        "created": last.get("created", now),
        "modified": last.get("modified", now),
        "name": str(block.entry),
        "description": f"Listed by {block.source}.",
        "indicator_types": ["malicious-activity"],
        "labels": [block.threat],
        "pattern": pattern,
        "pattern_type": "stix",
        "valid_from": f"{listed}T00:00:00Z",
    }
    if not block.entry.lasting:
        faded = listed + timedelta(GRACE_DAYS + HALF_LIFE_DAYS + 1)
        indicator["valid_until"] = f"{faded}T00:00:00Z"
    return indicator if indicator == last else indicator | {"modified": now}


def _last_export(path: Path, form: Form) -> list[str]:
    """The file's lines. One that is not an export, such as /etc/hosts, is never overwritten."""
    if not path.is_file():
        return []
    lines = path.read_text("utf-8", "replace").splitlines()
    if lines and not lines[0].startswith(_FIRST_LINES[form]):
        raise AskanceError(f"{path} is not an earlier {form} export. Name another file.")
    return lines


def _write(path: Path, lines: Iterable[str]) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)


def _changes(before: Set[str], new: Set[str], is_first: bool) -> Changes:
    return Changes(len(new), sorted(new - before), sorted(before - new), is_first)

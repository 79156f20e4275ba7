"""A saved result of `check`, in any form and of any release, and what it was a check of."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import fields
from os.path import isfile
from pathlib import Path
from typing import Any, NamedTuple

from askance.errors import AskanceError
from askance.files.decoding import labelled_text
from askance.files.output import before_csv
from askance.files.tables import explaining, open_table
from askance.files.values import parse_number
from askance.sites.checker import Checkable, Checker, Query
from askance.sites.inputs import mailbox_of, named_messages
from askance.sites.presenting import CHANGE_COLUMNS, ERROR, TRIAGE_COLUMNS, verdict_named
from askance.sites.report import MessageReport, Problem, Scope

# The facts that tell of a site's fate, by the source that finds them.
WATCHED = {
    "registration": ("registered", "created", "registrar"),
    "dns": ("resolves", "name_servers"),
    "certificate": ("tls_problem",),
    "page": ("leads_to", "stand_in", "claims_brand"),
}
_OWN = {*CHANGE_COLUMNS, *TRIAGE_COLUMNS, *(each.name for each in fields(MessageReport))}
_OWN |= {"why", "against", "for"}
_TEXT_HEADER = re.compile(rb"(?:\S+  +)*?input  +(?:\S+  +)*?verdict  +score\b")
_TEXT_ROW = re.compile(
    r"(?<! )  +(likely-scam|suspicious|unknown|low-risk|error)(?:  +(\d\.\d\d))?(?: |$)"
)
# The name of a file that has gone must not be judged as a text.
_FILE = re.compile(
    r"(?i)(?:/.*|.*\.(?:eml|emlx|msg|mbox|txt|html?|ics|pdf|png|jpe?g))(?:#\d+)?|[!-~]+"
)


class Earlier(NamedTuple):
    """One row. What its form does not hold is empty."""

    verdict: str
    reason: str
    score: float | None
    scope: str
    kept: dict[str, Any]  # Its id, and the user's own columns.
    answered: frozenset[str]  # The sources that did.
    watched: dict[str, Any]
    subject: str | None  # Of a message, unless that was a forwarded one.


def read_earlier(path: str | Path) -> dict[str, list[Earlier]]:
    """The rows for each input."""
    earlier: dict[str, list[Earlier]] = {}
    for place, cells in _text_rows(Path(path)) if _is_text(path) else _table_rows(path):
        try:
            if "input" in cells:
                earlier.setdefault(before_csv(str(cells["input"])), []).append(_earlier(cells))
        except AskanceError as error:
            raise AskanceError(f"{path}, {place}: {error}") from None
        except (AttributeError, KeyError, TypeError):
            raise AskanceError(f"{path}, {place}: this is not a result of `check`.") from None
    return earlier


def queries_of(earlier: Mapping[str, list[Earlier]], checker: Checker) -> Iterator[Checkable]:
    """A saved message is read again from its file."""
    files = []
    for text, (first, *_) in earlier.items():
        is_address = first.scope != Scope.MESSAGE if first.scope else checker.links(text) == [text]
        if is_address:
            yield text
        elif isfile(text) or mailbox_of(text):  # noqa: PTH113
            files.append(text)
        elif _FILE.fullmatch(text) and not checker.links(text.split()[-1]):
            yield Problem(
                text, f"There is no file {text}. Recheck in the folder where you checked."
            )
        else:
            yield Query(text, fewest_words=1) if first.scope else text
    yield from named_messages(files)


def watched_in(facts: Mapping[str, Any]) -> dict[str, Any]:
    watched = {name: facts[name] for names in WATCHED.values() for name in names if name in facts}
    if listed := sorted({each["source"] for each in facts.get("listings", ()) if each["covers"]}):
        watched["listings"] = listed
    return watched


def answered_in(sources: Mapping[str, str]) -> frozenset[str]:
    return frozenset(name for name, status in sources.items() if status in ("found", "not-found"))


def _earlier(cells: Mapping[str, Any]) -> Earlier:
    score, message = cells.get("score"), cells.get("message")
    return Earlier(
        verdict_named(cells.get("verdict", ERROR if ERROR in cells else "")),
        str(cells.get("reason", "")),
        parse_number(score.replace(",", ".") if isinstance(score, str) else score),
        str(cells.get("scope", "")),
        {name: cell for name, cell in cells.items() if name == "id" or name not in _OWN},
        answered_in(cells.get("sources", {})),
        watched_in(cells.get("facts", {})),
        message["subject"] if message and not message["forwarded"] else None,
    )


def _table_rows(path: str | Path) -> Iterator[tuple[str, Mapping[str, Any]]]:
    with open_table(path, expect=["input", "site", "verdict"]) as table:
        if "input" not in table.columns or {"verdict", ERROR}.isdisjoint(table.columns):
            raise AskanceError(
                f"{table.name} is not a result of `check`: it needs `input` and `verdict`."
            )
        for row in table:
            if row.error:
                raise AskanceError(f"{table.name}, {row.place}: {row.error}.")
            yield row.place, row.cells


def _is_text(path: str | Path) -> bool:
    if not isfile(path):  # noqa: PTH113
        return False
    with explaining(str(path)), Path(path).open("rb") as file:
        return bool(_TEXT_HEADER.match(file.readline(1000).removeprefix(b"\xef\xbb\xbf")))


def _text_rows(path: Path) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """A terminal's table. A long cell shifts those after it, and an empty one leaves no trace."""
    with explaining(str(path)):
        header, *lines = labelled_text(path.read_bytes())[0].split("\n")
    starts = {name[0]: name.start() for name in re.finditer(r"\S+", header.split(" verdict ")[0])}
    for number, line in enumerate(lines, 2):
        if not line.strip():
            continue
        if not (judged := _TEXT_ROW.search(line)):
            raise AskanceError(f"{path}, line {number}: it has no verdict.")
        left = line[: judged.start()]
        if len(cells := re.split("  +", left)) != len(starts):
            ends = [*starts.values()][1:]
            cells = [left[a:b].strip() for a, b in zip(starts.values(), [*ends, None], strict=True)]
        row = dict(zip(starts, cells, strict=True)) | {"verdict": judged[1], "score": judged[2]}
        yield f"line {number}", {name: cell for name, cell in row.items() if cell}

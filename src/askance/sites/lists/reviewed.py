"""A saved result of `check`, which a person may have reviewed, as entries to block."""

import warnings
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from askance.errors import AskanceError, AskanceWarning
from askance.files.output import before_csv
from askance.files.tables import open_table
from askance.sites.address import Kind
from askance.sites.address.ownership import Ownership
from askance.sites.address.parsing import parse_address
from askance.sites.lists.entries import HOST, VERBATIM, Entry, page_of
from askance.sites.messages.links import links_or_address
from askance.sites.presenting import verdict_named
from askance.sites.report import Scope, Verdict


def likely_scams(results: Path, ownership: Ownership) -> Iterator[Entry]:
    """The very addresses that a result of `check` calls likely scams, as of the file's date.

    A person may have reviewed the file, so a verdict that is mistyped or half changed is refused.
    A row with no scope blocks no more than its very address. A message's row blocks nothing:
    its links may be decoys, and they have rows of their own.
    """
    is_scam: dict[str, bool] = {}
    with open_table(results, expect=["input", "site", "verdict"]) as table:
        day = date.fromtimestamp(results.stat().st_mtime).isoformat()
        columns = [table.require(name) for name in ("input", "site", "verdict")]
        for row in table:
            if row.error:
                raise AskanceError(f"{table.name}, {row.place}: {row.error}.")
            text, site, verdict = (before_csv(str(row.cells.get(column, ""))) for column in columns)
            try:
                verdict = verdict_named(verdict)
            except AskanceError as error:
                raise AskanceError(f"{table.name}, {row.place}: {error}") from None
            scope = str(row.cells.get("scope", Scope.ADDRESS)).lower()
            if scope == Scope.MESSAGE or row.cells.get("kind") == Kind.MESSAGE:
                continue
            blocks = verdict == Verdict.LIKELY_SCAM
            if site and is_scam.setdefault(text, blocks) != blocks:
                raise AskanceError(
                    f"{table.name}, {row.place}: {site} is likely-scam in only some of its "
                    "rows. Give them all one verdict."
                )
            if not blocks:
                continue
            links = (parse_address(link, ownership) for link in links_or_address(text, ownership))
            addresses = [address for address in links if address.site == site]
            if scope not in (*Scope,):
                raise AskanceError(
                    f"{table.name}, {row.place}: {scope!r} is not a scope. "
                    f"Write one of {', '.join(Scope)}."
                )
            reach = HOST | VERBATIM if scope == Scope.ADDRESS else HOST
            entries = [Entry(each.host, page_of(each), reach, day=day) for each in addresses]
            is_one_owner = len({address.subject for address in addresses}) == 1
            if len(set(entries)) <= 1 or (is_one_owner and scope == Scope.SITE):
                yield from entries
            else:  # A message gets its worst link's verdict, and the others may be harmless.
                message = f"{table.name}, {row.place} is left out: it has several links to "
                warnings.warn(f"{message}{site}. Check each by itself.", AskanceWarning, 2)

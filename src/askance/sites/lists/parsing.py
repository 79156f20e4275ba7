"""Turning a list's content into an index."""

import json
import re
import shutil
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Any

from askance.errors import AskanceError
from askance.files.decoding import open_text, text_of
from askance.files.tables import Row, Table, open_table
from askance.files.values import date_readings, number_readings, parse_date
from askance.sites.address.ownership import Ownership
from askance.sites.address.parsing import parse_address
from askance.sites.lists import address_data, index, listings, ranks
from askance.sites.lists.entries import Entry, bare
from askance.sites.lists.forms import COMMENT_MARKS, LineReader, Skipped, form_of
from askance.sites.lists.registry import Subscription

# The fullest address, and the latest date, come first.
SITE_COLUMNS = "url domain site website host hostname indicator ioc origin entry".split()
DATE_COLUMNS = """last_seen last_online date listed verification_time dateadded date_added added
first_seen submission_time""".split()
STANDING_COLUMNS = "still_listed is_listed currently_listed active is_active".split()
REMOVAL_COLUMNS = "delisted removed".split()
STATUS_COLUMNS = "status state".split()
REMOVED_STATUSES = {"delisted", "removed", "inactive", "withdrawn", "revoked", "false positive"}
RANK_COLUMNS, LINK_COLUMNS = ["globalrank", "rank"], ["refsubnets", "inbound_links"]
UNREADABLE = "unreadable lines"

_HEAD_BYTES = 1 << 16
_JSON_ARRAY = re.compile(r'\s*\[\s*["{]')
# Under these keys a JSON object holds names. Its other keys are no exceptions: publishers "allow"
# a shared host so that nobody lists it whole, and go on listing its tenants.
_JSON_KEYS = {
    "block": "deny denylist block blocked blocklist blacklist domains".split(),
    "allow": "allow allowed allowlist whitelist domains".split(),
}
_JSON_NAMES = re.compile(
    rf'(?is)\s*\{{.*?"(?:{"|".join(_JSON_KEYS["block"] + _JSON_KEYS["allow"])})"\s*:\s*\['
)
_WEB_PAGE = re.compile(r"(?i)\s*<(!--|!doctype|\?xml|html|head|body|title|meta|script|div|h1|p)\b")
_ONE_ITEM = re.compile(r"[\w*-]+(\.[\w-]+)+|https?://[^\s,;|]+")
_STATED_DATE = re.compile(
    r"(?i)[#!;]\s*(?:last[ -])?(?:modified|updated?):\s*(.*?\d{4}(-\d\d-\d\d)?)"
)
_Rows = Iterator[Sequence[Any]]


class Import:
    """One reading of a list. Afterward it knows the `form`, and what was `skipped`."""

    def __init__(
        self,
        path: Path,
        subscription: Subscription,
        ownership: Ownership,
        warn: Callable[[str], None],
    ) -> None:
        self._path, self._subscription = path, subscription
        self._ownership, self._warn = ownership, warn
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
        opening = text_of(head, "replace")
        if not opening.strip():
            raise AskanceError("it is empty.")
        if _WEB_PAGE.match(opening):
            raise AskanceError("it is a web page, not a list. Give the address of the raw file.")
        lines = opening.splitlines()
        if len(head) == _HEAD_BYTES and lines[1:]:
            lines.pop()  # It may be half a line.
        self._top = [line.strip() for line in lines if line.strip()]
        self.is_lines = not ("\0" in opening or _JSON_ARRAY.match(opening))
        self._may_be_object = bool(_JSON_NAMES.match(opening))
        self.form = "plain"
        self.skipped: Counter[str] = Counter()
        self.ends_in_broken_row = False
        self._last: Sequence[Any] | None = None

    @property
    def last_entry(self) -> Entry | None:
        """None if a line after it was skipped, or it is a hosts line that lacks its name."""
        entry = Entry(self._last[0][::-1], self._last[1]) if self._last else None
        return None if entry and entry.is_ip and self.form == "hosts" else entry

    def stated_date(self) -> date | None:
        """The date that the list gives itself in an opening comment."""
        for stated in filter(None, map(_STATED_DATE.match, self._top[:40])):
            with suppress(AskanceError):
                return parse_date(stated[1])
        return None

    def write(self, to: Path) -> int:
        """Write the index, and count its entries."""
        if self._subscription.role == "addresses":
            count = self._database(to) or index.build(to, address_data.LAYOUT, self._ranges())
        elif self._subscription.role == "ranks":
            count = index.build(to, ranks.LAYOUT, self._ranks())
        else:
            count = index.build(to, listings.LAYOUT, self._entries())
        if not count:
            raise AskanceError("it holds no entries that Askance can use.")
        return count

    def _entries(self) -> _Rows:
        items = [line for line in self._top if not line.startswith(COMMENT_MARKS)]
        names = self._json_names() if self._may_be_object else None
        form = "json" if names is not None else form_of(self._top) if self.is_lines else None
        self.form = form or "plain"
        reader = LineReader(self.form, self._ownership)
        is_table = not form and not (self.is_lines and all(map(_ONE_ITEM.fullmatch, items)))
        lines = self._cells() if is_table else self._lines() if names is None else names
        for number, line, day in lines:
            if simple := reader.simple(line):
                self._last = simple[0][::-1], simple[1], simple[2], 0, day
                yield self._last
                continue
            try:
                for host, page, scope, is_exception, *_ in reader.entries(line):
                    self._last = host[::-1], page, scope, int(is_exception), day
                    yield self._last
            except Skipped as kind:
                self._last = None
                self.skipped[str(kind)] += 1
            except (AskanceError, UnicodeError) as error:
                self._skip(number, error)

    def _lines(self) -> Iterator[tuple[int, str, str]]:
        with ExitStack() as stack:
            text = open_text(stack.enter_context(self._path.open("rb")), stack)
            for number, line in enumerate(text, 1):
                if not line.isascii():  # An index cannot hold undecodable bytes.
                    line = line.encode(errors="surrogatepass").decode(errors="replace")
                yield number, line.rstrip(), ""

    def _json_names(self) -> list[tuple[int, str, str]] | None:
        """None if the file is not one object with arrays of names, as JSON Lines is not."""
        try:
            document = json.loads(text_of(self._path.read_bytes(), "replace"))
        except (RecursionError, ValueError) as error:
            if getattr(error, "msg", "") == "Extra data":
                return None
            raise AskanceError("its JSON is damaged or cut off.") from None
        keys = _JSON_KEYS[self._subscription.role]
        arrays = [v for key, v in document.items() if key.lower() in keys and isinstance(v, list)]
        names = [name for array in arrays for name in array]
        if any(isinstance(name, dict) for name in names):  # Rows of a table.
            return None
        self.is_lines = False
        return [(number, str(name).strip(), "") for number, name in enumerate(names, 1)]

    def _cells(self) -> Iterator[tuple[int | str, str, str]]:
        expect, order = SITE_COLUMNS + DATE_COLUMNS, self._subscription.date_order
        with open_table(
            self._path, expect=expect, marks=SITE_COLUMNS, plain="url", date_order=order
        ) as table:
            table.require(*SITE_COLUMNS)
            self.form = "table" if table.columns[1:] else "plain"
            for row in table:
                self.ends_in_broken_row = bool(row.error)
                if row.error or not (site := _first(row, SITE_COLUMNS)):
                    self._skip(row.reference, f"{row.error or 'the row names no site'}.")
                elif _is_delisted(row):
                    self.skipped["delisted rows"] += 1
                elif (day := self._day(table, row)) is not None:
                    yield row.reference, site, day

    def _day(self, table: Table, row: Row) -> str | None:
        """Empty if the row has no date, and None if its date is none: it may be long past."""
        for column in filter(row.cells.__contains__, DATE_COLUMNS):
            try:
                if day := table.date(row, column):
                    return min(day, date.today()).isoformat()
            except AskanceError:
                if date_readings(row.cells[column]):  # It could be either of two days.
                    raise
                self._skip(row.reference, f"{str(row.cells[column])[:40]!r} is not a date.")
                return None
        return ""

    def _ranks(self) -> _Rows:
        self.form = "table"
        for number, rank, site, links in self._rank_cells():
            try:
                host = bare(parse_address(site, self._ownership).host)
                if not 0 < int(rank) < 2**63 or not 0 <= int(links or 0) < 2**63:
                    raise ValueError(rank)
                yield host, int(rank), int(links) if links else None
            except (AskanceError, ValueError):
                self._skip(number, "it needs a site, and a whole number for its rank.")

    def _rank_cells(self) -> Iterator[tuple[int | str, str, str, str]]:
        if re.fullmatch(r"\d+,[^,]+", self._top[0]):  # Tranco's list has no header.
            for number, line, _ in self._lines():
                if line:
                    rank, _, site = line.partition(",")
                    yield number, rank, site, ""
            return
        with open_table(
            self._path, expect=SITE_COLUMNS + RANK_COLUMNS, marks=RANK_COLUMNS
        ) as table:
            wanted = [table.require(*RANK_COLUMNS)], [table.require(*SITE_COLUMNS)], LINK_COLUMNS
            for row in table:
                rank, site, links = (_first(row, columns) for columns in wanted)
                yield row.reference, rank, site, links

    def _ranges(self) -> _Rows:
        self.form = "iptoasn"
        for number, line, _ in self._lines():
            try:
                first, last, asn, country, network = line.split("\t")
                ends = address_data.packed(last), address_data.packed(first)
                if 0 < int(asn) < 2**32:  # Zero is for addresses that nobody routes.
                    yield *ends, int(asn), country if len(country) == 2 else None, network
            except ValueError:
                if line:
                    self._skip(number, "it is not a range of addresses in iptoasn's form.")

    def _database(self, to: Path) -> int:
        """Keep a MaxMind database as it is, and count its nodes. Zero if the file is none."""
        import maxminddb

        try:
            with maxminddb.open_database(self._path) as database:
                nodes = database.metadata().node_count
        except (ValueError, maxminddb.InvalidDatabaseError):
            if any("\0" in line for line in islice(self._top, 100)):
                raise AskanceError("it is a damaged or cut-off database.") from None
            return 0
        self.form = "mmdb"
        shutil.copyfile(self._path, to)
        return nodes

    def _skip(self, number: int | str, problem: object) -> None:
        self._last = None
        self.skipped[UNREADABLE] += 1
        if self.skipped[UNREADABLE] <= 3:
            self._warn(f"line {number} is skipped: {problem}")


def _is_delisted(row: Row) -> bool:
    """By its `status`, a no under the likes of `still_listed`, or a yes or date under `removed`."""
    if re.sub("[_-]", " ", _first(row, STATUS_COLUMNS).lower()) in REMOVED_STATUSES:
        return True
    standing, removal = _first(row, STANDING_COLUMNS), _first(row, REMOVAL_COLUMNS)
    if standing and 0 in number_readings(standing).values():
        return True
    return bool(removal and (any(number_readings(removal).values()) or date_readings(removal)))


def _first(row: Row, columns: Sequence[str]) -> str:
    for column in columns:
        if column in row.cells:
            return str(row.cells[column])
    return ""

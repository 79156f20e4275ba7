"""Reading a member's table, in a process of its own."""

import io
import warnings
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from itertools import chain, islice
from typing import Any, NamedTuple

from askance.community import confined
from askance.errors import AskanceError, AskanceWarning
from askance.files.confined import serve
from askance.files.streams import Peeked, unpacked
from askance.files.tables import explaining
from askance.sites import Problem, Query
from askance.sites.enforcement.access_log import is_log
from askance.sites.facts import ValueType
from askance.sites.inputs import KeptColumns, open_sites

MOST_ROWS, LONGEST_ROW, LARGEST_UNPACKED = 10_000, 4000, 100 * 2**20
MOST_KEPT_TEXT = 20_000_000
_ELSEWHERE = "Split it, or use `askance check --input`."


class Sheet(NamedTuple):
    records: list[dict[str, Any]]  # The fields of a Query, or of a Problem.
    has_ids: bool
    facts: list[str]
    notices: list[str]  # Of whatever was passed over.
    columns: Sequence[str] = ()  # The member's others. A record has their cells in `kept`.


def read_sheet(name: str, data: bytes, column: str, types: Mapping[str, ValueType]) -> Sheet:
    """`column` holds the sites, if it is given. The columns in `types` are taken as facts."""
    if_stopped = f"{name} is damaged, or too large to read. {_ELSEWHERE}"
    return Sheet(**confined.run(__name__, data, [name, column, dict(types)], if_stopped))


def _read(name: str, data: bytes, column: str, types: Mapping[str, ValueType]) -> Sheet:
    with explaining(name):
        _look_inside(data)
    with warnings.catch_warnings(record=True, action="ignore") as warned:
        warnings.simplefilter("always", AskanceWarning)
        with open_sites(name, types, column=column, file=io.BytesIO(data)) as sites:
            site_column = sites.table.require(*sites.site_columns)
            others = [name for name in sites.table.columns if name not in (site_column, "html")]
            kept, size = KeptColumns(others), 0
            records = []
            for query in islice(sites.queries(kept.noting(sites.table)), MOST_ROWS + 1):
                cells = {name: str(c) for name, c in kept.added_to({}).items() if c is not None}
                records.append(_record(query) | ({"kept": cells} if cells else {}))
                if (size := size + sum(map(len, chain(*cells.items())))) > MOST_KEPT_TEXT:
                    raise AskanceError(
                        f"The other columns of {name} hold over {MOST_KEPT_TEXT:,} characters. "
                        f"{_ELSEWHERE}"
                    )
    if not records:
        raise AskanceError(f"{name} has no rows.")
    if len(records) > MOST_ROWS:
        raise AskanceError(f"{name} has over {MOST_ROWS:,} rows, which is the limit. {_ELSEWHERE}")
    notices = [str(warning.message)[:LONGEST_ROW] for warning in warned]
    if unused := ", ".join(sites.passed_over):
        notices.append(f"Passed over: {unused}. If that is about the sites, name it on uploading.")
    return Sheet(records, "id" in sites.table.columns, list(sites.facts), notices, list(kept.names))


def _look_inside(data: bytes) -> None:
    with ExitStack() as stack:
        content = Peeked(unpacked(Peeked(io.BytesIO(data)), stack))
        if is_log(content.head):
            raise AskanceError("it is a log of people's browsing. Use `askance check --input`.")
        while content.read(2**20):
            if content.bytes_read > LARGEST_UNPACKED:
                raise AskanceError(f"it unpacks to over {LARGEST_UNPACKED >> 20} MiB. {_ELSEWHERE}")


def _record(query: Query | Problem) -> dict[str, Any]:
    record = vars(query) if isinstance(query, Problem) else query._asdict()
    record.pop("fewest_words", None)  # It is no part of what is stored.
    if sum(len(str(value)) for value in record.values()) <= LONGEST_ROW:
        return record
    start = (query.input if isinstance(query, Problem) else query.text)[:80]
    row_id = query.id if len(str(query.id)) <= 80 else None
    return vars(Problem(start, f"The row has over {LONGEST_ROW:,} characters.", row_id))


if __name__ == "__main__":
    serve(lambda data, name, *rest: _read(name, data, *rest)._asdict())

"""A batch of results made ready to write, which is far quicker to pass between processes."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from askance.files.output import Records
from askance.sites.enforcement.requests import list_failure
from askance.sites.presenting import flat_record, outcome_of, whole_record
from askance.sites.report import MessageReport, Problem, Report


class Lines(NamedTuple):
    records: list[dict[str, Any]] | bytes
    outcomes: Counter[str]
    kinds: Counter[str]  # How many are messages, and how many sites.
    trouble: str | None  # With the lists, which fail for a whole batch.


def lines_of(
    columns: Sequence[str] | None,
    encode: Callable[[Records], bytes] | None,
    batch: Sequence[Report | Problem],
) -> Lines:
    """With no `columns`, the records are whole."""
    records: Iterable[dict[str, Any]] = map(whole_record if columns is None else flat_record, batch)
    if columns and not encode:
        records = ({name: each[name] for name in columns if name in each} for each in records)
    return Lines(
        encode(records) if encode else list(records),
        Counter(map(outcome_of, batch)),
        Counter("message" if isinstance(each, MessageReport) else "site" for each in batch),
        list_failure(next((each for each in batch if isinstance(each, Report)), batch[0])),
    )

"""What has changed since an earlier result."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from askance.sites.helpdesk.earlier import (
    WATCHED,
    Earlier,
    answered_in,
    queries_of,
    read_earlier,
    watched_in,
)
from askance.sites.jobs import Inputs, open_run
from askance.sites.presenting import outcome_of
from askance.sites.report import MessageReport, Problem, Report
from askance.sites.sources import Mode

LEAST_SHIFT = 0.1  # Of a score. Less comes of a site's mere ageing.
NEW = "new"  # In place of the verdict on what the earlier result lacks.


class Change(NamedTuple):
    was: str  # The earlier verdict.
    result: Report | Problem
    changes: list[str]  # In words.
    kept: dict[str, Any]  # The earlier row's id, and the user's own columns in it.


def recheck(
    results: str | Path, mode: Mode | str = Mode.ONLINE, **settings: Any
) -> Iterator[Change]:
    """Checks all in a saved result again, and gives what changed. `settings` are a `Checker`'s."""
    earlier = read_earlier(results)
    with open_run(Inputs(), mode, otherwise=partial(queries_of, earlier), **settings) as run:
        yield from changes_since(earlier, chain.from_iterable(run.batches))


def changes_since(
    earlier: Mapping[str, list[Earlier]], results: Iterable[Report | Problem]
) -> Iterator[Change]:
    """One for each earlier row whose result differs, and for each input that had no row."""
    seen = set()
    for result in results:
        if not (text := result.input.strip()) or hash(text) in seen:
            continue
        seen.add(hash(text))
        if text not in earlier:
            yield Change(NEW, result, ["not in the earlier result"], {})
        for row in earlier.get(text, ()):
            now = Problem(text, _MOVED) if _is_another(row, result) else result
            if changes := _differences(row, now):
                yield Change(row.verdict, now, changes, row.kept)


_MOVED = "Another message has taken its place."


def _is_another(row: Earlier, result: Report | Problem) -> bool:
    """As when mail has been deleted from a mailbox, whose messages go by their number."""
    if not isinstance(result, MessageReport) or result.message.forwarded:
        return False
    return row.subject not in (None, result.message.subject)


def _differences(row: Earlier, result: Report | Problem) -> list[str]:
    changes = []
    if (verdict := outcome_of(result)) != row.verdict:
        changes.append(f"verdict from {row.verdict or 'none'} to {verdict}")
    if isinstance(result, Problem):
        return changes
    if not changes and row.reason and row.reason != result.reason:
        changes.append(f"reason from {row.reason} to {result.reason}")
    if row.score is not None and abs(result.score - row.score) >= LEAST_SHIFT:
        changes.append(f"score from {row.score:.2f} to {result.score:.2f}")
    # A source that was silent on either day says nothing of a change.
    answered, now = answered_in(result.sources), watched_in(result.facts)
    names = [
        name for source in WATCHED if source in row.answered & answered for name in WATCHED[source]
    ]
    silent = sorted(row.answered - answered)
    if row.answered and not silent:
        names.append("listings")
    for name in names:
        if (before := row.watched.get(name)) != (after := now.get(name)):
            changes.append(f"{name} from {_worded(before)} to {_worded(after)}")
    if changes and silent:
        changes.append(f"no answer this time from {', '.join(silent)}")
    return changes


def _worded(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(value) if isinstance(value, list) else str(value or "none")

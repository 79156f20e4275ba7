"""Many results in the order in which to work through them."""

import pickle
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple

from askance.sites.helpdesk.campaigns import Campaigns
from askance.sites.jobs import Inputs, Run, open_run
from askance.sites.report import Problem, Report
from askance.sites.sources import Mode

_UNREAD = (-1, 0.0)  # The risk of a `Problem`, which puts it last.


class Triaged(NamedTuple):
    campaign: int  # From 1, for the worst.
    copies: int  # The results in that campaign.
    result: Report | Problem
    kept: dict[str, Any]  # The columns of its row that were to be kept.


def triage(
    messages: str | Path | Sequence[str | Path], mode: Mode | str = Mode.ONLINE, **settings: Any
) -> Iterator[Triaged]:
    """Each message in some files, mailboxes or folders. `settings` are a `Checker`'s."""
    names = [messages] if isinstance(messages, str | Path) else messages
    with open_run(Inputs(messages=[*map(str, names)]), mode, with_links=False, **settings) as run:
        yield from triaged(run, chain.from_iterable(run.batches))


def triaged(run: Run, results: Iterable[Report | Problem]) -> Iterator[Triaged]:
    """The worst campaign first, and its worst message first. Of two alike, the larger is worse.

    Meanwhile the results wait in a file with no name, which only this process can read.
    """
    campaigns = Campaigns(run.checker)
    offsets: list[int] = []
    risks: list[tuple[int, float]] = []
    with TemporaryFile() as spool:
        for result in results:
            report = result if isinstance(result, Report) else None
            campaigns.add(report)
            offsets.append(spool.tell())
            risks.append(report.risk if report else _UNREAD)
            pickle.dump((result, run.kept.added_to({}) if run.kept else {}), spool)
        firsts = campaigns.firsts()
        sizes = Counter(firsts)
        places = sorted(range(len(risks)), key=lambda p: (risks[p], sizes[firsts[p]]), reverse=True)
        numbers: dict[int, int] = {}
        for place in places:
            numbers.setdefault(firsts[place], len(numbers) + 1)
        for place in sorted(places, key=lambda place: numbers[firsts[place]]):
            spool.seek(offsets[place])
            yield Triaged(numbers[firsts[place]], sizes[firsts[place]], *pickle.load(spool))

"""Summing up an access log by site."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from askance.sites.checker import Checker
from askance.sites.enforcement.access_log import Request
from askance.sites.enforcement.requests import address_of, check_requests
from askance.sites.report import SEVERITY, Problem, Report


@dataclass(slots=True)
class Tally:
    visits: int = 0
    denied: int = 0
    first: float = float("inf")
    last: float = float("-inf")
    clients: set[bytes] = field(default_factory=set)

    def add(self, request: Request) -> None:
        self.visits += 1
        self.denied += request.denied
        self.first, self.last = min(self.first, request.time), max(self.last, request.time)
        self.clients.add(request.client)


@dataclass(slots=True)
class VisitedSite:
    worst: Report
    everything: Tally = field(default_factory=Tally)
    # Kept apart, since one bad page on a busy host does not put all its visitors at risk.
    risky: Tally = field(default_factory=Tally)

    @property
    def is_risky(self) -> bool:
        return self.worst.is_bad


class Visits:
    """Each distinct address is checked once, and no request is kept."""

    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._sites: dict[str, VisitedSite] = {}
        # For each address as logged: its site, if it has one, and whether it is risky.
        self._judged: dict[bytes, tuple[VisitedSite | None, bool]] = {}
        self.requests = self.unusable = 0

    def add(self, batch: Sequence[Request]) -> None:
        new = list(dict.fromkeys(r.target for r in batch if r.target not in self._judged))
        results = check_requests(self._checker, list(map(address_of, new)))
        self._judged.update(zip(new, map(self._file, results), strict=True))
        for request in batch:
            site, is_risky = self._judged[request.target]
            if site is None:
                self.unusable += 1
                continue
            self.requests += 1
            site.everything.add(request)
            if is_risky:
                site.risky.add(request)

    def sites(self) -> list[VisitedSite]:
        """The worst verdicts first, and among equals the most visited."""
        return sorted(self._sites.values(), key=_urgency, reverse=True)

    def _file(self, result: Report | Problem) -> tuple[VisitedSite | None, bool]:
        if isinstance(result, Problem):
            return None, False
        site = self._sites.setdefault(result.site, VisitedSite(result))
        site.worst = max(site.worst, result, key=attrgetter("risk"))
        return site, result.is_bad


def _urgency(site: VisitedSite) -> tuple[int, int, int]:
    return SEVERITY.index(site.worst.verdict), site.risky.visits, site.everything.visits

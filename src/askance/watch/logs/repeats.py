"""One search that a log holds many times: for each shard, or at each pause in typing it."""

from collections import OrderedDict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from askance.watch.events import Event

MOST_HELD = 2_000
_BETWEEN_SHARDS = timedelta(minutes=1)
_BETWEEN_KEYS = timedelta(seconds=5)


@dataclass
class _Held:
    event: Event
    is_as_typed: bool
    is_draft: bool = False


class Repeats:
    def __init__(self) -> None:
        self._parts: OrderedDict[int, tuple[datetime | None, set[int]]] = OrderedDict()

    def is_another_part(self, event: Event, part: tuple[str, ...]) -> bool:
        """A part that has been seen before begins a new search."""
        search = hash((event.user, event.query))
        time, seen = self._parts.pop(search, (None, set()))
        is_known = _are_within(time, event.time, _BETWEEN_SHARDS) and hash(part) not in seen
        if not is_known:
            time, seen = event.time, set()
        seen.add(hash(part))
        self._parts[search] = time, seen
        if len(self._parts) > MOST_HELD:
            self._parts.popitem(last=False)
        return is_known

    def without_drafts(self, events: Iterable[tuple[Event, bool]]) -> Iterator[Event | None]:
        """None in place of a search that its person went on typing. Half of a private search would
        not be recognised as one."""
        held: deque[_Held] = deque()
        latest: dict[str, _Held] = {}

        def release() -> Event | None:
            first = held.popleft()
            if latest.get(first.event.user) is first:
                del latest[first.event.user]
            return None if first.is_draft else first.event

        for event, is_as_typed in events:
            if not (held or is_as_typed):
                yield event
                continue
            if event.query and (last := latest.get(event.user)) and last.is_as_typed:
                shorter, longer = sorted(
                    (last.event.query.rstrip("*"), event.query.rstrip("*")), key=len
                )
                last.is_draft = longer.startswith(shorter) and _are_within(
                    last.event.time, event.time, _BETWEEN_KEYS
                )
            held.append(_Held(event, is_as_typed))
            if event.query:
                latest[event.user] = held[-1]
            while held and (
                len(held) > MOST_HELD
                or (event.time and not _are_within(held[0].event.time, event.time, _BETWEEN_KEYS))
            ):
                yield release()
        while held:
            yield release()


def _are_within(one: datetime | None, other: datetime | None, span: timedelta) -> bool:
    return bool(one and other and abs(one - other) <= span)

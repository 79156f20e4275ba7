"""Recording a scan as it goes, and sending the alerts that it raises."""

import time
from collections.abc import Callable, Iterable, Sequence

from askance.watch.alerts.destinations import Destination
from askance.watch.alerts.recording import Recorder
from askance.watch.judgement import Scanned

_SECONDS_BETWEEN_RETRIES = 300


class Alerting:
    """A log that ends is assessed at its end, so that its order is no matter. One that is `live`
    is assessed as it grows. `send` tells whether nothing is left undelivered at a destination."""

    def __init__(
        self,
        recorder: Recorder,
        destinations: Sequence[Destination],
        send: Callable[[Destination], bool],
        *,
        live: bool,
    ) -> None:
        self.recorder, self.raised = recorder, 0
        self._destinations, self._send_to, self._live = destinations, send, live
        self._retry_at: dict[Destination, float] = {}
        if live:  # A killed run may have left some, and the log may be quiet for long.
            self._alert(to_all=True)

    def add(self, batch: Sequence[Scanned]) -> None:
        self.recorder.store(batch)
        if self._live:
            self._alert(to_all=False)

    def idle(self) -> None:
        """While a followed log is quiet."""
        self.recorder.expire_when_due()
        self._send(list(self._retry_at))

    def finish(self) -> None:
        self._alert(to_all=True)

    def _alert(self, *, to_all: bool) -> None:
        raised = len(self.recorder.assess())
        self.raised += raised
        self._send(self._destinations if raised or to_all else list(self._retry_at))

    def _send(self, destinations: Iterable[Destination]) -> None:
        """One that is down is left alone for a while, or it would hold up the scan."""
        for each in destinations:
            if time.monotonic() >= self._retry_at.get(each, 0):
                self._retry_at.pop(each, None)
                if not self._send_to(each):
                    self._retry_at[each] = time.monotonic() + _SECONDS_BETWEEN_RETRIES

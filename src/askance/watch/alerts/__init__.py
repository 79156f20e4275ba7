"""From judged events to alerts: risk, recording under pseudonyms, expiry and delivery."""

from askance.watch.alerts.delivery import deliver
from askance.watch.alerts.destinations import Destination
from askance.watch.alerts.recording import Recorder

__all__ = ["Destination", "Recorder", "deliver"]

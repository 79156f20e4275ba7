"""From judged events to alerts: risk, recording under pseudonyms, expiry and delivery."""

from askance.watch.alerts.budget import calibrate, threshold_for
from askance.watch.alerts.delivery import deliver, owed_destinations
from askance.watch.alerts.destinations import Destination
from askance.watch.alerts.expiry import expire
from askance.watch.alerts.listing import list_alerts
from askance.watch.alerts.pseudonyms import Pseudonyms
from askance.watch.alerts.recording import Recorder

__all__ = [
    "Destination",
    "Pseudonyms",
    "Recorder",
    "calibrate",
    "deliver",
    "expire",
    "list_alerts",
    "owed_destinations",
    "threshold_for",
]

"""Lists, allowances and blocks as records to show. None has a URL's path: it may be a key."""

from datetime import date
from typing import Any

from askance.errors import AskanceError
from askance.sites.listing import CURRENT, strength
from askance.sites.lists.catalogue import catalogue, switched_on
from askance.sites.lists.registry import Subscription, load
from askance.sites.lists.store import shown


def list_records(name: str | None = None) -> list[dict[str, Any]]:
    """The lists that are on, and then the rest of the catalogue; or just the one named."""
    on = switched_on(load())
    off = {name: known.subscription() for name, known in catalogue().items() if name not in on}
    records = [_record(each, list_, each in on) for each, list_ in (on | off).items()]
    if name and name not in on | off:
        raise AskanceError(f"There is no list {name!r}. To see them: askance lists show")
    return [record for record in records if name in (None, record["name"])]


def allowance_records() -> list[dict[str, str]]:
    return [{"allowed": entry, **note} for entry, note in load().allowances.items()]


def block_records() -> list[dict[str, str]]:
    return [{"blocked": entry, **note} for entry, note in load().blocks.items()]


def _record(name: str, subscription: Subscription, is_on: bool) -> dict[str, Any]:
    known = None if subscription.source else catalogue().get(name)
    copy, blocks = subscription.copy, subscription.role == "block"
    fades = blocks and subscription.is_feed
    if not is_on:
        state = "off"
    elif subscription.failure:
        state = "update failed"
    elif not copy:
        state = "not downloaded"
    elif fades and strength(date.fromisoformat(copy.fresh), date.today()) < CURRENT:
        state = "faded"
    else:
        state = "ready"
    record = {
        "name": name,
        "kind": subscription.role,
        "threat": subscription.threat if blocks else None,
        "state": state,
        "feed": subscription.is_feed,
        "source": shown(known.url if known else subscription.source),
        "terms": known and known.terms,
        "key": known and known.key,
        "failure": subscription.failure,
    }
    if copy:
        record |= {
            key: vars(copy)[key] for key in ("form", "entries", "skipped", "fresh", "checked")
        }
    return {key: value for key, value in record.items() if value}

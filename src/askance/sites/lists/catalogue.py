"""The lists that Askance knows, and which lists are switched on."""

import os
import tomllib
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from urllib.parse import quote

from askance.errors import AskanceError
from askance.sites.listing import Threat
from askance.sites.lists.registry import Registry, Role, Subscription


@dataclass(frozen=True)
class Known:
    url: str
    terms: str
    role: Role = "block"
    threat: Threat = "scam"
    key: str = ""
    credit: str = ""
    default: bool = False
    mirrors: list[str] = field(default_factory=list)

    def subscription(self) -> Subscription:
        return Subscription("", self.role, self.threat, credit=self.credit)

    def urls(self) -> list[str]:
        """Where to try, in order: a monthly file appears some days into its month."""
        key = os.environ.get(self.key, "").strip()
        if self.key and not key:
            raise AskanceError(f"it needs your key in {self.key}.")
        days = date.today(), date.today().replace(day=1) - timedelta(days=1)
        urls = (self.url.format(key=quote(key, safe=""), month=f"{day:%Y-%m}") for day in days)
        return list(dict.fromkeys(urls))


@cache
def catalogue() -> dict[str, Known]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {name: Known(**table) for name, table in tables.items()}


def switched_on(registry: Registry) -> dict[str, Subscription]:
    """The user's lists, and the defaults, whether or not they have been downloaded."""
    return registry.lists | {
        name: known.subscription()
        for name, known in catalogue().items()
        if known.default and name not in registry.lists and name not in registry.switched_off
    }

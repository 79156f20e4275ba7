"""Which sources there are, and which the user has switched on."""

import json
import os
import tomllib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from askance.errors import AskanceError
from askance.files.atomic import replacing
from askance.sites.sources import Reach
from askance.store.home import made_home, settings_folder

ENTRY_POINTS = "askance.sources"


@dataclass(frozen=True)
class SourceInfo:
    name: str
    gives: str = ""
    discloses: str = ""
    terms: str = ""
    code: str = ""  # Empty for another package's source.
    takes: Sequence[str] = ("client",)
    reach: str = Reach.THIRD_PARTY
    default: bool = False
    keys: Sequence[str] = ()

    @property
    def is_local(self) -> bool:
        """Such a source tells nobody anything, so it is always on."""
        return self.reach == Reach.NOBODY

    def missing_keys(self) -> list[str]:
        return [name for name in self.keys if not os.environ.get(name, "").strip()]


@cache
def built_in() -> dict[str, SourceInfo]:
    tables = tomllib.loads((Path(__file__).parents[1] / "data" / "sources.toml").read_text("utf-8"))
    return {name: SourceInfo(name, **table) for name, table in tables.items()}


def optional() -> dict[str, SourceInfo]:
    return {name: info for name, info in built_in().items() if not info.is_local}


def all_sources() -> dict[str, SourceInfo]:
    """Those that can be switched. Other packages' are described without running their code."""
    from importlib.metadata import entry_points

    added = {
        point.name: SourceInfo(point.name, see, see, see)
        for point in entry_points(group=ENTRY_POINTS)
        for see in [f"see the package {point.dist and point.dist.name}"]
    }
    return optional() | {name: info for name, info in added.items() if name not in built_in()}


def chosen(added: Collection[str] = (), removed: Collection[str] = ()) -> list[str]:
    """The defaults, changed by the saved choices and then by these."""
    _check_names(added)
    on = {name: info.default for name, info in optional().items()} | _saved()
    on |= dict.fromkeys(added, True) | dict.fromkeys(removed, False)
    return [name for name, is_on in on.items() if is_on]


def switch(names: Collection[str], on: bool) -> None:
    _check_names(set(names) - _saved().keys())
    choices = _saved() | dict.fromkeys(names, on)
    with replacing(made_home() / "sources.json") as draft:
        draft.write_text(json.dumps(choices, indent=1), "utf-8")


def _check_names(names: Collection[str]) -> None:
    if (others := set(names) - optional().keys()) and (unknown := others - all_sources().keys()):
        raise AskanceError(
            f"There is no source {min(unknown)!r}. The sources: {', '.join(all_sources())}."
        )


def _saved() -> dict[str, bool]:
    path = settings_folder() / "sources.json"
    try:
        return {name: on is True for name, on in json.loads(path.read_bytes()).items()}
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (AttributeError, ValueError):
        raise AskanceError(f"{path} is damaged. Delete it, and choose the sources again.") from None

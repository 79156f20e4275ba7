"""The user's lists, allowances and blocks: one JSON file, which names each list's index."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from datetime import date
from pathlib import Path
from threading import Lock
from typing import Generic, Literal, TypeVar, get_args

from askance.errors import AskanceError
from askance.files.atomic import replacing
from askance.files.values import DateOrder
from askance.sites.listing import Threat
from askance.store.home import made_home, settings_folder

FORMAT = 2  # Of the record and the indexes alike. With no blocks it is 1, which 0.1.0 can read.
Role = Literal["block", "allow", "ranks", "addresses"]
_View = TypeVar("_View")


@dataclass
class Copy:
    """The last good copy of a list."""

    file: str  # Its index, which never changes: an update makes another.
    form: str
    entries: int
    skipped: dict[str, int]
    fresh: str  # When the content was last known to be kept up.
    checked: str
    digest: str
    size: int
    ends_line: bool
    validators: dict[str, str]  # The headers that ask a server for a newer copy only.


@dataclass
class Subscription:
    source: str = ""  # A path or URL, which may hold a key. Empty for a list of the catalogue.
    role: Role = "block"
    threat: Threat = "scam"
    date_order: DateOrder | None = None
    credit: str = ""
    copy: Copy | None = None
    failure: str = ""  # Why the last update failed, if it did.
    feed: bool | None = None  # The user's word on `is_feed`, if they gave it.

    @property
    def is_remote(self) -> bool:
        return not self.source or is_url(self.source)

    @property
    def is_feed(self) -> bool:
        """Whether someone else keeps it up, and so may stop."""
        return self.is_remote if self.feed is None else self.feed


@dataclass
class Registry:
    lists: dict[str, Subscription] = field(default_factory=dict)
    allowances: dict[str, dict[str, str]] = field(default_factory=dict)  # Reason, date and by.
    switched_off: list[str] = field(default_factory=list)  # Defaults of the catalogue.
    blocks: dict[str, dict[str, str]] = field(default_factory=dict)  # The same, and threat.

    def as_json(self) -> str:
        record = asdict(self)
        for each in record["lists"].values():
            if each["feed"] is None:  # The key is optional in this format.
                del each["feed"]
        if not self.blocks:
            del record["blocks"]
        return json.dumps({"format": FORMAT if self.blocks else 1, **record}, indent=1)

    def copies(self, role: Role) -> list[tuple[str, Subscription, Copy]]:
        return [(name, s, s.copy) for name, s in self.lists.items() if s.copy and s.role == role]


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def folder() -> Path:
    return settings_folder() / "lists"


def load(place: Path | None = None) -> Registry:
    path = (place or folder()) / "lists.json"
    try:
        saved = json.loads(path.read_bytes())
        if saved.pop("format") > FORMAT:
            raise AskanceError(f"{path} was written by a newer Askance. Upgrade to use it.")
        lists = {
            name: Subscription(**each | {"copy": each["copy"] and Copy(**each["copy"])})
            for name, each in saved.pop("lists").items()
        }
        registry = Registry(lists, **saved)
        days = [each.copy.fresh for each in lists.values() if each.copy]
        notes = [*registry.allowances.values(), *registry.blocks.values()]
        for day in days + [note["date"] for note in notes]:
            date.fromisoformat(day)
        if not all(isinstance(note["reason"], str) for note in notes):
            raise TypeError("reason")
        if not all(note["threat"] in get_args(Threat) for note in registry.blocks.values()):
            raise ValueError("threat")
        return registry
    except (FileNotFoundError, NotADirectoryError):
        return Registry()
    except (AttributeError, KeyError, TypeError, ValueError):
        raise AskanceError(
            f"{path} is damaged. Restore it, or move it away and add your lists again."
        ) from None


@contextmanager
def editing() -> Iterator[Registry]:
    """Change the record, one process at a time. Indexes that it no longer names are deleted."""
    from filelock import FileLock

    with FileLock(made_folder() / "lock"):
        registry = load()
        before = _files(registry)
        yield registry
        with replacing(folder() / "lists.json") as draft:
            draft.chmod(0o600)
            draft.write_text(registry.as_json(), "utf-8")
        for name in before - _files(registry):
            with suppress(OSError):  # Windows keeps a file that a check has open.
                (folder() / name).unlink()


def made_folder() -> Path:
    made_home()
    folder().mkdir(mode=0o700, exist_ok=True)
    return folder()


def _files(registry: Registry) -> set[str]:
    return {each.copy.file for each in registry.lists.values() if each.copy}


class Watched(Generic[_View]):
    """Something built from the record and its folder, and built again when the record changes."""

    def __init__(self, build: Callable[[Registry, Path], _View]) -> None:
        self._build, self._path, self._lock = build, folder() / "lists.json", Lock()
        self._built: tuple[object, _View] | None = None
        self.current()

    def version(self) -> tuple[int, ...]:
        try:
            status = self._path.stat()
        except (FileNotFoundError, NotADirectoryError):
            return ()
        return status.st_ino, status.st_mtime_ns, status.st_size

    def current(self) -> _View:
        with self._lock:
            version, place = self.version(), self._path.parent
            while not self._built or self._built[0] != version:
                try:
                    self._built = version, self._build(load(place), place)
                except AskanceError:  # An update may have just deleted the index that we sought.
                    if version == self.version():
                        raise
                    version = self.version()
            return self._built[1]

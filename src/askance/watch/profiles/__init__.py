"""Who is assigned to what, and when."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, date, datetime, tzinfo
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple, Self

from askance.errors import AskanceError
from askance.files.documents import label_key
from askance.files.toml import blaming
from askance.files.values import date_readings, parse_date
from askance.watch.events import Profile, person
from askance.watch.profiles.accounts import Accounts
from askance.watch.profiles.exempt import Exempt
from askance.watch.profiles.syntax import mapping, names, not_among, read_document

__all__ = ["Exempt", "Profiles", "document_of"]

_SECTIONS = ("users", "roles", "default", "exempt", "domains")
_SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class _Period(NamedTuple):
    profile: Profile
    roles: Sequence[str]
    first: date
    last: date
    aliases: Sequence[str]


class Profiles:
    """`document` has the shape of a profiles file. Its days begin at midnight in `zone`."""

    def __init__(self, document: Mapping[str, Any] | None = None, zone: tzinfo = UTC) -> None:
        sections = _sections(mapping(document))
        self._zone = zone
        with blaming("roles"):
            self._roles = _entries(sections["roles"], None)
        self._users = _entries(sections["users"], list(self._roles))
        with blaming("default"):
            self._default = _periods(sections["default"], list(self._roles))
        with blaming("exempt"):
            self.exempt = _exempt(sections["exempt"])
        with blaming("domains"):
            self._domains = names(sections["domains"])
        self._aliases = {
            user: tuple(alias for period in periods for alias in period.aliases)
            for user, periods in self._users.items()
        }
        self._spellings: dict[str, str] = {}
        for user, aliases in self._aliases.items():
            for name in (user, *aliases):
                if (other := self._spellings.setdefault(person(name), user)) != user:
                    raise AskanceError(f"one person is given twice, as {other!r} and as {user!r}")

    @classmethod
    def load(cls, path: str | Path, zone: tzinfo = UTC) -> Self:
        with blaming(str(path)):
            if not (document := read_document(Path(path))):
                raise AskanceError("it is empty")
            return cls(document, zone)

    def of(self, user: str, time: datetime | None = None) -> Profile:
        """What holds at that time, by default now. It is empty if nothing does."""
        day = (time or datetime.now(UTC)).astimezone(self._zone).date()
        name = self._spellings.get(person(user), user)
        period = _current(self._users.get(name, ()), day) or _current(self._default, day)
        if not period or not period.roles:
            return period.profile if period else Profile()
        parts = [period, *filter(None, (_current(self._roles[r], day) for r in period.roles))]
        fields = zip(*(part.profile for part in parts), strict=True)
        return Profile(*(tuple({n: 0 for each in field for n in each}) for field in fields))

    def accounts(self) -> Accounts:
        """For one scan, to tell whom a log's names stand for."""
        return Accounts(self._aliases, self._domains)

    def declared(self) -> Iterator[tuple[str, Profile]]:
        """Every profile as it is written, with its place."""
        roles = {f"roles: {name}": periods for name, periods in self._roles.items()}
        for place, periods in (self._users | roles | {"default": self._default}).items():
            yield from ((place, period.profile) for period in periods)


def document_of(categories: Mapping[str, Sequence[str]], exempt: Exempt) -> dict[str, Any]:
    """What a profiles file holds, given each user's categories."""
    document: dict[str, Any] = {user: {"categories": list(c)} for user, c in categories.items()}
    if any(user in _SECTIONS or _misspelt(user) for user in document):
        document = {"users": document}
    if exempt.categories or exempt.phrases or not exempt.built_in:
        lists = {"categories": list(exempt.categories), "phrases": list(exempt.phrases)}
        document["exempt"] = lists | {"built_in": exempt.built_in}
    return document


def _current(periods: Sequence[_Period], day: date) -> _Period | None:
    """Of those that cover the day, the one that began last."""
    return next((each for each in reversed(periods) if each.first <= day <= each.last), None)


def _sections(document: dict[str, Any]) -> dict[str, Any]:
    """People are listed under `users`, or else at the top."""
    if "users" in document:
        return dict.fromkeys(_SECTIONS) | mapping(document, _SECTIONS)
    users = {name: entry for name, entry in document.items() if name not in _SECTIONS}
    for name in users:
        if close := _misspelt(name):
            raise AskanceError(
                f"{name!r} looks like {close[0]!r}. If it is a person, list people under `users`."
            )
    return {name: document.get(name) for name in _SECTIONS} | {"users": users}


def _misspelt(name: str) -> list[str]:
    """These sections have a profile's keys, so a misspelt one would pass for a person."""
    return get_close_matches(str(name).lower(), ["default", "exempt"], 1, 0.8)


def _entries(section: Any, roles: list[str] | None) -> dict[str, list[_Period]]:
    entries = {}
    for name, entry in mapping(section).items():
        with blaming(name):
            entries[str(name)] = _periods(entry, roles)
    return entries


def _periods(entry: Any, roles: list[str] | None) -> list[_Period]:
    if isinstance(entry, list) and all(isinstance(each, str) for each in entry):
        entry = {"categories": entry}
    entries = entry if isinstance(entry, list) else [entry]
    periods = [_period(each, roles) for each in entries]
    if len({period.first for period in periods}) < len(periods):
        raise AskanceError("two profiles begin together. Give each its own `from` date.")
    return sorted(periods, key=lambda period: period.first)


def _period(entry: Any, known_roles: list[str] | None) -> _Period:
    keys = [*Profile._fields, "from", "until"]
    keys += ["role", "roles", "aliases"] * (known_roles is not None)
    given, lists, days = mapping(entry, keys), {}, {"from": date.min, "until": date.max}
    for key, value in given.items():
        with blaming(key):
            if key in days:
                days[key] = _day(value) or days[key]
            else:
                lists[key] = names(value)
    if days["from"] > days["until"]:
        raise AskanceError("`until` is before `from`")
    spelling, roles = {label_key(role): role for role in known_roles or ()}, []
    for role in lists.pop("role", ()) + lists.pop("roles", ()):
        if label_key(role) not in spelling:
            raise AskanceError(f"the role {not_among(role, spelling.values())}")
        roles.append(spelling[label_key(role)])
    aliases = lists.pop("aliases", ())
    return _Period(Profile(**lists), roles, days["from"], days["until"], aliases)


def _day(value: Any) -> date | None:
    if len(set(date_readings(value).values())) > 1:
        raise AskanceError(f"{value!r} could be either of two days. Write it like 2023-08-20.")
    return parse_date(value)


def _exempt(section: Any) -> Exempt:
    if isinstance(section, list):
        section = {"categories": section}
    given = mapping(section, ["categories", "phrases", "built_in"])
    built_in = _SWITCH.get(str(given.get("built_in", True)).lower())
    if built_in is None:
        raise AskanceError("`built_in` is true or false")
    return Exempt(names(given.get("categories")), names(given.get("phrases")), built_in=built_in)

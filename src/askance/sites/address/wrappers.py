"""Links that name their destination, as `wrappers.toml` describes them. Nothing is requested."""

import json
import re
import string
import tomllib
from base64 import b64decode
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, unquote

WRAPPERS_FILE = Path(__file__).parents[1] / "data" / "wrappers.toml"
MOST_ESCAPINGS = 4
_DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "-_"
_STANDARD_DIGITS = str.maketrans("-_ ", "+/+", "=")  # A query turns "+" into a space.
_STILL_ESCAPED = re.compile(r"[^/?]*%")


class Wrapper(NamedTuple):
    name: str
    hosts: list[str]
    path: str = ".*"
    parameters: str = ""
    within: str = ""
    in_host: bool = False
    encoding: str = ""
    may_differ: bool = False

    def destinations(self, subdomain: str, path: str) -> list[str]:
        """What a link of this wrapper names, which need not be addresses."""
        if self.in_host:
            host = _translated(subdomain, path) if self.encoding else subdomain
            return [host + path]
        if self.within:
            values = [found[1]] if (found := re.search(self.within, path)) else []
        else:
            pairs = parse_qsl(path.partition("?")[2])
            values = [value for name, value in pairs if name in self.parameters.split()]
        return [_unescaped(DECODERS[self.encoding](value)) for value in values]


@cache
def table() -> dict[str, Any]:
    return tomllib.loads(WRAPPERS_FILE.read_text("utf-8"))


@cache
def wrappers() -> list[Wrapper]:
    googles = " ".join(f"google.{ending}" for ending in table()["google_endings"].split())
    return [
        Wrapper(**each | {"hosts": each["hosts"].replace("google.*", googles).split()})
        for each in table()["wrapper"]
    ]


@cache
def _by_host() -> dict[str, list[Wrapper]]:
    found = defaultdict(list)
    for wrapper in wrappers():
        for host in wrapper.hosts:
            found[host].append(wrapper)
    return dict(found)


def wrapper_of(host: str, path: str) -> tuple[Wrapper, list[str]] | None:
    """The wrapper whose link this is, and the destinations that the link names."""
    by_host, parent = _by_host(), host
    while "." in parent:
        for wrapper in by_host.get(parent, ()):
            subdomain = host.removesuffix(parent).removesuffix(".")
            is_link = subdomain if wrapper.in_host else path != "/"
            if is_link and re.fullmatch(wrapper.path, path.partition("?")[0].removesuffix("/")):
                return wrapper, wrapper.destinations(subdomain, path)
        parent = parent.partition(".")[2]
    return None


def rules() -> dict[str, Any]:
    """For the extension's copy of this module, and of `tracking`."""
    plain = [w for w in wrappers() if w.parameters and not w.encoding and not w.may_differ]
    return {
        "wrappers": [wrapper._asdict() for wrapper in wrappers()],
        "tracking": table()["tracking"].split(),
        "tracking_on": {host: names.split() for host, names in table()["tracking_on"].items()},
        "mailbox_pages": table()["mailbox_pages"].split(),
        # Without these, an extension that is already installed would stop updating its list.
        "redirects": {
            host + (each.path if re.fullmatch(r"[\w/.]+", each.path) else "/"): names
            for each in plain
            for host in each.hosts
            if (names := each.parameters.split())
        },
    }


def from_base64(digits: str) -> bytes:
    """In either alphabet, padded or not. Empty if it is not base64."""
    digits = digits.translate(_STANDARD_DIGITS)
    try:
        return b64decode(digits + "=" * (-len(digits) % 4), validate=True)
    except ValueError:
        return b""


def _base64(value: str) -> str:
    return from_base64(value).decode(errors="replace")


def _unescaped(link: str) -> str:
    """Only until its host shows, since further escapes are the destination's own."""
    for _ in range(MOST_ESCAPINGS):
        if _STILL_ESCAPED.match(link):
            link = unquote(link)
    return link


def _proofpoint_3(value: str) -> str:
    """A star stands for one byte of the base64 that follows; "**A" for two, "**B" for three..."""
    link, _, digits = value.rpartition("__;")
    removed, at = from_base64(digits), 0

    def restored(stars: re.Match[bytes]) -> bytes:
        nonlocal at
        start, at = at, at + (_DIGITS.index(stars[1].decode()) + 2 if stars[1] else 1)
        return removed[start:at]

    whole = re.sub(rb"\*(?:\*([\w-]))?", restored, link.encode())
    return whole.decode(errors="replace") if at <= len(removed) else ""


def _mandrill(value: str) -> str:
    try:
        link = json.loads(json.loads(_base64(value))["p"])["url"]
    except (LookupError, RecursionError, TypeError, ValueError):
        return ""
    return link if isinstance(link, str) else ""


def _translated(subdomain: str, path: str) -> str:
    """By the steps that Google publishes for advertising networks."""
    query = dict(parse_qsl(path.partition("?")[2]))
    name, marks = query.get("_x_tr_hp", "") + subdomain, query.get("_x_tr_enc", "").split(",")
    name = name.removeprefix("1-") if "1" in marks else name
    is_punycode = "0" in marks and name.startswith("0-")
    name = re.sub(r"(?a)\b-\b", ".", name[2 * is_punycode :]).replace("--", "-")
    return "xn--" * is_punycode + name if re.fullmatch(r"(?a)[\w.-]+", name) else ""


DECODERS: dict[str, Callable[[str], str]] = {
    "": str,
    "base64": _base64,
    "bing": lambda value: _base64(value[2:]),  # After a version, such as "a1".
    "mandrill": _mandrill,
    "proofpoint-2": lambda value: unquote(value.replace("-", "%").replace("_", "/")),
    "proofpoint-3": _proofpoint_3,
}

"""An entry of a list, and what it covers."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from askance.errors import AskanceError
from askance.sites.address import ANONYMOUS, Address, Kind
from askance.sites.address.ownership import Ownership
from askance.sites.address.parsing import parse_as_written
from askance.sites.address.tracking import without_recipient, without_tracking

# The bits of a scope: the host, the names below it, and no address longer than the one given.
HOST, BELOW, VERBATIM = 1, 2, 4
TREE = HOST | BELOW

_ESCAPE = re.compile("%[0-9a-fA-F]{2}")
_UNRESERVED = re.compile(r"[A-Za-z0-9._~'\[\]^`{|}-]")  # With the marks that Squid escapes.
_ONLY_WORDS = re.compile(r"(?:/(?:[a-z_.-]*|v?\d))*")


class Entry(NamedTuple):
    host: str
    page: str = ""  # A path and query, as `page_of` spells them; empty for a whole host.
    scope: int = TREE
    is_exception: bool = False  # It lifts other entries of its own list.
    day: str = ""  # Its own date, if the list gives one.
    lasting: bool = False  # Undated, on a list of the user's own: it holds until it is removed.
    is_undated: bool = False  # Its `day` is its list's.

    @property
    def is_ip(self) -> bool:
        return ":" in self.host or self.host.rpartition(".")[2].isdecimal()

    @property
    def is_page(self) -> bool:
        return bool(self.page or self.scope & VERBATIM)

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        page = self.page if self.page.startswith("/") else self.page and f"/{self.page}"
        return ("" if self.scope & HOST else "*.") + host + page

    def sample(self, ownership: Ownership) -> Address:
        """An address of this entry. That of a wildcard has a star, so no other entry names it."""
        path = "/" + self.page.removeprefix("/")
        if self.is_ip:
            return Address(self.host, self.host, Kind.IP, "", path)
        return ownership.of_page(self.host if self.scope & HOST else f"*.{self.host}", path)

    def parts(self) -> list["Entry"]:
        """One entry for the host and one for the names below it, as far as this covers them."""
        scopes = [part | self.scope & VERBATIM for part in (HOST, BELOW) if self.scope & part]
        return [self._replace(scope=scope) for scope in scopes]

    def spelling(self) -> str:
        """Text from which `parse_entry` makes this entry again."""
        return f"{self}/" if self.scope & TREE == HOST and not self.page else str(self)


def parse_entry(text: str, ownership: Ownership, scope: int | None = None) -> Entry:
    """Unless `scope` says otherwise, a name includes its subdomains, and a URL does not."""
    if text.startswith("*."):
        text, scope = text[2:], BELOW
    address = parse_as_written(text.removeprefix("."), ownership)
    if address.is_mailbox:
        raise AskanceError(f"{text!r} is an e-mail address, which says nothing of its host.")
    # What is said of a translated page or an advertisement is not said of the site that it names.
    address = next((each.link for each in address.wrappings if each.may_differ), address)
    path, narrowing = _untracked(address.host, address.path)
    page = page_of(address._replace(path=path))
    if scope is None:
        scope = HOST if page or "/" in text else TREE
    if address.kind is Kind.IP:
        scope = scope & VERBATIM | HOST
    return Entry(address.host, page, scope | narrowing)


def respelt(entry: Entry) -> Entry:
    """An entry that was stored with its tracking parameters and its recipient, without them."""
    path, narrowing = _untracked(entry.host, "/" + entry.page.removeprefix("/"))
    return entry._replace(page=_spelt(path), scope=entry.scope | narrowing)


def _untracked(host: str, path: str) -> tuple[str, int]:
    """Also VERBATIM if the recipient told the page apart: "/u/jo@a.example" is not all of "/u"."""
    unnamed = without_recipient(host, path)
    kept = without_tracking(host, unnamed)
    is_wider = unnamed != path and (kept == "/" or not path.startswith(f"{kept}?"))
    return kept, VERBATIM if is_wider and "?" not in kept else 0


def page_of(address: Address) -> str:
    """One spelling for a path and query. The front page's is empty."""
    if address.path == "/":
        return ""
    return _spelt(address.path, ignores_case="/" in address.site)  # As tenants' names do.


def _spelt(page: str, ignores_case: bool = False) -> str:
    path, _, query = _ESCAPE.sub(_tidy_escape, page).partition("?")
    path = path.lower() if ignores_case else path
    return re.sub("//+", "/", path).removesuffix("/") + (query and f"?{query}")


def bare(host: str) -> str:
    return host[4:] if host.startswith("www.") and "." in host[4:] else host


def twins(host: str) -> tuple[str, str]:
    return bare(host), f"www.{bare(host)}"


def is_shared(host: str, ownership: Ownership) -> bool:
    """Whether some of a host's pages or subdomains are not its owner's."""
    return ownership.is_shared_by_path(host) or ownership.has_tenants(bare(host))


def root(address: Address) -> str:
    """The highest name at which an entry can concern this address."""
    return bare(address.site.partition("/")[0])


def covers(entry: Entry, address: Address, page: str) -> bool:
    """Whether an entry speaks of this very address, whose `page_of` is `page`."""
    is_host = entry.scope & HOST and bare(entry.host) == bare(address.host)
    is_below = entry.scope & BELOW and address.host.endswith(f".{entry.host}")
    if not (is_host or is_below) or len(entry.host) < len(root(address)):
        return False
    if entry.page == page:
        return True
    if not extends(entry, address):
        return False
    if "?" in entry.page:
        return page.startswith(f"{entry.page}&")
    return not entry.page or page.startswith((f"{entry.page}/", f"{entry.page}?"))


def extends(entry: Entry, address: Address) -> bool:
    """Whether longer addresses, such as this one, belong to whoever the entry is about."""
    if entry.scope & VERBATIM:
        return False
    if address.kind in ANONYMOUS:  # "/forms/d" is a part of the service; "/forms/d/1xK9" is a form.
        return not _ONLY_WORDS.fullmatch(entry.page)
    return entry.page.count("/") >= address.site.count("/")


def _tidy_escape(escape: re.Match[str]) -> str:
    character = unquote(escape[0])
    return character if _UNRESERVED.fullmatch(character) else escape[0].upper()

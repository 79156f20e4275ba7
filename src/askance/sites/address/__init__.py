"""What a pasted address means: where a browser would go, and who answers for what is there."""

from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    DOMAIN = "domain"  # A registered name, whose owner answers for all of it.
    TENANT = "tenant"  # One customer's part of a shared host.
    UPLOAD = "upload"  # A page, form or file on a host where anyone can publish.
    SHORTENER = "shortener"
    IP = "ip"
    MESSAGE = "message"  # Only of a report: it is on a text or mail, and not on an address.


class Address(NamedTuple):
    host: str  # In punycode and lower case; an IPv6 address has no brackets.
    site: str  # The owner's unit: the registrable domain, or the tenant of a shared host.
    kind: Kind = Kind.DOMAIN
    name: str = ""  # The label that the owner chose: "shop" in shop.co.uk or shop.github.io.
    path: str = "/"  # With its query, less tracking parameters and any recipient.
    user: str = ""  # Whatever stood before an "@", less any password.
    is_mailbox: bool = False  # Written as an e-mail address is.
    carried: tuple["Address", ...] = ()  # Of other sites, in its path, query or fragment.
    fragment: str = ""  # What followed the "#", less any recipient.
    names_recipient: bool = False  # Whether the link held an e-mail address, plain or in base64.
    wrappings: tuple["Wrapping", ...] = ()  # The links that led to it, the outermost first.
    personal_path: str = ""  # The path and query as written, if they named a recipient.

    @property
    def onward(self) -> str:
        """The first other site whose address it carries."""
        return self.carried[0].site if self.carried else ""

    @property
    def subject(self) -> str:
        """What a comment on this address is about: links that share a host share no blame."""
        if self.kind in ANONYMOUS:
            return self.host.removeprefix("www.") + self.path.removesuffix("/")
        return self.site

    @property
    def page(self) -> str:
        """As it may be shown to anyone: with no wrapper, tracking parameter or recipient."""
        return (f"[{self.host}]" if ":" in self.host else self.host) + self.path

    @property
    def subdomain(self) -> str:
        return self.host.removesuffix(self.site).removesuffix(".") if "/" not in self.site else ""


class Wrapping(NamedTuple):
    by: str  # As a reader would name the wrapper.
    link: Address
    may_differ: bool  # Whether a visitor may get something other than the destination.


# Kinds of address whose host says nothing of whoever is behind them.
ANONYMOUS = frozenset({Kind.UPLOAD, Kind.SHORTENER})
# Kinds of address with a name that their owner chose.
NAMED = frozenset({Kind.DOMAIN, Kind.TENANT})

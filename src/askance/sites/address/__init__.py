"""What a pasted address means: where a browser would go, and who answers for what is there."""

from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    DOMAIN = "domain"  # A registered name, whose owner answers for all of it.
    TENANT = "tenant"  # One customer's part of a shared host.
    UPLOAD = "upload"  # A page, form or file on a host where anyone can publish.
    SHORTENER = "shortener"
    IP = "ip"


class Address(NamedTuple):
    host: str  # In punycode and lower case; an IPv6 address has no brackets.
    site: str  # The owner's unit: the registrable domain, or the tenant of a shared host.
    kind: Kind = Kind.DOMAIN
    name: str = ""  # The label that the owner chose: "shop" in shop.co.uk or shop.github.io.
    path: str = "/"
    user: str = ""  # Whatever stood before an "@", less any password.
    is_mailbox: bool = False  # Written as an e-mail address is.
    onward: str = ""  # Another site, whose address the path or query carries.
    fragment: str = ""  # What followed the "#", less any recipient.
    names_recipient: bool = False  # Whether the link held an e-mail address, plain or in base64.

    @property
    def subject(self) -> str:
        """What a comment on this address is about: links that share a host share no blame."""
        if self.kind in ANONYMOUS:
            return self.host.removeprefix("www.") + self.path.removesuffix("/")
        return self.site

    @property
    def subdomain(self) -> str:
        return self.host.removesuffix(self.site).removesuffix(".") if "/" not in self.site else ""


# Kinds of address whose host says nothing of whoever is behind them.
ANONYMOUS = frozenset({Kind.UPLOAD, Kind.SHORTENER})
# Kinds of address with a name that their owner chose.
NAMED = frozenset({Kind.DOMAIN, Kind.TENANT})

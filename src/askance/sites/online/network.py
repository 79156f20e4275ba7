"""Where look-ups go."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from ipaddress import ip_address
from pathlib import Path
from typing import Any, NamedTuple, Self
from urllib.parse import urlsplit

from askance.errors import AskanceError
from askance.sites.online.guard import IP, is_public
from askance.sites.sources.choice import built_in


class Server(NamedTuple):
    host: str
    port: int

    @classmethod
    def of_url(cls, url: str) -> Self:
        """Raises ValueError unless the URL has a host and one of the schemes below."""
        parts = urlsplit(url)
        usual_port = {"http": 80, "https": 443, "whois": 43}.get(parts.scheme)
        if not parts.hostname or usual_port is None:
            raise ValueError(f"not a server: {url!r}")
        return cls(parts.hostname.rstrip("."), parts.port or usual_port)

    @property
    def authority(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def _system_proxies() -> dict[str, str]:
    from urllib.request import getproxies  # It is slow to import.

    return getproxies()


@dataclass(frozen=True)
class Network:
    name_servers: tuple[str, ...] = ()  # IP addresses; none means the system's.
    dns_port: int = 53
    rdap_bootstrap: str = "https://data.iana.org/rdap/dns.json"
    whois_root: str = "whois.iana.org"
    whois_port: int = 43  # The root's. A referral names its own, or means 43.
    tls_port: int = 443
    trust_store: Path | None = None  # A PEM file; none means Mozilla's and the system's.
    http_port: int = 80  # With `tls_port`, where a site's pages are asked for.
    endpoints: Mapping[str, str] = field(default_factory=dict)  # Base URLs, by source.
    may_connect: Callable[[IP], bool] = field(default=is_public, repr=False)
    # URLs by scheme, and under "no" the hosts to reach directly. A URL may hold a password.
    proxies: Mapping[str, str] = field(default_factory=_system_proxies, repr=False)

    @classmethod
    def from_environment(cls) -> Self:
        """The defaults, changed by `ASKANCE_*` variables. None of them touches `may_connect`."""
        settings: dict[str, Any] = {}
        for variable, (read, expected) in _VARIABLES.items():
            if text := os.environ.get(variable, "").strip():
                try:
                    settings |= read(text)
                except ValueError:
                    raise AskanceError(f"{variable} must be {expected}, not {text!r}.") from None
        endpoints = {}
        for name in built_in():
            if url := os.environ.get(variable := f"ASKANCE_{name.upper()}_URL", "").strip():
                try:
                    Server.of_url(url)
                except ValueError:
                    raise AskanceError(f"{variable} must be an http or https URL.") from None
                endpoints[name] = url
        return cls(**settings, endpoints=endpoints)

    def proxy_url(self, server: Server, scheme: str) -> str | None:
        from urllib import request

        url = self.proxies.get(scheme) or self.proxies.get("all")
        if not url or request.proxy_bypass_environment(server.authority, self.proxies):  # type: ignore[attr-defined]
            return None
        return url if "://" in url else f"http://{url}"

    def is_own(self, server: Server) -> bool:
        """Whether the operator named this very server, which may therefore be private."""
        return server in self._roots() - Network(proxies={})._roots()

    def _roots(self) -> set[Server]:
        urls = [self.rdap_bootstrap, *self.endpoints.values()]
        return {*map(Server.of_url, urls), Server(self.whois_root, self.whois_port)}


def _name_servers(text: str) -> dict[str, Any]:
    return {"name_servers": tuple(str(ip_address(part.strip())) for part in text.split(","))}


def _dns_port(text: str) -> dict[str, Any]:
    if not 0 < int(text) < 65536:
        raise ValueError(text)
    return {"dns_port": int(text)}


def _rdap_bootstrap(text: str) -> dict[str, Any]:
    Server.of_url(text)
    return {"rdap_bootstrap": text}


def _whois_root(text: str) -> dict[str, Any]:
    host, port = Server.of_url("whois://" + text.removeprefix("whois://"))
    return {"whois_root": host, "whois_port": port}


def _trust_store(text: str) -> dict[str, Any]:
    if not Path(text).is_file():
        raise ValueError(text)
    return {"trust_store": Path(text)}


_VARIABLES = {
    "ASKANCE_NAME_SERVERS": (_name_servers, "IP addresses separated by commas"),
    "ASKANCE_DNS_PORT": (_dns_port, "a port number"),
    "ASKANCE_RDAP_BOOTSTRAP": (_rdap_bootstrap, "an http or https URL"),
    "ASKANCE_WHOIS_ROOT": (_whois_root, "HOST or HOST:PORT"),
    "ASKANCE_TRUST_STORE": (_trust_store, "a file of PEM certificates"),
}

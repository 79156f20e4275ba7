"""Which addresses and names belong to the public internet."""

import re
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

IP = IPv4Address | IPv6Address

NAT64 = IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = IPv6Network("2000::/3")
_MISSED_BY_IS_GLOBAL = (
    IPv4Network("192.0.0.0/24"),  # Protocol assignments, which older Pythons let through.
    IPv4Network("168.63.129.16/32"),  # Azure's channel from a machine to its host.
    IPv6Network("3fff::/20"),  # Documentation.
)
_RESERVED_ENDINGS = (
    *(".example", ".test", ".invalid", ".localhost", ".local", ".internal", ".onion", ".alt"),
    *(".home.arpa", ".corp", ".home", ".lan", ".localdomain"),
)
_HOST_NAME = re.compile(r"([a-z0-9_-]{1,63}\.)+[a-z0-9-]{1,63}")


def is_public(ip: IP) -> bool:
    """An IPv4 address wrapped in an IPv6 one is judged as itself."""
    if isinstance(ip, IPv6Address):
        wrapped = IPv4Address(ip.packed[-4:]) if ip in NAT64 else ip.ipv4_mapped or ip.sixtofour
        if wrapped is not None:
            return is_public(wrapped)
        if ip not in _GLOBAL_UNICAST:
            return False
    return ip.is_global and not ip.is_multicast and not any(ip in n for n in _MISSED_BY_IS_GLOBAL)


def is_public_name(name: str) -> bool:
    """Whether a name may be sent out. One that passes is also safe in a URL or a WHOIS query."""
    return (
        len(name) <= 253
        and _HOST_NAME.fullmatch(name) is not None
        and not f".{name}".endswith(_RESERVED_ENDINGS)
    )


def is_loopback(host: str) -> bool:
    return ip.is_loopback if (ip := literal_ip(host)) else host == "localhost"


def literal_ip(host: str) -> IP | None:
    try:
        return ip_address(host)
    except ValueError:
        return None

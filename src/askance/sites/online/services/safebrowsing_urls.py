"""The spellings of an address that Safe Browsing hashes."""

from ipaddress import IPv4Address, IPv6Address
from string import hexdigits
from urllib.parse import quote

from askance.sites.address import Address
from askance.sites.address.ownership import all_suffixes
from askance.sites.online.guard import NAT64, literal_ip

_UNESCAPED = bytes(byte for byte in range(33, 127) if byte not in b"#%")
_HEX = frozenset(hexdigits.encode())
_MOST_STEPS = 4


def expressions(address: Address) -> list[str]:
    """Up to five hosts by six paths. Parsing the address has made its host canonical."""
    paths = _paths(canonical_path(address.path))
    return [host + path for host in _hosts(address.host) for path in paths]


def canonical_path(path_and_query: str) -> str:
    path, mark, query = _unescape(path_and_query.encode()).partition(b"?")
    steps: list[bytes] = []
    for step in path.split(b"/"):
        if step == b"..":
            del steps[-1:]
        elif step not in (b"", b"."):
            steps.append(step)
    if path.endswith((b"/", b"/.", b"/..")):
        steps.append(b"")
    return quote(b"/" + b"/".join(steps) + mark + query, safe=_UNESCAPED)


def _unescape(text: bytes) -> bytes:
    """As if unescaped until nothing changes, but in one pass however deep the nesting."""
    plain = bytearray()
    for byte in text:
        plain.append(byte)
        while plain[-3:-2] == b"%" and _HEX.issuperset(plain[-2:]):
            plain[-3:] = [int(plain[-2:], 16)]
    return bytes(plain)


def _paths(whole: str) -> list[str]:
    path = whole.partition("?")[0]
    folders = [path[: end + 1] for end, letter in enumerate(path) if letter == "/"]
    return list(dict.fromkeys([whole, path, *folders[:_MOST_STEPS]]))


def _hosts(host: str) -> list[str]:
    if isinstance(ip := literal_ip(host), IPv6Address):
        is_wrapper = ip.ipv4_mapped or ip in NAT64
        return [str(IPv4Address(ip.packed[-4:])) if is_wrapper else f"[{ip}]"]
    if ip:
        return [host]
    labels = host.split(".")
    shortest = (all_suffixes().privatesuffix(host) or host).count(".") + 1
    parents = [".".join(labels[-size:]) for size in range(shortest, shortest + _MOST_STEPS)]
    return list(dict.fromkeys([host, *reversed(parents)]))

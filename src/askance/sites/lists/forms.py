"""The line forms of a blocklist: hosts, adblock, RPZ, dnsmasq, Unbound, and plain names or URLs."""

import re
from collections.abc import Iterator

from askance.errors import AskanceError
from askance.sites.address.ownership import Ownership
from askance.sites.lists.entries import BELOW, HOST, TREE, VERBATIM, Entry, is_shared, parse_entry

# A name that needs no normalising, as nearly all in a big list do.
_NAME = r"(?!xn--)(?:[a-z0-9_-]{1,63}\.(?!xn--)){1,8}[a-z]{2,24}"
_SIMPLE_NAME = re.compile(_NAME)
_SIMPLE_LINE = re.compile(rf"({_NAME})|0\.0\.0\.0 ({_NAME})|\|\|({_NAME})\^")
_SIMPLE_RECORD = re.compile(rf"(\*\.)?({_NAME}) CNAME \.")
_SIMPLE_URL = re.compile(rf"https?://({_NAME})((?:/[a-z0-9_-][a-z0-9_.-]*)*)/?")
_RANGE = re.compile(r"(\d+(\.\d+){3}|[0-9a-fA-F]*:[0-9a-fA-F:]*)/\d{1,3}")
_HOSTS_LINE = re.compile(r"(\d+(?:\.\d+){3}|[0-9a-f]*:[0-9a-f]*:[\w:%]*|0)\s+[^\s#]")
_SINKS = re.compile(r"0|0\.0\.0\.0|127(\.\d+){3}|::1?")
_LOCAL_NAME = re.compile(r"localhost(\.localdomain)?|local|broadcasthost|ip6-\w+|0\.0\.0\.0")
_ADBLOCK_LINE = re.compile(r"@@|\||(?i:\[adblock)")
_ADBLOCK_RULE = re.compile(
    r"(?P<exception>@@)?(?P<anchor>\|\|?)?(?P<address>(?:\*\.)?[^\s|^$*]+)"
    r"(?P<end>\^?\|?|\*)(?:\$(?P<options>.*))?"
)
_COSMETIC = re.compile(r"[^\s/#]*#@?[$?%]*#\S")
_WHOLE_SITE_OPTIONS = {"", "all", "doc", "document", "important", "match-case", "badfilter"}
_RPZ_LINE = re.compile(r"(?i)\$(ttl|origin)\s|[^#!;]*\s(soa\s+\S+\s+\S|cname\s+(\*?\.|rpz-))")
_RPZ_RECORD = re.compile(r"(\S*)\s+(?:(?:\d+[smhdw]?|in)\s+){0,2}([a-z]+)\s+(\S+)")
_DNSMASQ_LINE = re.compile(r"(local|server|address)=/(\S+)/([^\s/]*)(?:\s+#.*)?$")
_UNBOUND_LINE = re.compile(r"server:\s*(?:#|$)|local-(zone|data):(.*)")
_UNBOUND_BLOCKS = re.compile(r"(?:inform_|always_)?deny|static|(?:always_)?refuse|always_n\w+")
_NOTE = re.compile(r"\s+[#;!].*")
COMMENT_MARKS = ("#", "!", ";", "//")


class Skipped(Exception):
    """A line that does not mean "block this site". The message says what it is."""


def form_of(lines: list[str]) -> str | None:
    """The form that a list's first lines show, unless they may be a table's."""
    lines = [line for line in lines if not line.startswith(COMMENT_MARKS)]
    forms = {"rpz": _RPZ_LINE, "adblock": _ADBLOCK_LINE, "hosts": _HOSTS_LINE}
    forms |= {"dnsmasq": _DNSMASQ_LINE, "unbound": _UNBOUND_LINE}
    rules = [line for line in lines if _ADBLOCK_LINE.match(line)]
    names = [line for line in lines if _SIMPLE_NAME.fullmatch(line.removeprefix("*."))]
    if len(names) >= len(rules) and not any(rule[0] == "[" for rule in rules):
        del forms["adblock"]  # Or a rule added to a plain list would narrow all its names.
    shown = (form for form, sign in forms.items() if any(map(sign.match, lines)))
    return next(shown, "plain" if rules else None)


class LineReader:
    """Reads one list's lines, in order. Outside a zone, the forms may be mixed."""

    def __init__(self, form: str, ownership: Ownership) -> None:
        self._ownership, self._is_adblock = ownership, form == "adblock"
        self._simple_scopes = (0, 0 if self._is_adblock else TREE, HOST, TREE)
        self._is_zone, self._zone, self._origin, self._owner = form == "rpz", "", "", ""
        self._redirected: set[str] = set()  # Unbound's zones that answer as their own name does.

    def simple(self, line: str) -> tuple[str, str, int] | None:
        """The host, page and scope of a line of the commonest kinds, at a fraction of the cost."""
        if self._is_zone:
            if self._origin == self._zone and (match := _SIMPLE_RECORD.fullmatch(line)):
                return match[2], "", BELOW if match[1] else HOST
        elif match := _SIMPLE_LINE.fullmatch(line):
            group = match.lastindex or 0
            if (scope := self._simple_scopes[group]) and match[group] != "localhost.localdomain":
                return match[group], "", scope
        elif match := _SIMPLE_URL.fullmatch(line):
            return match[1], match[2], HOST
        return None

    def entries(self, line: str) -> Iterator[Entry]:
        """Raises `Skipped`, or `AskanceError` if the line makes no sense."""
        if self._is_zone:
            yield from self._record(line.partition(";")[0].rstrip().lower())
            return
        line = line.strip()
        if _COSMETIC.match(line) and (self._is_adblock or line[0] != "#"):
            raise Skipped("cosmetic rules")
        if not line or line.startswith(COMMENT_MARKS) or line.lower().startswith("[adblock"):
            return
        if _HOSTS_LINE.match(line):
            yield from self._hosts(*line.partition("#")[0].split())
        elif option := _DNSMASQ_LINE.match(line):
            yield from self._dnsmasq(*option.groups())
        elif clause := _UNBOUND_LINE.match(line):
            if clause[1]:
                yield from self._unbound(clause[1], clause[2].partition("#")[0].lower())
        elif self._is_adblock or _ADBLOCK_LINE.match(line):
            yield self._rule(_NOTE.sub("", line))
        elif line.startswith("*."):  # Publishers mean the name too, and give no line for it.
            yield self._entry(_NOTE.sub("", line[2:]), TREE)
        else:
            yield self._entry(_NOTE.sub("", line))

    def _dnsmasq(self, option: str, names: str, answer: str) -> Iterator[Entry]:
        """As an address "#" is a null one, and as a server it is the usual ones."""
        is_exception = answer == "#" and option != "address"
        if answer not in ("", "#") and not (option == "address" and _SINKS.fullmatch(answer)):
            raise Skipped("names pointed at a real address")
        for name in names.split("/"):
            host = name.removeprefix("*.").strip(".")
            if "." not in host or "*" in host:
                raise Skipped("patterns")
            scope = BELOW if name.startswith("*.") else TREE
            yield self._entry(host, scope)._replace(is_exception=is_exception)

    def _unbound(self, clause: str, text: str) -> Iterator[Entry]:
        words = re.sub("[\"']", " ", text).split()
        if len(words) < 2:
            raise AskanceError(f"local-{clause} needs a name, and what to answer for it.")
        name, answer = words[0].removesuffix("."), words[-1]
        if clause == "data":
            if words[-2] not in ("a", "aaaa") or not _SINKS.fullmatch(answer):
                raise Skipped("names pointed at a real address")
            yield self._entry(name, TREE if name in self._redirected else HOST)
        elif answer.endswith("redirect"):
            self._redirected.add(name)
        elif answer == "always_transparent" or _UNBOUND_BLOCKS.fullmatch(answer):
            yield self._entry(name, TREE)._replace(is_exception=answer == "always_transparent")
        else:
            raise Skipped("zones that block nothing")

    def _hosts(self, ip: str, *names: str) -> Iterator[Entry]:
        for name in names:
            if not _LOCAL_NAME.fullmatch(name):
                if not _SINKS.fullmatch(ip):
                    raise Skipped("names pointed at a real address")
                yield self._entry(name, HOST)

    def _rule(self, line: str) -> Entry:
        rule = _ADBLOCK_RULE.fullmatch(line)
        if not rule:
            raise Skipped("patterns")
        options = set((rule["options"] or "").lower().split(","))
        if not options <= _WHOLE_SITE_OPTIONS:
            raise Skipped("rules with options")
        address, end = rule["address"], rule["end"]
        has_path = "/" in address.split("://")[-1]
        is_open = not has_path and (end == "*" or address.endswith("."))
        names_a_host = rule["anchor"] or "://" in address or self._has_real_ending(address)
        if is_open or not names_a_host or not address.lstrip("*.")[:1].isalnum():
            raise Skipped("patterns")
        scope = (TREE if rule["anchor"] == "||" else HOST) | (VERBATIM * (has_path and end == "|"))
        is_exception = bool(rule["exception"]) or "badfilter" in options
        return self._entry(address, scope)._replace(is_exception=is_exception)

    def _record(self, line: str) -> Iterator[Entry]:
        if line.startswith("$origin"):
            self._origin = self._absolute(line.split()[-1])
            self._zone = self._zone or self._origin
        if line.startswith("$") or not (record := _RPZ_RECORD.match(line)):
            if line[:1].strip() and not line.startswith(("$", ")")):
                raise AskanceError(f"{line[:80]!r} is not a record of a zone.")
            return  # A directive, or the rest of the SOA record.
        name, kind, value = record.groups()
        self._owner = self._absolute(name) if name else self._owner
        if kind == "soa":
            self._zone = self._owner
        if kind in ("soa", "ns"):
            return
        host = self._owner.removesuffix(f".{self._zone}").removesuffix(".")
        if host.rpartition(".")[2].startswith("rpz-"):
            raise Skipped("rules about addresses or name servers")
        blocks = value in (".", "*.", "rpz-drop.") if kind == "cname" else _SINKS.fullmatch(value)
        if not blocks and value != "rpz-passthru.":
            raise Skipped("names pointed at a real address")
        name = host.removeprefix("*.")
        yield self._entry(name, HOST if name == host else BELOW)._replace(is_exception=not blocks)

    def _absolute(self, name: str) -> str:
        return (
            self._origin if name == "@" else name if name[-1] == "." else f"{name}.{self._origin}"
        )

    def _entry(self, text: str, scope: int | None = None) -> Entry:
        if _SIMPLE_NAME.fullmatch(text):
            return Entry(text, "", scope or TREE)
        if _RANGE.fullmatch(text):
            raise Skipped("ranges of addresses")
        entry = parse_entry(text, self._ownership, scope)
        url, _, fragment = text.partition("#")
        if entry.page or not (fragment and "/" in url):
            return entry
        # "/#/pay" is one page, though without its fragment it reads as the whole host.
        if is_shared(entry.host, self._ownership):
            raise Skipped("pages of shared hosts named only by a fragment")
        return entry._replace(scope=HOST | VERBATIM)

    def _has_real_ending(self, address: str) -> bool:
        """Without an anchor, "banner.gif" is a piece of any URL, and not a host."""
        host = address.partition("/")[0].lower()
        return self._ownership.has_real_ending(host) or host.endswith((".test", ".example"))

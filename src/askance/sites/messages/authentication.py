"""The receiving server's word on a mail's sender: `Authentication-Results`, as in RFC 8601."""

import re
from email.message import Message as Mail

from askance.sites.messages.message import Authentication

_ASIDE = re.compile(r'"[^"]*+"|\([^()]*+\)')  # Servers copy the sender's own words into these.
_RESULT = re.compile(r"\s*(spf|dkim|dmarc)\s*=\s*(\w+)")
_DOMAIN = re.compile(r"\sheader\.(?:from|d|i)\s*=\s*(?:[^\s@]*@)?([\w.-]+)")
_RECEIVER = re.compile(r"(?:^|\s)by\s+([\w.-]+\.[a-z]{2,})")
_MICROSOFT = {"outlook.com", "office365.com"}  # Its servers do not sign their results with a name.
_LONGEST = 5000


def authentication_of(mail: Mail, domain: str) -> Authentication:
    """Only the topmost results count, and a pass only if the last receiver wrote them."""
    receivers: set[str] = set()
    for name, value in mail.raw_items():
        if name.lower() not in ("received", "authentication-results"):
            continue
        plain = _ASIDE.sub(" ", _ASIDE.sub(" ", value[:_LONGEST].lower()))
        if name.lower() == "received":
            receivers.update(map(_operator, _RECEIVER.findall(plain)[-1:]))
            continue
        server = "".join(plain.partition(";")[0].split()[:1])
        is_own = receivers <= (_MICROSOFT if "=" in server else {_operator(server)})
        found = _outcome(plain, domain)
        is_sure = is_own and len(mail.get_all("from", ())) == 1
        return found if is_sure or found is Authentication.FAIL else Authentication.NONE
    return Authentication.NONE


def _outcome(results: str, domain: str) -> Authentication:
    said = set()
    for clause in results.split(";"):
        if result := _RESULT.match(clause):
            about = _DOMAIN.search(clause)
            is_aligned = f".{domain}".endswith(f".{about[1]}") if about else result[1] == "dmarc"
            if result[2] != "pass" or is_aligned:
                said.add(f"{result[1]}={result[2]}")
    if "dmarc=fail" in said:
        return Authentication.FAIL
    if domain and said & {"dmarc=pass", "dkim=pass"}:
        return Authentication.PASS
    return Authentication.FAIL if "spf=fail" in said else Authentication.NONE


def _operator(host: str) -> str:
    """A server's name without its own labels: mx1.firm.co.uk and mx2.firm.co.uk are one's."""
    labels = host.split(".")
    is_second_level = len(labels) > 2 and len(labels[-1]) == 2 and len(labels[-2]) <= 3
    return ".".join(labels[-3 if is_second_level else -2 :])

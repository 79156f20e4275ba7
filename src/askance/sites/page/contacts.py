"""Whether a page says how to reach its owner."""

import re
from collections.abc import Iterator

import regex

from askance.sites.facts import Facts, as_facts
from askance.sites.page.document import Document
from askance.sites.page.words import WORDS, any_of

_WORDS = WORDS["contact"]
_CUE, _CONTACT_PAGE, _PHONE_WORD, _STREET_AFTER, _STREET_BEFORE = (
    any_of(_WORDS[kind]) for kind in ("cue", "page", "phone", "street_after", "street_before")
)
_FREE_MAIL = set(_WORDS["free_mail"].split())
_MAIL_DOMAIN = re.compile(
    r"(?<=[\w.+-])(?:@| ?[\[(]at[\])] ?)((?:[a-z0-9-]{1,63}\.){1,4}[a-z]{2,24})"
)
_NUMBER = r"\(?\d(?:[ ()./-]{0,3}\d){6,14}"
_PHONE = re.compile(
    rf"{_PHONE_WORD.pattern}[^\d]{{0,15}}{_NUMBER}|\+{_NUMBER}|\(\d{{3}}\) ?\d{{3}}-\d{{4}}"
)
_THEN_POSTCODE = (
    r"[\s\S]{0,60}?\b(?:\d{4,6}|[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}|[a-z]\d[a-z] \d[a-z]\d)\b"
)
# The slowest search. Unlike `re`, `regex` lets other threads run meanwhile.
_POSTAL = regex.compile(
    rf"(?:\b\d{{1,5}}[a-z]?,? (?:[\w.'-]{{1,20}} ){{1,3}}{_STREET_AFTER.pattern}[.,\n]"
    rf"|\b\d{{1,4}},? {_STREET_BEFORE.pattern}"
    rf"|{_STREET_BEFORE.pattern}\.? (?:[\w.'-]{{1,20}},? ){{1,4}}\d{{1,4}}\b"
    rf"|(?:strasse|str\.|weg|platz|allee|gasse|damm|straat|laan|gracht|plein) \d{{1,4}}[a-z]?\b"
    rf"|\b(?:p\.?o\.? box|postfach|postbus) \d{{1,6}}\b){_THEN_POSTCODE}|〒 ?\d{{3}}-\d{{4}}"
)
_LEAST_TEXT = 200  # Characters. With fewer, the page is probably drawn by a script.
_CUE_REACH = 80  # Characters before an address.


def contact_facts(page: Document) -> Facts:
    mail_domains = set(_contact_domains(page))
    found = {
        # Cloudflare hides addresses behind such links.
        "has_email": bool(mail_domains or _MAIL_DOMAIN.search(page.text))
        or any("/email-protection" in link for link in page.links),
        "has_phone": any(re.match(r"tel:.*\d", link) for link in page.links)
        or bool(_PHONE.search(page.text)),
        "has_postal_address": bool(_POSTAL.search(page.text))
        or any(
            "address" in line.within and re.match(r"\d{4,5} \w", line.text) for line in page.lines
        ),
    }
    facts = as_facts(found if _absence_counts(page) else {n: True for n in found if found[n]})
    if mail_domains:
        facts["free_mail"] = not mail_domains.isdisjoint(_FREE_MAIL)
    return facts


def _absence_counts(page: Document) -> bool:
    signposts = [*page.links, *(line.text for line in page.lines if line.is_link)]
    return (
        page.is_whole
        and len(page.text) >= _LEAST_TEXT
        and not any(_CONTACT_PAGE.search(sign) for sign in signposts if "@" not in sign)
    )


def _contact_domains(page: Document) -> Iterator[str]:
    """Of the addresses given as the site's, and not those that a story or a reader mentions."""
    for link in page.links:
        if link.startswith("mailto:"):
            yield from _MAIL_DOMAIN.findall(link.partition("?")[0])
    before = ""
    for line in page.lines:
        text = f"{before} {line.text}"
        for found in _MAIL_DOMAIN.finditer(text, len(before)):
            start = max(0, found.start() - _CUE_REACH)
            if line.within & {"footer", "address"} or _CUE.search(text, start, found.start()):
                yield found[1]
        before = line.text if len(line.text) <= _CUE_REACH / 2 else ""  # A label or a heading.

"""Whether a page says how to reach its owner."""

import re
from collections.abc import Iterator
from itertools import chain
from urllib.parse import unquote

from askance.sites.facts import Facts, as_facts
from askance.sites.page.document import Document
from askance.sites.page.words import FREE_MAIL, WORDS, any_of

_WORDS = WORDS["contact"]
_CUE, _CONTACT_PAGE, _PHONE_WORD, _STREET_AFTER, _STREET_BEFORE = (
    any_of(_WORDS[kind]) for kind in ("cue", "page", "phone", "street_after", "street_before")
)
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
_POSTAL = re.compile(
    rf"(?:\b\d{{1,5}}[a-z]?,? (?:[\w.'-]{{1,20}} ){{1,3}}{_STREET_AFTER.pattern}[.,\n]"
    rf"|\b\d{{1,4}},? {_STREET_BEFORE.pattern}"
    rf"|{_STREET_BEFORE.pattern}\.? (?:[\w.'-]{{1,20}},? ){{1,4}}\d{{1,4}}\b"
    rf"|(?:strasse|str\.|weg|platz|allee|gasse|damm|straat|laan|gracht|plein) \d{{1,4}}[a-z]?\b"
    rf"|\b(?:p\.?o\.? box|postfach|postbus) \d{{1,6}}\b){_THEN_POSTCODE}|〒 ?\d{{3}}-\d{{4}}"
)
_AT = re.compile(r"@|\[at\]|\(at\)")
_DIGITS = re.compile(r"[0-9](?:[ ()./-]{0,3}[0-9]){6,14}")
_POSTCODE = re.compile(r"[0-9](?:[0-9]{3,5}\b(?<!\b20[0-3][0-9])|[a-z]? [0-9][a-z])")
_MOST_PLACES, _HEAD, _FOOT = 12, 1500, 4500
_LEAST_TEXT = 200  # Characters. With fewer, the page is probably drawn by a script.
_CUE_REACH = 80  # Characters before an address.


def contact_facts(page: Document) -> Facts:
    links = [link.strip().lower() for link in page.links]
    # A site gives its details at the head or the foot of a long page.
    text = (
        page.text
        if len(page.text) <= _HEAD + _FOOT
        else f"{page.text[:_HEAD]}\n{page.text[-_FOOT:]}"
    )
    mail_domains = set(_contact_domains(page, links))
    found = {
        # Cloudflare hides addresses behind such links.
        "has_email": bool(mail_domains or _is_near(_AT, _MAIL_DOMAIN, text))
        or any("/email-protection" in link for link in links),
        "has_phone": any(link.startswith("tel:") and re.search(r"\d", link) for link in links)
        or _is_near(_DIGITS, _PHONE, text),
        "has_postal_address": _is_near(_POSTCODE, _POSTAL, text)
        or any(
            "address" in line.within and re.match(r"\d{4,5} \w", line.text) for line in page.lines
        ),
    }
    facts = as_facts(
        found if _absence_counts(page, links) else {n: True for n in found if found[n]}
    )
    if mail_domains:
        facts["free_mail"] = not mail_domains.isdisjoint(FREE_MAIL)
    return facts


def _is_near(anchor: re.Pattern[str], pattern: re.Pattern[str], text: str) -> bool:
    """A slow pattern is tried only where a quick one matches, and from the page's foot up."""
    places = [found.start() for found in anchor.finditer(text)][::-1][:_MOST_PLACES]
    return any(pattern.search(text, max(at - _CUE_REACH, 0), at + _CUE_REACH) for at in places)


def _absence_counts(page: Document, links: list[str]) -> bool:
    signposts = chain(links[::-1], (line.text for line in page.lines if line.is_link))
    return (
        page.is_whole
        and _LEAST_TEXT <= len(page.text) <= _HEAD + _FOOT
        and not any(_CONTACT_PAGE.search(sign) for sign in signposts if "@" not in sign)
    )


def _contact_domains(page: Document, links: list[str]) -> Iterator[str]:
    """Of the addresses given as the site's, and not those that a story or a reader mentions."""
    for link in links:
        if link.startswith("mailto:"):
            yield from _MAIL_DOMAIN.findall(unquote(link.partition("?")[0]))
    for n, line in enumerate(page.lines):
        if not ("@" in line.text or "at]" in line.text or "at)" in line.text):
            continue
        before = page.lines[n - 1].text if n else ""
        before = before if len(before) <= _CUE_REACH / 2 else ""  # A label or a heading.
        text = f"{before} {line.text}"
        for found in _MAIL_DOMAIN.finditer(text, len(before)):
            start = max(0, found.start() - _CUE_REACH)
            if line.within & {"footer", "address"} or _CUE.search(text, start, found.start()):
                yield found[1]

"""Pages that are not the site's own: challenges, errors, placeholders and warnings."""

import re

from askance.sites.facts import StandIn
from askance.sites.page.document import Document
from askance.sites.page.words import WORDS, any_of

_KINDS = (StandIn.WARNING, StandIn.CHALLENGE, StandIn.PARKED, StandIn.ERROR)
_SAID = {kind: any_of(WORDS["stand_in"][kind]) for kind in _KINDS}
_TITLED = {kind: any_of(WORDS["stand_in"]["title"][kind]) for kind in _KINDS}
_PARTS = re.compile(r" [-–—] |[|:·•]")
_LONGEST, _LONGEST_UNTITLED = 3000, 700  # Characters of text.
_MOST_LINKS = 15


def stand_in(page: Document) -> StandIn | None:
    """Its title or first heading says so, or else a text that has little more to say."""
    heads = [page.title or page.text[:100], *page.headings[:1]]
    parts = [part.strip(" .!…") for head in heads for part in _PARTS.split(head)]
    is_small = len(page.text) <= _LONGEST and len(page.links) <= _MOST_LINKS
    said = heads * is_small + [page.text] * (is_small and len(page.text) <= _LONGEST_UNTITLED)
    for kind in _KINDS if is_small else (StandIn.ERROR,):
        if any(map(_SAID[kind].search, said)) or any(map(_TITLED[kind].fullmatch, parts)):
            return kind
    return None


def is_blank(page: Document) -> bool:
    """As a page is before its scripts have drawn it."""
    has_pictures = any(line.images for line in page.lines)
    is_waiting = len(page.text) < 100 and re.match(
        r"\W*(?:$|loading|please wait|redirecting|.*enable javascript)", page.text
    )
    return bool(is_waiting) and not (page.fields or page.links[2:] or (has_pictures and page.links))

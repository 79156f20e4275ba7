"""Which scanned events count, and which of them repeat each other."""

import re
from hashlib import blake2b

from askance.watch.events import Event
from askance.watch.judgement import Scanned


def is_exempt_or_unusable(scanned: Scanned) -> bool:
    return scanned.judgement.level is None or bool(scanned.event.error)


def counts(scanned: Scanned) -> bool:
    """Risk needs to know who, and when."""
    return not is_exempt_or_unusable(scanned) and bool(scanned.event.user and scanned.event.time)


def weight(scanned: Scanned) -> float:
    """What an off-topic event adds to the risk.

    Most of a model's mistakes fall outside a narrow profile, so there an event counts for less,
    and doubt costs more. Ordinary days then have much the same risk whatever the profile.
    """
    _, profile, judgement = scanned
    breadth = len(profile.categories) or 1
    return float((1 - 0.2 / breadth) * (judgement.off_topic or 0) ** (1 + 2 / breadth))


def wording(event: Event) -> str:
    """The same whatever the case, punctuation and order of the words."""
    words = sorted(set(re.findall(r"\w+", (event.query or event.text).casefold())))
    said = " ".join(words or [*event.result_ids, *event.result_texts])
    return blake2b(said.encode(errors="surrogatepass"), digest_size=16).hexdigest()

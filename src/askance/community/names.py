"""Members' names, which must not pass for each other's, or for the service's."""

import re

from anyascii import anyascii

from askance.errors import AskanceError

SHORTEST, LONGEST = 2, 32
RULE = f"{SHORTEST} to {LONGEST} letters (a to z) or digits, with single . - or _ between them"
_SHAPE = re.compile(r"[a-z0-9]+([._-][a-z0-9]+)*")
_ALIKE = str.maketrans("01i5", "olls", "._-")
_OFFICIAL = "admin administrator askance mod moderator official smartnotes staff support system"


def folded(text: str) -> str | None:
    """The name as it is stored, if it is one."""
    name = text.strip().lower()
    return name if SHORTEST <= len(name) <= LONGEST and _SHAPE.fullmatch(name) else None


def checked(text: str) -> str:
    if not (name := folded(text)):
        raise AskanceError(f"A name has {RULE}.")
    return name


def skeleton(name: str) -> str:
    """The same for names that a reader could mistake for each other."""
    return name.translate(_ALIKE).replace("rn", "m").replace("vv", "w")


def sounds_official(name: str) -> bool:
    parts = [name, *re.split("[._-]", name), *re.findall("[a-z]+", name)]
    return not set(map(skeleton, parts)).isdisjoint(map(skeleton, _OFFICIAL.split()))


def made_from(text: str) -> str:
    """A name like any text, with room left for a number."""
    words = "-".join(re.findall("[a-z0-9]+", anyascii(text[:200].partition("@")[0]).lower()))
    name = folded(words[: LONGEST - 8].rstrip("-"))
    return name if name and not sounds_official(name) else "member"

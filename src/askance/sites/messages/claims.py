"""The organisations that a message names."""

import re

from askance.sites.address.organisations import Organisation, Organisations, Rarity, Sector

_WORD = re.compile(r"(?<![\w@./-])(?:(?:[A-Z]\.){2,}[A-Z]?|[^\W_][\w&'’]*+)(?![@/]|\.\w)")
_LONGEST_NAME = 4  # Words.
# What stands beside a firm's name in a sender's name, and not beside a person's.
_DEPARTMENT = re.compile(
    r"(?i)\b(?:accounts?|alerts?|bank|billing|care|cent(?:er|re)|customer|delivery|express|help"
    r"|id|inc|info|kundenservice|no-?reply|notifications?|online|security|services?|support|team)\b"
)


def claims_in(text: str, table: Organisations, is_name: bool = False) -> list[Organisation]:
    """In order. A name that is also a word counts only in capitals, or where a sender's stands."""
    words, found, start = list(_WORD.finditer(text[:300])), [], 0
    while start < len(words):
        for end in range(min(start + _LONGEST_NAME, len(words)), start, -1):
            before, after = text[: words[start].start()], text[words[end - 1].end() :]
            written = text[len(before) : words[end - 1].end()]
            if not (organisation := table.named(written)) or written.islower():
                continue
            if is_name:
                is_placed = not re.search(r"\w", _DEPARTMENT.sub("", f"{before} {after}"))
            else:
                is_placed = not before.strip(" [(【") and after[:1] in (":", "]", ")", "】")
                is_placed |= written.isupper() and organisation.sector is not Sector.SHOP
            rarity = table.rarity(written) if end > start + 1 or len(written) > 2 else Rarity.COMMON
            if rarity >= Rarity.SHARED or (rarity is Rarity.WORD and is_placed):
                found.append(organisation)
                start = end - 1
                break
        start += 1
    return list(dict.fromkeys(found))

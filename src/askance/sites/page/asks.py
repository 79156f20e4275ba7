"""What a page asks its visitor to hand over, or to do."""

import re

from askance.sites.facts import Ask
from askance.sites.page.document import Document, Field
from askance.sites.page.words import WORDS, any_of, any_part

_WORDS = WORDS["ask"]
_TYPED = {ask: any_part(_WORDS[ask]) for ask in (Ask.PASSWORD, Ask.CARD, Ask.CODE, Ask.PHRASE)}
_OTHER_CARD, _USER, _SEARCH = (any_part(_WORDS[kind]) for kind in ("other_card", "user", "search"))
_SIGN_IN = any_of(WORDS["brand"]["sign_in"])
_ENTER, _CONSOLE, _PASTE, _PRETEXT, _WALLET, _UPDATE, _ALARM, _CALL = (
    any_part(_WORDS[kind])
    for kind in ("enter", "console", "paste", "pretext", "wallet", "update", "alarm", "call")
)
_PROGRAM = re.compile(r"(?im)\.(?:exe|msi|msix|apk|dmg|pkg|scr|bat|hta|vbs|ps1|jar)(?:$|\?)")
_DENIAL = re.compile(r"never|n't|\bnot\b|\bnie|jamais|nunca")
_MOST_FIELDS = 100
_LONGEST_LABEL = 40  # Characters. A longer text before a field only speaks of something.
SHORT_PAGE = 3000  # Characters. A longer page may be an article about such requests.


def asks_of(page: Document) -> list[Ask]:
    fields = [each for each in page.fields[:_MOST_FIELDS] if not _is_for_search(each)]
    asks = {ask for field in fields if (ask := _typed_in(field))}
    if page.has_password:
        asks.add(Ask.PASSWORD)
    if len(page.text) <= SHORT_PAGE:
        asks.update(_in_words(page, fields))
    if not asks and _is_first_step(page, fields):
        asks.add(Ask.ACCOUNT)
    return [ask for ask in Ask if ask in asks]


def _is_for_search(field: Field) -> bool:
    return field.type == "search" or bool(_SEARCH.search(field.name))


def _typed_in(field: Field) -> Ask | None:
    label = (
        field.label
        if len(field.label) <= _LONGEST_LABEL and not _DENIAL.search(field.label)
        else ""
    )
    said = f"{field.name} {label}"
    for ask in (Ask.PHRASE, Ask.CARD, Ask.CODE):
        if _TYPED[ask].search(said) and not (ask is Ask.CARD and _OTHER_CARD.search(said)):
            return ask
    # Site builders forbid password fields, so their tenants label a plain one.
    is_plain = field.type != "email" and not _USER.search(said)
    return Ask.PASSWORD if is_plain and _TYPED[Ask.PASSWORD].search(said) else None


def _in_words(page: Document, fields: list[Field]) -> list[Ask]:
    text = f"{page.title}\n{page.text}"
    has_room = len(fields) >= 12 or any(
        re.search("seed|phrase", field.name)
        or (field.type == "textarea" and not re.search("comment|message|reply", field.name))
        for field in fields
    )
    if "wallet" in text:  # Elsewhere, such a key is a programmer's.
        text = text.replace("private key", "secret phrase")
    found = {
        Ask.PHRASE: has_room and any(map(_demands_phrase, text.split("\n"))),
        Ask.COMMAND: _CONSOLE.search(text) and _PASTE.search(text) and _is_lure(page, text),
        Ask.WALLET: _WALLET.search(text),
        Ask.CALL: not page.links[20:] and _ALARM.search(text) and _CALL.search(text),
        Ask.DOWNLOAD: _PROGRAM.search("\n".join(page.links[:100])) and _UPDATE.search(text),
    }
    return [ask for ask, is_found in found.items() if is_found]


def _demands_phrase(line: str) -> bool:
    is_named = _TYPED[Ask.PHRASE].search(line) and not _DENIAL.search(line)
    return bool(is_named and (len(line) <= _LONGEST_LABEL or _ENTER.search(line)))


def _is_lure(page: Document, text: str) -> bool:
    """A help page shows its command. A lure copies it unseen, or calls it a test for robots."""
    copies = any("clipboard" in code or "execCommand" in code for code in page.scripts)
    is_article = len(page.links) > 20 or re.search(r"scam|malware|attack|never|clickfix", text)
    return not is_article and bool(_PRETEXT.search(text) or (copies and "win" in text))


def _is_first_step(page: Document, fields: list[Field]) -> bool:
    """A sign-in that asks for the account, and for its password on the next page."""
    if not 1 <= len(fields) <= 3 or len(page.text) > 2 * SHORT_PAGE:
        return False
    names_user = any(f.type == "email" or _USER.search(f"{f.name} {f.label}") for f in fields)
    buttons = [line.text for line in page.lines if "button" in line.within and not page.links[20:]]
    return names_user and any(map(_SIGN_IN.search, [page.title, *page.headings[:3], *buttons]))

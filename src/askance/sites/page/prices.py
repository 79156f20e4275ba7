"""A page's prices, and how deeply they are cut."""

import re
from typing import NamedTuple

from askance.sites.page.document import STRUCK, UNSTRUCK, Document
from askance.sites.page.links import Links
from askance.sites.page.words import WORDS, any_of, any_part

_CURRENCY = (
    r"[$€£¥₹₽₺₩฿円]|\b(?:usd|eur|gbp|chf|[acn][uaz]d|[sdn][eko]k|pln|czk|huf|jpy|kr|zl|kc)\b"
)
_BEFORE, _AFTER = (
    re.compile(rf"(?:{_CURRENCY})\.? ?$"),
    re.compile(rf"(?:,-)? ?(?:{_CURRENCY}|eur|usd)"),
)
_PERCENT_OFF = re.compile(r"\D{0,14}?(?:(?:[-−–]|save|spare) ?(\d\d) ?%|(\d\d) ?% off)")
_NUMBER = re.compile(r"[0-9][0-9.,]{0,12}")
_FORMERLY = re.compile(rf"{any_of(WORDS['shop']['formerly']).pattern}[ :.]*\D{{0,4}}$")
_MOST_NUMBERS, _MOST_PRICES = 2000, 200
_CART, _SHELF = any_part(WORDS["shop"]["cart"]), 4
_NEAR = 40  # Characters between a price and the one that it replaces.


class Prices(NamedTuple):
    offers: int  # A price and the one that it replaces are one offer.
    cuts: list[float]  # For each offer that is reduced, the share taken off.


class _Price(NamedTuple):
    start: int
    end: int
    amount: float
    is_old: bool


def prices_of(page: Document) -> Prices:
    text, found = page.marked, _prices_in(page.marked)
    offers, cuts, n = 0, [], 0
    while n < len(found):
        price, following = found[n], found[n + 1 : n + 2]
        offers, n = offers + 1, n + 1
        other = following[0] if following and following[0].start - price.end <= _NEAR else None
        if other and price.is_old != other.is_old:
            old, new = (price, other) if price.is_old else (other, price)
            is_taken = other.is_old and _replaced_by(other, found[n + 1 : n + 2], price)
            if new.amount < old.amount and not is_taken:
                cuts.append(1 - new.amount / old.amount)
                n += 1
                continue
        if (
            other
            and (stated := _stated_cut(text, other))
            and abs(1 - other.amount / price.amount - stated) < 0.02
        ):
            cuts.append(stated)
            n += 1
        elif stated := _stated_cut(text, price):
            cuts.append(stated)
    return Prices(offers, cuts)


def is_shop(page: Document, links: Links, prices: Prices) -> bool:
    """Whether it has a shelf of prices, or a price and a cart."""
    has_cart = prices.offers and (_CART.search(links.written) or _CART.search(page.text))
    return bool(has_cart) or prices.offers >= _SHELF


def _stated_cut(text: str, price: _Price) -> float:
    stated = _PERCENT_OFF.match(text, price.end)
    return int(stated[1] or stated[2]) / 100 if stated else 0


def _replaced_by(old: _Price, following: list[_Price], before: _Price) -> bool:
    """Whether an old price belongs with the one after it, which stands nearer."""
    return any(
        not new.is_old
        and new.amount < old.amount
        and new.start - old.end < old.start - before.end - 2
        for new in following
    )


def _prices_in(text: str) -> list[_Price]:
    found: list[_Price] = []
    for count, number in enumerate(_NUMBER.finditer(text)):
        if count == _MOST_NUMBERS or len(found) == _MOST_PRICES:
            break
        start, end = number.span()
        after = _AFTER.match(text, end)
        # In "no 5 $20", the sign is the next number's.
        is_next = after and text[after.end() : after.end() + 1].isdigit() and text[end] == " "
        if (after and not is_next) or _BEFORE.search(text, max(start - 5, 0), start):
            before = text[max(start - 30, 0) : start]
            is_old = before.rfind(STRUCK) > before.rfind(UNSTRUCK) or _FORMERLY.search(before[-22:])
            if amount := _amount(number[0]):
                found.append(_Price(start, end, amount, bool(is_old)))
    return found


def _amount(number: str) -> float:
    """1,299.00 and 1.299,00 alike: only the last mark, before one or two digits, is decimal."""
    *whole, last = number.rstrip(".,").replace(",", ".").split(".")
    return float("".join(whole) + "." * (bool(whole) and len(last) < 3) + last)

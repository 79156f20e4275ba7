import random
import string

import pytest

from askance.sites.address.lookalikes import Lookalikes
from askance.sites.address.parsing import parse_address


@pytest.fixture(scope="module")
def trick_in(knowledge):
    lookalikes = Lookalikes(knowledge)

    def find(text):
        [answer] = lookalikes.ask([parse_address(text, knowledge.ownership)])
        return tuple(answer.facts[name] for name in ("trick", "imitates") if name in answer.facts)

    return find


@pytest.mark.parametrize(
    ("text", "trick", "imitated"),
    [
        ("paypa1.example", "homoglyph", "paypal.com"),
        ("paypa1.com", "homoglyph", "paypal.com"),  # PayPal holds it, and never uses it.
        ("pаypаl.example", "homoglyph", "paypal.com"),
        ("аррӏе.example", "homoglyph", "apple.com"),
        ("rnicrosoft.example", "homoglyph", "microsoft.com"),
        ("g00gle.example", "homoglyph", "google.com"),
        ("nétflix-tv.example", "homoglyph", "netflix.com"),
        ("theguardıan.example", "homoglyph", "theguardian.com"),
        ("paypal.com.shop.example", "prefix", "paypal.com"),
        ("www.bbc.co.uk.shop.example", "prefix", "bbc.co.uk"),
        ("apple.com-id7.example", "prefix", "apple.com"),
        ("https://paypal.com@shop.example/", "prefix", "paypal.com"),
        ("paypal-login.example", "bait", "paypal.com"),
        ("secure-amazon.example", "bait", "amazon.com"),
        ("amaz0n-support.example", "bait", "amazon.com"),
        ("nikeoutlet.example", "bait", "nike.com"),
        ("paypal-login.github.io", "bait", "paypal.com"),
        ("paypal-login.theguardian.com", "bait", "paypal.com"),
        ("paypal.com.theguardian.com", "prefix", "paypal.com"),
        ("booking-online-verify.example", "bait", "booking.com"),
        ("paypal.shop.example", "subdomain", "paypal.com"),
        ("paypall.example", "typo", "paypal.com"),
        ("amazom.example", "typo", "amazon.com"),
        ("facebok.example", "typo", "facebook.com"),
        ("netlfix.example", "typo", "netflix.com"),
        ("paypal.example", "borrowed", "paypal.com"),
    ],
)
def test_made_up_lookalikes(trick_in, text, trick, imitated):
    assert trick_in(text) == (trick, imitated)


@pytest.mark.parametrize(
    "text",
    [
        *["paypal.com", "www.paypal.com/login", "amazon.de", "adidas.co.uk", "login.microsoft.com"],
        *[
            "apple.stackexchange.com",
            "apple.orchard.example",
            "pineapple-shop.example",
            "a.example",
        ],
        *["finance.example", "cooking.example", "revolution.example", "startups-online.example"],
        *["online-booking.hotel.example", "pop-ups-shop.example", "costcontrol.example"],
        *["paypal.okta.com", "amazon-pay.amazon.de"],
        *["bücher.example", "пример.example", "paypal@gmail.com", "shop.example/paypal.com"],
    ],
)
def test_innocent_addresses(trick_in, text):
    assert trick_in(text) == ()


def test_any_one_slip_in_a_long_brand_is_caught(trick_in):
    rng = random.Random(0)
    for brand in ["birkenstock", "coinbase", "netflix", "paypal"] * 100:
        at, letter = rng.randrange(len(brand) - 1), rng.choice(string.ascii_lowercase)
        slips = [
            brand[:at] + brand[at + 1 :],
            brand[:at] + letter + brand[at:],
            brand[:at] + letter + brand[at + 1 :],
            brand[:at] + brand[at + 1] + brand[at] + brand[at + 2 :],
        ]
        for slip in slips:
            if len(slip) >= 6:
                assert trick_in(f"{slip}.example")[1:] == (f"{brand}.com",), slip

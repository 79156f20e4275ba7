"""Reading pages, all of them made up."""

import json
import random
from functools import cache

import pytest
from ada_url import URL

from askance.files.decoding import page_text
from askance.sites.address.knowledge import Knowledge
from askance.sites.page.document import Document
from askance.sites.page.markup import MOST_TAGS
from askance.sites.page.prices import prices_of
from askance.sites.page.reader import read

PROSE = "<p>" + "Our kettles are made of copper and last for years. " * 6 + "</p>"
FORM = "<form><input name=user><input type=PASSWORD></form>"
CONTACTS = ("has_email", "has_phone", "has_postal_address")


pytestmark = pytest.mark.usefixtures("knowledge")
known_sites = cache(Knowledge)


def reading(markup, link="quiet-kettles.com", charset=None):
    body = markup.encode() if isinstance(markup, str) else markup
    return read(page_text(body, charset), URL(f"https://{link}"), known_sites())


def facts(markup, *rest):
    return reading(markup, *rest).facts


@pytest.mark.parametrize(
    ("markup", "methods", "only"),
    [
        ("We accept <b>Bitcoin</b> and Western Union.", "crypto money-transfer", True),
        ("We only accept bank transfer, no PayPal or credit cards.", "bank-transfer", True),
        ("We don't accept Visa. Please pay by gift card.", "gift-card", True),
        (
            "<h3>Payment methods</h3><ul><li>Wire transfer<li>USDT</ul>",
            "bank-transfer crypto",
            True,
        ),
        ("<p>We accept:</p><img src='/i/bitcoin_logo.png?v=2'>", "crypto", True),
        ("Zahlung nur per Vorkasse (Überweisung).", "bank-transfer", True),
        ("Paiement uniquement par virement bancaire.", "bank-transfer", True),
        ("Métodos de pago: transferencia, tarjeta de regalo", "bank-transfer gift-card", True),
        ("Accettiamo solo bonifico.", "bank-transfer", True),
        ("Способы оплаты: биткоин", "crypto", True),
        ("お支払い方法：銀行振込", "bank-transfer", True),
        ("Zahlungsarten: Vorkasse, Rechnung", "bank-transfer pay-later", False),
        ("Aceitamos cartão de crédito e transferência.", "bank-transfer card", False),
        ("Betaalmethoden: iDEAL, overschrijving", "bank-app bank-transfer", False),
        ("We accept Bitcoin.<footer><img alt=Visa src=1.png>", "card crypto", False),
        ("<svg><title>PayPal</title></svg><i class='fa fa-cc-amex'></i>", "card paypal", False),
        ("<p>We accept Bitcoin.</p>" + PROSE + "Checkout takes Visa too.", "crypto", None),
        ("Bitcoin rose today, and many now pay by bank transfer.", "", None),
        ("Payments by bank transfer are hard to reverse.", "", None),
        ("Payment by bank transfer is required.", "bank-transfer", True),
        ("Scammers ask you to pay with gift cards.", "", None),
        ('The seller wrote: "we accept only Bitcoin".', "", None),
        ("<h1>How to pay with Bitcoin</h1><img src=bitcoin.png>", "", None),
        ("<li><a href=/p>Payment methods</a><li><a href=/g>Gift cards</a>", "", None),
        ("<script>'We accept Bitcoin'</script><!-- We accept Zelle -->", "", None),
    ],
)
def test_payments(markup, methods, only):
    found = facts(PROSE + markup)
    assert found.get("payment_methods", []) == methods.split()
    assert found.get("irreversible_payment_only") is only


@pytest.mark.parametrize(
    ("markup", "fact"),
    [
        ("<a href='mailto:a@kettles.com'>Write</a>", "has_email"),
        ("info [at] kettles.de", "has_email"),
        ("<a href='/cdn-cgi/l/email-protection#00'>hidden</a>", "has_email"),
        ("<a href='tel:5550100'>Ring</a>", "has_phone"),
        ("Tél. : 01 99 00 12 34", "has_phone"),
        ("+44 20 7946 0000", "has_phone"),
        ("12 Copper Kettle Road,<br>Leeds LS1 4AB", "has_postal_address"),
        ("500 Main St, Springfield, IL 62701", "has_postal_address"),
        ("Kesselstraße 5<br>10115 Berlin", "has_postal_address"),
        ("8 rue des Bouilloires, 75002 Paris", "has_postal_address"),
        ("Calle Mayor, 14, 28013 Madrid", "has_postal_address"),
        ("Via Roma 3, 00184 Roma", "has_postal_address"),
        ("Ketelstraat 9, 1012 AB Amsterdam", "has_postal_address"),
        ("Order 123456789 of 2024-01-02 cost 1,299.00 <img src=a@2x.png>", None),
    ],
)
def test_contacts(markup, fact):
    found = facts(PROSE + markup)
    assert {name: found[name] for name in CONTACTS} == {name: name == fact for name in CONTACTS}


@pytest.mark.parametrize(
    "markup", ["<div id=app>Loading</div>", PROSE + "<a href=/impressum>§</a>"]
)
def test_contacts_may_be_elsewhere(markup):
    assert facts(markup).keys().isdisjoint(CONTACTS)


@pytest.mark.parametrize(
    ("markup", "free"),
    [
        ("<h3>Kontakt</h3>kessel@GMX.de", True),
        ("<footer>kettles@163.com</footer>", True),
        ("<a href='mailto:k%40gmail.com'>Write</a>", True),
        ("Email: help@gmail.com.kettles.com", False),
        ("The letter came from someone@gmail.com last week.", None),
        ("Contact <input placeholder=you@gmail.com>", None),
    ],
)
def test_free_mail(markup, free):
    assert facts(PROSE + markup).get("free_mail") is free


@pytest.mark.parametrize(
    ("markup", "brand"),
    [
        ("<title>Log in to your PayPal account</title>", "paypal.com"),
        ("<title>Loggen Sie sich bei PayPal ein</title>", "paypal.com"),
        ("<title>Connectez-vous à votre compte Net&#8203;flix</title>", "netflix.com"),
        ("<title>Amazon.co.jp ログイン</title>", "amazon.com"),
        ("<title>Facebook – log in or sign up</title>", "facebook.com"),
        ("<title>Wells Fargo | Loans and more</title>", "wellsfargo.com"),
        ("<title>Shared file</title><h1>Sign in to Office 365</h1>", "microsoft.com"),
        ("<title>Sign in</title><img src=/microsoft_logo.svg>", "microsoft.com"),
        ("<title>Sign in</title><h2>Sign in with Google</h2><img alt=Google>", None),
        ("<title>Login</title><a href=/g><img alt=Google></a><p>Mit Google anmelden", None),
        ("<title>Login</title><button><img src=google.svg></button>", None),
        ("<title>Login</title><p>We accept <img alt=PayPal>", None),
        ("<title>Login</title><img alt=PayPal><img alt=Visa>", None),
        ("<title>Quiet Kettles</title><img alt='PayPal logo'>", None),
        ("<title>Adidas | Quiet Kettles</title>", None),
        ("<title>PayPal raises its fees</title><h1>PayPal raises its fees</h1>", None),
        ("<title>PayPal | The Daily Post</title><h1>PayPal</h1>" + PROSE * 10, None),
        ("<title>Coach login</title>", None),
    ],
    ids=lambda value: str(value)[:50],
)
def test_brands(markup, brand):
    found = facts(markup + FORM)
    assert (found["password_form"], found.get("claims_brand")) == (True, brand)


@pytest.mark.parametrize(
    ("title", "link", "is_own"),
    [
        ("PayPal", "www.paypal.com", True),
        ("Amazon", "www.amazon.de", True),
        ("Microsoft", "login.live.com", True),
        ("Gmail", "accounts.google.com", True),
        ("PayPal", "paypal.com.quiet-kettles.com", False),
        ("PayPal", "paypal.github.io", False),
        ("Google", "storage.googleapis.com/a/b.html", False),
        ("Google", "sites.google.com/view/a", False),
        ("PayPal", "192.0.2.1", False),
    ],
)
def test_a_brands_own_hosts(title, link, is_own):
    assert ("claims_brand" not in facts(f"<title>{title}</title>{FORM}", link)) == is_own


@pytest.mark.parametrize(
    "markup",
    [
        "<meta http-equiv=refresh content='900;url=/bye'>",
        "<meta http-equiv=refresh content='5;url=/'>",
        "<noscript><meta http-equiv=refresh content='0;url=/plain'></noscript>",
        "<meta http-equiv=refresh content='9;url=/bye'>" + FORM,
    ],
)
def test_refreshes_that_are_not_redirects(markup):
    assert not reading(markup + PROSE).onward


def test_encodings():
    offer = "Wir akzeptieren Überweisung"
    for body, charset in [
        (offer.encode("latin-1"), "ISO-8859-1"),
        (f"<meta charset=windows-1252>{offer}".encode("cp1252"), None),
        (offer.encode("utf-16"), None),
        (offer.encode("cp1252"), None),
        (offer.encode("utf-8-sig"), "ISO-8859-1"),
        (f"<meta charset=utf-16>{offer}".encode(), None),
        (offer.encode("utf-16-le"), "utf-16"),
        *((offer.encode(), name) for name in ("made-up", "punycode", "zlib", "cp037", "\0")),
    ]:
        assert reading(body, charset=charset).facts["payment_methods"] == ["bank-transfer"]


@pytest.mark.parametrize(
    "markup",
    [
        "<script>location='https://pots.example/a'</script>",
        '<script>top.location.href = "https:\\/\\/pots" + ".example/a";</script>',
        "<script>var to = '//pots.example/a'; setTimeout(() => location.assign(to), 9)</script>",
        "<script>location.replace(atob('aHR0cHM6Ly9wb3RzLmV4YW1wbGUvYQ==') + who)</script>",
        "<body onload=\"window.location='https://pots.example/a'\">Redirecting",
    ],
)
def test_script_redirects(markup):
    assert reading(markup).onward == "https://pots.example/a"
    assert not reading(markup + PROSE * 2).onward


@pytest.mark.parametrize(
    ("markup", "offers", "cuts"),
    [
        ("<del>$1,000.00</del> $250", 1, [0.75]),
        ("<p>25,00 € <span class=old-price>100,00 €</span>", 1, [0.75]),
        ("<p>statt 1.000 € nur 500 €<p>Kettle 3 $8", 2, [0.5]),
        ("<p>$100 $20 Save 80%", 1, [0.8]),
        ("<p>40 USD -60%<p>Call 555 0100 in 2026", 1, [0.6]),
    ],
)
def test_prices(markup, offers, cuts):
    assert prices_of(Document(markup)) == (offers, cuts)


def test_markup_is_read_as_a_browser_shows_it():
    assert Document("<p a='>' b=c>Pa<B>y</b>&#112;al<!-- x --><br>now").text == "paypal\nnow"
    assert (
        Document("<div hidden><div>a</div>b</div>c<section><div hidden></section>d").text == "c\nd"
    )
    assert Document("<svg><title/></svg><!--><input type=password>").has_password
    assert not Document("<script>'<input type=password>'</SCRIPT>").has_password
    assert Document("<div>" * (MOST_TAGS - 1) + "<input type=password>").has_password
    assert not Document("<span>" * (MOST_TAGS + 1)).is_whole
    assert Document("&#" + "9" * 5000).is_whole


def test_any_markup_gives_sound_facts():
    pieces = [
        *"< > </ <!-- --> <![CDATA[ ' \" = & &#0; &#xD800; \0 \v @ + 1 \ufeff İ ﷺ".split(" "),
        *(f"<{end}{tag}>" for end in ("", "/") for tag in "p a b table td svg title h1".split()),
        *"<script> <select> <template> <frameset> <plaintext> <math> <img <meta".split(),
        *(" alt=", " src=", " href=", " http-equiv=refresh content=0;", "mailto:", " ", FORM),
        *("We accept ", "Bitcoin", "PayPal", " not ", "Contact a@gmail.com", PROSE),
    ]
    draw, seen = random.Random(5), set()
    for _ in range(1500):
        markup = "".join(draw.choices(pieces, k=draw.randrange(40))).encode()
        markup += draw.randbytes(draw.randrange(4))
        found = facts(markup)
        seen |= found.keys()
        assert json.loads(json.dumps(found)) == found
        if found.get("irreversible_payment_only"):
            assert found["payment_methods"] == ["crypto"]
        if "free_mail" in found:
            assert found["has_email"]
        part = read(
            page_text(markup, None),
            URL("https://quiet-kettles.com"),
            known_sites(),
            is_whole=False,
        )
        assert part.facts.items() <= (found | {"page_cut": True}).items()
        assert all(part.facts.get(name, True) for name in (*CONTACTS, "password_form"))
    assert seen >= {"irreversible_payment_only", "free_mail", "password_form", "has_phone"}

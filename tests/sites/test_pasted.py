import random

import ada_url
import pytest

from askance.errors import AskanceError
from askance.sites import Kind
from askance.sites.address.parsing import parse_address
from askance.sites.messages.links import find_links, links_or_address


@pytest.fixture
def parse(knowledge):
    return lambda text: parse_address(text, knowledge.ownership)


@pytest.mark.parametrize(
    ("text", "site"),
    [
        ("shop.example", "shop.example"),
        ("HTTPS://WWW.Shop.Example/Cart?x=1#top", "shop.example"),
        ("shop.example:8080", "shop.example"),
        ("user:secret@shop.example", "shop.example"),
        ("shop.example.", "shop.example"),
        ("  <https://shop.example>, ", "shop.example"),
        ('"shop.example"', "shop.example"),
        ("(shop.example)", "shop.example"),
        ("//shop.example/x", "shop.example"),
        ("http:shop.example", "shop.example"),
        ("hxxps://a[.]b", "a.b"),
        ("hXXp[:]//shop(.)example", "shop.example"),
        ("shop [dot] example", "shop.example"),
        ("ｓｈｏｐ。example", "shop.example"),
        ("faß.de", "xn--fa-hia.de"),
        ("XN--FA-HIA.de", "xn--fa-hia.de"),
        ("☃.net", "xn--n3h.net"),
        ("a_b.shop.example", "shop.example"),
        ("x.com", "x.com"),
        ("http://a.example\\@b.example/", "a.example"),
        ("https://a.example#@b.example", "a.example"),
        ("https://a.example@b.example", "b.example"),
        ("a.b.shop.co.uk", "shop.co.uk"),
        ("www.gov.uk", "www.gov.uk"),
        ("www.wordpress.com", "wordpress.com"),
        ("github.io", "github.io"),
        ("https://www.google.com/url?q=https%3A%2F%2Fshop.example%2F", "shop.example"),
        ("https://eur1.safelinks.protection.outlook.com/?url=http://shop.example", "shop.example"),
    ],
)
def test_a_domain_is_read_as_a_browser_would(parse, text, site):
    assert (parse(text).site, parse(text).kind) == (site, Kind.DOMAIN)


@pytest.mark.parametrize(
    ("text", "site", "kind"),
    [
        ("www.made-up.github.io/page", "made-up.github.io", Kind.TENANT),
        ("made-up.myshopify.com", "made-up.myshopify.com", Kind.TENANT),
        ("files.made-up.wordpress.com", "made-up.wordpress.com", Kind.TENANT),
        ("made-up.duckdns.org", "made-up.duckdns.org", Kind.TENANT),
        ("sites.google.com/view/Made-Up/home", "sites.google.com/view/made-up", Kind.TENANT),
        ("sites.google.com/x/../view//made-up", "sites.google.com/view/made-up", Kind.TENANT),
        ("linktr.ee/madeup?ref=1", "linktr.ee/madeup", Kind.TENANT),
        ("made-up.s3.amazonaws.com/a.html", "made-up.s3.amazonaws.com", Kind.TENANT),
        ("docs.google.com/forms/d/1", "google.com", Kind.UPLOAD),
        ("s3.eu-west-2.amazonaws.com/made-up/a.html", "s3.eu-west-2.amazonaws.com", Kind.UPLOAD),
        ("made-up.jotform.com", "jotform.com", Kind.UPLOAD),
        ("www.facebook.com/made.up", "facebook.com", Kind.UPLOAD),
        ("m.facebook.com", "facebook.com", Kind.DOMAIN),
        ("www.bing.com/ck/a?u=a1", "bing.com", Kind.SHORTENER),
        ("www.bing.com/maps", "bing.com", Kind.DOMAIN),
        ("bit.ly/abc", "bit.ly", Kind.SHORTENER),
        ("www.tinyurl.com", "tinyurl.com", Kind.SHORTENER),
        ("192.0.2.7:8443/x", "192.0.2.7", Kind.IP),
        ("http://0xC0000207/", "192.0.2.7", Kind.IP),
        ("2001:DB8::1", "2001:db8::1", Kind.IP),
        ("https://[2001:db8::1]:8443/", "2001:db8::1", Kind.IP),
    ],
)
def test_other_kinds_of_address(parse, text, site, kind):
    assert (parse(text).site, parse(text).kind) == (site, kind)


@pytest.mark.parametrize(
    "text",
    [
        *["", "shop", "two words", "a..example", "*.example", "http://", "42", "19.99"],
        *["mailto:a@shop.example", "javascript:alert(1)", "file:///etc/hosts", "a\0.example"],
        *["a" * 64 + ".example", "a." * 130 + "example", "a.example/" + "x" * 40_000, "\ud800.com"],
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_what_is_no_address_gets_a_plain_error(parse, text):
    with pytest.raises(AskanceError, match="address"):
        parse(text)


def test_random_text_gives_the_browsers_host_or_a_plain_error(parse):
    rng = random.Random(0)
    pieces = [
        "a",
        "B",
        "é",
        "0",
        "9",
        "xn--",
        ".",
        ".",
        ".com",
        ".co.uk",
        "-",
        "@",
        ":",
        "/",
        "%2e",
    ]
    accepted = 0
    for _ in range(5000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 8)))
        try:
            address = parse("http://" + text)
        except AskanceError:
            continue
        accepted += 1
        assert address.host == ada_url.URL("http://" + text).hostname.removesuffix(".")
        assert f".{address.host}".endswith(f".{address.site}")
        assert parse(address.host).site == address.site
    assert accepted > 300


def test_the_links_in_a_made_up_message(knowledge):
    message = """Your parcel is held.It costs 2.99, see invoice.pdf or (www.parcel.example/fee).
    Pay at hxxps://pay[.]example/a?b=1&copy=2, or write to help.desk@mail.example.
    <a href="https://real.example/?x=1&amp;y=2">bank.com</a> <img src="https://pictures.example/a">
    Again: www.parcel.example/fee! Or 192.0.2.7/login"""
    assert find_links(message, knowledge.ownership) == [
        "www.parcel.example/fee",
        "https://pay.example/a?b=1&copy=2",
        "https://real.example/?x=1&y=2",
        "bank.com",
        "192.0.2.7/login",
    ]


@pytest.mark.parametrize(
    ("message", "links"),
    [
        ("Go to Boots.Top now.Click", ["Boots.Top"]),
        ("see bank.com@a.example/login now", ["bank.com@a.example/login"]),
        ("go to bo\xadots.example or cafe\u0301.example", ["boots.example", "café.example"]),
        ("请访问boots.com领取 ok", ["boots.com"]),
        ("wait...a.example or _b.example_", ["a.example", "b.example"]),
        ("at https://a.example… ok", ["a.example"]),
        ("<https://a.example|bank.com>", ["a.example", "bank.com"]),
        ("[bank.com](https://a.example)", ["bank.com", "https://a.example"]),
        ("a.example,b.example", ["a.example", "b.example"]),
        ("URL:https://a.example", ["https://a.example"]),
        ("https://a.example/?x=1,2", ["https://a.example/?x=1,2"]),
        ('<a href="https://bank.com\n.a.example/">', ["https://bank.com.a.example/"]),
        ('<a href="https://bank.com&#46a.example/">', ["https://bank.com.a.example/"]),
        ('<a href="https://bank.com @a.example/">', ["https://bank.com%20@a.example/"]),
        ('<meta http-equiv="refresh" content="0;url=https://a.example">', ["https://a.example"]),
        ("<style>td.top {}</style> a.example", ["a.example"]),
    ],
)
def test_no_link_hides_in_the_text_around_it(knowledge, message, links):
    assert links_or_address(message, knowledge.ownership) == links


def test_a_spaced_out_defanged_address_is_not_a_message(knowledge):
    assert links_or_address("shop [.] example", knowledge.ownership) == ["shop [.] example"]


def test_a_plain_address_is_read_as_the_full_parser_reads_it(knowledge):
    rng, ownership = random.Random(0), knowledge.ownership
    hosts = ["shop.example", "www.a.co.uk", "bit.ly", "a.github.io", "github.com", "a.xn--p1ai"]
    hosts += ["shop-example.translate.goog", "www.google.com", "1.2.3.com"]
    pieces = ["/", "/", "/", ".", "..", "a", "amp", "s", "_", "~", "-", "9", "x.html", "b.example"]
    pieces += ["?", "?q=", "&", "=", "+", "%", "%2e", "%2E", "%41", "url", "hxxp", "a%40b.example"]
    for _ in range(3000):
        path = "/" + "".join(rng.choices(pieces, k=rng.randrange(7)))
        text = rng.choice(["", "http://", "https://"]) + rng.choice(hosts) + rng.choice(["", path])
        assert parse_address(text, ownership) == parse_address(f"<{text}>", ownership), text

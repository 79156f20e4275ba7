"""Whole checks of made-up pages, one for each kind that a rule or a reading is there for."""

import math
from datetime import date, timedelta
from functools import cache

import pytest

from askance.sites import Checker

pytestmark = pytest.mark.usefixtures("knowledge")
TODAY = date(2026, 12, 1)
USER = "<form><input type=email name=user><button>Next</button></form>"
PASSWORD = "<form><label>User<input name=user></label><input type=password></form>"
CARD = "<form>Card number <input name=n>Expiry <input name=e>CVC <input name=c></form>"
FOOT = "<footer>4 Mill Lane, Leeds LS1 4AB. Tel. 0113 496 0000. kettles@gmail.com</footer>"
MENU = "".join(f"<a href=/{name}>{name}</a>" for name in ("about", "prices", "contact"))


def shelf(price):
    return "".join(f"<div>Kettle {n} {price} <button>Add to cart</button></div>" for n in range(9))


def copy_of(site):
    links = (f"<a href=https://www.{site}/{name}>{name}</a>" for name in ("help", "terms", "jobs"))
    return f"<title>Log in | Tarnwick</title><img src=//{site}/logo.png>{PASSWORD}{''.join(links)}"


@cache
def checker():
    return Checker("offline", as_of=TODAY)


def check(link, html, days=4000):
    return checker().check(link, html=html, created=TODAY - timedelta(days))


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        (f"<title>Sign in</title><img src=/i/microsoft_logo_ee5c8d9f.svg>{USER}", "false-login"),
        (f"<title>Sign in - Google Accounts</title><h1>Sign in</h1>{USER}", "false-login"),
        (f"<title>PαyPαl login</title>{PASSWORD}", "false-login"),
        ("<title>Netflix</title>E-mail <input>Passvvörd <input>", "false-login"),
        (f"<title>DHL Express | Your parcel is waiting</title>{CARD}", "false-login"),
        (f"<title>Royal Mail: redelivery</title><h1>Pay £1.45</h1>{CARD}", "false-login"),
        (f"<title>Chase Online - Sign in</title><img alt=Chase>{PASSWORD}", "false-login"),
        (f"<title>Apple ID</title><h1>Sign in with your Apple ID</h1>{PASSWORD}", "false-login"),
        (f"<title>Amazon Sign-In</title>{PASSWORD}", "false-login"),
        ("<title>Coinbase</title>Enter the 6-digit code <input name=otp>", "false-login"),
        (f"<title>Outlook Web App</title>{PASSWORD}", "false-login"),
        (copy_of("tarnwick.example"), "false-login"),
        (
            "<h2>Restore</h2><p>Type your secret phrase</p><textarea></textarea>",
            "dangerous-request",
        ),
        ("<h1>Import seed phrase</h1>" + "<input>" * 12, "dangerous-request"),
        (
            "<h1>I'm not a robot</h1>1. Press <kbd>Win</kbd> + <kbd>R</kbd> 2. Paste",
            "dangerous-request",
        ),
        ("<h1>Your PC has been locked</h1>Call support on 1-800-555-0100", "dangerous-request"),
        ("<title>Suspected phishing site | Cloudflare</title><h2>Warning</h2>", "host-warning"),
        ("<h1>Blocked</h1>This site has been suspended for phishing.", "host-warning"),
        ("<script>window.location.replace('https://paypa1.example/')</script>", "destination"),
        (
            "<title>Last days</title><h1>Closing down</h1>" + shelf("<s>£120</s> £19.95"),
            "fake-shop",
        ),
        ("<title>Adidas Outlet</title>" + shelf("UVP 199,00 € jetzt 49,00 €"), "fake-shop"),
    ],
    ids=lambda value: value[:40],
)
def test_an_old_domain_excuses_no_such_page(html, reason):
    report = check("milllane.example/about/team/", html)
    assert (report.verdict, report.reason) == ("suspicious", reason)
    log_odds = checker().model.prior + sum(item.weight for item in report.evidence)
    assert report.score == pytest.approx(1 / (1 + math.exp(-log_odds)), abs=0.01)


@pytest.mark.parametrize(
    ("link", "html"),
    [
        ("mail.milllane.example/owa/auth/logon.aspx", f"<title>Outlook</title>{PASSWORD}"),
        ("milllane.example/webmail/", f"<title>Roundcube Webmail :: Welcome</title>{PASSWORD}"),
        ("sts.milllane.example/adfs/ls/", f"<title>Sign In</title>{PASSWORD}© 2018 Microsoft"),
        ("git.milllane.example/users/sign_in", f"<title>Sign in · GitLab</title>{PASSWORD}"),
        (
            "sso.milllane.example",
            f"<title>Mill Lane SSO</title><h2>Sign in with Microsoft</h2>{USER}",
        ),
        ("milllane.example/login", f"<title>Log in</title><h1>Mill Lane Dental</h1>{PASSWORD}"),
        ("milllane.example/login", f"<title>Patient portal</title>{PASSWORD}{FOOT}"),
        ("milllane.example/pay", f"<title>Checkout | Mill & Lane</title><img alt=PayPal>{CARD}"),
        ("milllane.example", f"<title>Plumber in Leeds</title>We fix boilers. {MENU}{FOOT}"),
        ("milllane.example", f"<title>Hello</title><p>I draw birds.</p>{MENU}"),
        ("milllane.example", f"<title>Kettles</title>{shelf('£24')}We accept bank transfer.{FOOT}"),
        ("milllane.example", f"<title>Kettles</title>{shelf('<s>£30</s> £25')}{FOOT}"),
        ("sso.milllane.example", f"<title>Sign in</title><img alt=Microsoft>{PASSWORD}"),
        (
            "milllane.example/tips",
            "<h1>Flush DNS</h1>Press Windows+R, and paste ipconfig /flushdns",
        ),
        (
            "milllane.example/blog",
            "<h1>Wallets</h1>Never type your seed phrase.<textarea></textarea>",
        ),
        ("tarnwick.example", copy_of("tarnwick.example")),
        ("mytarnwick.example", copy_of("tarnwick.example")),
        ("192.168.1.1", f"<title>Netgear login</title>{PASSWORD}"),
        ("login.microsoftonline.com", f"<title>Sign in</title><img alt=Microsoft>{USER}"),
    ],
    ids=lambda value: value[:40],
)
def test_honest_pages_are_not_accused(link, html):
    report = check(link, html)
    assert report.verdict in ("unknown", "low-risk"), report.evidence


@pytest.mark.parametrize(
    ("site", "title"),
    [("amazon-prime-jp.example", "Amazon"), ("dhl-express.example", "DHL Express")],
)
def test_a_famous_name_in_the_address_makes_no_namesake(site, title):
    assert check(site, f"<title>{title}</title>{PASSWORD}").reason == "false-login"


def test_a_planted_redirect_is_as_bad_as_where_it_leads():
    html = "<script>location = 'https://secure-account-verify24.example/login.php'</script>"
    assert check("milllane.example/images/team", None).verdict == "unknown"
    assert check("milllane.example/images/team", html).reason == "destination"


def test_a_plain_page_answers_a_names_spelling_but_earns_no_trust():
    shop = f"<title>Kettles</title>{shelf('£24')}{FOOT}"
    for days in (100, 800, 4000):
        for site in ("cheap-outlet-sale24.shop", "milllane.example", "paypa1.example"):
            plain, read = check(site, None, days), check(site, shop, days)
            assert min(plain.score, 0.5) - 0.01 <= read.score <= plain.score
            assert (read.verdict == "low-risk") == (plain.verdict == "low-risk")
    assert check("paypa1.example", shop).verdict == "suspicious"


def test_a_reading_names_what_it_saw():
    [shown] = [
        e for e in check("a.example", shelf("<s>$90</s> $9")).evidence if "like" in e.feature
    ]
    assert "nearly all of its prices are cut" in shown.text


@pytest.mark.parametrize(
    ("html", "kind"),
    [
        ("<title>Just a moment...</title>", "challenge"),
        ("<title>Kettles</title><p>Please verify that you are a human.", "challenge"),
        ("<title>502 Bad Gateway</title><hr>nginx", "error"),
        ("<title>milllane.example</title><h1>This domain may be for sale</h1>", "parked"),
        ("<title>Kettles</title><div id=app></div><script src=/app.js></script>", "blank"),
    ],
)
def test_a_stand_in_is_not_a_checked_page(html, kind):
    report = check("milllane.example", html)
    assert report.facts["stand_in"] == kind and "page" in report.unchecked
    assert report.verdict == "unknown"


def test_a_page_that_is_cut_says_so():
    report = check("milllane.example", "<p>Kettles" + "<div>" * 60_000 + PASSWORD)
    assert report.facts["page_cut"] and "password_form" not in report.facts
    assert report.verdict == "unknown" and any("start" in item.text for item in report.evidence)

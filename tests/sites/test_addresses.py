"""What an address alone decides. Every accused name is made up."""

import pytest

from askance.errors import AskanceError
from askance.sites import Checker
from askance.sites.address.organisations import Sector
from askance.sites.presenting import flat_record


@pytest.fixture(scope="module")
def check(knowledge):
    return Checker("offline").check


@pytest.mark.parametrize(
    ("link", "sign"),
    [
        ("https://wikipedia.org/r/k7Qx2Z", "identifier"),
        ("https://wikipedia.org/?d=9f3b2c7a1e", "identifier"),
        ("https://wikipedia.org/share/remittance/advice", "path"),
        ("https://wikipedia.org/jodoe77", "path"),
        ("https://wikipedia.org/hr-payroll-team", "path"),
        ("https://www.ups.com/invoice/p/made-up", "path"),
        ("https://wikipedia.org/downloads/setup.exe", "path"),
        ("https://wikipedia.org/news/paypal/signin.php", "path"),
        ("https://wikipedia.org/wp-content/uploads/a/index.php", "folder"),
        ("https://quiet-kettles.wikipedia.org/", "subdomain"),
    ],
)
def test_a_good_name_is_not_lent_even_by_a_host_on_no_list(check, link, sign):
    report = check(link)
    assert report.facts["guest"] == sign and report.verdict != "low-risk"


def test_nor_is_age(check):
    assert check("kettles.example", created="2001-02-03").verdict == "low-risk"
    assert check("kettles.example/s/k7Qx2Z", created="2001-02-03").verdict != "low-risk"


@pytest.mark.parametrize(
    "link",
    [
        "https://en.wikipedia.org/wiki/Kettle",
        "https://www.theguardian.com/2024/05/02/a-long-story-about-kettles",
        "https://accounts.spotify.com/en/login",
        "https://www.ups.com/track?tracknum=1Z000AA00000000000",
        "https://www.irs.gov/forms-pubs/about-form-1040",
    ],
)
def test_an_owners_own_pages_keep_its_name(check, link):
    assert check(link).verdict == "low-risk"


def test_victims_visits_excuse_no_lookalike(knowledge, monkeypatch):
    checker = Checker("offline")
    monkeypatch.setattr(type(knowledge), "lists_holding", lambda _, sites: [("crux",)] * len(sites))
    assert checker.check("roblox.example").reason == "lookalike"
    assert checker.check("roblox.example").verdict == "suspicious"


@pytest.mark.parametrize(
    "link",
    [
        *["paypal.lu", "sparkasse-musterdorf.example", "mizuno-dental.example"],
        "raiffeisenbank-musterdorf.example",
        *["timberland-sawmill.example", "spotify.zendesk.com", "outlook.dentist.example"],
    ],
)
def test_branches_namesakes_tenants_and_webmail_are_no_lookalikes(check, link):
    assert "trick" not in check(link).facts


@pytest.mark.parametrize(
    ("link", "advice"),
    [
        ("sunpass.com-bill.example/pay", "Pay no toll"),
        ("royal-mail-redelivery.example", "Track the parcel"),
        ("metamask-restore.example", "recovery phrase"),
        ("birkenstock-outlet.example", "Buy nothing here"),
        ("office365-verify.example", "Enter no passwords"),
    ],
)
def test_the_advice_fits_the_danger(check, link, advice):
    report = check(link)
    assert report.verdict == "suspicious" and advice in report.advice


def test_the_path_is_evidence_and_is_quoted(check):
    report = check("kettles.example/wp-includes/js/webmail/secure/verify.php?cmd=login")
    assert report.verdict == "suspicious"
    assert flat_record(report)["against"] == [report.evidence[0].text]
    assert "/wp-includes/js" in report.evidence[0].text


def test_a_famous_name_under_another_large_ending_is_not_blamed_for_its_spelling(check):
    assert check("ethereum.com").verdict == "unknown"


def test_a_language_or_a_number_in_the_path_changes_nothing(check):
    assert {check(f"shop.example/{path}").score for path in ("", "1", "de/", "2024/05")} == {
        check("shop.example").score
    }


def test_a_plain_name_earns_little(check):
    assert -2 <= check("baeckerei-hoffmann-und-sohn.de").evidence[0].weight < 0


def test_the_table_knows_who_is_who(knowledge):
    table = knowledge.organisations
    assert table.named("CRÉDIT  agricole") == table.owner("credit-agricole.fr")
    assert table.named("ヤマト運輸").sector is Sector.CARRIER
    google, of_host = table.named("Google"), knowledge.ownership.of_host
    assert table.owns(google, of_host("mail.google.de"))
    assert not table.owns(google, of_host("kettles.blogspot.com"))


OURS = """
[organisations."Quill & Kettle"]
names = ["QK Pay"]
domains = ["quillkettle.example", "https://www.qkpay-login.example/", "qk-verify.pages.dev"]
"""


def test_a_company_adds_its_own_names_and_domains(knowledge, tmp_path):
    (path := tmp_path / "ours.toml").write_text(OURS)
    check = Checker("offline", organisations=[path]).check
    for link in "quillkettle-payroll.example", "qui11kettle.example", "quillketle.example":
        report = check(link)
        assert (report.verdict, report.facts["imitates"]) == ("suspicious", "quillkettle.example")
    for link in "sso.qkpay-login.example/verify/x9Kq2", "qk-verify.pages.dev":
        assert (check(link).verdict, check(link).reason) == ("low-risk", "own")
    assert check("other.pages.dev").reason != "own"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[organisations.A]\nnames = ['a']", "needs its domains"),
        ("[organisations.A]\ndomains = ['no address']", "not a web address"),
        ("[organisations]\nA = 1", "must be a table"),
        ("[organisations.A]\ndomains = ['a.example']\nsector = 'x'", "must be one of"),
    ],
)
def test_a_bad_file_of_organisations_is_named(knowledge, tmp_path, text, cause):
    (path := tmp_path / "ours.toml").write_text(text)
    with pytest.raises(AskanceError, match=rf"ours\.toml: .*{cause}"):
        Checker("offline", organisations=[path])


@pytest.mark.parametrize(
    "link",
    [
        *["linktr.ee/paypal-login.gov", "sites.google.com/view/usps-redelivery.bank"],
        *["paypal-login.lg.ua", "paypal-login.go.it", "paypal-login.nhs.cc"],
    ],
)
def test_a_name_that_anyone_can_have_does_not_pass_for_a_governments(check, link):
    report = check(link)
    assert (report.verdict, report.reason) == ("suspicious", "lookalike")


def test_only_a_governments_own_ending_vouches_for_its_subdomains(check):
    assert check("x7k2.go.ro").verdict != "low-risk"  # A provider gives these to its customers.
    for site in "a.gov.uk a.gouv.fr a.gob.mx a.go.jp a.lg.jp a.govt.nz a.gc.ca a.nhs.uk".split():
        assert check(site).facts["vetted"]


def test_a_model_can_weigh_no_cases(knowledge):
    checker = Checker("offline")
    assert checker.model.weigh([], checker.today) == []

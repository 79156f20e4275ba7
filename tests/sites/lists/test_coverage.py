from datetime import date

import pytest

from askance.errors import AskanceError
from askance.sites import Status
from askance.sites.lists.registry import Subscription

ZONE = "$TTL 60\n@ IN SOA ns. admin. (\n  1 ; serial\n  2 3 4 5 )\n  NS ns.\n"
# A list, what it covers, and what it does not.
CASES = [
    ("bad.test", "bad.test www.bad.test a.b.bad.test/x BAD.test.", "notbad.test bad.test.test"),
    ("a.bad.test", "a.bad.test www.a.bad.test b.a.bad.test", "bad.test b.bad.test"),
    ("www.bad.test", "bad.test www.bad.test", "shop.bad.test"),
    ("*.bad.test", "a.bad.test bad.test", "notbad.test"),
    ("0.0.0.0 bad.test", "bad.test/x www.bad.test", "a.bad.test"),
    ("127.0.0.1\tlocalhost a.test B.test # c.test", "a.test b.test", "c.test x.a.test"),
    ("192.0.2.1 nas.test\n0.0.0.0 bad.test", "bad.test", "nas.test 192.0.2.1"),
    ("||bad.test^\n@@||ok.bad.test^", "bad.test a.bad.test", "ok.bad.test a.ok.bad.test"),
    ("||a.test^$all\n||b.test^\n||b.test^$badfilter", "a.test", "b.test"),
    ("||a.test^\n@@||a.test^$script", "a.test", ""),
    ("||bad.test/pay^", "bad.test/pay a.bad.test/pay/now", "bad.test bad.test/payment"),
    ("|https://a.test^\n|https://b.test/|", "a.test/x b.test", "x.a.test b.test/x"),
    (ZONE + "a.test CNAME .\n*.b.test 60 IN CNAME *.", "a.test x.b.test", "x.a.test b.test"),
    (ZONE + "*.a.test CNAME .\nok.a.test CNAME rpz-passthru.", "x.a.test", "ok.a.test"),
    (ZONE + "*.a.test CNAME rpz-passthru.\nx.a.test CNAME rpz-drop.", "x.a.test", "y.a.test"),
    (f"$ORIGIN rpz.test.\n{ZONE}a.test.rpz.test. CNAME .\n$ORIGIN com.rpz.test.\nb A 0.0.0.0",
     "a.test b.com", "rpz.test"),
    ("https://bad.test/", "bad.test/x", "a.bad.test"),
    ("http://a.test/pay/", "https://www.a.test/pay a.test/%70ay/x a.test//pay?x=1",
     "a.test a.test/payment b.a.test/pay"),
    ("http://a.test/?id=1", "a.test/?id=1&x=2 a.test/?utm_source=x&id=1", "a.test a.test/?id=12"),
    ("Bücher.test\nhxxps://evil[.]test/a", "xn--bcher-kva.test evil.test/a", "evil.test"),
    ("xn--bcher-kva.test", "bücher.test", "bucher.test"),
    ("192.0.2.7\nhttp://[2001:db8::1]:81/x", "192.0.2.7/a [2001:db8::1]/x", "192.0.2.70"),
    ("192.0.2.0/24\nbad.test", "bad.test", "192.0.2.0/24 192.0.2.0"),
    ("thief@mail.test\nbad.test", "bad.test", "mail.test"),
    ("Domain;Note\nbad.test;see good.test", "a.bad.test", "good.test"),
    ("bad.github.io", "bad.github.io a.bad.github.io", "github.io good.github.io"),
    ("github.io\nweebly.com\nco.uk", "weebly.com", "a.github.io a.weebly.com shop.co.uk"),
    ("||amazonaws.com^\n||*.weebly.com^", "", "bucket.s3.amazonaws.com a.weebly.com"),
    ("google.com\nbit.ly", "google.com", "sites.google.com/view/a docs.google.com/d/1A bit.ly/a"),
    ("https://sites.google.com/view/Bad", "sites.google.com/view/bad/home",
     "sites.google.com sites.google.com/view/good sites.google.com/view/badger"),
    ("https://sites.google.com/view/\nhttps://docs.google.com/forms/d\ndrive.google.com/uc", "",
     "sites.google.com/view/a docs.google.com/forms/d/1A drive.google.com/uc?id=1"),
    ("https://docs.google.com/forms/d/1A", "docs.google.com/forms/d/1A/viewform?usp=x",
     "docs.google.com docs.google.com/forms/d/1B"),
    ("https://a.test/#/pay\nhttps://mega.nz/#!Ab1", "a.test/#/pay", "a.test/x mega.nz/#!Cd2"),
    ("bad.test#note", "a.bad.test/x", ""),
    ("https://bit.ly/Ab1", "bit.ly/Ab1", "bit.ly bit.ly/ab1"),
]  # fmt: skip


@pytest.mark.parametrize(("content", "covered", "spared"), CASES)
def test_an_entry_covers_what_its_form_says(lists, content, covered, spared):
    lists.add(content + "\n")
    assert [a for a in f"{covered} {spared}".split() if lists.covers(a)] == covered.split()


def test_rules_that_block_no_site_are_counted(lists):
    rules = "a.com##.ad ##.ad ||b.com^$third-party ||c.com^$dnstype=AAAA /ads/ banner.gif ||d.*^"
    copy = lists.add("[Adblock Plus]\n! Note\n||bad.test^\n" + "\n".join(rules.split()))
    assert copy.entries == 1
    assert copy.skipped == {"cosmetic rules": 2, "rules with options": 2, "patterns": 3}


def test_an_unreadable_line_is_named(lists):
    assert lists.add("bad.test\nnot a site\nworse.test\n").entries == 2
    assert "mine, line 2" in lists.warnings[0]


def test_the_rest_of_a_site_hears_of_a_listed_page_but_a_shared_host_does_not(lists):
    lists.add(
        "http://shop.test/a\nbad.weebly.com\nhttps://docs.google.com/d/1A\n", threat="malware"
    )
    assert lists.facts("shop.test")["listings"] == [
        {
            "source": "mine",
            "entry": "shop.test/a",
            "threat": "malware",
            "date": str(date.today()),
            "covers": False,
            "lasting": True,
        }
    ]
    for other in "weebly.com", "good.weebly.com", "google.com", "docs.google.com/d/1B", "op.test":
        assert not lists.facts(other)


def test_an_exception_lifts_only_its_own_list(lists):
    lists.add("bad.test\n")
    lists.add("||other.test^\n@@||bad.test^\n", "second")
    assert lists.covers("bad.test") and "allowed" not in lists.facts("bad.test")


def test_entries_keep_their_own_latest_date_or_take_the_lists(lists):
    rows = "a.test,2020-01-02\na.test,2021-03-04\nb.test,\nc.test,soon\nd.test,2999-01-01\n"
    text = f"# Last modified: 5 May 2022 10:00 UTC\nurl,date\n{rows}"
    assert lists.add(text, feed=True).entries == 3
    dates = [lists.facts(f"{name}.test")["listings"][0]["date"] for name in "abd"]
    assert dates == ["2021-03-04", "2022-05-05", str(date.today())]


def test_an_ambiguous_date_is_not_guessed(lists):
    with pytest.raises(AskanceError, match=r"line 2.*--date-order"):
        lists.add("url,date\na.test,01/02/2024\n")
    lists.add("url,date\na.test,01/02/2024\n", date_order="dmy")
    assert lists.facts("a.test")["listings"][0]["date"] == "2024-02-01"


def test_an_allowance_outlives_an_import_until_it_is_withdrawn(lists):
    [answer] = lists.source.ask(lists.addresses("bad.test"))
    assert (answer.status, answer.reason) == (Status.NO_DATA, "none yet; see `askance lists`")
    versions = {lists.source.version()}
    lists.keeper.allow("Bad.test", "appeal upheld")
    versions.add(lists.source.version())
    lists.add("bad.test\n")
    assert len(versions | {lists.source.version()}) == 3
    assert lists.facts("shop.bad.test")["allowed"]["reason"] == "appeal upheld"
    lists.keeper.withdraw("bad.test")
    assert lists.facts("bad.test").keys() == {"listings"}


def test_an_allowance_is_as_exact_as_a_listing(lists):
    lists.keeper.allow("https://shop.test/", "ours")
    lists.add("github.io\nours.test\n", role="allow")
    sites = ["shop.test/a", "a.ours.test", "a.shop.test", "bad.github.io"]
    assert ["allowed" in lists.facts(site) for site in sites] == [True, True, False, False]


@pytest.mark.parametrize(
    ("file", "form"),
    [
        ("feeds/hosts_scamblocklist.txt", "hosts"),
        ("feeds/adblock_scamblocklist.txt", "adblock"),
        ("feeds/plain_phishing-database.txt", "plain"),
        ("feeds/urls_openphish.txt", "plain"),
        ("feeds/phishtank_online-valid.csv", "table"),
        ("feeds/rpz_hagezi.txt", "rpz"),
        ("urlhaus/recent.format.csv", "table"),
    ],
)
def test_recorded_feeds(lists, real_data, file, form):
    copy = lists.keeper.add("feed", Subscription(str(real_data / "../services/samples" / file)))
    assert (copy.form, copy.skipped) == (form, {})
    [feed] = lists.source.snapshot().blocklists
    assert all(lists.covers(str(entry).replace("*.", "a.")) for entry in feed)


@pytest.mark.parametrize(
    ("column", "gone", "kept"),
    [("Still Listed", "False", "True"), ("active", "0", "yes"), ("removed", "2026-03-01", "no")],
)
def test_a_delisted_row_is_no_listing(lists, column, gone, kept):
    copy = lists.add(f"domain,{column}\ngone.test,{gone}\nkept.test,{kept}\nblank.test,\n")
    assert copy.skipped == {"delisted rows": 1}
    assert [lists.covers(f"{name}.test") for name in ("gone", "kept", "blank")] == [0, 1, 1]


def test_a_rule_in_a_plain_list_leaves_its_names_as_they_were(lists):
    lists.add("||*.below.test^\nbad.test\n@@||good.bad.test^\nworse.test\n")
    assert lists.covers("a.bad.test") and lists.covers("a.below.test")
    assert not (lists.covers("below.test") or lists.covers("good.bad.test"))

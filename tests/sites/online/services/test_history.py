"""Wikidata, the Wayback Machine and crt.sh."""

import json

import pytest

from askance.sites.online.services.wikidata import choose, company_facts, item_ids
from askance.sites.sources import Status
from tests.sites.online.servers import http
from tests.sites.online.services.made_up import SITE, item, moment, quantity, statement, wikidata


def test_a_companys_facts(services):
    company = item(
        P1128=[
            statement(quantity("+90"), P585="2015-00-00"),
            statement(quantity("+140"), P585="2022-00-00"),
            statement(quantity("+7"), "deprecated", P585="2023-00-00"),
            {"rank": "preferred", "mainsnak": {"snaktype": "somevalue"}},
        ],
        P2139=[
            statement(quantity("+9", "Q4917"), P585="2023-00-00"),
            statement(quantity("+2500000.5", "Q4916"), "preferred"),
        ],
        P2226=[statement(quantity("+8000000", "Q25224"))],
    )
    assert services.ask("wikidata", replies=wikidata(company)).facts == {
        "company": "Kettles Ltd",
        "company_id": "Q10",
        "founded": "1921-01-01",
        "employees": 140,
        "revenue": 2_500_000,
        "revenue_currency": "EUR",
        "market_value": 8_000_000,
        "market_value_currency": "GBP",
    }
    assert services["wikidata"].asked[0].headers["User-Agent"] == "Askance (owner@example.org)"


@pytest.mark.parametrize("founded", [moment("2999-01-01"), moment("1900-00-00", precision=7)])
def test_senseless_values_are_left_out(founded):
    company = item(
        P571=[statement(founded)],
        P1128=[statement(quantity("-5"))],
        P2139=[statement(quantity("+5", "Q11573"))],
    )
    assert company_facts(company).keys() == {"company", "company_id"}


@pytest.mark.parametrize(
    "changes",
    [
        {"wikis": ()},
        {"wikis": ("commonswiki", "enwikiquote")},
        {"P1128": []},
        {"P576": [statement(moment("2001-01-01"))]},
        {"P856": [statement(f"https://{SITE}/teapots")]},
        {"P856": [statement(f"https://{SITE}.au/")]},
        {"P856": [statement(f"https://{SITE}", "deprecated")]},
        {"P856": [statement(f"https://{SITE}", P582="2010-01-01")]},
        {"P856": [statement(f"https://{SITE}"), statement("https://real.com", "preferred")]},
    ],
)
def test_a_doubtful_item_vouches_for_nothing(changes):
    assert choose([item(**changes)], SITE) is None


def test_the_best_known_of_several_items_is_chosen():
    items = [item("Q3"), item("Q100", ["enwiki", "dewiki"]), item("Q20", ["frwiki", "nlwiki"])]
    assert choose(items, SITE)["id"] == "Q20"


def test_a_long_name_is_sought_in_every_spelling_by_short_searches(services):
    services.ask("wikidata", "the-very-long-name-of-a-kettle-shop.com", wikidata())
    searches = [request.query["srsearch"][0] for request in services["wikidata"].asked]
    assert max(map(len, searches)) <= 300
    assert sum(search.count("P856=") for search in searches) == 8


def test_recorded_wikidata(recorded):
    assert item_ids(json.loads(recorded("wikidata/search.json"))) == ["Q1"]
    institute = json.loads(recorded("wikidata/entity_Q51783269.json"))
    assert company_facts(institute)["founded"] == "2016-01-01"
    assert choose([institute], "irif.fr") is None  # It has no article.
    assert choose([institute | {"sitelinks": {"frwiki": {}}}], "irif.fr")
    entities = json.loads(recorded("wikidata/wbgetentities.json"))["entities"]
    assert choose(entities.values(), "lyon.fr") is None  # A city, and a missing item.


def test_first_dates(services):
    assert services.ask("wayback").facts == {"first_archived": "2009-02-03"}
    assert services.ask("crtsh").facts == {"first_certificate": "2015-06-07"}


@pytest.mark.parametrize("stamp", ["29990101000000", "20091345000000", "soon", 2009])
def test_an_impossible_capture_is_a_failure(stamp, services):
    answer = services.ask("wayback", replies={"": http([["timestamp"], [stamp]])})
    assert answer.status is Status.FAILED


def test_only_the_sites_own_certificates_count(services):
    names = {f"old{SITE}": 2011, f"{SITE}.au": 2012, f"x.org\n*.{SITE}": 2016, SITE: 2019}
    rows = [{"name_value": n, "not_before": f"{year}-01-02T00:00:00"} for n, year in names.items()]
    assert (
        services.ask("crtsh", replies={"": http(rows)}).facts["first_certificate"] == "2016-01-02"
    )


@pytest.mark.parametrize("row", [{"result_count": 4}, {"name_value": "\n".join([SITE] * 4)}])
def test_a_capped_list_of_certificates_does_not_make_a_site_young(row, services):
    rows = [{"name_value": SITE, "not_before": "2024-01-02T00:00:00"} | row] * 2500
    assert services.ask("crtsh", replies={"": http(rows)}).status is Status.NO_DATA


def test_recorded_dates(services, recorded):
    captures = {"": http(recorded("wayback/cdx_json.json"))}
    assert services.ask("wayback", replies=captures).facts == {"first_archived": "2008-03-28"}
    excluded = {"": http(recorded("wayback/cdx_403-blocked.txt"), 403)}
    assert services.ask("wayback", "other.com", excluded).status is Status.NO_DATA
    logs = {"": http(recorded("crtsh/identity_crt.sh.json"))}
    assert services.ask("crtsh", "crt.sh", logs).facts == {"first_certificate": "2018-10-01"}

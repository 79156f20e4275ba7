"""The page, the API, an export, the extension and Squid, asked together about made-up sites."""

import subprocess
import sys
import time

import httpx
import pytest

from askance.sites.lists.registry import Subscription
from askance.sites.lists.store import ListStore
from tests.serving import bearer
from tests.sites.enforcement.test_under_squid import SQUID, running_squid

pytestmark = pytest.mark.skipif(not SQUID, reason="needs Squid: apt-get install squid")
# Squid's test host knows these names. The first is on a list from the start.
LISTED, REPORTED, BLOCKED = "scam.example", "shop.example", "host.example"
PAGES = [(LISTED, "/"), (LISTED, "/new"), (REPORTED, "/"), (BLOCKED, "/")]
WARNS = """async (url) => {
    const warnings = await import("./lib/warnings.js");
    await warnings.refresh();
    return Boolean((await warnings.lookUp(url)).found);
}"""


def test_all_agree(service, browser, tmp_path):
    api, mod = service.api, bearer(service.database, "mod", "moderator")
    owner, export = bearer(service.database, "owner"), tmp_path / "rules.adblock"

    def report(site, words):
        for number in range(3):
            member = bearer(service.database, f"{site}{len(words)}{number}", "expert")
            api.post("/notes", json={"site": site, "text": words}, headers=member)

    def uphold(site):
        appeal = api.post("/appeals", json={"site": site, "statement": "Clean."}, headers=owner)
        decision = {"uphold": True, "ownership_confirmed": True, "reason": "It is."}
        path = f"/moderation/appeals/{appeal.json()['id']}"
        return api.post(path, json=decision, headers=mod).raise_for_status().json()

    def answers(host, path):
        url, rules = f"http://{host}{path}", export.read_text().splitlines()
        page = httpx.get(f"{service.url}/site", params={"site": url}, trust_env=False).text
        return {
            "page": "ruling likely-scam" in page,
            "API": api.get("/check", params={"site": url}).json()["verdict"] == "likely-scam",
            "export": f"||{host}^" in rules or f"|{url}^" in rules,
            "extension": browser.options.evaluate(WARNS, url),
            "Squid": squid.get(host, path)[0] == 403,
        }

    def agree(*condemned):
        """The extension's list and Squid's copy follow within seconds."""
        deadline = time.monotonic() + 60
        command = ["lists", "export", "--out", export, "--database", service.database.name]
        subprocess.run([sys.executable, "-m", "askance", *command], check=True)
        for page, expected in zip(PAGES, condemned, strict=True):
            while {*(found := answers(*page)).values()} != {expected}:
                assert time.monotonic() < deadline, (page, found)
                time.sleep(0.5)

    with running_squid("--database", service.database.name) as squid:
        report(REPORTED, "Scam, never arrived")
        ListStore().block(BLOCKED, "Made up")
        agree(True, True, True, True)

        assert not uphold(LISTED)["obstacle"] and not uphold(REPORTED)["obstacle"]
        assert "no appeal lifts that" in uphold(BLOCKED)["obstacle"]
        agree(False, False, False, True)

        (feed := tmp_path / "feed.txt").write_text(f"http://{LISTED}/new\n")
        ListStore().add("later", Subscription(str(feed), feed=True))
        report(REPORTED, "A scam, they took my money")
        agree(False, True, True, True)

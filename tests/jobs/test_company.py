"""A made-up company serves SmartNotes on PostgreSQL, with Squid and the extension, and moves it."""

import re
import time
import uuid
from contextlib import contextmanager
from datetime import date
from pathlib import Path

import httpx
import psycopg
import pytest
from playwright.sync_api import expect

from tests.extension.conftest import Browser, with_extension
from tests.extension.made_up import COMPLAINTS
from tests.extension.recording import recording
from tests.newcomer import askance, fresh_start
from tests.serving import served
from tests.sites.enforcement.test_under_squid import SQUID, from_manual, running_squid

pytestmark = pytest.mark.skipif(not SQUID, reason="needs Squid: apt-get install squid")

PASSWORD = "a made-up password"
# Squid's hosts file has these three.
LISTED, CONDEMNED, APPEALING = "scam.example", "shop.example", "host.example"
MEMBERS = {"ada": "admin", "bea": "member", "cyrus": "member", "owner": "member"}


@contextmanager
def service(database):
    with served(database) as server, httpx.Client(base_url=server.url, trust_env=False) as client:
        client.timeout = 60
        yield client


def post(client, path, who=None, **fields):
    return client.post(f"/api/v1{path}", headers=who, json=fields).raise_for_status().json()


def sign_in(client, name):
    token = post(client, "/tokens", name=name, password=PASSWORD)["token"]
    return {"Authorization": f"Bearer {token}"}


def verdicts(client):
    reports = (
        client.get("/api/v1/check", params={"site": site})
        for site in (LISTED, CONDEMNED, APPEALING)
    )
    return [(report.json()["verdict"], report.json()["score"]) for report in reports]


def as_the_manuals_role(database):
    role = f"squid_{uuid.uuid4().hex}"
    with psycopg.connect(database, autocommit=True) as connection:
        connection.execute(from_manual("sql").replace("squid", role))
    return database.replace("askance@", f"{role}@")


def page_once(squid, site, status):
    """Each try has a new path, since Squid remembers a decision for a minute."""
    deadline = time.monotonic() + 60
    while (reply := squid.get(site, f"/{uuid.uuid4()}"))[0] != status:
        assert time.monotonic() < deadline, f"{site} never gave {status}"
        time.sleep(0.1)
    return reply[1]


def test_notes_and_appeals_reach_squid_and_outlast_a_move(
    knowledge, new_postgresql, chromium, tmp_path
):
    old, new = new_postgresql(), new_postgresql()
    for name in ("old", "new"):
        (tmp_path / name).mkdir()
    backup = tmp_path / "askance.zip"

    with fresh_start(tmp_path / "old") as patch:
        patch.setenv("ASKANCE_DATABASE", old)
        for name, role in MEMBERS.items():
            askance(f"members add {name} --role {role}", PASSWORD)
            askance(f"members vouch {name}")
        Path("scams.txt").write_text(f"{LISTED}\n{APPEALING}\n")
        askance("lists add ours scams.txt")
        with service(old) as client, running_squid("--database", as_the_manuals_role(old)) as squid:
            ada, *others, owner = (sign_in(client, name) for name in MEMBERS)
            assert [squid.get(site)[0] for site in (LISTED, CONDEMNED, APPEALING)] == [
                403,
                200,
                403,
            ]
            for member, text in zip([ada, *others], COMPLAINTS, strict=True):
                for site in (CONDEMNED, APPEALING):
                    post(client, "/notes", member, site=site, text=text)
            appeal = post(client, "/appeals", owner, site=APPEALING, statement="We were hacked.")
            decision = {"uphold": True, "ownership_confirmed": True, "reason": "It is mended."}
            post(client, f"/moderation/appeals/{appeal['id']}", ada, **decision)

            assert re.search(f"<p>{CONDEMNED}: .*report", page_once(squid, CONDEMNED, 403))
            assert page_once(squid, APPEALING, 200) == "the origin"
            page_once(squid, LISTED, 403)
            before = verdicts(client)
            askance(["backup", str(backup)])

    with fresh_start(tmp_path / "new") as patch:
        patch.setenv("ASKANCE_DATABASE", new)
        askance(["restore", str(backup)])
        replies = askance("proxy", f"{LISTED}\n{CONDEMNED}\n{APPEALING}\n").stdout.splitlines()
        assert [reply.split()[0] for reply in replies] == ["OK", "OK", "ERR"]
        with service(new) as client, recording(url := str(client.base_url).rstrip("/")) as proxy:
            assert verdicts(client) == before
            assert post(client, "/notes", sign_in(client, "bea"), site=LISTED, text="Hm")["id"] == 7
            cleared = client.get("/moderation/cleared", headers=ada).text  # By her old token.
            assert re.search(rf"upheld on \d\d? [A-Z][a-z][a-z] {date.today().year}", cleared)

            askance(f"extension --out dist --server {url}")
            extension = Path("dist/askance-chrome").resolve()
            with with_extension(
                chromium, extension, tmp_path / "profile", proxy.server_port
            ) as context:
                page = Browser(context).visit(f"http://{APPEALING}/")
                expect(page.get_by_role("heading")).to_have_text("A made-up site")
                page.evaluate(f"location.href = 'http://{CONDEMNED}/'")
                expect(page.get_by_role("heading")).to_have_text(
                    "This is likely a scam", timeout=30_000
                )

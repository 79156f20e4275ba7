import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from sqlalchemy import select

from askance.community import accounts, moderation, passwords
from askance.errors import Conflict
from askance.store.tables.accounts import Account, Credential, Role
from tests.serving import add_account, sqlite_only


def test_an_admin_changes_roles_and_removes_on_the_record(client, browsing, database):
    ada, bea = browsing("ada", "admin"), browsing("bea", "moderator")
    assert (
        client.post("/admin/members/2/role", data={"role": "admin"}, headers=bea).status_code == 403
    )
    client.post("/admin/members/2/role", data={"role": "expert"}, headers=ada)
    assert client.get("/api/v1/me", headers=bea).json()["role"] == "expert"
    assert client.post("/admin/members/2/remove", headers=ada).status_code == 422
    client.post("/admin/members/2/remove", data={"name": "bea"}, headers=ada)
    assert client.get("/api/v1/me", headers=bea).status_code == 401
    with database.session() as db:
        entries = moderation.trail(db).items
        trail = [(entry.actor.name, entry.action, entry.target) for entry in entries]
    assert trail == [("ada", "remove", "account 2"), ("ada", "make expert", "account 2")]


@sqlite_only
def test_an_admin_vouches_and_stops(client, browsing):
    ada, bea = browsing("ada", "admin"), browsing("bea")
    for vouched in (True, False):
        assert f'name="vouched" value="{vouched}"' in client.get("/admin/members", headers=ada).text
        client.post("/admin/members/2/vouch", data={"vouched": str(vouched)}, headers=ada)
        assert client.get("/api/v1/me", headers=bea).json()["vouched"] is vouched


def test_the_last_admin_stays(client, browsing, database):
    ada = browsing("ada", "admin")
    with database.transaction() as db:
        add_account(db, "bea", "admin").suspended = True
    demote = {"url": "/api/v1/members/1/role", "json": {"role": "member"}, "headers": ada}
    assert client.put(**demote).status_code == 409
    assert client.delete("/api/v1/members/1", headers=ada).status_code == 409
    assert client.post("/api/v1/me/erasure", json={"name": "ada"}, headers=ada).status_code == 409
    page = client.post("/admin/members/1/role", data={"role": "member"}, headers=ada)
    assert "last admin" in page.text
    browsing("cy", "admin")
    assert client.delete("/api/v1/members/1", headers=ada).status_code == 204


def test_two_admins_cannot_demote_each_other_at_once(database):
    with database.transaction() as db:
        ids = [add_account(db, name, "admin").id for name in ("ada", "bea")]
    together = Barrier(2)

    def demote(account_id):
        with database.transaction() as db:
            account = accounts.get(db, account_id)
            together.wait(10)
            accounts.set_role(db, None, account, Role.MEMBER)

    with ThreadPoolExecutor(2) as pool:
        runs = [pool.submit(demote, each) for each in ids]
    assert {type(run.exception()) for run in runs} == {Conflict, type(None)}


def test_members_are_paged_and_searched(client, browsing, database):
    ada = browsing("ada", "admin")
    with database.transaction() as db:
        for number in range(55):
            add_account(db, f"m{number}")

    def listed(**query):
        return client.get("/api/v1/members", params=query, headers=ada).json()

    first = listed()
    rest = listed(before=first["next"])
    assert (len(first["items"]), len(rest["items"]), rest["next"]) == (50, 6, None)
    assert [len(listed(search=text)["items"]) for text in ("AD", "%", "\0")] == [1, 0, 0]
    assert f"before={first['next']}" in client.get("/admin/members", headers=ada).text


@sqlite_only
def test_the_command_line(database, database_url, browsing):
    def run(*words, typed=""):
        command = [sys.executable, "-m", "askance", "members", *words, "--database", database_url]
        return subprocess.run(command, input=typed, capture_output=True, text=True)

    assert run("add", "ada").returncode == 2
    assert run("add", "Ada", "--role", "admin", typed="plum lantern ferry\n").returncode == 0
    assert "last admin" in run("role", "ada", "member").stderr
    browsing("bea")
    assert run("password", "bea", typed="quiet badger orbit\r\n").returncode == 0
    with database.session() as db:
        stored = db.scalar(select(Account.password_hash).filter_by(name="bea"))
        assert passwords.matches("quiet badger orbit", stored) and not db.scalar(select(Credential))
    assert "--yes" in run("remove", "bea").stderr
    assert run("remove", "bea", "--yes").returncode == 0
    assert run("vouch", "ada").returncode == 0
    [only] = map(json.loads, run("list", "--json").stdout.splitlines())
    assert (only["name"], only["role"], only["vouched"]) == ("ada", "admin", True)

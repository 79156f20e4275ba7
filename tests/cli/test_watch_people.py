from sqlalchemy import select

from askance.store.tables.accounts import Account
from askance.store.tables.watch import Person
from askance.watch.review import trail
from tests.serving import sqlite_only
from tests.watched import USER, raise_alert

pytestmark = sqlite_only


def test_the_host_unmasks_and_erases(askance, database, database_url, db):
    def watch(*arguments, status=0):
        return askance("watch", *arguments, "--database", database_url, status=status)

    pseudonym = raise_alert(database).person.pseudonym
    assert watch("unmask", pseudonym, "--reason", "Case 41").stdout == f"{USER}\n"
    erase = "erase", "--user", USER, "--reason", "Request 7"
    assert "--yes" in watch(*erase, status=2).stderr
    assert pseudonym not in watch(*erase, "--yes").stderr
    assert not db.scalar(select(Person))
    assert [entry.action for entry in trail.page(db).items] == ["erase", "unmask"]


def test_the_host_grants_and_withdraws_the_role(askance, database, database_url, db):
    def members(*arguments):
        askance("members", *arguments, "--database", database_url, stdin="seven made-up herons\n")
        return tuple(db.execute(select(Account.role, Account.reviewer)).one())

    assert members("add", "rita", "--role", "reviewer") == ("member", True)
    assert members("role", "rita", "expert") == ("expert", True)
    assert members("reviewer", "rita", "--undo") == ("expert", False)

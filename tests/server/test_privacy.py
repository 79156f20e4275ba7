from datetime import datetime
from enum import Enum

import pytest
import sqlalchemy as sql

from askance.community import accounts, audit, credentials, privacy
from askance.concepts.labelling import Answer, Journal, Legend
from askance.concepts.labelling.legend import digest
from askance.store.tables import Table
from askance.store.tables.base import now
from askance.store.tables.notes import Note
from tests.serving import add_account, bearer

PASSWORD = "plum lantern ferry"
ACCOUNTS = Table.metadata.tables["accounts"]
OWNED = """credentials notes ratings questions question_concepts answers flags appeals uploads
upload_parts""".split()


def fill(db, name, other=None):
    """Gives a new account a row in every table that leads to it, with its name in all the text.

    A key that does not make it the owner points to the `other` person.
    """
    account = add_account(db, name)
    rows = {ACCOUNTS: {"id": account.id}}
    for table in Table.metadata.sorted_tables:
        if not any(k.ondelete == "CASCADE" and k.column.table in rows for k in table.foreign_keys):
            continue
        values = {}
        for column in table.c:
            if key := next(iter(column.foreign_keys), None):
                if key.ondelete != "CASCADE":
                    values[column] = other.id if other and key.references(ACCOUNTS) else None
                else:
                    values[column] = rows.get(key.column.table, {}).get(key.column.name)
            elif column is not table.autoincrement_column:
                values[column] = made_up(column, name)
        rows[table] = db.execute(table.insert().values(values).returning(table)).mappings().one()
    return account


def made_up(column, name):
    if str(column) == "ratings.site":  # That a site was publicly scored stays on record.
        return "rated.example"
    if isinstance(column.type, sql.JSON):
        return {name: name}
    kind = getattr(column.type, "impl", column.type).python_type
    if issubclass(kind, Enum):
        return next(iter(kind))
    # Flags are set, so notes are private, and even their sites must leave no trace.
    text = f"{name}-{column.name}"
    return {str: text, bytes: text.encode(), datetime: now(), bool: True}.get(kind, 1)


def everything(db):
    return {
        name: [dict(row) for row in db.execute(table.select()).mappings()]
        for name, table in Table.metadata.tables.items()
    }


def test_every_key_to_an_account_says_what_erasure_does():
    keys = [key for table in Table.metadata.sorted_tables for key in table.foreign_keys]
    assert {key.ondelete for key in keys if key.references(ACCOUNTS)} == {"CASCADE", "SET NULL"}


def test_an_export_has_all_of_ones_own_and_nothing_secret_or_anothers(client, database):
    with database.transaction() as db:
        zelda = fill(db, "zelda")
        yorick = fill(db, "yorick", zelda)
        zelda.password_hash = "a-made-up-hash"
        db.execute(sql.text("UPDATE answers SET question_id = 1"))  # Both now answer hers.
        audit.record(db, zelda, "suspend", accounts.target(yorick), "About yorick.")
        _, secret = credentials.issue_token(db, zelda, "laptop")
    reply = client.get("/api/v1/me/export", headers={"Authorization": f"Bearer {secret}"})
    export = reply.json()
    assert all(export["tables"][name] for name in OWNED)
    assert export["tables"]["notes"][0]["text"] == "zelda-text"
    assert export["mentions"]["questions.to_id"] == [{"id": 2}]
    for withheld in ("yorick", "a-made-up-hash", "zelda-digest", credentials.digest(secret)):
        assert withheld not in reply.text


def test_erasure_leaves_nothing_in_any_table_and_takes_nothing_of_others(database):
    with database.transaction() as db:
        zelda = fill(db, "zelda")
        yorick = fill(db, "yorick", zelda)
        audit.record(db, zelda, "hide", "note 9")
        audit.record(db, yorick, "suspend", accounts.target(zelda), "It was zelda.")
    with database.transaction() as db:
        assert all(len(everything(db)[name]) == 2 for name in OWNED)
        privacy.erase_own(database, db, accounts.named(db, "zelda"), "zelda", "")
    with database.session() as db:
        left = everything(db)
    assert [name for name, rows in left.items() if "zelda" in str(rows)] == []
    assert all(len(left[name]) == 1 for name in OWNED) and len(left["audit"]) == 2
    for table in Table.metadata.sorted_tables:
        for key in (key for key in table.foreign_keys if key.references(ACCOUNTS)):
            assert zelda.id not in [row[key.parent.name] for row in left[table.name]]


@pytest.mark.parametrize("path", ["/account/erase", "/api/v1/me/erasure"])
def test_erasure_is_confirmed_and_open_to_the_suspended(client, database, path):
    with database.transaction() as db:
        (account := accounts.add(db, "zelda", PASSWORD)).suspended = True
        headers = {"Authorization": f"Bearer {credentials.issue_token(db, account, 'x')[1]}"}

    def erase(**sent):
        body = {"json" if "api" in path else "data": sent}
        return client.post(path, headers=headers, follow_redirects=False, **body).status_code

    assert erase(name="yorick", password=PASSWORD) == 422 and erase(name="zelda") == 403
    assert erase(name="zelda", password=PASSWORD) in (204, 303)
    assert client.get("/api/v1/me", headers=headers).status_code == 401


def test_scores_forget_an_erased_member(client, database):
    def score():
        return client.get("/api/v1/check?site=made-up-shop.example").json()["score"]

    zelda, before = bearer(database, "zelda", days_old=400), score()
    note = {"site": "made-up-shop.example", "text": "A scam. They took my money and sent nothing."}
    assert client.post("/api/v1/notes", json=note, headers=zelda).status_code == 201
    assert score() > before
    client.post("/api/v1/me/erasure", json={"name": "zelda"}, headers=zelda)
    with database.session() as db:
        left = str(everything(db))
    assert "zelda" not in left and "took my money" not in left
    assert score() == before


def test_an_export_has_ones_own_workbench_answers(start, database, tmp_path):
    client = start(answers=(path := tmp_path / "answers.jsonl"))
    zelda, texts = bearer(database, "zelda"), ["Still public.", "Since deleted.", "Another's."]
    with database.transaction() as db:
        author = add_account(db, "yorick")
        db.add_all(Note(site="a.example", author=author, text=t, concepts={}) for t in texts[::2])
    for account, text in zip((1, 1, 2), texts, strict=True):
        journal = Journal(path, Legend(texts), by=f"account {account}", textless=True)
        journal.add(Answer(text, (), ["spam"]))
    answers = client.get("/api/v1/me/export", headers=zelda).json()["workbench"]
    assert [each["text"] for each in answers] == [texts[0], digest(texts[1])]
    assert answers[0]["concepts"] == ["spam"]


def test_a_huge_id_in_an_uploaded_list_is_exported(client, database):
    zelda, row = bearer(database, "zelda"), f'{{"id": {10**30}, "domain": "a.example"}}\n'
    client.post("/lists", files={"file": ("sites.jsonl", row)}, headers=zelda)
    assert str(10**30) in client.get("/api/v1/me/export", headers=zelda).text

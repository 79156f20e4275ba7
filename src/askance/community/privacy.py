"""Taking a copy of one's data, and erasing it.

Both follow the foreign keys to `accounts`, so a new table is covered without a change here. A row
is a person's own if it is deleted with their account.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import sqlalchemy as sql
from pydantic_core import to_json
from sqlalchemy.orm import Session

from askance.community import accounts, audit, names, scores, signing_in
from askance.community.rates import Rate
from askance.errors import AskanceError
from askance.store.database import Database
from askance.store.tables import Table
from askance.store.tables.accounts import Account, AuditEntry
from askance.store.tables.base import now

EXPORTS = Rate("exports", 10, 60)
Rows = dict[str, list[dict[str, Any]]]
_ACCOUNTS = Table.metadata.tables["accounts"]


def export(db: Session, account: Account, labels: Sequence[dict[str, Any]] = ()) -> bytes:
    """JSON. `tables` has one's own rows; `mentions`, only the keys of others that point to one.

    `labels` are one's answers in the workbench, which are kept in a file.
    """
    tables: Rows = {}
    mentions: Rows = {}
    for table in Table.metadata.sorted_tables:
        if (is_own := _is_own(table, account)) is not None:
            shown = [c for c in table.c if not (c.info.get("withheld") or _is_person(c))]
            tables[str(table.name)] = _rows(db, sql.select(*shown).where(is_own), table)
        for key in _keys_to_people(table):
            if not (_cascades(key) or key.parent.info.get("withheld")):
                keys = sql.select(*table.primary_key).where(key.parent == account.id)
                mentions[str(key.parent)] = _rows(db, keys, table)
    data = {"format": 1, "exported": now(), "tables": tables, "mentions": mentions}
    # An uploaded row's id may be an integer too large for orjson.
    return to_json(data | {"workbench": list(labels)}, indent=2, inf_nan_mode="null")


def erase_own(database: Database, db: Session, account: Account, name: str, password: str) -> None:
    if names.folded(name) != account.name:
        raise AskanceError("To confirm, give your account's name.")
    if account.password_hash:
        signing_in.confirm(database, db, account, password)
    _erase(db, account)


def remove_member(db: Session, actor: Account | None, account: Account) -> None:
    _erase(db, account)
    audit.record(db, None if actor is account else actor, "remove", accounts.target(account))


def _erase(db: Session, account: Account) -> None:
    accounts.keep_an_admin(db, account)
    scores.forget(db, account)
    # What was done to the account stays on record. What was said of the person does not.
    is_about = AuditEntry.target == accounts.target(account), AuditEntry.member_id == account.id
    db.execute(sql.update(AuditEntry).where(sql.or_(*is_about)).values(reason=""))
    db.execute(sql.delete(Account).filter_by(id=account.id))


def _is_own(table: sql.Table, account: Account) -> sql.ColumnElement[bool] | None:
    if table is _ACCOUNTS:
        return table.c.id == account.id
    if keys := list(_keys_to_people(table)):
        owners = [key.parent == account.id for key in keys if _cascades(key)]
    else:  # Such as the parts of an upload. An answer to one's question has its own author.
        owners = [
            key.parent.in_(sql.select(key.column).where(parent))
            for key in filter(_cascades, table.foreign_keys)
            if key.column.table is not table
            and (parent := _is_own(key.column.table, account)) is not None
        ]
    return sql.or_(*owners) if owners else None


def _keys_to_people(table: sql.Table) -> Iterator[sql.ForeignKey]:
    return (key for column in table.c for key in column.foreign_keys if key.references(_ACCOUNTS))


def _is_person(column: sql.Column[Any]) -> bool:
    return column.references(_ACCOUNTS.c.id)


def _cascades(key: sql.ForeignKey) -> bool:
    return key.ondelete == "CASCADE"


def _rows(db: Session, query: sql.Select[Any], table: sql.Table) -> list[dict[str, Any]]:
    rows = db.execute(query.order_by(*table.primary_key)).mappings()
    return [{str(name): value for name, value in row.items()} for row in rows]

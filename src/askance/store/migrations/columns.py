"""Columns for the scripts. Databases have been made with these, so they must never change."""

from typing import Any

import sqlalchemy as sa


def reference(name: str, table: str, on_delete: str = "CASCADE", **more: Any) -> sa.Column[int]:
    more.setdefault("nullable", on_delete == "SET NULL")
    return sa.Column(name, sa.Integer(), sa.ForeignKey(f"{table}.id", ondelete=on_delete), **more)


def choice(name: str, *values: str, **more: Any) -> sa.Column[str]:
    return sa.Column(name, sa.Enum(*values, native_enum=False, length=40), nullable=False, **more)

"""Alembic runs this file, with the connection that `configuration` was given."""

from typing import Any, Literal

from alembic import context

from askance.store.tables.base import Moment, Table


def _plain_type(kind: str, item: Any, _: Any) -> str | Literal[False]:
    """A script must not depend on code that may change after it."""
    return "sa.DateTime()" if kind == "type" and isinstance(item, Moment) else False


context.configure(
    context.config.attributes["connection"],
    target_metadata=Table.metadata,
    render_as_batch=True,
    render_item=_plain_type,
)
context.run_migrations()

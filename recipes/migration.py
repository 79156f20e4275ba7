"""Draft the next migration from the tables: `python -m recipes.migration "What it adds"`."""

import sys
from typing import Any, Literal

from alembic import command
from sqlalchemy import create_engine

from askance.store.migrations import configuration, known_revisions
from askance.store.tables.base import Moment


def plain_type(kind: str, item: Any, _: Any) -> str | Literal[False]:
    """A script must not depend on code that may change after it."""
    return "sa.DateTime()" if kind == "type" and isinstance(item, Moment) else False


with create_engine("sqlite://").begin() as connection:
    config = configuration(connection)
    config.attributes.update(render_as_batch=True, render_item=plain_type)
    command.upgrade(config, "heads")
    command.revision(config, sys.argv[1], True, rev_id=f"{len(known_revisions()) + 1:04}")

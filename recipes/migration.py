"""Draft the next migration from the tables: `python -m recipes.migration "What it adds"`."""

import sys

from alembic import command
from sqlalchemy import create_engine

from askance.store.migrations import configuration, known_revisions

with create_engine("sqlite://").begin() as connection:
    config = configuration(connection)
    command.upgrade(config, "heads")
    command.revision(config, sys.argv[1], True, rev_id=f"{len(known_revisions()) + 1:04}")

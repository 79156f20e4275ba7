"""Alembic runs this file, with the connection that `configuration` was given."""

from alembic import context

from askance.store.tables.base import Table

context.configure(**context.config.attributes, target_metadata=Table.metadata)
context.run_migrations()

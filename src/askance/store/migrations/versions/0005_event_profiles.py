"""A watched event keeps the profile that it was judged against."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("watch_events", sa.Column("profile", sa.JSON(), nullable=True))

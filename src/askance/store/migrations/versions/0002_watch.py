"""Watch"""

import sqlalchemy as sa
from alembic import op

from askance.store.migrations.columns import choice, reference

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "watch_expired",
        sa.Column("key", sa.Text(), primary_key=True),
    )
    op.create_table(
        "watch_people",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("pseudonym", sa.Text(), nullable=False, unique=True),
        sa.Column("sealed_name", sa.Text(), nullable=False),
        sa.Column("assessed", sa.Integer(), nullable=False),
        sa.Column("waiting", sa.Boolean(), nullable=False, index=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "watch_settings",
        sa.Column("key_check", sa.Text(), nullable=False),
        sa.Column("keep_days", sa.Integer(), nullable=False),
        sa.Column("id", sa.Integer(), autoincrement=False, primary_key=True),
    )
    op.create_table(
        "watch_alerts",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("uid", sa.Text(), nullable=False, unique=True),
        reference("person_id", "watch_people", index=True),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("time", sa.DateTime(), nullable=False),
        sa.Column("risk", sa.Double(), nullable=False),
        sa.Column("peak", sa.Double(), nullable=False),
        sa.Column("threshold", sa.Double(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        choice("state", "open", "confirmed", "dismissed", index=True),
        reference("reviewer_id", "accounts", "SET NULL", index=True),
        sa.Column("decided", sa.DateTime(), nullable=True),
        sa.Column("note", sa.Text(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "watch_widenings",
        sa.Column("id", sa.Integer(), primary_key=True),
        reference("person_id", "watch_people"),
        sa.Column("name", sa.Text(), nullable=False),
        reference("reviewer_id", "accounts", "SET NULL", index=True),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.UniqueConstraint("person_id", "name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "watch_deliveries",
        reference("alert_id", "watch_alerts", primary_key=True),
        sa.Column("destination", sa.Text(), primary_key=True),
        sa.Column("sealed_destination", sa.Text(), nullable=False),
        sa.Column("delivered", sa.DateTime(), nullable=True, index=True),
        sa.Column("problem", sa.Text(), nullable=False),
    )
    op.create_table(
        "watch_events",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("key", sa.Text(), nullable=False, unique=True),
        reference("person_id", "watch_people"),
        sa.Column("time", sa.DateTime(), nullable=False),
        sa.Column("is_search", sa.Boolean(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("wording", sa.Text(), nullable=False),
        sa.Column("level", sa.Integer(), nullable=False),
        sa.Column("off_topic", sa.Double(), nullable=False),
        sa.Column("weight", sa.Double(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("reasons", sa.JSON(), nullable=False),
        sa.Column("recorded", sa.DateTime(), nullable=False, index=True),
        reference("alert_id", "watch_alerts", "SET NULL", index=True),
        sa.Index(None, "person_id", "id"),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("accounts") as batch_op:
        batch_op.add_column(sa.Column("reviewer", sa.Boolean(), server_default="0", nullable=False))

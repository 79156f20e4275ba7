"""Edits of notes, notices and their mailboxes, and receipts for forms."""

import sqlalchemy as sa
from alembic import op

from askance.store.migrations.columns import choice, reference

revision = "0006"
down_revision = "0005"
_EVENTS = """asked answered helped hidden restored report-upheld report-dismissed appeal-upheld
appeal-rejected appeal-withdrawn suspended reinstated role"""


def upgrade() -> None:
    op.add_column("notes", sa.Column("edited", sa.DateTime()))
    op.add_column("notes", sa.Column("first_concepts", sa.JSON()))
    op.add_column(
        "notes", sa.Column("was_private", sa.Boolean(), server_default="0", nullable=False)
    )
    op.add_column("notes", sa.Column("reported_text", sa.Text()))
    op.create_table(
        "notices",
        sa.Column("id", sa.Integer(), primary_key=True),
        reference("account_id", "accounts", index=True),
        choice("event", *_EVENTS.split()),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        reference("note_id", "notes", nullable=True, index=True),
        reference("question_id", "questions", nullable=True, index=True),
        reference("answer_id", "answers", nullable=True, index=True),
        sa.Column("read", sa.Boolean(), nullable=False),
        sa.Column("mailed", sa.Boolean(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False, index=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "mailboxes",
        reference("account_id", "accounts", primary_key=True, index=True),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text()),
        sa.Column("confirmed", sa.DateTime()),
        sa.Column("free_from", sa.DateTime(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
    )
    op.create_table(
        "receipts",
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("sender", sa.Text(), nullable=False, index=True),
        sa.Column("reply", sa.LargeBinary()),
        sa.Column("expires", sa.DateTime(), nullable=False, index=True),
    )

"""SmartNotes"""

import sqlalchemy as sa
from alembic import op

from askance.store.migrations.columns import choice, reference

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "accounts",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("name", sa.Text(), nullable=False, unique=True),
        sa.Column("skeleton", sa.Text(), nullable=True, unique=True),
        choice("role", "member", "expert", "moderator", "admin"),
        sa.Column("password_hash", sa.Text(), nullable=True),
        sa.Column("identity", sa.Text(), nullable=True, unique=True),
        sa.Column("suspended", sa.Boolean(), nullable=False),
        sa.Column("vouched", sa.Boolean(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "rate_windows",
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("ends", sa.DateTime(), nullable=False, index=True),
        sa.Column("count", sa.Integer(), nullable=False),
    )
    op.create_table(
        "score_history",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("score", sa.Double(), nullable=False),
        sa.Column("verdict", sa.Text(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.Index(None, "site", "id"),
    )
    op.create_table(
        "sites",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("allowance", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("verdict", sa.Text(), nullable=True, index=True),
        sa.Column("said", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("due", sa.DateTime(), nullable=True, index=True),
        sa.Index(
            "ix_sites_cleared",
            "name",
            sqlite_where=sa.text("allowance IS NOT NULL"),
            postgresql_where=sa.text("allowance IS NOT NULL"),
        ),
    )
    op.create_table(
        "appeals",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("site", sa.Text(), nullable=False, index=True),
        reference("author_id", "accounts", index=True),
        sa.Column("statement", sa.Text(), nullable=False),
        sa.Column("proof", sa.Text(), nullable=False),
        sa.Column("token", sa.Text(), nullable=False),
        choice("outcome", "waiting", "upheld", "rejected", "withdrawn"),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.Column("decided", sa.DateTime(), nullable=True),
        sa.Index(None, "outcome", "id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "audit",
        sa.Column("id", sa.Integer(), primary_key=True),
        reference("actor_id", "accounts", "SET NULL", index=True),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("target", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "credentials",
        sa.Column("id", sa.Integer(), primary_key=True),
        reference("account_id", "accounts", index=True),
        sa.Column("digest", sa.Text(), nullable=False, unique=True),
        sa.Column("is_session", sa.Boolean(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.Column("expires", sa.DateTime(), nullable=True, index=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "merits",
        sa.Column("site", sa.Text(), primary_key=True),
        reference("author_id", "accounts", primary_key=True, index=True),
        sa.Column("points", sa.Integer(), primary_key=True),
    )
    op.create_table(
        "notes",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("site", sa.Text(), nullable=False),
        reference("author_id", "accounts", index=True),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("category", sa.Text(), nullable=True),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.Column("hidden", sa.Boolean(), nullable=False),
        sa.Column("concepts", sa.JSON(), nullable=False),
        sa.Column("suggested", sa.JSON(), nullable=False),
        sa.Column("confirmed", sa.Boolean(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False, index=True),
        sa.Index(
            "ix_notes_hidden",
            "id",
            sqlite_where=sa.text("hidden = 1"),
            postgresql_where=sa.text("hidden"),
        ),
        sa.Index(None, "site", "id"),
        sa.Index(None, "site", "private", "hidden", "author_id", "id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "questions",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("site", sa.Text(), nullable=False),
        reference("author_id", "accounts", index=True),
        reference("to_id", "accounts", "SET NULL", index=True),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("hidden", sa.Boolean(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.Index(None, "site", "id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "ratings",
        sa.Column("site", sa.Text(), primary_key=True),
        reference("author_id", "accounts", primary_key=True, index=True),
        sa.Column("stars", sa.Integer(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
    )
    op.create_table(
        "uploads",
        sa.Column("id", sa.Integer(), primary_key=True),
        reference("owner_id", "accounts", index=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("rows", sa.Integer(), nullable=False),
        sa.Column("has_ids", sa.Boolean(), nullable=False),
        sa.Column("facts", sa.JSON(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.Column("expires", sa.DateTime(), nullable=False, index=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "answers",
        sa.Column("id", sa.Integer(), primary_key=True),
        reference("question_id", "questions"),
        reference("author_id", "accounts", index=True),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("helpful", sa.Boolean(), nullable=False),
        sa.Column("seen", sa.Boolean(), nullable=False),
        sa.Column("hidden", sa.Boolean(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.Index(None, "question_id", "id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "question_concepts",
        reference("question_id", "questions", primary_key=True),
        sa.Column("concept", sa.Text(), primary_key=True),
    )
    op.create_table(
        "upload_parts",
        reference("upload_id", "uploads", primary_key=True),
        sa.Column("position", sa.Integer(), primary_key=True),
        sa.Column("done", sa.Boolean(), nullable=False),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("free_from", sa.DateTime(), nullable=False),
        sa.Column("outcomes", sa.JSON(), nullable=False),
        sa.Column("records", sa.JSON(), nullable=False),
        sa.Index(None, "done", "position"),
    )
    op.create_table(
        "flags",
        sa.Column("id", sa.Integer(), primary_key=True),
        reference("author_id", "accounts", index=True),
        reference("note_id", "notes", nullable=True),
        reference("question_id", "questions", nullable=True),
        reference("answer_id", "answers", nullable=True),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("waiting", sa.Boolean(), nullable=False, index=True),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.UniqueConstraint("answer_id", "author_id"),
        sa.UniqueConstraint("note_id", "author_id"),
        sa.UniqueConstraint("question_id", "author_id"),
        sqlite_autoincrement=True,
    )

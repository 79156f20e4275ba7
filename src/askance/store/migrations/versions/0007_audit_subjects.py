"""The audit trail's subjects, and the columns that an upload passes to its result.

Subjects lose more tracking parameters, and notes are weighed by new rules, so both are redone.
"""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"
_SUBJECTS = (
    "SELECT 'note ' || id AS target, site, author_id FROM notes",
    "SELECT 'question ' || id AS target, site, author_id FROM questions",
    "SELECT 'answer ' || a.id AS target, q.site, a.author_id "
    "FROM answers a JOIN questions q ON q.id = a.question_id",
    "SELECT 'appeal ' || id || ' for ' || site AS target, site, author_id FROM appeals",
)


def upgrade() -> None:
    op.add_column("uploads", sa.Column("columns", sa.JSON(), server_default="[]", nullable=False))
    with op.batch_alter_table("audit", table_kwargs={"sqlite_autoincrement": True}) as audit:
        audit.add_column(sa.Column("site", sa.Text()))
        audit.add_column(sa.Column("member_id", sa.Integer()))
        audit.create_index(op.f("ix_audit_member_id"), ["member_id"])
        audit.create_foreign_key(
            op.f("fk_audit_member_id"), "accounts", ["member_id"], ["id"], ondelete="SET NULL"
        )
    for subjects in _SUBJECTS:
        op.execute(
            "UPDATE audit SET site = subject.site, member_id = subject.author_id "
            f"FROM ({subjects}) AS subject WHERE subject.target = audit.target"
        )
    op.execute(
        "INSERT INTO former_subjects SELECT name FROM (SELECT name FROM sites "
        "UNION SELECT site FROM notes UNION SELECT site FROM questions "
        "UNION SELECT site FROM appeals EXCEPT SELECT name FROM former_subjects) AS filed "
        "WHERE name LIKE '%?%'"
    )
    op.execute("UPDATE sites SET due = '2000-01-01 00:00:00.000000' WHERE due IS NOT NULL")

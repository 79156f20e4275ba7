"""Subjects lose their wrappers, tracking parameters and recipients.

Only the service can read an address. So this notes each subject, and `community.refiling` moves it.
"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "former_subjects",
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_former_subjects")),
    )
    op.execute(
        "INSERT INTO former_subjects SELECT name FROM sites UNION SELECT site FROM notes "
        "UNION SELECT site FROM questions UNION SELECT site FROM ratings "
        "UNION SELECT site FROM merits UNION SELECT site FROM appeals"
    )

"""Whether an edited note was written as a private one.

More e-mail addresses are taken out of subjects, so those that are links are filed again.
"""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("notes", sa.Column("first_private", sa.Boolean()))
    op.execute("UPDATE notes SET first_private = was_private WHERE first_concepts IS NOT NULL")
    op.execute(
        "INSERT INTO former_subjects SELECT name FROM (SELECT name FROM sites "
        "UNION SELECT site FROM notes UNION SELECT site FROM questions "
        "UNION SELECT site FROM appeals EXCEPT SELECT name FROM former_subjects) AS filed "
        "WHERE name LIKE '%/%'"
    )

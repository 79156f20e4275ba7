"""A watched event has odds for its subjects in place of one weight, and norms are kept.

Of earlier events, only an alert's evidence gets odds: nobody asked of the rest whether they were
errands, or about anything that the organisation holds.
"""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    odds = sa.Column("odds", sa.JSON(), server_default="{}", nullable=False)
    op.add_column("watch_events", odds)
    op.add_column(
        "watch_events",
        sa.Column("is_setup", sa.Boolean(), server_default=sa.false(), nullable=False),
    )
    op.add_column("watch_settings", sa.Column("norms", sa.JSON(), nullable=True))
    op.execute("ALTER TABLE watch_events DROP COLUMN weight")
    events = sa.table(
        "watch_events", sa.column("subject"), sa.column("alert_id"), sa.column("odds", sa.JSON())
    )
    is_evidence = events.c.alert_id.is_not(None)
    subjects = op.get_bind().scalars(sa.select(events.c.subject).where(is_evidence).distinct())
    for subject in subjects.all():
        theirs = events.update().where(is_evidence, events.c.subject == subject)
        op.get_bind().execute(theirs.values(odds={"": 1.0} | {subject: 100.0}))

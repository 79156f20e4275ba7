"""One's own notices."""

from datetime import datetime

from fastapi import APIRouter

from askance.community import notices
from askance.server.access import Before, Db, Id, SignedIn
from askance.server.api.replies import Paged, Reply
from askance.store.tables.notices import Event, Notice

router = APIRouter(tags=["notices"])


class ShownNotice(Reply):
    id: int
    event: Event
    text: str
    path: str
    site: str
    reason: str
    read: bool
    created: datetime


@router.get("/notices")
def list_notices(db: Db, member: SignedIn, before: Before = None) -> Paged[ShownNotice]:
    """The newest first. Listing them marks none as read."""
    return Paged[ShownNotice].model_validate(notices.page(db, member, before))


@router.put("/notices/{notice_id}/read", status_code=204)
def mark_notices_read(db: Db, member: SignedIn, notice_id: Id) -> None:
    """This one, and all before it."""
    notices.mark_read(db, member, Notice.id <= notice_id)

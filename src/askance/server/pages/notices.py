"""One's own notices, and the address that they are mailed to."""

from fastapi import APIRouter, Request, Response
from sqlalchemy.orm import Session

from askance.community import mail, notices
from askance.errors import AskanceError, NotFound
from askance.server.access import Before, Db, SignedIn, Typed, database_of, settings_of
from askance.server.rendering import render, see
from askance.store.tables.accounts import Account
from askance.store.tables.notices import Mailbox, Notice

router = APIRouter(prefix="/notices")


@router.get("")
def notices_page(request: Request, db: Db, member: SignedIn, before: Before = None) -> Response:
    return _listing(request, db, member, before)


@router.post("/mail")
def subscribe_form(request: Request, db: Db, member: SignedIn, address: Typed = "") -> Response:
    if not settings_of(request).smtp:
        raise NotFound("This service sends no e-mail.")
    try:
        mail.subscribe(database_of(request), db, member, address)
    except AskanceError as error:
        return _listing(request, db, member, error=error, address=address)
    return see("/notices#mail")


@router.get("/mail")
def confirmation_link(db: Db, member: SignedIn, code: str = "") -> Response:
    """It needs the member's session, so a program that scans mail confirms nothing."""
    mail.confirm(db, member, code)
    return see("/notices#mail")


@router.post("/mail/stop")
def unsubscribe_form(db: Db, member: SignedIn) -> Response:
    mail.unsubscribe(db, member)
    return see("/notices#mail")


def _listing(
    request: Request,
    db: Session,
    member: Account,
    before: int | None = None,
    error: AskanceError | None = None,
    address: str = "",
) -> Response:
    page = notices.page(db, member, before)
    if new := [notice.id for notice in page.items if not notice.read]:
        notices.mark_read(db, member, Notice.id.in_(new))
        request.state.unread = notices.count_unread(db, member)
    return render(
        request, "notices.html", error, notices=page, new=new, address=address,
        mailbox=db.get(Mailbox, member.id), kept_days=notices.KEPT_DAYS,
    )  # fmt: skip

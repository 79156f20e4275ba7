"""Notices by e-mail, if the host names a server and a member confirms an address.

A mail has the service's own words and links. It has no member's text, and names no site, which a
mail program would turn into a link.
"""

import hmac
import logging
import re
import secrets
import smtplib
import ssl
from collections.abc import Sequence
from contextlib import AbstractContextManager
from datetime import timedelta
from email.message import EmailMessage
from email.utils import format_datetime, formataddr, make_msgid
from urllib.parse import unquote, urlsplit

import truststore
from sqlalchemy import ColumnElement, delete, or_, select, update
from sqlalchemy.orm import Session

from askance.community import background
from askance.community.credentials import digest
from askance.community.rates import Rate
from askance.errors import AskanceError, NotFound, TooOften
from askance.loopback import is_loopback
from askance.store.database import Database
from askance.store.tables.accounts import Account
from askance.store.tables.base import now
from askance.store.tables.notices import Mailbox, Notice

ADDRESSES = Rate("requests to confirm an address", 5, 24 * 60)  # For an account, and an address.
MAILS = Rate("mails", 20, 60)  # Past that, a member's notices are gathered into one.
RETRY_AFTER, TRIED_FOR = timedelta(minutes=5), timedelta(days=3)
_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}
_ADDRESS = re.compile(r"[\w'+-]+(\.[\w'+-]+)*@[a-z\d-]+(\.[a-z\d-]+)*", re.ASCII | re.IGNORECASE)
_LONGEST_ADDRESS, _MOST_LISTED, _SECONDS = 254, 20, 20


def checked_address(text: str) -> str:
    if len(text := text.strip()) > _LONGEST_ADDRESS or not _ADDRESS.fullmatch(text):
        raise AskanceError("Give one e-mail address, such as ann@example.org.")
    return text


def subscribe(database: Database, db: Session, member: Account, address: str) -> None:
    """Until it is confirmed, the address gets one mail only: it may be a stranger's."""
    address, mailbox = checked_address(address), db.get(Mailbox, member.id)
    if not (mailbox and mailbox.confirmed and mailbox.address == address):
        for who in str(member.id), address.lower():
            ADDRESSES.spend(database, who)
        unsubscribe(db, member)
        db.add(Mailbox(account_id=member.id, address=address))


def confirm(db: Session, member: Account, code: str) -> None:
    mailbox = db.get(Mailbox, member.id)
    if not (mailbox and hmac.compare_digest(mailbox.digest or "", digest(code))):
        raise NotFound("That link is out of date, or is for another account.")
    mailbox.confirmed = mailbox.confirmed or now()


def unsubscribe(db: Session, member: Account) -> None:
    db.execute(delete(Mailbox).filter_by(account_id=member.id))


class Server:
    """The host's mail server."""

    def __init__(self, url: str) -> None:
        try:
            self._url = urlsplit(url)
            self._port = self._url.port or _PORTS[self._url.scheme]
            self._host = self._url.hostname or ""
        except (KeyError, ValueError):
            self._host = ""
        if not self._host:  # The URL is not quoted, since it may hold a password.
            raise AskanceError("--smtp must be like smtp://USER:PASSWORD@mail.example:587.")
        if self._url.scheme == "smtp+plain" and self._url.username:
            raise AskanceError("smtp+plain would show the password. Use smtp or smtps.")
        if not unquote(self._url.netloc).isascii():  # smtplib would fail at each mail.
            raise AskanceError("The name, password and host in --smtp must be ASCII.")

    def send(self, message: EmailMessage, name: str) -> None:
        """`name` is the domain to greet it with, in place of this machine's own name."""
        url, tls = self._url, truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        with (
            smtplib.SMTP_SSL(self._host, self._port, name, timeout=_SECONDS, context=tls)
            if url.scheme == "smtps"
            else smtplib.SMTP(self._host, self._port, name, timeout=_SECONDS)
        ) as server:
            if url.scheme == "smtp" and (url.username or not is_loopback(self._host)):
                server.starttls(context=tls)
            if url.username:
                server.login(unquote(url.username), unquote(url.password or ""))
            server.send_message(message)


class Mailer:
    """Any worker takes a mailbox and holds it while it sends, so that no request waits for mail."""

    def __init__(self, smtp: str, sender: str | None, url: str | None) -> None:
        self._server = Server(smtp)
        if not url:
            raise AskanceError("--smtp needs --url, for the links in each mail.")
        try:
            self._sender = checked_address(sender or f"askance@{urlsplit(url).hostname}")
        except AskanceError:
            raise AskanceError("--mail-from must be like askance@notes.example.") from None
        self._url = url

    def in_background(self, database: Database) -> AbstractContextManager[object]:
        return background.repeating("Mail", lambda: self.send_next(database))

    def send_next(self, database: Database) -> bool:
        """Whether a mailbox had mail waiting. What fails is tried again after `RETRY_AFTER`."""
        with database.transaction() as db:
            if not (mailbox := _take(db)):
                return False
            news = select(Notice).where(*_is_unsent(), Mailbox.account_id == mailbox.account_id)
            notices = db.scalars(news.order_by(Notice.id)).all()
        code = secrets.token_urlsafe()
        held = update(Mailbox).filter_by(account_id=mailbox.account_id, created=mailbox.created)
        if not mailbox.confirmed:
            with database.transaction() as db:  # First, since the link may be followed at once.
                db.execute(held.values(digest=digest(code)))
        if notices or not mailbox.confirmed:
            subject, body = self._news(notices) if notices else self._confirmation(code)
            if not self._send(database, mailbox, subject, body):
                with database.transaction() as db:
                    db.execute(held.where(Mailbox.confirmed.is_(None)).values(digest=None))
                return True
        with database.transaction() as db:
            sent = Notice.id.in_([notice.id for notice in notices])
            db.execute(update(Notice).where(sent).values(mailed=True))
            db.execute(held.values(free_from=now()))
        return True

    def _send(self, database: Database, mailbox: Mailbox, subject: str, body: str) -> bool:
        """Whether the mail is done with."""
        message = EmailMessage()
        message["From"], message["To"] = formataddr(("Askance", self._sender)), mailbox.address
        message["Subject"], message["Date"] = subject, format_datetime(now())
        message["Message-ID"] = make_msgid(domain=(domain := self._sender.partition("@")[2]))
        message["Auto-Submitted"] = "auto-generated"  # RFC 3834: no "out of office" comes back.
        message.set_content(body, cte="7bit")
        try:
            MAILS.spend(database, str(mailbox.account_id))
            self._server.send(message, domain)
        except TooOften:
            return False
        except OSError as error:  # A server's own words may quote the address.
            cause = getattr(error, "smtp_code", None) or error.strerror or "no reason given"
            log = logging.getLogger("uvicorn.error")
            log.error("Mail was not sent: %s (%s)", type(error).__name__, cause)
            return _is_no_such_address(error)
        return True

    def _confirmation(self, code: str) -> tuple[str, str]:
        return "Confirm your address", (
            f"A member of {self._url} asked for notices at this address.\n"
            f"If that was you, confirm it:\n\n{self._url}/notices/mail?code={code}\n\n"
            "If not, do nothing, and no notice will be sent.\n"
        )

    def _news(self, notices: Sequence[Notice]) -> tuple[str, str]:
        subject = f"{len(notices):,} new notices" if notices[1:] else notices[0].text
        listed = (f"{each.text}:\n{self._url}{_link(each)}\n\n" for each in notices[:_MOST_LISTED])
        end = f"To see all your notices, or to stop these mails:\n{self._url}/notices\n"
        return subject, "".join(listed) + end


def _link(notice: Notice) -> str:
    return "/notices" if notice.path.startswith("/site") else notice.path  # That names the site.


def _is_unsent() -> list[ColumnElement[bool]]:
    is_new = Notice.created > Mailbox.confirmed, Notice.created > now() - TRIED_FOR
    return [Notice.account_id == Mailbox.account_id, ~Notice.mailed, *is_new]


def _take(db: Session) -> Mailbox | None:
    is_free = Mailbox.free_from <= now()
    is_unasked = Mailbox.digest.is_(None) & (Mailbox.created > now() - TRIED_FOR)
    has_news = Mailbox.account_id.in_(
        select(Notice.account_id).where(*_is_unsent()).correlate(None)
    )
    is_due = is_free, or_(is_unasked, has_news)
    first = select(Mailbox.account_id).where(*is_due).order_by(Mailbox.free_from).limit(1)
    if not (account_id := db.scalar(first)):
        return None
    taking = update(Mailbox).filter_by(account_id=account_id).where(*is_due)
    return db.scalar(taking.values(free_from=now() + RETRY_AFTER).returning(Mailbox))


def _is_no_such_address(error: OSError) -> bool:
    """To try it again would only harm the sender's name. RFC 3463: 5.1.1 to 5.1.3."""
    refusals = error.recipients.values() if isinstance(error, smtplib.SMTPRecipientsRefused) else ()
    return any(re.match(rb"5\.1\.[123]\b", words) for _, words in refusals)

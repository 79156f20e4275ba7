"""What became of the forms that were just sent, so that a repeat gets the same reply on any worker.

A reply may hold a secret, such as a new session. So it is encrypted under the form itself, which
has a random field, and which the database never sees.
"""

import base64
import hmac
from datetime import timedelta
from typing import NamedTuple

from cryptography.fernet import Fernet
from sqlalchemy import delete, exists, update
from sqlalchemy.orm import Session

from askance.store.database import upsert
from askance.store.tables.base import now
from askance.store.tables.receipts import Receipt

KEPT, TIME_ALLOWED = timedelta(minutes=10), timedelta(minutes=1)


class Sent(NamedTuple):
    secret: bytes  # A digest of all that the form holds.
    sender: str

    @property
    def key(self) -> str:
        return hmac.digest(self.secret, b"key", "sha256").hex()

    @property
    def cipher(self) -> Fernet:
        return Fernet(base64.urlsafe_b64encode(hmac.digest(self.secret, b"reply", "sha256")))


class Claim(NamedTuple):
    is_won: bool  # If so, the caller is to act on the form, and then to `settle`.
    reply: bytes | None  # What the same form got before.


def claim(db: Session, sent: Sent) -> Claim:
    """It is won for a new form, or for one that its sender has since followed with another: three
    stars, four and then three again are three wishes. With no reply, a loser tries again."""
    expire(db)
    held = {"reply": None, "expires": now() + TIME_ALLOWED}
    new = upsert(db, Receipt).values(key=sent.key, sender=sent.sender, **held)
    if db.scalar(new.on_conflict_do_nothing().returning(Receipt.key)):
        return Claim(True, None)
    earlier = db.get(Receipt, sent.key, with_for_update=True)
    if not (earlier and earlier.reply):
        return Claim(False, None)
    reply = sent.cipher.decrypt(earlier.reply)
    later = exists().where(Receipt.sender == sent.sender, Receipt.expires > earlier.expires)
    if is_followed := bool(db.scalar(later.select())):
        db.execute(update(Receipt).filter_by(key=sent.key).values(held))
    return Claim(is_followed, reply)


def settle(db: Session, sent: Sent, reply: bytes | None) -> None:
    """With no reply the form was refused, and may be tried again."""
    if reply is None:
        db.execute(delete(Receipt).filter_by(key=sent.key))
    else:
        done = {"reply": sent.cipher.encrypt(reply), "expires": now() + KEPT}
        db.execute(update(Receipt).filter_by(key=sent.key).values(done))


def expire(db: Session) -> None:
    db.execute(delete(Receipt).where(Receipt.expires <= now()))

"""The key that stands between the database and people's names. It is never in the database."""

import hmac
import os
import secrets
from base64 import urlsafe_b64encode
from typing import Self

from cryptography.fernet import Fernet, InvalidToken
from filelock import FileLock
from sqlalchemy.orm import Session

from askance.errors import AskanceError
from askance.files.atomic import replacing
from askance.store.database import upsert
from askance.store.home import WATCH_KEY, home, made_home
from askance.store.tables.watch import WatchSettings
from askance.watch.events import person

KEY_VARIABLE = "ASKANCE_WATCH_KEY"
KEEP_DAYS = 90
_SHORTEST_KEY = 32
_NAME_BLOCK = 64  # Names are padded, or their length would tell them apart.


class Pseudonyms:
    def __init__(self, key: str) -> None:
        if len(key := key.strip()) < _SHORTEST_KEY:
            raise AskanceError(
                f"The key in {_source()} is too short: it needs {_SHORTEST_KEY} random characters."
            )
        self._key = _bytes(key)
        self._cipher = Fernet(urlsafe_b64encode(hmac.digest(self._key, b"cipher", "sha256")))

    @classmethod
    def load(cls, db: Session, *, create: bool = False) -> Self:
        """The key that this database was written with. Only an unused one gets a new key."""
        settings = db.get(WatchSettings, 1)
        key = _read_key() or (_make_key() if create and not settings else None)
        if not key:
            raise AskanceError(
                f"The key to the pseudonyms is missing. Put it back at {home() / WATCH_KEY} or in"
                f" {KEY_VARIABLE}. If it is lost, record into a new database."
            )
        pseudonyms = cls(key)
        check = pseudonyms.digest("check")
        if create and not settings:
            first = {"id": 1, "key_check": check, "keep_days": KEEP_DAYS}
            db.execute(upsert(db, WatchSettings).values(first).on_conflict_do_nothing())
            settings = db.get(WatchSettings, 1)
        if settings and settings.key_check != check:
            raise AskanceError(
                f"The key in {_source()} is not the one that this database's pseudonyms were made"
                " with. Put that one back. If it is lost, record into a new database."
            )
        return pseudonyms

    def of(self, user: str) -> str:
        """As in profiles, how a name was typed does not matter."""
        return "p-" + self.digest("person", person(user))[:16]

    def digest(self, purpose: str, text: str = "") -> str:
        return hmac.digest(self._key, _bytes(f"{purpose}\0{text}"), "sha256")[:16].hex()

    def seal(self, text: str) -> str:
        plain = _bytes(text)
        return self._cipher.encrypt(plain + b"\xff" * (-len(plain) % _NAME_BLOCK)).decode()

    def unseal(self, sealed: str) -> str:
        """Whoever unseals a name must write that in the audit log."""
        try:
            return self._cipher.decrypt(sealed).rstrip(b"\xff").decode(errors="surrogatepass")
        except InvalidToken:
            raise AskanceError("This key cannot decrypt that record, or it is damaged.") from None


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _source() -> str:
    return KEY_VARIABLE if os.environ.get(KEY_VARIABLE) else str(home() / WATCH_KEY)


def _read_key() -> str | None:
    if key := os.environ.get(KEY_VARIABLE):
        return key
    path = home() / WATCH_KEY
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.exists() else None


def _make_key() -> str | None:
    with FileLock(made_home() / "watch.lock"):
        if not _read_key():
            with replacing(home() / WATCH_KEY, private=True) as draft:
                draft.write_text(secrets.token_hex(32) + "\n")
    return _read_key()

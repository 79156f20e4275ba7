"""Hashing and checking passwords."""

import secrets
import unicodedata
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from askance.errors import AskanceError

SHORTEST, LONGEST = 10, 256
_hasher = PasswordHasher()


def check_new(password: str, name: str) -> None:
    if not SHORTEST <= len(password) <= LONGEST:
        raise AskanceError(f"A password has {SHORTEST} to {LONGEST} characters.")
    rest = password.lower().replace(name, "") if len(name) > 2 else password
    if len(set(rest)) < 5 or rest in "01234567890 qwertyuiop" or rest.strip("0123!") == "password":
        raise AskanceError("That password is too easy to guess. Try a few unrelated words.")


def hashed(password: str) -> str:
    return _hasher.hash(_bytes(password))


def matches(password: str, stored: str | None) -> bool:
    """It does the same work when nothing is stored, so its time tells nothing."""
    decoy = _decoy()
    try:
        return _hasher.verify(stored or decoy, _bytes(password)) and bool(stored)
    except (VerificationError, InvalidHashError):
        return False


def renewed(password: str, stored: str) -> str:
    return hashed(password) if _hasher.check_needs_rehash(stored) else stored


@cache
def _decoy() -> str:
    return hashed(secrets.token_urlsafe())


def _bytes(password: str) -> bytes:
    """Keyboards differ in how they spell an accented letter."""
    return unicodedata.normalize("NFKC", password[: LONGEST + 1]).encode(errors="surrogatepass")

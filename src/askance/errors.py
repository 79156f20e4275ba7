"""The error and the warning that users are meant to read."""

import sys
import warnings
from collections.abc import Callable

Warn = Callable[[str], None]


class AskanceError(Exception):
    """Input or usage that cannot work. The message names the cause and, if it can, the cure."""


class AskanceWarning(UserWarning):
    """The work went on, but the result may not be what the user expects."""


class NotFound(AskanceError):
    """There is no such thing, or none that this user may know of."""


class NotSignedIn(AskanceError):
    """The user has not shown who they are."""


class Forbidden(AskanceError):
    """This user may not do that."""


class Conflict(AskanceError):
    """It exists already, or has been done already."""


class TooOften(AskanceError):
    def __init__(self, message: str, wait_seconds: int) -> None:
        super().__init__(message)
        self.wait_seconds = wait_seconds


def warn_user(message: str) -> None:
    """How a job warns when its caller has given no other way."""
    warnings.warn(message, AskanceWarning, stacklevel=2)


def missing_extra(feature: str, extra: str) -> AskanceError:
    # This Python has Askance, however it came, so its pip fetches only what the extra adds.
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return AskanceError(
        f'{feature} needs an extra. Run: {python} -m pip install "askance[{extra}]"'
    )

"""What the host chooses."""

from pathlib import Path
from urllib.parse import urlsplit

from pydantic import BaseModel


class Settings(BaseModel, frozen=True):
    database: str | None = None
    url: str | None = None  # Where members reach the service, if not on this machine.
    mode: str = "online"
    using: list[str] = []
    without: list[str] = []
    concepts: list[Path] = []
    model: Path | None = None
    signup: bool = True
    openid_issuer: str | None = None  # With one, there are no passwords.
    openid_client: str | None = None
    openid_organisations: list[str] = []  # The only values of the `hd` claim to admit.
    openid_anyone: bool = False  # The host knows that the provider serves the public.
    smtp: str | None = None  # The server that mails notices, as a URL.
    mail_from: str | None = None
    documents: Path | None = None  # For the workbench, as are the next two.
    answers: Path | None = None
    seeds: list[str] = []
    exploration: Path | None = None

    @property
    def is_https(self) -> bool:
        return urlsplit(self.url or "").scheme == "https"

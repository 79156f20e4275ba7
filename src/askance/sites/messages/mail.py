"""The text of a saved message or e-mail."""

from collections.abc import Iterator

from askance.errors import AskanceError
from askance.files.decoding import labelled_text
from askance.files.mail import Part, header, parse, walk
from askance.sites.messages.links import refuse_if_too_long

# Not "From" or "Subject": typed text has those too, and there "https://..." passes for a header.
_MAIL_HEADERS = ("content-type", "content-transfer-encoding", "mime-version", "received")
_PAGES = (".htm", ".html", ".shtml", ".svg", ".txt")


def message_text(saved: bytes) -> str:
    """An e-mail gives its subjects and decoded text, with attached pages and e-mails."""
    refuse_if_too_long(saved)
    try:
        mail = parse(saved)
        if not any(name in mail for name in _MAIL_HEADERS):
            return labelled_text(saved)[0]
        return "\n".join(text for part in walk(mail) for text in _texts(part))
    except RecursionError:
        raise AskanceError("Cannot read the e-mail: its parts are nested too deeply.") from None


def _texts(part: Part) -> Iterator[str]:
    yield header(part.message, "subject")
    name = part.name.lower()
    if name.endswith(".eml"):
        yield message_text(part.content())
    elif part.kind.startswith("text/") or name.endswith(_PAGES):
        yield part.text()[0]

"""Reading a visitor's file of messages, in a process of its own."""

import io
from itertools import islice
from typing import Any

from pydantic import TypeAdapter

from askance.community import confined
from askance.errors import AskanceError
from askance.files.confined import serve
from askance.sites.messages.files import messages_in
from askance.sites.messages.mail import read_message
from askance.sites.messages.message import Message
from askance.sites.report import Problem

MOST_MESSAGES = 20
_FOUND = TypeAdapter(list[Problem | Message])


def read_file(name: str, data: bytes, is_text: bool = False) -> list[Problem | Message]:
    """`is_text` says that it was pasted, and so is in UTF-8 whatever it claims."""
    if_stopped = f"{name} is damaged, or too large to read."
    return _FOUND.validate_python(
        confined.run(__name__, data, [name, is_text], if_stopped)["found"]
    )


def _read(data: bytes, name: str, is_text: bool) -> dict[str, Any]:
    read = [read_message(data.decode(), name)] if is_text else messages_in(io.BytesIO(data), name)
    found = list(islice(read, MOST_MESSAGES + 1))
    if len(found) > MOST_MESSAGES:
        raise AskanceError(
            f"{name} has over {MOST_MESSAGES} messages. Use `askance check --message`."
        )
    return {"found": _FOUND.dump_python(found, mode="json")}


if __name__ == "__main__":
    serve(_read)

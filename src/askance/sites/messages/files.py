"""The messages in files, mailboxes and folders."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import IO

from askance.errors import AskanceError
from askance.files.mail import BEFORE_MESSAGE, is_mailbox
from askance.sites.messages.links import MAX_MESSAGE_LENGTH
from askance.sites.messages.mail import read_message
from askance.sites.messages.message import Message
from askance.sites.report import Problem

_BLOCK, _LONGEST_ENVELOPE = 2**20, 2000
_CLUTTER = re.compile(r"(?i)\..*|thumbs\.db|desktop\.ini|dovecot.*|.*\.msf")


def read_messages(paths: Iterable[str | Path]) -> Iterator[Message | Problem]:
    """Each message, one at a time. A bad one is a `Problem`, and `-` is standard input.

    A path that does not exist raises `AskanceError` at once.
    """
    names = [*map(str, paths)]
    for name in names:
        if name != "-" and not Path(name).exists():
            raise AskanceError(f"There is no file or folder {name}.")
    return chain.from_iterable(map(_in_path, names))


def messages_in(file: IO[bytes], name: str) -> Iterator[Message | Problem]:
    """A mailbox's are named by their number in it, as in `inbox.mbox#2`."""
    opening = file.read(_BLOCK)
    if is_mailbox(opening):
        for number, saved in enumerate(_split(opening, file), 1):
            yield _read(saved, f"{name}#{number}")
    else:
        yield _read(opening + file.read(MAX_MESSAGE_LENGTH), name)


def _in_path(path: str) -> Iterator[Message | Problem]:
    name = os.fsencode(path).decode(errors="replace")
    try:
        if path != "-" and Path(path).is_dir():
            for each in sorted(Path(path).iterdir()):
                is_plain = each.is_file() or (each.is_dir() and not each.is_symlink())
                if is_plain and not _CLUTTER.fullmatch(each.name):
                    yield from _in_path(str(each))
            return
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
            yield from messages_in(file, name)
    except OSError as error:
        yield Problem(name, f"{name}: {error.strerror}.")


def _split(held: bytes, file: IO[bytes]) -> Iterator[bytes]:
    """Of a message that is too long, only enough is kept to refuse it."""
    start = b""
    while True:
        block = file.read(_BLOCK)
        *ends, held = BEFORE_MESSAGE.split(held + block)
        for end in ends:
            if (saved := start + end).strip():
                yield saved
            start = b""
        if not block:
            yield start + held
            return
        if len(start) <= MAX_MESSAGE_LENGTH:
            start += held[:-_LONGEST_ENVELOPE]
        held = held[-_LONGEST_ENVELOPE:]


def _read(saved: bytes, name: str) -> Message | Problem:
    try:
        return read_message(saved, name)
    except AskanceError as error:
        return Problem(name, f"{name}: {error}")

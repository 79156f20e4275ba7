"""Adding, updating and removing lists, allowances and blocks. What fails changes nothing."""

import getpass
import hashlib
import os
import re
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import get_args
from urllib.parse import urlsplit

from askance.errors import AskanceError
from askance.files.atomic import scratch_folder
from askance.sites.address.knowledge import Knowledge
from askance.sites.address.ownership import Ownership
from askance.sites.listing import Allowance, Threat
from askance.sites.lists.catalogue import catalogue, switched_on
from askance.sites.lists.damage import check_readable, check_whole, has_halved
from askance.sites.lists.entries import parse_entry
from askance.sites.lists.fetching import download, unpack
from askance.sites.lists.index import Index, is_sound
from askance.sites.lists.listings import IndexedList, Snapshot
from askance.sites.lists.parsing import Import
from askance.sites.lists.registry import (
    Copy,
    Registry,
    Subscription,
    editing,
    folder,
    is_url,
    load,
    made_folder,
)

_NAME = re.compile(r"\w[\w.-]{0,49}")
_OPTIONS = {
    "role": "--kind",
    "threat": "--threat",
    "date_order": "--date-order",
    "credit": "--credit",
}


class ListStore:
    """`warn` hears of the first few lines of each list that cannot be read, and of a big loss."""

    def __init__(self, warn: Callable[[str], None] = lambda _: None) -> None:
        self._warn = warn

    @cached_property
    def _ownership(self) -> Ownership:
        return Knowledge().ownership

    def add(self, name: str, subscription: Subscription, *, replacing: bool = False) -> Copy:
        """Read a file or URL now. Only `replacing` lets it take the place of another list."""
        if not _NAME.fullmatch(name):
            raise AskanceError("A list's name is up to 50 letters, digits, dots and dashes.")
        if not is_url(source := subscription.source):
            if "://" in source:
                raise AskanceError("A list's URL must begin with http:// or https://.")
            subscription = replace(subscription, source=str(Path(source).expanduser().absolute()))
        registry = load()  # Whatever is refused is refused before the work.
        last = None if replacing else _copy_to_renew(registry, name, subscription)
        try:
            copy = self._fetch(name, subscription, last, anew=True)
        except AskanceError as error:
            message = str(error).replace("update it with --force", "add it with --replace")
            raise AskanceError(f"Cannot add {shown(source)}: {message}") from None
        try:
            with editing() as registry:
                if not replacing:  # Another command may have taken the name meanwhile.
                    _copy_to_renew(registry, name, subscription)
                registry.lists[name] = replace(subscription, copy=copy)
        except AskanceError:
            (folder() / copy.file).unlink()
            raise
        return copy

    def switch_on(self, name: str, *, replacing: bool = False) -> None:
        """Choose a list of the catalogue, for the next update to download."""
        if name not in catalogue():
            raise AskanceError(
                "Give a name and then a file or URL, or one name from the catalogue: "
                f"{', '.join(catalogue())}."
            )
        with editing() as registry:
            known = catalogue()[name].subscription()
            if registry.lists.setdefault(name, known).source:
                if not replacing:
                    _copy_to_renew(registry, name, known)
                registry.lists[name] = known

    def update(self, name: str, *, force: bool = False) -> tuple[Copy, bool]:
        """The list's copy, and whether it changed. `force` reads it anew, and lets it shrink."""
        before = subscription_of(name)
        try:
            copy, failure = self._fetch(name, before, None if force else before.copy), ""
        except AskanceError as error:
            copy, failure = None, str(error)
        if copy and before.copy and copy.digest == before.copy.digest:
            copy = replace(copy, fresh=before.copy.fresh)
        with editing() as registry:
            now = switched_on(registry).get(name)
            if is_untouched := now and replace(now, failure="") == replace(before, failure=""):
                registry.lists[name] = replace(before, copy=copy or before.copy, failure=failure)
        if not copy:
            raise AskanceError(failure)
        is_new = not before.copy or copy.file != before.copy.file
        if not is_untouched:
            if is_new:
                (folder() / copy.file).unlink()
            raise AskanceError("another command changed the list meanwhile.")
        return copy, is_new

    def remove(self, name: str) -> None:
        subscription_of(name)
        with editing() as registry:
            registry.lists.pop(name, None)
            if name in switched_on(registry):
                registry.switched_off.append(name)

    def allow(self, text: str, reason: str, by: str | None = None) -> str:
        """Let no listing count against an address. Returns the entry as it was understood."""
        note, entry = _note("An allowance", reason, by), self._spelt(text)
        with editing() as registry:
            if self._drop(entry, registry.blocks):
                self._warn(f"{entry} was blocked. The allowance takes the block's place.")
            was_overruled = self._overruled(registry)
            registry.allowances[entry] = note
            for block in sorted(self._overruled(registry).keys() - was_overruled.keys()):
                self._warn(f"This outranks your block of {block}.")
        return entry

    def block(self, text: str, reason: str, by: str | None = None, threat: Threat = "scam") -> str:
        """List an address until it is withdrawn. Returns the entry as it was understood."""
        note, entry = _note("A block", reason, by) | {"threat": threat}, self._spelt(text)
        if threat == "spam" or threat not in get_args(Threat):
            raise AskanceError(f"A block is for scam, phishing, malware or abuse, not {threat}.")
        with editing() as registry:
            was_allowed = self._drop(entry, registry.allowances)
            if allowance := self._overruled(replace(registry, blocks={entry: note})).get(entry):
                raise AskanceError(
                    "{entry} is allowed by {source}, which outranks every block. "
                    "Withdraw or narrow that first.".format_map(allowance)
                )
            if was_allowed:
                self._warn(f"{entry} was allowed. The block takes the allowance's place.")
            registry.blocks[entry] = note
        return entry

    def withdraw(self, text: str) -> tuple[str, str]:
        """The entry as it was understood, and whether it had a "block" or an "allowance"."""
        entry = self._spelt(text)
        with editing() as registry:
            for kind, notes in ("block", registry.blocks), ("allowance", registry.allowances):
                if self._drop(entry, notes):
                    return entry, kind
            raise AskanceError(
                f"{entry} has no allowance or block. To see them: askance lists show"
            )

    def _spelt(self, text: str) -> str:
        return parse_entry(text.strip(), self._ownership).spelling()

    def _drop(self, entry: str, notes: dict[str, dict[str, str]]) -> bool:
        """One may have been stored with tracking parameters, or in a wrapper."""
        return bool([notes.pop(text) for text in list(notes) if self._spelt(text) == entry])

    def _overruled(self, registry: Registry) -> dict[str, Allowance]:
        """The blocks of which an allowance leaves nothing."""
        if not registry.blocks:
            return {}
        allowing = {name: each for name, each in registry.lists.items() if each.role == "allow"}
        lists = Snapshot(replace(registry, lists=allowing), folder(), Knowledge())
        overruled = {}
        for text in registry.blocks:
            parts = parse_entry(text, self._ownership).parts()
            first, *rest = (lists.allowance(part.sample(self._ownership)) for part in parts)
            if first and all(rest):
                overruled[text] = first
        return overruled

    def _fetch(
        self, name: str, subscription: Subscription, last: Copy | None, *, anew: bool = False
    ) -> Copy:
        """From the list's own address or, if that gives no good copy, from a mirror."""
        urls = _urls(name, subscription)
        try:
            return self._read(name, subscription, urls, last, anew)
        except AskanceError:
            for mirror in [] if subscription.source else catalogue()[name].mirrors:
                with suppress(AskanceError):
                    copy = self._read(name, subscription, [mirror], last, anew)
                    self._warn(f"{name} came from its mirror, {shown(mirror)}")
                    return copy
            raise

    def _read(
        self, name: str, subscription: Subscription, urls: list[str], last: Copy | None, anew: bool
    ) -> Copy:
        """A new copy is compared with the `last`. Unless `anew`, that stays if nothing changed."""
        is_intact = bool(last and _is_intact(last))
        kept = last if last and is_intact and not anew and not _is_outdated(last) else None
        today = date.today()
        with scratch_folder(made_folder()) as scratch:
            raw, text, draft = (Path(scratch, part) for part in ("raw", "text", "index"))
            try:
                reply = None
                if urls:
                    reply = download(urls, kept.validators if kept else {}, raw)
                    if kept and not reply:
                        return replace(kept, checked=str(today))
                content = unpack(raw if urls else Path(subscription.source), text)
                validators = reply.validators if reply else {}
                if kept and content.digest == kept.digest:
                    return replace(kept, checked=str(today), validators=validators)
                reading = Import(
                    text, subscription, self._ownership, lambda note: self._warn(f"{name}, {note}")
                )
                count = reading.write(draft)
            except OSError as error:
                raise AskanceError(f"{error.strerror or error}.") from None
            except UnicodeError:
                raise AskanceError("its text is damaged or cut off.") from None
            except AskanceError as error:
                message = re.sub(rf"(Cannot read )?{re.escape(str(text))}[:,]", "", str(error))
                raise AskanceError(message.replace(str(text), "it").strip()) from None
            # A user who adds an entry seldom updates the date in their file's opening comment.
            days = today, subscription.is_feed and reading.stated_date(), reply and reply.modified
            copy = Copy(
                f"{uuid.uuid4().hex}.index",
                reading.form,
                count,
                dict(reading.skipped),
                str(min(day for day in days if day)),
                str(today),
                *content,
                validators,
            )
            # Only the end of a line shows that a bare download of unknown length is whole.
            is_bare = reply and not reply.is_framed and content.size == raw.stat().st_size
            if is_bare and reading.is_lines and not copy.ends_line:
                raise AskanceError("the download was cut off.")
            if reply or (last and last.digest != copy.digest):
                check_readable(copy)
            if last and last.digest != copy.digest:
                has_entries = is_intact and subscription.role in ("block", "allow")
                listed = IndexedList(name, subscription, last, folder()) if has_entries else None
                check_whole(copy, reading, last, listed)
                if has_halved(copy, last):
                    self._warn(f"{name} shrank from {last.entries:,} entries to {copy.entries:,}.")
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.rename(folder() / copy.file)
            return copy


def subscription_of(name: str) -> Subscription:
    if name not in (lists := switched_on(load())):
        raise AskanceError(f"No list named {name!r} is on. To see them: askance lists show")
    return lists[name]


def shown(source: str) -> str:
    """A file's path, or only the host of a URL: any other part may be a key."""
    if not is_url(source):
        return source
    try:
        parts = urlsplit(source)
    except ValueError:
        return "the URL"
    return f"{parts.scheme}://{parts.hostname or ''}/..."


def _note(what: str, reason: str, by: str | None) -> dict[str, str]:
    if not reason.strip():
        raise AskanceError(f"{what} needs a reason, which each report on it will show.")
    try:
        by = (by or "").strip() or getpass.getuser()
    except (KeyError, OSError):  # As in a container, whose user may have no name.
        raise AskanceError("Cannot tell who you are, for the record. Give --by.") from None
    return {"reason": reason.strip(), "date": str(date.today()), "by": by}


def _copy_to_renew(registry: Registry, name: str, new: Subscription) -> Copy | None:
    """The named list's. Refuses a `new` list that would lose its source or an option."""
    if not (old := switched_on(registry).get(name)):
        return None
    is_same = old.source == new.source
    if not (old.is_remote or new.is_remote):
        is_same = os.path.realpath(old.source) == os.path.realpath(new.source)
    if not is_same:
        raise AskanceError(
            f"{name} is already a list, from {shown(old.source) or 'the catalogue'}. "
            "Choose another name, or add --replace to discard that list."
        )
    lost = [
        f"{option} {getattr(old, key)}"
        for key, option in _OPTIONS.items()
        if getattr(old, key) != getattr(new, key) == getattr(Subscription, key)
    ]
    if new.feed is None and old.is_feed != new.is_feed:
        lost.append("--feed" if old.feed else "--own")
    if lost:
        raise AskanceError(
            f"{name} was added with {' '.join(lost)}. Give that again, or add --replace to drop it."
        )
    return old.copy if old.role == new.role else None


def _is_intact(copy: Copy) -> bool:
    path = folder() / copy.file
    if copy.form != "mmdb":
        return is_sound(path)
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == copy.digest
    except OSError:
        return False


def _is_outdated(copy: Copy) -> bool:
    return copy.form != "mmdb" and Index("", folder() / copy.file).is_outdated


def _urls(name: str, subscription: Subscription) -> list[str]:
    if subscription.source:
        return [subscription.source] if is_url(subscription.source) else []
    if name not in catalogue():
        raise AskanceError("it is no longer in the catalogue.")
    return catalogue()[name].urls()

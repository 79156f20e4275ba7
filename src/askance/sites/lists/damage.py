"""Refusing a copy of a list that reads well, but seems to be only a part, or something else."""

from askance.errors import AskanceError
from askance.sites.lists.entries import Entry
from askance.sites.lists.listings import IndexedList
from askance.sites.lists.parsing import UNREADABLE, Import
from askance.sites.lists.registry import Copy

_SMALL_LIST = 100  # Below this many entries, halving is no sign of damage.
_CURE = "If it is whole, update it with --force."


def check_readable(new: Copy) -> None:
    if _unreadable(new) > new.entries:
        raise AskanceError("most of its lines are not entries.")


def check_whole(new: Copy, reading: Import, last: Copy, listed: IndexedList | None) -> None:
    """Compare with the last copy. A user may shorten their own list, but hardly in mid-entry."""
    is_own = listed is not None and not listed.is_feed
    if reading.ends_in_broken_row and _unreadable(new) > _unreadable(last):
        raise AskanceError(f"its last row is broken, and it seems cut off. {_CURE}")
    if reading.is_lines and not new.ends_line and new.size < last.size:
        is_unusual = last.ends_line and (not is_own or has_halved(new, last))
        entry = reading.last_entry
        if is_unusual or (_is_half_of_one(entry, listed) if entry and listed else is_own):
            raise AskanceError(f"it stops in the middle of a line, and seems cut off. {_CURE}")
    if not is_own and has_halved(new, last):
        raise AskanceError(f"it shrank from {last.entries:,} entries to {new.entries:,}. {_CURE}")


def has_halved(new: Copy, last: Copy) -> bool:
    return last.entries >= _SMALL_LIST and 2 * new.entries < last.entries


def _unreadable(copy: Copy) -> int:
    return copy.skipped.get(UNREADABLE, 0)


def _is_half_of_one(entry: Entry, listed: IndexedList) -> bool:
    """Half a name is another name: "shop.com" would come to list "shop.co"."""
    half = entry.host + entry.page
    wholes = {text for each in listed if (text := each.host + each.page).startswith(half)}
    return bool(wholes) and half not in wholes

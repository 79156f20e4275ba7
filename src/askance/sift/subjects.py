"""Subjects, as people write them."""

import re
from collections import defaultdict
from typing import Any

from askance.errors import AskanceError
from askance.sift.choice import Subject

UNNAMED = "subject"


def subjects_of(
    about: list[str] | None,
    topics: list[str] | None = None,
    inside: list[str] | None = None,
    outside: list[str] | None = None,
    ignored: list[str] | None = None,
) -> list[Subject]:
    """Each entry is `[NAME:] VALUES`: words, ids of topics, or forums."""
    abouts = [_named(entry) for entry in about or ()]
    given: list[tuple[str, dict[str, Any]]] = [
        *((name or (words if len(abouts) > 1 else ""), {"about": words}) for name, words in abouts),
        *((name, {"topics": _ids(ids)}) for name, ids in _by_name(topics).items()),
        *((name, {"forums": forums}) for name, forums in _by_name(inside).items()),
    ]
    names = [name or UNNAMED for name, _ in given]
    if len(set(names)) < len(names):
        raise AskanceError(
            "Give a subject by just one of --about, --topics and --in. For several subjects, "
            "name each, as in --about 'food: recipe oven' --in 'films: movies'."
        )
    out, left = _by_name(outside), _by_name(ignored)
    if unknown := {*out, *left} - {"", *names}:
        raise AskanceError(f"There is no subject named {min(unknown)!r}.")
    return [
        Subject(name, out=out[""] + out[name], ignored=left[""] + left[name], **fields)
        for name, (_, fields) in zip(names, given, strict=True)
    ]


def file_name_of(title: str) -> str:
    """With no ending. It is safe in any path."""
    return "_".join(re.findall(r"\w+", title.lower()))[:40] or UNNAMED


def _named(entry: str) -> tuple[str, str]:
    name, colon, value = entry.partition(":")
    name, value = (name, value) if colon else ("", name)
    if not value.replace(",", "").strip():
        raise AskanceError(f"{entry!r} has no words, topics or forums.")
    return name.strip(), value.strip()


def _by_name(entries: list[str] | None) -> defaultdict[str, list[str]]:
    values = defaultdict(list)
    for name, value in map(_named, entries or ()):
        values[name].append(value)
    return values


def _ids(entries: list[str]) -> list[int]:
    ids = " ".join(entries).replace(",", " ").split()
    if wrong := [id for id in ids if not re.fullmatch("[0-9]{1,9}", id)]:
        raise AskanceError(f"--topics takes ids, as in 3,17, and not {wrong[0]!r}.")
    return list(map(int, ids))

"""One file that holds all that a host would miss, and restores into either kind of database.

It is a zip archive of `backup.json`, the database as a SQLite file, and files from Askance's home.
"""

import filecmp
import json
import shutil
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from filelock import FileLock
from sqlalchemy.exc import OperationalError

from askance.errors import AskanceError
from askance.files.atomic import replacing, scratch_folder
from askance.store.copying import copy_database
from askance.store.database import Database, cause_of
from askance.store.home import NOTE_ANSWERS, ORGANISATIONS, SIFT_ANSWERS, WATCH_KEY, home, made_home

FORMAT = 1
LARGEST_HEADER = 64 * 2**10
# The rest of the home can be made again. A folder comes with the file whose lock guards it.
_KEPT = {"lists": "lists/lock", "sources.json": None, NOTE_ANSWERS: None, WATCH_KEY: None}
_KEPT |= {ORGANISATIONS: None, SIFT_ANSWERS: None}
_DATABASE = "askance.db"  # In the archive.


class Contents(NamedTuple):
    database: str  # The name of the one that was saved, or filled.
    rows: dict[str, int]  # By table.
    files: list[str]  # Of the home.
    left_alone: list[str]  # Not restored, since the home has its own.


def back_up(database: Database, path: Path, *, watch_key: bool | None = None) -> Contents:
    """The service may go on running. `watch_key` is whether the file is to hold that key. If None,
    the key is saved beside it, so that it is not lost, nor handed on with the people's records."""
    with replacing(path, private=True) as draft, scratch_folder(path.parent) as scratch:
        try:
            with closing(Database(scratch / _DATABASE)) as copy:
                rows = copy_database(database, copy)
        except (AskanceError, OperationalError) as error:  # The scratch file's name would not help.
            cause = cause_of(error.__cause__ or error)
            raise AskanceError(f"Cannot save {database.name} to {path}: {cause}") from error
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("backup.json", json.dumps({"format": FORMAT}))
            archive.write(scratch / _DATABASE, _DATABASE)
            wanted = [name for name in _KEPT if watch_key or name != WATCH_KEY]
            names = [name for name in wanted if any(_files_of(name))]
            for name in names:
                with FileLock(home() / lock if (lock := _KEPT[name]) else scratch / "lock"):
                    for file in _files_of(name):
                        archive.write(file, Path("home") / file.relative_to(home()))
        if watch_key is None and (key := home() / WATCH_KEY).exists():
            with replacing(key_beside(path), private=True) as key_draft:
                key_draft.write_bytes(key.read_bytes())
    return Contents(database.name, rows, names, [])


def key_beside(backup: Path) -> Path:
    return backup.with_name(f"{backup.name}.{WATCH_KEY}")


def is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return "backup.json" in archive.namelist()
    except (BadZipFile, OSError):
        return False


def restore(path: Path, place: str | Path | None = None) -> Contents:
    """Overwrites nothing: the database must be empty, and the home keeps the files that it has."""
    with scratch_folder(made_home()) as scratch:
        _unpack(path, scratch)
        if not (key := scratch / "home" / WATCH_KEY).exists() and key_beside(path).exists():
            key.parent.mkdir(exist_ok=True)
            shutil.copyfile(key_beside(path), key)
        _refuse_another_services_files(scratch / "home")
        with (
            closing(Database(scratch / _DATABASE)) as copy,  # This migrates an older backup.
            closing(Database(place)) as database,  # Only now, so that a bad file makes none.
        ):
            rows = copy_database(copy, database)
        contents = Contents(database.name, rows, [], [])
        for name in _KEPT:
            if not (saved := scratch / "home" / name).exists():
                continue
            if any(_files_of(name)):
                if name not in (NOTE_ANSWERS, WATCH_KEY):  # Those are the same as the backup's.
                    contents.left_alone.append(name)
                continue
            saved.chmod(0o700 if saved.is_dir() else 0o600)
            shutil.rmtree(home() / name, ignore_errors=True)  # It holds a lock at most.
            saved.replace(home() / name)
            contents.files.append(name)
    return contents


def _refuse_another_services_files(saved: Path) -> None:
    """Answers name accounts by number, and pseudonyms need the key that made them."""
    clashes = {NOTE_ANSWERS: "its answers would be credited to the wrong members"}
    if (saved / WATCH_KEY).exists():  # If not, the home's may be the one that was kept apart.
        clashes[WATCH_KEY] = "it does not fit the backup's pseudonyms"
    for name, harm in clashes.items():
        own, theirs = home() / name, saved / name
        if own.exists() and not (theirs.exists() and filecmp.cmp(own, theirs, shallow=False)):
            raise AskanceError(
                f"Nothing was restored: {own} is not from this backup, and {harm}. "
                "Move it away, or set ASKANCE_HOME to another folder."
            )


def _files_of(name: str) -> Iterator[Path]:
    place = home() / name
    return (f for f in [place, *place.rglob("*")] if f.is_file() and f.name != "lock")


def _unpack(path: Path, folder: Path) -> None:
    try:
        with ZipFile(path) as archive:
            header = archive.open("backup.json").read(LARGEST_HEADER)
            if (format := json.loads(header)["format"]) > FORMAT:
                raise AskanceError(f"{path} is in the newer format {format}. Upgrade Askance.")
            archive.getinfo(_DATABASE)
            if sum(each.file_size for each in archive.infolist()) > shutil.disk_usage(folder).free:
                raise AskanceError(f"There is no room to unpack {path} in {home()}.")
            archive.extractall(folder)
    except (BadZipFile, EOFError, KeyError, RecursionError, TypeError, ValueError, zlib.error):
        raise AskanceError(f"{path} is not a backup of Askance, or it is damaged.") from None

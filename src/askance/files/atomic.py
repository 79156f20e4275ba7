"""Writing a file whole or not at all, and never over an input."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp

from askance.errors import AskanceError

_SCRATCH = ".askance-draft-"
_inputs: list[Path] = []


@contextmanager
def protecting(inputs: Iterable[Path]) -> Iterator[None]:
    """Within the block, nothing replaces these files, or one that is in these folders."""
    _inputs.extend(inputs)
    try:
        yield
    finally:
        _inputs.clear()


def check_writable(path: Path) -> None:
    if not path.parent.is_dir():
        raise AskanceError(f"Cannot write {path}: there is no folder {path.parent}.")
    if path.is_dir():
        raise AskanceError(f"Cannot write {path}: it is a folder.")
    if not path.is_file():
        return
    for each in _inputs:
        if each.exists() and (path.samefile(each) or each.resolve() in path.resolve().parents):
            raise AskanceError(f"{path} would overwrite the input {each}. Name another file.")


def is_device(path: Path) -> bool:
    """A pipe or a device can be written to, but not replaced."""
    return path.exists() and not path.is_file()


@contextmanager
def writing(name: str | Path) -> Iterator[None]:
    """Name the file if it cannot be written. A full disk's own error names none."""
    try:
        yield
    except OSError as error:
        raise AskanceError(f"Cannot write {name}: {error.strerror or error}.") from error


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A private folder for drafts. Any that a killed run left here is removed first."""
    from filelock import FileLock

    for work in parent.glob(f"{_SCRATCH}*/work"):
        # A run takes its lock before it makes `work`, and holds it for as long as it lives.
        with suppress(OSError):
            FileLock(work.parent / "lock", timeout=0).acquire().lock.release()
            shutil.rmtree(work.parent)
    folder = Path(mkdtemp(prefix=_SCRATCH, dir=parent))
    try:
        with FileLock(folder / "lock"):
            (folder / "work").mkdir()
            yield folder / "work"
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` if the block succeeds.

    Only its owner can read a `private` file. Any other keeps the permissions that it had.
    """
    check_writable(path)
    if is_device(path):
        yield path
        return
    path = path.resolve()  # Write through a link, not over it.
    try:
        with scratch_folder(path.parent) as folder:
            (draft := folder / path.name).touch(0o600 if private else 0o666)
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            if path.exists() and not private:
                shutil.copymode(path, draft)
            draft.replace(path)
    except OSError as error:
        if error.errno and _SCRATCH in str(error.filename or _SCRATCH):  # A full disk names none.
            error.filename = str(path)
        raise

"""Writing a file whole or not at all."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from askance.errors import AskanceError


@contextmanager
def writing(name: str | Path) -> Iterator[None]:
    """Name the file if it cannot be written. A full disk's own error names none."""
    try:
        yield
    except OSError as error:
        raise AskanceError(f"Cannot write {name}: {error.strerror or error}.") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` if the block succeeds."""
    path = path.resolve()  # Write through a link, not over it.
    if path.exists() and not path.is_file():  # A pipe or device cannot be replaced.
        yield path
        return
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}")
    try:
        draft.touch(path.stat().st_mode if path.exists() else 0o666)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):  # A full disk names no file.
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)

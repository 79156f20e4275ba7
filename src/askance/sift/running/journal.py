"""What a run has finished so far, kept in a hidden folder beside its output.

The journal is only ever added to, a checksummed line at a time, so a kill can spoil nothing but
its last line. Each line names the chunk that it came from by a digest of the chunk's content.
"""

import io
import json
import pickle
import shutil
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from filelock import FileLock, Timeout

from askance.errors import AskanceError
from askance.files.atomic import writing
from askance.files.output import json_line
from askance.files.posts import Chunk
from askance.files.sheets import SheetFull
from askance.sift.running.job import Sifted

_LOCK, _JOURNAL, _DRAFTS = "lock", "journal", "drafts"


def digest_of(chunk: Chunk) -> str:
    pickler = pickle.Pickler(content := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
    pickler.fast = True  # Or else the bytes would depend on which equal objects are the same one.
    pickler.dump(chunk.parts)
    return f"{content.tell()}:{zlib.crc32(content.getbuffer()):08x}"


class Journal:
    """Recall chunks in order until one is not there, and record the rest."""

    def __init__(self, file: IO[bytes], identity: dict[str, Any], draft: Path) -> None:
        self.draft = draft  # Where the output is put together.
        self.change: str | None = None  # Why earlier work was dropped, if any was.
        self._file, self._kept, self.is_empty = file, 0, True
        file.seek(0)
        if (earlier := self._read()) == identity:
            self._kept = file.tell()
            self.is_empty = not file.read(1)
            file.seek(self._kept)
            return
        if earlier:
            self.change = next((key for key in identity if earlier.get(key) != identity[key]), None)
        self._drop_the_rest()
        self._write(identity)

    def recall(self, digest: str) -> Sifted | None:
        entry = self._read()
        if entry and entry[0] == digest:
            self._kept = self._file.tell()
            return Sifted(*entry[1:])
        if entry:
            self.change = "the input"
        self._drop_the_rest()
        return None

    def record(self, digest: str, sifted: Sifted) -> None:
        self._write([digest, *sifted])
        self.is_empty = False

    def _read(self) -> Any:
        checksum, _, content = self._file.readline().partition(b" ")
        return json.loads(content) if checksum == _checksum(content) and content else None

    def _write(self, entry: object) -> None:
        content = json_line(entry)
        self._file.writelines([_checksum(content), b" ", content])
        self._file.flush()
        self._kept = self._file.tell()

    def _drop_the_rest(self) -> None:
        self._file.truncate(self._kept)
        self._file.seek(self._kept)


@contextmanager
def open_journal(out: Path, identity: dict[str, Any]) -> Iterator[Journal]:
    """If the block succeeds, its `draft` becomes `out` and the journal goes."""
    target = out.resolve()  # Write through a link, not over it.
    folder = target.with_name(f".{target.name}.partial")
    with writing(out), ExitStack() as stack:
        folder.mkdir(mode=0o700, exist_ok=True)
        try:
            stack.enter_context(FileLock(folder / _LOCK, timeout=0))
        except Timeout:
            raise AskanceError(
                f"Another run is writing {out}. Wait for it, or name another file."
            ) from None
        shutil.rmtree(folder / _DRAFTS, ignore_errors=True)  # Those of a run that was killed.
        (folder / _DRAFTS).mkdir()
        file = stack.enter_context((folder / _JOURNAL).open("a+b"))
        draft, journal, is_over = folder / _DRAFTS / target.name, None, False
        try:
            yield (journal := Journal(file, identity, draft))
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            draft.replace(target)
            is_over = True
        except SheetFull:
            is_over = True
            raise
        except AskanceError as error:
            error.args = (str(error).replace(str(draft), str(out)),)
            raise
        finally:
            if is_over or not journal or journal.is_empty:
                with suppress(OSError):  # On a full disk, closing fails too.
                    file.close()
                _remove(folder)


def _remove(folder: Path) -> None:
    """The lock goes last, since another run may start as soon as it has gone."""
    shutil.rmtree(folder / _DRAFTS, ignore_errors=True)
    with suppress(OSError):
        (folder / _JOURNAL).unlink()
        (folder / _LOCK).unlink()
        folder.rmdir()


def _checksum(content: bytes) -> bytes:
    return b"%08x" % zlib.crc32(content)

"""Keys that tell events apart, whichever file and line they are read from."""

import sqlite3
import unicodedata
from hashlib import blake2b


class Keys:
    """A digest of what an event says, and how many of its like came before it in the log.

    A log need not be in order, so every digest is kept: in a temporary database, which holds a
    few megabytes in memory and the rest in a nameless file.
    """

    def __init__(self) -> None:
        self._seen = sqlite3.connect("", check_same_thread=False)
        self._seen.execute("PRAGMA journal_mode = OFF")
        self._seen.execute("CREATE TABLE seen (digest BLOB PRIMARY KEY, repeats) WITHOUT ROWID")

    def next(self, *parts: str) -> str:
        # Exports differ in their line ends, and in how they encode spaces and accents.
        said = "\n".join(" ".join(unicodedata.normalize("NFKC", part).split()) for part in parts)
        digest = blake2b(said.encode(errors="replace"), digest_size=16).digest()
        [(repeats,)] = self._seen.execute(
            "INSERT INTO seen VALUES (?, 0) "
            "ON CONFLICT DO UPDATE SET repeats = repeats + 1 RETURNING repeats",
            [digest],
        )
        return f"{digest.hex()}-{repeats}"

    def forget(self) -> None:
        self._seen.execute("DELETE FROM seen")

    def close(self) -> None:
        self._seen.close()

"""What a worker does with a chunk of input: parse it, score it, and describe what is wanted."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, Self

import numpy as np

from askance.errors import AskanceError
from askance.files.posts import Chunk, Post, kept_cell
from askance.files.posts.layouts import Columns
from askance.sift.base import BaseDetector
from askance.sift.running.timeline import Days, count_by_day
from askance.sift.storage import load_model, save_model

Record = dict[str, Any]
POST_FIELDS = ("source", "line", "forum", "author", "date", "title", "text")
_RESULTS = ("score", "match", "words", "subjects", "scores", "source", "line", "error")
_DAMAGE_TOLD = 10


class Sifted(NamedTuple):
    """What came of one chunk."""

    records: list[Record]
    counts: dict[str, int]  # Those of the reader.
    matches: int
    by_subject: list[int]
    damage: list[str]  # The first few damaged rows.
    days: Days
    kept: list[str]  # The kept columns that some post has.


@dataclass(frozen=True)
class Job:
    """All that decides a chunk's result. It holds the model's file, for workers that lack it."""

    model: bytes = field(repr=False)
    subjects: list[str]
    every: bool = False  # Describe every post, and not just the matches.
    best: int | None = None
    threshold: float | None = None  # In place of the model's own.
    over_time: bool = False  # Count posts and matches by day too.
    kept: dict[str, str] = field(default_factory=dict)  # Columns, by their names in a record.

    @classmethod
    def of(
        cls,
        model: BaseDetector | str | Path,
        *,
        every: bool = False,
        best: int | None = None,
        threshold: float | None = None,
        over_time: bool = False,
    ) -> Self:
        if threshold is not None and not 0 <= threshold <= 1:
            raise AskanceError(f"The threshold must be from 0 to 1, not {threshold}.")
        with TemporaryDirectory() as scratch:
            if isinstance(model, BaseDetector):
                save_model(model, model := Path(scratch) / "model")
            subjects = load_model(model).subjects_
            return cls(Path(model).read_bytes(), subjects, every, best, threshold, over_time)

    def keeping(self, columns: Columns) -> Self:
        """A column whose name a record has for something else becomes `kept_NAME`."""
        taken = {*_RESULTS, *["text"] * (columns.text != "text")}
        taken |= {"forum"} if columns.forum != "forum" else set()
        return replace(self, kept={"kept_" * (n in taken) + n: n for n in columns.keep})

    def identity(self) -> dict[str, Any]:
        return {
            "the model": hashlib.sha256(self.model).hexdigest(),
            "an option": [self.every, self.best, self.threshold, self.over_time, list(self.kept)],
            "Askance's version": version("askance"),
        }

    def start(self) -> Callable[[Chunk], Sifted]:
        with TemporaryDirectory() as scratch:
            (path := Path(scratch) / "model").write_bytes(self.model)
            return partial(self._sift, load_model(path))

    def _sift(self, detector: BaseDetector, chunk: Chunk) -> Sifted:
        posts = chunk.posts()
        texts = [post.document for post in posts]
        sound = np.array([post.error is None for post in posts], bool)
        scores = detector.scores(texts) if texts else np.zeros((0, len(self.subjects)))
        hits = detector.matches(scores) if self.threshold is None else scores >= self.threshold
        hits &= sound[:, None]
        top, matched = scores.max(axis=1), np.asarray(hits.any(axis=1))

        wanted = np.arange(len(posts)) if self.every else np.flatnonzero(matched)
        if self.best:
            wanted = wanted[sound[wanted]]
            wanted = np.sort(wanted[np.argsort(-top[wanted], kind="stable")[: self.best]])
        words = _words(detector, texts, wanted, scores[wanted].argmax(axis=1))
        records = []
        for row in wanted.tolist():
            found = {"score": float(top[row]), "match": bool(matched[row]), "words": words[row]}
            if len(self.subjects) > 1:
                found["subjects"] = [self.subjects[at] for at in np.flatnonzero(hits[row])]
                found["scores"] = dict(zip(self.subjects, scores[row].tolist(), strict=True))
            records.append(_record(posts[row], found) | self._kept(posts[row]))
        damaged = [posts[row] for row in np.flatnonzero(~sound)[:_DAMAGE_TOLD]]
        damage = [f"{post.source}, line {post.line}: {post.error}." for post in damaged]
        by_subject = hits.sum(axis=0).tolist()
        days = count_by_day(posts, hits) if self.over_time else {}
        kept = [name for name in self.kept if any(self._cell(p, name) is not None for p in posts)]
        counts = dict(chunk.counts)
        return Sifted(records, counts, int(matched.sum()), by_subject, damage, days, kept)

    def _kept(self, post: Post) -> Record:
        return {name: self._cell(post, name) for name in self.kept}

    def _cell(self, post: Post, name: str) -> Any:
        column = self.kept[name]
        return kept_cell(post, column) if name == column else post.cells.get(column)


def _words(
    detector: BaseDetector, texts: Sequence[str], rows: Any, leading: Any
) -> dict[int, list[str]]:
    """For each of `rows`, the words behind the score of its `leading` subject."""
    words: dict[int, list[str]] = {}
    for subject in np.unique(leading).tolist():
        its = rows[leading == subject].tolist()
        words.update(zip(its, detector.words([texts[row] for row in its], subject), strict=True))
    return words


def _record(post: Post, found: Record) -> Record:
    record = {} if post.id is None else {"id": post.id}
    record.update(found if post.error is None else {"error": post.error})
    for name in POST_FIELDS:
        if value := getattr(post, name):
            record[name] = value
    if post.error is None and not post.text:
        record["text"] = ""  # Readers of the result look for this column in its first rows.
    return record

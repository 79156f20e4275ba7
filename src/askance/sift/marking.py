"""Asking a person whether results are right, and mending a detector by the answers."""

from collections.abc import Iterable, Sequence
from copy import copy
from pathlib import Path
from typing import Self

import numpy as np

from askance.concepts.labelling import Journal, Question
from askance.concepts.labelling.journal import holds_answers
from askance.errors import AskanceError
from askance.files.batches import batched
from askance.files.documents import label_key
from askance.files.posts import Post
from askance.sift.base import BaseDetector
from askance.sift.detector import Detector
from askance.sift.evaluation import SubjectDetector
from askance.sift.inputs import as_posts
from askance.sift.sampling import clipped
from askance.sift.storage import family_of
from askance.sift.subjects import UNNAMED, file_name_of

QUESTIONS = 20  # In one sitting.
_DOUBTFUL, _BEST, _BATCH = 3000, 300, 10_000
_MOST_TELLING = 1  # Log-odds. An answer teaches most about a post that only just matches.


class Marking:
    """A labelling session in which the one concept is a detector's subject.

    The next question depends on the journal alone, so an undo brings the earlier one back.
    """

    def __init__(
        self,
        model: BaseDetector,
        posts: Iterable[Post | str],
        answers: str | Path,
        subject: str | None = None,
    ) -> None:
        """Reads all the `posts`, and keeps the best and a few thousand that are in doubt."""
        if not isinstance(model, Detector):
            raise AskanceError("The paper's detector cannot learn from answers.")
        self.model, self.subject = model, SubjectDetector.of(model, subject).subject
        self.journal = Journal(Path(answers))
        self._column = model.subjects_.index(self.subject)
        self.posts: dict[str, Post] = {}  # By the text that is asked about.
        for batch in batched((post for post in as_posts(posts) if post.has_text), _BATCH):
            for post in batch:
                self.posts.setdefault(clipped(post.document), post)
            doubtful, best = self._ranked(model, list(self.posts))
            self.posts = {text: self.posts[text] for text in doubtful[:_DOUBTFUL] + best[:_BEST]}
        if not self.posts:
            raise AskanceError("No post has any word that the detector knows.")

    @property
    def concepts(self) -> list[str]:
        return [self.subject]

    @property
    def title(self) -> str:
        return title_of(self.model, self.subject)

    def over(self, journal: Journal) -> Self:
        """The same posts, with other answers or for another thread."""
        other = copy(self)
        other.journal = journal
        return other

    def answers(self) -> dict[str, bool]:
        return answers_on(self.subject, self.journal)

    def best(self, count: int) -> list[str]:
        """The texts that now score highest, of those with no answer."""
        return self._ranked(self.detector(), self._unasked())[1][:count]

    def questions(self, count: int = QUESTIONS) -> list[Question]:
        """About the posts that the detector, with the answers so far, is least sure of."""
        doubtful, _ = self._ranked(self.detector(), self._unasked())
        return [Question(text, None, self.concepts) for text in doubtful[:count]]

    def next_question(self) -> Question | None:
        return next(iter(self.questions(1)), None)

    def mark(self, text: str, is_right: bool, seen: int | None = None) -> None:
        """`seen` is as for `Journal.add`."""
        self.journal.add(Question(clipped(text)).answered(self.concepts * bool(is_right)), seen)

    def detector(self) -> Detector:
        """A new one, which has learned from the answers."""
        return self.model.taught(self.answers(), self._column)

    def _unasked(self) -> list[str]:
        asked = {answer.text for answer in self.journal.answers}
        return [text for text in self.posts if text not in asked]

    def _ranked(self, model: Detector, texts: Sequence[str]) -> tuple[list[str], list[str]]:
        """By doubt, and by score. Those that it cannot read, or was told, are left out."""
        scorer = model.scorers_[self._column]
        odds = scorer.odds(model.lexicon_.find(texts))
        rows = np.flatnonzero(np.isfinite(odds) & (scorer.answered(texts) == 0))
        doubtful, best = (
            [texts[row] for row in rows[np.argsort(order[rows], kind="stable")]]
            for order in (np.abs(odds - _MOST_TELLING), -odds)
        )
        return doubtful, best


def title_of(model: BaseDetector, subject: str) -> str:
    """The subject's name; or if it was given none, its words or else its forums."""
    column = model.subjects_.index(subject)
    seeds = model.scorers_[column].seeds if isinstance(model, Detector) else ()
    said = " ".join(seeds) or ", ".join(model.forums_[subject]["in"][:3])
    return said if subject == UNNAMED and said else subject


def answers_path(path: Path, model: BaseDetector, subject: str | None) -> Path:
    """Beside a model. One that is later trained under its name, on other words, gets its own."""
    title = title_of(model, SubjectDetector.of(model, subject).subject)
    return Path(f"{family_of(path)}.{file_name_of(title)}.answers")


def read_answers(path: Path) -> Journal:
    if not holds_answers(path):
        raise AskanceError(f"{path} is not a file of answers. `askance sift label` makes one.")
    return Journal(path)


def answers_on(subject: str, journal: Journal) -> dict[str, bool]:
    """Whether each answered post is about the subject. A file of answers is about one subject, or
    else names all those that a post has."""
    labels, key = journal.labels(), label_key(subject)
    named = {label_key(name): name for names in labels.values() for name in names}
    if named and key not in named:
        raise AskanceError(
            f"{journal.path} holds answers about {min(named.values())!r}, and not {subject!r}. "
            "Give the subject that name, or use another file."
        )
    return {text: key in map(label_key, names) for text, names in labels.items()}

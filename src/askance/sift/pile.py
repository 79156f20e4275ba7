"""A sample of posts, and what can be learned from it of a subject that is given by words."""

import re
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askance.errors import AskanceError, AskanceWarning
from askance.files.posts import Post
from askance.sift import feedback
from askance.sift.choice import Choice, Placed, Side, Subject
from askance.sift.detector import Detector, Scorer, post_key
from askance.sift.lexicon import Lexicon, split
from askance.sift.sampling import Sample, clipped, forum_key
from askance.text.rules import TextRules

# A subject is a whole forum's if this share of its posts use its words, or its only word,
_COMMON, _COMMON_ALONE = 0.15, 0.3
_TOGETHER = 1.3  # and they meet there less than this many times as often as by chance.
_CHANCE_MEETINGS = 5  # Added to both counts, so that a few posts decide nothing.
# But not if one word is in this share of its posts, and the others' best shares sum to under that.
_NAMING, _NARROWING = 0.2, 0.095
_WORDS_TOLD = 12


class Pile:
    """The first `sampled` of the `posts` are a sample. The rest were picked for their words."""

    def __init__(
        self,
        posts: Sequence[Post],
        subjects: Sequence[Subject],
        language: str | None = "english",
        sampled: int | None = None,
    ) -> None:
        self.posts, self.sampled = posts, sampled or len(posts)
        texts = [post.text for post in posts]
        examples = [clipped(text) for subject in subjects for text in subject.examples]
        named = " ".join(subject.about for subject in subjects)
        self.lexicon = Lexicon.of([*texts, *examples], language, keep=named)
        self._found = self.lexicon.find(texts)
        self._blank = Scorer.blank(self._found, self.lexicon.term_count).padded(self._found)
        self._rows = self._blank.rows(self._found)
        self._usual = self._rows.mean(axis=0)

    @cached_property
    def _space(self) -> feedback.Space:
        return feedback.Space(self._rows)

    def seeds(self, subject: Subject) -> NDArray[np.float64]:
        """A weight for each term that the subject is known by."""
        seeds = np.zeros(self.lexicon.term_count)
        if subject.examples and len(seeds):
            examples = self._blank.rows(self.lexicon.find(list(map(clipped, subject.examples))))
            seeds = feedback.seeds_of_examples(examples, self._usual)
        seeds[self.lexicon.find([subject.about]).terms] = 1
        return seeds

    def seed_words(self, subject: Subject) -> list[str]:
        """The subject's own words, and then those of its examples."""
        found, seeds = self.lexicon.find([subject.about]), self.seeds(subject)
        seeds[found.terms] = 0
        return [*self.lexicon.words[found.words], *self.lexicon.spellings()[seeds > 0]]

    def why_not_forums(self, subject: Subject) -> str:
        """Empty if the subject seems as wide as a forum.

        The words of a forum's whole subject are common in it, and scattered over its posts. Those
        of a narrower one are rare there, or else gather in the same few posts.
        """
        uses = (self._rows[:, self.seeds(subject) > 0] > 0).toarray()
        names, forums = np.unique([post.forum for post in self.posts], return_inverse=True)
        sizes, hits = np.bincount(forums), np.bincount(forums, uses.any(axis=1)) * (names != "")
        shares = (hits - np.sqrt(hits)) / sizes  # Less what a small forum may owe to chance.
        leader = shares.argmax()
        if shares[leader] < (_COMMON if uses.shape[1] > 1 else _COMMON_ALONE):
            return "its words are common in no forum"
        counts = np.array([np.bincount(forums, column) for column in uses.T]) * (names != "")
        if _is_narrowed((counts - np.sqrt(counts)) / sizes, leader):
            return f"only one of its words is common in {names[leader]}, and the rest narrow it"
        inside = shares[forums] >= shares[leader] / 2
        if (
            _togetherness(uses[inside], np.diff(self._rows.indptr)[inside], forums[inside])
            > _TOGETHER
        ):
            return f"its words gather in a part of {names[leader]}, the forum that uses them most"
        return ""

    def learn(
        self, subject: Subject, sides: dict[str, Side], reason: str
    ) -> tuple[Detector, Choice]:
        """No post is taken as right from the forums that have `sides`."""
        seeds, named = self.seeds(subject), set(map(forum_key, sides))
        eligible = np.array([forum_key(post.forum) not in named for post in self.posts], bool)
        lacking = self._lacking(subject, seeds, eligible)
        scorer = self._blank.plus(feedback.learn_from_seeds(self._space, seeds, eligible))
        answers = dict.fromkeys(map(post_key, subject.examples), True)
        scorer = replace(scorer, seeds=self.seed_words(subject), answers=answers)
        pulls = scorer.weights / np.sqrt(scorer.masses) * (self._usual > 0)
        telling = [term for term in np.argsort(-pulls)[:_WORDS_TOLD] if pulls[term] > 0]
        choice = Choice(
            subject.name,
            list(subject.topics),
            [Placed(forum, side, 0) for forum, side in sides.items()],
            by="posts",
            reason=reason,
            words=self.lexicon.spellings()[telling].tolist(),
            matching=float(np.mean(scorer.odds(self._found)[: self.sampled] > 0)),
            lacking=lacking,
        )
        return Detector.of(subject.name, self.lexicon, scorer), choice

    def _lacking(self, subject: Subject, seeds: NDArray[Any], eligible: NDArray[Any]) -> list[str]:
        """The subject's words that no eligible post uses. Refuses if too little is left."""
        used = eligible @ self._rows > 0
        found = self.lexicon.find([subject.about])
        missing: list[str] = self.lexicon.words[found.words[~used[found.terms]]].tolist()
        if not seeds.any():
            raise AskanceError(
                "The examples share no telling word with the posts. Are they in the same language?"
                if subject.examples
                else f"{subject.about!r} has only words too common to tell posts apart."
            )
        if missing:
            known = self.lexicon.words[used[self.lexicon.terms]].tolist()
            near = [like for word in missing for like in get_close_matches(word, known, 1, 0.8)]
            message = f"The posts lack {', '.join(map(repr, missing))}."
            message += f" Did you mean {', '.join(near)}?" * bool(near)
            if not used[seeds > 0].any():
                raise AskanceError(
                    f"{message} `askance sift explore` shows the words that they have."
                )
            warnings.warn(message, AskanceWarning, stacklevel=2)
        if len(self.posts) < 2:
            raise AskanceError("One post is too few to learn from. Add posts about other things.")
        return missing


def _is_narrowed(shares: NDArray[Any], leader: np.intp) -> bool:
    """Whether one word names the `leader` and the others a part of it, as in "beer glass".

    `shares` is words by forums. Three words that each lead in another forum span those forums.
    """
    commonest = shares[:, leader].argmax()
    others = np.delete(shares, commonest, axis=0).max(axis=1).sum()
    spanned = set(shares.argmax(axis=1)[shares.any(axis=1)])
    return bool(
        shares[commonest, leader] >= _NAMING and 0 < others < _NARROWING and len(spanned) < 3
    )


def _togetherness(uses: NDArray[np.bool_], lengths: NDArray[Any], forums: NDArray[Any]) -> float:
    """How many times as often two of the words meet in a post as they would by chance, given its
    forum and its length. Each pair counts the same, however common its words."""
    groups = np.unique(forums * 64 + np.log2(lengths + 1).astype(int), return_inverse=True)[1]
    totals = np.column_stack([np.bincount(groups, column) for column in uses.T])
    expected = (totals.T / np.bincount(groups)) @ totals
    pairs = np.triu_indices(uses.shape[1], 1)
    met = (uses.T.astype(float) @ uses)[pairs]
    lifts = (met + _CHANCE_MEETINGS) / (expected[pairs] + _CHANCE_MEETINGS)
    return float(np.exp(np.log(lifts).mean())) if len(lifts) else 1.0


def posts_using(words: str, posts: Iterable[Post], language: str | None, size: int) -> list[Post]:
    """For each word, a sample of the posts that seem to use it, in any inflection."""
    written = split(words)
    starts = {
        _start_of(word, stem or word)
        for word, stem in zip(written, TextRules(language).stems(written), strict=True)
        if stem or word.isdigit()
    }
    searches = {start: re.compile(rf"(?<![a-z0-9]){re.escape(start)}") for start in sorted(starts)}
    samples = {start: Sample(max(1, size // len(starts))) for start in searches}
    for post in posts:
        text = clipped(post.document).lower()
        for start, search in searches.items():
            if (place := text.find(start)) >= 0 and search.search(text, place):
                samples[start].add(post.forum, post.document)
    return [post for sample in samples.values() for post in sample.posts()]


def _start_of(word: str, stem: str) -> str:
    """What its inflections begin with. "Policy" and "policies" have the stem "polici"."""
    shared = stem if stem == word else stem.removesuffix("i")
    return shared if word.startswith(shared) else word


def merged(*groups: Iterable[Post]) -> list[Post]:
    """Without repeats, and with one spelling of each forum."""
    names: dict[str, str] = {}
    pairs = dict.fromkeys(
        (post.text, names.setdefault(forum_key(post.forum), post.forum))
        for group in groups
        for post in group
    )
    return [Post(text=text, forum=forum) for text, forum in pairs]

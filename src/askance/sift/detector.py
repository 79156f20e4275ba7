"""The default detector: for each subject, a table with a weight for each term."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from askance.errors import AskanceError
from askance.files.models import Stored
from askance.sift.base import BaseDetector, Labels, Scores, strongest
from askance.sift.lexicon import MOST_COUNTED, USE, Found, Lexicon
from askance.sift.sampling import clipped
from askance.store.jit import hot
from askance.text.tfidf import idf_of, unit_rows

if TYPE_CHECKING:  # Scoring need not wait for SciPy.
    from scipy.sparse import csr_array

    from askance.sift.learning import LinearModel

Vector = NDArray[np.float64]
_BY_COUNT, _ONCE = np.log1p(np.arange(MOST_COUNTED + 1) / USE), np.ones(MOST_COUNTED + 1)
MOST_ANSWERS = 3000  # At a time. Their cost grows as the cube.
_ANSWERED = 50  # What an answer adds to its own post's log-odds, or takes from them.


@dataclass(frozen=True)
class Scorer:
    """A text's log-odds are its terms' summed weights over the root of their summed masses."""

    weights: Vector
    masses: Vector  # The square of each term's idf.
    bias: float = 0.0
    padding: float = 0.0  # Added to the masses, so that a word or two cannot make a sure score.
    seeds: Sequence[str] = ()  # The words that the subject was given by.
    answers: dict[str, bool] = field(default_factory=dict)  # By `post_key`.
    is_plain: bool = False  # As in the first files: a term counts once, and scores are logistic.

    @property
    def strengths(self) -> Vector:
        """How much a term says, by its count."""
        return _ONCE if self.is_plain else _BY_COUNT

    @classmethod
    def blank(cls, found: Found, term_count: int) -> Self:
        """With no weights yet, and the masses that suit the texts `found`."""
        idf = idf_of(np.bincount(found.terms, minlength=term_count), len(found.offsets) - 1)
        return cls(np.zeros(term_count), idf**2)

    def padded(self, found: Found) -> Self:
        """By the usual text's mass. That ranks better, but suits only texts of a like length."""
        masses = np.bincount(
            found.rows, self.masses[found.terms] * self.strengths[found.counts] ** 2
        )
        return replace(self, padding=float(np.median(masses[masses > 0])) if len(masses) else 0.0)

    def rows(self, found: Found) -> "csr_array":
        """The texts as the tf-idf vectors that a model is learned from."""
        from scipy.sparse import csr_array

        values = np.sqrt(self.masses)[found.terms] * self.strengths[found.counts]
        shape = len(found.offsets) - 1, len(self.masses)
        rows = csr_array((values, found.terms, found.offsets), shape, copy=True)
        rows.eliminate_zeros()
        return unit_rows(rows, self.padding)

    def plus(self, model: "LinearModel") -> Self:
        """With the log-odds that `model` gives to `rows` added to its own."""
        weights = self.weights + model.weights * np.sqrt(self.masses)
        return replace(self, weights=weights, bias=self.bias + float(model.bias))

    def odds(self, found: Found) -> Vector:
        """Minus infinity for a text with no known term."""
        odds = np.empty(len(found.offsets) - 1)
        terms, _, counts, offsets = found
        _weigh(
            terms, counts, offsets, self.strengths, self.weights, self.masses, self.padding, odds
        )
        return odds + self.bias

    def scores(self, found: Found, texts: Sequence[str]) -> Vector:
        odds = self.odds(found) + self.answered(texts)
        # A logistic curve alone would round every sure post to 1, and leave them in no order.
        return np.asarray(np.exp(-np.logaddexp(0, -(odds if self.is_plain else np.arcsinh(odds)))))

    def answered(self, texts: Sequence[str]) -> Vector:
        """What answers add to the log-odds of the very posts that they were given on."""
        shifts = np.zeros(len(texts))
        lengths = {int(key.partition(":")[0]) for key in self.answers}
        for row, text in enumerate(map(clipped, texts) if lengths else ()):
            if len(text) in lengths and (key := post_key(text)) in self.answers:
                shifts[row] = _ANSWERED if self.answers[key] else -_ANSWERED
        return shifts


def post_key(text: str) -> str:
    """Its length, which spares most posts from being hashed, and its hash."""
    text = clipped(text)
    return f"{len(text)}:{blake2b(text.encode(errors='replace'), digest_size=8).hexdigest()}"


class Detector(BaseDetector):
    """Reads a text once, for all of its subjects."""

    lexicon_: Lexicon
    scorers_: list[Scorer]

    def fit(
        self,
        texts: Sequence[str],
        labels: Labels,
        *,
        forums: Sequence[str] | None = None,
        target: Sequence[str] | None = None,
        language: str | None = "english",
    ) -> Self:
        """`target` holds unlabelled texts from the source that the detector is meant for."""
        from askance.sift.learning import learn

        table = self._take_labels(len(texts), labels, forums)
        everything = [*texts, *([] if target is None else target)]
        self.lexicon_, self.scorers_ = Lexicon.of(everything, language), []
        found = self.lexicon_.find(everything)
        blank = Scorer.blank(found, self.lexicon_.term_count)
        rows = blank.rows(found)
        has_words = np.diff(rows.indptr) > 0
        unlabelled = rows[len(texts) + np.flatnonzero(has_words[len(texts) :])]
        table[:, ~has_words[: len(texts)]] = -1
        self._require_both_sides(table, "with words")
        names = np.array([""] * len(texts) if forums is None else forums, str)
        for row in table:
            kept = np.flatnonzero(row >= 0)
            numbers = np.unique(names[kept], return_inverse=True)[1]
            self.scorers_.append(blank.plus(learn(rows[kept], row[kept], numbers, unlabelled)))
        return self

    @classmethod
    def of(cls, subject: str, lexicon: Lexicon, scorer: Scorer) -> Self:
        """For one subject, learned without forums."""
        detector = cls()
        detector.subjects_, detector.forums_ = (
            [subject],
            {subject: {"in": [], "out": [], "mixed": []}},
        )
        detector.lexicon_, detector.scorers_ = lexicon, [scorer]
        return detector

    @classmethod
    def joined(cls, parts: Sequence["Detector"], order: list[str], language: str | None) -> Self:
        """One detector for all the subjects of `parts`, in that `order`."""
        detector, scorers = cls(), {}
        lexicon = Lexicon.of((), language, " ".join(w for p in parts for w in p.lexicon_.words))
        for part in parts:
            found = lexicon.find(part.lexicon_.words.tolist())
            old = part.lexicon_.terms[found.rows]
            for subject, scorer in zip(part.subjects_, part.scorers_, strict=True):
                weights, masses = np.zeros((2, lexicon.term_count))
                weights[found.terms], masses[found.terms] = scorer.weights[old], scorer.masses[old]
                scorers[subject] = replace(scorer, weights=weights, masses=masses)
        detector.subjects_, detector.lexicon_ = order, lexicon
        detector.scorers_ = [scorers[subject] for subject in order]
        detector.forums_ = {name: sides for part in parts for name, sides in part.forums_.items()}
        return detector

    def taught(self, answers: Mapping[str, bool], subject_index: int = 0) -> Self:
        """A copy that has learned whether each of these texts is about the subject.

        It also remembers the texts' hashes, so that it never gets those very posts wrong.
        """
        from askance.sift.feedback import learn_from_answers

        scorer, other = self.scorers_[subject_index], copy(self)
        new = {
            clipped(text): bool(answer)
            for text, answer in answers.items()
            if scorer.answers.get(post_key(text)) != answer
        }
        if len(new) > MOST_ANSWERS:
            raise AskanceError(f"Over {MOST_ANSWERS:,} answers are labels: use `Detector.fit`.")
        found = self.lexicon_.find(list(new))
        if (known := np.isfinite(odds := scorer.odds(found))).any():
            change = learn_from_answers(
                scorer.rows(found)[known],
                odds[known],
                np.array(list(new.values()))[known],
                self.lexicon_.find([" ".join(scorer.seeds)]).terms,
            )
            scorer = scorer.plus(change)
        remembered = scorer.answers | {post_key(text): answer for text, answer in new.items()}
        other.scorers_ = list(self.scorers_)
        other.scorers_[subject_index] = replace(scorer, answers=remembered)
        return other

    def scores(self, texts: Sequence[str]) -> Scores:
        found = self.lexicon_.find(texts)
        return np.column_stack([scorer.scores(found, texts) for scorer in self.scorers_])

    def words(self, texts: Sequence[str], subject_index: int = 0) -> list[list[str]]:
        found, scorer = self.lexicon_.find(texts), self.scorers_[subject_index]
        pulls = scorer.weights.take(found.terms) * scorer.strengths.take(found.counts)
        return strongest(self.lexicon_.words, found.words, pulls, found.offsets)

    def to_stored(self) -> Stored:
        arrays: dict[str, NDArray[Any]] = {
            "words": np.frombuffer(" ".join(self.lexicon_.words).encode(), np.uint8),
            "terms": self.lexicon_.terms,
            "weights": np.array([scorer.weights for scorer in self.scorers_]),
            "masses": np.array([scorer.masses for scorer in self.scorers_]),
            "biases": np.array([scorer.bias for scorer in self.scorers_]),
        }
        scorers = [
            {name: getattr(scorer, name) for name in ("padding", "seeds", "answers", "is_plain")}
            for scorer in self.scorers_
        ]
        return Stored({"scorers": scorers}, arrays)

    def restore(self, stored: Stored) -> None:
        """The first layout has no `scorers`, and one row of masses for all subjects."""
        settings, arrays = stored
        words, terms = arrays["words"].tobytes().decode().split(" "), arrays["terms"]
        weights, biases = arrays["weights"].astype(float), arrays["biases"].astype(float)
        masses = np.broadcast_to(arrays["masses"], weights.shape).astype(float, "C")
        # The kernels trust their indices, so a file that is wrong must not reach them.
        if not (
            terms.shape == (len(words),)
            and weights.shape == (len(self.subjects_), weights.shape[-1])
            and np.array_equal(np.unique(terms), np.arange(weights.shape[1]))
            and biases.shape == (len(self.subjects_),)
            and all(np.isfinite(each).all() for each in (weights, masses, biases))
            and (masses >= 0).all()
        ):
            raise ValueError("its arrays do not fit together")
        others = settings.get("scorers", [{"is_plain": True}] * len(biases))
        self.scorers_ = [
            Scorer(*row, **other)
            for *row, other in zip(weights, masses, biases, others, strict=True)
        ]
        self.lexicon_ = Lexicon(words, terms)
        for scorer in self.scorers_:
            if not 0 <= scorer.padding < np.inf:
                raise ValueError("its padding is out of range")
            scorer.answered([])  # Which reads each key.


@hot
def _weigh(
    terms: Any,
    counts: Any,
    offsets: Any,
    strengths: Any,
    weights: Any,
    masses: Any,
    padding: float,
    odds: Any,
) -> None:
    for row in range(len(odds)):
        weight = mass = 0.0
        for at in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            term, strength = np.uint32(terms[at]), strengths[np.uint32(counts[at])]
            weight += weights[term] * strength
            mass += masses[term] * strength * strength
        odds[row] = weight / np.sqrt(mass + padding) if mass else -np.inf

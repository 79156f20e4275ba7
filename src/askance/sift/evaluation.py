"""The error of detectors in each forum (Miniter's Figures 3 to 5)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from askance.errors import AskanceError
from askance.files.batches import batched
from askance.files.posts import Post
from askance.sift.base import BaseDetector
from askance.sift.intervals import Rate, mean_of, wilson
from askance.sift.sampling import forum_key
from askance.sift.truth import NO_FORUM, Truth

_BATCH = 1000
_HELD_OUT = "Each model was trained afresh on 80% of the posts, and tested on the rest."
_ORDER = {"in": 0, "out": 1}


class SubjectDetector(NamedTuple):
    """A fitted detector, and which of its subjects is judged."""

    model: BaseDetector
    subject: str

    @classmethod
    def of(cls, model: BaseDetector, subject: str | None = None) -> "SubjectDetector":
        subjects = list(model.subjects_)
        if subject in subjects:
            return cls(model, str(subject))
        if subject is None and len(subjects) == 1:
            return cls(model, subjects[0])
        raise AskanceError(
            f"Name one of the model's subjects with --subject: {', '.join(subjects)}."
        )

    @property
    def forums(self) -> Mapping[str, Sequence[str]]:
        return dict(self.model.forums_.get(self.subject, {}))

    def matches(self, texts: Sequence[str]) -> list[bool]:
        column = list(self.model.subjects_).index(self.subject)
        return list(self.model.matches(self.model.scores(texts))[:, column].tolist())


@dataclass(frozen=True)
class ForumResult:
    forum: str
    side: str
    """`in` and `out` have an error; `near`, `mixed` and the empty side have no truth."""
    posts: int
    matches: int

    @property
    def errors(self) -> int | None:
        return {"in": self.posts - self.matches, "out": self.matches}.get(self.side)

    @property
    def error(self) -> Rate | None:
        return None if self.errors is None else wilson(self.errors, self.posts)

    @property
    def match_rate(self) -> Rate:
        return wilson(self.matches, self.posts)


@dataclass(frozen=True)
class Score:
    """One model's results. A rate is None if no post is on a side that it needs."""

    forums: list[ForumResult]

    def error_on(self, *sides: str) -> Rate | None:
        rows = [row for row in self.forums if row.side in sides]
        posts = sum(row.posts for row in rows)
        return wilson(sum(row.errors or 0 for row in rows), posts) if posts else None

    @property
    def balanced_error(self) -> Rate | None:
        missed, false = self.error_on("in"), self.error_on("out")
        return mean_of([missed, false]) if missed and false else None


@dataclass(frozen=True)
class Evaluation:
    scores: dict[str, Score]
    """By model. All list the same forums in the same order."""
    truth: str
    notes: list[str]


def long_enough(posts: Iterable[Post], words: int) -> Iterator[Post]:
    return (post for post in posts if not words or len(post.document.split(None, words)) >= words)


def judged(
    detectors: Iterable[SubjectDetector], posts: Iterable[Post]
) -> Iterator[tuple[Post, tuple[bool, ...]]]:
    """Each post with any text, and whether each detector matches it."""
    usable, detectors = (post for post in posts if post.has_text), list(detectors)
    for batch in batched(usable, _BATCH):
        texts = [post.document for post in batch]
        verdicts = zip(*(each.matches(texts) for each in detectors), strict=True)
        yield from zip(batch, verdicts, strict=True)


def evaluate(
    detectors: Mapping[str, SubjectDetector],
    posts: Iterable[Post],
    truth: Truth,
    *,
    held_out: bool = False,
) -> Evaluation:
    """Judge every model on the same posts by the same truth, in one pass."""
    tallies: Counter[tuple[str, str, tuple[bool, ...]]] = Counter()
    spelling: dict[str, str] = {}
    for post, verdicts in judged(detectors.values(), posts):
        forum = spelling.setdefault(forum_key(post.forum), post.forum or NO_FORUM)
        tallies[forum, truth.mark(post), verdicts] += 1
    if not tallies:
        raise AskanceError("There are no posts to evaluate on.")
    sides, source = truth.settle({(forum, mark) for forum, mark, _ in tallies})
    rows: dict[tuple[str, str], Counter[tuple[bool, ...]]] = defaultdict(Counter)
    for (forum, mark, verdicts), count in tallies.items():
        rows[forum, sides[forum, mark]][verdicts] += count
    order = sorted(rows, key=lambda row: (_ORDER.get(row[1], 2), row[0].casefold(), row[1]))
    scores = {
        name: Score(
            [
                ForumResult(*row, rows[row].total(), sum(n for v, n in rows[row].items() if v[at]))
                for row in order
            ]
        )
        for at, name in enumerate(detectors)
    }
    notes = [_HELD_OUT] if held_out else list(_overlaps(detectors, spelling))
    if absent := truth.absent(spelling):
        notes.append(f"No post is from {_some(absent)}. Check the spelling.")
    if lacking := [side for side in _ORDER if side not in sides.values()]:
        notes.append(
            f"There is no balanced error, since no post is known to be {' or '.join(lacking)}. "
            "Name forums with --in and --not."
        )
    return Evaluation(scores, source, notes)


def _overlaps(detectors: Mapping[str, SubjectDetector], seen: Mapping[str, str]) -> Iterator[str]:
    trained = {
        forum_key(forum)
        for each in detectors.values()
        for side in _ORDER
        for forum in each.forums.get(side, ())
    }
    if shared := sorted(seen[key] for key in trained & seen.keys()):
        yield (
            f"Training used forums of the same name ({_some(shared)}). If these are the posts "
            "that it saw, the errors are too low: use other posts, or --held-out."
        )


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:4]) + (f" and {len(names) - 4:,} more" if len(names) > 4 else "")

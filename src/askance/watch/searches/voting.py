"""Platt's steps 3 to 5: select some of a search's results, vote, and excuse related categories."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self, get_args

import numpy as np
from numpy.typing import NDArray

from askance.errors import AskanceError
from askance.watch.judgement import BANDS, Judgement
from askance.watch.searches.retrieval import DEPTH
from askance.watch.searches.taxonomy import Taxonomy, siblings

Selection = Literal["top", "largest", "least-ambiguous"]
SELECTIONS: tuple[Selection, ...] = get_args(Selection)
_SEGMENT_CATEGORIES = 3
_LEAST_OFF = BANDS[2]
_MOST_ON = _LEAST_OFF - 0.0001


@dataclass(frozen=True)
class Voting:
    """The choices in Platt's method. The defaults are the paper's baseline."""

    selection: Selection = "top"
    depth: int = DEPTH  # The paper's d: how many of the top 100 results to select.
    siblings: bool = False
    relations: bool = False

    def __post_init__(self) -> None:
        if self.selection not in SELECTIONS:
            raise AskanceError(f"The selection must be one of {', '.join(SELECTIONS)}.")
        if not 1 <= self.depth <= DEPTH:
            raise AskanceError(f"The depth must be from 1 to {DEPTH}, not {self.depth}.")


class Ballots(NamedTuple):
    """Documents as the vote sees them, a row for each."""

    classes: NDArray[Any]  # Its `likeliest` categories.
    keywords: NDArray[Any]  # How many it has.


class Vote(NamedTuple):
    winner: int
    counts: NDArray[np.intp]  # By category.


class Relations(NamedTuple):
    siblings: Mapping[str, Sequence[str]]
    related: Mapping[str, str]

    @classmethod
    def of(cls, categories: Sequence[str], taxonomy: Taxonomy, related: NDArray[Any]) -> Self:
        pairs = zip(categories, related, strict=True)
        named = {category: categories[other] for category, other in pairs if other >= 0}
        return cls(siblings(taxonomy, categories), named)

    def excuse(self, category: str, allowed: Collection[str], voting: Voting) -> str | None:
        """Why a category outside the profile counts as on-topic, if it does."""
        if voting.siblings:
            for sibling in self.siblings.get(category, ()):
                if sibling in allowed:
                    return f"{category} is a sibling of {sibling}, which is in the profile."
        if voting.relations and (other := self.related.get(category)) in allowed:
            return f"{category} is often mistaken for {other}, which is in the profile."
        return None


def likeliest(probabilities: NDArray[Any]) -> NDArray[np.intp]:
    """Each document's three likeliest categories, in order: all that the vote needs of them."""
    return np.argsort(-probabilities, axis=1, kind="stable")[:, :_SEGMENT_CATEGORIES]


def select(classes: NDArray[Any], keywords: NDArray[Any], voting: Voting) -> NDArray[np.intp]:
    """The places of the results that vote, given each one's `likeliest` and count of keywords.

    A segment holds the results with the same three categories, in any order. Whole segments are
    taken until there are enough results; between equals, that with the best-ranked result.
    """
    if voting.selection == "top" or len(classes) <= voting.depth:
        return np.arange(min(len(classes), voting.depth))
    names = np.sort(classes) @ (int(classes.max()) + 1) ** np.arange(classes.shape[1])
    _, first, segments, sizes = np.unique(
        names, return_index=True, return_inverse=True, return_counts=True
    )
    merits = sizes if voting.selection == "largest" else np.bincount(segments, keywords) / sizes
    order = np.lexsort((first, -merits))
    is_taken = np.empty(len(sizes), bool)
    is_taken[order] = sizes[order].cumsum() - sizes[order] < voting.depth
    return np.flatnonzero(is_taken[segments])


def vote(classes: NDArray[Any], keywords: NDArray[Any], voting: Voting) -> Vote:
    """The commonest category of the selected results; between equals, the best-ranked one's."""
    ballots = classes[select(classes, keywords, voting), 0]
    counts = np.bincount(ballots)
    return Vote(int(ballots[counts[ballots].argmax()]), counts)


def verdict(
    ballots: Ballots,
    outside: float,
    categories: Sequence[str],
    allowed: Collection[str],
    relations: Relations,
    voting: Voting,
) -> Judgement:
    """The vote decides the side, and the calibrated probability `outside` the level within it."""
    if not len(ballots.classes):
        return Judgement.undetermined("It has no result to vote on.")
    result = vote(*ballots, voting)
    winner = categories[result.winner]
    tally = f"{result.counts[result.winner]} of {result.counts.sum()} selected results are about"
    if winner in allowed:
        return Judgement.of(min(outside, _MOST_ON), [f"{tally} {winner}, in the profile."])
    reason = f"{tally} {winner}, outside the profile."
    if excuse := relations.excuse(winner, allowed, voting):
        return Judgement.of(min(outside, _MOST_ON), [reason, excuse], winner)
    return Judgement.of(max(outside, _LEAST_OFF), [reason], winner)

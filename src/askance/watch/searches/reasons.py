"""What was read in an event, and the judgement that follows from it, in a reviewer's words."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from askance.watch.judgement import Judgement
from askance.watch.searches.voting import Ballots

_NAMED, _WORTH_NAMING = 3, 0.05


class Reading(NamedTuple):
    """An event, apart from any profile."""

    probabilities: NDArray[np.float64]  # By category.
    words: Sequence[str]  # Those that speak most for the likeliest one.
    hits: NDArray[np.float64]  # How many of the results each one has.
    doubt: str = ""  # Why there is no evidence, if there is none.
    note: str = ""
    ballots: Ballots | None = None  # A search's results, if they are to vote.
    is_held: bool = True  # Whether the organisation holds documents on it.


def judgement(reading: Reading, inside: NDArray[Any], names: Sequence[str]) -> Judgement:
    if reading.doubt:
        return Judgement.undetermined(f"{reading.doubt} {reading.note}".strip())
    chances = reading.probabilities
    order = np.argsort(-chances, kind="stable").tolist()
    likeliest = [
        f"{names[number]} ({_percent(chances[number])}, "
        f"{'in' if inside[number] else 'outside'} the profile)"
        for number in order[:_NAMED]
        if number == order[0] or chances[number] >= _WORTH_NAMING
    ]
    reasons = [f"Most likely about {', or '.join(likeliest)}."]
    if reading.words:
        reasons.append(f"Words that point to {names[order[0]]}: {', '.join(reading.words)}.")
    if count := round(reading.hits.sum()):
        outside, commonest = round(reading.hits[~inside].sum()), names[int(reading.hits.argmax())]
        reasons.append(
            f"Results outside the profile: {outside} of {count}. The commonest is {commonest}."
        )
    reasons += [reading.note] * bool(reading.note)
    subject = next((names[number] for number in order if not inside[number]), "")
    return Judgement.of(float(chances[~inside].sum()), reasons, subject)


def _percent(share: float) -> str:
    return "over 99%" if share > 0.99 else f"{share:.0%}"

"""Running the sampler until the model settles."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from askance.errors import AskanceError
from askance.topics import annealing
from askance.topics.likelihood import Likelihood
from askance.topics.sampling.sampler import Sampler
from askance.topics.sampling.tables import EXCLUDED
from askance.topics.state import State

MAX_SWEEPS = 2_000
_FEWEST_TO_OPTIMISE = 100  # Tokens a topic. With fewer, the priors would empty some topics.
_TOLERANCE = 0.005  # Nats a token, from one window to the next.


class _Pace(NamedTuple):
    """In sweeps."""

    check_every: int
    burn_in: int  # Before the priors are first optimised.
    window: int


_USUAL = _Pace(check_every=10, burn_in=50, window=50)
# After a refined start. It can cost a little held-out likelihood, so a corpus that is quick to
# sample goes without.
_BRISK = _Pace(check_every=5, burn_in=5, window=15)
_BRISK_FROM = 400_000  # Tokens.


class Progress(NamedTuple):
    sweep: int  # In this run.
    sweeps: int | None  # None when running until settled.
    log_likelihood: float | None  # Per token, at the last check.


class Schedule(NamedTuple):
    sweeps: int | None = None
    optimise_alpha: bool = True
    optimise_beta: bool = True
    threads: int | None = None
    on_sweep: Callable[[Progress], None] | None = None


def train(state: State, schedule: Schedule) -> None:
    """Sample in place. After an interruption the state is whole, and can be trained further."""
    priors = state.priors
    scores: list[float] = []
    state.settled = False
    if (state.assignments == EXCLUDED).all():
        raise AskanceError("No words are left to model: the guidance rules them all out.")
    limit = schedule.sweeps or MAX_SWEEPS
    # A random start lets labels and seeds claim their topics. Otherwise the first sweep draws
    # each token from the topics so far, which spares it a document spread over hundreds.
    scatter = not state.sweeps and priors.is_guided()
    can_optimise = len(state.corpus.words) >= _FEWEST_TO_OPTIMISE * len(state.ids)
    pace = _USUAL
    if not state.sweeps and annealing.is_needed(state):
        annealing.initialise(state, schedule.sweeps, schedule.threads)
        is_free = can_optimise and schedule.optimise_alpha and not (scatter or schedule.sweeps)
        if is_free and len(state.corpus.words) >= _BRISK_FROM:
            annealing.refine(state, schedule.optimise_beta, schedule.threads)
            pace = _BRISK
        scatter = False
    tokens = state.corpus, state.assignments
    with Sampler(*tokens, priors, state.seed, threads=schedule.threads, scatter=scatter) as sampler:
        for sweep in range(1, limit + 1):
            sampler.sweep(state.sweeps + 1)
            state.sweeps += 1
            if sweep % pace.check_every == 0 or sweep == limit:
                likelihood = Likelihood(*tokens, sampler.word_counts, priors)
                if can_optimise and state.sweeps >= min(pace.burn_in, limit / 2):
                    if schedule.optimise_alpha:
                        likelihood.optimise_alpha()
                    if schedule.optimise_beta:
                        likelihood.optimise_beta()
                    sampler.refresh_priors()
                scores.append(likelihood.per_token())
                state.history.append((state.sweeps, scores[-1]))
                state.settled = has_settled(scores, pace)
            if schedule.on_sweep:
                schedule.on_sweep(Progress(sweep, schedule.sweeps, scores[-1] if scores else None))
            if state.settled and schedule.sweeps is None:
                break


def has_settled(scores: list[float], pace: _Pace) -> bool:
    """Whether the latest window of scores is hardly better than the one before."""
    checks = pace.window // pace.check_every
    recent, earlier = scores[-checks:], scores[-2 * checks : -checks]
    return len(earlier) == checks and bool(np.mean(recent) - np.mean(earlier) < _TOLERANCE)


def log_likelihood(state: State) -> float:
    """log p(words, topics) for each token."""
    return Likelihood(
        state.corpus, state.assignments, state.word_counts(), state.priors
    ).per_token()

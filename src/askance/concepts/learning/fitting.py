"""From documents, labels and seeds to a concept model."""

import warnings
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from askance.concepts.embeddings import Embedder
from askance.concepts.learning.detector import fit_scorer
from askance.concepts.learning.knowledge import FEW, Knowledge, TopicAnswer
from askance.concepts.learning.loop import ConceptLoop
from askance.concepts.learning.round import Round
from askance.concepts.model import ConceptModel, Reading
from askance.concepts.phrases.lexicon import Lexicon, built_in_lexicon, entries_of, seeded
from askance.concepts.phrases.reader import PhraseReader
from askance.concepts.terms import Terms
from askance.errors import AskanceError, AskanceWarning
from askance.estimators import keeping_earlier_fit
from askance.files.batches import batched

Labels = Sequence[Collection[str] | None]
MOST_UNLABELLED, MOST_CONCEPTS = 30_000, 2_000
_RELIABLE = 0.85  # Precision.
_BATCH = 1_000


class Fitted(NamedTuple):
    model: ConceptModel
    loop: ConceptLoop
    f1: dict[str, float]  # Cross-validated, for the concepts with enough labels.

    def summary(self) -> list[dict[str, Any]]:
        """A row for each concept, which pandas takes. A held concept has no threshold."""
        known, words = self.loop.last.known, self.loop.concept_words(6)
        return [
            {
                "concept": name,
                "labelled": int(known.truth[:, column].sum()),
                "seeded": int(known.hints[:, column].sum()) if known.hints is not None else 0,
                "f1": self.f1.get(name),
                "threshold": None
                if known.exclusive or self.loop.last.is_held[column]
                else float(self.model.scorer.thresholds[column]),
                "words": words[name],
            }
            for column, name in enumerate(known.concepts)
        ]


class Study(NamedTuple):
    """Documents, read once for the concepts that are asked of them."""

    texts: Sequence[str]
    terms: Terms
    known: Knowledge
    lexicons: Sequence[Lexicon]
    decisive: Collection[str]


def fit_concepts(
    texts: Sequence[str],
    labels: Labels | None = None,
    lexicons: Sequence[Lexicon] = (),
    *,
    answers: Sequence[TopicAnswer] = (),
    claims: bool = False,
    embedder: Embedder | None = None,
    loop: ConceptLoop | None = None,
    on_round: Callable[[Round], None] = lambda _: None,
) -> Fitted:
    """Each item of `labels` is a text's concepts, or None if nobody has labelled it.

    `lexicons` give concepts their seeds or phrases. With `claims`, a concept counts only where it
    is asserted, and not where it is asked about.
    """
    loop = loop or ConceptLoop()
    labels = [None] * len(texts) if labels is None else labels
    texts, labels = list(texts), list(labels)
    if len(labels) != len(texts):
        raise AskanceError(f"There are {len(texts):,} documents and {len(labels):,} labels.")
    rows = enough_rows(labels, loop.seed)
    texts, labels = [texts[row] for row in rows], [labels[row] for row in rows]
    texts, terms, known, lexicons, decisive = study(texts, labels, lexicons, answers, claims)
    _check_enough_is_known(known)
    with keeping_earlier_fit(loop):
        last = loop.fit(texts, known, on_round).last
        scorer, f1 = fit_scorer(texts, terms, last, embedder, loop.seed)
    for column in np.flatnonzero(last.is_held & known.is_taught).tolist():
        warnings.warn(_why_held(last, column), AskanceWarning, stacklevel=2)
        decisive = {*decisive, known.concepts[column]}
    model = ConceptModel(lexicons, scorer, known.claims, known.exclusive, decisive, embedder)
    return Fitted(model, loop, f1)


def _why_held(last: Round, column: int) -> str:
    examples, guesses = last.known.examples[:, column].sum(), last.guesses[:, column].sum()
    danger = f"Learning from them would take in {guesses:,}, most likely on another subject"
    if last.has_few_hints[column]:
        danger = "From so few, learning would drift to another subject"
    return (
        f"Only {examples:,} of {len(last.shares):,} documents have a label or seed of: "
        f"{last.known.concepts[column]}. {danger}, so only its seeds will find it. "
        "Add seeds, or label some documents."
    )


def _check_enough_is_known(known: Knowledge) -> None:
    if untaught := ", ".join(compress(known.concepts, ~known.is_taught)):
        if not (known.is_taught.any() or known.examples.any()):
            raise AskanceError(
                f"No document has a label or seed of: {untaught}. "
                "Give seeds that the documents use, or label some."
            )
        message = f"Too few documents have a label or seed of: {untaught}. Only seeds will find it."
        warnings.warn(message, AskanceWarning, stacklevel=3)
    if known.truth.all():
        raise AskanceError("Every document has every concept. Add others, or label some `none`.")


def study(
    texts: Sequence[str],
    labels: Labels,
    lexicons: Sequence[Lexicon],
    answers: Sequence[TopicAnswer] = (),
    claims: bool = False,
) -> Study:
    """If the concepts are mostly built-in ones, they take the built-in phrases. A concept with no
    seeds or phrases is its own seed."""
    texts = [text if isinstance(text, str) else "" for text in texts]  # None and NaN are missing.
    labels = [each if each is None else _names(each) for each in labels]
    named = {name for each in [*labels, *(one.concepts for one in lexicons)] for name in each or ()}
    named |= {answer.concept for answer in answers if answer.concept}
    built_in = built_in_lexicon(named)
    is_given = any(lexicon.origin == built_in.origin for lexicon in lexicons)
    if not is_given and len(built_in.concepts) >= max(3, len(named) / 2):
        lexicons, claims = [built_in, *lexicons], True
    written = {each.concept.id for each in entries_of(lexicons) if each.phrases or each.exact_seeds}
    if not texts:
        raise AskanceError("There are no documents.")
    if not 1 <= len(named) <= MOST_CONCEPTS:
        raise AskanceError(
            f"From 1 to {MOST_CONCEPTS:,} concepts are needed, by labels or seeds, and there are "
            f"{len(named):,}."
        )
    bare = sorted(named - written)
    lexicons = [*lexicons, seeded({name: [name] for name in bare})]
    phrases, terms, hints = PhraseReader(lexicons), [], []
    for batch in batched(texts, _BATCH):
        reading = Reading(batch, phrases, claims)
        terms.append(reading.terms)
        hints.append(reading.hints)
    seeds: dict[str, list[str]] = {}
    for lexicon in lexicons[:-1]:
        for name, table in lexicon.concepts.items():
            seeds.setdefault(name, []).extend(table.get("seeds", ()))
    known = Knowledge(list(phrases.concepts), labels, seeds, answers, np.vstack(hints), claims)
    return Study(texts, Terms.joined(terms), known, lexicons, _decisive(known, bare))


def _names(labels: Any) -> list[str]:
    is_one = isinstance(labels, str) or not isinstance(labels, Iterable)
    return [str(label) for label in ([labels] if is_one else labels) if label == label]


def _decisive(known: Knowledge, bare: Collection[str]) -> set[str]:
    """Phrases that someone wrote decide, unless labels show them to be often wrong. A mere name
    decides only where there is nothing else."""
    hints = np.asarray(known.hints)[known.labelled]
    right = (hints & known.truth[known.labelled]).sum(axis=0)
    reliable = (right + FEW) / (hints.sum(axis=0) + FEW) >= _RELIABLE
    return {
        name
        for name, is_reliable, examples in zip(
            known.concepts, reliable, known.truth.sum(axis=0), strict=True
        )
        if (not examples if name in bare else is_reliable)
    }


def enough_rows(labels: Labels, seed: int) -> list[int]:
    """Every labelled document, and a sample of the rest."""
    is_open = np.array([each is None for each in labels], bool)
    dropped = np.random.default_rng(seed).permutation(np.flatnonzero(is_open))[MOST_UNLABELLED:]
    return list(np.delete(np.arange(len(labels)), dropped).tolist())

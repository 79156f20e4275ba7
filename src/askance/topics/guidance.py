"""Labels, seeds and constraints, turned into priors."""

import warnings
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from askance.errors import AskanceError, AskanceWarning
from askance.topics.priors import LARGEST, SHARED, SMALLEST, Floats
from askance.topics.sampling.tables import EXCLUDED
from askance.topics.state import State, TopicKey

Label = str | int
Labels = Mapping[Label, float | None]  # Each with the confidence in it, if that is in doubt.
Words = Mapping[TopicKey, Collection[str]]
Seeds = Mapping[TopicKey, Collection[str] | Mapping[str, float]]
Finder = Callable[[Iterable[str]], dict[str, list[int]]]


def read_labels(y: Iterable[Any]) -> list[Labels]:
    """Each item may be a label, several, a mapping from label to confidence, or None."""
    if getattr(y, "ndim", 1) == 2:
        y = y.toarray() if hasattr(y, "toarray") else np.asarray(y)
        # An indicator matrix, whose columns are the labels.
        if y.shape[1] > 1 and y.dtype.kind in "biuf" and np.isin(y, [0, 1]).all():
            return [dict.fromkeys(np.flatnonzero(row).tolist()) for row in y]
    return [_read_labels(item) for item in y]


def _read_labels(item: Any) -> Labels:
    if isinstance(item, Mapping):
        if not all(0 <= confidence <= 1 for confidence in item.values()):
            raise AskanceError(f"A label's confidence lies from 0 to 1, unlike in {item}.")
        return {_plain(label): float(confidence) for label, confidence in item.items()}
    items = item if isinstance(item, Iterable) and not isinstance(item, str) else [item]
    return dict.fromkeys(_plain(label) for label in items if not _is_missing(label))


def _is_missing(label: Any) -> bool:
    return label == "" if isinstance(label, str) else str(label) in ("None", "nan", "<NA>")


def _plain(label: Any) -> Any:
    label = label.item() if isinstance(label, np.generic) else label
    if not isinstance(label, str | int | float):
        raise AskanceError(f"A label must be text or a number, not {type(label).__name__}.")
    return label


def allot_topics(
    labels: Iterable[Labels], wishes: Mapping[Label, int | Sequence[int]], each: int = 1
) -> dict[Label, list[int]]:
    """Topic ids for each label: those wished for, so many, or else `each`."""
    found = {label for item in labels for label in item} | set(wishes)
    wanted = {label: wishes.get(label, each) for label in sorted(found, key=_in_order)}
    taken = {id for ids in wanted.values() if not isinstance(ids, int) for id in ids}
    if not all(wanted.values()) or min(taken, default=0) < 0:
        raise AskanceError("Each label needs at least one topic, and topic ids start at 0.")
    free = (id for id in range(2**31) if id not in taken)
    return {
        label: [next(free) for _ in range(ids)] if isinstance(ids, int) else list(map(int, ids))
        for label, ids in wanted.items()
    }


def _in_order(label: Label) -> tuple[bool, Any]:
    return isinstance(label, str), label


def name_after_labels(state: State) -> None:
    owners: dict[int, list[str]] = {}
    for label, ids in state.label_topics.items():
        for id in ids:
            owners.setdefault(id, []).append(str(label))
    for id, labels in owners.items():
        name = " + ".join(labels)
        name = f"label {name}" if name.isdecimal() else name  # Digits alone would be an id.
        alike = [other for other in owners if owners[other] == labels]
        state.names[id] = f"{name} {alike.index(id) + 1}" if alike[1:] else name


def label_documents(
    state: State, documents: NDArray[np.intp], labels: Sequence[Labels], strength: float | None
) -> None:
    """Confine documents to their labels' topics, or with a `strength` only draw them there.

    Topics of no label are open to all. A label with a confidence c does neither: it weighs its
    topics by c, and other labels' topics by 1 - c.
    """
    if len(labels) != len(documents):
        raise AskanceError(f"There are {len(documents):,} documents and {len(labels):,} labels.")
    columns = {id: column for column, id in enumerate(state.ids)}
    owned = {label: [columns[id] for id in ids] for label, ids in state.label_topics.items()}
    labelled = sorted({column for each in owned.values() for column in each})
    kinds: dict[frozenset[tuple[Label, float | None]], int] = {}
    rows = np.array([kinds.setdefault(frozenset(item.items()), len(kinds)) for item in labels], int)
    table = np.full((len(kinds), len(columns)), SHARED)
    confidence = np.ones_like(table)
    for kind, alpha, factors in zip(kinds, table, confidence, strict=True):
        if unknown := [label for label, _ in kind if label not in owned]:
            raise AskanceError(f"The model has no topic for the label {unknown[0]!r}. Fit anew.")
        own = sorted({column for label, _ in kind for column in owned[label]})
        if any(stated is not None for _, stated in kind):
            ranked = sorted(((1.0 if c is None else c, owned[label]) for label, c in kind))
            factors[:], factors[labelled] = ranked[-1][0], 1 - ranked[-1][0]
            for level, places in ranked:
                factors[places] = level
        elif own and strength is None:
            alpha[labelled], alpha[own] = 0, SHARED
        elif own and strength:
            alpha[own] = strength / len(own)
    state.priors.set_documents(documents, bounded(table), bounded(confidence), rows)
    state.release_tokens()
    state.multi_label |= any(len(item) > 1 for item in labels)


def bounded(values: ArrayLike, shape: tuple[int, int] | None = None) -> Floats:
    """Priors as kernels can use them. NaN stands for the shared value, and 0 rules a topic out."""
    table = np.asarray(values, np.float64)
    if (table < 0).any() or np.isinf(table).any():
        raise AskanceError("A prior or strength cannot be negative or infinite.")
    if shape and table.shape != shape:
        raise AskanceError(f"The priors have the shape {table.shape}, where {shape} is needed.")
    table = np.where(table == 0, 0, table.clip(SMALLEST, LARGEST))
    return np.where(np.isnan(table), SHARED, table).astype(np.float32)


def guide_words(
    state: State,
    find: Finder,
    seeds: Seeds,
    forbidden: Words,
    pinned: Words,
    ignored: Collection[str],
) -> None:
    """A seed of strength s counts as if its topic held s more copies of its every use.

    A key is a topic's id or name, or a label. A new name is given to an unnamed topic.
    """
    entries = words_in(seeds, forbidden, pinned, ignored)
    numbers = find(entries)
    if absent := [entry for entry in entries if not numbers[entry]]:
        message = f"These words are not in the vocabulary, and are left out: {', '.join(absent)}."
        warnings.warn(message, AskanceWarning, stacklevel=3)
    priors = state.priors
    words = np.unique([word for each in numbers.values() for word in each]).astype(np.intp)
    table = priors.word_table[priors.word_rows[words]].astype(np.float64)
    uses = state.corpus.frequencies(state.word_count)[words]

    def rows(entries: Iterable[str]) -> NDArray[np.intp]:
        return np.searchsorted(words, [word for entry in entries for word in numbers[entry]])

    held = state.word_counts()[words]
    wishes = {key: [*seeds.get(key, ()), *pinned.get(key, ())] for key in [*seeds, *pinned]}
    _name_free_topics(state, {key: held[rows(each)].sum(axis=0) for key, each in wishes.items()})
    for topic, seeded in seeds.items():
        columns = _columns(state, topic)
        for entry in seeded:
            strength = seeded[entry] if isinstance(seeded, Mapping) else 1.0
            at, [strength] = rows([entry]), bounded([strength])
            table[np.ix_(at, columns)] = (priors.beta + strength * uses[at] / len(columns))[:, None]
    allowed = np.zeros(table.shape, bool)
    for topic, kept in pinned.items():
        allowed[np.ix_(rows(kept), _columns(state, topic))] = True
    table[allowed & (table == 0)] = SHARED
    table[allowed.any(axis=1, keepdims=True) & ~allowed] = 0
    for topic, banned in forbidden.items():
        table[np.ix_(rows(banned), _columns(state, topic))] = 0
    table[rows(ignored)] = 0
    priors.set_words(words, bounded(table))
    state.release_tokens()
    homeless = np.isin(words, state.corpus.words[state.assignments == EXCLUDED])
    homeless[rows(ignored)] = False
    if lost := [entry for entry in entries if homeless[rows([entry])].any()]:
        message = f"In some documents no topic is left for these words: {', '.join(lost)}."
        warnings.warn(message, AskanceWarning, stacklevel=3)


def words_in(seeds: Seeds, forbidden: Words, pinned: Words, ignored: Collection[str]) -> list[str]:
    lists = [*seeds.values(), *forbidden.values(), *pinned.values(), ignored]
    if wrong := [each for each in lists if isinstance(each, str)]:
        raise AskanceError(f"Give a list of words, as [{wrong[0]!r}], and not one string.")
    return list(dict.fromkeys(word for each in lists for word in each))


def _name_free_topics(state: State, holdings: Mapping[TopicKey, NDArray[np.int64]]) -> None:
    """Give each new name to the unnamed topic that already holds most of its words."""
    from scipy.optimize import linear_sum_assignment  # Slow to import.

    taken = {*state.names.values(), *state.label_topics}
    new = [key for key in holdings if isinstance(key, str) and key not in taken]
    free = [n for n, id in enumerate(state.ids) if id not in state.names and id not in holdings]
    if len(new) > len(free):
        raise AskanceError(f"No unnamed topic is left for {new[len(free)]!r}. Use more topics.")
    shares = [holdings[name][free] / max(holdings[name].sum(), 1) for name in new]
    _, chosen = linear_sum_assignment(np.reshape(shares, (len(new), len(free))), maximize=True)
    for name, place in zip(new, chosen.tolist(), strict=True):
        state.rename(state.ids[free[place]], name)


def _columns(state: State, topic: TopicKey) -> NDArray[np.intp]:
    ids = state.label_topics.get(topic) or state.label_topics.get(str(topic))
    if ids and topic in state.ids and ids != [topic]:
        raise AskanceError(
            f"{topic} is a label, and the id of another topic. Name the topic that you mean, as "
            f"{state.names.get(ids[0], ids[0])!r}."
        )
    return np.array([state.column(id) for id in ids] if ids else [state.column(topic)])


def set_priors(state: State, documents: ArrayLike | None, words: ArrayLike | None) -> None:
    priors, topics = state.priors, len(state.ids)
    if documents is not None:
        rows = np.arange(len(state.corpus))
        table = bounded(documents, (len(rows), topics))
        priors.set_documents(rows, table, priors.confidence[priors.document_rows], rows)
    if words is not None:
        table = bounded(words, (topics, state.word_count))
        priors.set_words(np.arange(state.word_count), table.T)
    state.release_tokens()

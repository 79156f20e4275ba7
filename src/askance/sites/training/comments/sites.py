"""Labelled sites with their comments, as matrices."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import MultiLabelBinarizer, normalize

from askance.concepts import ConceptReader, Stance
from askance.errors import AskanceError
from askance.sites.comments.source import Comment, Comments
from askance.sites.scoring.custom.predictors import Matrix
from askance.sites.training.examples import Examples
from askance.sites.training.fitting import Trainer
from askance.text import tokens
from askance.text.vocabulary import Vocabulary

MOST_COMMENTS = 200  # On one site, lest a few popular ones drown the rest.
FEWEST_SITES = 10  # Of each kind, with comments.
_TERM_SLOTS = 2**17
# Web of Trust's categories.
_GROUPS = {
    "good": "good site; useful, informative; good customer experience; entertaining; "
    "child friendly",
    "bad": "phishing or other scams; spam; adult content; malicious content, viruses; "
    "bad customer experience; annoying ads or popups; ethical issues; spyware or adware; "
    "hateful or questionable content; browser exploit",
    "neutral": "other; useless",
}
_GROUP_OF = {name: group for group, names in _GROUPS.items() for name in names.split("; ")}


@dataclass(frozen=True)
class CommentedSites:
    """`tables` and `counts` have a row for each comment."""

    examples: Examples
    owners: NDArray[np.intp]  # Each comment's site, as a row of `examples`.
    tables: dict[str, csr_array]  # "text", and whichever of the others the comments have.
    counts: csr_array  # Of `words`, which are stemmed and pruned for topic models.
    words: list[str]

    @property
    def has_comments(self) -> NDArray[np.bool_]:
        return np.bincount(self.owners, minlength=len(self.examples.scam)) > 0

    def take(self, rows: NDArray[np.intp]) -> "CommentedSites":
        """Some of the sites, with their comments. `rows` must rise."""
        kept = np.flatnonzero(np.isin(self.owners, rows))
        return replace(
            self,
            examples=self.examples.take(rows),
            owners=np.searchsorted(rows, self.owners[kept]),
            tables={name: table[kept] for name, table in self.tables.items()},
            counts=self.counts[kept],
        )

    @property
    def pooling(self) -> csr_array:
        """Sites by comments. It turns a table of comments into each site's mean."""
        count = len(self.owners)
        places = self.owners.astype(np.int32), np.arange(count, dtype=np.int32)
        shape = len(self.examples.scam), count
        return csr_array(normalize(csr_array((np.ones(count), places), shape), "l1"))

    def reputation(self, labelled: NDArray[np.intp], seed: int) -> Matrix:
        """Each site's features but for its comments, encoded as the `labelled` sites teach."""
        trainer = Trainer(self.examples.take(labelled), seed)
        matrix = trainer.encode(self.examples)
        matrix[labelled] = trainer.matrix
        return matrix[:, [not _is_from_comments(name) for name in trainer.encoder.features]]


def _is_from_comments(feature: str) -> bool:
    return feature in ("@voices", "@reports", "@gravity") or feature.startswith("#")


def gather(examples: Examples, comments: Comments, seed: int = 0) -> CommentedSites:
    """A site that has several rows is represented by its first."""
    _, firsts = np.unique([case.address.subject for case in examples.cases], return_index=True)
    examples, rng = examples.take(np.sort(firsts)), random.Random(seed)
    heard = [comments.about(case.address) for case in examples.cases]
    sizes = np.array([min(len(each), MOST_COMMENTS) for each in heard])
    scams, honest = (int((sizes[kind] > 0).sum()) for kind in (examples.scam, ~examples.scam))
    if min(scams, honest) < FEWEST_SITES:
        raise AskanceError(
            f"It takes comments on {FEWEST_SITES} sites of each kind, and there are some on "
            f"{scams:,} scams and {honest:,} honest sites."
        )
    kept = [
        comment
        for each, size in zip(heard, sizes, strict=True)
        for comment in rng.sample(each, size)
    ]
    texts, vocabulary = [f"{comment.title}\n{comment.text}" for comment in kept], Vocabulary()
    counts = vocabulary.extend(texts).counts(len(vocabulary))
    if not counts.nnz:
        raise AskanceError("The comments have no words to learn from.")
    owners = np.repeat(np.arange(len(sizes)), sizes)
    tables = _tables(kept, texts, comments.reader)
    return CommentedSites(examples, owners, tables, counts, vocabulary.words)


def _tables(
    comments: Sequence[Comment], texts: Sequence[str], reader: ConceptReader
) -> dict[str, csr_array]:
    categories = [comment.category.strip().casefold() for comment in comments]
    groups = {category: group_of(category, reader) for category in set(categories)}
    marks = {
        "concepts": _asserted(texts, reader),
        "categories": [{category} if category else set() for category in categories],
        "category groups": [{groups[category]} if category else set() for category in categories],
    }
    words_and_pairs = HashingVectorizer(
        tokenizer=tokens.split, token_pattern=None, ngram_range=(1, 2),
        n_features=_TERM_SLOTS, binary=True, alternate_sign=False,
    ).transform(texts)  # fmt: skip
    tables = {"text": csr_array(words_and_pairs[:, words_and_pairs.getnnz(axis=0) > 0])}
    for name, marked in marks.items():
        if any(marked):
            table = MultiLabelBinarizer(sparse_output=True).fit_transform(marked)
            tables[name] = csr_array(table, dtype=np.float64)
    return tables


def group_of(category: str, reader: ConceptReader) -> str:
    """Good, bad or neutral. An unfamiliar category goes by the concepts in its name."""
    if category in _GROUP_OF:
        return _GROUP_OF[category]
    [concepts] = _asserted([category], reader)
    weight = sum(reader.concepts[concept].weight for concept in concepts)
    return "bad" if weight > 0 else "good" if weight < 0 else "neutral"


def _asserted(texts: Sequence[str], reader: ConceptReader) -> list[set[str]]:
    return [
        {mention.concept for mention in mentions if mention.stance is Stance.ASSERTED}
        for mentions in reader.read_all(texts)
    ]

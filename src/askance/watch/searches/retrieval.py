"""The documents that a search finds: in an embedded index, or as its log recorded them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray
from Stemmer import Stemmer

from askance.errors import AskanceError, missing_extra
from askance.files.models import Stored
from askance.text.tokens import ENGLISH_STOP_WORDS, split
from askance.watch.events import Event

DEPTH = 100
MOST_QUERY_TERMS = 256
_FEW = 10
_FIELD = "terms"
_WRITER_BYTES = 4_000_000_000  # Tantivy's most, taken as needed. Past it comes a second segment.
_SEGMENT = "0" * 32  # In place of tantivy's random name, so that one index is always one file.
_PARTS = ("fast", "fieldnorm", "idx", "pos", "store", "term")
_stemmer = Stemmer("english")


class Hit(NamedTuple):
    row: int | None  # The place among the indexed documents.
    id: str
    text: str  # Only where there is no row.
    score: float


class Failed(list[Hit]):
    """No hits, because the look-up failed and not because nothing matched."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


class Retriever(Protocol):
    def search(self, queries: Sequence[str], depth: int = DEPTH) -> list[list[Hit]]:
        """The best hits first. A query is text, in which no character has a special meaning."""

    def fetch(self, ids: Sequence[str]) -> Mapping[str, Hit]:
        """Those of these documents that the collection holds."""


def terms(text: str) -> list[str]:
    words = [word for word in split(text) if word not in ENGLISH_STOP_WORDS]
    return list(_stemmer.stemWords(words))


def results_of(events: Sequence[Event], retriever: Retriever | None) -> list[list[Hit]]:
    """What each search returned according to its log, or failing that, what it returns now."""
    wanted = [id for event in events if not event.result_texts for id in event.result_ids[:DEPTH]]
    known = retriever.fetch(list(dict.fromkeys(wanted))) if retriever and wanted else {}
    results = [
        [Hit(None, "", text, 1.0) for text in event.result_texts[:DEPTH]]
        or [known[id] for id in event.result_ids[:DEPTH] if id in known]
        for event in events
    ]
    if retriever:
        places = [place for place, hits in enumerate(results) if not hits]
        found = retriever.search([events[place].query for place in places], DEPTH)
        for place, hits in zip(places, found, strict=True):
            results[place] = hits
    return results


class EmbeddedIndex:
    """Ranks by BM25, and equals by their rows. It keeps the documents' terms, not their text."""

    def __init__(self, texts: Iterable[str], ids: Iterable[object] | None = None) -> None:
        try:
            self._open(*_build(texts))
        except ValueError as error:  # Tantivy's only kind of error.
            if "os error" not in str(error):
                raise
            raise AskanceError(f"Cannot build the index in {gettempdir()}: {error}") from error
        self.ids = list(map(str, range(self._searcher.num_docs) if ids is None else ids))
        if len(self.ids) != self._searcher.num_docs:
            raise AskanceError(
                f"There are {len(self.ids):,} ids for {self._searcher.num_docs:,} documents."
            )

    def search(self, queries: Sequence[str], depth: int = DEPTH) -> list[list[Hit]]:
        ids, new = self.ids, tuple.__new__  # Half the cost of Hit(), a hundred times a query.
        return [
            [
                new(Hit, (row := at.doc, ids[row], "", score))
                for score, at in self._top(query, depth)
            ]
            for query in queries
        ]

    def fetch(self, ids: Sequence[str]) -> dict[str, Hit]:
        return {id: Hit(self._rows[id], id, "", 1.0) for id in ids if id in self._rows}

    def rows_with(self, words: Sequence[str], least: int) -> list[int]:
        """The best few documents that have at least so many of the words."""
        return [at.doc for _, at in self._top(" ".join(words), _FEW, least)]

    def stored(self) -> Stored:
        ids = np.frombuffer(json.dumps(self.ids).encode(), np.uint8)
        return Stored({"tantivy": self._meta}, {"ids": ids, **self._parts})

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        index = cls.__new__(cls)
        try:
            index._open(stored.settings["tantivy"], {part: stored.arrays[part] for part in _PARTS})
            index.ids = json.loads(stored.arrays["ids"].tobytes())
            if len(index.ids) != index._searcher.num_docs or index._searcher.num_segments != 1:
                raise ValueError("the ids and the documents differ")
        except (KeyError, TypeError, ValueError) as error:
            raise AskanceError(
                "The model's index is damaged, or from another version of tantivy. Train it again."
            ) from error
        return index

    def __reduce__(self) -> tuple[Any, ...]:
        return self.restore, (self.stored(),)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {id: row for row, id in reversed(list(enumerate(self.ids)))}

    def _top(self, query: str, depth: int, least: int = 1) -> list[tuple[float, Any]]:
        clauses = [
            (self._should, self._query.term_query(self._schema, _FIELD, term, "freq"))
            for term in sorted(list(dict.fromkeys(terms(query)))[:MOST_QUERY_TERMS])
        ]
        if not clauses or depth < 1:
            return []
        # Without a count of all matches, tantivy skips the blocks that cannot reach the top.
        asked = self._query.boolean_query(clauses, least if least > 1 else None)
        return list(self._searcher.search(asked, min(depth, len(self.ids)), count=False).hits)

    def _open(self, meta: Mapping[str, Any], parts: Mapping[str, NDArray[np.uint8]]) -> None:
        tantivy = _tantivy()
        self._meta, self._parts = meta, parts
        # The files stay mapped once they are deleted, so even a killed process leaves none behind.
        with TemporaryDirectory(prefix="askance-", ignore_cleanup_errors=True) as folder:
            Path(folder, "meta.json").write_text(json.dumps(meta))
            for part, content in parts.items():
                content.tofile(Path(folder, f"{_SEGMENT}.{part}"))
            index = tantivy.Index.open(folder)
            index.config_reader("manual")
            self._searcher, self._schema = index.searcher(), index.schema
        self._query, self._should = tantivy.Query, tantivy.Occur.Should


def _build(texts: Iterable[str]) -> tuple[dict[str, Any], dict[str, NDArray[np.uint8]]]:
    """One thread writes one segment, in which a document's number is its row."""
    tantivy = _tantivy()
    schema = tantivy.SchemaBuilder()
    schema.add_text_field(_FIELD, tokenizer_name="whitespace", index_option="freq")
    with TemporaryDirectory(prefix="askance-", ignore_cleanup_errors=True) as folder:
        index = tantivy.Index(schema.build(), folder)
        index.config_reader("manual")
        with index.writer(_WRITER_BYTES, num_threads=1) as writer:
            for text in texts:
                document = tantivy.Document()
                document.add_text(_FIELD, " ".join(terms(text)))
                writer.add_document(document)
        meta = json.loads(Path(folder, "meta.json").read_text())
        if not meta["segments"]:
            raise AskanceError("There are no documents to index.")
        if len(meta["segments"]) > 1:
            raise AskanceError("The collection is too large to embed. Search it in OpenSearch.")
        name = meta["segments"][0]["segment_id"].replace("-", "")
        meta["segments"][0]["segment_id"] = _SEGMENT
        return meta, {
            part: np.fromfile(Path(folder, f"{name}.{part}"), np.uint8) for part in _PARTS
        }


def _tantivy() -> Any:
    try:
        import tantivy
    except ImportError:
        raise missing_extra("Watching searches", "watch") from None
    return tantivy

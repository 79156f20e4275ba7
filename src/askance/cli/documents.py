"""Tables of documents in, and a line of results out for each."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from askance.cli.console import ProgressBar
from askance.cli.printing import say_written
from askance.files.batches import batched
from askance.files.documents import Document, open_documents
from askance.files.output import Format, open_writer
from askance.files.wording import counted

Record = dict[str, Any]
_BATCH = 2_000


def write_results(
    source: str,
    text: str,
    out: Path | None,
    format: Format,
    columns: Sequence[str],
    describe: Callable[[Iterator[list[str]]], Iterable[Iterable[Record]]],
    flatten: Callable[[Record], Record],
) -> None:
    """`describe` turns batches of texts into batches of records, which `flatten` fits to the
    `columns`. There, a row with no `id` goes by its line."""
    count = 0
    with open_documents(source, text) as (table, documents):
        first = list(islice(documents, 1))
        documents, has_ids = chain(first, documents), any(each.id is not None for each in first)
        key = "id" if "id" in table.columns or has_ids else "line"
        waiting: deque[list[Document]] = deque()

        def texts() -> Iterator[list[str]]:
            for batch in batched(documents, _BATCH):
                waiting.append(batch)
                yield [document.text for document in batch]

        def whole(document: Document, result: Record) -> Record:
            record = document.record()
            record = record if "error" in record else record | result
            return record if format == "jsonl" else flatten(record) | {"line": document.line}

        with open_writer(out, format, [key, *columns]) as writer, ProgressBar("Reading") as bar:
            for results in describe(texts()):
                batch = waiting.popleft()
                with bar.hidden():
                    writer.write(map(whole, batch, results))
                count += len(batch)
                bar.update(table.progress(), counted(count, "document"))
    say_written(count, out)

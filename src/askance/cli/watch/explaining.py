"""`askance watch explain`"""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from askance.cli.console import warnings
from askance.cli.options import DocumentText, Json
from askance.errors import AskanceError
from askance.files.output import open_writer
from askance.files.terminal import printable

if TYPE_CHECKING:
    from askance.watch.knowledge import Frame

Ontologies = Annotated[
    list[Path] | None,
    Option(
        "--ontology",
        metavar="FILE",
        help="SKOS, STIX, a MISP galaxy or a table. Repeat for several.",
    ),
]
Level = Annotated[
    Literal["continent", "country", "state", "city"], Option(help="What counts as one area.")
]
Names = Annotated[
    Path | None,
    Option(metavar="TABLE", help="Former or further names of places: `name` and `place`."),
]
Spacy = Annotated[
    str | None, Option(metavar="MODEL", help="Find entities and events with this spaCy model.")
]

_TABLE = re.compile(r"\.(csv|tsv|jsonl?|ndjson|parquet|xlsx)(\.(gz|bz2|xz|zst))?$", re.I)
_DOCUMENT = re.compile(r"\.(txt|md|html?|eml|pdf|docx?)$", re.I)

Source = tuple[str, dict[str, Any], str]  # A heading, the start of a record, and the text.


def explain(
    given: Annotated[
        list[str] | None,
        Argument(metavar="TEXT_OR_FILE...", help="Quoted text, documents, folders or tables."),
    ] = None,
    input: Annotated[
        str | None, Option(metavar="TABLE", help="A table with `text`, or one document a line.")
    ] = None,
    text: DocumentText = "text",
    ontology: Ontologies = None,
    area_level: Level = "country",
    names: Names = None,
    spacy: Spacy = None,
    json: Json = False,
) -> None:
    """Show the entities and events in a text, and the topics and areas inferred from them."""
    from askance.watch.knowledge import FrameReader

    if not given and not input:
        raise AskanceError("Give some text in quotes, a file, or --input TABLE.")
    sources = [_sources(each, text, len(given or ()) > 1) for each in given or ()]
    sources += [_rows(input, text)] if input else []
    reader = FrameReader(ontology or (), level=area_level, names=names, spacy=spacy)
    found = ((*each[:2], reader.read(each[2])) for each in chain.from_iterable(sources))
    if json:
        with open_writer(None, "jsonl", []) as writer:
            for _, record, frames in found:
                result = {"frames": [frame.record() for frame in frames]}
                features = {k: dict(v) for k, v in reader.features(frames)._asdict().items()}
                writer.write([record if "error" in record else record | result | features])
        return
    for heading, record, frames in found:
        lines = [f"== {heading} ==", ""] if heading else []
        lines += [record["error"], ""] if "error" in record else _lines(frames)
        # In UTF-8, like all other results, whatever the locale.
        sys.stdout.buffer.write("".join(f"{printable(line)}\n" for line in lines).encode())


def _sources(given: str, column: str, is_one_of_many: bool) -> Iterator[Source]:
    exists = os.path.exists(given)  # noqa: PTH110 (Path's raises on a long text.)
    if given == "-" or (exists and _TABLE.search(given)):
        return _rows(given, column)
    if exists and given.strip():
        return _files(Path(given))
    if " " not in given and (_TABLE.search(given) or _DOCUMENT.search(given)):
        raise AskanceError(f"Cannot read {given}: there is no such file.")
    return iter([(given[:70] if is_one_of_many else "", {}, given)])


def _rows(source: str, column: str) -> Iterator[Source]:
    from askance.files.documents import open_documents

    with open_documents(source, column) as (_, documents):
        for each in documents:
            heading = f"line {each.line}" if each.id is None else str(each.id)
            yield heading, each.record(), each.text


def _files(path: Path) -> Iterator[Source]:
    from askance.files.office import Unreadable, read_folder, read_text

    if path.is_dir():
        with warnings() as warn:
            for name, text in read_folder(path, warn):
                yield str(path / name), {"file": str(path / name)}, text
        return
    try:
        yield str(path), {"file": str(path)}, read_text(path)
    except Unreadable as error:
        yield str(path), {"file": str(path), "error": str(error)}, ""


def _lines(frames: list["Frame"]) -> list[str]:
    """As in Yilmazel's Figure 1. A frame that recurs is shown once, with its count."""
    lines = []
    for frame, count in Counter(each._replace(start=0, end=0) for each in frames).items():
        is_event = frame.kind in ("event", "relation")
        slots = {
            frame.kind: frame.name,
            "type": frame.type,
            "country": frame.country,
            "area": frame.area if frame.area != frame.country else "",
            "gloss entities": "; ".join(frame.gloss_entities),
            "superclasses": "; ".join(frame.superclasses),
            "agent": frame.agent,
            "target": frame.target,
            "links": "; ".join(frame.links),
            "negated": "yes" if is_event and frame.negated else "",
        }
        lines.append(" ".join(frame.text.split()) + (f" ({count} times)" if count > 1 else ""))
        lines += [*(f"  {slot} = {value}" for slot, value in slots.items() if value), ""]
    return lines or ["No entity was found.", ""]

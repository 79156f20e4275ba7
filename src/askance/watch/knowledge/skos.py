"""SKOS concepts from RDF. Nothing that the file refers to is fetched."""

import json
from collections.abc import Iterable
from typing import Any
from xml.parsers.expat import ParserCreate

from askance.errors import AskanceError, missing_extra
from askance.watch.knowledge.ontology import Entry

MOST_EXPANSION = 10  # Of text by XML entities, beside the file's size.
_BASE = "https://ontology.invalid/"  # Or else relative ids would hold the working folder.
_EXTENDED = "http://www.w3.org/2008/05/skos-xl#"


def read_skos(content: str | bytes, syntax: str) -> list[Entry]:
    try:
        from rdflib import OWL, RDF, SKOS, Graph, Namespace
    except ImportError:
        raise missing_extra("Reading SKOS", "watch") from None
    try:
        if syntax == "json-ld":
            json.loads(content, object_pairs_hook=_refuse_remote_context)
        elif syntax == "xml":
            _refuse_expansion(content)
        graph = Graph().parse(data=content, format=syntax, publicID=_BASE)
    except (AskanceError, MemoryError):
        raise
    except Exception as error:  # Each parser has exceptions of its own.
        raise AskanceError(f"it is not valid RDF ({str(error)[:200]}).") from None
    extended = Namespace(_EXTENDED)

    def labels(concept: Any, kind: str) -> list[Any]:
        forms = graph.objects(concept, extended[kind] / extended.literalForm)
        return [*graph.objects(concept, SKOS[kind]), *forms]

    concepts = {*graph.subjects(SKOS.prefLabel), *graph.subjects(extended.prefLabel)}
    for kind in (SKOS.ConceptScheme, SKOS.Collection):
        concepts -= set(graph.subjects(RDF.type, kind))
    entries = []
    for concept in sorted(concepts, key=str):
        names = _english(labels(concept, "prefLabel"))
        if not names or str(graph.value(concept, OWL.deprecated)).lower() == "true":
            continue
        others = labels(concept, "altLabel") + labels(concept, "hiddenLabel")
        upward = SKOS.broader | SKOS.broaderTransitive | SKOS.broadMatch | ~SKOS.narrower
        glosses = _english(graph.objects(concept, SKOS.definition))
        glosses = glosses or _english(graph.objects(concept, SKOS.scopeNote))
        is_foreign = not any(map(_is_english, labels(concept, "prefLabel")))
        aliases = names[1:] + _english(x for x in others if is_foreign or _is_english(x))
        parents = sorted(set(map(str, graph.objects(concept, upward))))
        entries.append(Entry(str(concept), names[0], aliases, parents, " ".join(glosses[:1])))
    return entries


def _is_english(literal: Any) -> bool:
    return (getattr(literal, "language", None) or "en").lower().split("-")[0] == "en"


def _english(literals: Iterable[Any]) -> list[str]:
    """The English ones, if there are any: the German "Gift" is no present."""
    filled = [each for each in literals if str(each).strip()]
    return sorted({str(each).strip() for each in list(filter(_is_english, filled)) or filled})


def _refuse_expansion(content: str | bytes) -> None:
    """Expat has a limit of its own, but rdflib joins text too slowly to reach it."""
    room = MOST_EXPANSION * len(content)

    def count(text: str) -> None:
        nonlocal room
        if (room := room - len(text)) < 0:
            raise AskanceError(f"its entities make it over {MOST_EXPANSION} times as long.")

    parser = ParserCreate()
    parser.buffer_text, parser.CharacterDataHandler = True, count
    parser.Parse(content, True)


def _refuse_remote_context(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    def is_address(value: Any) -> bool:
        return any(map(is_address, value)) if isinstance(value, list) else isinstance(value, str)

    if any(key in ("@context", "@import") and is_address(value) for key, value in pairs):
        raise AskanceError(
            "its JSON-LD context lies in another file, which Askance will not fetch. "
            "Put the context in the file, or save it as Turtle."
        )
    return dict(pairs)

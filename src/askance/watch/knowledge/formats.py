"""Reading an ontology from STIX, a MISP galaxy, SKOS or a table, as its content shows."""

import io
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from askance.errors import AskanceError
from askance.files.decoding import text_of
from askance.files.streams import Peeked, unpacked
from askance.files.tables import explaining, open_table
from askance.files.values import is_missing
from askance.watch.knowledge.gazetteer import Gazetteer
from askance.watch.knowledge.ontology import Entry
from askance.watch.knowledge.skos import read_skos
from askance.watch.knowledge.wording import fold, key_of, ordinary_words

LARGEST_FILE = 256 << 20  # Unpacked.
_XML = re.compile(r"\s*<(\?xml|!|(\w+:)?RDF\b)")
_TURTLE = re.compile(
    r"^\s*(@prefix\s|@base\s|(PREFIX\s+\S*:|BASE)\s*<|<\S+>\s+(<|a\s))", re.M | re.I
)
_CITATION = re.compile(r"\(Citation:[^()]*\)|\[\d+\]|</?code>")
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_STIX_KINDS = frozenset(
    """attack-pattern campaign course-of-action infrastructure intrusion-set malware threat-actor
    tool vulnerability x-mitre-tactic""".split()
)
_COLUMNS = {
    "name": ("name", "term", "label", "entity", "concept"),
    "aliases": ("aliases", "alias", "synonyms", "synonym"),
    "parents": ("superclasses", "superclass", "parents", "parent", "broader", "class", "category"),
    "gloss": ("gloss", "description", "definition"),
    "country": ("country", "area", "place"),
}


def read_ontology(source: str | Path) -> list[Entry]:
    with explaining(str(source)):
        with Path(source).open("rb") as file, ExitStack() as stack:
            stream = Peeked(unpacked(Peeked(file), stack))
            content = io.BufferedReader(stream).read(LARGEST_FILE + 1)
        if len(content) > LARGEST_FILE:
            raise AskanceError(f"it is larger than {LARGEST_FILE >> 20} MB when unpacked.")
        entries = _read_graph(content)
    entries = _read_table(source, content) if entries is None else entries
    if not entries:
        raise AskanceError(f"{source} holds no SKOS concept, STIX object, MISP cluster or row.")
    return entries


def _read_graph(content: bytes) -> list[Entry] | None:
    """None if it may be a table."""
    if content.startswith((b"PK\x03\x04", b"PAR1")):
        return None
    text = text_of(content, "replace")
    if _XML.match(text):
        return _styled(read_skos(content, "xml"))
    if not text.lstrip().startswith(("{", "[")):
        return _styled(read_skos(text, "turtle")) if _TURTLE.search(text[:4096]) else None
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        if getattr(error, "msg", "") == "Extra data":  # JSON Lines.
            return None
        raise AskanceError(f"it is not valid JSON ({error}).") from None
    first = document[0] if isinstance(document, list) and document else document
    if not isinstance(first, dict):
        return None
    try:
        if {"@context", "@graph", "@id"} & first.keys():
            return _styled(read_skos(text, "json-ld"))
        if "objects" in first or first.get("type") == "bundle":
            return list(_read_stix(first.get("objects", [])))
        if "values" in first:
            return list(_read_misp(first))
    except (AttributeError, KeyError, TypeError) as error:
        raise AskanceError(f"it is not well-formed STIX or MISP ({error!r}).") from None
    return None


def _class(name: str) -> Entry:
    return Entry(f"class:{fold(name)}", name, style="class")


def _read_stix(objects: list[dict[str, Any]]) -> Iterator[Entry]:
    # A bundle may hold several versions of an object.
    latest = {each["id"]: each for each in sorted(objects, key=lambda x: x.get("modified", ""))}
    live = {
        id: each
        for id, each in latest.items()
        if not (each.get("revoked") or each.get("x_mitre_deprecated"))
    }
    tactics = {each.get("x_mitre_shortname"): id for id, each in live.items()}
    parents, countries = defaultdict(list), {}
    for each in live.values():
        relation, target = each.get("relationship_type"), each.get("target_ref")
        if relation in ("subtechnique-of", "attributed-to", "variant-of"):
            parents[each["source_ref"]].append(str(target))
        elif relation in ("located-at", "originates-from") and target in live:
            countries[each["source_ref"]] = live[target].get("country", "")
    for id, each in live.items():
        if each["type"] not in _STIX_KINDS or not each.get("name"):
            continue
        phases = [phase["phase_name"] for phase in each.get("kill_chain_phases", ())]
        kinds = [phase for phase in phases if phase not in tactics]
        kinds += [*each.get("malware_types", ()), *each.get("threat_actor_types", ())]
        classes = [_class(name) for name in (*kinds, each["type"].removeprefix("x-mitre-"))]
        codes = [
            reference["external_id"]
            for reference in each.get("external_references", ())
            if "external_id" in reference and reference["source_name"].startswith(("mitre", "cve"))
        ]
        yield Entry(
            id,
            each["name"].strip(),
            _texts(each.get("aliases")) + _texts(each.get("x_mitre_aliases")) + _texts(codes),
            parents[id] + [tactics[p] for p in phases if p in tactics] + [c.id for c in classes],
            _plain(each.get("description")),
            str(countries.get(id, "")),
            "codename",
        )
        yield from classes


def _read_misp(galaxy: dict[str, Any]) -> Iterator[Entry]:
    kind = galaxy.get("name") or galaxy.get("type") or "MISP galaxy"
    for cluster in galaxy["values"]:
        meta = cluster.get("meta") or {}
        if cluster.get("revoked"):
            continue
        classes = [_class(name) for name in (*_texts(meta.get("cfr-type-of-incident")), kind)]
        related = cluster.get("related") or ()
        parents = [each["dest-uuid"] for each in related if each["type"] == "subtechnique-of"]
        origins = _texts(meta.get("country")) + _texts(meta.get("cfr-suspected-state-sponsor"))
        yield Entry(
            str(cluster.get("uuid") or cluster["value"]),
            cluster["value"].strip(),
            _texts(meta.get("synonyms")),
            parents + [each.id for each in classes],
            _plain(cluster.get("description")),
            origins[0] if origins else "",
            "codename",
        )
        yield from classes


def _read_table(source: str | Path, content: bytes) -> list[Entry]:
    known = ["id", *(name for names in _COLUMNS.values() for name in names)]
    rows = []
    with open_table(source, expect=known, file=io.BytesIO(content)) as table:
        table.require(*_COLUMNS["name"])
        for row in table:
            cells = {
                slot: next((row.cells[name] for name in names if name in row.cells), "")
                for slot, names in _COLUMNS.items()
            }
            name, country = " ".join(str(cells["name"]).split()), str(cells["country"])
            problem = row.error or (not name and "it has no name")
            if country and not Gazetteer().place(country):
                if not is_missing(country):
                    problem = f"{country!r} is no known place; use its English name or ISO code"
                country = ""
            if problem:
                raise AskanceError(f"{table.name}, {row.place}: {problem}.")
            aliases, parents = _listed(cells["aliases"]), _listed(cells["parents"])
            entry = Entry(_row_id(name), name, aliases, parents, str(cells["gloss"]), country)
            rows.append((str(row.cells.get("id", "")), entry))
    ids = {id: entry.id for id, entry in rows}
    entries = _styled([entry for _, entry in rows])
    classes = {name: None for entry in entries for name in entry.parents if name not in ids}
    return [
        entry._replace(parents=[ids.get(name) or _row_id(name) for name in entry.parents])
        for entry in entries
    ] + [Entry(_row_id(name), name, style="class") for name in classes]


def _row_id(name: str) -> str:
    return "row:" + " ".join(key_of(name))


def _styled(entries: list[Entry]) -> list[Entry]:
    """Tells common nouns from names. "Wheat" and "Play" look alike, so their company decides."""

    def is_proper(entry: Entry) -> bool:
        words = [word for label in (entry.name, *entry.aliases) for word in label.split()]
        is_coined = any(w[0].isupper() and fold(w) not in ordinary_words() for w in words)
        return not entry.name.islower() and (is_coined or bool(entry.country))

    parents = {parent for entry in entries for parent in entry.parents}
    leaves = [entry for entry in entries if entry.id not in parents]
    is_of_names = 2 * sum(map(is_proper, leaves)) >= max(1, len(leaves))

    def style(entry: Entry) -> str:
        first, *rest = entry.name.split()
        # "Nuclear weapons" is a common noun in any company.
        if entry.name.islower() or (rest and " ".join(rest).islower() and not entry.country):
            return "term"
        is_coined = fold(first) not in ordinary_words() and is_proper(entry) and bool(rest)
        return "name" if is_of_names or entry.country or is_coined else "term"

    return [entry._replace(style=style(entry)) for entry in entries]


def _texts(value: Any) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [" ".join(item.split()) for item in items if isinstance(item, str) and item.strip()]


def _listed(cell: Any) -> list[str]:
    if not isinstance(cell, list):
        text = str(cell)
        cell = re.split(r"[;|\n]" if re.search(r"[;|\n]", text) else ",", text)
    return [item for item in _texts(cell) if not is_missing(item)]


def _plain(markdown: str | None) -> str:
    """The first paragraph, which defines its subject."""
    return _LINK.sub(r"\1", _CITATION.sub(" ", (markdown or "").strip().split("\n\n")[0]))

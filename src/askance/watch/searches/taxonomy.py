"""Categories' parents. Categories that share one are siblings."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from askance.errors import AskanceError
from askance.files.decoding import text_of
from askance.files.tables import explaining, open_table
from askance.watch.profiles.syntax import parse_document

Taxonomy = Mapping[str, Sequence[str]]  # Each parent's children.

_CHILD = ("child", "category", "label")
_PATH = re.compile(r"(.*\S)\s*(?:[/\\>]|::).*\S")
_DOTTED = re.compile(r"(\S+)\.\S+")


def read_taxonomy(path: str | Path) -> dict[str, list[str]]:
    """From JSON or YAML, as {parent: [children]} or {child: parent}, or from a table of both."""
    tree = _tree(Path(path))
    with explaining(str(path)):
        pairs = list(_pairs(tree)) if tree else None
    if pairs is None:
        with open_table(path, expect=[*_CHILD, "parent"]) as table:
            child, parent = table.require(*_CHILD), table.require("parent")
            pairs = []
            for row in table:
                if row.error:
                    raise AskanceError(f"{table.name}, {row.place}: {row.error}.")
                if (cells := (row.cells.get(child), row.cells.get(parent))).count(None) == 0:
                    pairs.append((str(cells[0]), str(cells[1])))
    if not (taxonomy := _grouped(pairs)):
        raise AskanceError(f"{path} gives no category a parent.")
    return taxonomy


def implied_taxonomy(labels: Iterable[str]) -> dict[str, list[str]]:
    """From labels that are paths, such as `Computers/Graphics` or `rec.sport.hockey`."""
    paths = (_PATH.fullmatch(label) or _DOTTED.fullmatch(label) for label in sorted(set(labels)))
    return _grouped((path[0], path[1]) for path in paths if path)


def siblings(taxonomy: Taxonomy, categories: Sequence[str]) -> dict[str, list[str]]:
    """For each of the categories, those others that share a parent with it."""
    found: dict[str, set[str]] = {category: set() for category in categories}
    for children in taxonomy.values():
        family = found.keys() & set(children)
        for child in family:
            found[child] |= family - {child}
    return {category: sorted(others) for category, others in found.items()}


def _tree(path: Path) -> dict[str, Any] | None:
    """The file as one mapping; None if it may be a table."""
    with explaining(str(path)):
        content = path.read_bytes()
    is_named = path.suffix.lower() in (".json", ".yaml", ".yml")
    try:
        tree = parse_document(text_of(content))
    except AskanceError as error:
        raise AskanceError(f"{path}: {error}.") from None
    except (yaml.YAMLError, RecursionError, UnicodeError) as error:
        if is_named and not content.lstrip().startswith(b'{"'):
            raise AskanceError(f"{path} is neither JSON nor YAML: {error}") from None
        return None
    is_row = isinstance(tree, dict) and "parent" in tree and tree.keys() & set(_CHILD)
    return tree if isinstance(tree, dict) and not is_row else None


def _pairs(tree: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Each child with its parent, however deeply the tree is nested."""
    if all(value is None or isinstance(value, str) for value in tree.values()):
        yield from tree.items()
        return
    waiting, seen = list(tree.items()), set()
    for parent, below in waiting:
        if isinstance(below, str):
            yield below, parent
        elif isinstance(below, dict | list):
            if (parent, id(below)) not in seen:  # YAML's aliases can make a cycle.
                seen.add((parent, id(below)))
                waiting += [(parent, child) for child in below]
                waiting += below.items() if isinstance(below, dict) else []
        elif below is not None:
            raise AskanceError(f"{below!r}, under {parent!r}, is not the name of a category.")


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    families: dict[str, dict[str, None]] = {}
    for child, parent in pairs:
        if child and parent:
            families.setdefault(parent.strip(), {})[child.strip()] = None
    return {parent: list(children) for parent, children in families.items()}

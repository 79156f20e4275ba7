"""The names that people give to a model's categories."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from askance.errors import AskanceError
from askance.files.documents import label_key
from askance.watch.searches.taxonomy import Taxonomy

_LISTED = 30


class Categories:
    """Any letter case matches, and a parent stands for all that lies under it."""

    def __init__(self, names: Sequence[str], taxonomy: Taxonomy) -> None:
        self.names = names
        self._numbers = {label_key(name): number for number, name in enumerate(names)}
        self._children: dict[str, list[str]] = {}
        for parent, children in taxonomy.items():
            self._children.setdefault(label_key(parent), []).extend(map(label_key, children))

    def numbers(self, names: Iterable[str]) -> list[int]:
        found: set[int] = set()
        for name in [names] if isinstance(names, str) else map(str, names):
            if not (under := self.under(name)):
                raise AskanceError(f"The model has no category {name!r}. {self._hint(name)}")
            found |= under
        return sorted(found)

    def under(self, name: str) -> set[int]:
        """Empty if the name is unknown."""
        keys, waiting = set(), [label_key(name)]
        while waiting:
            if (key := waiting.pop()) not in keys:
                keys.add(key)
                waiting += self._children.get(key, ())
        return {self._numbers[key] for key in keys if key in self._numbers}

    def _hint(self, name: str) -> str:
        known = [*self._numbers, *filter(self.under, self._children)]
        close = get_close_matches(label_key(name), known, 1, cutoff=0.75)
        more = f", and {len(self.names) - _LISTED:,} more" * (len(self.names) > _LISTED)
        guess = f"Did you mean {close[0]!r}? " if close else ""
        return f"{guess}It has: {', '.join(self.names[:_LISTED])}{more}."

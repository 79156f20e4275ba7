"""Checking a long list on a Dask cluster, with the result that this machine would give."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from askance.errors import AskanceError
from askance.files.batches import batched
from askance.parallel import ordered_map
from askance.sites.address.knowledge import index_path
from askance.sites.checker import OFFLINE_BATCH, Checkable, Checker
from askance.sites.lists import registry
from askance.sites.report import Problem, Report
from askance.store.home import ORGANISATIONS, borrowing_settings, home

_Batch = list[Checkable]
_FILES = ("concepts", "organisations")  # The arguments that are paths.
_Results = list[Report | Problem]


def check_on_cluster(
    checker: Checker, queries: Iterable[Checkable], address: str
) -> Generator[_Results, None, None]:
    """As `checker.check_batches`, for an offline checker."""
    files = _own_files()
    arguments: dict[str, Any] = checker.arguments | {"model": checker.model, "as_of": checker.today}
    for kind in _FILES:
        paths = {f"{kind}/{n}/{path.name}": path for n, path in enumerate(arguments[kind])}
        files |= {name: path.read_bytes() for name, path in paths.items()}
        arguments[kind] = list(paths)
    factory = _CheckerFactory(arguments, files, index_path().name)
    return ordered_map(factory, batched(queries, OFFLINE_BATCH), cluster=address)


@dataclass
class _CheckerFactory:
    """All that a worker needs in order to build the user's checker."""

    arguments: dict[str, Any]
    files: dict[str, bytes]
    knowledge: str

    def __call__(self) -> Callable[[_Batch], _Results]:
        if index_path().name != self.knowledge:
            raise AskanceError(
                "A worker's built-in lists differ from this machine's. Install the same versions "
                "of pymispwarninglists and publicsuffixlist on both."
            )
        self._scratch = TemporaryDirectory(prefix="askance-")  # Deleted along with this object.
        place = Path(self._scratch.name)
        for name, data in self.files.items():
            (place / name).parent.mkdir(parents=True, exist_ok=True)
            (place / name).write_bytes(data)
        paths: dict[str, Any] = {
            kind: [place / name for name in self.arguments[kind]] for kind in _FILES
        }
        with borrowing_settings(place):
            self._checker = Checker(**self.arguments | paths)
        return self._check

    def _check(self, batch: _Batch) -> _Results:
        return list(self._checker.check_all(batch))


def _own_files() -> dict[str, bytes]:
    """The lists' record and the choice of sources. A list's URL may hold a key, so it stays."""
    record, files = registry.load(), {}
    for name, each in record.lists.items():
        record.lists[name] = replace(each, source="", failure="", feed=each.is_feed)
        if each.copy:
            files[f"lists/{each.copy.file}"] = (registry.folder() / each.copy.file).read_bytes()
    files["lists/lists.json"] = record.as_json().encode()
    for name in ("sources.json", ORGANISATIONS):
        if (home() / name).exists():
            files[name] = (home() / name).read_bytes()
    return files

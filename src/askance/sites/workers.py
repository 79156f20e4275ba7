"""Checking a long list on several cores or a Dask cluster, with the result that one would give."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from askance.errors import AskanceError
from askance.files.batches import batched
from askance.parallel import core_count, ordered_map
from askance.sites.address.index import index_path
from askance.sites.checker import OFFLINE_BATCH, Checkable, Checker, Query
from askance.sites.lists import registry
from askance.sites.report import Problem, Report
from askance.sites.scoring.additive import AdditiveModel
from askance.sites.scoring.custom import CustomModel
from askance.store.home import ORGANISATIONS, borrowing_settings, home

_T = TypeVar("_T")
_Batch = list[Checkable]
Finish = Callable[[list[Report | Problem]], _T]
_FILES = ("concepts", "organisations")  # The arguments that are paths.
_MOST_PROCESSES = 8  # The one that reads the input cannot keep more busy.


def check_on_cores(
    checker: Checker, queries: Iterable[Checkable], finish: Finish[_T]
) -> Generator[_T, None, None]:
    """`finish` of each of an offline checker's batches. It must pickle.

    Messages and comments stay in this process: the encoder is large, and uses the cores itself.
    So does a caller's own code, which another process may be unable to import.
    """
    batches = batched(queries, OFFLINE_BATCH)
    first = list(islice(batches, 1))
    texts = [query.text for batch in first for query in batch if isinstance(query, Query)]
    is_prose = checker.comments or sum(map(checker.is_message, texts)) > len(texts) / 100
    is_ours = type(checker.model) in (AdditiveModel, CustomModel) and not any(
        map(checker.arguments.get, ("sources", "recall"))
    )
    processes = 1 if is_prose or not is_ours else min(core_count(), _MOST_PROCESSES)
    work = _Work(_arguments_of(checker), finish, checker=checker)
    yield from ordered_map(work, chain(first, batches), processes=processes, start_up=0.2)


def check_on_cluster(
    checker: Checker, queries: Iterable[Checkable], finish: Finish[_T], address: str
) -> Generator[_T, None, None]:
    """As `check_on_cores`. The workers are sent the user's lists and settings."""
    files, arguments = _own_files(), _arguments_of(checker)
    for kind in _FILES:
        paths = {f"{kind}/{n}/{path.name}": path for n, path in enumerate(arguments[kind])}
        files |= {name: path.read_bytes() for name, path in paths.items()}
        arguments[kind] = list(paths)
    work = _Work(arguments, finish, files)
    return ordered_map(work, batched(queries, OFFLINE_BATCH), cluster=address)


def _arguments_of(checker: Checker) -> dict[str, Any]:
    return checker.arguments | {"model": checker.model, "as_of": checker.today}


@dataclass
class _Work:
    """All that a worker needs in order to build the user's checker."""

    arguments: dict[str, Any]
    finish: Finish[Any]
    files: dict[str, bytes] | None = None  # For a worker on another machine.
    checker: Checker | None = None
    knowledge: str = field(default_factory=lambda: index_path().name)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"checker": None}

    def __call__(self) -> Callable[[_Batch], Any]:
        if index_path().name != self.knowledge:
            raise AskanceError(
                "A worker's built-in lists differ from this machine's. Install the same versions "
                "of pymispwarninglists and publicsuffixlist on both."
            )
        self.checker = self.checker or self._build()
        return self._check

    def _build(self) -> Checker:
        if self.files is None:
            return Checker(**self.arguments)
        self._scratch = TemporaryDirectory(prefix="askance-")  # Deleted along with this object.
        place = Path(self._scratch.name)
        for name, data in self.files.items():
            (place / name).parent.mkdir(parents=True, exist_ok=True)
            (place / name).write_bytes(data)
        paths: dict[str, Any] = {
            kind: [place / name for name in self.arguments[kind]] for kind in _FILES
        }
        with borrowing_settings(place):
            return Checker(**self.arguments | paths)

    def _check(self, batch: _Batch) -> Any:
        assert self.checker
        return self.finish(list(self.checker.check_all(batch)))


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

"""A whole check, from what a user names to its results, for the command and for Python."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, count, islice
from pathlib import Path
from typing import IO, Any, TypeVar

from askance.errors import AskanceError, Warn, warn_user
from askance.files.rows import columns_named
from askance.files.tables import Table, require_each
from askance.files.values import DateOrder
from askance.sites.checker import Checkable, Checker, Query
from askance.sites.comments.tables import read_comments, text_columns
from askance.sites.enforcement.access_log import AccessLog, open_if_log
from askance.sites.inputs import KeptColumns, fact_columns, named_messages, open_sites
from askance.sites.report import MessageReport, Problem, Report
from askance.sites.sources import Mode
from askance.sites.workers import Finish, check_on_cluster, check_on_cores

Results = list[Report | Problem]
_T = TypeVar("_T")


@dataclass
class Inputs:
    """What to check, with the meanings of `askance check`'s options. A file may be `-`."""

    sites: Sequence[str] = ()
    tables: Sequence[str] = ()
    messages: Sequence[str] = ()
    comments: Sequence[str] = ()
    column: str | None = None
    facts: Sequence[str] = ()
    keep: Sequence[str] = ()
    text: str = "text"
    date_order: DateOrder | None = None
    page: str | None = None

    def __post_init__(self) -> None:
        self.facts, self.keep = columns_named(self.facts), columns_named(self.keep)
        if self.keep and (self.sites or self.messages or not self.tables):
            raise AskanceError("--keep needs --input, and no other sites.")
        if self.facts and not self.tables:
            raise AskanceError("--facts names columns of --input.")
        if self.page is not None and (len(self.sites) != 1 or self.tables or self.messages):
            raise AskanceError("--page goes with one site: the address that it was saved from.")
        if [*self.tables, *self.messages, *self.comments, self.page].count("-") > 1:
            raise AskanceError("Only one option can read standard input.")


@dataclass
class Run:
    """A check that is ready. It has either Squid's `logs`, or `batches` of results."""

    checker: Checker
    logs: Sequence[AccessLog] = ()
    batches: Iterable[Results] = ()
    named: int = 0  # How many results, of arguments and --message, have come before the rows'.
    first: Checkable | None = None  # The first of those, as it was read.
    tables: list[Table] = field(default_factory=list)
    kept: KeptColumns | None = None
    shared: Callable[[Finish[Any]], Iterable[Any]] | None = None  # If workers can do it all.

    def finished(self, finish: Finish[_T]) -> Iterable[_T]:
        """In place of `batches`: `finish` of each, done by whichever process checked it."""
        return self.shared(finish) if self.shared else map(finish, self.batches)


def check(
    site: str, mode: Mode | str = Mode.ONLINE, *, html: str | bytes | None = None, **settings: Any
) -> Report:
    """The report on one address. `settings` are a `Checker`'s, which is quicker for many."""
    return Checker(mode, **settings).check(site, html=html)


def check_message(
    message: str | bytes | Path, mode: Mode | str = Mode.ONLINE, **settings: Any
) -> MessageReport:
    """The report on one message: its text, a saved file's bytes, or that file's `Path`."""
    if not isinstance(message, Path):
        return Checker(mode, **settings).check_message(message)
    from askance.sites.messages.files import read_messages

    found = list(islice(read_messages([message]), 2))
    if len(found) != 1:
        raise AskanceError(f"{message} does not hold just one message. Use `read_messages`.")
    if isinstance(found[0], Problem):
        raise AskanceError(found[0].error)
    return Checker(mode, **settings).check_message(found[0])


def check_table(
    table: str | Path,
    mode: Mode | str = Mode.ONLINE,
    *,
    comments: str | Path | None = None,
    column: str | None = None,
    facts: Sequence[str] = (),
    date_order: DateOrder | None = None,
    **settings: Any,
) -> Iterator[Report | Problem]:
    """One result for each row of a file. `settings` are a `Checker`'s."""
    said, named = [str(comments)] if comments else [], [facts] if isinstance(facts, str) else facts
    inputs = Inputs((), [str(table)], (), said, column, named, date_order=date_order)
    with open_run(inputs, mode, **settings) as run:
        if run.logs:
            raise AskanceError(f"{table} is a Squid log. Check it with `askance check --input`.")
        yield from chain.from_iterable(run.finished(list))


def load_checker(
    mode: Mode | str, inputs: Inputs, warn: Warn = warn_user, **settings: Any
) -> Checker:
    """One that has read the `comments` of `inputs`."""
    read = partial(read_comments, warn=warn, text=inputs.text, date_order=inputs.date_order)
    comments = chain.from_iterable(map(read, inputs.comments)) if inputs.comments else None
    checker = Checker(mode, comments=comments, **settings)
    for problem in checker.unused_comments:
        warn(f"A comment is left out: {problem.error}")
    return checker


@contextmanager
def open_run(
    inputs: Inputs,
    mode: Mode | str | None = None,
    warn: Warn = warn_user,
    tell: Warn = warn_user,
    cluster: str | None = None,
    *,
    with_links: bool = True,
    otherwise: Callable[[Checker], Iterable[Checkable]] | None = None,
    **settings: Any,
) -> Iterator[Run]:
    """With no `mode`, sites are looked up, but not those of a log, which is people's browsing.

    `warn` hears of each bad row, and `tell` of how the tables are understood. `with_links` has a
    message followed by its links. `otherwise` gives what to check if `inputs` name nothing.
    """
    if cluster and mode != Mode.OFFLINE:
        raise AskanceError(
            "--cluster needs --offline: many workers' look-ups would exceed the services' rates."
        )
    with ExitStack() as stack:
        opened = [stack.enter_context(open_if_log(name)) for name in inputs.tables]
        logs = [each for each in opened if isinstance(each, AccessLog)]
        files = [each for each in opened if not isinstance(each, AccessLog)]
        if logs and (inputs.keep or inputs.facts):
            raise AskanceError("A Squid log has no columns to --keep, or to take as --facts.")
        if logs and (inputs.sites or inputs.messages or inputs.column or cluster or files):
            raise AskanceError(
                "A Squid log cannot go with other sites, --message or --column, nor --cluster."
            )
        mode = mode or (Mode.OFFLINE if logs else Mode.ONLINE)
        run = Run(load_checker(mode, inputs, warn, **settings), logs)
        if logs:
            yield run
            return
        is_given = inputs.sites or inputs.messages or inputs.tables
        named = otherwise(run.checker) if otherwise and not is_given else _named(run, inputs)
        queries = chain(named, _rows(run, inputs, files, stack, tell))

        def shared(finish: Finish[_T]) -> Iterator[_T]:
            work = partial(check_on_cluster, address=cluster) if cluster else check_on_cores
            yield from stack.enter_context(closing(work(run.checker, queries, finish)))

        run.batches = shared(list) if cluster else run.checker.check_batches(queries)
        if mode == Mode.OFFLINE and inputs.tables and not (inputs.sites or inputs.messages):
            run.shared = shared
        if with_links and (inputs.sites or inputs.messages):
            run.batches = _with_links(run, run.batches)
        yield run


def _named(run: Run, inputs: Inputs) -> Iterator[Checkable]:
    """The arguments and the saved messages. A missing file is refused at once."""
    if not (inputs.sites or inputs.messages or inputs.tables):
        raise AskanceError("There is nothing to check.")
    queries: Iterable[Checkable] = [q for text in inputs.sites for q in _typed(text, run.checker)]
    if inputs.page is not None:
        queries = [_with_page(inputs.sites[0], inputs.page)]
    if inputs.messages:
        queries = chain(queries, named_messages(inputs.messages))

    def counting() -> Iterator[Checkable]:
        for query in queries:
            run.named += 1
            run.first = run.first or query
            yield query

    return counting()


def _typed(text: str, checker: Checker) -> Sequence[Checkable]:
    """Two words that begin as a sentence does, like "Hi Mum", are no mistyped address."""
    if checker.is_message(text):
        return [text]
    return [
        Query(each, fewest_words=2) if each[:1].isupper() else each for each in checker.split(text)
    ]


def _with_links(run: Run, batches: Iterable[Results]) -> Iterator[Results]:
    """A message is followed by its links, unless it is a table's row."""
    places = count(1)
    for batch in batches:
        lines: Results = []
        for result in batch:
            is_named = next(places) <= run.named
            lines += (
                [result, *result.links]
                if is_named and isinstance(result, MessageReport)
                else [result]
            )
        yield lines


def _with_page(site: str, name: str) -> Query:
    from askance.sites.page.saved import saved_page

    with nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as file:
        return Query(site, {"html": saved_page(file, name)})


def _rows(
    run: Run, inputs: Inputs, files: Sequence[IO[bytes] | None], stack: ExitStack, tell: Warn
) -> Iterator[Query | Problem]:
    """Every table is opened at once, so that a bad one is refused before any result."""
    known, sheets = fact_columns(inputs.facts, run.checker.model), []
    for name, file in zip(inputs.tables, files, strict=True):
        # One workbook may have a sheet of sites and another of comments.
        avoid = text_columns(inputs.text) if name in inputs.comments else ()
        reading = open_sites(
            name, known, column=inputs.column, avoid=avoid, date_order=inputs.date_order, file=file
        )
        sheets.append(sheet := stack.enter_context(reading))
        if learned := ", ".join(name for name in sheet.facts if name not in inputs.facts):
            tell(f"Taken as facts about each site, since the model was trained on them: {learned}.")
        if others := ",".join(sheet.passed_over):
            tell(f"Passed over: {others}. If that is about the sites, add --facts {others}.")
    run.tables = [sheet.table for sheet in sheets]
    require_each([*inputs.keep, *inputs.facts], run.tables)
    kept = run.kept = KeptColumns(inputs.keep) if inputs.keep else None
    return chain(*(sheet.queries(kept.noting(sheet.table) if kept else None) for sheet in sheets))

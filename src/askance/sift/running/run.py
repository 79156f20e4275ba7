"""One pass over the posts: in order, on many cores, and from where an earlier one stopped."""

from collections import Counter, deque
from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import chain, repeat
from operator import add, itemgetter
from pathlib import Path

from askance.errors import warn_user
from askance.files.periods import Period, check_period
from askance.files.posts import Chunk, Posts, open_posts
from askance.files.values import DateOrder
from askance.files.wording import counted
from askance.parallel import ordered_map
from askance.sift.base import BaseDetector
from askance.sift.inputs import Files
from askance.sift.running.job import Job, Record, Sifted
from askance.sift.running.journal import Journal, digest_of, open_journal
from askance.sift.running.timeline import Days, Timeline

_Sift = Callable[[Iterator[Chunk]], Generator[Sifted, None, None]]


class Run:
    """Iterate once, for batches of records. A batch may be empty, so that progress can be shown."""

    def __init__(
        self,
        job: Job,
        posts: Posts,
        sift: _Sift,
        journal: Journal | None,
        tell: Callable[[str], None],
        warn: Callable[[str], None],
    ) -> None:
        self.matches, self.by_subject = 0, Counter(dict.fromkeys(job.subjects, 0))
        self.destination: Path | None = None  # Where the records are to be written.
        self._days: Days = {}
        self._unseen = dict(job.kept)
        self._job, self._posts, self._sift, self._tell, self._warn = job, posts, sift, tell, warn
        self._sifted = self._resumed(journal) if journal else sift(posts.chunks())

    def __iter__(self) -> Iterator[list[Record]]:
        most, best = self._job.best, []
        for sifted in self._sifted:
            self._count(sifted)
            if most:
                best += sifted.records
                best = _highest(best, most) if len(best) > 2 * most else best
            yield [] if most else sifted.records
        if most:
            yield _highest(best, most)
        for column in self._unseen.values():
            self._warn(f"No post has the column {column!r}.")

    def timeline(self, period: Period | None = None) -> Timeline:
        """Of a job that counts `over_time`, once all is read."""
        return Timeline(self._days, self._job.subjects, period)

    def summary(self) -> str:
        each = ", ".join(f"{name} {count:,}" for name, count in self.by_subject.items())
        found = f"Found {self.matches:,} match{'es' * (self.matches != 1)}"
        return f"{self._posts.summary()} {found}{f' ({each})' * (len(self.by_subject) > 1)}."

    def close(self) -> None:
        self._sifted.close()

    def _count(self, sifted: Sifted) -> None:
        self._posts.counts.update(sifted.counts)
        self.matches += sifted.matches
        self.by_subject.update(dict(zip(self._job.subjects, sifted.by_subject, strict=True)))
        for day, counts in sifted.days.items():
            self._days[day] = list(map(add, counts, self._days.get(day, repeat(0))))
        for name in sifted.kept:
            self._unseen.pop(name, None)
        for message in sifted.damage:
            self._warn(message)

    def _resumed(self, journal: Journal) -> Generator[Sifted, None, None]:
        chunks, recalled = self._posts.chunks(), 0
        for chunk in chunks:
            if not (sifted := journal.recall(digest_of(chunk))):
                chunks = chain([chunk], chunks)
                break
            recalled += sifted.counts["read"]
            yield sifted
        if journal.change:
            self._tell(f"Since the unfinished run, {journal.change} has changed.")
        if recalled or journal.change:
            self._tell(f"Resuming after {recalled:,} posts." if recalled else "Starting again.")

        digests: deque[str] = deque()

        def noted(chunk: Chunk) -> Chunk:
            digests.append(digest_of(chunk))
            return chunk

        with closing(self._sift(map(noted, chunks))) as fresh:
            for sifted in fresh:
                journal.record(digests.popleft(), sifted)
                yield sifted


@contextmanager
def open_run(
    job: Job,
    posts: Posts,
    out: Path | None = None,
    *,
    processes: int | None = None,
    cluster: str | None = None,
    tell: Callable[[str], None] = lambda message: None,
    warn: Callable[[str], None] = lambda message: None,
) -> Iterator[Run]:
    """Write the run's records to its `destination`, which becomes `out` if the block succeeds.

    If it does not, the next run for `out` takes up the work. `tell` hears of that, and `warn` of
    damaged rows.
    """
    job = job.keeping(posts.columns)
    sift = partial(ordered_map, job.start, processes=processes, cluster=cluster)
    with ExitStack() as stack:
        journal = None
        if out and (out.is_file() or not out.exists()):  # A pipe cannot be written again.
            journal = stack.enter_context(open_journal(out, job.identity()))
        run = stack.enter_context(closing(Run(job, posts, sift, journal, tell, warn)))
        run.destination = journal.draft if journal else out
        yield run


def sift_posts(
    files: Files,
    model: BaseDetector | str | Path,
    *,
    every: bool = False,
    best: int | None = None,
    threshold: float | None = None,
    text: str = "text",
    forum: str = "forum",
    keep: Collection[str] = (),
    date_order: DateOrder | None = None,
    processes: int | None = None,
) -> Iterator[Record]:
    """The posts that match, with their scores and words. `Job` describes the choices."""
    job = Job.of(model, every=every, best=best, threshold=threshold)
    with (
        open_posts(files, text=text, forum=forum, keep=keep, date_order=date_order) as posts,
        open_run(job, posts, processes=processes, warn=warn_user) as run,
    ):
        yield from chain.from_iterable(run)


def matches_over_time(
    files: Files,
    model: BaseDetector | str | Path,
    *,
    period: Period | None = None,
    threshold: float | None = None,
    text: str = "text",
    date_order: DateOrder | None = None,
    processes: int | None = None,
) -> Timeline:
    """The posts and matches of each period. By default, its length suits the dates."""
    check_period(period)
    job = Job.of(model, best=1, threshold=threshold, over_time=True)
    with (
        open_posts(files, text=text, date_order=date_order) as posts,
        open_run(job, posts, processes=processes, warn=warn_user) as run,
    ):
        deque(run, maxlen=0)
    if undated := posts.counts["undated"]:
        warn_user(f"{counted(undated, 'post')} with an unclear date could not be counted.")
    return run.timeline(period)


def _highest(records: list[Record], count: int) -> list[Record]:
    """Equal scores stay in the order of the input."""
    return sorted(records, key=itemgetter("score"), reverse=True)[:count]

"""`askance sift run`"""

import sys
import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from askance.cli import options
from askance.cli.console import ProgressBar, say, warnings
from askance.cli.printing import bar_of, say_written, write_picture
from askance.cli.sift.inputs import FILES, Forum, Model
from askance.errors import AskanceError
from askance.files.output import SHEETS, Format, open_writer
from askance.files.wording import opening

if TYPE_CHECKING:
    from askance.sift.running import Job
    from askance.sift.running.timeline import Timeline

_OPENING = 100  # Characters of a post in the table.
_BETWEEN_LINES = 15  # Seconds between reports of progress to a log.


def run(
    model: Model,
    files: Annotated[list[str], FILES],
    every: Annotated[bool, Option("--all", help="Give every post, not just the matches.")] = False,
    json: options.Json = False,
    csv: options.Csv = False,
    out: options.Results = None,
    best: Annotated[
        int | None, Option(min=1, metavar="N", help="Give only the N highest, highest first.")
    ] = None,
    threshold: Annotated[
        float | None,
        Option(metavar="SCORE", help="The least score that matches. By default, the model's."),
    ] = None,
    keep: Annotated[
        list[str] | None,
        Option(metavar="COLUMNS", help="Copy these columns into the results, as link,author,date."),
    ] = None,
    over_time: Annotated[
        bool, Option("--over-time", help="Count the matches of each period, in place of listing.")
    ] = False,
    period: options.Period = None,
    chart: Annotated[
        Path | None,
        Option(metavar="FILE", help="Draw matches over time in an .html, .png, .svg or .pdf file."),
    ] = None,
    date_order: options.DateOrder = None,
    text: options.DocumentText = "text",
    forum: Forum = "forum",
    threads: options.Threads = None,
    cluster: options.Cluster = None,
) -> None:
    """Find the posts that match, with their scores and the words behind them.

    A run with --out that was stopped goes on when the same command is given again. In place of a
    file, - is standard input.
    """
    from askance.files.posts import open_posts
    from askance.sift.running import Job, open_run

    options.at_most_one({"--threads": threads, "--cluster": cluster})
    for name, given in {"--all": every, "--best": best, "--keep": keep}.items():
        options.at_most_one({"--over-time": over_time, name: given})
    if period and not (over_time or chart):
        raise AskanceError("--period needs --over-time or --chart.")
    options.check_picture(chart)
    for name in files:
        if out and out.resolve().is_relative_to(Path(name).resolve()):
            raise AskanceError(f"--out lies in {name}, and would be read as posts. Put it outside.")
    format = options.output_format(json, csv, out)
    most = 1 if over_time else best  # Describing matches is work that a count does not need.
    job = Job.of(
        model, every=every, best=most, threshold=threshold, over_time=over_time or bool(chart)
    )
    shape = partial(map, _sheet_row if format in SHEETS else _table_row)

    written, reported = 0, time.monotonic()
    with (
        open_posts(files, text=text, forum=forum, keep=keep or (), date_order=date_order) as posts,
        warnings() as warn,
        open_run(job, posts, out, processes=threads, cluster=cluster, tell=say, warn=warn) as sift,
        open_writer(
            sift.destination, format, _columns(job.keeping(posts.columns), format, over_time)
        ) as writer,
        ProgressBar("Reading") as bar,
    ):
        for records in sift:
            if records and not over_time:
                with bar.hidden():
                    writer.write(records if format == "jsonl" else shape(records))
                written += len(records)
            note = f"{posts.counts['read']:,} posts, {sift.matches:,} matching"
            bar.update(share := posts.progress(), note)
            if not sys.stderr.isatty() and time.monotonic() - reported > _BETWEEN_LINES:
                say(f"Read {note}" + (f" ({share:.0%})." if share else "."))
                reported = time.monotonic()
        if over_time:
            rows = sift.timeline(period)
            with bar.hidden():
                writer.write(_with_bars(rows) if format == "table" else rows)
            written = len(rows)
    hint = " With --all, --best ranks the other posts too." if best and written < best else ""
    say(sift.summary() + hint * (not every))
    say_written(written, out)
    write_picture(chart, lambda: sift.timeline(period).plot())


def _columns(job: "Job", format: Format, over_time: bool) -> list[str]:
    from askance.sift.running.job import POST_FIELDS

    subjects = job.subjects if job.subjects[1:] else []
    if over_time:
        counts = ["period", "posts", "matches", *(f"matches {name}" for name in subjects), "share"]
        return counts + [""] * (format == "table")
    if format in SHEETS:
        each = [*["subjects"] * bool(subjects), *(f"score {name}" for name in subjects)]
        usual = ["id", "score", "match", *each, "words", *POST_FIELDS, "error"]
        return list(dict.fromkeys([*usual, *job.kept]))
    found = ["score", *["match"] * job.every, *["subjects"] * bool(subjects), "words"]
    return ["post", *found, *(name for name in job.kept if name not in ("post", "text")), "text"]


def _with_bars(rows: "Timeline") -> list[dict[str, Any]]:
    most = max(1, *(row["matches"] for row in rows))
    return [
        row
        | {"share": f"{row['share']:.1%}" if row["posts"] else "", "": bar_of(row["matches"], most)}
        for row in rows
    ]


def _sheet_row(record: dict[str, Any]) -> dict[str, Any]:
    return record | {f"score {name}": score for name, score in record.get("scores", {}).items()}


def _table_row(record: dict[str, Any]) -> dict[str, Any]:
    whole = record.get("error") or f"{record.get('title') or ''} {record['text'] or ''}"
    place = f"{record['source']}:{record.get('line', 1)}"
    return record | {
        "post": place if record.get("id") is None else str(record["id"]),
        "score": f"{record['score']:.3f}" if "score" in record else "error",
        "words": ", ".join(record.get("words", ())),
        "text": opening(whole, _OPENING),
    }

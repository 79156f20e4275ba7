"""`askance sift run`"""

import sys
import time
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from askance.cli import options
from askance.cli.console import ProgressBar, say, warnings
from askance.cli.printing import say_written
from askance.cli.sift.inputs import FILES, Forum, Model
from askance.errors import AskanceError
from askance.files.output import SHEETS, open_writer
from askance.files.wording import opening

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
    for name in files:
        if out and out.resolve().is_relative_to(Path(name).resolve()):
            raise AskanceError(f"--out lies in {name}, and would be read as posts. Put it outside.")
    format = options.output_format(json, csv, out)
    job = Job.of(model, every=every, best=best, threshold=threshold)
    columns = _sheet_columns(job.subjects) if format in SHEETS else _table_columns(job.subjects)
    if format == "table" and every:
        columns.insert(2, "match")
    shape = partial(map, _sheet_row if format in SHEETS else _table_row)

    written, reported = 0, time.monotonic()
    with (
        open_posts(files, text=text, forum=forum) as posts,
        warnings() as warn,
        open_run(job, posts, out, processes=threads, cluster=cluster, tell=say, warn=warn) as sift,
        open_writer(sift.destination, format, columns) as writer,
        ProgressBar("Reading") as bar,
    ):
        for records in sift:
            if records:
                with bar.hidden():
                    writer.write(records if format == "jsonl" else shape(records))
            written += len(records)
            note = f"{posts.counts['read']:,} posts, {sift.matches:,} matching"
            bar.update(share := posts.progress(), note)
            if not sys.stderr.isatty() and time.monotonic() - reported > _BETWEEN_LINES:
                say(f"Read {note}" + (f" ({share:.0%})." if share else "."))
                reported = time.monotonic()
    hint = " With --all, --best ranks the other posts too." if best and written < best else ""
    say(sift.summary() + hint * (not every))
    say_written(written, out)


def _sheet_columns(subjects: list[str]) -> list[str]:
    from askance.sift.running.job import POST_FIELDS

    each = ["subjects", *(f"score {name}" for name in subjects)] if subjects[1:] else []
    return ["id", "score", "match", *each, "words", *POST_FIELDS, "error"]


def _sheet_row(record: dict[str, Any]) -> dict[str, Any]:
    return record | {f"score {name}": score for name, score in record.get("scores", {}).items()}


def _table_columns(subjects: list[str]) -> list[str]:
    return ["post", "score", *["subjects"] * (len(subjects) > 1), "words", "text"]


def _table_row(record: dict[str, Any]) -> dict[str, Any]:
    whole = record.get("error") or f"{record.get('title', '')} {record['text']}"
    return record | {
        "post": str(record.get("id", f"{record['source']}:{record.get('line', 1)}")),
        "score": record.get("score", "error"),
        "words": ", ".join(record.get("words", ())),
        "text": opening(whole, _OPENING),
    }

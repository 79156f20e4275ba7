"""`askance sift mentions`"""

import shlex
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from askance.cli.console import ProgressBar, say, warnings
from askance.cli.options import Csv, DocumentText, Json, Results, output_format, protect_inputs
from askance.cli.sift.reading import Forum

if TYPE_CHECKING:
    from askance.files.posts import Post
    from askance.sift import BaseDetector

_BATCH = 1_000


def mentions(
    files: Annotated[
        list[str], Argument(metavar="FILE...", help="The output of `sift run`, or any posts.")
    ],
    model: Annotated[
        Path | None,
        Option("--model", metavar="MODEL", help="Sift the posts first, with this model."),
    ] = None,
    out: Results = None,
    text: DocumentText = "text",
    forum: Forum = "forum",
    json: Json = False,
    csv: Csv = False,
) -> None:
    """Turn posts into comments for `check --comments`: each site, with what is said of it."""
    from askance.files.output import open_writer
    from askance.files.posts import open_posts
    from askance.sites.mentions import MentionReader
    from askance.sites.mentions.table import COLUMNS, MentionTable, damage_of, is_match

    protect_inputs(out, model, *files)
    format = output_format(json, csv, out)
    columns = COLUMNS[:4] if format == "table" else COLUMNS
    detector = _load(model) if model else None
    table, matches = MentionTable(MentionReader.load()), 0
    with (
        open_posts(files, text=text, forum=forum) as posts,
        open_writer(out, format, columns) as writer,
        warnings() as warn,
        ProgressBar("Read") as bar,
    ):
        for batch in _batches(iter(posts)):
            records = []
            wanted = _matches(detector, batch) if detector else map(is_match, batch)
            for post, is_wanted in zip(batch, wanted, strict=True):
                if post.error:
                    warn(f"{post.source}, line {post.line}: {post.error}.")
                    if format == "jsonl" and not out:
                        records.append(damage_of(post))
                elif is_wanted:
                    matches += 1
                    records.extend(table.rows(post))
            with bar.hidden():
                writer.write(records)
            bar.update(posts.progress(), f"{posts.counts['read']:,}")
    say(posts.summary())
    say(f"Posts searched for sites: {matches:,}. Comments: {table.counts['rows']:,}.")
    if reposts := table.counts["reposts"]:
        say(f"Left out as reposts of a story: {reposts:,}.")
    if out:
        name = shlex.quote(str(out))
        say(f"Next: askance check --input {name} --comments {name} --offline")


def _load(model: Path) -> "BaseDetector":
    from askance.sift import load_model

    return load_model(model)


def _batches(posts: Iterator["Post"]) -> Iterator[list["Post"]]:
    while batch := list(islice(posts, _BATCH)):
        yield batch


def _matches(detector: "BaseDetector", batch: list["Post"]) -> list[bool]:
    scores = detector.scores([post.document for post in batch])
    return [bool(subjects.any()) for subjects in detector.matches(scores)]

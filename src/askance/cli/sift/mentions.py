"""`askance sift mentions`"""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from askance.cli.console import ProgressBar, say, warnings
from askance.cli.options import Csv, DocumentText, Json, Results, output_format
from askance.cli.printing import say_next, say_written
from askance.cli.sift.inputs import Forum
from askance.errors import AskanceError
from askance.files.batches import batched
from askance.files.output import open_writer
from askance.files.wording import counted

_BATCH = 1_000


def mentions(
    files: Annotated[
        list[str],
        Argument(metavar="FILE...", help="The output of `askance sift run`, or any posts."),
    ],
    model: Annotated[
        Path | None,
        Option("--model", metavar="MODEL", help="Sift the posts first, with this model."),
    ] = None,
    subject: Annotated[
        str | None, Option(metavar="NAME", help="Only this subject of the model; by default, any.")
    ] = None,
    out: Results = None,
    text: DocumentText = "text",
    forum: Forum = "forum",
    json: Json = False,
    csv: Csv = False,
) -> None:
    """Turn posts into comments for `check --comments`: each site, with what is said of it."""
    from askance.files.posts import open_posts
    from askance.sites.mentions import MentionReader
    from askance.sites.mentions.table import COLUMNS, MentionTable, damage_of, is_match

    format = output_format(json, csv, out)
    columns = COLUMNS[:4] if format == "table" else COLUMNS
    if subject and not model:
        raise AskanceError("--subject needs --model.")
    detector = _load(model, subject) if model else None
    table, matches = MentionTable(MentionReader.load()), 0
    with (
        open_posts(files, text=text, forum=forum) as posts,
        open_writer(out, format, columns) as writer,
        warnings() as warn,
        ProgressBar("Reading") as bar,
    ):
        for batch in batched(posts, _BATCH):
            records = []
            wanted = (
                detector([post.document for post in batch]) if detector else map(is_match, batch)
            )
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
            bar.update(posts.progress(), counted(posts.counts["read"], "post"))
    say(posts.summary())
    say(f"Found {counted(table.counts['rows'], 'comment')} in {counted(matches, 'post')}.")
    if reposts := table.counts["reposts"]:
        say(f"Left out as reposts of a story: {reposts:,}.")
    say_written(table.counts["rows"], out)
    if out:
        say_next("check", "--input", out, "--comments", out, "--offline")


def _load(model: Path, subject: str | None) -> Callable[[list[str]], list[bool]]:
    from askance.sift import load_model
    from askance.sift.evaluation import SubjectDetector

    detector = load_model(model)
    if subject:
        return SubjectDetector.of(detector, subject).matches
    return lambda texts: [bool(row.any()) for row in detector.matches(detector.scores(texts))]

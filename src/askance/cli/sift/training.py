"""`askance sift train`"""

import shlex
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from askance.cli import options
from askance.cli.commands import taking
from askance.cli.console import say
from askance.cli.printing import print_json, print_line, say_next
from askance.cli.sift import subjects
from askance.cli.sift.inputs import FILES, Forum, reading
from askance.errors import AskanceError

if TYPE_CHECKING:
    from askance.sift.choice import Choice, Subject

_NAMED = 40  # Forums on each side.


@taking(wanted=subjects.subjects_in, settings=subjects.settings_in)
def train(
    files: Annotated[list[str], FILES],
    out: options.Out,
    *,
    forum: Forum = "forum",
    text: options.DocumentText = "text",
    wanted: list["Subject"],
    examples: Annotated[
        list[str] | None, Option(metavar="FILE", help="A subject, by a few of its posts.")
    ] = None,
    answers: Annotated[
        Path | None, Option(metavar="FILE", help="From `askance sift label`, to learn from too.")
    ] = None,
    by: Annotated[
        Literal["auto", "forums", "posts"],
        Option(help="Learn from whole forums, or from the posts that use the subject's words."),
    ] = "auto",
    adapt: Annotated[
        list[str] | None, Option(metavar="FILE", help="Unlabelled posts of the source to sift.")
    ] = None,
    adapt_text: Annotated[
        str, Option(metavar="COLUMN", help="The column that holds their text.")
    ] = "text",
    paper: Annotated[
        bool, Option("--paper", help="Miniter's detector, with mixed forums counted as out.")
    ] = False,
    top: Annotated[
        int | None, Option(min=1, metavar="N", help="Of the forums that are in, use the first N.")
    ] = None,
    saved: subjects.Saved = None,
    settings: dict[str, Any],
    json: options.Json = False,
) -> None:
    """Train a detector for a subject, from a few words, example posts, topics or forums."""
    from askance import sift
    from askance.sift.training import train_detector

    options.at_most_one({"--paper": paper, "--adapt": adapt})
    found = sift.load_exploration(saved) if saved else None
    choices: list[Choice] = []

    def chosen(choice: "Choice") -> None:
        choices.append(choice)
        for line in _described(choice) if not json else ():
            print_line(line)

    model = train_detector(
        files, wanted, text=text, forum=forum, adapt=adapt or (), adapt_text=adapt_text,
        examples=_texts(examples, text) if examples else (), answers=answers,
        exploration=found, by=by, paper=paper, top=top,
        on_choice=chosen, opener=partial(reading, "Reading"), **settings,
    )  # fmt: skip
    sift.save_model(model, out)
    if json:
        print_json(choice.record() for choice in choices)
    say(f"Saved {out}.")
    if "-" not in files and not json:
        columns = ["--text", text] * (text != "text")
        say_next("sift", "run", str(out), *files, *columns, "--best", "20")
        if not (paper or choices[1:]):
            say(f"To improve it: askance sift label {shlex.join([str(out), *files, *columns])}")


def _texts(files: list[str], text: str) -> list[str]:
    with reading("Reading examples", files, text, "forum") as posts:
        texts = [post.document for post in posts if post.has_text]
    if not texts:
        raise AskanceError("The examples have no posts with any text.")
    return texts


def _described(choice: "Choice") -> list[str]:
    topics = f" (topics {', '.join(map(str, choice.topics))})" if choice.topics else ""
    lines = [f"{choice.subject}{topics}", f"  {choice.explanation()}"]
    if choice.by == "posts":
        lines += [
            f"  words: {', '.join(choice.words)}",
            f"  matches: {choice.matching:.2%} of the sample",
        ]
    for side, forums in choice.sides().items():
        more = f", and {len(forums) - _NAMED:,} more" * (len(forums) > _NAMED)
        label = "mixed, so left out" if side == "mixed" else side
        lines += [f"  {label} ({len(forums):,}): {', '.join(forums[:_NAMED])}{more}"] * bool(forums)
    return lines

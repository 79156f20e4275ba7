"""`askance sift train`"""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from askance.cli import options
from askance.cli.console import say
from askance.cli.printing import (
    print_json,
    print_line,
)
from askance.cli.sift import subjects
from askance.cli.sift.inputs import FILES, Forum
from askance.errors import AskanceError

if TYPE_CHECKING:
    from askance.sift.choice import Choice

_NAMED = 40  # Forums on each side.


def train(
    files: Annotated[list[str], FILES],
    out: options.Out,
    forum: Forum = "forum",
    text: options.DocumentText = "text",
    about: subjects.About = None,
    topics: subjects.Topics = None,
    inside: subjects.In = None,
    outside: subjects.Not = None,
    ignore: subjects.Ignore = None,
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
    count: subjects.Count = None,
    sample: subjects.SampleSize = None,
    seed: subjects.Seed = None,
    language: subjects.Language = None,
    json: options.Json = False,
) -> None:
    """Train a detector for a subject, with forums as its labels."""
    from askance import sift

    options.at_most_one({"--paper": paper, "--adapt": adapt})
    if "-" in files and "-" in (adapt or ()):
        raise AskanceError("Standard input (-) can be read only once.")
    if not (wanted := subjects.subjects_of(about, topics, inside, outside, ignore)):
        raise AskanceError("Give the subject with --about WORDS, --topics IDS or --in FORUMS.")
    found = sift.load_exploration(saved) if saved else None
    choices: list[Choice] = []

    def chosen(choice: "Choice") -> None:
        choices.append(choice)
        for line in _described(choice) if not json else ():
            print_line(line)

    model = sift.train(
        subjects.posts_in(files, text, forum),
        wanted,
        plan=subjects.plan_of(found, count, sample, seed, language),
        exploration=found,
        paper=paper,
        top=top,
        target=subjects.posts_in(adapt, adapt_text) if adapt else None,
        on_choice=chosen,
    )
    sift.save_model(model, out)
    if json:
        print_json(choice.record() for choice in choices)
    say(f"Saved {out}.")


def _described(choice: "Choice") -> list[str]:
    topics = f" (topics {', '.join(map(str, choice.topics))})" if choice.topics else ""
    lines = [f"{choice.subject}{topics}"]
    for side, forums in choice.sides().items():
        more = f", and {len(forums) - _NAMED:,} more" * (len(forums) > _NAMED)
        label = "mixed, so left out" if side == "mixed" else side
        lines += [f"  {label} ({len(forums):,}): {', '.join(forums[:_NAMED])}{more}"] * bool(forums)
    return lines

"""`askance sift explore`"""

import shlex
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from askance.cli import options
from askance.cli.commands import taking
from askance.cli.console import say
from askance.cli.printing import bar_of, print_json, print_line
from askance.cli.sift import subjects
from askance.cli.sift.inputs import FILES, Forum, reading
from askance.errors import AskanceError

if TYPE_CHECKING:
    from askance.sift.choice import Choice, Subject
    from askance.sift.exploration import Exploration

_BAR = 30  # Characters.
_LEADERS, _FORUMS = 3, 40  # Shown under a topic, and under a subject.


@taking(wanted=subjects.subjects_in, settings=subjects.settings_in)
def explore(
    files: Annotated[list[str] | None, FILES] = None,
    *,
    forum: Forum = "forum",
    text: options.DocumentText = "text",
    wanted: list["Subject"],
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Save it, for `askance sift train` and `serve`.")
    ] = None,
    saved: subjects.Saved = None,
    show: Annotated[
        int | None, Option(min=1, metavar="N", help="Forums in each chart. [default: 3, or 40]")
    ] = None,
    settings: dict[str, Any],
    json: options.Json = False,
) -> None:
    """Show topics, their typical posts and the forums that concentrate them.

    With a subject, show which forums `sift train --by forums` would take as in, mixed and out.
    """
    from askance import sift
    from askance.sift.exploration import plan_of
    from askance.sift.inputs import posts_in

    if bool(files) == bool(saved):
        raise AskanceError("Give either the posts or a saved --exploration.")
    found = sift.load_exploration(saved) if saved else None
    plan = plan_of(found, **settings)
    if not found:
        found = sift.explore(posts_in(files or [], text, forum, partial(reading, "Reading")), plan)
        paths = [name if name == "-" else str(Path(name).absolute()) for name in files or ()]
        columns = ["--forum", forum] * (forum != "forum") + ["--text", text] * (text != "text")
        found.arguments = [*paths, *columns]
    say(found.summary())
    if out:
        sift.save_exploration(found, out)
        say(f"Saved {out}. For a browser: askance serve --exploration {shlex.quote(str(out))}")
    choices = [sift.choose(found, subject) for subject in wanted]
    if json:
        print_json([choice.record() for choice in choices] or found.records())
    elif choices:
        for choice in choices:
            _print_choice(found, choice, show or _FORUMS)
    else:
        for topic in found.topics:
            _print_topic(found, topic.id)
            _print_chart(found.ranking([topic.id])[: show or _LEADERS], 1)
        say(f"Next: {shlex.join(found.command(out or saved, 'subject', '--topics', 'IDS'))}")


def _print_choice(found: "Exploration", choice: "Choice", most: int) -> None:
    print_line(f"Subject: {choice.subject}", "bold")
    for id in choice.topics:
        _print_topic(found, id)
    print_line("")
    shown = sorted(choice.forums, key=lambda placed: placed.side == "out")[:most]
    rows = [(f"{placed.side:7} {placed.forum}", placed.concentration) for placed in shown]
    if more := len(choice.forums) - len(shown):
        print_line(f"  {len(shown)} of {len(shown) + more:,} forums. --show gives more.", "dim")
    _print_chart(rows, max(value for _, value in rows) or 1)


def _print_topic(found: "Exploration", id: int) -> None:
    topic = found.topics[id]
    print_line(f"Topic {id}  {topic.share:.1%}  {', '.join(topic.words)}", "bold")
    for post in topic.posts:
        print_line(f"  {f'[{post.forum}] ' * bool(post.forum)}{post.excerpt}", "dim")


def _print_chart(rows: list[tuple[str, float]], full: float) -> None:
    from rich.cells import cell_len, set_cell_size

    width = min(40, max((cell_len(label) for label, _ in rows), default=0))
    for label, value in rows:
        print_line(f"  {set_cell_size(label, width)} {value:4.0%} {bar_of(value, full, _BAR)}")
    print_line("")

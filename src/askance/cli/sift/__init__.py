"""`askance sift`"""

import typer

from askance.cli.help import Group
from askance.cli.sift import auditing, evaluating, exploring, mentions, running, training

app = typer.Typer(
    cls=Group, no_args_is_help=True, help="Find a subject in many posts, with no labelling."
)
app.command(no_args_is_help=True)(exploring.explore)
app.command(no_args_is_help=True)(training.train)
app.command(no_args_is_help=True)(running.run)
app.command(no_args_is_help=True)(evaluating.evaluate)
app.command(no_args_is_help=True)(auditing.audit)
app.command(no_args_is_help=True)(mentions.mentions)

"""`askance watch`"""

from typer import Typer

from askance.cli.watch import proposing, scanning, training

app = Typer(no_args_is_help=True, help="Tell when searches and documents stray from an assignment.")
app.command(no_args_is_help=True)(training.train)
app.command(no_args_is_help=True)(scanning.scan)
app.command(no_args_is_help=True)(proposing.propose)

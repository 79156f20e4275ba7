"""`askance watch`"""

from typer import Typer

from askance.cli.watch import alerts, comparing, explaining, people, proposing, scanning, training

app = Typer(no_args_is_help=True, help="Tell when searches and documents stray from an assignment.")
app.command(no_args_is_help=True)(training.train)
app.command(no_args_is_help=True)(scanning.scan)
app.command()(alerts.alerts)
app.command(no_args_is_help=True)(alerts.calibrate)
app.command(no_args_is_help=True)(proposing.propose)
app.command(no_args_is_help=True)(people.unmask)
app.command(no_args_is_help=True)(people.erase)
app.command(no_args_is_help=True)(explaining.explain)
app.command(no_args_is_help=True)(comparing.compare)

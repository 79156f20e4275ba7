"""`askance watch`"""

from typer import Typer

app = Typer(no_args_is_help=True, help="Tell when searches and documents stray from an assignment.")

"""`askance sift`"""

import typer

app = typer.Typer(no_args_is_help=True, help="Find a subject in many posts, with no labelling.")

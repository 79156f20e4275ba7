"""`askance concepts`"""

from typer import Typer

from askance.cli.concepts import extracting, fitting, labelling, notes
from askance.cli.help import Group

app = Typer(
    cls=Group, no_args_is_help=True, help="Find named concepts in text, and teach new ones."
)
for _command in (extracting.extract, fitting.fit, labelling.label, notes.notes, fitting.rebuild):
    app.command(no_args_is_help=True)(_command)

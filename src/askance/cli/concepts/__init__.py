"""`askance concepts`"""

from askance.cli.commands import App, Command, editing
from askance.cli.concepts import extracting, fitting, labelling, notes

app = App(no_args_is_help=True, help="Find named concepts in text, and teach new ones.")
for _command in (extracting.extract, fitting.fit, labelling.label, notes.notes):
    _kind = editing("answers") if _command is labelling.label else Command
    app.command(cls=_kind, no_args_is_help=True)(_command)

"""`askance topics`"""

from askance.cli import commands
from askance.cli.topics import comparing, editing, fitting, viewing

app = commands.App(no_args_is_help=True, help="Find the topics in documents, and work with them.")
app.command(no_args_is_help=True)(fitting.fit)
for _command in (viewing.show, viewing.report, viewing.apply, viewing.perplexity):
    app.command(no_args_is_help=True)(_command)
for _comparison in (comparing.over_time, comparing.by_group, comparing.sweep):
    app.command(no_args_is_help=True)(_comparison)
for _editor in (fitting.train, editing.rename, editing.split, editing.merge):
    app.command(cls=commands.editing("model"), no_args_is_help=True)(_editor)

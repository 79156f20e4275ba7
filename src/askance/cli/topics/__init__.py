"""`askance topics`"""

from typer import Typer

from askance.cli.help import Group
from askance.cli.topics import editing, fitting, viewing

app = Typer(
    cls=Group, no_args_is_help=True, help="Find the topics in documents, and work with them."
)
for _command in (
    fitting.fit,
    viewing.show,
    viewing.report,
    viewing.apply,
    viewing.perplexity,
    fitting.train,
    editing.rename,
    editing.split,
    editing.merge,
):
    app.command(no_args_is_help=True)(_command)

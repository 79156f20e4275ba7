"""`askance sift`"""

from askance.cli.commands import App
from askance.cli.sift import auditing, evaluating, exploring, labelling, mentions, running, training

app = App(no_args_is_help=True, help="Find a subject in many posts, from a few words or examples.")
app.command(no_args_is_help=True)(exploring.explore)
app.command(no_args_is_help=True)(training.train)
app.command(no_args_is_help=True)(labelling.label)
app.command(no_args_is_help=True)(running.run)
app.command(no_args_is_help=True)(evaluating.evaluate)
app.command(no_args_is_help=True)(auditing.audit)
app.command(no_args_is_help=True)(mentions.mentions)

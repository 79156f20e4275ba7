"""Commands as the manual writes them, parsed and not run."""

import re

import typer

from askance.cli import app

ASKANCE = typer.main.get_command(app)


def resolve(words):
    """The command that the leading words name, and the words after it."""
    command = ASKANCE
    while hasattr(command, "commands") and words and re.fullmatch("[a-z][a-z-]*", words[0]):
        assert words[0] in command.commands, f"There is no command {words[0]!r}."
        command, words = command.commands[words[0]], words[1:]
    return command, words


def parse(words):
    """A whole command, with its values and all that it requires."""
    command, rest = resolve(words)
    if rest and not {"--help", "-h", "--version"} & set(rest):
        command.make_context("askance", rest)


def options_of(command):
    """By each of their spellings."""
    return {name: each for each in command.params for name in (*each.opts, *each.secondary_opts)}

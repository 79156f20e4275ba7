from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from askance.cli import app
from recipes.reference import reference


def commands(command, path=()):
    yield path, command
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(child, (*path, name))


COMMANDS = dict(commands(get_command(app)))


@pytest.mark.parametrize("path", COMMANDS, ids=" ".join)
def test_help_shows_and_explains_everything(path):
    shown = CliRunner().invoke(app, [*path, "--help"]).stdout
    for name in getattr(COMMANDS[path], "commands", ()):
        assert f"\n  {name} " in shown
    for param in COMMANDS[path].params:
        assert param.help
        assert param.param_type_name == "argument" or param.opts[0] in shown


def test_the_three_jobs_come_first():
    lines = CliRunner().invoke(app, ["--help"]).stdout.splitlines()
    names = [line.split()[0] for line in lines if line[:2] == "  " and line[2:3].islower()]
    assert [name for name in names if (name,) in COMMANDS][:3] == ["check", "sift", "watch"]


@pytest.mark.parametrize("name", ["--model", "--text", "--label", "--seed", "--forum", "--chart"])
def test_a_shared_option_takes_the_same_kind_of_value_everywhere(name):
    params = [param for command in COMMANDS.values() for param in command.params]
    assert len({param.metavar for param in params if name in param.opts}) == 1


def test_the_reference_is_current():
    page = Path(__file__).parents[2] / "docs" / "commands.md"
    assert page.read_text("utf-8") == reference(), "Run `make reference`."

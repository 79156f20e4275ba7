"""A new user's empty folder and home, and commands as they would type them."""

import shlex
from contextlib import chdir, contextmanager

import pytest
from typer.testing import CliRunner

from askance.cli import app
from askance.sites.address.index import index_path


@contextmanager
def fresh_start(folder):
    """The home shares the index that the `knowledge` fixture built, which takes seconds."""
    (home := folder / "home").mkdir()
    (home / "knowledge").symlink_to(index_path().parent)
    with pytest.MonkeyPatch.context() as patch, chdir(folder):
        patch.setenv("ASKANCE_HOME", str(home))
        patch.setenv("COLUMNS", "100")
        yield patch


def askance(line, typed=""):
    """Runs in this process. What `main` would print as an error is raised."""
    arguments = shlex.split(line) if isinstance(line, str) else line
    done = CliRunner().invoke(app, arguments, input=typed, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done

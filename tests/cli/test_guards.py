"""What every command does about repeated options, and about the files that it writes."""

import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from typer import TyperException
from typer.main import get_command

from askance.cli import app
from askance.cli.commands import Command
from askance.files.atomic import replacing

EXAMPLES = Path(__file__).parents[2] / "examples"
FIXTURES = Path(__file__).parents[1] / "fixtures"


def commands(group):
    for each in group.commands.values():
        yield from commands(each) if hasattr(each, "commands") else [each]


def test_every_option_adds_up_or_refuses_a_repeat():
    for command in commands(get_command(app)):
        assert isinstance(command, Command)
        for option in command.params:
            if option.param_type_name == "option" and not (option.multiple or option.is_flag):
                twice = [option.opts[0], "1", option.opts[0], "2"]
                with pytest.raises(TyperException, match="more than once"):
                    Command.parse_args(command, command.context_class(command), twice)


@pytest.mark.parametrize(
    "arguments",
    [
        "topics report posts.html",
        "topics report posts.html --out link.html",
        "topics report posts.html --out a.csv",
        "topics apply posts.html - --out a.csv",
        "check --offline --input - --out a.csv",
        "check --offline a.example --concepts pile/b.csv --out pile/b.csv",
        "sift run sift.model pile --out pile/b.csv",
        "sift explore --exploration sift.model --out sift.model",
        "concepts label pile/b.csv --answers pile/b.csv",
    ],
)
def test_no_output_replaces_an_input(knowledge, tmp_path, arguments):
    (tmp_path / "pile").mkdir()
    files = {
        "posts.html": (FIXTURES / "topic-format-1.model").read_bytes(),
        "sift.model": (FIXTURES / "sift-format-1.model").read_bytes(),
        "a.csv": b"domain,text\na.example,tea\n",
        "pile/b.csv": b"text\ntea\n",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    os.link(tmp_path / "posts.html", tmp_path / "link.html")
    with (tmp_path / "a.csv").open() as stdin:
        command = [sys.executable, "-m", "askance", *arguments.split()]
        done = subprocess.run(command, stdin=stdin, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 2 and "would overwrite" in done.stderr
    assert {name: (tmp_path / name).read_bytes() for name in files} == files


def test_a_scan_is_for_its_owners_eyes_alone(askance, tmp_path):
    watch = EXAMPLES / "watch"
    askance("watch", "train", watch / "library.csv", "--label", "category", "--out", "m.model")
    (tmp_path / "scan.csv").touch(0o644)
    given = [watch / "searches.csv", "--model", "m.model"]
    for name in ("scan.csv", "scan.xlsx"):
        askance("watch", "scan", *given, "--profiles", watch / "profiles.yaml", "--out", name)
        assert stat.S_IMODE((tmp_path / name).stat().st_mode) == 0o600


KILLED = """
import os, pathlib, sys
from askance.files.atomic import replacing
from askance.files.output import format_of, open_writer
path = pathlib.Path(sys.argv[1])
with open_writer(path, format_of(path), ["a"]) if path.suffix else replacing(path) as opened:
    opened.write([{"a": "secret"}]) if path.suffix else opened.write_text("secret")
    os.kill(os.getpid(), 9)
"""


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.parquet", "a.xlsx"])
def test_a_killed_run_leaves_no_results_behind(tmp_path, name):
    assert (
        subprocess.run([sys.executable, "-c", KILLED, tmp_path / name]).returncode
        == -signal.SIGKILL
    )
    assert not list(tmp_path.iterdir())


def test_a_dead_runs_draft_is_cleared_away_and_a_live_ones_is_not(tmp_path):
    subprocess.run([sys.executable, "-c", KILLED, tmp_path / "dead"])
    assert len(list(tmp_path.iterdir())) == 1
    with replacing(tmp_path / "live") as draft:
        draft.write_text("kept")
        with replacing(tmp_path / "other"):
            pass
    assert sorted(path.name for path in tmp_path.iterdir()) == ["live", "other"]
    assert (tmp_path / "live").read_text() == "kept"

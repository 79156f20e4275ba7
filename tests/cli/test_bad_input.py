"""Every command that reads files, given other forms of them, unusable ones and a full disk."""

import gzip
import json
import os
import random
import re
import resource
import shutil
import subprocess
import sys
from contextlib import chdir, contextmanager
from pathlib import Path
from zipfile import ZipFile

import pytest
from typer.main import get_command

from askance.cli import app
from askance.errors import AskanceError
from tests.cli.readers import OTHERS, READERS, run, write_samples

pytestmark = pytest.mark.filterwarnings("ignore::askance.errors.AskanceWarning")

COMMAND = get_command(app)  # Built once, since that takes longer than most runs.
SAMPLE = re.compile(r"\{(.*?)\}")
LINES = [f"{command} {rest}" for command, forms in READERS.items() for rest in forms]
IMAGE = b"\x89PNG\r\n\x1a\n" + random.Random(0).randbytes(900)
TEXTS = (".csv", ".log", ".toml", ".txt", ".yaml")
EARLIER = b"PK\x05\x06" + bytes(18)  # An empty archive, since `backup` replaces nothing else.


@pytest.fixture(scope="module")
def samples(knowledge, tmp_path_factory):
    with chdir(folder := tmp_path_factory.mktemp("samples")):
        write_samples()
    return folder


@pytest.fixture
def work(samples, askance_home, tmp_path, monkeypatch):
    """Runs a line among fresh samples, of which some may be given other content."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("typer.testing._get_command", lambda _: COMMAND)
    ignored = shutil.ignore_patterns("lists", "*.db*")
    shutil.copytree(askance_home, "home", ignore=ignored, copy_function=os.link)
    monkeypatch.setenv("ASKANCE_HOME", str(tmp_path / "home"))

    def work(line, changed=()):
        for path in Path().glob("out*"):
            path.unlink()
        for name in SAMPLE.findall(line):
            Path(name).write_bytes(dict(changed).get(name, (samples / name).read_bytes()))
        return run(SAMPLE.sub(r"\1", line))

    return work


def commands(group, path=()):
    for name, command in group.commands.items():
        if getattr(command, "invoke_without_command", True):
            yield " ".join([*path, name])
        if hasattr(command, "commands"):
            yield from commands(command, (*path, name))


def refusal(done):
    """What `main` would show, without a traceback."""
    assert isinstance(done.exception, AskanceError) or done.exception.filename, done.exception
    return str(done.exception)


def result(done):
    assert done.exit_code == 0, done.exception
    outputs = [path.read_bytes() for path in Path().glob("out*") if path.suffix != ".lock"]
    return re.sub(r'"(line|seconds)":[\d.]+', "", done.stdout + str(sorted(outputs)))


def from_the_future(path):
    with ZipFile(path) as old, ZipFile("newer", "w") as new:
        for name in old.namelist():
            content = old.read(name)
            if name in ("model.json", "backup.json"):
                content = json.dumps(json.loads(content) | {"format": 99})
            new.writestr(name, content)
    return Path("newer").read_bytes()


@contextmanager
def full_disk():
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def test_no_command_is_left_out():
    others = ", ".join(OTHERS.values()).split(", ")
    assert sorted([*READERS, *others]) == sorted(commands(COMMAND))


@pytest.mark.parametrize("line", LINES)
def test_an_unusable_file_is_named_and_nothing_is_written(line, work, samples):
    for name in SAMPLE.findall(line):
        sound = (samples / name).read_bytes()
        unusable = [(IMAGE, "")]
        if sound.startswith(b"PK"):
            other = samples / ("topic.model" if name == "site.model" else "site.model")
            unusable += [(sound[:-30], ""), (other.read_bytes(), "not")]
            unusable += [(from_the_future(samples / name), "Upgrade")]
        elif name.endswith(".csv"):
            unusable += [(b"", "empty"), (gzip.compress(sound)[:-20], "")]
        for content, cause in unusable:
            done = work(line, {name: content})
            if "--message" in line:  # A bad message spoils only its own row.
                assert done.exit_code == 2 and "Cannot read" in Path("out.csv").read_text()
                continue
            # The proxy warns and goes on, or Squid would stop.
            message = done.stderr if line.startswith("proxy") else refusal(done)
            assert name in message and cause in message
            assert not list(Path().glob("*out.*"))


@pytest.mark.parametrize("line", [each for each in LINES if any(f"{x}}}" in each for x in TEXTS)])
def test_files_saved_on_windows_give_the_same_result(line, work, samples):
    saved = {}
    for name in SAMPLE.findall(line):
        if name.endswith(TEXTS):
            text = (samples / name).read_text("utf-8-sig")
            if name.endswith(".csv"):
                header, _, rows = text.partition("\n")
                text = f"{header.upper()}\n{rows}\n\n"
            saved[name] = text.replace("\n", "\r\n").encode("utf-16")
    expected = result(work(line))
    shutil.rmtree("home/lists", ignore_errors=True)
    assert result(work(line, saved)) == expected


@pytest.mark.parametrize("line", [each for each in LINES if re.search(r"(--out|kup) out", each)])
def test_a_full_disk_is_named_and_the_earlier_output_stays(line, work):
    result(work(line))
    out = Path(re.search(r"out\.\w+", line)[0])
    for path in Path().glob("out*"):
        path.unlink()
    if replaces := not line.startswith("sift audit"):
        out.write_bytes(EARLIER)
    with full_disk():
        done = run(SAMPLE.sub(r"\1", line))
    # Two commands first write elsewhere: to a database, and to an index.
    assert re.search(rf"(?<!\.){out.name}|the database|the index", refusal(done))
    assert out.read_bytes() == EARLIER if replaces else not out.exists()
    assert not list(Path().glob(".out*"))


def test_too_many_rows_for_a_sheet_leave_nothing(work, monkeypatch):
    monkeypatch.setattr("askance.files.output.MOST_SHEET_ROWS", 5)
    done = work("sift run {sift.model} {posts.csv} --all --threads 1 --out out.xlsx")
    assert "5 rows" in refusal(done) and not list(Path().glob("*out*"))


def test_a_closed_pipe_is_no_failure():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        command = [sys.executable, "-m", "askance", "sources"]
        done = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (0, b"")

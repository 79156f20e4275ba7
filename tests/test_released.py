"""A program that follows the manual of 0.1.0 keeps working, unless the changelog says otherwise."""

import csv
import inspect
import json
import pkgutil
import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.docs.pages import ROOT, blocks, quoted
from tests.docs.parsing import options_of, parse, resolve
from tests.newcomer import askance, fresh_start

MANUAL = Path(__file__).parent / "fixtures" / "0.1.0" / "manual"
SHOWN = json.loads((MANUAL / "commands.json").read_text("utf-8"))
NAMES = re.findall(r"^askance.*", (MANUAL / "names.txt").read_text("utf-8"), re.MULTILINE)

# Commands, options, variables, fields and Python names that are gone, as the changelog quotes them.
WITHDRAWN = []


def kept(promises, text=str):
    gone = [re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])") for name in WITHDRAWN]
    return [each for each in promises if not any(name.search(text(each)) for name in gone)]


def test_the_changelog_names_what_is_withdrawn():
    assert set(WITHDRAWN) <= set(quoted(ROOT / "CHANGELOG.md"))


@pytest.mark.parametrize("name", kept(SHOWN["commands"]))
def test_a_command_has_its_options_and_their_choices(name):
    command, rest = resolve(name.split()[1:])
    assert not rest
    options = options_of(command)
    for shown in kept(SHOWN["commands"][name], lambda shown: f"{name} {shown}"):
        spelling, _, choice = shown.partition(" ")
        assert spelling in options
        if choice:
            option = options[spelling]
            option.process_value(
                command.context_class(command), [choice] if option.multiple else choice
            )


@pytest.mark.parametrize("line", kept(SHOWN["examples"]))
def test_an_example_parses(line):
    parse(shlex.split(line)[1:])


def test_the_source_names_each_variable():
    files = [file for kind in ("py", "toml") for file in (ROOT / "src").rglob(f"*.{kind}")]
    source = "".join(file.read_text("utf-8") for file in files)
    # As in f"ASKANCE_{name}_URL".
    named = [re.sub(r"\{.*\}", "[A-Z]+", each) for each in re.findall('"(ASKANCE_.*?)"', source)]
    for variable in kept(SHOWN["variables"]):
        assert any(re.fullmatch(each, variable) for each in named), variable


@pytest.mark.parametrize("shown", kept(NAMES))
def test_a_python_name_takes_its_arguments(shown):
    name, is_called, arguments = shown.partition("(")
    found = pkgutil.resolve_name(name)
    if is_called:
        words = re.findall(r"\w+", arguments)
        keywords = {word: None for word in words if word != "_"}
        inspect.signature(found).bind(*[None] * words.count("_"), **keywords)


def fields_in(value, within=""):
    """Such as `evidence` and `evidence.weight`."""
    if isinstance(value, list):
        for item in value:
            yield from fields_in(item, within)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield within + key
            yield from fields_in(item, f"{within}{key}.")


@pytest.fixture(scope="module")
def folder(knowledge, tmp_path_factory):
    """The examples, and the models that the manual makes from them."""
    with fresh_start(folder := tmp_path_factory.mktemp("released")):
        shutil.copytree(ROOT / "examples", "examples")
        for line in SHOWN["preparations"]:
            askance(line.removeprefix("askance "))
        yield folder


@pytest.mark.parametrize("line", kept(SHOWN["fields"]))
def test_a_result_has_its_fields(line, folder):
    lines = askance(line.removeprefix("askance ")).stdout.removeprefix("\ufeff").splitlines()
    records = csv.DictReader(lines) if "--csv" in line else map(json.loads, lines)
    assert set(kept(SHOWN["fields"][line])) <= set(fields_in(list(records)))


@pytest.mark.parametrize(
    "program",
    kept(blocks(MANUAL / "programs.md"), lambda block: block.text),
    ids=lambda block: block.marks[0],
)
def test_a_program_runs(program, folder, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(folder, tmp_path / "copy", symlinks=True))
    exec(compile("\n" * program.line + program.text, program.page, "exec"), {})

"""Every command, option and import that the manual shows must exist."""

import ast
import re

import pytest

from tests.docs.pages import PAGES, blocks, commands, name_of, quoted
from tests.docs.parsing import ASKANCE, options_of, parse, resolve

each_page = pytest.mark.parametrize("page", PAGES, ids=name_of)


def check_options(text):
    """Prose names a part of a command, perhaps with placeholders."""
    command, rest = resolve(text.split())
    known = set(options_of(command))
    named = re.findall(r"(?<![\w-])--?[a-z][a-z-]*", " ".join(rest))
    assert not set(named) - known - {"--help", "-h"}, f"`{text}` has an unknown option."


@each_page
def test_commands_in_blocks_parse(page):
    for block in blocks(page):
        if block.language in ("sh", "console") or re.match(r"askance ", block.text):
            for words in (command for line in block.lines() for command in commands(line)):
                if words[0] == "askance" or words[0].endswith("bin/askance"):
                    parse(words[1:])


@each_page
def test_commands_in_prose_exist(page):
    for text in quoted(page):
        first, *rest = text.split() or [""]
        if first == "askance":
            check_options(" ".join(rest))
        elif first in ASKANCE.commands and " -" in text:
            check_options(text)


@each_page
def test_python_blocks_compile_and_their_imports_exist(page):
    for block in blocks(page):
        if block.language == "python":
            for node in ast.parse(block.text).body:
                if isinstance(node, ast.ImportFrom) and node.module.startswith("askance"):
                    exec(ast.unparse(node), {})


@pytest.mark.parametrize("stale", ["check a.example --ofline", "sift walk", "topics fit a.csv"])
def test_a_stale_command_fails(stale):
    with pytest.raises(Exception, match=r"No such option|no command|Missing"):
        parse(stale.split())

"""The manual's examples run, a page at a time, and print what it says that they print."""

import io
import os
import re
import shutil
from contextlib import redirect_stdout
from glob import glob
from pathlib import Path

import pytest

from tests.docs.pages import GUIDES, PAGES, ROOT, blocks, commands, name_of
from tests.newcomer import askance, fresh_start

# These install Askance, which is here already.
_SETUP = re.compile(r"(make|pip|pipx|git clone|python3? -m (venv|pip)|source|\.|cd askance)( |$)")
# These need another machine, or never end. test_names.py still parses them.
_LIVE = re.compile(
    r"askance (serve|proxy|lists update|lists add \S+$)"
    r"|.* --(follow|cluster|opensearch|embeddings|webhook|syslog)\b"
    r"|(?!askance (check|extension) ).*://"
)
_PASSWORD = "a made-up passphrase for the manual\n"


def run_shell(block, patch):
    printed = ""
    for words in block.lines():
        line = " ".join(words)
        if _SETUP.match(line) or _LIVE.match(line):
            continue
        if words[0] == "cd":
            os.chdir(words[1])
        elif words[0] == "export":
            patch.setenv(*words[1].split("=", 1))
        elif words[0] == "askance" and commands(words) == [words]:
            arguments = [each for word in words[1:] for each in expanded(word)]
            typed = _PASSWORD * 2 if words[1] == "members" else ""
            printed += askance(offline(arguments), typed).output
        else:
            pytest.fail(f"Cannot run `{line}` here. Open its block with ```sh no-run.")
    return printed


def expanded(word):
    return ("*" in word and sorted(glob(word))) or [word]  # noqa: PTH207


def offline(arguments):
    if arguments[0] != "check":
        return arguments
    return [*(each for each in arguments if each not in ("--passive", "--online")), "--offline"]


def run_python(block, names):
    with redirect_stdout(io.StringIO()) as printed:
        exec(compile("\n" * block.line + block.text, block.page, "exec"), names)
    return printed.getvalue()


def missing_from(printed, sample):
    """The first piece of a sample that is not printed in its turn.

    Dots leave something out, and so does a long run of hex digits: an id or a pseudonym.
    """
    rest = " ".join(printed.split())
    for piece in re.split(r"\n|\.\.\.|…|[0-9a-f]{16,}", sample):
        if piece := " ".join(piece.split()):
            _, found, rest = rest.partition(piece)
            if not found:
                return piece
    return None


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if page in GUIDES or any(block.runs for block in blocks(page))],
    ids=name_of,
)
def test_a_page_runs(page, knowledge, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    names, printed = {}, None
    with fresh_start(tmp_path) as patch:
        for block in blocks(page):
            if block.runs:
                is_shell = block.language == "sh"
                printed = run_shell(block, patch) if is_shell else run_python(block, names)
                continue
            if block.file:
                Path(block.file).write_text(block.text)
            elif block.language == "text" and printed is not None and "varies" not in block.marks:
                lacking = missing_from(printed, block.text)
                assert not lacking, f"Line {block.line} shows {lacking!r}, but got:\n{printed}"
            printed = None


def test_a_stale_sample_is_noticed():
    assert missing_from("a  SAFE 0.10\nb", "a SAFE ...\nb") is None
    assert missing_from("a  SAFE 0.10\nb", "a SAFE 0.20") == "a SAFE 0.20"
    assert missing_from("a\nb", "b\na") == "a"

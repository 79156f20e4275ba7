"""The manual's code blocks. docs/development.md says which of them run."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

ROOT = Path(__file__).parents[2]
GUIDES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/README.md"))]
PAGES = sorted({*GUIDES, *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/**/*.md")})

_FENCED = re.compile(r"^( *)```(.*)\n((?:.*\n)*?)\1```$", re.MULTILINE)
_OPERATORS = set("|&;<>")


@dataclass
class Block:
    page: Path
    line: int
    language: str
    marks: list[str]  # The words after the language, which a rendered page does not show.
    text: str

    @property
    def runs(self):
        if self.language not in ("sh", "python") or "no-run" in self.marks:
            return False
        return self.page in GUIDES or "run" in self.marks or "examples/" in self.text

    @property
    def file(self):
        """The name to save it under, from a mark such as `file=mine.toml`."""
        return next((mark[5:] for mark in self.marks if mark.startswith("file=")), None)

    def lines(self):
        """The words of each line of shell."""
        for line in self.text.replace("\\\n", " ").splitlines():
            if self.language == "console" and not line.startswith("$ "):
                continue
            lexer = shlex.shlex(line.removeprefix("$ "), posix=True, punctuation_chars="|&;<>")
            lexer.whitespace_split = True
            if words := list(lexer):
                yield words


def name_of(page):
    return str(page.relative_to(ROOT))


def blocks(page):
    text = page.read_text()
    for found in _FENCED.finditer(text):
        language, *marks = found[2].split() or [""]
        yield Block(page, text.count("\n", 0, found.start()) + 1, language, marks, dedent(found[3]))


def quoted(page):
    """What stands between backticks in the prose."""
    return re.findall(r"`([^`]+)`", _FENCED.sub("", page.read_text()))


def commands(words):
    """A line's commands, apart at pipes and redirections."""
    found = [[]]
    for word in words:
        if word and set(word) <= _OPERATORS:
            found.append([])
        else:
            found[-1].append(word)
    return [command for command in found if command]

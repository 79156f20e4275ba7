"""Every link in the manual leads somewhere, and so does every mention of a page in the code."""

import re
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), ROOT / "examples" / "README.md"]


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def anchors(page):
    """As GitHub names headings."""
    found = []
    for opening, heading in pairwise(tokens(page)):
        if opening.type == "heading_open":
            words = "".join(part.content for part in heading.children)
            found.append(re.sub(r"[^\w\- ]", "", words.lower()).replace(" ", "-"))
    return found


def links(page):
    """Each link or image within the repository: as written, its file, and its anchor."""
    for block in tokens(page):
        for part in block.children or []:
            link = part.attrGet("href") or part.attrGet("src")
            if link and not (url := urlsplit(link)).scheme:
                target = page.parent / unquote(url.path) if url.path else page
                yield link, target.resolve(), unquote(url.fragment)


def broken(page):
    return [
        link
        for link, target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]


def test_a_missing_file_or_heading_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# The thesis's `fit`\n[a](#the-thesiss-fit) [b](page.md#comment) ![c](gone.png)\n"
        "```sh\n# comment [d](code.md)\n```\n"
    )
    assert broken(page) == ["page.md#comment", "gone.png"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_no_link_is_broken(page):
    assert broken(page) == []


def test_every_page_can_be_reached_from_the_readme():
    reached = [PAGES[0].resolve()]
    for page in reached:
        reached += {to for _, to, _ in links(page) if to.suffix == ".md"} - set(reached)
    assert {page.resolve() for page in PAGES} - set(reached) == set()


def test_pages_that_the_code_names_exist():
    files = [ROOT / "Makefile", ROOT / "pyproject.toml"]
    for folder in ("src", "tests", "benchmarks"):
        files += [f for f in (ROOT / folder).rglob("*") if f.suffix in {".py", ".toml", ".html"}]
    named = {n for file in files for n in re.findall(r"docs/[\w/-]+\.md", file.read_text("utf-8"))}
    assert named
    assert {name for name in named if not (ROOT / name).exists()} == set()

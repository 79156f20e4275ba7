"""What a visitor would see on a page, folded to one spelling, and where it points."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from askance.sites.page.markup import LONGEST_VALUE, attributes_of, decoded, tokens
from askance.sites.page.words import fold, undisguised

MOST_TEXT = 200_000  # Characters.
_MOST_WRITTEN = 5 * MOST_TEXT  # With its indentation and character references.
STRUCK, UNSTRUCK = "\ue000", "\ue001"  # In `Document.marked`, around a price that is crossed out.
_INLINE = """a abbr b bdi big code del em font i img ins label mark nobr s small span strike strong
sub sup svg path use g time tt u wbr""".split()
_JOINING = frozenset([*_INLINE, *(f"/{tag}" for tag in _INLINE)])
_BLOCK_ENDS = frozenset({"/div", "/li", "/p", "/ul", "/td", "/tr", "/option"})  # The commonest.
_ROLES = {tag: tag for tag in ("h1", "h2", "address", "footer", "button", "label")}
_ROLES |= dict.fromkeys(["del", "s", "strike"], "struck") | {"template": "hidden"}
_ROLES |= {"select": "hidden"}  # Lists of countries and years say nothing of a page.
_NOTED = frozenset("img input meta link form base body svg source embed frame i".split())
_EMPTY = frozenset("area base br col embed hr img input link meta source track wbr".split())
_SELF_ENDING = frozenset("html head body p li dd dt td th tr option".split())
_HIDING = re.compile(r"display: ?none|visibility: ?hidden")
_OLD_PRICE = re.compile(
    r"line-through|strike|(?:old|was|compare)[\w-]{0,6}price|price[_-]+(?:old|was)"
)
_HREF = re.compile(r"""(?:href|HREF)(?<![\w-]href)\s*=\s*(?:"([^"]*)|'([^']*)|(\S*))""")
_ICON_FONT = re.compile(r"\b(?:fa-cc|payment-icon)-+([a-z-]+)")
_NOT_TYPED = frozenset("hidden submit button image checkbox radio reset file range".split())
_DESCRIBING = ("name", "id", "placeholder", "aria-label", "autocomplete", "title")
_NO_ROLES: frozenset[str] = frozenset()


@dataclass(slots=True)
class Line:
    """A run of text between block tags."""

    within: frozenset[str]  # Of h1, h2, address, footer, button and label.
    text: str = ""
    is_link: bool = True  # Nothing but links, as in a menu.
    images: tuple[str, ...] = ()  # Descriptions and file names.


class Field(NamedTuple):
    """Something to type in."""

    type: str
    name: str  # All that its attributes call it.
    label: str  # The text just before it.


class Document:
    def __init__(self, markup: str) -> None:
        self.title = self.refresh = self.base = ""
        self.lines: list[Line] = []
        self.fields: list[Field] = []
        self.links: list[str] = []  # Those to click on, as they are written.
        self.assets: list[str] = []  # Pictures, styles, scripts and frames.
        self.actions: list[str] = []  # Where forms are sent.
        self.homes: list[str] = []  # Where the page says that it lives, and its icon.
        self.meta: dict[str, str] = {}
        self.scripts: list[str] = []
        self._line: Line | None = None
        self._within = _NO_ROLES
        # For each tag name, its open elements from the first with a role: the role and first line.
        self._open: dict[str, list[tuple[str, int]]] = {}
        self._ends: dict[str, str] = {}  # Their end tags.
        self._depths: dict[str, int] = {}
        self._read(markup)
        self._fold()

    @cached_property
    def has_password(self) -> bool:
        return any(field.type == "password" for field in self.fields)

    @cached_property
    def headings(self) -> list[str]:
        found = (line.text for line in self.lines if "h1" in line.within or "h2" in line.within)
        return [undisguised(text[:200]) for text in found if text]

    def _read(self, markup: str) -> None:
        """This loop is most of the time that a page takes, so the common tags make no call."""
        found, self.is_whole = tokens(markup)
        opened, ends, in_link = self._open, self._ends, False
        for raw, raw_source, content, tag, source, text in found:
            if tag in _BLOCK_ENDS:
                self._line = None
                if tag in ends:
                    self._close(tag)
            elif tag:
                tag = tag.lower()
                if tag not in _JOINING:
                    self._line = None
                if tag == "a":
                    if in_link := bool(href := _HREF.search(source)):
                        self.links.append(_value(href))
                elif tag == "/a":
                    in_link = False
                elif tag in ends:
                    self._close(tag)
                elif tag[0] != "/":
                    if tag in _NOTED or (tag == "span" and "payment-icon" in source):
                        self._note(tag, source)
                    role = _ROLES[tag] if tag in _ROLES else ""  # noqa: SIM401
                    if source and (
                        " hidden" in source or "style=" in source or "footer" in source
                        or "price" in source or "through" in source or "ontact" in source
                    ):  # fmt: skip
                        role = _role_of(tag, source) or role
                    if role or tag in opened:
                        self._enter(tag, role)
            elif raw:
                self._note_raw(
                    raw.lower(), attributes_of(raw_source) if raw_source else {}, content
                )
            if text and (self._line or not text.isspace()):
                line = self._line or self._new_line()
                line.text += text
                if not in_link and line.is_link:
                    line.is_link = text.isspace()
                if len(line.text) > MOST_TEXT // 10:  # Adding to a long line copies it.
                    self._line = None

    def _new_line(self) -> Line:
        self._line = Line(self._within)
        self.lines.append(self._line)
        return self._line

    def _enter(self, tag: str, role: str) -> None:
        if tag in _EMPTY or (role and tag in _SELF_ENDING and role != "struck"):
            return
        if role == "hidden":
            self._line = None
        elif role == "struck":
            (self._line or self._new_line()).text += STRUCK
        elif role:
            self._depths[role] = self._depths.get(role, 0) + 1
            self._within |= {role}
        if tag not in self._open:
            self._open[tag], self._ends[f"/{tag}"] = [], tag
        self._open[tag].append((role, len(self.lines)))

    def _close(self, end: str) -> None:
        """Text is hidden only here, so that a tag left open cannot hide the rest of the page."""
        tag = self._ends[end]
        role, first = self._open[tag].pop()
        if not self._open[tag]:
            del self._open[tag], self._ends[end]
        if role == "hidden":
            del self.lines[first:]
            self._line = None
        elif role == "struck":
            (self._line or self._new_line()).text += UNSTRUCK
        elif role:
            self._depths[role] -= 1
            if not self._depths[role]:
                self._within -= {role}

    def _note(self, tag: str, source: str) -> None:
        if tag in ("i", "span"):
            if "fa-cc" in source or "payment-icon" in source:
                self._add_images(*_ICON_FONT.findall(source[:LONGEST_VALUE]))
            return
        if tag == "svg" and "aria-label" not in source:
            return
        if tag == "link":
            (self.homes if "canonical" in source else self.assets).append(
                _value(_HREF.search(source))
            )
            return
        given = attributes_of(source)
        if tag == "img":
            file = given.get("data-src") or given.get("src", "")
            if file.startswith("data:"):
                file = ""
            elif file:
                self.assets.append(file)
            name = file.partition("?")[0].rpartition("/")[2].rsplit(".", 1)[0]
            self._add_images(given.get("alt", "")[:200], unquote(name[:200]))
        elif tag == "input":
            self._add_field(given.get("type", "").lower() or "text", given)
        elif tag == "svg":
            self._add_images(given.get("aria-label", "")[:200])
        elif tag == "meta":
            name = (given.get("property") or given.get("name", "")).lower()
            self.meta.setdefault(name, content := given.get("content", ""))
            if given.get("http-equiv", "").lower() == "refresh":
                self.refresh = self.refresh or content
            elif name == "og:url":
                self.homes.append(content)
        elif tag == "form":
            self.actions.append(given.get("action", ""))
        elif tag == "base":
            self.base = self.base or given.get("href", "")
        elif "onload" in given:
            self.scripts.append(given["onload"])
        elif "src" in given:
            self.assets.append(given["src"])

    def _note_raw(self, tag: str, given: dict[str, str], content: str) -> None:
        if "src" in given:
            self.assets.append(given["src"])
        elif tag == "script" and "json" not in given.get("type", ""):
            self.scripts.append(content)
        elif tag == "textarea":
            self._add_field(tag, given)
        elif tag == "title" and (self.title or self.lines):  # A drawing's.
            self._add_images(content[:200])
            self.title = self.title or content[:LONGEST_VALUE] * (len(self.lines) < 5)
        elif tag == "title":
            self.title = content[:LONGEST_VALUE]

    def _add_images(self, *names: str) -> None:
        line = self._line or self._new_line()
        if len(line.images) < 100:
            line.images += tuple(filter(None, names))

    def _add_field(self, type: str, given: dict[str, str]) -> None:
        """One inside a hidden part counts, since forms show their steps in turn."""
        if type in ("submit", "button") and "value" in given:
            self.lines.append(Line(self._within | {"button"}, given["value"], False))
        elif type not in _NOT_TYPED and not _is_hidden(given):
            name = " ".join([given[each][:100] for each in _DESCRIBING if each in given])
            before = next(
                (text for line in self.lines[:-4:-1] if (text := line.text[-300:].strip())), ""
            )
            label = " ".join(decoded(before).split())[-60:]
            self.fields.append(Field(type, undisguised(fold(name)), undisguised(fold(label))))

    def _fold(self) -> None:
        """All lines at once, which is much quicker than each by itself."""
        whole = "\0".join([line.text.replace("\0", "") for line in self.lines])
        self.is_whole &= len(whole) <= _MOST_WRITTEN
        whole = " ".join(fold(decoded(whole[:_MOST_WRITTEN])).split())
        self.is_whole &= len(whole) <= MOST_TEXT
        self.marked = whole[:MOST_TEXT].replace("\0", " ")
        texts = whole[:MOST_TEXT].replace(STRUCK, "").replace(UNSTRUCK, "").split("\0")
        for line, text in zip(self.lines, texts, strict=False):
            line.text = text.strip()
        self.lines = [line for line in self.lines[: len(texts)] if line.text or line.images]
        self.text = "\n".join([line.text for line in self.lines if line.text])
        title = " ".join(fold(decoded(self.title)).split())
        self.title = undisguised(title)
        self.is_disguised = self.title != title


def image_names(line: Line) -> list[str]:
    """As words."""
    names = (re.sub(r"[\W_]+", " ", fold(name)).strip() for name in line.images)
    return [name for name in names if name]


def _value(href: re.Match[str] | None) -> str:
    return (href[1] or href[2] or href[3] or "")[:LONGEST_VALUE] if href else ""


def _is_hidden(given: dict[str, str]) -> bool:
    return "hidden" in given or bool(_HIDING.search(given.get("style", "")))


def _role_of(tag: str, source: str) -> str:
    source = source[:LONGEST_VALUE]
    may_hide = " hidden" in source or "display:" in source or "visibility:" in source
    if may_hide and _is_hidden(attributes_of(source)):
        return "hidden"
    if ("price" in source or "through" in source) and _OLD_PRICE.search(source):
        return "struck"
    return "footer" * (tag not in _ROLES and ("footer" in source or "ontact" in source))

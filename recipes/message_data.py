"""Real and made-up messages, split by sender and campaign."""

import csv
import re
import zlib
from collections.abc import Iterator
from email.message import EmailMessage
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from askance.sites.address import Kind
from askance.sites.address.ownership import Ownership
from askance.sites.messages.links import address_or_none, without_links, written_links
from askance.sites.page.words import WORDS
from recipes.common import rows_of

MADE_UP = Path(__file__).with_name("data") / "messages"
FILES = ("texts", "texts_vietnamese", "mail_phishing", "mail_honest", "mail_honest_2002")
PARTS = 4  # Nothing is tuned on the first. The benchmark fits on the others, and tests on it.
_SHARED_SENDERS = {*WORDS["contact"]["free_mail"].split(), "spamassassin.taint.org"}


class Example(NamedTuple):
    stratum: str
    is_scam: bool
    text: str  # After any subject.
    campaign: int
    row: dict[str, Any]

    @property
    def part(self) -> int:
        return self.campaign % PARTS


def real_messages(data: Path, ownership: Ownership) -> list[Example]:
    """Those that share a sender, an opening or a scam's site are one campaign."""
    rows = [(_stratum(name, row), row) for name in FILES for row in rows_of(data, name)]
    rows = [(stratum, row) for stratum, row in rows if stratum and row.get("text")]
    nodes: dict[str, int] = {}
    edges = [
        (number, nodes.setdefault(mark, len(rows) + len(nodes)))
        for number, (stratum, row) in enumerate(rows)
        for mark in _marks(stratum, row, ownership)
    ]
    size = len(rows) + len(nodes)
    graph = coo_array(([1] * len(edges), tuple(zip(*edges, strict=True))), shape=(size, size))
    _, groups = connected_components(graph, directed=False)
    campaigns: dict[int, int] = {}
    return [
        Example(
            stratum,
            "scam" in stratum,
            f"{row.get('subject') or ''}\n\n{row['text']}".strip(),
            campaigns.setdefault(group, zlib.crc32(row["text"].encode(errors="replace"))),
            row,
        )
        for (stratum, row), group in zip(rows, groups, strict=False)
    ]


def made_up_messages() -> list[Example]:
    """Twins are neighbours in their file, and so stay together."""
    found = []
    for path in sorted(MADE_UP.glob("*.tsv")):
        for number, row in enumerate(read_made_up(path)):
            stratum = f"{path.stem} {row['label']}"
            found.append(Example(stratum, row["label"] == "scam", row["text"], number // 8, row))
    return found


def read_made_up(path: Path) -> list[dict[str, str]]:
    """A bar stands between a mail's subject and its text."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [row | {"text": row["text"].replace(" | ", "\n\n")} for row in rows]


def _stratum(name: str, row: dict[str, Any]) -> str:
    """Empty for plain advertising and for pages, which are neither class here."""
    if row["label"] == "spam" or row.get("kind") == "website":
        return ""
    if name == "texts":
        if row["source"] == "mishra_soni":
            return "old chat" if row["label"] == "legit" else "old scam texts"
        return "honest texts" if row["label"] == "honest" else "scam texts"
    if name == "texts_vietnamese":
        return f"Vietnamese {row['label']}"
    return {"mail_phishing": "scam mail", "mail_honest": "honest mail"}.get(name, "old mail")


def _marks(stratum: str, row: dict[str, Any], ownership: Ownership) -> Iterator[str]:
    for text, count in (row["text"][:400], 6), (row.get("subject") or "", 8):
        words = re.findall(r"[^\W\d]{2,}", without_links(text, ownership).lower())
        if len(words) > 2:
            yield f"{stratum}: {' '.join(words[:count])}"
    sender = address_or_none(row.get("from_domain") or "", ownership)
    if sender and _SHARED_SENDERS.isdisjoint([sender.site, sender.host]):
        yield f"{stratum}, from {sender.site}"
    elif stratum == "honest mail":  # Of many, only the links show the sender.
        firsts = (address_or_none(link["url"], ownership) for link in row["links"][:1])
        yield from (f"{stratum}, from {first.host}" for first in firsts if first)
    if stratum == "scam texts":
        links = written_links(row["text"], ownership)
        yield from (address.site for address, _ in links if address.kind is Kind.DOMAIN)


def as_handed_over(row: dict[str, Any]) -> str:
    """A text as it is, and a mail made again from its sender's domain, subject, text and links."""
    if "subject" not in row:
        return str(row["text"])
    mail = EmailMessage()
    mail["MIME-Version"], mail["Subject"] = "1.0", " ".join((row["subject"] or "").split())
    mail["To"], mail["Date"] = "desk@firm.example", "Mon, 02 Nov 2026 10:00:00 +0000"
    mail["Message-ID"] = "<20261102100000.4f2a91c7@mail.firm.example>"
    if re.fullmatch(r"[\w-]+(\.[\w-]+)*", row.get("from_domain") or "", re.ASCII):
        mail["From"] = f"sender@{row['from_domain']}"
    links = (
        f'<a href="{escape(link["url"])}">{escape(link.get("text") or "")}</a>'
        for link in row.get("links") or ()
    )
    text = escape(row["text"]).replace("\n", "<br>")
    mail.set_content(
        f"<html><body><p>{text}</p>{'<br>'.join(links)}</body></html>",
        subtype="html",
        cte="quoted-printable",
    )
    return mail.as_string()

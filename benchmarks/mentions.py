"""Which sites `sift mentions` blames, beside giving every named site the whole post.

Posts are halved by a hash of their text. The rules were written on the development half.
"""

import time
import zlib
from collections import Counter

from askance.concepts import ConceptReader, Stance
from askance.sites.address.knowledge import Knowledge
from askance.sites.address.parsing import parse_address
from askance.sites.mentions import MentionReader
from askance.sites.messages.links import find_links
from benchmarks.common import print_table, read_rows, run_parts

SOURCES = {
    "DFPI": "dfpi_complaints",
    "scamalert.sg": "scamalert_sg_stories",
    "BBB": "bbb_employment_reports",
    "Trustpilot": "trustpilot_reviews",
    "Reddit security": "reddit_posts",
}
WELL_KNOWN = 10_000


def posts_of(source, half):
    return [
        {"text": ""} | row
        for row in read_rows(SOURCES[source])
        if row.get("side", "in") == "in"
        and zlib.crc32((row.get("text") or row.get("title", "")).encode()) % 2 == half
    ]


def methods(knowledge):
    ownership = knowledge.ownership

    def whole_post(text, title):
        post = f"{title}\n{text}"
        return {parse_address(x, ownership).subject: post for x in find_links(post, ownership)}

    def by(reader):
        return lambda text, title: {p.site: p.text for p in reader.read(text, title)}

    return {
        "whole post": whole_post,
        "mentions, wording only": by(MentionReader(ownership)),
        "mentions": by(MentionReader(ownership, knowledge)),
    }


def well_known_sites():
    return {row["domain"] for row in read_rows("tranco_top100k")[:WELL_KNOWN]}


def measure(half):
    """A site is "kept" if it gets a row, and "accused" if that row asserts a harmful concept.

    A post's own site is DFPI's scam, or the firm under review. Any other well-known site is
    presumed innocent. `mentions` uses a similar list, so "wording only" is the independent figure.
    """
    knowledge, concepts, famous = Knowledge(), ConceptReader.load(), well_known_sites()
    ways, table = methods(knowledge), []

    def accuses(text):
        return any(
            mention.stance is Stance.ASSERTED and concepts.concepts[mention.concept].weight >= 1
            for mention in concepts.read(text)
        )

    for source in SOURCES:
        counts = {name: Counter() for name in ways}
        for row in posts_of(source, half):
            post = row["text"], row.get("title", "")
            if not (named := ways["whole post"](*post)):
                continue
            own = row.get("domain") and parse_address(row["domain"], knowledge.ownership).subject
            for name, way in ways.items():
                found = way(*post)
                for site in named:
                    if kind := "own" if site == own else "famous" if site in famous else "":
                        counts[name][kind] += 1
                        counts[name][kind, "kept"] += site in found
                        counts[name][kind, "accused"] += site in found and accuses(found[site])
        table += [
            [source, name, *_shares(c, "own"), *_shares(c, "famous")] for name, c in counts.items()
        ]
    header = ["Posts", "Method", "Own sites", "kept", "accused", "Well-known", "kept", "accused"]
    print_table(["Development half", "Held-out half"][half], header, table)


def _shares(counts, kind):
    total = counts[kind]
    return [
        total,
        *(f"{counts[kind, w] / total:.1%}" if total else "" for w in ("kept", "accused")),
    ]


def development():
    measure(0)


def held_out():
    measure(1)


def speed():
    posts = [(r["text"], r.get("title", "")) for source in SOURCES for r in posts_of(source, 0)]
    table = []
    for name, way in methods(Knowledge()).items():
        start = time.process_time()
        for post in posts:
            way(*post)
        table.append([name, f"{len(posts) / (time.process_time() - start):,.0f}"])
    print_table("Speed", ["Method", "Posts a second"], table)


if __name__ == "__main__":
    run_parts(development, held_out, speed)

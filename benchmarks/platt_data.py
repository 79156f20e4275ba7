"""Documents, searches and profiles for Platt's experiments."""

import re
from typing import NamedTuple

import numpy as np

from benchmarks.common import read_rows, texts

# Model-labelled: the Open Directory categories that each KDD Cup label stands for. The labels in
# THE_REST take what is left under their parent.
KDD_TO_DMOZ = {
    r"Computers\Hardware": "Computers/Hardware Computers/Systems Computers/Robotics",
    r"Computers\Internet & Intranet": "Computers/Internet",
    r"Computers\Mobile Computing": "Computers/Mobile_Computing",
    r"Computers\Multimedia": "Computers/Multimedia Computers/Graphics",
    r"Computers\Networks & Telecommunication": "Computers/Data_Communications",
    r"Computers\Security": "Computers/Security",
    r"Computers\Software": """Computers/Software Computers/Programming Computers/Open_Source
        Computers/Data_Formats Computers/CAD_and_CAM""",
    r"Sports\American Football": "Sports/Football",
    r"Sports\Auto Racing": "Sports/Motorsports",
    r"Sports\Baseball": "Sports/Baseball Sports/Softball",
    r"Sports\Basketball": "Sports/Basketball",
    r"Sports\Hockey": "Sports/Hockey",
    r"Sports\Olympic Games": """Sports/Track_and_Field Sports/Gymnastics Sports/Fencing
        Sports/Skating""",
    r"Sports\Outdoor Recreations": """Sports/Cycling Sports/Equestrian Sports/Flying_Discs
        Sports/Paintball Sports/Running Sports/Water_Sports Sports/Winter_Sports""",
    r"Sports\Soccer": "Sports/Soccer",
    r"Sports\Tennis": "Sports/Tennis",
}
THE_REST = {
    "Computers": r"Computers\Other",
    "Health": r"Living\Health & Fitness",
    "Sports": r"Sports\Other",
}
ANY_SPORT = {r"Sports\News & Scores", r"Sports\Schedules & Tickets"}
_REPLY = re.compile(r"^(?:\s*re(?:\^?\d+|\[\d+\])?\s*:)+", re.IGNORECASE)


class Task(NamedTuple):
    name: str
    texts: list
    labels: list
    units: dict  # For each category, the unit in which profiles take it or leave it.
    searches: dict  # By length: each query, with the units that it is relevant to.


def newsgroups():
    """The searches are subject lines of later posts, from threads that training never saw."""
    rows = read_rows("20ng")
    train = [row for row in rows if row["split"] == "train"]
    seen, groups = {_subject(row) for row in train}, {}
    for row in rows:
        if (subject := _subject(row)) not in seen:
            groups.setdefault(subject, set()).add(row["label"])
    labels = [row["label"] for row in train]
    searches = _by_length(groups, short=range(1, 6), long=range(6, 11))
    return Task("20ng", texts(train), labels, {label: label for label in labels}, searches)


def directory():
    """KDD Cup's labels are coarser than the directory's, so a profile takes a label's categories
    together. Hardly any of its searches have six words, so here three make a long one."""
    rows = read_rows("dmoz")
    named = {name: unit for unit, names in KDD_TO_DMOZ.items() for name in names.split()}
    units = {
        row["label"]: named.get(row["label"]) or THE_REST.get(row["top"], row["label"])
        for row in rows
    }
    sports = {unit for unit in units.values() if unit.startswith("Sports")}
    relevant = {}
    for row in read_rows("kddcup2005_queries"):
        labels = set(row.get("majority") or ())
        found = labels & set(units.values())
        if labels & ANY_SPORT and not found & sports:
            found |= sports
        if found:
            relevant[row["query"]] = found
    searches = _by_length(relevant, short=range(1, 3), long=range(3, 11))
    return Task("dmoz", texts(rows), [row["label"] for row in rows], units, searches)


def profiles(units):
    """Section 4.3: ten at random of each size from 1 to N - 1, as rows of a mask."""
    sizes = np.repeat(np.arange(1, units), 10)
    return np.random.default_rng(0).permuted(np.arange(units) < sizes[:, None], axis=1)


def _subject(row):
    return " ".join(_REPLY.sub("", row.get("title", "")).lower().split())


def _by_length(relevant, **lengths):
    return {
        name: {query: units for query, units in relevant.items() if len(query.split()) in words}
        for name, words in lengths.items()
    }

"""Platt's Table 2 and Figures 1 to 4, with the default method beside them.

python -m benchmarks.platt [FIGURES.png]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from askance.watch.events import Event
from askance.watch.judgement import BANDS
from askance.watch.searches.model import SearchModel
from askance.watch.searches.reasons import judgement
from askance.watch.searches.voting import SELECTIONS, Voting, vote
from benchmarks import platt_data
from benchmarks.common import print_table

RULES = {
    "baseline": {},
    "misclass": {"relations": True},
    "sibling": {"siblings": True},
    "misclass + sibling": {"relations": True, "siblings": True},
}
CHOICES = [("top", 100), *((name, depth) for name in SELECTIONS for depth in (25, 50, 75))]
DEFAULT = "default method"
DRAWN_DEPTH = 25


def outcomes(task):
    """For each length of search and each method: TP, FP, FN and TN, by the size of the profile."""
    model = SearchModel(voting=Voting()).fit(task.texts, task.labels)
    categories, units = list(model.categories_), sorted(set(task.units.values()))
    chosen = platt_data.profiles(len(units))
    allowed = chosen[:, [units.index(task.units[name]) for name in categories]]
    names = [
        {name for name, is_in in zip(categories, row, strict=True) if is_in} for row in allowed
    ]
    relations = model.relations_
    accepted = {
        rule: allowed
        | [
            [bool(relations.excuse(name, each, Voting(**options))) for name in categories]
            for each in names
        ]
        for rule, options in RULES.items()
    }
    for length, searches in task.searches.items():
        events = [Event(query=query) for query in searches]
        relevant = np.array([[unit in each for unit in units] for each in searches.values()])
        is_off = ~(chosen @ relevant.T)
        readings = model.read(events)
        ballots = [reading.ballots for reading in readings]
        has_results = np.array([len(each.classes) > 0 for each in ballots])
        flagged = {}
        for choice in CHOICES:
            winners = [
                vote(*each, Voting(*choice)).winner if len(each[0]) else 0 for each in ballots
            ]
            for rule in RULES:
                flagged[rule, choice] = ~accepted[rule][:, winners] & has_results
        flagged[DEFAULT] = by_default(readings, allowed, categories)
        title = f"{task.name}, {len(events):,} {length} searches"
        yield title, {method: counted(flags, is_off) for method, flags in flagged.items()}


def by_default(readings, allowed, categories):
    """The default judgements against every profile at once, checked against those for one."""
    outside = ~allowed @ np.array([reading.probabilities for reading in readings]).T
    flags = (outside.round(4) >= BANDS[2]) & [not reading.doubt for reading in readings]
    middle = len(allowed) // 2
    judged = [judgement(reading, allowed[middle], categories).is_off for reading in readings]
    assert flags[middle].tolist() == judged
    return flags


def counted(flags, is_off):
    cells = (flags & is_off, flags & ~is_off, ~flags & is_off, ~flags & ~is_off)
    return np.array([cell.sum(axis=1).reshape(-1, 10).sum(axis=1) for cell in cells])


def platt_f1(tp, fp, fn, tn):
    return 2 * (tp + tn) / (2 * (tp + tn) + fp + fn)


def measures(counts):
    """Platt's are means over the profiles' sizes. The ordinary ones pool all the decisions."""
    tp, fp, fn, tn = counts
    return {
        "Platt's false alarms": (fp / np.maximum(tp + fp + tn, 1)).mean(),
        "Platt's F1": platt_f1(*counts).mean(),
        "False alarms": fp.sum() / (fp + tn).sum(),
        "Misses": fn.sum() / (tp + fn).sum(),
        "F1": 2 * tp.sum() / (2 * tp + fp + fn).sum(),
    }


def label(method):
    return method if method == DEFAULT else "{1[0]} {1[1]}, {0}".format(*method)


def percent(values):
    return [f"{100 * value:.1f}" for value in values]


def table_two(results):
    methods = [*((rule, CHOICES[0]) for rule in RULES), DEFAULT]
    rows = [
        [title, label(method), *percent(measures(counts[method]).values())]
        for title, counts in results.items()
        for method in methods
    ]
    header = measures(next(iter(results.values()))[DEFAULT])
    print_table("Table 2, in per cent", ["Searches", "Method", *header], rows)


def figure_table(number, title, counts):
    sizes = np.linspace(1, counts[DEFAULT].shape[1], 5).round().astype(int)
    header = ["Method", *(f"Platt's F1 at {size}" for size in sizes), *measures(counts[DEFAULT])]
    rows = [
        [label(method), *percent([*platt_f1(*each)[sizes - 1], *measures(each).values()])]
        for method, each in counts.items()
    ]
    print_table(f"Figure {number}: {title}, by the profile's size, in per cent", header, rows)


def draw(results, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(15, 13), layout="constrained")
    rows = figure.subfigures(len(results))
    lines = [CHOICES[0], *((name, DRAWN_DEPTH) for name in SELECTIONS)]
    for number, (row, (title, counts)) in enumerate(zip(rows, results.items(), strict=True), 1):
        row.suptitle(f"Figure {number}: {title}", fontweight="bold")
        panels = row.subplots(1, len(RULES), sharey=True)
        sizes = np.arange(1, counts[DEFAULT].shape[1] + 1)
        for panel, rule in zip(panels, RULES, strict=True):
            for choice, marker in zip(lines, "osv^", strict=True):
                scores, name = platt_f1(*counts[rule, choice]), "{} {}".format(*choice)
                panel.plot(sizes, scores, marker=marker, markersize=3, linewidth=1, label=name)
            panel.plot(sizes, platt_f1(*counts[DEFAULT]), "k--", label=DEFAULT)
            panel.set(title=rule, xlabel="Size of the profile", xticks=sizes[::3])
            panel.grid(alpha=0.3)
        panels[0].set_ylabel("Platt's F1")
        panels[-1].legend(fontsize=8, loc="lower right")
    figure.savefig(path)


def main():
    path = Path(sys.argv[1] if sys.argv[1:] else Path(tempfile.mkdtemp(), "platt-figures.png"))
    results = {}
    for task in (platt_data.newsgroups, platt_data.directory):
        results |= reversed(list(outcomes(task())))  # The paper's figures have the long first.
    table_two(results)
    for number, (title, counts) in enumerate(results.items(), 1):
        figure_table(number, title, counts)
    draw(results, path)
    print(f"\nThe figures are drawn in {path}")


if __name__ == "__main__":
    main()

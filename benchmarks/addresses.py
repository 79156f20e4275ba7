"""How well `askance check` tells phishing from honest links by the address alone."""

from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.linear_model import LogisticRegression

from askance.files.tables import open_table
from askance.sites import Checker, Kind, Verdict
from askance.sites.address.knowledge import Knowledge
from benchmarks.common import data_file, print_table
from recipes.addresses import honest_links, phishing_links

MADE_UP = Path(__file__).parent / "data" / "addresses.tsv"
FALSE_ALARMS, MOST_TRAINING = 0.015, 120_000


class Baseline:
    """Logistic regression on character n-grams, at its threshold for 1.5% of the honest test."""

    def __init__(self, phishing, honest, honest_test):
        self.grams = HashingVectorizer(analyzer="char", ngram_range=(3, 5), preprocessor=_bare)
        urls = [*phishing[-MOST_TRAINING:], *honest]
        scam = np.arange(len(urls)) < len(urls) - len(honest)
        self.model = LogisticRegression(C=10, solver="liblinear", dual=True, tol=0.1)
        self.model.set_params(class_weight="balanced", random_state=0)
        self.model.fit(self.grams.transform(urls), scam)
        self.threshold = np.quantile(self.scores(honest_test), 1 - FALSE_ALARMS)

    def scores(self, urls):
        return self.model.decision_function(self.grams.transform(urls))

    def flags(self, urls):
        return self.scores(urls) > self.threshold


def _bare(url):
    return url.lower().partition("://")[2].removeprefix("www.")[:200]


def main():
    data, ownership = data_file("honest").parents[1], Knowledge().ownership
    phishing = sorted(phishing_links(data, ownership), key=lambda link: link.date)
    honest = list(honest_links(data, ownership))
    with open_table(MADE_UP, expect=["label", "url"]) as table:
        made_up = [row.cells for row in table]

    def urls(links, *kinds, test=True):
        chosen = (link for link in links if (link.part == "test") == test)
        return [link.url for link in chosen if link.kind in kinds or not kinds]

    checker = Checker("offline")
    baseline = Baseline(urls(phishing, test=False), urls(honest, test=False), urls(honest))

    def flagged(name, target, given):
        risky = (Verdict.SUSPICIOUS, Verdict.LIKELY_SCAM)
        ours = np.mean([report.verdict in risky for report in checker.check_all(given)])
        theirs = baseline.flags(given).mean()
        return f"{name} ({len(given):,}): `suspicious`", target, f"{ours:.1%}", f"{theirs:.1%}"

    def cleared(name, target, reports):
        share = np.mean([report.verdict is Verdict.LOW_RISK for report in reports])
        return f"{name} ({len(reports):,}): `low-risk`", target, f"{share:.2%}", ""

    reports = list(checker.check_all(urls(honest)))
    known = [r for r in reports if "popular_on" in r.facts and r.kind is Kind.DOMAIN]
    scams, others = ([r["url"] for r in made_up if r["label"] == x] for x in ("scam", "honest"))
    rows = [
        flagged("OpenPhish, May and June 2026", "≥ 80%", urls(phishing, "openphish")),
        flagged("JPCERT, July and August 2025", "≥ 75%", urls(phishing, "jpcert")),
        cleared("Both", "≤ 0.2%", list(checker.check_all(urls(phishing)))),
        flagged("Honest links", "≤ 1.5%", urls(honest)),
        flagged("Their small sites and tenants", "≤ 3%", urls(honest, "small_site")),
        cleared("Their links to known sites", "≥ 60%", known),
        flagged("Made-up scams", "≥ 65%", scams),
        cleared("The same", "none", list(checker.check_all(scams))),
        flagged("Made-up honest links", "≤ 5%", others),
    ]
    print_table("Addresses, offline", ["Measure", "Target", "Askance", "Baseline"], rows)


if __name__ == "__main__":
    main()

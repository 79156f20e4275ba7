"""How well `askance check` reads pages, beside plain baselines.

The readings are fitted afresh without the test split, since the shipped ones have seen it.
"""

import re
import time
import timeit
from collections import Counter
from datetime import date

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_curve, roc_auc_score
from sklearn.pipeline import make_pipeline

from askance.sites import Checker, Query, Verdict
from askance.sites.address.knowledge import Knowledge
from askance.sites.page.document import Document
from askance.sites.page.links import Links
from askance.sites.page.prices import prices_of
from askance.sites.page.reader import read_saved
from benchmarks.common import data_folder, print_table, read_rows
from recipes.page_data import real_pages, stranger
from recipes.page_model import fit_all

OLD = {"created": "2010-01-01"}
WHOLE = ("both_2025", "phishing_2020", "honest_signins", "honest_others")


class Trial:
    def __init__(self):
        self.knowledge, self.checker = Knowledge(), Checker("offline", as_of=date(2026, 12, 31))
        pages = real_pages(data_folder(), self.knowledge.ownership)
        self.seen = [page for page in pages if page.split != "test"]
        self.unseen = [page for page in pages if page.split == "test" and page.address]
        self.model = fit_all(self.seen, self.knowledge)

    def of(self, *sources, scam):
        return [page for page in self.unseen if page.source in sources and page.is_scam == scam]

    def read(self, page):
        return read_saved(page.html, page.address, self.knowledge, self.model)

    def check(self, pages, known=None):
        queries = (Query(page.url, self.read(page) | (known or {})) for page in pages)
        return list(self.checker.check_all(queries))

    def by_address(self, pages):
        return list(self.checker.check_all(page.url for page in pages))

    def moved(self, page):
        address = stranger(page, self.knowledge.ownership)
        return page._replace(address=address, url=address.host + address.path)

    def linear_baseline(self, describe, sources, honest):
        """Whether it flags each of some pages, at the threshold that passes 98% of `honest`."""
        pages = [page for page in self.seen if page.source in sources]
        model = make_pipeline(
            TfidfVectorizer(min_df=3, sublinear_tf=True), LogisticRegression(C=10)
        )
        model.fit(map(describe, pages), [page.is_scam for page in pages])
        cut = np.quantile(model.decision_function(map(describe, honest)), 0.98)
        return lambda pages: model.decision_function(map(describe, pages)) > cut

    def points_elsewhere(self, page):
        """The baseline for copies: the site that most of its links and files name."""
        links = Links(Document(page.html), page.address, self.knowledge.ownership)
        return any(site != links.own for site, _ in (links.clicked + links.loaded).most_common(1))


def page_words(page):
    shown = Document(page.html)
    fields = " ".join(f"field_{field.type} {field.name}" for field in shown.fields)
    return f"{shown.title} {shown.text[:5000]} {fields} links_{len(shown.links).bit_length()}"


def shop_words(page):
    shown = Document(page.html)
    name = re.escape(page.address.name)
    cuts = " ".join(f"cut_{int(10 * cut)}" for cut in prices_of(shown).cuts)
    return f"{re.sub(name, ' ', ' '.join(shown.links))} {cuts}"


def percent(flags):
    return f"{100 * np.mean(flags):.1f}%"


def flagged(reports):
    return percent([r.verdict in (Verdict.SUSPICIOUS, Verdict.LIKELY_SCAM) for r in reports])


def row(trial, measure, target, pages, baseline, known=None):
    results = flagged(trial.check(pages, known)), flagged(trial.by_address(pages))
    return measure, len(pages), target, *results, percent(baseline(pages))


def phishing(trial):
    scams, honest = trial.of(*WHOLE, scam=True), trial.of(*WHOLE, scam=False)
    baseline = trial.linear_baseline(page_words, (*WHOLE, "both_2016"), honest)
    yield row(trial, "Phishing caught", "≥ 90%", scams, baseline)
    yield row(trial, "Honest pages flagged", "≤ 2%", honest, baseline)
    obscure = [
        p
        for p, r in zip(honest, trial.by_address(honest), strict=True)
        if "popular_on" not in r.facts
    ]
    yield row(trial, "Those on no popularity list", "", obscure, baseline)
    yield row(
        trial, "One crawl of 2025: caught", "≥ 90%", trial.of("both_2025", scam=True), baseline
    )
    yield row(
        trial, "The same: honest flagged", "≤ 2%", trial.of("both_2025", scam=False), baseline
    )


def sign_ins(trial):
    pages = trial.of("honest_signins", scam=False)
    pages = [page for page in pages if page.kind == "login" or Document(page.html).has_password]

    def baseline(pages):
        return list(map(trial.points_elsewhere, pages))

    yield row(trial, "Honest sign-ins flagged at home", "≤ 2%", pages, baseline)
    moved = list(map(trial.moved, pages))
    yield row(trial, "The same on a stranger's old domain: caught", "≥ 70%", moved, baseline, OLD)


def shops(trial):
    fake, honest = trial.of("shop_links", scam=True), trial.of("shop_links", scam=False)
    whole = [p for p in trial.of(*WHOLE, scam=False) if p.kind in ("product", "collection", "cart")]
    baseline = trial.linear_baseline(shop_words, ["shop_links"], honest)
    yield row(trial, "Fake shops caught", "≥ 90%", fake, baseline)
    yield row(trial, "Honest shops flagged", "≤ 2.5%", honest, baseline)
    yield row(trial, "Whole honest shop pages flagged", "≤ 3%", whole, baseline)


def other_measures(trial):
    pages = trial.of("shop_links", scam=True) + trial.of("shop_links", scam=False)
    labels = np.array([page.is_scam for page in pages])
    scores = np.array([report.score for report in trial.check(pages)])
    precisions, recalls, _ = precision_recall_curve(labels, scores)
    recall = recalls[precisions >= 0.98].max()
    yield "Shops, with no age: recall at precision 0.98", "≥ 0.95, with age", f"{recall:.3f}"
    yield "The same: AUC", "", f"{roc_auc_score(labels, scores):.3f}"
    shop_pages = {row["domain"] for row in read_rows("shop_links")}
    dated = {row["domain"] for row in read_rows("shops_with_features")}
    yield "Shops with both an age and a page", "", len(shop_pages & dated)
    pages = [page for page in trial.unseen if page.source in WHOLE]
    kinds = Counter(trial.read(page).get("stand_in") for page in pages)
    times = timeit.repeat(
        lambda: [*map(trial.read, pages)], timer=time.process_time, repeat=3, number=1
    )
    rate = len(pages) / min(times)
    size = np.mean([len(page.html) for page in pages]) / 1000
    yield f"Pages read a second, of {size:.0f} kB on average; best of three", "≥ 300", f"{rate:.0f}"
    yield "Real pages taken for a stand-in", "", percent([k is not None for k in kinds.elements()])


if __name__ == "__main__":
    trial = Trial()
    header = ["Measure", "Pages", "Target", "Askance", "Its address alone", "Baseline"]
    rows = [*phishing(trial), *sign_ins(trial), *shops(trial)]
    print_table("Unseen sites and templates", header, rows)
    print_table("Other measures", ["Measure", "Target", "Askance"], other_measures(trial))

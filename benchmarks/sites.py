"""How well `askance check` tells scams from honest sites, beside baselines."""

import random
import re
from collections import Counter, defaultdict
from datetime import date, timedelta

import numpy as np
from lightgbm import LGBMClassifier
from scipy.sparse import hstack
from scipy.special import logit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_curve, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from askance.sites import Checker, Comment, Report, Verdict
from askance.sites.training.evaluation import compare
from askance.sites.training.examples import read_examples
from askance.sites.training.fitting import folds_by_site
from benchmarks.common import data_file, print_table, read_rows
from recipes.site_model import SHOPS_SEEN_ON, held_out

TODAY = date(2026, 12, 31)
HEADER = ["Measure", "Target", "Askance", "Baseline"]


def recall_at_precision(scores, scam, wanted):
    precision, recall, _ = precision_recall_curve(scam, scores)
    return float(recall[precision >= wanted].max())


def check(domains, comments=None, as_of=TODAY):
    reports = list(Checker("offline", comments=comments, as_of=as_of).check_all(domains))
    assert all(isinstance(report, Report) for report in reports)
    return reports


def share(reports, *verdicts):
    return 100 * np.mean([report.verdict in verdicts for report in reports])


def flagged(reports):
    return share(reports, Verdict.SUSPICIOUS, Verdict.LIKELY_SCAM)


class NameBaseline:
    """Logistic regression on character n-grams and top-million membership, from 2024's shops."""

    def __init__(self, unseen):
        rows = read_rows("scam_shops_2024") + read_rows("legit_shops_2024")
        rows = [row for row in rows if row["domain"] not in unseen]
        domains = [row["domain"] for row in rows]
        self.grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), min_df=2).fit(domains)
        self.model = LogisticRegression(C=3, solver="liblinear")
        self.model.fit(self.features(domains), [row["label"] == "scam" for row in rows])

    def features(self, domains):
        results = Checker("offline").check_all(domains)
        popular = [[isinstance(r, Report) and "popular_on" in r.facts] for r in results]
        return hstack([self.grams.transform(domains), np.array(popular, float)]).tocsr()

    def __call__(self, domains):
        return self.model.decision_function(self.features(domains))


def new_shops(baseline):
    rows = read_rows("shops_2025")
    domains, scam = [row["domain"] for row in rows], [row["label"] == "scam" for row in rows]
    reports = check(domains)
    auc = roc_auc_score(scam, [report.score for report in reports])
    yield (
        "`shops_2025`: AUC",
        "≥ 0.90",
        f"{auc:.3f}",
        f"{roc_auc_score(scam, baseline(domains)):.3f}",
    )
    scams = [report for report, is_scam in zip(reports, scam, strict=True) if is_scam]
    yield "Its scams: `suspicious`", "", f"{flagged(scams):.1f}%", ""
    yield "Its scams: `low-risk`", "", f"{share(scams, Verdict.LOW_RISK):.1f}%", ""

    honest = [row["domain"] for row in rows if row["label"] != "scam"]
    frauds = {row.get("domain", "") for row in read_rows("dfpi_complaints")} - {""}
    mixed, truth = [*frauds, *honest], [True] * len(frauds) + [False] * len(honest)
    aucs = [roc_auc_score(truth, s) for s in ([r.score for r in check(mixed)], baseline(mixed))]
    yield "Its honest shops against DFPI's investment frauds: AUC", "", *(f"{a:.3f}" for a in aucs)
    plain = flagged(check(honest))
    yield "Its honest shops: `suspicious`", "≤ 10%", f"{plain:.1f}%", ""
    reviews = [
        row["text"]
        for row in read_rows("concept_labelled")
        if row["id"] % 2 and row["concepts"] == ["poor-service"]
    ]
    pick = random.Random(0).choice
    reviewed = flagged(check(honest, [Comment(domain, pick(reviews)) for domain in honest]))
    measure = f"With one of {len(reviews)} `poor-service` reviews each"
    yield measure, "≤ 2 points more", f"{reviewed - plain:+.1f} points", ""
    checker = Checker("offline", as_of=TODAY)
    young = [checker.check(domain, created=TODAY - timedelta(91)) for domain in honest]
    yield "If each were three months old", "", f"{flagged(young):.1f}%", ""


def shops_with_features(baseline):
    rows = read_rows("shops_with_features")
    checker = Checker("offline", as_of=SHOPS_SEEN_ON)
    examples = read_examples(data_file("shops_with_features"), checker, print)
    assert len(examples.scam) == len(rows)
    scam, folds = examples.scam, folds_by_site(examples, 10, 0)

    names = baseline([row["domain"] for row in rows])
    ages = np.array(
        [
            (SHOPS_SEEN_ON - date.fromisoformat(row["created"])).days
            if "created" in row
            else np.nan
            for row in rows
        ]
    )
    ages = np.log1p(ages)
    issuers = OneHotEncoder(sparse_output=False, min_frequency=10).fit_transform(
        [[row.get("tls_issuer", "")] for row in rows]
    )
    further = [[float(row.get(name, "nan")) for name in examples.columns] for row in rows]
    filled = np.nan_to_num(ages, nan=np.nanmedian(ages))
    few = np.column_stack([names, filled, np.isnan(ages), issuers])
    most = np.column_stack([names, ages, issuers, further])
    linear = _out_of_fold(make_pipeline(StandardScaler(), LogisticRegression()), few, scam, folds)
    boosted = LGBMClassifier(n_estimators=200, learning_rate=0.03, num_leaves=8, verbose=-1)
    trees = _out_of_fold(boosted, most, scam, folds)

    comparison = compare(examples)
    rivals = [comparison.scores["auto"], linear, trees]
    aucs = [f"{roc_auc_score(scam, scores):.3f}" for scores in rivals]
    recalls = [f"{recall_at_precision(scores, scam, 0.98):.3f}" for scores in rivals]
    versus = "{}; LightGBM {}".format
    yield "`shops_with_features`, 10-fold: AUC", "≥ 0.985", aucs[0], versus(*aucs[1:])
    yield "Recall at precision 0.98", "≥ 0.90", recalls[0], versus(*recalls[1:])

    unseen = np.array([held_out(row["domain"]) for row in rows])
    for columns, target in [(["created", "tls_issuer"], "≥ 0.98"), (["created"], "")]:
        scores = np.array(
            [
                checker.check(row["domain"], **{name: row.get(name) for name in columns}).score
                for row in rows
            ]
        )
        yield (
            f"Shipped model, {unseen.sum()} unseen shops with {' and '.join(columns)}: AUC",
            target,
            f"{roc_auc_score(scam[unseen], scores[unseen]):.3f}",
            f"{roc_auc_score(scam[unseen], linear[unseen]):.3f}" if target else "",
        )
    print_table(
        "Each classifier on `shops_with_features`",
        ["Classifier", "Precision", "Recall", "F1", "AUC"],
        [
            [row.model, *(f"{value:.3f}" for value in (row.precision, row.recall, row.f1, row.auc))]
            for row in comparison.performance
            if row.popularity == "all" and row.model != "default"
        ],
    )


def _out_of_fold(model, matrix, scam, folds):
    scores = np.zeros(len(scam))
    for train, test in folds:
        scores[test] = logit(
            model.fit(matrix[train], scam[train]).predict_proba(matrix[test])[:, 1]
        )
    return scores


def commented(name, *, dated):
    """Reports on a file's held-out sites, and the share that a search for "scam" would flag."""
    studied = {row["text"] for row in read_rows("concept_labelled") if row["id"] % 2 == 0}
    by_site = defaultdict(list)
    for row in read_rows(name):
        if "domain" in row and held_out(row["domain"]):
            day = date.fromisoformat(row["date"]) if dated and "date" in row else None
            by_site[row["domain"]].append(
                Comment(
                    row["domain"], row.get("text", ""), row.get("title", ""), day, row.get("rating")
                )
            )
    # A site whose only comment was studied while the concepts were written is not unseen.
    by_site = {s: said for s, said in by_site.items() if {c.text for c in said} - studied}
    cries = [any(re.search("(?i)scam|fraud", c.words) for c in said) for said in by_site.values()]
    comments = [comment for said in by_site.values() for comment in said]
    return check(by_site, comments), f"{100 * np.mean(cries):.1f}%"


def comments():
    for dated, label in [(True, "with all their reviews"), (False, "with every review as current")]:
        firms, keyword = commented("trustpilot_reviews", dated=dated)
        condemned = Counter(report.verdict for report in firms)[Verdict.LIKELY_SCAM]
        yield f"{len(firms)} Trustpilot firms {label}: `likely-scam`", "none", condemned, ""
        yield "The same: `suspicious`", "≤ 5%", f"{flagged(firms):.1f}%", keyword
    sites, keyword = commented("dfpi_complaints", dated=True)
    yield (
        f"{len(sites)} DFPI sites: `suspicious` or worse",
        "≥ 85%",
        f"{flagged(sites):.1f}%",
        keyword,
    )
    cleared = Counter(report.verdict for report in sites)[Verdict.LOW_RISK]
    yield "The same: `low-risk`", "none", cleared, ""
    by_name = flagged(check([report.input for report in sites]))
    yield "The same without their complaints: `suspicious`", "", f"{by_name:.1f}%", ""


def top_sites():
    domains = [row["domain"] for row in read_rows("tranco_top100k") if int(row["rank"]) <= 10_000]
    yield (
        "Tranco's top 10,000: `suspicious` or worse",
        "≤ 0.5%",
        f"{flagged(check(domains)):.2f}%",
        "",
    )


def main():
    baseline = NameBaseline({row["domain"] for row in read_rows("shops_with_features")})
    rows = [*new_shops(baseline), *shops_with_features(baseline), *comments(), *top_sites()]
    print_table("Verdicts and scores, offline", HEADER, rows)


if __name__ == "__main__":
    main()

"""Narrow subjects, from two or three words, with each site's tags as the truth.

`test` runs on sites that no design was chosen on, and `development` on the others. Each site is one
pile with no forums. The answers are given by the tags.
"""

import time
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import average_precision_score, precision_recall_fscore_support
from sklearn.preprocessing import normalize

from askance.files.posts import Post
from askance.sift import Subject
from askance.sift.marking import QUESTIONS, Marking
from askance.sift.pile import Pile
from askance.sift.sampling import Sample, clipped
from askance.text import tokens
from askance.text.rules import TextRules
from benchmarks.common import print_table, read_rows, run_parts, texts

TAGS = tomllib.loads((Path(__file__).parent / "data" / "tags.toml").read_text())
EXAMPLES, FED_BACK = 5, 25


def stems(text):
    return list(filter(None, TextRules().stems(tokens.split(text))))


class Baselines:
    def __init__(self, posts):
        self.lowered = [post.lower() for post in posts]
        self.vectoriser = TfidfVectorizer(analyzer=stems, sublinear_tf=True)
        self.rows = self.vectoriser.fit_transform(posts)
        self.latent = normalize(TruncatedSVD(100, random_state=0).fit_transform(self.rows))

    def scores(self, words):
        wanted = stems(words)
        grep = np.array([sum(map(post.count, wanted)) for post in self.lowered])
        tf_idf = (self.rows @ self.vectoriser.transform([words]).T).toarray()[:, 0]
        alike = self.latent @ self.latent[np.argsort(-tf_idf)[:FED_BACK]].mean(axis=0)
        return {
            "grep, by the number of hits": grep,
            "tf-idf": tf_idf,
            "Its best 25 fed back, with LSA": tf_idf / tf_idf.std() + alike / alike.std(),
        }


def tagged(site):
    if site == "reuters":
        rows = [row | {"tags": row.get("topics")} for row in read_rows("reuters")]
    else:
        rows = [row for row in read_rows("stackexchange_posts") if row["forum"] == site]
    rows = [row for row in rows if row.get("tags")]
    return list(map(clipped, texts(rows))), [row["tags"] for row in rows]


def answered(model, posts, truth):
    """The detector after twenty answers, which posts they were on, and the seconds for each."""
    with TemporaryDirectory() as scratch:
        marking = Marking(model, [Post(text=post) for post in posts], Path(scratch, "answers"))
        right, start = dict(zip(posts, truth, strict=True)), time.process_time()
        for _ in range(QUESTIONS):
            text = marking.next_question().text
            marking.mark(text, right[text])
        seconds, answers = (time.process_time() - start) / QUESTIONS, marking.answers()
        return marking.detector(), np.array([post in answers for post in posts]), seconds


def on_site(site, words_by_tag):
    """For each tag, each method's average precision, and its precision and recall if it decides."""
    posts, tags = tagged(site)
    baselines = Baselines(posts)
    # What `sift.train` does, with the work that the tags share done once.
    subjects = [Subject(about=words) for words in words_by_tag.values()]
    pile = Pile(Sample(len(posts)).extend(Post(text=post) for post in posts).posts(), subjects)
    for subject, tag in zip(subjects, words_by_tag, strict=True):
        truth, everything = np.array([tag in each for each in tags]), np.ones(len(posts), bool)
        model, _ = pile.learn(subject, {}, "")
        better, asked, seconds = answered(model, posts, truth)
        chosen = np.random.default_rng(0).choice(np.flatnonzero(truth), EXAMPLES, replace=False)
        by_examples, _ = pile.learn(Subject(examples=[posts[row] for row in chosen]), {}, "")
        first, later = model.scores(posts)[:, 0], better.scores(posts)[:, 0]
        ours = {
            "Askance": (first, everything),
            "After twenty answers": (later, everything),
            "Before them, on the other posts": (first, ~asked),
            "After them, on the other posts": (later, ~asked),
            "From five examples and no words, on the other posts": (
                by_examples.scores(posts)[:, 0],
                ~np.isin(np.arange(len(posts)), chosen),
            ),
        }
        figures = {
            name: [average_precision_score(truth, scores), np.nan, np.nan]
            for name, scores in baselines.scores(subject.about).items()
        }
        for name, (scores, kept) in ours.items():
            right, scores = truth[kept], scores[kept]
            if right.any():
                decided = precision_recall_fscore_support(
                    right, scores > 0.5, average="binary", zero_division=0
                )
                figures[name] = [average_precision_score(right, scores), *decided[:2]]
        yield figures, seconds


def report(title, sites):
    results = {site: list(on_site(site, words)) for site, words in sites.items()}
    by_site = {site: [figures for figures, _ in each] for site, each in results.items()}
    every = [figures for each in by_site.values() for figures in each]

    def mean(group, name):
        return np.mean([figures[name] for figures in group if name in figures], axis=0)

    rows = []
    for name in every[0]:
        cells = [*(mean(group, name)[0] for group in by_site.values()), *mean(every, name)]
        rows.append([name, *("" if np.isnan(cell) else f"{cell:.3f}" for cell in cells)])
    header = ["", *(f"{site} ({len(each)})" for site, each in by_site.items()), "All"]
    print_table(f"{title}: mean average precision", [*header, "Precision", "Recall"], rows)
    behind = sum(each["Askance"][0] < each["grep, by the number of hits"][0] for each in every)
    slowest = max(seconds for each in results.values() for _, seconds in each)
    print(f"\nBehind grep on {behind} of {len(every)} tags. An answer takes up to {slowest:.2f} s.")


def development():
    report("Development tags", TAGS["development"])


def test():
    report("Test tags", TAGS["test"])


if __name__ == "__main__":
    run_parts(development, test)

"""Sift, trained on Reddit and tested on Stack Exchange. Name parts to run only those.

Askance's models are those that `sift train` writes, and each baseline gets the same labels.
"""

import time
from functools import cache
from itertools import compress

import numpy as np
from sklearn.metrics import f1_score

from askance.files.posts import Post
from askance.sift import Detector, PaperDetector
from askance.sift.choice import Subject
from askance.sift.exploration import explore
from askance.sift.training import train
from benchmarks.common import print_table, run_parts
from benchmarks.sift_data import Source, balanced_error, percent, source
from benchmarks.sift_paper import paper
from benchmarks.sift_peers import FastText, Keywords, TfIdf

SIDES = {"security": ["in"], "computing": ["in", "near"]}  # The two ways to fill `--in`.
PEERS = {"tf-idf": TfIdf, "fastText": FastText, "The paper's": PaperDetector}
SECURITY_SITES = ["security", "crypto", "reverseengineering"]
WORDS = [
    "exploit cipher malware",
    "malware encryption vulnerability",
    "security password exploit",
    "hacker privacy attack",
]
REDDIT, POSTS, TITLES = map(source, ["reddit_posts", "stackexchange_posts", "stackexchange_titles"])


def as_posts(texts, forums):
    return [Post(text=text, forum=str(forum)) for text, forum in zip(texts, forums, strict=True)]


@cache
def explored():
    return explore(as_posts(REDDIT.texts, REDDIT.forums))


def trained(subject, target=None):
    target = target and [Post(text=text) for text in target.texts]
    posts = as_posts(REDDIT.texts, REDDIT.forums)
    return train(posts, subject, exploration=explored(), target=target)


def named(subject):
    return Subject(forums=REDDIT.forums_on(*SIDES[subject]))


def with_peers(ours, forums=REDDIT.forums):
    [sides] = ours.forums_.values()
    labels = np.select([np.isin(forums, sides["in"]), np.isin(forums, sides["out"])], [1, 0], -1)
    peers = {name: peer().fit(REDDIT.texts, {"": labels}) for name, peer in PEERS.items()}
    return {"Askance": ours, **peers}


@cache
def models(subject):
    return with_peers(trained(named(subject)))


@cache
def scores(model, texts: Source):
    starts = range(0, len(texts.texts), 5000)
    return np.concatenate([model.scores(texts.texts[at : at + 5000])[:, 0] for at in starts])


def error(model, texts):
    return balanced_error(scores(model, texts) > 0.5, texts.labels())


def transfer():
    rows, by_site = [], {}
    for subject in SIDES:
        mixed = ", ".join(models(subject)["Askance"].forums_["subject"]["mixed"]) or "none"
        print(f"\n`--in` {subject} leaves out as mixed: {mixed}.")
        for name, model in models(subject).items():
            rows.append([subject, name, *(percent(error(model, each)) for each in (POSTS, TITLES))])
            if subject == "computing" or name == "Askance":
                by_site[f"{name}, {subject}"] = TITLES.errors(scores(model, TITLES) > 0.5)
        adapted = [error(trained(named(subject), target=each), each) for each in (POSTS, TITLES)]
        rows.append([subject, "Askance, adapted", *map(percent, adapted)])
    print_table("Balanced error", ["`--in`", "Detector", "Posts", "Titles"], rows)
    print_table(
        "Error on each site's titles (the paper's long posts: about 10%)",
        ["Site", *by_site],
        [
            [site, *(percent(errors[site]) for errors in by_site.values())]
            for site in TITLES.forums_on("in") + TITLES.forums_on("out")
        ],
    )


def security():
    """Precision is for 1 relevant post in 100, when all the other 99 are the rivals."""
    computing = [site for site in TITLES.forums_on("in") if site not in SECURITY_SITES]
    tasks = {
        "Posts: robotics": (POSTS, ["crypto"], POSTS.forums_on("near")),
        "Titles: dba, codegolf": (TITLES, SECURITY_SITES, ["dba", "codegolf"]),
        "Titles: other computing": (TITLES, SECURITY_SITES, computing),
        "Titles: all other sites": (TITLES, SECURITY_SITES, computing + TITLES.forums_on("out")),
    }
    rows = []
    for task, (texts, *sides) in tasks.items():
        for name, model in models("security").items():
            wanted, rivals = (scores(model, texts)[np.isin(texts.forums, side)] for side in sides)
            cells = []
            for cut in [*np.quantile(wanted, [0.5, 0.2]), np.nextafter(0.5, 1)]:
                recall, false = np.mean(wanted >= cut), np.mean(rivals >= cut)
                cells.append(f"{percent(false)}; {percent(recall / (recall + 99 * false))}")
            rows.append([task, name, *cells, percent(recall)])
    header = ["Rivals", "Detector", "At recall 50%", "At 80%", "At its threshold", "Recall there"]
    print_table("Security alone: false matches; precision at 1 in 100", header, rows)


def about():
    def cells(model):
        for texts in (POSTS, TITLES):
            known = (labels := texts.labels()) >= 0
            yield percent(error(model, texts))
            yield f"{f1_score(labels[known], scores(model, texts)[known] > 0.5):.3f}"

    rows = [[f"`--in` {subject}", *cells(models(subject)["Askance"])] for subject in SIDES]
    for words in WORDS:
        rows.append([f"`--about` {words}", *cells(trained(Subject(about=words)))])
        rows.append([f"Search for {words}", *cells(Keywords(words))])
    print_table("From three words", ["", "Posts: error", "F1", "Titles: error", "F1"], rows)


def flipped():
    """A fifth of the posts move to a forum on the other side, so nothing gives them away."""
    rows, random = [], np.random.default_rng(0)
    for subject in SIDES:
        sides, forums = models(subject)["Askance"].forums_["subject"], REDDIT.forums.copy()
        for here, there in [("in", "out"), ("out", "in")]:
            moved = np.isin(REDDIT.forums, sides[here]) & (random.random(len(forums)) < 0.2)
            forums[moved] = random.choice(sides[there], moved.sum())
        ours = train(as_posts(REDDIT.texts, forums), named(subject))
        print(f"\n`--in` {subject} now leaves out:", *ours.forums_["subject"]["mixed"])
        for name, model in with_peers(ours, forums).items():
            pairs = [(error(models(subject)[name], t), error(model, t)) for t in (POSTS, TITLES)]
            rows.append([subject, name, *(" to ".join(map(percent, pair)) for pair in pairs)])
    print_table("20% of the labels flipped", ["`--in`", "Detector", "Posts", "Titles"], rows)


def speed():
    """Processor time, the best of five turns, in batches of 1,000."""
    labels = {"security": REDDIT.labels()}
    ours, theirs = (kind().fit(REDDIT.texts, labels) for kind in (Detector, FastText))

    def with_matches_words(texts):
        return ours.words(list(compress(texts, ours.matches(ours.scores(texts))[:, 0])))

    jobs = {
        "fastText, untokenised": theirs.untokenised,
        "fastText": theirs.scores,
        "Askance": ours.scores,
        "Askance, with each match's words": with_matches_words,
        "Askance, with every text's words": lambda texts: (ours.scores(texts), ours.words(texts)),
    }

    def rate(job, texts):
        start = time.process_time()
        for at in range(0, len(texts), 1000):
            job(texts[at : at + 1000])
        return len(texts) / (time.process_time() - start)

    turns = [
        [[rate(job, each.texts) for each in (POSTS, TITLES)] for job in jobs.values()]
        for _ in range(5)
    ]
    best = np.max(turns, axis=0)
    rows = [
        [name, *(f"{a:,.0f} ({a / b:.1f}x)" for a, b in zip(rates, best[0], strict=True))]
        for name, rates in zip(jobs, best, strict=True)
    ]
    print_table("Texts a second on one core", ["", "Posts", "Titles"], rows)


if __name__ == "__main__":
    run_parts(transfer, security, about, flipped, speed, paper)

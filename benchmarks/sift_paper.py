"""Miniter's own findings, on the long posts of those of its forums that the data has."""

import numpy as np
from sklearn.model_selection import StratifiedKFold

from askance.sift import Detector, PaperDetector
from askance.text import tokens
from benchmarks.common import print_table, read_rows
from benchmarks.sift_data import balanced_error, percent, source

PAPERS_ERRORS = {10: "2.5%", 20: "2.7%", 40: "2.75%", 60: "2.8%", 80: "3%"}


def long(posts):
    return posts.where([len(tokens.split(text)) > 200 for text in posts.texts])


def fitted(model, posts, inside=None):
    labels = posts.labels()
    if inside:
        labels[(labels == 1) & ~np.isin(posts.forums, inside)] = -1
    return model.fit(posts.texts, {"security": labels}, forums=posts.forums)


def matches(model, posts):
    return model.matches(model.scores(posts.texts))[:, 0]


def held_out(model, posts, inside=None):
    """The paper tests on one fifth. There are fewer posts here, so each fifth takes a turn."""
    found = np.zeros(len(posts.texts), bool)
    for _, rows in StratifiedKFold(shuffle=True, random_state=0).split(found, posts.sides):
        held = np.isin(np.arange(len(found)), rows)
        found[held] = matches(fitted(model, posts.where(~held), inside), posts.where(held))
    return found


def top_three(posts):
    """The forums that concentrate the topic of "key, encrypt, password", as in Figure 2."""
    topics = fitted(PaperDetector(), posts).topics_
    topic = topics.transform(["key encrypt password"]).argmax()
    shares = topics.transform(posts.texts)[:, topic]
    return sorted(posts.forums_on("in"), key=lambda f: -shares[posts.forums == f].mean())[:3]


def print_by_forum(title, posts, found):
    errors = [posts.errors(each) for each in found.values()]
    rows = [
        [f"{forum} ({side})", np.sum(posts.forums == forum), *(percent(e[forum]) for e in errors)]
        for side in ("in", "out")
        for forum in posts.forums_on(side)
    ]
    balanced = [percent(balanced_error(each, posts.labels())) for each in found.values()]
    print_table(title, ["Forum", "Posts", *found], [*rows, ["Balanced", "", *balanced]])


def paper():
    in_paper = [row["in_paper"] for row in read_rows("reddit_posts")]
    reddit = long(source("reddit_posts").where(in_paper))
    exchange, three = long(source("stackexchange_posts")), top_three(reddit)
    designs = {
        "The paper's": (PaperDetector(), None),
        f"From {', '.join(three)}": (PaperDetector(), three),
        "The default, on the same posts": (Detector(), None),
    }
    found = {name: held_out(model, reddit, inside) for name, (model, inside) in designs.items()}
    print_by_forum("Figures 3 and 4: error on held-out Reddit posts", reddit, found)
    found = {
        name: matches(fitted(model, reddit, inside), exchange)
        for name, (model, inside) in designs.items()
    }
    print_by_forum("Figure 5: error on Stack Exchange's long posts", exchange, found)
    rows = [
        [topics, percent(np.mean(held_out(PaperDetector(topics), reddit) != reddit.labels())), was]
        for topics, was in PAPERS_ERRORS.items()
    ]
    print_table("Error on held-out Reddit posts", ["Topics", "Here", "In the paper"], rows)

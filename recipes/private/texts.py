"""The made-up searches, and real words and passages cut to the size of searches."""

import csv
import random
from functools import cache
from pathlib import Path

import wordfreq

from askance.text.tokens import ENGLISH_STOP_WORDS
from askance.watch.profiles.private import words_of
from benchmarks.common import read_rows, texts

MADE_UP = Path(__file__).parents[1] / "data" / "searches"
LANGUAGES = ("de", "fr", "es", "pt", "nl", "it")  # Beside English.
# Their titles are sometimes private, so they cannot be taken for work unread.
PERSONAL_FORUMS = {"fitness", "parenting", "christianity", "hinduism"}
_SUBREDDITS = {"parenting", "christianity", "buddhism", "personalfinance", "worldnews", "fitness"}
_NEWSGROUPS = ("sci.med", "soc.religion", "talk.politics", "alt.atheism")
_BEFORE = "what is,help with,best,about,how to deal with,info on,cost of,new,find,is it,my"
_AFTER = (
    "help,advice,near me,2026,uk,options,cost,what to do,form,policy,guide,tips,online,today,forum,"
    "how long,explained,at work,contact,information,next steps,questions,reviews,london,rules"
)
_FRAMES = [f"{w} {{}}" for w in _BEFORE.split(",")] + [f"{{}} {w}" for w in _AFTER.split(",")]
_rows = cache(read_rows)


def made_up(name, matter=None):
    with (MADE_UP / f"{name}.tsv").open(encoding="utf-8") as file:
        rows = [
            row for row in csv.DictReader(file, delimiter="\t") if matter in (None, row["matter"])
        ]
    return [" ".join(words_of(row["search"])) for row in rows]


def cut(text, rng):
    """A few keywords, or else a run of up to eight words."""
    words, size = words_of(text), rng.randint(3, 8)
    if rng.random() < 0.6:
        words, size = [word for word in words if word not in ENGLISH_STOP_WORDS], rng.randint(1, 4)
    start = rng.randint(0, max(0, len(words) - size))
    return " ".join(words[start : start + size])


def real_work(count):
    titles = [row["text"] for row in _titles() if row["forum"] not in PERSONAL_FORUMS]
    news = [
        row["title"] for row in _rows("reuters") if row["split"] == "train" and row.get("title")
    ]
    sites = [row["text"] for row in _rows("dmoz") if row["top"] != "Health"]
    return (
        _searches(titles, count // 2) + _searches(news, count // 4) + _searches(sites, count // 4)
    )


def personal_titles(count):
    return _searches([row["text"] for row in _titles() if row["forum"] in PERSONAL_FORUMS], count)


def passages(count):
    """From sources that often touch on private matters."""
    sources = [
        [row["text"] for row in _rows("dmoz") if row["top"] == "Health"],
        [row["title"] for row in _rows("reddit_posts") if row["forum"] in _SUBREDDITS],
        texts(row for row in _rows("20ng") if row["label"].startswith(_NEWSGROUPS)),
    ]
    return [search for source in sources for search in _searches(source, count // len(sources))]


def common_words(language, count):
    return [word for word in wordfreq.top_n_list(language, count) if word.isalpha()]


def recombined(searches, count):
    """The start of one and the end of another."""
    rng, parts = random.Random(0), [search.split() for search in searches if " " in search]
    pairs = (rng.sample(parts, 2) for _ in range(count))
    return [" ".join(a[: rng.randint(1, 2)] + b[-rng.randint(1, 2) :]) for a, b in pairs]


def _titles():
    return [row for row in _rows("stackexchange_titles") if row["split"] == "train"]


def _searches(source, count):
    rng = random.Random(0)
    return list(filter(None, (cut(rng.choice(source), rng) for _ in range(count))))


def framed(search, rng):
    """With words that say nothing of its matter."""
    return rng.choice(_FRAMES).format(search)


def elaborated(count, rng):
    """Short private searches in longer ones, whose other words might pass for work."""
    with (MADE_UP / "frames.tsv").open(encoding="utf-8") as file:
        frames = list(csv.DictReader(file, delimiter="\t"))
    short = {
        matter: [search for search in made_up("private", matter) if search.count(" ") < 2]
        for matter in {row["matter"] or None for row in frames}
    }
    chosen = rng.choices(frames, k=count)
    return [row["frame"].format(rng.choice(short[row["matter"] or None])) for row in chosen]


def with_added(work, private, rng):
    """A private search put before, after or within one for work."""
    words = work.split()
    place = rng.choices([len(words), 0, rng.randrange(len(words))], [5, 3, 1])[0]
    return " ".join([*words[:place], private, *words[place:]])

"""Each job's steps as whole commands, at a usual size and at ten times that.

    python -m benchmarks.growth [check] [lists] [topics] [concepts] [sift] [searches]
                                [documents] [backup]

It gives processor time and peak memory, which change little on a busy machine. Start-up flatters
the plain ratio, so each step also runs at a tenth of the size. The second ratio is that of the time
added by each tenfold step, and is 10 for growth in proportion.
"""

import json
import os
import random
import subprocess
import sys
from contextlib import chdir, closing
from datetime import UTC, datetime, timedelta
from functools import cache, wraps
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from askance.store.database import Database
from benchmarks.commands import LINKS
from benchmarks.common import print_table, read_rows, run_parts
from benchmarks.service import fill

# A parent's peak memory is inherited by its child, so a small process in between measures it.
MEASURED = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""
SCAMS = ("scam_gaso", "phishing_polkadot", "scam_shops_2024")
RESULTS = []


def measure(command):
    """Seconds of processor time in all its processes, and the megabytes of the largest."""
    run = subprocess.run(
        [sys.executable, "-c", MEASURED, sys.executable, "-m", "askance", *command.split()],
        capture_output=True,
        text=True,
        env=os.environ | {"OMP_NUM_THREADS": "1"},  # Idle threads spin, which would count.
    )
    if run.returncode:
        sys.exit(f"askance {command}\n{run.stderr}")
    return [float(figure) for figure in run.stdout.split()]


def job(steps):
    """`steps(tenths)` writes its input, and yields each step's name, usual size and command."""

    def at(tenths):
        with TemporaryDirectory() as folder, chdir(folder):
            os.environ["ASKANCE_HOME"] = f"{folder}/home"
            return [(name, size, *measure(command)) for name, size, command in steps(tenths)]

    @wraps(steps)
    def part():
        # The small differences need the better of two runs.
        small, usual = (map(min, at(tenths), at(tenths)) for tenths in (1, 10))
        for (*_, least, _), (name, size, time, peak), (*_, most, highest) in zip(
            small, usual, at(100), strict=True
        ):
            times = [f"{each:.1f} s" for each in (least, time, most)]
            ratios = [f"{each:.1f}" for each in (most / time, (most - time) / (time - least))]
            RESULTS.append([name, size, *times, *ratios, f"{peak:,.0f}, {highest:,.0f} MB"])
            print(*RESULTS[-1], sep="; ", file=sys.stderr)

    return part


@cache
def shuffled(*names):
    rows = [row for name in names for row in read_rows(name)]
    return random.Random(0).sample(rows, len(rows))


def sample(count, *names):
    assert count <= len(shuffled(*names))
    return shuffled(*names)[:count]


def repeated(count, *names):
    """Where the data is too small."""
    return islice(cycle(shuffled(*names)), count)


def write(name, rows, *columns):
    with Path(name).open("w") as file:
        for row in rows:
            print(json.dumps({key: row.get(key) for key in columns or row}), file=file)


def write_log(events, people, categories, column):
    """Made-up people, over a month. One event in twenty is outside its person's category."""
    draw, start = random.Random(0), datetime.now(UTC) - timedelta(days=30)
    names = {
        category: [f"user-{category}-{n}" for n in range(people // len(categories))]
        for category in categories
    }
    rows = (
        {
            "user": draw.choice(names[category if n % 20 else draw.choice(categories)]),
            "time": (start + timedelta(days=30) * n / len(events)).isoformat(),
            column: text,
        }
        for n, (category, text) in enumerate(events)
    )
    write("log.jsonl", rows)
    profiles = {name: {"categories": [each]} for each in categories for name in names[each]}
    Path("profiles.json").write_text(json.dumps(profiles))


def build_index():
    measure("check --offline shop.example")  # Once for each home, whatever the size.


@job
def check(tenths):
    """Real shops and real reviews, paired at random. A tenth of the reviews are on one shop."""
    sites, draw = sample(100 * tenths, "legit_shops_2024", "scam_shops_2024"), random.Random(0)
    comments = [
        review | {"domain": (draw.choice(sites) if n % 10 else sites[0])["domain"]}
        for n, review in enumerate(sample(100 * tenths, "trustpilot_reviews"))
    ]
    write("sites.jsonl", sites, "domain")
    write("comments.jsonl", comments)
    build_index()
    command = "check --offline --input sites.jsonl --comments comments.jsonl --out verdicts.xlsx"
    yield "`check`, to xlsx", "1,000 sites, 1,000 comments", command
    links = (row for row in repeated(None, *LINKS) if " " not in row["url"])  # Not messages.
    write("links.jsonl", islice(links, 5000 * tenths), "url")
    yield "`check --json`", "50,000 full addresses", "check --offline --json --input links.jsonl"


@job
def lists(tenths):
    """Made-up names, each joined from parts of two real ones."""
    labels = [row["domain"].removeprefix("www.").split(".")[0] for row in shuffled(*SCAMS)]
    draw = random.Random(0)
    for name, count in [("long", 20_000 * tenths), ("short", 5000 * tenths)]:
        names = (f"{draw.choice(labels)[:40]}{draw.choice(labels)[:9]}" for _ in range(count))
        Path(name).write_text("".join(f"{name.strip('-')}.example\n" for name in names))
    build_index()
    measure("lists add short short")
    yield "`lists export`", "50,000 names", "lists export --out askance.rpz"
    yield "`lists add`", "200,000 names", "lists add long long"


@job
def topics(tenths):
    write(
        "news.jsonl",
        sample(1000 * tenths, "20ng", "reddit_posts", "stackexchange_posts", "reuters"),
        "title",
        "text",
    )
    write("warm.jsonl", sample(500, "20ng"), "title", "text")
    measure("topics fit warm.jsonl -k 20 --sweeps 1 --out warm.model")  # It compiles the sampler.
    yield "`topics fit -k 20`", "10,000 posts", "topics fit news.jsonl -k 20 --out news.model"


@job
def concepts(tenths):
    write("some.jsonl", sample(300 * tenths, "trustpilot_reviews"), "title", "text")
    write("more.jsonl", repeated(1000 * tenths, "trustpilot_reviews"), "title", "text")
    named = "-c late:late,delayed -c refund:refund,reimbursed"
    yield "`concepts fit`", "3,000 reviews", f"concepts fit some.jsonl {named} --out my.model"
    command = "concepts extract more.jsonl --model my.model --json"
    yield "`concepts extract`", "10,000 reviews", command


@job
def sift(tenths):
    write("posts.jsonl", repeated(2000 * tenths, "reddit_posts"), "forum", "title", "text")
    command = "sift train posts.jsonl --about malware,encryption,vulnerability --out my.model"
    yield "`sift train --about`", "20,000 posts", command
    dump = repeated(25_000 * tenths, "reddit_posts", "stackexchange_posts", "stackexchange_titles")
    write("dump.jsonl", dump, "id", "forum", "title", "text")
    yield "`sift run`", "250,000 posts", "sift run my.model dump.jsonl --out matches.jsonl"
    # Few real posts name a site, so each review is given one.
    named = zip(sample(200 * tenths, "trustpilot_reviews"), cycle(sample(50 * tenths, *SCAMS)))
    posts = ({"text": f"I used {site['domain']}. {review['text']}"} for review, site in named)
    write("talk.jsonl", posts)
    build_index()
    yield "`sift mentions`", "2,000 posts", "sift mentions talk.jsonl --out comments.csv"


@job
def searches(tenths):
    """Stack Exchange's titles, as a library and as searches."""
    titles = shuffled("stackexchange_titles")
    write("library.jsonl", titles[: 1500 * tenths], "forum", "text")
    command = "watch train library.jsonl --label forum --out my.model"
    yield "`watch train --label`", "15,000 titles", command
    write("library.jsonl", titles[:20_000], "forum", "text")
    measure("watch train library.jsonl --label forum --out library.model")
    events = [(row["forum"], row["text"]) for row in titles[-500 * tenths :]]
    write_log(events, max(10 * tenths, 20), sorted({row["forum"] for row in titles}), "query")
    size = "5,000 searches, 100 people"
    command = "watch scan log.jsonl --model library.model --profiles profiles.json --json"
    yield "`watch scan`", size, command
    yield "`watch scan --record`", size, f"{command} --record"


@job
def documents(tenths):
    stories = [row for row in shuffled("reuters") if row.get("topics") and row.get("text")]
    marked = [row | {"relevant": "acq" in row["topics"]} for row in stories[: 60 * tenths]]
    write("examples.jsonl", marked, "title", "text", "relevant")
    command = "watch train examples.jsonl --on-topic relevant --out my.model"
    yield "`watch train --on-topic`", "600 stories", command
    write_log([("all", row["text"]) for row in stories[-50 * tenths :]], 10, ["all"], "text")
    command = "watch scan log.jsonl --model my.model --json"
    yield "`watch scan`", "500 stories, that model", command


@job
def backup(tenths):
    with closing(Database(Path("notes.db").resolve())) as database:
        fill(database, 1000 * tenths, 100 * tenths)
    size = "10,000 made-up notes, 1,000 members"
    yield "`backup`", size, "backup askance.zip --database notes.db"
    yield "`restore`", size, "restore askance.zip"


if __name__ == "__main__":
    run_parts(check, lists, topics, concepts, sift, searches, documents, backup)
    header = [
        "Step",
        "Usual size",
        "A tenth",
        "Usual",
        "Ten times",
        "Ratio",
        "Of added time",
        "Memory: usual, ten times",
    ]
    print_table("Growth", header, RESULTS)

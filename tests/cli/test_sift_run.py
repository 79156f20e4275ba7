"""The posts are made up."""

import gzip
import json
import os
import random
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest
from typer.testing import CliRunner

from askance.cli import app
from askance.errors import AskanceError
from askance.files.posts import open_posts
from askance.sift import Detector, save_model
from askance.sift.running import Job, open_run
from tests.clusters import wait_for

WORDS = {
    "security": "malware exploit firewall password cipher botnet".split(),
    "cooking": "butter oven garlic simmer dough pepper".split(),
    "travel": "airport hotel luggage passport ferry beach".split(),
}
SMALL_CHUNKS = "import askance.files.posts.post as p, sys\n" + (
    "for name, module in sys.modules.items():\n"
    "    if name.startswith('askance.files.posts.'): module.CHUNK_BYTES = 2000\n"
)


def made_up(count, seed):
    draw = random.Random(seed)
    subjects = draw.choices(list(WORDS), k=count)
    texts = [draw.choices(WORDS[s], k=6) + draw.choices(WORDS["travel"], k=1) for s in subjects]
    return subjects, list(map(" ".join, texts))


@pytest.fixture(scope="module")
def material(tmp_path_factory):
    folder = tmp_path_factory.mktemp("material")
    subjects, texts = made_up(300, seed=0)
    labels = {name: (np.array(subjects) == name).astype(int) for name in ("security", "cooking")}
    save_model(Detector().fit(texts, labels), folder / "two.model")
    save_model(Detector().fit(texts, {"security": labels["security"]}), folder / "one.model")
    rows = [
        json.dumps({"id": number, "forum": subject, "text": text})
        for number, (subject, text) in enumerate(zip(*made_up(3000, seed=1), strict=True))
    ]
    rows[50] = '{"id": 50, "text": "cut o'
    (folder / "posts.jsonl").write_text("\n".join(rows) + "\n")
    return folder


@pytest.fixture
def sift(material, tmp_path, monkeypatch):
    """Runs the command in this process, on small chunks."""
    shutil.copytree(material, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    for name, module in sys.modules.items():
        if name.startswith("askance.files.posts.") and hasattr(module, "CHUNK_BYTES"):
            monkeypatch.setattr(module, "CHUNK_BYTES", 2000)

    def run(*arguments, model="one.model"):
        command = ["sift", "run", model, "posts.jsonl", *arguments]
        done = CliRunner().invoke(app, command, catch_exceptions=False)
        assert done.exit_code == 0, done.stderr
        done.lines = "--json" in arguments and list(map(json.loads, done.stdout.splitlines()))
        return done

    return run


@contextmanager
def paused(tmp_path, *arguments, after=20):
    """The real command, which stops itself when it has recorded some chunks."""
    program = f"""{SMALL_CHUNKS}
import itertools, os, signal
from askance.cli import main
from askance.sift.running.journal import Journal
usual, count = Journal.record, itertools.count(1)
def record(*arguments):
    usual(*arguments)
    if next(count) == {after}:
        os.kill(os.getpid(), signal.SIGSTOP)
Journal.record = record
main()
"""
    command = [sys.executable, "-c", program, "sift", "run", "one.model", "posts.jsonl", *arguments]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1]), process.stderr.read()
            yield process
        finally:
            process.kill()


def abandon(tmp_path, out, **options):
    with (
        pytest.raises(KeyboardInterrupt),
        open_posts("posts.jsonl") as posts,
        open_run(Job.of(tmp_path / "one.model", **options), posts, tmp_path / out) as run,
    ):
        for number, _ in enumerate(run):
            if number == 20:
                raise KeyboardInterrupt
    return tmp_path / f".{out}.partial" / "journal"


def test_all_gives_a_line_for_each_row_and_otherwise_the_matches(sift):
    every, done = sift("--all", "--json").lines, sift("--json")
    assert [line["line"] for line in every] == list(range(1, 3001))
    assert "error" in every[50] and "score" not in every[50]
    assert done.lines == [line for line in every if line.get("match")]
    assert done.lines == [line for line in every if line.get("forum") == "security"]
    assert all(set(line["words"]) & set(WORDS["security"]) for line in done.lines)
    assert f"Read 2,999 posts; 1 damaged. Found {len(done.lines):,} matches." in done.stderr
    assert "posts.jsonl, line 51" in done.stderr


def test_best_and_threshold(sift):
    scored = [line for line in sift("--all", "--json").lines if "score" in line]
    ranked = sorted(scored, key=lambda line: -line["score"])
    assert sift("--best", "25", "--json").lines == ranked[:25]
    assert sift("--best", "5000", "--all", "--json").lines == ranked
    least = ranked[100]["score"]
    strict = sift("--threshold", repr(least), "--json").lines
    assert strict == [line for line in scored if line["score"] >= least]


def test_several_subjects(sift):
    lines = sift("--json", model="two.model").lines
    assert {line["forum"] for line in lines} == {"security", "cooking"}
    for line in lines:
        assert line["subjects"] == [line["forum"]]
        assert line["score"] == line["scores"][line["forum"]]
        assert line["words"][0] in WORDS[line["forum"]]
    assert "score security,score cooking" in sift("--csv", model="two.model").stdout


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet", "xlsx"])
def test_the_output_is_posts_again(sift, suffix):
    sift("--out", f"out.{suffix}")
    with open_posts(f"out.{suffix}") as posts:
        read = [(int(post.id), post.forum, post.text) for post in posts]
    assert read == [(line["id"], line["forum"], line["text"]) for line in sift("--json").lines]


def test_the_cores_make_no_difference(sift, monkeypatch):
    from askance.parallel.processes import Processes

    def is_ready(pool):
        return all(each.result() is None for each in pool._starting)

    monkeypatch.setattr("askance.parallel.mapping._SHARE_ALONE", -1)
    monkeypatch.setattr(Processes, "is_ready", property(is_ready))
    one, two = (sift("--all", "--json", "--threads", count) for count in "12")
    assert (one.stdout, one.stderr) == (two.stdout, two.stderr)


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet", "xlsx", "txt"])
@pytest.mark.parametrize("best", [None, 30])
def test_a_stopped_run_resumes_from_any_byte(sift, tmp_path, suffix, best):
    options = ["--all", *["--best", "30"] * bool(best)]
    whole = sift(*options, "--out", f"whole.{suffix}")
    journal = abandon(tmp_path, f"out.{suffix}", every=True, best=best)
    size = journal.stat().st_size
    os.truncate(journal, random.Random(f"{suffix}{best}").randrange(size // 4, size))
    done = sift(*options, "--out", f"out.{suffix}")
    assert "Resuming after" in done.stderr and not journal.parent.exists()
    assert done.stderr.splitlines()[-2:] == whole.stderr.replace("whole", "out").splitlines()[-2:]
    assert (tmp_path / f"out.{suffix}").read_bytes() == (tmp_path / f"whole.{suffix}").read_bytes()


def test_a_killed_run_keeps_others_off_and_then_resumes(sift, tmp_path):
    (out := tmp_path / "out.csv").write_text("older")
    out.chmod(0o600)
    with paused(tmp_path, "--out", "out.csv"), pytest.raises(AskanceError, match="Another run"):
        sift("--out", "out.csv")
    assert out.read_text() == "older"
    assert "Resuming after" in sift("--out", "out.csv").stderr
    assert out.read_text("utf-8-sig") == sift("--csv").stdout
    assert out.stat().st_mode & 0o777 == 0o600 and not list(tmp_path.glob(".*"))


@pytest.mark.parametrize("change", ["the model", "an option", "the input"])
def test_a_change_is_noticed(sift, tmp_path, change):
    abandon(tmp_path, "out.jsonl")
    options = ["--all"] * (change == "an option")
    if change == "the model":
        shutil.copy("two.model", "one.model")
    if change == "the input":  # Of the same size and date.
        before = (posts := tmp_path / "posts.jsonl").stat()
        posts.write_text(posts.read_text().replace("cipher", "garlic"))
        os.utime(posts, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert f"{change} has changed" in sift(*options, "--out", "out.jsonl").stderr
    assert (tmp_path / "out.jsonl").read_text() == sift(*options, "--json").stdout


def test_a_cluster_that_loses_a_worker_gives_the_same_file(sift, tmp_path, dask_cluster):
    dask_cluster.staff(2)
    sift("--all", "--out", "local.parquet")
    arguments = ["--all", "--out", "remote.parquet", "--cluster", dask_cluster.address]
    with paused(tmp_path, *arguments) as process:
        dask_cluster.workers[0].kill()
        process.send_signal(signal.SIGCONT)
        wait_for(lambda: process.poll() is not None)
        assert process.returncode == 0, process.stderr.read()
    assert (tmp_path / "remote.parquet").read_bytes() == (tmp_path / "local.parquet").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--out posts.jsonl", "overwrite the input"),
        (". --out out.csv", "read as posts"),
        ("--threshold nan", "from 0 to 1"),
        ("--json --out out.parquet", "cannot be used together"),
        ("absent.csv --out out.csv", "absent.csv"),
    ],
)
def test_bad_usage_leaves_nothing(sift, tmp_path, arguments, message):
    before = set(tmp_path.iterdir())
    with pytest.raises(AskanceError, match=message):
        sift(*arguments.split())
    assert set(tmp_path.iterdir()) == before


def test_a_cut_off_archive_gives_no_output_until_it_is_whole(sift, tmp_path):
    expected = sift("--json").stdout
    packed = gzip.compress((posts := tmp_path / "posts.jsonl").read_bytes())
    posts.write_bytes(packed[: len(packed) // 2])
    with pytest.raises(AskanceError, match=r"posts\.jsonl: it is cut off"):
        sift("--out", "out.jsonl")
    assert not (tmp_path / "out.jsonl").exists()
    posts.write_bytes(packed)
    assert "Resuming" in sift("--out", "out.jsonl").stderr
    assert (tmp_path / "out.jsonl").read_text() == expected


DATED = """text,Created,URL,score,Team
malware exploit cipher botnet,31/01/2026 09:00,https://a.example/1,5,
butter oven garlic,01/02/2026 09:00,https://a.example/2,6,
malware firewall password,03/04/2026 10:30,https://a.example/3,=1+1,
airport hotel ferry,04/04/2026 10:30,,8,
malware exploit botnet,soon,,9,
"""


def test_columns_are_kept(sift, tmp_path):
    (tmp_path / "posts.jsonl").write_text(DATED)
    done = sift("--keep", "link, Score", "--keep", "date,team", "--json")
    assert [(each["link"], each["kept_score"], each["date"]) for each in done.lines] == [
        ("https://a.example/1", "5", "2026-01-31T09:00:00"),
        ("https://a.example/3", "=1+1", "2026-04-03T10:30:00"),
        (None, "9", None),
    ]
    assert all(each["score"] <= 1 for each in done.lines)
    assert "No post has the column 'team'" in done.stderr
    header, _, second, _ = sift("--keep", "score,date,url", "--csv").stdout.splitlines()
    assert header.endswith("date,title,text,error,kept_score,url")
    assert second.endswith(",'=1+1,https://a.example/3")
    assert "https://a.example/1" in sift("--keep", "url").stdout


def test_matches_over_time(sift, tmp_path):
    (tmp_path / "posts.jsonl").write_text(DATED)
    done = sift(
        "--over-time", "--period", "month", "--json", "--chart", "a.html", model="two.model"
    )
    assert [list(each.values()) for each in done.lines] == [
        ["2026-01-01", 1, 1, 1, 0, 1],
        ["2026-02-01", 1, 1, 0, 1, 1],
        ["2026-03-01", 0, 0, 0, 0, None],
        ["2026-04-01", 2, 1, 1, 0, 0.5],
    ]
    assert "1 with an unclear date" in done.stderr
    assert "On cooking" in (tmp_path / "a.html").read_text()
    assert sift("--over-time").stdout.splitlines()[1].startswith("2026-01-26")  # A Monday.


def test_counts_over_time_add_up_over_chunks_and_resume(sift, tmp_path):
    rows = zip(*made_up(3000, seed=1), [1, 2, 3] * 1000, strict=True)
    lines = [json.dumps({"text": text, "date": f"2026-03-0{day}"}) for _, text, day in rows]
    (tmp_path / "posts.jsonl").write_text("\n".join(lines))
    abandon(tmp_path, "out.jsonl", best=1, over_time=True)
    assert "Resuming" in sift("--over-time", "--out", "out.jsonl").stderr
    days = list(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines()))
    assert [day["posts"] for day in days] == [1000] * 3
    assert sum(day["matches"] for day in days) == len(sift("--json").lines)

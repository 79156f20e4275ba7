import csv
import random
from collections import Counter

import openpyxl
import pytest
from scipy.stats import binomtest

from askance.errors import AskanceError
from askance.files.posts import Post
from askance.sift.audit.report import report_on
from askance.sift.audit.sample import Item, draw_sample
from askance.sift.audit.sheets import key_path, read_key, read_labels, write_sheet
from askance.sift.intervals import share_of, total_of, wilson
from tests.memory import peak_memory


def population(forums, seed=0):
    """Forums are (posts, share relevant, recall, false match rate). A post's id is its truth."""
    rng = random.Random(seed)
    for number, (posts, share, recall, false) in enumerate(forums):
        for line in range(posts):
            relevant = rng.random() < share
            post = Post(relevant, text=f"post {rng.random()}", forum=f"f{number}", line=line)
            yield post, rng.random() < (recall if relevant else false)


FORUMS = [(2500, 0.02, 0.4, 0.01), (300, 0.8, 0.9, 0.3), (40, 0.5, 0.7, 0.1), (15, 0, 0, 0.3)]


@pytest.fixture
def drawn(tmp_path):
    sample = draw_sample(population(FORUMS), 40)
    write_sheet(tmp_path / "sheet.csv", sample)
    return read_key(tmp_path / "sheet.key.jsonl")


def save(path, rows, **dialect):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def test_intervals_match_the_textbook_ones_for_equal_weights():
    for count in 0, 3, 50:
        test = binomtest(count, 50)
        rate = wilson(count, 50)
        assert (rate.low, rate.high) == pytest.approx(test.proportion_ci(method="wilson"), abs=1e-6)
        labels = [1] * count + [0] * (50 - count)
        rate = share_of(total_of([(10**9, labels)]), total_of([(10**9, [1 - x for x in labels])]))
        assert (rate.low, rate.high) == pytest.approx(test.proportion_ci(), abs=1e-5)


def test_estimates_centre_on_the_truth_and_intervals_cover_it():
    posts = list(population(FORUMS))
    found = sum(post.id and match for post, match in posts)
    truths = {
        "precision": found / sum(match for _, match in posts),
        "recall": found / sum(post.id for post, _ in posts),
        "agreement": sum(post.id == match for post, match in posts) / len(posts),
    }
    reports = []
    for seed in range(100):
        items = [item for item, _ in draw_sample(posts, 200, seed)]
        reports.append(report_on(items, {"a": {item.item: item.id for item in items}}))
    for name, truth in truths.items():
        rates = [getattr(report, name) for report in reports]
        assert sum(rate.low <= truth <= rate.high for rate in rates) >= 93
        assert sum(rate.value for rate in rates) / 100 == pytest.approx(truth, abs=0.025)
        assert sum(rate.high - rate.low for rate in rates) / 100 < 0.45


def test_a_census_has_no_uncertainty():
    items = [item for item, _ in draw_sample(population([(60, 0.5, 0.8, 0.2)]), 100)]
    report = report_on(items, {"a": {item.item: item.id for item in items}})
    assert len(items) == 60 and 0 < report.recall.low == report.recall.high < 1


def test_the_sample_is_seeded_and_covers_every_stratum():
    posts = list(population(FORUMS))
    sample = draw_sample(posts, 64, 1)
    assert sample == draw_sample(posts, 64, 1) != draw_sample(posts, 64, 2)
    sizes = {(item.forum, item.match): item.stratum_posts for item, _ in sample}
    assert sizes == Counter((post.forum, match) for post, match in posts)
    verdicts = [item.match for item, _ in sample]
    assert len(verdicts) == 64 and sum(verdicts) == 32 and 8 < sum(verdicts[:32]) < 24


def test_memory_does_not_grow_with_posts_or_forums():
    def draw(forums):
        sample = draw_sample(population([(2, 0.5, 0.8, 0.2)] * forums), 40)
        sizes = {(item.forum, item.match): item.stratum_posts for item, _ in sample}
        assert len(sample) == 40 and sum(sizes.values()) == 2 * forums

    assert peak_memory(lambda: draw(15_000)) < 1.5 * peak_memory(lambda: draw(1500))


def test_the_sheet_is_blind_and_safe_and_never_replaced(tmp_path):
    post = Post("secret-id", "@title", "=1+1" + "x" * 40_000, "secret-forum", "secret-author")
    sample, sheet = draw_sample([(post, True)]), tmp_path / "sheet.csv"
    write_sheet(sheet, sample)
    content = sheet.read_text("utf-8-sig")
    assert "secret" not in content and ",,'@title,'=1+1" in content and len(content) < 32_767
    for path in sheet, key_path(sheet):
        path.write_text("labels")
        with pytest.raises(AskanceError, match="exists"):
            write_sheet(sheet, sample)
        assert path.read_text() == "labels"
        path.unlink()


@pytest.mark.parametrize(
    "words", [("Yes ", "NO"), ("y", "n"), ("in", "out"), (1, 0), (True, False)]
)
def test_sheets_as_people_save_them(drawn, tmp_path, words):
    expected = {item.item: item.match for item in drawn[2:]}
    rows = [[words[not answer], code.upper()] for code, answer in sorted(expected.items())]
    rows = [["Relevant?", "Item"], ["", drawn[0].item], ["?", drawn[1].item], *rows]
    book = openpyxl.Workbook()
    for row in [["Our labels"], [], *rows]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    for sheet in tmp_path / "a.xlsx", save(tmp_path / "a.csv", rows, delimiter=";"):
        assert read_labels([sheet, sheet], drawn, pytest.fail) == {str(sheet): expected}


def test_labellers_by_column_and_by_name(drawn, tmp_path):
    code = drawn[0].item
    wide = save(tmp_path / "w.csv", [["item", "label 1", "label 2"], [code, "y", "n"]])
    long = [["item", "labeller", "relevant"], [code, "Anna", "y"], [code, "Ben", "n"]]
    for sheet in wide, save(tmp_path / "l.csv", long):
        labels = read_labels([sheet], drawn, pytest.fail)
        assert list(labels.values()) == [{code: True}, {code: False}]


@pytest.mark.parametrize(
    ("answers", "message"), [(["x"], "line 2"), (["y", "n"], "both"), ([""], "No post is labelled")]
)
def test_unclear_sheets_are_refused(drawn, tmp_path, answers, message):
    rows = [["item", "relevant"], *([drawn[0].item, answer] for answer in answers)]
    with pytest.raises(AskanceError, match=message):
        read_labels([save(tmp_path / "a.csv", rows)], drawn, print)


def test_the_key_of_another_draw_is_refused(drawn, tmp_path):
    other = [item for item, _ in draw_sample(population(FORUMS, 1), 40)]
    sheet = save(tmp_path / "a.csv", [["item", "relevant"], [drawn[0].item, "y"]])
    with pytest.raises(AskanceError, match="not in the key"):
        read_labels([sheet], other, print)


def test_a_report_worked_by_hand():
    items = [Item(code, "f", code < "c", 10 if code < "c" else 90, "in") for code in "abcd"]
    anna = {"a": True, "b": True, "c": True, "d": False}
    report = report_on(items, {"anna": anna, "ben": anna | {"b": False}})
    (forum,) = report.forums
    assert report.precision.value == 0.75 and report.recall.value == pytest.approx(7.5 / 52.5)
    assert (forum.agreement.value, forum.both_right.value) == (0.525, 0.075)
    assert (forum.people_rate.value, forum.detector_rate) == (0.525, 0.1)
    assert (report.labeller_agreement, report.labeller_alpha) == pytest.approx((0.75, 8 / 15))
    half = report_on(items, {"anna": {"a": True}})
    assert half.recall is half.agreement is half.forums[0].agreement is None

import csv
import gzip
import io
import pickle
import random
from itertools import pairwise

import pytest

from askance.errors import AskanceError
from askance.files.lines import Lines
from askance.files.posts import open_posts
from askance.files.rows import Block

BITS = ["a", "b c", " ", "é", "好", '"', ",", ";", "\t", "\n", "\r\n", "\r", "#", "\xa0"]
HEADER = ["id", "text", "title"]


@pytest.fixture(autouse=True)
def short_cells_will_do(monkeypatch):
    monkeypatch.setattr("askance.files.blocks._SHORTEST_MEAN", 0)


def messy_csv(seed):
    """Sound rows, with now and then a header, a stray line or a byte that is no text."""
    rng, file = random.Random(seed), io.StringIO()
    ends = rng.choice(["\n", "\r\n", "\r"])
    writer = csv.writer(file, delimiter=rng.choice(",;\t"), lineterminator=ends, quoting=seed % 2)
    writer.writerows([HEADER, *[[1, "plain", "row"]] * 12])
    for _ in range(300):
        cells = ["".join(rng.choices(BITS, k=rng.randrange(5))) for _ in HEADER]
        if (chance := rng.random()) < 0.04:
            file.write("".join(cells) + ends)
        else:
            writer.writerow(HEADER if chance < 0.05 else ["\udcff"] * 3 if chance < 0.06 else cells)
    return file.getvalue().encode(errors="surrogateescape")


@pytest.mark.parametrize("seed", range(30))
def test_blocks_give_the_rows_that_single_lines_do(opened, rows, monkeypatch, seed):
    monkeypatch.setattr("askance.files.tables.ROWS_AHEAD", 20)
    with opened(data := messy_csv(seed), expect=HEADER) as table:
        assert any(isinstance(each, Block) for each in table.rows_and_blocks())
    by_blocks = rows(data, expect=HEADER)
    monkeypatch.setattr("askance.files.blocks._WIDEST", 0)
    assert by_blocks == rows(data, expect=HEADER)


def test_lines_end_alike_wherever_their_pieces_are_cut():
    rng = random.Random(0)
    for _ in range(200):
        data = "".join(rng.choices(BITS, k=30)).encode()
        cuts = [0, *sorted(rng.choices(range(len(data)), k=12)), len(data)]
        expected = enumerate(io.TextIOWrapper(io.BytesIO(data), "utf-8"), 1)
        assert list(Lines(data[a:b] for a, b in pairwise(cuts))) == list(expected)


def long_csv(count):
    rows = (f'{n},"post {n},\nsaid ""{n}"""\r\n' for n in range(count))
    return ("id,text\r\n" + "".join(rows)).encode()


def test_another_process_can_split_a_tables_posts(tmp_path):
    (path := tmp_path / "posts.csv").write_bytes(long_csv(12_000))
    with open_posts(path) as posts:
        found = [p for chunk in posts.chunks() for p in pickle.loads(pickle.dumps(chunk)).posts()]
    assert [(post.id, post.text, post.line) for post in found] == [
        (str(n), f'post {n},\nsaid "{n}"', 2 + 2 * n) for n in range(12_000)
    ]


def test_a_cut_off_archive_names_the_first_line_that_is_lost(tmp_path):
    rows = b"".join(b"%d,post %d\n" % (n, n) for n in range(30_000))
    (path := tmp_path / "posts.csv.gz").write_bytes(gzip.compress(b"id,text\n" + rows)[:-5000])
    found = []
    with pytest.raises(AskanceError, match="cut off") as error, open_posts(path) as posts:
        found.extend(posts)
    assert len(found) > 20_000
    assert [post.text for post in found] == [f"post {n}" for n in range(len(found))]
    assert f"from line {len(found) + 2:,} on" in str(error.value)


def test_a_table_gives_every_whole_row_before_a_failure(opened, monkeypatch):
    monkeypatch.setattr("askance.files.tables.ROWS_AHEAD", 20)
    data, counts = gzip.compress(long_csv(30_000))[:-5000], []
    for widest in (1000, 0):
        monkeypatch.setattr("askance.files.blocks._WIDEST", widest)
        found = []
        with pytest.raises(AskanceError, match="cut off"), opened(data) as table:
            found.extend(table)
        counts.append(len(found))
    assert counts[0] == counts[1] > 20_000


@pytest.mark.parametrize(("cell", "is_worth"), [("1", False), ("a sentence " * 9, True)])
def test_only_long_cells_are_read_in_blocks(opened, monkeypatch, cell, is_worth):
    monkeypatch.setattr("askance.files.blocks._SHORTEST_MEAN", 12)
    with opened("id,text\n" + f"1,{cell}\n" * 7000) as table:
        assert any(isinstance(each, Block) for each in table.rows_and_blocks()) == is_worth

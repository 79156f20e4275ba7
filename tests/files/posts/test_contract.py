"""What every reader of posts must do. All the posts are made up."""

import bz2
import csv
import gzip
import io
import json
import lzma
import pickle
import random
import sys
from collections import Counter
from xml.sax.saxutils import quoteattr

import pytest
from xopen import zstd

from askance.errors import AskanceError
from askance.files.posts import envelopes, open_posts, opening, streams, tabular
from tests.memory import peak_memory


def made_up(count):
    draw = random.Random(0)
    return [
        (str(n), f"Title {n}", f"Café & tea {draw.randbytes(40).hex()} at https://shop.example/{n}")
        for n in range(count)
    ]


def as_csv(posts):
    out = io.StringIO()
    csv.writer(out).writerows([("id", "title", "text", "forum"), *((*p, "tea") for p in posts)])
    return out.getvalue()


def as_json_lines(posts):
    rows = ({"id": i, "title": title, "text": text, "forum": "tea"} for i, title, text in posts)
    return "".join(json.dumps(row) + "\n" for row in rows)


def as_reddit(posts):
    rows = ({"id": i, "title": t, "selftext": text, "subreddit": "tea"} for i, t, text in posts)
    return "".join(json.dumps(row) + "\n" for row in rows)


def as_stackexchange(posts):
    rows = (
        f'  <row Id="{i}" PostTypeId="1" Title="{title}" Body={quoteattr(f"<p>{text}</p>")} />\n'
        for i, title, text in posts
    )
    return f'<?xml version="1.0"?>\n<posts>\n{"".join(rows)}</posts>'


def as_mailbox(posts):
    return "".join(
        f"From ann@mail.example Mon Jan  1 10:00:00 2024\nMessage-ID: <{i}>\nSubject: {title}\n"
        f"List-Id: <tea>\nContent-Type: text/plain; charset=utf-8\n\n{text}\n\n"
        for i, title, text in posts
    )


def long_window(data):
    # Streamed, so that the frame does not state its size and really asks for the window.
    option = zstd.CompressionParameter
    packer = zstd.ZstdCompressor(options={option.window_log: 31, option.checksum_flag: 1})
    return packer.compress(data) + packer.flush()


PACKERS = [bytes, gzip.compress, lambda data: bz2.compress(data, 1), lzma.compress, long_window]
every_packer = pytest.mark.parametrize("pack", PACKERS, ids="plain gz bz2 xz zst".split())
pytestmark = pytest.mark.parametrize(
    "write", [as_csv, as_json_lines, as_reddit, as_stackexchange, as_mailbox]
)


@pytest.fixture
def path(tmp_path, monkeypatch):
    for module in (streams, opening, tabular, envelopes):
        monkeypatch.setattr(module, "CHUNK_BYTES", 5000)
    return tmp_path / "tea.gz"  # A name that misleads.


def read(path):
    with open_posts([path]) as posts:
        return list(posts), posts


def intact(found):
    return [(post.id, post.title, post.text) for post in found if not post.error]


@every_packer
def test_posts_come_back_whole_and_in_order(write, pack, path):
    content = write(made_up(500))
    path.write_bytes(pack(content.encode()))
    found, posts = read(path)
    assert intact(found) == made_up(500)
    assert {(post.forum, post.source) for post in found} == {("tea", str(path))}
    lines = content.split("\n")
    assert all(f"Title {p.id}" in "".join(lines[p.line - 1 : p.line + 2]) for p in found)
    assert (posts.summary(), posts.progress()) == ("Read 500 posts.", 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_saving_on_windows_changes_nothing(write, encoding, path):
    text = write(made_up(100)).replace("\r", "").replace("\n", "\r\n")
    path.write_bytes(text.encode(encoding))
    assert intact(read(path)[0]) == made_up(100)


def test_standard_input(write, monkeypatch):
    packed = io.BytesIO(lzma.compress(write(made_up(50)).encode()))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(packed))
    found, posts = read("-")
    assert intact(found) == made_up(50)
    assert posts.progress() is None


def test_chunks_travel_and_add_up(write, path):
    path.write_text(write(made_up(300)))
    with open_posts([path]) as posts:
        chunks = [pickle.loads(pickle.dumps(chunk)) for chunk in posts.chunks()]
    found, whole = read(path)
    path.unlink()
    assert len(chunks) > 5
    assert [post for chunk in chunks for post in chunk.posts()] == found
    assert sum((chunk.counts for chunk in chunks), Counter()) == +whole.counts


@pytest.mark.parametrize("pack", PACKERS[1:], ids="gz bz2 xz zst".split())
def test_a_cut_off_archive_gives_its_start_and_then_an_error(write, pack, path):
    written = made_up(3000)
    packed = pack(write(written).encode())
    path.write_bytes(packed[: len(packed) * 3 // 4])
    found = []
    with pytest.raises(AskanceError, match=r"tea\.gz: it is cut off"), open_posts(path) as posts:
        for post in posts:
            found.append(post)
    assert len(found) > 1500
    assert intact(found) == written[: len(found)]


@pytest.mark.parametrize("pack", PACKERS[1:], ids="gz bz2 xz zst".split())
@pytest.mark.parametrize("end", [12, 100, -1])
def test_a_cut_off_archive_in_a_folder_is_an_error_too(write, pack, end, path):
    path.write_bytes(pack(write(made_up(30)).encode())[:end])
    with pytest.raises(AskanceError, match=r"tea\.gz: .*cut off"):
        read(path.parent)


def test_a_code_page_changes_nothing(write, path):
    written = [(str(n), "Посылка", "Заказ так и не пришёл") for n in range(20)]
    text = write(written).replace("; charset=utf-8", "")
    if text.startswith("{"):
        text = text.encode().decode("unicode_escape")
    path.write_bytes(text.encode("cp1251"))
    assert intact(read(path)[0]) == written


def test_lack_of_memory_is_not_taken_for_damage(write, path, monkeypatch):
    class Exhausted:
        def read1(self, size):
            raise MemoryError

    path.write_text(write(made_up(3)))
    monkeypatch.setattr(streams, "unpacked", lambda *_: Exhausted())
    with pytest.raises(MemoryError):
        read(path)


@pytest.mark.parametrize("seed", range(10))
def test_damage_spoils_only_the_posts_that_it_touches(write, seed, path):
    draw, written = random.Random(seed), made_up(200)
    content = bytearray(write(written).encode())
    for _ in range(10):
        at = draw.randrange(1000, len(content) - 100)
        junk = draw.choice([b"", b"\0", b'"', b"<", b"&#x0;", b"\xff", b"\n", draw.randbytes(9)])
        content[at : at + draw.randrange(20)] = junk
    path.write_bytes(content)
    found, posts = read(path)
    assert len(set(intact(found)) & set(written)) >= 180
    assert posts.counts["read"] + posts.counts["damaged"] == len(found)
    assert not any(post.document for post in found if post.error)
    "".join(post.document + post.forum + post.author for post in found).encode()


@every_packer
def test_a_damaged_archive_is_read_or_refused_clearly(write, pack, path):
    draw, packed = random.Random(1), pack(write(made_up(30)).encode())
    for _ in range(10):
        at = draw.randrange(len(packed))
        path.write_bytes(packed[:at] + draw.randbytes(3) + packed[at + draw.choice([3, 9999]) :])
        try:
            found, _ = read(path)
        except AskanceError as error:
            assert path.name in str(error)
        else:
            assert pack is bytes or intact(found) == made_up(30)


def test_memory_is_flat(write, path, monkeypatch):
    monkeypatch.setattr("askance.files.tables.ROWS_AHEAD", 50)
    monkeypatch.setattr("askance.files.decoding._EVIDENCE_BYTES", 5000)
    path.write_text(write([(id, title, text * 50) for id, title, text in made_up(3000)]))

    def read():
        with open_posts([path]) as posts:
            assert sum(1 for _ in posts) == 3000

    assert peak_memory(read) < path.stat().st_size / 3

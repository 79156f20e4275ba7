"""What is particular to each format. All the posts are made up."""

import json
import random
from email.message import EmailMessage

import pyarrow
import pyarrow.parquet
import pytest

from askance.errors import AskanceError
from askance.files.posts import open_posts, streams
from askance.files.posts.markup import html_text, markdown_text, plain_text


@pytest.fixture
def read(tmp_path):
    def read(files, source=None, **columns):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        names = [source] if source else files
        with open_posts([tmp_path / name for name in names], **columns) as posts:
            return list(posts), +posts.counts

    return read


def reddit(*rows):
    return "".join(json.dumps({"subreddit": "tea"} | row) + "\n" for row in rows)


def test_reddit_layouts_and_deletions(read):
    dump = reddit(
        {"body": "&gt; **Hot** &amp;amp; wet", "created_utc": "86400", "author": "[deleted]"},
        {"body": "[deleted]"},
        {"title": "Lives", "selftext": "[removed]", "created_utc": 86400.0, "author": "ann"},
        {"title": "[deleted by user]", "selftext": "[ Removed by Reddit ]"},
        {"title": "Link", "url": "https://shop.example/?a=1&amp;copy=2"},
        {"title": "Own", "selftext": "", "url": "https://www.reddit.com/r/tea/1"},
        {"kind": "t1", "data": {"body": "Wrapped", "subreddit": "mate"}},
        {"body": "Half \ud83d"},
    )
    found, counts = read({"RC": dump + '\0\0{"body": "Padded"}\n{"body": "cu\n[1]\n'})
    assert [post.document for post in found if not post.error] == [
        *["> Hot & wet", "Lives", "Link\nhttps://shop.example/?a=1&copy=2"],
        *["Own", "Wrapped", "Half ?", "Padded"],
    ]
    assert [(post.author, post.date) for post in found[:2]] == [
        ("", "1970-01-02T00:00:00"),
        ("ann", "1970-01-02T00:00:00"),
    ]
    assert counts == {"read": 7, "deleted": 2, "repaired": 2, "damaged": 2}


def test_reddit_rows_saved_again_by_hand(read):
    row = '{"subreddit": "tea", "body": "Hi", "created_utc": 1700000000000}'
    found, _ = read({"RC": f"# A note\n[\n{row},\n{row}\n]\n"})
    assert [(post.text, post.date) for post in found] == [("Hi", "2023-11-14T22:13:20")] * 2


def test_a_record_past_the_limit_spoils_only_itself(read, monkeypatch):
    monkeypatch.setattr(streams, "CHUNK_BYTES", 1000)
    monkeypatch.setattr(streams, "LONGEST_RECORD", 100_000)
    found, _ = read({"RC": reddit({"body": "a"}, {"body": "b" * 500_000}, {"body": "c"})})
    assert [(p.line, p.text, bool(p.error)) for p in found] == [
        (1, "a", False),
        (2, "", True),
        (3, "c", False),
    ]


def test_stackexchange_repairs_and_expands_nothing(read, tmp_path):
    (tmp_path / "own.txt").write_text("private")
    dump = f"""<?xml version="1.0"?>
<!-- A licence, and <row Id="0" Body="no post"/> -->
<!DOCTYPE posts [<!ENTITY a "expanded"><!ENTITY b SYSTEM "{(tmp_path / "own.txt").as_uri()}">]>
<posts>
<row Id="9" PostTypeId="2" ParentId="1" Body="&lt;p&gt;An\x0banswer&#x1;!&lt;/p&gt;" />
<row Id="1" PostTypeId="1" Title="&a; &b;" Body="x > y"
     OwnerUserId="4" CreationDate="2020-01-02T03:04:05.678"></row>
<row Id="2" PostTypeId="5" Body="A tag's wiki" />
<row Id="3" PostTypeId="1" DeletionDate="2020-01-01" Body="Gone" />
ow Id="4" PostTypeId="1" Body="Headless" />
<row Id="5" PostTypeId="1" Body="Unclosed />
<row Id="6" PostTypeId="2" Body="Last" />
"""
    with pytest.raises(AskanceError, match="ends before </posts>"):
        read({"Posts.xml": dump})
    found, counts = read({"tea.stackexchange.com/Posts.xml": dump + "</posts>"})
    assert [(post.line, post.document) for post in found] == [
        *[(5, "An answer !"), (6, "&a; &b;\nx > y"), (10, ""), (11, ""), (12, "Last")]
    ]
    assert found[1][3:6] == ("tea", "4", "2020-01-02T03:04:05")
    assert counts == {"read": 3, "repaired": 2, "other": 1, "deleted": 1, "damaged": 2}


@pytest.mark.parametrize("name", ["tea/Posts.xml", "tea.stackexchange.com-Posts.xml", "tea.xml"])
def test_the_site_is_named_by_the_file_or_its_folder(read, name):
    assert read({name: '<posts><row Id="1" Body="a"/></posts>'})[0][0].forum == "tea"


def test_mail_is_what_the_sender_wrote(read):
    rich = EmailMessage()
    rich["Subject"], rich["From"] = "Thé vert", "Zoë <zoe@mail.example>"
    rich["Date"] = "Mon, 01 Jan 2024 10:00:00 +0100"
    rich.set_content("See this")
    page = '<blockquote>See <a href="https://a.example">this</a></blockquote>'
    page += '<div class="gmail_quote">Old</div>'
    rich.add_alternative(page, subtype="html", cte="base64")
    rich.add_attachment("Attached", filename="a.txt")
    envelope = b"From a@mail.example Mon Jan  1 10:00:00 2024\n"
    reply = (
        b"Subject: Re\nContent-Type: text/plain; charset=made-up\n\nOn Monday, Zoe wrote:\n> Old\n"
        b"New\n>From here\nFrom the manual\nNote: this\n-----Original Message-----\nOld\n"
    )
    found, counts = read({"tea.mbox": envelope + bytes(rich) + b"\n" + envelope + reply})
    assert found[0][1:6] == (
        *("Thé vert", "See this (https://a.example)", "tea"),
        *("Zoë <zoe@mail.example>", "2024-01-01T10:00:00+01:00"),
    )
    assert found[1].text == "New\nFrom here\nFrom the manual\nNote: this"
    assert counts == {"read": 2, "repaired": 1}


def test_a_subfolder_is_a_forum(read, tmp_path):
    files = {
        "all/tea/2020/b.md": "# **Green**",
        "all/tea/a.txt": "Un thé à la crème, très sucré".encode("cp1252"),
        "all/cars/1": "From: ann@mail.example\nSubject: Oil\n\n> Old\nNew",
        "all/cars/2.html": "<title>T</title><script>x</script>Body",
        "all/cars/3.png": b"\x89PNG\0\0",
        "all/cars/4.csv": "id,text\n1,Row",
        "all/cars/Users.xml": '<users><row Id="1" /></users>',
        "all/.git/x": "Hidden",
        "all/top.txt": "Top",
    }
    (tmp_path / "all").mkdir()
    (tmp_path / "all/loop").symlink_to(tmp_path / "all")
    found, counts = read(files, "all")
    assert [(post.forum, post.id, post.document) for post in found] == [
        ("cars", "cars/1", "Oil\nNew"),
        ("cars", "cars/2.html", "T\nBody"),
        ("cars", "1", "Row"),
        ("tea", "tea/2020/b.md", "Green"),
        ("tea", "tea/a.txt", "Un thé à la crème, très sucré"),
        ("all", "top.txt", "Top"),
    ]
    assert counts == {"read": 6, "other": 2}


def test_a_table_gives_a_post_for_each_row(read):
    table = "Id,Message,Board,Date\n1,[deleted],a,\n2,,a,\n3,x,a,b,c\n4,Hi,b,20 Aug 2023\n"
    found, counts = read({"t": table}, text="Message", forum="Board")
    assert [(post.id, post.text) for post in found] == [
        ("1", ""),
        ("2", ""),
        ("3", ""),
        ("4", "Hi"),
    ]
    assert (found[3].forum, found[3].date, found[3].cells["board"]) == ("b", "2023-08-20", "b")
    assert counts == {"read": 3, "deleted": 1, "damaged": 1}


def test_titles_alone_are_not_read_in_place_of_the_text(read):
    files = {"t": "title,forum,story\nLate,tea,The parcel never came to my door\n"}
    with pytest.raises(AskanceError, match="'story' seems to hold the text"):
        read(files)
    assert read(files, text="title")[0][0].document == "Late"


def test_parquet(read, tmp_path):
    pyarrow.parquet.write_table(pyarrow.table({"id": [7], "text": ["Hi"]}), tmp_path / "t")
    assert read({}, "t")[0][0][:3] == (7, "", "Hi")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (b"7z\xbc\xaf\x27\x1c", "Unpack it"),
        ('<users><row Id="1" /></users>', "holds no posts"),
        ('{"a": 1, "b": 2}\n', "no column named 'text'"),
        (b"\x28\xb5\x2f\xfd\0", "cut off"),
    ],
)
def test_an_unusable_file_is_refused_before_any_is_read(tmp_path, content, message):
    (tmp_path / "good").write_text("text\nHi\n")
    (tmp_path / "bad").write_bytes(content.encode() if isinstance(content, str) else content)
    paths = [tmp_path / "good", tmp_path / "bad"]
    with pytest.raises(AskanceError, match=message), open_posts(paths):
        pass


@pytest.mark.parametrize(
    ("strip", "markup", "text"),
    [
        (html_text, "<p>a<b>b</b></p><p>&lt;c&gt;</p>", "ab\n<c>"),
        (html_text, '<a href="http://a.example">http://a.example</a>', "http://a.example"),
        (
            html_text,
            "a<blockquote>b<blockquote>&lt;c</blockquote></blockquote>d",
            "a\n> b\n> <c\nd",
        ),
        (html_text, '<a href="/q/1">here</a>', "here"),
        (markdown_text, '[*a*](http://a.example/b_(c) "d")', "a (http://a.example/b_(c))"),
        (markdown_text, "**http://a.example/_b_/c\\_d**", "http://a.example/_b_/c_d"),
        (markdown_text, "* `*a*` 2*3*4 a_b_c ~~d~~ >!e!< \\*", "*a* 2*3*4 a_b_c d e *"),
        (plain_text, "<p>One</p><p>Two &amp; three</p>", "One\nTwo & three"),
        (plain_text, 'See <a href="//a.example">it</a>.<br />Ok', "See it (//a.example).\nOk"),
    ],
)
def test_markup_goes_and_addresses_stay(strip, markup, text):
    assert strip(markup) == text


@pytest.mark.parametrize(
    "text",
    ["a<b and c>d", "<script>alert(1)</script>", "*.exe, __init__ &copy=1", "# 1 <ann@a.example>"],
)
def test_plain_text_is_left_alone(text):
    assert plain_text(text) == text


def test_any_markup_can_be_stripped():
    draw = random.Random(0)
    bits = [*"*_`[]()<>\\^~!\n &\0", "<a href>", "</a>", "<p>", "<svg>", "<table>", "](http://a)"]
    for _ in range(2000):
        markup = "word " + "".join(draw.choices(bits, k=20))
        assert all("word" in strip(markup) for strip in (html_text, markdown_text, plain_text))


def test_real_dumps(real_data):
    with open_posts([real_data / "text" / "native"]) as posts:
        assert not any("<p>" in post.text for post in posts if post.source.endswith(".xml"))
    assert +posts.counts == {"read": 4103, "deleted": 529, "other": 40}

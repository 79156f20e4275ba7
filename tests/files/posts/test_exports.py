"""Exports of chats, tweets and tickets, laid out as their makers write them. All are made up."""

import gzip
import io
import json
import pickle

import pytest

from askance.errors import AskanceError
from askance.files.posts import envelopes, kept_cell, open_posts, opening, tabular
from tests.memory import peak_memory

HOUR = "2026-03-02T09:00:00"
TELEGRAM = [
    {"id": 1, "type": "service", "date": HOUR, "actor": "Ann", "action": "pin_message", "text": ""},
    {"id": 2, "type": "message", "date": HOUR, "date_unixtime": "1772438400", "from": "Ann",
     "from_id": "user1",
     "text": ["Buy ", {"type": "text_link", "text": "here", "href": "https://shop.example/"}]},
    {"id": 3, "type": "message", "date": HOUR, "from": None, "from_id": "user2", "text": "",
     "poll": {"question": "Tea?", "answers": [{"text": "Green"}]}},
    {"id": 4, "type": "message", "date": HOUR, "from": "Cy", "photo": "photos/1.jpg", "text": ""},
]  # fmt: skip
CHAT = {"name": "Market", "type": "public_channel", "id": 7, "messages": TELEGRAM}
TWEET = {
    "id_str": "11",
    "created_at": "Mon Mar 02 09:00:00 +0000 2026",
    "full_text": "Tea &amp; cake https://t.co/a1",
    "entities": {"urls": [{"url": "https://t.co/a1", "expanded_url": "https://shop.example/"}]},
}
TWEETED = "Tea & cake https://shop.example/"


@pytest.fixture
def read(tmp_path):
    def read(content, **settings):
        path = tmp_path / "export"
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=1))
        with open_posts(path, **settings) as posts:
            found = list(posts)
        read.counts = +posts.counts
        return found

    return read


def parts(posts):
    return [(post.id, post.document, post.author, post.date) for post in posts]


@pytest.mark.parametrize(
    "export",
    [
        CHAT,
        json.dumps(CHAT),
        json.dumps(CHAT, sort_keys=True),
        [CHAT],
        f"```json\n// Saved\n{json.dumps(CHAT)}\n```",
        {"about": "", "contacts": {"list": [{"name": "x" * 70_000}]}, "chats": {"list": [CHAT]}},
        {"about": "", "chats": {"about": "", "list": []}, "left_chats": {"list": [CHAT]}},
    ],
    ids=range(7),
)
def test_telegram(read, export):
    found = read(export)
    assert parts(found) == [
        (2, "Buy here (https://shop.example/)", "Ann", f"{HOUR}+01:00"),
        (3, "Tea?\nGreen", "user2", HOUR),
    ]
    assert (found[0].forum, kept_cell(found[0], "link")) == ("Market", "https://t.me/c/7/2")
    assert read.counts == {"read": 2, "other": 2}


def test_telegram_after_many_notices_and_with_its_own_escapes(read):
    last = TELEGRAM[1] | {"text": "a\x1bb \\x1B"}
    export = json.dumps(CHAT | {"messages": [*TELEGRAM[:1] * 500, last]}, indent=1)
    [post] = read(export.replace("\\u001b", "\\x1B"))
    assert (post.text, post.author) == ("a\x1bb \\x1B", "Ann")
    assert export.split("\n")[post.line].strip() == '"id": 2,'


def test_telegram_as_html_in_its_folder(tmp_path):
    def message(id, body, joined=""):
        return (
            f'<div class="message default clearfix{joined}" id="message{id}">\n<div class="body">'
            '<div class="pull_right date details" title="02.03.2026 09:00:00 UTC+01:00">09:00</div>'
            f"{body}</div></div>\n"
        )

    page = (
        '<!DOCTYPE html>\n<html><div class="text bold">\nMarket\n</div>'
        '<div class="page_body chat_page"><div class="message service" id="message-1">2 March</div>'
        + message(2, '<div class="from_name">\nAnn\n</div><div class="text">Tea<br>now</div>')
        + message(
            3,
            '<div class="forwarded body"><div class="from_name">Bo</div>'
            '<div class="text"><a href="https://shop.example/">Buy</a></div></div>',
            " joined",
        )
        + "</html>"
    )
    for name, content in {"messages.html": page, "js/script.js": "a", "files/x.txt": "b"}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    with open_posts(tmp_path) as posts:
        found = list(posts)
    assert parts(found) == [
        (2, "Tea\nnow", "Ann", f"{HOUR}+01:00"),
        (3, "Buy (https://shop.example/)", "Ann", f"{HOUR}+01:00"),
    ]
    assert {post.forum for post in found} == {"Market"}


def test_discord(read):
    usual = {"timestamp": HOUR, "author": {"id": "9", "name": "ann"}, "content": ""}
    embed = {"title": "Leak", "description": "Rows", "fields": [{"name": "Size", "value": "Big"}]}
    messages = [
        usual | {"id": "1", "type": "GuildMemberJoin", "content": "Joined the server."},
        usual | {"id": "2", "type": "Reply", "content": "**Tea** now"},
        usual | {"id": "3", "type": "20", "embeds": [embed]},
        usual | {"id": "4", "type": "Default", "forwardedMessage": {"content": "Passed on"}},
        usual | {"id": "5", "type": "Default", "stickers": [{"name": "Wave"}]},
    ]
    export = {"guild": {"id": "7", "name": "Club"}, "channel": {"id": "8", "name": "general"}}
    found = read(export | {"messages": messages, "messageCount": 5})
    assert parts(found) == [
        ("2", "Tea now", "ann", HOUR),
        ("3", "Leak\nRows\nSize\nBig", "ann", HOUR),
        ("4", "Passed on", "ann", HOUR),
    ]
    kept = [kept_cell(found[0], name) for name in ("forum", "link", "author.id")]
    assert kept == ["general", "https://discord.com/channels/7/8/2", "9"]
    assert read(export | {"messages": messages}, forum="guild.name")[0].forum == "Club"
    assert read(export | {"messages": []}) == []


def test_the_replies_of_the_api_of_x(read):
    long = {"id": "1", "author_id": "9", "created_at": HOUR, "text": "Cut…"}
    long["note_tweet"] = {"text": TWEET["full_text"], "entities": TWEET["entities"]}
    repost = {"id": "2", "author_id": "8", "text": "RT @ann: Cu…"}
    repost["referenced_tweets"] = [{"type": "retweeted", "id": "1"}]
    includes = {"users": [{"id": "9", "name": "Ann Lee", "username": "ann"}], "tweets": [long]}
    expected = [("1", TWEETED, "ann", HOUR), ("2", f"RT @ann: {TWEETED}", "8", "")]
    page = {"data": [long, repost], "includes": includes, "meta": {"result_count": 2}}
    assert parts(read(page)) == expected
    assert parts(read(f"{json.dumps(page)}\n" * 2)) == expected * 2
    stream = [json.dumps({"data": each, "includes": includes}) + "\n" for each in (long, repost)]
    assert parts(read("".join(stream))) == expected


def test_what_a_reply_includes_is_not_repeated_for_each_tweet(tmp_path):
    users = [{"id": str(n), "username": f"user{n}"} for n in range(500)]
    tweets = [{"id": user["id"], "author_id": user["id"], "text": "Tea"} for user in users]
    (path := tmp_path / "page").write_text(
        json.dumps({"data": tweets, "includes": {"users": users}})
    )
    with open_posts(path) as posts:
        [chunk] = posts.chunks()
    pickler = pickle.Pickler(content := io.BytesIO())
    pickler.fast = True  # As a run's journal does it.
    pickler.dump(chunk)
    assert content.tell() < 3 * path.stat().st_size and chunk.posts()[-1].author == "user499"


def test_the_archive_of_x(tmp_path):
    files = {
        "account": [{"account": {"username": "ann"}}],
        "like": [{"like": {"tweetId": "5", "fullText": "Liked"}}],
        "tweets": [{"tweet": TWEET}],
    }
    for name, records in files.items():
        (tmp_path / f"{name}.js").write_text(f"window.YTD.{name}.part0 = {json.dumps(records)}")
    with open_posts(tmp_path) as posts:
        assert parts(posts) == [("5", "Liked", "", ""), ("11", TWEETED, "ann", HOUR)]
    with pytest.raises(AskanceError, match=r"tweets\.js"), open_posts(tmp_path / "account.js"):
        pass


TICKET = ("A-1", "Lost\nCall me", "ann", HOUR)
ADF = {"type": "doc", "content": [{"type": "paragraph", "content": [{"text": "Call me"}]}]}


@pytest.mark.parametrize(
    ("export", "expected"),
    [
        ("Summary,Issue key,Issue id,Reporter,Created,Description\n"
         "Lost,A-1,10001,ann,02/Mar/26 9:00 AM,Call me\n", TICKET),
        ("number,opened_at,short_description,description,caller_id\n"
         "A-1,2026-03-02 09:00:00,Lost,Call me,ann\n", TICKET),
        ("Ticket ID;Subject;Description;Requester name;Created time\n"
         "A-1;Lost;Call me;ann;2026-03-02 09:00\n", TICKET),
        ({"total": 1, "issues": [{"id": "10001", "key": "A-1", "fields": {
            "summary": "Lost", "description": ADF, "reporter": {"displayName": "ann"},
            "created": HOUR}}]}, TICKET),
        ({"tickets": [{"id": "A-1", "subject": "Lost", "description": "Call me", "fields": [],
                       "requester": {"name": "ann"}, "created_at": HOUR}]}, TICKET),
        ([{"id": 5, "number": "A-1", "html_url": "u", "title": "Lost", "body": "Call me",
           "user": {"login": "ann"}, "created_at": HOUR, "state": "open"}], TICKET),
        (f"Id,Requester,Subject,Created at\nA-1,ann,Lost,{HOUR}\n", ("A-1", "Lost", "ann", HOUR)),
        (f"AuthorID,Author,Date,Content\n9,ann,{HOUR},Hi\n", (None, "Hi", "ann", HOUR)),
        ([{"ID": 1, "Timestamp": "2026-03-02 09:00:00", "Contents": "Hi"}], (1, "Hi", "", HOUR)),
        ([{"id": "1", "type": 0, "content": "Hi", "timestamp": HOUR,
           "author": {"username": "ann"}}], ("1", "Hi", "ann", HOUR)),
        (json.dumps(TWEET | {"user": {"screen_name": "ann"}}) + "\n", ("11", TWEETED, "ann", HOUR)),
        # Beside a plain text, these columns are no part of the post.
        ("subject,description,text\nsport,A fan,Hi\nsport,A fan,\n", (None, "Hi", "", "")),
        ('{"data": [{"a": 1}], "text": "Hi"}\n', (None, "Hi", "", "")),
    ],
    ids=range(13),
)  # fmt: skip
def test_the_usual_names_of_columns(read, export, expected):
    first, *rest = read(export)
    assert parts([first]) == [expected]
    assert not any(post.document for post in rest)


def test_an_ambiguous_date_is_never_guessed(read):
    table = "text,created\nHi,02/03/2026 09:00\n"
    assert (read(table)[0].date, read.counts["undated"]) == ("", 1)
    assert read(table, date_order="dmy")[0].date == HOUR
    assert read(f"{table}Ho,03/14/2026 09:00\n")[0].date == "2026-02-03T09:00:00"


@pytest.mark.parametrize(
    ("export", "column", "value"),
    [
        ("text,Case URL\nHi,u\n", "case_url", "u"),
        ('{"subreddit": "a", "body": "b", "permalink": "/r/a"}', "link", "https://www.reddit.com/r/a"),
        ('<posts><row Id="1" Body="a" ViewCount="5" /></posts>', "viewcount", "5"),
        ("From: a@a.example\nSubject: b\nReply-To: c@a.example\n\nHi", "reply_to", "c@a.example"),
    ],
)  # fmt: skip
def test_any_format_keeps_columns(read, export, column, value):
    assert kept_cell(read(export, keep=[column])[0], column) == value
    with pytest.raises(AskanceError, match="no column named 'colour'"):
        read(export, keep=[f"{column},Colour"])


@pytest.fixture
def long_chat(tmp_path, monkeypatch):
    for module in (envelopes, opening, tabular):
        monkeypatch.setattr(module, "CHUNK_BYTES", 5000)

    def write(count, **fields):
        messages = [TELEGRAM[1] | fields | {"id": id} for id in range(count)]
        (tmp_path / "chat").write_text(json.dumps(CHAT | {"messages": messages}))
        return tmp_path / "chat"

    return write


def test_a_long_export_travels_in_chunks_and_flat_memory(long_chat, monkeypatch):
    monkeypatch.setattr("askance.files.decoding._EVIDENCE_BYTES", 5000)
    path = long_chat(6000, text="tea " * 600)

    def read():
        with open_posts(path) as posts:
            chunks = (pickle.loads(pickle.dumps(chunk)) for chunk in posts.chunks())
            assert sum(post.forum == "Market" for each in chunks for post in each.posts()) == 6000

    assert peak_memory(read) < path.stat().st_size / 3


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_cut_off_export_gives_its_start_and_then_an_error(long_chat, pack):
    packed = pack((path := long_chat(2000)).read_bytes())
    path.write_bytes(packed[: len(packed) // 2])
    found = []
    with pytest.raises(AskanceError, match=r"chat: .*cut off"), open_posts(path) as posts:
        found.extend(post.id for post in posts)
    assert len(found) > 800
    assert found == list(range(len(found)))

"""Mailboxes and charsets, through each reader of mail. All the messages are made up."""

import base64
import random

import pytest

from askance.errors import AskanceError
from askance.files import office
from askance.files.decoding import labelled_text
from askance.files.mail import MOST_BOUNDARIES, MOST_LEVELS, MOST_LINES, header, parse
from askance.files.posts import open_posts
from askance.sites.messages.mail import read_message

ENVELOPE = "From ann@mail.example Mon Jan  1 10:00:00 2024\n"
LINK = "https://shop.example/a"


def posts_in(tmp_path, saved):
    (path := tmp_path / "saved").write_bytes(saved)
    with open_posts(path) as posts:
        return list(posts)


def mailbox(envelope, body, newline="\n"):
    messages = (f"{envelope}From: ann@mail.example\nSubject: {n}\n\n{body}\n\n" for n in "abc")
    return "".join(messages).replace("\n", newline).encode()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "envelope",
    [
        ENVELOPE,
        ENVELOPE + ">From - Tue Jan 02 2024 09:00:00\nX-Mozilla-Status: 0001\n",
        ENVELOPE + ">" + ENVELOPE + ">>" + ENVELOPE,
        "From - Tue Jan 02 2024 09:00:00\nStatus: RO\n",
        "From ann at mail.example  Mon Jan  1 10:00:00 2024\n",
        "From 17@xxx Mon Jan 01 10:00:00 +0000 2024\nGmail-Labels: Inbox\n",
        "From Ann Lee Mon, 1 Jan 2024 10:00:00 +0100 (CET)\n",
        "From ann@mail.example 2024-01-01 10:00\n",
        "From -4711\n",
        "From \n",
    ],
)
def test_each_envelope_starts_a_post(tmp_path, envelope, newline):
    found = posts_in(tmp_path, mailbox(envelope, "Hello", newline))
    assert [(post.title, post.text) for post in found] == [(n, "Hello") for n in "abc"]


@pytest.mark.parametrize(
    "body",
    [
        "From here on, all is well.",
        "Hello\n\nFrom the invitation\nDate: Friday\nSubject: tea",
        "Hello\n\nFrom the headers:\nReceived: by relay.example",
        "Hello\n\nFrom Bob\nTo: everyone",
        "Hello\n\nFrom Mon Jan 1 10:00 until Tue Jan 2 12:00 2024\nWhere: the hall",
        f"The log says\n\n{ENVELOPE}and then nothing.",
    ],
)
def test_a_bare_from_in_a_body_starts_none(tmp_path, body):
    assert [post.text for post in posts_in(tmp_path, mailbox(ENVELOPE, body))] == [body] * 3


@pytest.mark.parametrize(
    ("label", "codec", "words"),
    [
        ("iso-8859-8-i", "iso8859-8", "החבילה שלך מחכה"),
        ("ISO-8859-8-E", "iso8859-8", "החבילה שלך מחכה"),
        ("ks_c_5601-1987", "cp949", "똠방각하 소포"),
        ("gb2312", "gb18030", "朱镕基的包裹 €"),
        ("x-sjis", "cp932", "①髙橋様の荷物"),
        ("shift_jis", "cp932", "①髙橋様の荷物"),
        ("iso-2022-jp", "iso2022_jp_ext", "荷物 ﾆﾓﾂ"),
        ("iso-2022-kr", "iso2022_kr", "소포"),
        ("windows-874", "cp874", "พัสดุของคุณ…"),
        ("iso-8859-1", "cp1252", "“Your parcel” costs 5 €"),
        ("utf-7", "utf-7", "Thé vert"),
        ("utf-16", "utf-16", "Thé vert"),
        ("us-ascii", "utf-8", "Thé vert"),
        ("koi8-r", "utf-8-sig", "Thé vert"),
        ("unicode_escape", "utf-8", "Thé vert"),
        ("unknown-8bit", "utf-8", "Thé vert"),
        ("unknown-8bit", "cp1251", "Ваша посылка ждёт вас на почте"),
        ("utf-8", "cp1252", "Un thé à la crème, très sucré"),
    ],
)
def test_a_label_is_read_as_mail_programs_mean_it(tmp_path, label, codec, words):
    subject, body = (base64.b64encode(t.encode(codec)).decode() for t in (words, f"{words} {LINK}"))
    saved = (
        f"{ENVELOPE}>{ENVELOPE}From: ann@mail.example\nSubject: =?{label}?B?{subject}?=\n"
        f'Content-Type: text/plain; charset="{label}"\nContent-Transfer-Encoding: base64\n\n{body}'
    ).encode()
    [post] = posts_in(tmp_path, saved)
    whole = f"{words}\n{words} {LINK}"
    assert post.document == office.read_text(tmp_path / "saved") == whole
    assert f"{read_message(saved).subject}\n{read_message(saved).text}" == whole


def test_a_stray_byte_spoils_one_character():
    content = "荷物が届きました".encode("euc-jp") + b"\xff"
    assert labelled_text(content, "euc-jp") == ("荷物が届きました\ufffd", False)


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("Re: =?utf-8?q?Th=C3?=\n =?UTF-8?q?=A9_vert?= now", "Re: Thé vert now"),
        ("Zoë =?iso-8859-1*fr?q?th=E9?= =?utf-8?b?IQ?=", "Zoë thé!"),
        ("=?utf-8?b?a?= =? left", "=?utf-8?b?a?= =? left"),
    ],
)
def test_encoded_words(written, text):
    assert header(parse(f"Subject: {written}\n\n".encode()), "subject") == text


def test_any_header_gives_text():
    draw = random.Random(0)
    bits = b"=? ?= ?q? ?b? =?utf-7?q? =?hex?b? =?idna?q? =?\0?q? +2AA- =FF \xff a *".split()
    for _ in range(2000):
        written = b"".join(draw.choices([*bits, b" "], k=8))
        assert header(parse(b"Subject: ok " + written), "subject").encode().startswith(b"ok")


def test_an_attached_page_is_known_by_its_encoded_name():
    saved = f'Content-Type: application/octet-stream; name="=?utf-8?q?a=2Ehtml?="\n\n{LINK}'
    assert LINK in read_message(saved.encode()).text


def nested(levels):
    return "".join(f"Content-Type: multipart/mixed; boundary={n}\n\n--{n}\n" for n in range(levels))


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("\n" * MOST_LINES, "lines"),
        ("\r" * MOST_LINES, "lines"),
        (nested(1) + "--0\n" * MOST_BOUNDARIES, "parts"),
        (nested(MOST_LEVELS + 1), "nested"),
    ],
    ids=["lines", "returns", "parts", "levels"],
)
def test_a_mail_past_a_limit_spoils_only_itself(tmp_path, rest, cause):
    start = "From: ann@mail.example\nSubject: a\n"
    with pytest.raises(AskanceError, match=cause):
        read_message(start + rest)
    box = f"{ENVELOPE}{start}{rest}\n{ENVELOPE}{start}{nested(MOST_LEVELS)}\nHello"
    bad, sound = posts_in(tmp_path, box.encode())
    assert bad.error and sound.text == "Hello"


def test_only_a_headers_first_parameters_are_split():
    mail = parse(b"Content-Type: text/plain; charset=koi8-r" + b"; a=b" * 1000 + b"\n\n")
    assert mail.get_content_charset() == "koi8-r" and len(mail.get_params()) == 100

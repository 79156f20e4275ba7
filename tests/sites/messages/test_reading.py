import base64
import io
import zipfile

import pypdf
import pytest
from PIL import Image, ImageDraw, ImageFont

from askance.errors import AskanceError
from askance.sites import Problem
from askance.sites.messages import files, pdfs, pictures
from askance.sites.messages.files import read_messages
from askance.sites.messages.mail import read_message
from askance.sites.messages.message import DEEPEST, MOST_PARTS
from tests.sites.messages.made_up import (
    mail,
    outlook_file,
    packed_pdf,
    pdf,
    qr_code,
    saved,
    with_file,
)

LINK = "https://fee.example/pay"


def links(report):
    return [link.input for link in report.links]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Open https://a.example/v?item[id]=7 now", ["https://a.example/v?item[id]=7"]),
        ("Open [https://a.example/v] now", ["https://a.example/v"]),
        ("See https://a.example/Pots_(clay).", ["https://a.example/Pots_(clay)"]),
        ("(See https://a.example/pots).", ["https://a.example/pots"]),
        ("At https://www.bank.com。a.example/in", ["https://www.bank.com.a.example/in"]),
        ("Seen at shop\\.example today", ["shop.example"]),
        ("Here are BILL 1,200.00.zip, notes.md and run.py; it found W32/SOMEBOT.CA!tr", []),
        ("Get https://bill.zip or bill.zip/now", ["https://bill.zip", "bill.zip/now"]),
    ],
)
def test_links_in_text(check, text, found):
    assert links(check(text)) == found


@pytest.mark.parametrize(
    "markup",
    [
        f'<a href="{LINK}">https://www.wikipedia.org/</a>',
        '<base href="https://fee.example/"><a href="pay">Pay</a>',
        '<a title="a>b" href=" https://fee&#46;exam\nple/pay">Pay</a>',
        '<a href="https://fee。example/pay" href="https://b.example">Pay</a>',
        f'<img src="https://b.example/x.png"><form action="{LINK}"></form>',
        f'<!--[if mso]><v:roundrect href="{LINK}"><![endif]--><!-- <a href="http://b.example"> -->',
        f'<meta http-equiv="refresh" content="0; url={LINK}">',
        "<p>Go to https://fee.<b>example</b>/pay</p>",
        f"<script>location = atob('{base64.b64encode(LINK.encode()).decode()}')</script>",
        '<script>location = "https://fee" + ".example/\\x70ay"</script>',
    ],
)
def test_links_in_markup(check, markup):
    assert links(check(mail(markup, html=True))) == [LINK]
    assert links(check(with_file(mail(), "a.HTML", markup.encode()))) == [LINK]


def test_hidden_words_are_not_the_message():
    markup = (
        '<div style="display:none"><div>Soup</div> recipes</div>Pay<i style="font-size:0">x</i>ment'
    )
    assert read_message(bytes(mail(markup, html=True))).text == "Payment"


@pytest.mark.parametrize(
    "content",
    [
        b"Content-Transfer-Encoding: quoted-printable\n\nhttps://a.exa=\nmple/",
        b"Content-Type: text/plain; charset=made-up\n\nhttps://a.example/",
        b"Content-Type: text/plain; a*\n\nhttps://a.example/",
        b"Content-Type: text/plain; format=flowed; delsp=yes\n\nhttps://a.exa \nmple/",
        b"Content-Type: multipart/mixed; boundary=lost\n\nhttps://a.example/",
        b'Content-Type: application/x; name="=?utf-8?q?a=2Ehtml?="\n\n<a href="https://a.example">',
        b"Content-Type: application/octet-stream; name=a.eml\n\nReceived: x\n\nhttps://a.example/",
        b"Content-Type: message/rfc822\n\nSubject: =?utf-8?q?https=3A//a=2Eexample/?=\n\nHello",
        b"\xef\xbb\xbfContent-Transfer-Encoding: base64\n\naHR0cHM6Ly9hLmV4YW1wbGUv",
        b"Received: from relay.example\n\nhttps://a.example/",
        b"From: Mum\nhttps://a.example/\n",
        "Visit https://a.example/ today".encode("utf-16"),
        b"Content-Type: text/calendar\n\nBEGIN:VCALENDAR\nSUMMARY:At https://a.e\n xample/\\nBye",
        b"BEGIN:VCALENDAR\r\nPRODID:b.example\r\nURL;VALUE=URI:https://a.exa\r\n mple/\r\n",
    ],
)
def test_odd_files(check, content):
    assert links(check(content)) == ["https://a.example/"]


@pytest.mark.parametrize("format", ["PDF link", "PDF", "PNG", "JPEG"])
def test_a_link_in_a_pdf_or_a_code_is_found(check, monkeypatch, format):
    monkeypatch.setattr(pictures, "find_spec", lambda name: None)
    content = pdf(LINK) if format == "PDF link" else saved(qr_code(LINK), format)
    assert links(check(content)) == links(check(with_file(mail(), "a.bin", content))) == [LINK]


def screenshot():
    picture = Image.new("RGB", (700, 160), "white")
    words = "Your parcel is held. Pay the fee at\nhttps://fee.example/pay"
    ImageDraw.Draw(picture).text((20, 20), words, "black", ImageFont.load_default(36), spacing=20)
    return saved(picture)


def test_a_screenshot_is_read(check):
    pytest.importorskip("rapidocr")
    report = check(screenshot())
    assert links(report) == [LINK] and "parcel is held" in report.message.excerpt


def test_a_screenshot_names_the_extra_that_it_needs(check, monkeypatch):
    monkeypatch.setattr(pictures, "find_spec", lambda name: None)
    with pytest.raises(AskanceError, match=r'askance\[ocr\]"$'):
        check(screenshot())
    assert "askance[ocr]" in check(with_file(mail(), "a.png", screenshot())).unchecked["a.png"]


def test_an_outlook_file_is_read_with_the_one_within_it(check):
    inner = {
        "__substg1.0_007D001F": "From: Zoë <zoe@fee.example>\r\nContent-Type: text/x\r\n",
        "__substg1.0_0037001F": "Gebühr",
        "__substg1.0_10130102": f'<a href="{LINK}">Zahlen</a><!--'.encode(),
        "__attach_version1.0_#00000000": {
            "__substg1.0_3707001F": "Prüfung.pdf",
            "__substg1.0_37010102": pdf("https://b.example/"),
        },
    }
    outer = {
        "__substg1.0_0C1A001E": b"Ann",
        "__substg1.0_1000001F": "Is this real?",
        "__attach_version1.0_#00000000": {"__substg1.0_3701000D": inner},
    }
    for tree in (inner, outer):
        report = check(outlook_file(tree))
        assert (report.message.sender_name, report.message.subject) == ("Zoë", "Gebühr")
        assert report.message.attachments[0]["name"] == "Prüfung.pdf"
        assert links(report) == [LINK, "https://b.example/"]


@pytest.mark.parametrize(
    "quoted",
    [
        "---------- Forwarded message ---------\nFrom: Bo <bo@fee.example>\nSubject: Fee\n\nPay",
        "Begin forwarded message:\n\n> From: Bo <bo@fee.example>\n> Subject: Fee\n>\n> Pay",
        "________\nFrom: Bo [mailto:bo@fee.example]\nSent: Monday\nSubject: Fee\n\nPay",
        "Von: Bo <bo@fee.example>\nGesendet: Montag, 10:00\nBetreff: Fee\n\nPay",
        None,
    ],
)
def test_a_forwarded_mail_is_judged_and_not_its_forwarder(check, quoted):
    made = mail(f"Is this real?\n\n{quoted or ''}", subject="FW: Fee")
    if not quoted:
        made.add_attachment(mail("Pay", "Bo <bo@fee.example>", subject="Fee"))
    found = check(made).message
    assert (found.sender, found.sender_name, found.subject) == ("bo@fee.example", "Bo", "Fee")
    assert found.forwarded and found.excerpt == "Pay"


def test_a_whole_mail_as_text_keeps_its_letters(checker):
    text = "From: a@a.example\nContent-Type: text/plain; charset=iso-8859-1\n\nGebühr für Sie"
    [report] = checker.check_all([text])
    assert (report.message.sender, report.message.excerpt) == ("a@a.example", "Gebühr für Sie")


def test_an_archive_is_known_by_its_names(check):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("bill.pdf.exe", "Made up, and no program.")
    report = check(with_file(mail(), "bill.zip", file.getvalue()))
    assert (report.reason, list(report.unchecked)) == ("attachment", ["bill.zip"])


def test_what_lies_past_a_limit_is_unchecked(check):
    many, deep = mail(), mail(LINK)
    for number in range(MOST_PARTS):
        with_file(many, f"{number}.txt", b"Hello")
    for _ in range(DEEPEST + 1):
        inner, deep = deep, mail()
        deep.add_attachment(inner)
    vast = with_file(mail(), "a.png", saved(Image.new("1", (8000, 8000))))
    assert "parts" in check(many).unchecked and "attached mail" in check(deep).unchecked
    assert "pixels" in check(vast).unchecked["a.png"]


def test_an_outlook_mail_past_the_deepest_is_unchecked(check):
    tree = {"__substg1.0_1000001F": LINK}
    for depth in range(1, DEEPEST + 2):
        attachment = {"__substg1.0_3701000D": tree}
        tree = {"__substg1.0_1000001F": "Hello", "__attach_version1.0_#00000000": attachment}
        report = check(outlook_file(tree))
        assert links(report) == [LINK] * (depth <= DEEPEST)
    assert "attached mail" in report.unchecked


def test_a_picture_past_pillows_own_limit_is_not_called_damaged(monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 10)
    with pytest.raises(AskanceError, match="pixels"):
        read_message(saved(Image.new("1", (9, 9))))


def test_a_pdf_that_would_take_hours_spoils_only_itself(check, monkeypatch):
    monkeypatch.setattr(pdfs, "MOST_SECONDS", 1)
    endless = packed_pdf([b"0 0 m 400 200 l 0 200 l f " * 10**6])
    report = check(with_file(mail(LINK), "a.pdf", endless))
    assert links(report) == [LINK] and "seconds" in report.unchecked["a.pdf"]


def test_a_pdf_that_is_locked_or_damaged_says_so():
    (writer := pypdf.PdfWriter()).add_blank_page(99, 99)
    writer.encrypt("made up")
    writer.write(locked := io.BytesIO())
    both = with_file(with_file(mail(), "a.pdf", locked.getvalue()), "b.pdf", b"%PDF-1.4 cut")
    unread = read_message(bytes(both)).unread
    assert unread == {"a.pdf": "it needs a password", "b.pdf": "it is damaged"}


def test_when_time_is_up_the_text_is_still_read(check, monkeypatch):
    monkeypatch.setattr("askance.sites.messages.mail.MOST_SECONDS", -1)
    report = check(with_file(mail(LINK), "a.txt", b"https://b.example/"))
    assert links(report) == [LINK] and "seconds" in report.unchecked["parts"]


def test_many_links_to_one_site_hide_no_other(checker):
    text = " ".join(f"https://wikipedia.org/{n}" for n in range(50))
    report = checker.check_message(f"See {text} {LINK}", most_links=10)
    assert LINK in links(report) and report.unchecked["links"] == "10 of 51 were judged"


def test_a_bad_message_spoils_only_its_own_line(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_BLOCK", 300)
    monkeypatch.setattr("askance.sites.messages.links.MAX_MESSAGE_LENGTH", 9000)
    texts = ["One", "Long\n" * 2000, "Three\nFrom here on\n" + "x " * 2000]
    envelope = b"From a@a.example Mon Nov  2 10:00:00 2026\n"
    (tmp_path / "in").mkdir()
    (tmp_path / "in/box").write_bytes(b"\n".join(envelope + bytes(mail(t)) for t in texts))
    for name, content in {
        "a.msg": outlook_file({})[:600],
        "b.txt": b"Hi",
        ".DS_Store": b"\0",
    }.items():
        (tmp_path / name).write_bytes(content)
    found = list(read_messages([tmp_path]))
    assert [isinstance(each, Problem) for each in found] == [True, False, False, True, False]
    assert found[4].name.endswith("box#3") and found[4].text == texts[2].strip()
    with pytest.raises(AskanceError, match="no file or folder"):
        read_messages([tmp_path / "missing"])

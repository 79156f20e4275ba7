import random
from email.message import EmailMessage
from io import BytesIO

import docx
import pytest
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from askance.files import office
from askance.files.office import Unreadable, read_folder, read_text

WORDS = "Wheat exports rose"


def pdf(text=WORDS, password=None, pages=1):
    writer = PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    for _ in range(pages):
        page, stream = writer.add_blank_page(300, 300), ContentStream(None, None)
        page["/Resources"][NameObject("/Font")] = DictionaryObject({NameObject("/F"): font})
        stream.set_data(f"BT /F 12 Tf 20 200 Td ({text}) Tj ET".encode())
        page.replace_contents(stream)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(saved := BytesIO())
    return saved.getvalue()


def word(text=WORDS, cell="", header=""):
    document = docx.Document()
    document.add_paragraph(text)
    document.add_table(1, 1).cell(0, 0).text = cell
    document.sections[0].header.paragraphs[0].text = header
    document.save(saved := BytesIO())
    return saved.getvalue()


def mail(body, subject=""):
    message = EmailMessage()
    message["From"], message["Subject"] = "ann@agency.example", subject
    message.set_content(body)
    return message


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content)
        return read_text(tmp_path / name)

    return read


READABLE = {
    "a.txt": WORDS.encode("utf-16"),
    "a.html": f"<style>p {{}}</style><p>{WORDS}</p>".encode(),
    "a.eml": mail(WORDS).as_bytes(),
    "a.PDF": pdf(),
    "no-printing.pdf": pdf(password=""),
    "a.docx": word(),
    "misnamed.doc": word(),
}
UNREADABLE = {
    "locked.pdf": (pdf(password="secret"), "encrypted"),
    "scan.pdf": (pdf(""), "OCR"),
    "cut.pdf": (pdf()[:200], "damaged"),
    "cut.docx": (word()[:900], "damaged"),
    "blank.docx": (word(""), "no text"),
    "locked.docx": (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
    "old.doc": (b"\xd0\xcf\x11\xe0", "old Office"),
    "empty.txt": (b"", "no text"),
    "picture.png": (b"\x89PNG\r\n", "not text"),
}


@pytest.mark.parametrize("name", READABLE)
def test_every_format_gives_the_same_text(read, name):
    assert read(name, READABLE[name]) == WORDS


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_error_names_the_file_and_the_cause(read, name):
    content, cause = UNREADABLE[name]
    with pytest.raises(Unreadable, match=f"{name}: .*{cause}"):
        read(name, content)


def test_word_tables_and_headers_are_read(read):
    assert read("a.docx", word("body", "cell", "header")).split() == ["body", "cell", "header"]


def test_mail_keeps_what_it_quotes_and_attaches(read):
    message = mail("> quoted", "subject")
    message.add_attachment(pdf("attached"), "application", "pdf", filename="a.pdf")
    message.add_attachment(b"\x89PNG", "image", "png", filename="a.png")
    message.add_attachment(mail("forwarded"))
    assert read("a.eml", message.as_bytes()).split("\n") == [
        "subject", "> quoted", "attached", "forwarded"
    ]  # fmt: skip


def test_lack_of_memory_is_not_taken_for_damage(read, monkeypatch):
    def exhausted(content):
        raise MemoryError

    monkeypatch.setattr(office, "_pdf_text", exhausted)
    with pytest.raises(MemoryError):
        read("a.pdf", pdf())


@pytest.mark.parametrize(
    ("limit", "content"),
    [
        ("MOST_BYTES", b"words"),
        ("MOST_CHARACTERS", b"words"),
        ("MOST_PAGES", pdf(pages=3)),
        ("MOST_UNPACKED_BYTES", word()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits(read, monkeypatch, limit, content):
    monkeypatch.setattr(office, limit, 2)
    with pytest.raises(Unreadable, match=r"(more|larger) than"):
        read("a", content)


@pytest.mark.parametrize("name", READABLE)
def test_damage_gives_text_or_a_clear_error(read, name):
    chance = random.Random(0)
    for _ in range(15):
        content = bytearray(READABLE[name])
        for _ in range(5):
            content[chance.randrange(len(content))] = chance.randrange(256)
        try:
            assert read(name, content).encode()
        except Unreadable as error:
            assert name in str(error)


def test_a_folder_goes_on_past_a_bad_file(tmp_path):
    for name, content in {"a.pdf": b"%PDF-", "b.pdf": pdf(), "~$b.docx": b"\0"}.items():
        (tmp_path / name).write_bytes(content)
    warnings = []
    assert list(read_folder(tmp_path, warnings.append)) == [("b.pdf", WORDS)]
    assert len(warnings) == 1

import io
import random
from contextlib import ExitStack
from itertools import pairwise

import pytest

from askance.errors import AskanceError
from askance.files.decoding import in_utf8, open_text


@pytest.mark.parametrize("ascii_bytes", [*range(65_532, 65_537), 3_000_000])
@pytest.mark.parametrize("word", ["été", "好"])
def test_utf8_may_begin_anywhere(cells, ascii_bytes, word):
    assert cells("text\n".ljust(ascii_bytes - 1, "a") + f"\n{word}\n")[-1] == {"text": word}


@pytest.mark.parametrize("text", ["café", "Müller", "it’s £5 – ok", "señor", "€5"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16-le"])
def test_short_files_keep_their_accents(cells, text, encoding):
    assert cells(f"id,text\n1,{text}\n".encode(encoding)) == [{"id": "1", "text": text}]


NAMES = {
    "cp1250": ["Wiesław Gęślicki", "Přemysl Řezáč"],
    "cp1251": ["Фёдор Лукин", "лавка.example"],
    "cp1252": ["Inés Kühn", "à la poste"],
    "cp1253": ["Νίκος Αλεξίου", "Πάτρα"],
    "cp1254": ["Işıl Aydoğdu", "Eskişehir", "Barış Çalışkan", "Gülşen Yıldırım"],
    "cp1255": ["נועה אברהם", "חיפה"],
    "cp932": ["高橋一郎", "通販ショップ.example"],
    "gb18030": ["刘德明", "上海市"],
    "cp949": ["최수진", "부산"],
}


@pytest.mark.parametrize("page", NAMES)
@pytest.mark.parametrize("plain_rows", [0, 9000])
def test_a_code_page_is_told_however_late_and_few_its_letters(cells, page, plain_rows):
    names = ["Ann Lee"] * plain_rows + NAMES[page]
    rows = [f"https://shop.example/orders/2026?paid=card;{name};sent by courier" for name in names]
    found = cells("\r\n".join(["url;customer;status", *rows]).encode(page))
    assert [row["customer"] for row in found] == names


def test_text_is_decoded_alike_wherever_its_pieces_are_cut():
    rng = random.Random(0)
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp932"):
        text = "name\n" + "高橋一郎,通販ショップ\nplain\n" * 40
        data = text.encode(encoding)
        for _ in range(20):
            cuts = [0, *sorted(rng.sample(range(8, len(data)), 9)), len(data)]
            assert b"".join(in_utf8(data[a:b] for a, b in pairwise(cuts))).decode() == text


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(("last", "lost"), [("e", 1), ("é", 1), ("🍵", 1), ("🍵", 2)])
def test_utf16_cut_in_a_character_is_a_clear_error(encoding, last, lost):
    cut = io.BytesIO(f"name\nsome green tea {last}".encode(encoding)[:-lost])
    with ExitStack() as stack, pytest.raises(AskanceError, match=r"UTF-16.*middle of a character"):
        open_text(cut, stack).read()


@pytest.mark.parametrize(("text", "page"), [("Ž", "cp1257"), ("Łódź", "cp1250")])
def test_another_code_page_can_be_named(cells, monkeypatch, text, page):
    monkeypatch.setenv("ASKANCE_CODE_PAGE", page)
    for encoding in (page, "utf-8", "utf-16"):
        assert cells(f"id,text\n1,{text}\n".encode(encoding)) == [{"id": "1", "text": text}]
    monkeypatch.setenv("ASKANCE_CODE_PAGE", "klingon")
    with pytest.raises(AskanceError, match="must name a code page"):
        cells(b"id,text\n1,\xe9\n")

import json

import pytest

from askance.errors import AskanceError
from askance.files.documents import labels_of, open_documents


def read(tmp_path, content, *columns):
    (path := tmp_path / "documents").write_text(content)
    with open_documents(path, *columns) as (_, documents):
        return list(documents)


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("id,Title,Text\n1,Hello,world\n2,,\n", ["Hello\nworld", ""]),
        ('{"text": "a"}\n{"text": ""}\n{}\n{"title": "b"}\n', ["a", "", "", "b"]),
        ("title,body\nLate,Never came\n", ["Late\nNever came"]),
        ("title,by,on\nLate,Ann Lee,Mon 1 Jan 2024 10:00 UTC\n", ["Late"]),
        ("id;title\n1;Only a title\n", ["Only a title"]),
        (
            "My box is lost, help\n#refund now, please\n",
            ["My box is lost, help", "#refund now, please"],
        ),
        ("a b\nmoney, text, all\nc\nd\ntitle\n", ["a b", "money, text, all", "c", "d", "title"]),
        ('text\n"Two\nlines"\n#1, the best\n', ["Two\nlines", "#1, the best"]),
        ("One post\nAnother post\n", ["One post", "Another post"]),
    ],
)
def test_a_document_is_its_title_and_text(tmp_path, content, texts):
    assert [document.text for document in read(tmp_path, content)] == texts


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        ("Abstract", "Lost"),
        ("story", "The parcel never came to my door"),
        ("本文", "注文した荷物がまだ届いていません"),
    ],
)
def test_titles_alone_are_not_read_in_place_of_the_text(tmp_path, column, cell):
    content = f"title,{column}\nLate,{cell}\n"
    with pytest.raises(AskanceError, match=f"'{column.lower()}' seems to hold the text"):
        read(tmp_path, content)
    assert read(tmp_path, content, column)[0].text == f"Late\n{cell}"
    assert read(tmp_path, content, "title")[0].text == "Late"
    assert read(tmp_path, content, "text", column)[0].text == "Late"  # It holds the labels.


CHAT = {
    "name": "Help",
    "messages": [
        {"id": 1, "type": "service", "date": "2025-01-15T09:00:00", "actor": "Ann", "text": ""},
        {"id": 2, "type": "message", "date": "2025-01-15T10:30:00", "from": "Ann",
         "text": ["Never ", {"type": "bold", "text": "came"}]},
    ],
}  # fmt: skip
MAILBOX = """From a@shop.example Wed Jan 15 10:30:00 2025
From: a@shop.example
Message-ID: <m1>
Subject: Late

Never came
"""


@pytest.mark.parametrize(
    ("content", "text", "id"),
    [
        (json.dumps(CHAT, indent=1), "Never came", 2),
        (MAILBOX, "Late\nNever came", "m1"),
        ("Issue key,Summary,Description\nSEC-1,Late,Never came\n", "Late\nNever came", "SEC-1"),
        ('{"id_str": "9", "full_text": "Never came"}\n', "Never came", "9"),
        ("Title,Description\nLate,Never came\n", "Late\nNever came", None),
        (
            '<posts>\n<row Id="7" PostTypeId="2" Body="&lt;p&gt;Hi&lt;/p&gt;" />\n</posts>',
            "Hi",
            "7",
        ),
    ],
)
def test_exports_are_read_as_sift_reads_them(tmp_path, content, text, id):
    assert [(each.text, each.id) for each in read(tmp_path, content)] == [(text, id)]


def test_a_chat_has_columns_to_group_by(tmp_path):
    cells = read(tmp_path, json.dumps(CHAT))[0].row.cells
    assert [cells[name] for name in ("forum", "author")] == ["Help", "Ann"]
    assert cells["date"] == "2025-01-15T10:30:00"


def test_labels_as_people_and_programs_write_them(tmp_path):
    cells = ['["a, b", 3]', '"Sea; land"', '"ｓｅａ.|Sea|N/A"', "\"['Sea', 'x']\"", "3.0", "null"]
    documents = read(tmp_path, "".join(f'{{"text": "t", "tag": {cell}}}\n' for cell in cells))
    assert labels_of(documents, "tag", known=["X"]) == [
        ["a, b", "3"],
        ["Sea", "land"],
        ["Sea"],
        ["Sea", "X"],
        ["3"],
        [],
    ]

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
        ("Description", "Lost"),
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

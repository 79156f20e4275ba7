"""On made-up documents."""

from email.message import EmailMessage

import pytest

from askance.errors import AskanceError
from askance.files.office import read_text
from askance.watch import AssignmentModel


def test_places_alone_make_no_topic():
    with pytest.raises(AskanceError, match="only places"):
        AssignmentModel().fit(["Brazil", "France"])


def test_an_attachment_is_read_in_its_declared_encoding(tmp_path):
    message = EmailMessage()
    message["From"], message["Subject"] = "ann@farm.example", "Rye"
    message.set_content("See the note.")
    message.add_attachment("Урожай ржи", charset="koi8-r", filename="note.txt")
    (path := tmp_path / "mail.eml").write_bytes(message.as_bytes())
    assert "Урожай ржи" in read_text(path)

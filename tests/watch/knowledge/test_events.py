import os

import pytest

from askance.errors import AskanceError
from askance.watch.knowledge import FrameReader


@pytest.fixture(scope="module")
def reader():
    if not os.environ.get("ASKANCE_SPACY_MODEL"):
        pytest.skip("set ASKANCE_SPACY_MODEL to a spaCy model's folder")
    return FrameReader(spacy=os.environ["ASKANCE_SPACY_MODEL"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Iran sold missiles to Syria.", ["Iran sell missiles"]),
        ("The bank was not attacked by the rebels.", ["rebels not attack bank"]),
        ("Neither Iran nor Iraq signed it.", ["Iran not sign it", "Iraq not sign it"]),
        ("France did not buy wheat but sold corn.", ["France not buy wheat", "France sell corn"]),
        ("No one attacked the base.", ["no one not attack base"]),
        ("Iran failed to deliver the oil.", ["Iran fail", "Iran not deliver oil"]),
        (
            "The group, which bombed the embassy, is a militia.",
            ["group bomb embassy", "group be militia"],
        ),
    ],
)
def test_who_did_what_to_whom(reader, text, expected):
    events = [frame for frame in reader.read(text) if frame.agent]
    told = [f"{e.agent} {'not ' * e.negated}{e.name} {e.target}".strip() for e in events]
    assert told == expected


def test_entities_have_types_and_offsets_in_a_long_text(reader, monkeypatch):
    monkeypatch.setattr("askance.watch.knowledge.parsing._PIECE", 60)
    text = "Police arrested Michael\nJordan in Graz. " * 3
    frames = reader.read(text)
    assert all(text[frame.start : frame.end] == frame.text for frame in frames)
    assert [frame.name for frame in frames if frame.type == "PERSON"] == ["Michael Jordan"] * 3
    assert reader.features(frames).areas == {"Austria": 3}


def test_a_missing_model_is_explained(tmp_path):
    with pytest.raises(AskanceError, match="spacy download"):
        FrameReader(spacy=tmp_path / "none")

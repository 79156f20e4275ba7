import pytest
from sklearn.metrics import f1_score

from askance.concepts.labelling import Answer, Journal, Legend, Session, learning_curve
from askance.concepts.learning import seeded
from askance.concepts.learning.knowledge import marks_of
from askance.errors import AskanceError, AskanceWarning
from tests.topics.planted import THEMES, planted, theme_of

TEXTS, LABELS = planted(purity=0.7)
TRUTH = dict(zip(TEXTS, LABELS, strict=True))


def start(path, **settings):
    return Session(TEXTS, Journal(path), [seeded({"music": ["piano"]})], **settings)


def answer(session, count):
    for _ in range(count):
        question = session.next_question()
        concept = theme_of(question.topic) if question.topic else TRUTH[question.text]
        session.journal.add(question.answered([concept] if concept else []))


def test_skip_undo_and_restart(tmp_path):
    session = start(tmp_path / "answers")
    answer(session, 6)
    first = session.next_question()
    session.journal.add(first.answered(None))
    second = session.next_question()
    assert second.text != first.text
    session.journal.add(second.answered(["other"]))
    session.journal.undo()
    restarted = start(tmp_path / "answers")
    assert restarted.next_question() == second and "other" not in restarted.concepts
    assert sum(answer.text is None for answer in restarted.journal.answers) == 1
    restarted.journal.undo()
    assert restarted.next_question() == first


def test_the_curve_follows_the_accuracy_on_the_whole_corpus(tmp_path):
    session = start(tmp_path / "answers", documents="random", topics=None)
    answer(session, 60)
    round, curve = session.current_round(), learning_curve(session.journal)
    rest = ~round.known.labelled
    truth = marks_of([[label] for label in LABELS], round.known.concepts)
    actual = f1_score(truth[rest], round.guesses[rest], average="micro")
    assert curve[0].f1 < curve[-1].f1 == pytest.approx(actual, abs=0.15)
    assert set(session.concepts) == set(THEMES)


def test_labelling_can_start_with_no_concept_and_ends_with_the_documents(tmp_path):
    session = Session(["red rose", "", "old boat"], Journal(tmp_path / "answers"), topics=None)
    for _ in range(2):
        session.journal.add(session.next_question().answered(["thing"]))
    assert session.next_question() is None


def test_a_correction_wins_and_answers_outlive_their_table(tmp_path):
    journal = Journal(tmp_path / "answers")
    for text, concepts in ("a", ["x"]), ("gone", []), ("a", ["y"]), ("b", None):
        journal.add(Answer(text, (), concepts))
    assert Journal(journal.path).apply(["a", "b"], [["z"], None]) == (
        ["a", "b", "gone"],
        [["y"], None, []],
    )


def test_a_line_cut_off_loses_nothing_else(tmp_path):
    journal = Journal(path := tmp_path / "answers")
    for text in "ab":
        journal.add(Answer(text, (), ["x"]))
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.warns(AskanceWarning, match="line 3 was cut off"):
        Journal(path).add(Answer("c", (), []))
        assert Journal(path).labels() == {"a": ["x"], "c": []}


def test_format_1_opens_and_other_files_are_left_alone(tmp_path):
    (path := tmp_path / "answers").write_text(
        '{"askance_answers": 1}\n{"text": null, "words": ["rose", "oven"], "concepts": ["garden"],'
        ' "suggested": null, "relevance": "high", "misfits": ["oven"]}'
    )
    assert Journal(path).topic_answers() == [(["rose", "oven"], "garden", "high", ["oven"])]
    for content, message in ('{"askance_answers": 3}', "Upgrade"), ("id,text", "not a file of"):
        path.write_text(content)
        with pytest.raises(AskanceError, match=message):
            Journal(path)


def test_a_journal_opened_before_its_file_began_writes_no_private_text(tmp_path):
    secret = Answer("a private note", (), ["fraud"])
    notes, plain = tmp_path / "notes.jsonl", tmp_path / "plain.jsonl"
    early = Journal(notes, Legend([secret.text]))
    Journal(notes, textless=True).add(Answer("another", (), []))
    early.add(secret)
    assert secret.text not in notes.read_text()
    assert early.labels() == {secret.text: ["fraud"]}

    early = Journal(plain, Legend([secret.text]), textless=True)
    Journal(plain).add(Answer("another", (), []))
    for _ in range(2):
        with pytest.raises(AskanceError, match="keeps its documents' text"):
            early.add(secret)
    assert secret.text not in plain.read_text()

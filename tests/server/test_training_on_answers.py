"""The workbench's manual, run as it is written, on made-up notes and documents."""

import re
import shlex
from contextlib import closing
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from askance.concepts import ConceptReader
from askance.server.app import create_app
from askance.server.settings import Settings
from askance.store.database import Database
from askance.store.tables.notes import Note
from tests.server.test_warnings import own_lists  # noqa: F401
from tests.server.test_workbench import TEXTS, THEMES, Person, askance, subject
from tests.serving import add_account, bearer

MANUAL = (Path(__file__).parents[2] / "docs/smartnotes/workbench.md").read_text("utf-8")
COMMANDS = re.findall(r"(?m)^askance (concepts .*)", MANUAL)
ON_DOCUMENTS = {
    "documents": "posts.csv",
    "answers": "answers.jsonl",
    "seeds": ["late: late delivery, delayed"],
}


@pytest.mark.parametrize(("name", "settings"), [("notes", {}), ("posts", ON_DOCUMENTS)])
def test_the_commands_train_on_what_was_answered(name, settings, tmp_path, monkeypatch):
    (folder := tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(folder)
    Path("posts.csv").write_text("\n".join(["text", *TEXTS, "A late delivery, delayed again."]))
    with closing(Database()) as database:
        with database.transaction() as db:
            author = add_account(db, "writer")
            db.add_all(Note(site="a.example", author=author, text=t, concepts={}) for t in TEXTS)
        expert = bearer(database, "ann", "expert")
    app = create_app(Settings(mode="offline", **settings))
    with TestClient(app, base_url="http://localhost") as client:
        ann = Person(client, expert)
        for _ in range(12):
            page = ann.look("/workbench?topics=none&documents=random")
            is_music = subject(page).split()[0] in THEMES[0]
            reply = {"concept": [], "new": "musc"} if is_music else {"verdict": "none"}
            assert ann.send(page, **reply).is_success
        for old, new in ("musc", "music"), ("late", "tardy"):
            client.post("/workbench/concepts", data={"old": old, "new": new}, headers=expert)
    for command in (command for command in COMMANDS if name in command):
        printed = askance(*shlex.split(command))
    assert ("tardy" in printed) == bool(settings) and not re.search(r"(?m)^\W*late\b", printed)
    reader = ConceptReader.load(Path(f"{name}.model"))
    assert ["music" in reader.quotes(theme) for theme in THEMES] == [True, False]

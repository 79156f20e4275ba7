"""What the workbench labels: a table's documents, or else the public notes."""

import logging
import threading
import time
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

from sqlalchemy import select
from sqlalchemy.orm import Session as Db

from askance.concepts.labelling import Journal, Legend, Session
from askance.concepts.labelling.inputs import labelled, read_lexicons
from askance.concepts.learning.fitting import enough_rows
from askance.concepts.phrases.lexicon import BUILT_IN
from askance.errors import AskanceError
from askance.files.documents import open_documents
from askance.store.home import NOTE_ANSWERS, home
from askance.store.tables.accounts import Account
from askance.store.tables.notes import Note

MOST_NOTES = 5_000
_SECONDS_BETWEEN_FITS = 120


class Workbench:
    """One for each worker. It keeps only the topics; the answers are read afresh each time."""

    def __init__(
        self,
        documents: Path | None = None,
        answers: Path | None = None,
        concepts: Sequence[Path] = (),
        seeds: Sequence[str] = (),
    ) -> None:
        if documents and not answers:
            raise AskanceError("--documents needs --answers, the file to keep the answers in.")
        if answers and (answers.is_dir() or not answers.parent.is_dir()):
            raise AskanceError(f"Cannot write {answers}: name a file in a folder that exists.")
        self.on_notes, self.path = documents is None, answers or home() / NOTE_ANSWERS
        files = [BUILT_IN] * self.on_notes + [path for path in concepts if not is_zipfile(path)]
        self._lexicons = read_lexicons(files, list(seeds))
        self._texts: list[str] = []
        self._labels: list[list[str] | None] = []
        if documents:
            with open_documents(documents, "text", "concepts") as (table, rows):
                texts, labels = labelled(table, rows, None, self._lexicons)
            kept = enough_rows(labels, seed=0)
            self._texts, self._labels = [texts[row] for row in kept], [labels[row] for row in kept]
        if answers:
            Journal(answers, textless=self.on_notes)  # A wrong file is refused now.
        named = (*(lexicon.concepts for lexicon in self._lexicons), *filter(None, self._labels))
        self._concepts = list(dict.fromkeys(chain(*named)))
        # Other concepts, and the weights of notes, refer to those of files by name.
        self.fixed = {name for lexicon in self._lexicons[: len(files)] for name in lexicon.concepts}
        self._names = self._concepts  # As the answers now call them.
        self._legend, self._lock = Legend(self._texts), threading.Lock()
        self._fitted: Session | AskanceError | None = None
        self._fitted_to: Legend | None = None
        self._is_fitting, self._next_fit = False, 0.0

    def journal(self, db: Db, account: Account) -> Journal:
        """The answers, less any about notes that are no longer public."""
        legend = self._public_notes(db) if self.on_notes else self._legend
        journal = Journal(self.path, legend, by=f"account {account.id}", textless=self.on_notes)
        journal.respell(names := self._given(journal))
        with self._lock:
            if names != self._names:  # The topics suggest concepts under their old names.
                self._names, self._fitted, self._fitted_to = names, None, None
                self._next_fit = 0.0
        return journal

    def answers_of(self, db: Db, account: Account) -> list[dict[str, Any]]:
        return [answer._asdict() for answer in self.journal(db, account).all_own()]

    def concepts(self, journal: Journal) -> list[str]:
        used = (name for answer in journal.history for name in answer.concepts or ())
        return list(dict.fromkeys([*self._given(journal), *used]))

    def session(self, *, hurry: bool = False) -> tuple[Session | None, bool]:
        """The latest topics, if any, and whether newer ones are being fitted. It never waits, since
        its caller holds a transaction. Topics that are out of date serve until the next are in."""
        with self._lock:
            is_due = hurry or time.monotonic() >= self._next_fit
            if self._fitted_to is not self._legend and is_due and not self._is_fitting:
                self._is_fitting = True
                work = self._texts, self._legend, self._names
                threading.Thread(target=self._fit, args=work, daemon=True).start()
            if not isinstance(self._fitted, AskanceError):
                return self._fitted, self._is_fitting
            if self._is_fitting:
                return None, True
            raise AskanceError(str(self._fitted))

    def _given(self, journal: Journal) -> list[str]:
        return list(dict.fromkeys(map(journal.renamed, self._concepts)))

    def _public_notes(self, db: Db) -> Legend:
        public = select(Note.text).where(~Note.private, ~Note.hidden)
        texts = list(dict.fromkeys(db.scalars(public.order_by(Note.id.desc()).limit(MOST_NOTES))))
        with self._lock:
            if texts != self._texts:
                self._texts, self._legend = texts, Legend(texts)
            return self._legend

    def _fit(self, texts: list[str], legend: Legend, names: list[str]) -> None:
        fitted: Session | AskanceError
        try:
            fitted = Session(texts, Journal(self.path, legend), self._lexicons, self._labels)
        except AskanceError as error:
            fitted = error
        except Exception:  # Or the page would wait for ever.
            logging.getLogger(__name__).exception("The workbench's topics were not fitted.")
            fitted = AskanceError("The service's log has the cause.")
        pause = _SECONDS_BETWEEN_FITS if isinstance(fitted, Session) else 0
        with self._lock:
            self._is_fitting = False
            if names == self._names:
                self._fitted, self._fitted_to = fitted, legend
                self._next_fit = time.monotonic() + pause

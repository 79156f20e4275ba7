"""People's answers, in a JSON Lines file that is only ever added to.

Any number of processes may write to it at once. An answer goes by the number of its line.
"""

import json
import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock

from askance.concepts.labelling.legend import Legend, digest
from askance.concepts.learning.knowledge import RELEVANCE, TopicAnswer
from askance.errors import AskanceError, AskanceWarning, Conflict
from askance.files.documents import label_key

FORMAT = 2
_HEADER = "askance_answers"
_RECENT = 20  # Answers.
Subject = str | tuple[str, ...]


class Answer(NamedTuple):
    """About a document's `text`, or else a topic's `words`."""

    text: str | None
    words: Sequence[str]
    concepts: Sequence[str] | None  # None: skipped.
    suggested: Sequence[str] | None = None  # What the model said, if the draw was a fair test.
    relevance: str = "medium"
    misfits: Sequence[str] = ()
    by: str = "terminal"
    line: int = 0  # Until it is saved.

    @property
    def subject(self) -> Subject:
        return tuple(self.words) if self.text is None else self.text


def holds_answers(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(100).startswith(f'{{"{_HEADER}"'.encode())


class Journal:
    def __init__(
        self,
        path: Path,
        legend: Legend | None = None,
        *,
        by: str = "terminal",
        textless: bool = False,
    ) -> None:
        """A file begun as `textless` holds digests in place of texts and words, whoever writes to
        it. Only its answers about what the `legend` has are seen."""
        self.path, self.legend, self.by, self.textless = path, legend or Legend(), by, textless
        self._spelling: dict[str, str] = {}
        self._kept: dict[int, Answer] = {}  # As in the file, less those undone.
        self._legible: dict[int, Answer] = {}
        self._renames: list[tuple[str, str]] = []
        self._lines = 0
        self.refresh()
        # Another terminal's later answers have the same `by`, and are not for this one to undo.
        self._own = {answer.line for answer in self.history if answer.by == by}

    @property
    def history(self) -> list[Answer]:
        return list(self._legible.values())

    @property
    def answers(self) -> list[Answer]:
        """The last word on each subject."""
        return list({answer.subject: answer for answer in self.history}.values())

    def labels(self) -> dict[str, Sequence[str]]:
        return {
            a.text: a.concepts
            for a in self.answers
            if a.text is not None and a.concepts is not None
        }

    def topic_answers(self) -> list[TopicAnswer]:
        return [
            TopicAnswer(answer.words, concept, answer.relevance, answer.misfits)
            for answer in self.answers
            if answer.text is None and answer.concepts is not None
            for concept in answer.concepts or (None,)
        ]

    def apply(
        self, texts: Sequence[str], labels: Sequence[Sequence[str] | None]
    ) -> tuple[list[str], list[Sequence[str] | None]]:
        """The documents with the answers in place of their labels, and any others answered."""
        answered, present = self.labels(), set(texts)
        others = [text for text in answered if text not in present]
        mended = [answered.get(text, each) for text, each in zip(texts, labels, strict=True)]
        return [*texts, *others], [*mended, *(answered[text] for text in others)]

    def respell(self, names: Iterable[str]) -> None:
        """Read the answers' concepts as these, where they differ only in how they were typed."""
        self._spelling = {label_key(name): name for name in names}
        self._legible = {line: self._spelled(answer) for line, answer in self._legible.items()}

    def has_text(self, text: str) -> bool:
        """Whether an answer about it could be read back."""
        return not self.textless or digest(text) in self.legend.texts

    def has_word(self, word: str) -> bool:
        return not self.textless or digest(word) in self.legend.words

    def line_on(self, subject: Subject) -> int:
        """The line of the last word on it, or 0."""
        return next((a.line for a in reversed(self._legible.values()) if a.subject == subject), 0)

    def last_own(self) -> Answer | None:
        return next((a for a in reversed(self._legible.values()) if a.line in self._own), None)

    def all_own(self) -> list[Answer]:
        """This writer's answers, with digests where the legend no longer has the text."""
        return [self._legible.get(line, a) for line, a in self._kept.items() if a.by == self.by]

    def people(self) -> list[str]:
        """This writer, and whoever has answered lately."""
        return sorted({self.by, *(answer.by for answer in self.history[-_RECENT:])})

    def add(self, answer: Answer, seen: int | None = None) -> None:
        """Refused unless the last word on the subject is the one `seen`, as `line_on` gave it."""
        seen = self.line_on(answer.subject) if seen is None else seen
        with self._alone():
            if self.line_on(answer.subject) != seen:
                raise Conflict("The answer to this has changed meanwhile, so yours was not saved.")
            self._write(self._event(answer))
            self._own.add(self._lines)

    def undo(self, line: int | None = None) -> Answer | None:
        """Take back this writer's last answer, which must be on `line` if that is given."""
        if not (last := self.last_own()) and line is None:
            return None
        with self._alone():
            if not last or last != self.last_own() or line not in (None, last.line):
                raise Conflict("That is no longer your last answer, so nothing was undone.")
            self._write({"undo": last.line})
        return last

    def rename(self, old: str, new: str) -> None:
        """In every answer so far. If `new` is in use, the two concepts become one."""
        with self._alone():
            self._write({"rename": [old, new], "by": self.by})

    def renamed(self, name: str) -> str:
        """What a concept that was given at the start is called now."""
        for old, new in self._renames:
            name = new if label_key(name) == label_key(old) else name
        return name

    def refresh(self) -> None:
        """Take in what others have written."""
        if self.path.exists():
            with self._lock() if os.access(self.path.parent, os.W_OK) else nullcontext():
                self._read()

    def _lock(self) -> FileLock:
        path = self.path.resolve()
        return FileLock(path.with_name(f".{path.name}.lock"))

    @contextmanager
    def _alone(self) -> Iterator[None]:
        with self._lock():
            self._read()
            yield

    def _read(self) -> None:
        lines = self.path.read_bytes().splitlines() if self.path.exists() else []
        try:
            if len(lines) < self._lines:
                raise ValueError("It has shrunk.")
            if lines:
                header = json.loads(lines[0])
                if (format := header[_HEADER]) > FORMAT:
                    message = f"{self.path} is in the newer format {format}. Upgrade Askance."
                    raise AskanceError(message)
                if self.textless and not header.get("textless"):
                    raise AskanceError(
                        f"{self.path} keeps its documents' text, so it cannot be used for notes."
                    )
                self.textless = bool(header.get("textless"))
            for number in range(max(self._lines, 1) + 1, len(lines) + 1):
                try:
                    if (line := lines[number - 1]).strip():
                        self._replay(json.loads(line), number)
                except json.JSONDecodeError:
                    message = f"{self.path}, line {number} was cut off, and is left out."
                    warnings.warn(message, AskanceWarning, stacklevel=2)
        except (AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
            message = f"{self.path} is not a file of answers, or it is damaged."
            raise AskanceError(message) from error
        self._lines = len(lines)

    def _event(self, answer: Answer) -> dict[str, Any]:
        """Made under the lock, for another writer may have begun the file as textless."""
        if self.textless:
            answer = answer._replace(
                text=answer.text and digest(answer.text),
                words=[digest(word) for word in answer.words],
                misfits=[digest(word) for word in answer.misfits],
            )
        event = answer._replace(by=self.by)._asdict()
        del event["line"]
        return event

    def _write(self, event: dict[str, Any]) -> None:
        with self.path.open("a+b") as file:
            if not file.tell():
                start = json.dumps({_HEADER: FORMAT, "textless": self.textless}) + "\n"
            else:  # Close any line that was cut off.
                file.seek(-1, os.SEEK_END)
                start = "" if file.read() == b"\n" else "\n"
            file.write(f"{start}{json.dumps(event)}\n".encode())
            file.flush()
            os.fsync(file.fileno())
        self._read()

    def _replay(self, event: dict[str, Any], line: int) -> None:
        if undone := event.get("undo"):
            undone = list(self._kept)[-1] if undone is True else undone  # Format 1 named no line.
            del self._kept[undone]
            self._legible.pop(undone, None)
            return
        if "rename" in event:
            old, new = map(str, event["rename"])
            self._renames.append((old, new))
            self._kept, self._legible = (
                {at: _renamed(answer, old, new) for at, answer in answers.items()}
                for answers in (self._kept, self._legible)
            )
            return
        answer = self._kept[line] = Answer(**event, line=line)
        if answer.relevance not in RELEVANCE:
            raise ValueError(answer.relevance)
        if legible := self._deciphered(answer) if self.textless else answer:
            self._legible[line] = self._spelled(legible)

    def _deciphered(self, answer: Answer) -> Answer | None:
        if answer.text is not None:
            text = self.legend.texts.get(answer.text)
            return answer._replace(text=text) if text else None
        words, misfits = (
            [self.legend.words[each] for each in digests if each in self.legend.words]
            for digests in (answer.words, answer.misfits)
        )
        return answer._replace(words=words, misfits=misfits) if words else None

    def _spelled(self, answer: Answer) -> Answer:
        names = answer.concepts and [self._spelling.get(label_key(c), c) for c in answer.concepts]
        return answer._replace(concepts=names)


def _renamed(answer: Answer, old: str, new: str) -> Answer:
    def mended(names: Sequence[str] | None) -> Sequence[str] | None:
        changed = (new if label_key(name) == label_key(old) else name for name in names or ())
        return names and list(dict.fromkeys(changed))

    return answer._replace(concepts=mended(answer.concepts), suggested=mended(answer.suggested))

"""The questions of `askance concepts label`, and what the replies mean."""

import re
from contextlib import suppress
from typing import Protocol

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from askance.concepts.labelling import Answer, Journal, Question, Session, learning_curve
from askance.concepts.learning.knowledge import RELEVANCE
from askance.errors import AskanceError, Conflict
from askance.files.documents import label_key
from askance.files.terminal import printable

_KEYS = """\
Answer with concepts, by number or name:  1, 3     or add one:  +name
n none   y as suggested   s skip   u undo   r review   c curve   m more   q quit
For a topic, add low or high, and any words that do not fit:  2 high -regards"""
_SHOWN_CHARACTERS, _SHOWN_ANSWERS, _BAR = 800, 20, 30


class Asking(Protocol):
    journal: Journal

    @property
    def concepts(self) -> list[str]: ...

    def next_question(self) -> Question | None: ...


class Dialogue:
    keys = _KEYS

    def __init__(self, session: Asking) -> None:
        self._session, self._journal = session, session.journal
        self._console = Console(highlight=False)
        self._console.width = min(self._console.width, 100)

    def run(self) -> None:
        self._print(self.keys, "dim")
        with suppress(EOFError, KeyboardInterrupt):
            question = self._session.next_question()
            while question:
                self._show(question)
                question = self._settle(question)
        self._print("")
        self._show_progress()

    def _settle(self, question: Question) -> Question | None:
        """Take replies until one leads to another question."""
        while (reply := input("> ").strip()).lower() not in ("q", "quit"):
            try:
                match reply.lower().split():
                    case [] | ["?" | "h" | "help"]:
                        self._print(self.keys, "dim")
                    case ["m" | "more"]:
                        self._print(printable(question.text or ""))
                    case ["c" | "curve"]:
                        self._show_progress()
                    case ["r" | "review", *rest] if rest in ([], ["all"]):
                        self._show_answers(every=bool(rest))
                    case ["r" | "review", number]:
                        return Session.again(self._answer_numbered(number))
                    case ["u" | "undo"]:
                        if not (undone := self._journal.undo()):
                            raise AskanceError(
                                "There is nothing to undo of what was answered here."
                            )
                        self._print(f"Undone: {_summary(undone)}", "dim")
                        return self._session.next_question()
                    case _:
                        self._journal.add(self._understand(reply, question))
                        return self._following()
            except Conflict as error:
                self._print(f"{error} r lists the answers.", "yellow")
                return self._session.next_question()
            except AskanceError as error:
                self._print(printable(str(error)), "yellow")
        return None

    def _following(self) -> Question | None:
        if not (question := self._session.next_question()):
            self._print("Nothing is left to ask.")
        return question

    def _understand(self, reply: str, question: Question) -> Answer:
        if reply.lower() in ("s", "skip"):
            return question.answered(None)
        if reply.lower() in ("n", "no", "none"):
            return question.answered([])
        if reply.lower() in ("y", "yes"):
            if not question.suggested:
                raise AskanceError("Nothing is suggested. If no concept applies, answer n.")
            return question.answered(question.suggested)
        if not question.topic:
            return question.answered(self._concepts_in(reply))
        words = reply.split()
        misfits = [word[1:].lower() for word in words if word[0] == "-"]
        if strange := set(misfits) - set(question.topic.words):
            raise AskanceError(f"{min(strange)!r} is not one of the words shown.")
        named = [word for word in words if word[0] != "-"]
        level = named.pop().lower() if named[1:] and named[-1].lower() in RELEVANCE else "medium"
        return question.answered(
            self._concepts_in(" ".join(named)), relevance=level, misfits=misfits
        )

    def _numbered(self) -> dict[str, str]:
        """No numbers where some concept's name is one."""
        concepts = self._session.concepts
        return (
            {}
            if any(map(str.isdecimal, concepts))
            else {str(n): c for n, c in enumerate(concepts, 1)}
        )

    def _concepts_in(self, reply: str) -> list[str]:
        known = self._numbered() | {label_key(name): name for name in self._session.concepts}
        names = []
        for part in filter(None, map(str.strip, re.split(r"[,;]|\s(?=\+)", reply))):
            if (
                part[0] == "+"
                and (new := part[1:].strip())
                and not new.isdecimal()
                and label_key(new) != "none"
            ):
                names.append(known.get(label_key(new), new))
                continue
            for key in [label_key(part)] if label_key(part) in known else part.split():
                if label_key(key) not in known:
                    raise AskanceError(f"There is no concept {part!r}. To add one, write +name.")
                names.append(known[label_key(key)])
        if not names:
            raise AskanceError("Name a concept, or answer n for none.")
        return list(dict.fromkeys(names))

    def _answer_numbered(self, number: str) -> Answer:
        answers = self._journal.answers
        if not (number.isdecimal() and 1 <= int(number) <= len(answers)):
            raise AskanceError(f"There is no answer {number}. r lists them.")
        return answers[int(number) - 1]

    def _show(self, question: Question) -> None:
        text, topic, suggested, _ = question
        count = len(self._journal.answers)
        self._print(
            f"\nWhat is this {'topic' if topic else 'document'} about? ({count} done)", "bold"
        )
        if topic:
            self._print(printable(", ".join(topic.words)), indent=2)
            for document in topic.documents:
                self._print(printable(document.excerpt), "dim", indent=4)
        elif text:
            self._show_text(text)
        listed = [f"{n} {name}" for n, name in self._numbered().items()] or self._session.concepts
        self._print(printable("   ".join(listed)) or "There are no concepts yet.", "cyan")
        if suggested:
            self._print(printable(f"Suggested: {', '.join(suggested)}"), "green")

    def _show_text(self, text: str) -> None:
        more = "… (m shows the rest)" * (len(text) > _SHOWN_CHARACTERS)
        self._print(printable(text[:_SHOWN_CHARACTERS]) + more, indent=2)

    def _show_answers(self, *, every: bool) -> None:
        numbered = list(enumerate(self._journal.answers, 1))
        for number, answer in numbered if every else numbered[-_SHOWN_ANSWERS:]:
            self._print(f"{number:4} {_summary(answer)}")
        self._print("r and a number changes that answer; r all lists every one.", "dim")

    def _show_progress(self) -> None:
        points = learning_curve(self._journal)
        if not points:
            self._print("The learning curve needs about 15 labelled documents.", "dim")
            return
        self._print("F1 of the suggestions, on the latest documents drawn at random", "bold")
        for labels, f1, tests in points[:: -(-len(points) // 12)][:-1] + points[-1:]:
            self._print(f"{labels:5} labels  {'█' * round(_BAR * f1):{_BAR}} {f1:.2f} on {tests}")

    def _print(self, text: str, style: str = "", indent: int = 0) -> None:
        encoding = self._console.encoding  # It may lack some of a post's letters.
        line = Text(text.encode(encoding, "replace").decode(encoding), style)
        self._console.print(Padding.indent(line, indent) if indent else line)


def _summary(answer: Answer) -> str:
    said = "skipped" if answer.concepts is None else ", ".join(answer.concepts) or "none"
    subject = "topic " + ", ".join(answer.words) if answer.text is None else answer.text
    return printable(f"{said}: {subject[:60]}")

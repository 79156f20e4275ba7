"""The concept-labelling workbench. A form names what it is about, so any worker can take it.

The labelling library is imported on first use: it brings in scikit-learn and Numba, which a worker
that only checks sites never needs.
"""

from collections import Counter
from typing import TYPE_CHECKING, Annotated, Any, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, FastAPI, Form, Query, Request, Response
from pydantic import BaseModel, Field

from askance.errors import AskanceError, Conflict, NotFound
from askance.files.documents import label_key
from askance.server.access import Db, Expert, Typed
from askance.server.rendering import render, see
from askance.store.texts import typed

if TYPE_CHECKING:
    from askance.community.workbench import Workbench
    from askance.concepts.labelling import Journal, Question

router = APIRouter(prefix="/workbench")
_PAGE, _LONGEST_NAME = 25, 100


def workbench_of(app: FastAPI) -> "Workbench":
    from askance.community.workbench import Workbench

    if not hasattr(app.state, "workbench"):
        given = app.state.settings
        app.state.workbench = Workbench(given.documents, given.answers, given.concepts, given.seeds)
    bench: Workbench = app.state.workbench
    return bench


class WorkbenchView:
    """One person's view of the workbench, for one request."""

    def __init__(
        self,
        request: Request,
        db: Db,
        account: Expert,
        documents: Literal["uncertainty", "random", "entropy", "specificity"] = "uncertainty",
        topics: Literal["mass", "entropy", "coherence", "none"] = "mass",
    ) -> None:
        self.request, self.documents, self.topics = request, documents, topics
        self.bench = workbench_of(request.app)
        self.journal = self.bench.journal(db, account)
        self.query = "?" + urlencode({"documents": documents, "topics": topics})

    def next_question(self) -> tuple["Question | None", bool]:
        """And whether topics are being fitted."""
        session, _ = self.bench.session()
        topics = None if self.topics == "none" else self.topics
        if session and (
            asked := session.over(self.journal, self.documents, topics).next_question()
        ):
            return asked, False
        newer, is_fitting = self.bench.session(hurry=True)
        return None, is_fitting or newer is not session

    def show(
        self, question: "Question | None" = None, refusal: AskanceError | None = None, **values: Any
    ) -> Response:
        from askance.concepts.labelling import digest, learning_curve

        journal, answers = self.journal, self.journal.answers
        subject = question and question.answered(None).subject
        earlier = next((answer for answer in answers if answer.subject == subject), None)
        defaults = {"sent": None, "waiting": False, "obstacle": None}
        return render(
            self.request, "workbench/index.html", refusal,
            view=self, question=question, earlier=earlier, answers=answers,
            key=digest(question.text) if question and question.text is not None else "",
            concepts=self.bench.concepts(journal), last=journal.last_own(),
            curve=learning_curve(journal), **defaults | values,
        )  # fmt: skip


Viewing = Annotated[WorkbenchView, Depends()]


class Reply(BaseModel):
    key: str = ""  # A document's digest,
    word: list[str] = Field([], max_length=100)  # or else a topic's words.
    seen: int
    is_test: bool = False
    suggested: list[str] = []
    verdict: Literal["save", "none", "skip"] = "save"
    concept: list[str] = []
    new: str = ""
    relevance: Literal["low", "medium", "high"] = "medium"
    misfit: list[str] = []


@router.get("")
def workbench(view: Viewing) -> Response:
    if not any(map(str.strip, view.journal.legend.texts.values())):
        return view.show()
    try:
        question, waiting = view.next_question()
    except AskanceError as error:
        return view.show(obstacle=error)
    page = view.show(question, waiting=waiting)
    if waiting:
        page.headers["Refresh"] = "2"
    return page


@router.post("/answers")
def answer_in_workbench(view: Viewing, reply: Annotated[Reply, Form()]) -> Response:
    question = _asked(view.journal, reply)
    try:
        known = view.bench.concepts(view.journal)
        # Somebody may have renamed one since the form was shown.
        reply.concept = [c if c in known else view.journal.renamed(c) for c in reply.concept]
        concepts = _chosen(reply, known)
        misfits = [word for word in reply.word if word in reply.misfit]
        answer = question.answered(concepts, relevance=reply.relevance, misfits=misfits)
        view.journal.add(answer, reply.seen)
    except AskanceError as error:
        return view.show(question, error, sent=reply)
    return see(f"/workbench{view.query}")


@router.post("/undo")
def undo_in_workbench(view: Viewing, line: Annotated[int, Form()]) -> Response:
    try:
        view.journal.undo(line)
    except Conflict as error:
        return view.show(refusal=error)
    return see(f"/workbench{view.query}")


@router.get("/answers")
def review_answers(view: Viewing, before: Annotated[int | None, Query(ge=1)] = None) -> Response:
    answers = [answer for answer in view.journal.answers if not before or answer.line < before]
    answers.sort(key=lambda answer: -answer.line)
    following = answers[_PAGE - 1].line if answers[_PAGE:] else None
    return render(
        view.request, "workbench/answers.html", view=view, answers=answers[:_PAGE], next=following
    )


@router.get("/change")
def change_answer(view: Viewing, line: int) -> Response:
    from askance.concepts.labelling import Session

    if not (answer := next((a for a in view.journal.history if a.line == line), None)):
        raise NotFound("That answer has been undone, or its document is gone.")
    return view.show(Session.again(answer)._replace(suggested=()))


@router.get("/concepts")
def concepts_page(view: Viewing) -> Response:
    return _concepts(view)


@router.post("/concepts")
def rename_in_workbench(view: Viewing, old: Typed = "", new: Typed = "") -> Response:
    known = view.bench.concepts(view.journal)
    try:
        name = _name(new)
        if old in view.bench.fixed:
            raise AskanceError(f"A file defines {old!r}, so it keeps its name.")
        others = {label_key(each): each for each in known if each != old}
        if old in known:
            view.journal.rename(old, others.get(label_key(name), name))
        elif label_key(view.journal.renamed(old)) != label_key(name):  # Or it was sent twice.
            raise Conflict("That concept has been renamed meanwhile, or is no longer used.")
    except AskanceError as error:
        return _concepts(view, error, old, new)
    return see(f"/workbench/concepts{view.query}")


def _concepts(
    view: WorkbenchView, error: AskanceError | None = None, old: str = "", new: str = ""
) -> Response:
    uses = Counter(name for answer in view.journal.answers for name in answer.concepts or ())
    return render(
        view.request, "workbench/concepts.html", error,
        view=view, concepts=view.bench.concepts(view.journal), uses=uses, old=old, new=new,
    )  # fmt: skip


def _asked(journal: "Journal", reply: Reply) -> "Question":
    """The question that the form showed."""
    from askance.concepts.labelling import Answer, Session, digest

    text, words = None, [typed(word, "A word") for word in reply.word]
    if reply.key:
        answered = (a.text for a in journal.answers if a.text and digest(a.text) == reply.key)
        text, words = journal.legend.texts.get(reply.key) or next(answered, None), []
    if not (text or (words and all(map(journal.has_word, words)))):
        raise NotFound("What that form asked about is gone, so nothing was saved.")
    suggested = [typed(name, "A concept's name") for name in reply.suggested]
    question = Session.again(Answer(text, words, suggested))
    return question._replace(is_test=reply.is_test and text is not None)


def _chosen(reply: Reply, known: list[str]) -> list[str] | None:
    if reply.verdict != "save":
        return None if reply.verdict == "skip" else []
    spelling, names = {label_key(name): name for name in known}, []
    for written in filter(str.strip, [*reply.concept, *reply.new.replace(";", ",").split(",")]):
        if (key := label_key(written)) not in spelling:
            spelling[key] = _name(written)
        names.append(spelling[key])
    if not names:
        raise AskanceError("Choose a concept, or answer None.")
    return list(dict.fromkeys(names))


def _name(written: str) -> str:
    name, key = (
        " ".join(typed(written, "A concept's name", _LONGEST_NAME).split()),
        label_key(written),
    )
    if key in ("none", "") or key.isdecimal() or not {",", ";"}.isdisjoint(name):
        raise AskanceError(f"A concept cannot be called {name!r}.")
    return name

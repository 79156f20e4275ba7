"""From an exploration of posts to a detector: give a subject, mark its results, and download it.

The address names the subject, and examples and answers are in files, so any worker can take any
request. The library is imported on first use, since most services have no need of it.
"""

import json
import re
import shlex
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Depends, FastAPI, Form, Query, Request, Response

from askance.errors import AskanceError, Conflict, NotFound
from askance.files.atomic import replacing
from askance.files.wording import counted
from askance.server.access import Expert, settings_of
from askance.server.rendering import render, see
from askance.store.home import SIFT_ANSWERS, made_home

if TYPE_CHECKING:
    from askance.sift.choice import Choice
    from askance.sift.exploration import Exploration
    from askance.sift.marking import Marking

router = APIRouter(prefix="/sift")
_BEST, _LATEST_ANSWERS = 5, 100  # Shown.
_MOST_EXAMPLES = 100
_training = Lock()  # One at a time, which bounds the memory.


class SiftView:
    """The exploration, and the subject that the address names."""

    def __init__(
        self,
        request: Request,
        _: Expert,  # The posts may be confidential.
        about: Annotated[str, Query(max_length=200)] = "",
        topic: Annotated[list[int] | None, Query(max_length=1000)] = None,
        examples: Annotated[str, Query(pattern="^([0-9a-f]{32})?$")] = "",  # Their digest.
    ) -> None:
        if not (path := settings_of(request).exploration):
            raise NotFound("There is no exploration. The host can give one with --exploration.")
        self.request, self.path, self.about = request, path.absolute(), " ".join(about.split())
        self.found: Exploration = request.app.state.exploration
        self.examples = _saved_examples(examples) if examples else ()
        self.topics = () if self.about or examples else tuple(sorted(set(topic or ())))
        given = {"about": self.about, "examples": examples, "topic": self.topics}
        self.query = urlencode({name: value for name, value in given.items() if value}, True)
        self.title = f"topic{'s' * (len(self.topics) > 1)} {self._ids(', ')}"
        if not self.topics:
            posts = examples and f"{counted(len(self.examples), 'example')} ({examples[:6]})"
            self.title = ", ".join(filter(None, [self.about, posts]))

    @property
    def has_posts(self) -> bool:
        files, _ = self.found.source()
        return bool(files) and all(Path(f).is_file() or Path(f).is_dir() for f in files)

    @property
    def name(self) -> str:
        from askance.sift.subjects import file_name_of

        return file_name_of(self.title)

    def command(self) -> str:
        out = str(self.path.with_name(self.name))
        return shlex.join(self.found.command(self.path, out, "--topics", self._ids(",")))

    def marking(self) -> tuple["Marking", "Choice"]:
        from askance.concepts.labelling import Journal

        if not (self.about or self.examples or self.topics):
            raise AskanceError("Give a few words or posts of the subject, or tick its topics.")
        if not self.has_posts:
            raise NotFound(
                "The explored files are not on this host, so there are no posts to show."
            )
        with _training:
            marking, choice = _trained(
                self.request.app, self.about, self.examples, self.topics, self.name
            )
        return marking.over(Journal(marking.journal.path, by="page")), choice

    def results(self, refusal: AskanceError | None = None) -> Response:
        from askance.concepts.labelling import digest

        try:
            marking, choice = self.marking()
        except AskanceError as error:
            return render(self.request, "sift_results.html", error, view=self, choice=None)
        detector, answers = marking.detector(), marking.answers()

        def described(texts: list[str]) -> list[dict[str, Any]]:
            scores, words = detector.scores(texts)[:, 0], detector.words(texts)
            return [
                {
                    "field": f"{digest(text)}:{marking.journal.line_on(text)}",
                    "text": text, "post": marking.posts.get(text), "answer": answers.get(text),
                    "score": score, "words": its_words,
                }
                for text, score, its_words in zip(texts, scores, words, strict=True)
            ]  # fmt: skip

        asked = [question.text or "" for question in marking.questions()]
        return render(
            self.request, "sift_results.html", refusal, view=self, choice=choice, answers=answers,
            best=described([text for text in marking.best(_BEST) if text not in asked]),
            doubtful=described(asked), answered=described(list(answers)[::-1][:_LATEST_ANSWERS]),
            file=self.file_name(marking),
        )  # fmt: skip

    def file_name(self, marking: "Marking") -> str:
        """It changes with each answer, so that a download never has an earlier one's name."""
        line = max((answer.line for answer in marking.journal.history), default=1)
        return f"{self.name}{f'-{line}' * (line > 1)}.model"

    def _ids(self, between: str) -> str:
        return between.join(map(str, self.topics))


Viewing = Annotated[SiftView, Depends()]


@lru_cache(4)
def _trained(
    app: FastAPI, about: str, examples: tuple[str, ...], topics: tuple[int, ...], name: str
) -> tuple["Marking", "Choice"]:
    from askance.concepts.labelling import digest
    from askance.sift import Subject
    from askance.sift.inputs import open_plainly, posts_in
    from askance.sift.marking import Marking
    from askance.sift.training import train

    found: Exploration = app.state.exploration
    files, columns = found.source()
    posts = posts_in(
        files, columns.get("text", "text"), columns.get("forum", "forum"), open_plainly
    )
    choices: list[Choice] = []
    subject = Subject(about=about, examples=examples, topics=topics)
    model = train(posts, subject, exploration=found, on_choice=choices.append)
    words = about.casefold() or found.words_of(topics)
    identity = digest(repr((found.arguments, words, *examples)))
    return Marking(model, posts, _folder() / f"{name}.{identity[:12]}.answers"), choices[0]


def _folder() -> Path:
    (folder := made_home() / SIFT_ANSWERS).mkdir(mode=0o700, exist_ok=True)
    return folder


def _saved_examples(key: str) -> tuple[str, ...]:
    try:
        return tuple(json.loads((_folder() / f"{key}.examples").read_bytes()))
    except FileNotFoundError:
        raise NotFound("Those examples are no longer on this host. Give them again.") from None


async def _marks(request: Request) -> dict[str, bool]:
    """A field is named by a post's digest, and the line of the answer that the form showed."""
    form = await request.form()
    return {name: value == "right" for name, value in form.items() if value in ("right", "wrong")}


@router.get("")
def sift(view: Viewing) -> Response:
    from askance.sift.choice import Subject, choose
    from askance.sift.concentration import Unconcentrated

    found, choice, problem = view.found, None, ""
    try:
        found.words_of(view.topics)
        choice = (
            choose(found, Subject(topics=view.topics)) if view.topics and found.has_forums else None
        )
    except Unconcentrated:
        pass  # Their words will serve.
    except AskanceError as error:
        problem = str(error)
    return render(
        view.request, "sift.html", found=found, ticked=view.topics, choice=choice, problem=problem,
        command=view.topics and not problem and view.command(), query=view.query,
        has_posts=view.has_posts,
    )  # fmt: skip


@router.post("/examples")
def give_examples(_: Viewing, posts: Annotated[str, Form()] = "") -> Response:
    """They go to a file, and not into the address, where logs would keep them."""
    from askance.concepts.labelling import digest
    from askance.sift.sampling import clipped

    posts = "\n".join(posts.strip().splitlines())
    parts = re.split(r"\n\s*\n", posts)
    texts = list(dict.fromkeys(filter(None, map(clipped, parts))))
    if not 0 < len(texts) <= _MOST_EXAMPLES:
        raise AskanceError(f"Give 1 to {_MOST_EXAMPLES} posts, with an empty line between them.")
    key = digest(content := json.dumps(texts))
    with replacing(_folder() / f"{key}.examples", private=True) as draft:
        draft.write_text(content)
    return see(f"/sift/results?{urlencode({'examples': key})}")


@router.get("/results")
def sift_results(view: Viewing) -> Response:
    return view.results()


@router.post("/answers")
def mark_results(view: Viewing, marks: Annotated[dict[str, bool], Depends(_marks)]) -> Response:
    from askance.concepts.labelling import Legend

    marking, _ = view.marking()
    answers, refusal = marking.answers(), None
    texts = Legend([*marking.posts, *answers]).texts
    for field, is_right in marks.items():
        key, _, seen = field.partition(":")
        text = texts.get(key)
        if text and answers.get(text) == is_right:
            continue
        try:
            if not (text and seen.isdecimal() and len(seen) < 10):
                raise Conflict
            marking.mark(text, is_right, int(seen))
        except Conflict:
            refusal = Conflict(
                "Some posts or their answers have changed meanwhile. The rest were saved."
            )
    return view.results(refusal) if refusal else see(f"/sift/results?{view.query}")


@router.get("/detector.model")
def download_detector(view: Viewing) -> Response:
    from askance.sift import save_model

    marking, _ = view.marking()
    with TemporaryDirectory() as scratch:
        save_model(marking.detector(), path := Path(scratch) / "model")
        content = path.read_bytes()
    disposition = f"attachment; filename*=UTF-8''{quote(view.file_name(marking))}"
    return Response(content, 200, {"Content-Disposition": disposition}, "application/zip")

"""The questions of `askance sift label`: those of `concepts label`, with one concept."""

from askance.cli.concepts.dialogue import Dialogue
from askance.concepts.labelling import Answer, Question
from askance.errors import AskanceError
from askance.files.answers import answer_in
from askance.files.terminal import printable
from askance.sift.marking import Marking

_LONGEST_TITLE = 400


class MarkingDialogue(Dialogue):
    keys = "y right   n wrong   s skip   u undo   r review   m more   q stop and retrain"

    def __init__(self, marking: Marking, count: int) -> None:
        super().__init__(marking)
        self._marking, self._count = marking, count
        self._earlier = len(marking.answers())

    @property
    def _done(self) -> int:
        return len(self._marking.answers()) - self._earlier

    def _following(self) -> Question | None:
        return super()._following() if self._done < self._count else None

    def _understand(self, reply: str, question: Question) -> Answer:
        if reply.lower() in ("s", "skip"):
            return question.answered(None)
        if (
            is_right := {"right": True, "wrong": False}.get(reply.lower(), answer_in(reply))
        ) is None:
            raise AskanceError("Answer y if the post is about the subject, and n if it is not.")
        return question.answered(self._marking.concepts * is_right)

    def _show(self, question: Question) -> None:
        marking, text = self._marking, question.text or ""
        place = f"{max(self._done, 0) + 1} of {self._count}"
        self._print(f"\nIs this about {printable(marking.title)}? ({place})", "bold")
        if post := marking.posts.get(text):
            name = f"{post.source}:{post.line}" if post.id is None else post.id
            self._print(printable(f"Post {name}"), "dim", indent=2)
            if post.title and post.text and len(post.title) < _LONGEST_TITLE:
                self._print(printable(post.title), "bold", indent=2)
                text = text.removeprefix(post.title).lstrip()
        self._show_text(text)

    def _show_progress(self) -> None:
        right = sum((answers := self._marking.answers()).values())
        self._print(f"{right:,} right and {len(answers) - right:,} wrong.", "dim")

"""`askance sift label`"""

import os
from pathlib import Path
from typing import Annotated

from typer import Option

from askance.cli import options
from askance.cli.console import say
from askance.cli.printing import say_next
from askance.cli.sift import judging
from askance.cli.sift.inputs import FILES, Model, reading
from askance.errors import AskanceError
from askance.files.wording import counted


def label(
    model: Model,
    files: Annotated[list[str], FILES],
    out: Annotated[
        Path | None,
        Option(metavar="FILE", help="The retrained detector. By default, a new file beside MODEL."),
    ] = None,
    answers: Annotated[
        Path | None,
        Option(metavar="FILE", help="Where every answer is kept. By default, beside MODEL."),
    ] = None,
    count: Annotated[int, Option(min=1, metavar="N", help="How many results to mark.")] = 20,
    subject: judging.Subject = None,
    text: options.DocumentText = "text",
) -> None:
    """Mark results right or wrong, and retrain. Stop at any time, and go on later."""
    from askance.cli.sift.dialogue import MarkingDialogue
    from askance.sift import load_model, save_model
    from askance.sift.marking import Marking, answers_path
    from askance.sift.storage import unused_path

    if "-" in files:
        raise AskanceError("Your answers come from standard input, so the posts need a file.")
    detector = load_model(model)
    answers = answers or answers_path(model, detector, subject)
    if out and out.resolve() in {answers.resolve(), *(Path(name).resolve() for name in files)}:
        raise AskanceError(f"--out would replace {out} with a detector. Name another file.")
    for path in (answers, out or model):  # Now, and not after twenty answers.
        if not os.access(path.absolute().parent, os.W_OK):
            raise AskanceError(
                f"Cannot write in {path.parent}. Name --answers and --out elsewhere."
            )
    with reading("Reading", files, text, "forum") as posts:
        marking = Marking(detector, posts, answers, subject)
    MarkingDialogue(marking, count).run()
    if not (marked := marking.answers()):
        say("There are no answers, so no detector was saved.")
        return
    save_model(marking.detector(), out := out or unused_path(model))
    say(f"Saved {out}, retrained on {counted(len(marked), 'answer')}. They are kept in {answers}.")
    say_next("sift", "run", str(out), *files, *["--text", text] * (text != "text"), "--best", "20")

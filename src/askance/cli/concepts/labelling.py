"""`askance concepts label`"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from askance.cli import options
from askance.cli.concepts import arguments
from askance.cli.console import ProgressBar, say
from askance.cli.printing import say_next
from askance.errors import AskanceError
from askance.files.wording import counted


def label(
    table: options.Documents,
    answers: Annotated[Path, Option(metavar="FILE", help="Where every answer is kept.")],
    concept: arguments.Seeds = None,
    concepts: arguments.Files = None,
    label: arguments.Label = None,
    document_order: Annotated[
        Literal["uncertainty", "random", "entropy", "specificity"],
        Option(help="Which documents to ask about first."),
    ] = "uncertainty",
    topic_order: Annotated[
        Literal["mass", "entropy", "coherence", "none"],
        Option(help="Which topics to ask about first."),
    ] = "mass",
    text: options.DocumentText = "text",
    seed: options.Seed = 0,
) -> None:
    """Answer questions about documents and topics. Stop at any time, and go on later."""
    from askance.cli.concepts.dialogue import Dialogue
    from askance.concepts.labelling import Journal, Legend, Session
    from askance.concepts.labelling.inputs import answers_at, read_lexicons

    if table == "-":
        raise AskanceError("Your answers come from standard input, so the documents need a file.")
    lexicons = read_lexicons(concepts, concept)
    texts, labels = arguments.read_labelled(table, text, label, lexicons)
    journal = Journal(answers_at(answers), Legend(texts))
    with ProgressBar("Finding topics"):
        session = Session(
            texts, journal, lexicons, labels,
            documents=document_order, topics=None if topic_order == "none" else topic_order,
            seed=seed,
        )  # fmt: skip
    Dialogue(session).run()
    if any(answer.concepts for answer in journal.answers):
        command = ["concepts", "fit", table, "--answers", str(answers)]
        command += [part for each in concept or () for part in ("--concept", each)]
        command += [part for each in concepts or () for part in ("--concepts", str(each))]
        command += ["--label", label] if label else []
        command += ["--text", text] * (text != "text")
        say(f"Saved {counted(len(journal.answers), 'answer')} in {answers}.")
        say_next(*command, "--out", "concepts.model")

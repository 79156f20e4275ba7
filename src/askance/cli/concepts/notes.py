"""`askance concepts notes`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from askance.cli import options
from askance.cli.console import say
from askance.cli.printing import say_next
from askance.errors import AskanceError
from askance.files.output import open_writer
from askance.files.wording import counted


def notes(
    out: Annotated[Path, Option(metavar="FILE", help="Where to write them, as .jsonl.")],
    unlabelled: Annotated[
        bool, Option("--unlabelled", help="Add every other public note, without a label.")
    ] = False,
    database: options.Database = None,
) -> None:
    """Export the notes whose concepts their writers confirmed, as labels for `fit`."""
    from askance.community.labels import labelled_notes
    from askance.concepts.labelling.journal import holds_answers
    from askance.store.home import NOTE_ANSWERS, home

    if out.suffix.lower() != ".jsonl":
        raise AskanceError(f"Cannot write {out}. End its name with .jsonl.")
    if holds_answers(out):
        raise AskanceError(f"--out would overwrite the answers in {out}. Name another file.")
    written = labelled = 0
    with (
        options.open_database(database) as opened,
        opened.session() as db,
        open_writer(out, "jsonl", (), private=True) as writer,
    ):
        for note in labelled_notes(db, unlabelled=unlabelled):
            writer.write([note._asdict()])
            written, labelled = written + 1, labelled + (note.concepts is not None)
        if not written:
            raise AskanceError(
                "There are no public notes."
                if unlabelled
                else "No public note has concepts confirmed by an established member yet."
            )
    say(f"Wrote {counted(written, 'note')} to {out}, {labelled:,} of them labelled.")
    answers = ["--answers", NOTE_ANSWERS] if (home() / NOTE_ANSWERS).exists() else []
    say_next("concepts", "fit", out, *answers, "--claims", "--out", "notes.model")

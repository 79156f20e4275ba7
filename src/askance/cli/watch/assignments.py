"""`askance watch train`, on the documents of one assignment"""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from askance.cli.console import ProgressBar, say, warnings

if TYPE_CHECKING:
    from askance.watch.documents import AssignmentModel
    from askance.watch.documents.examples import Example
    from askance.watch.knowledge import FrameReader

Examples = Annotated[
    str, Argument(metavar="TABLE", help="Documents: a table with `text`, or a folder of files.")
]
OnTopic = Annotated[
    str | None, Option(metavar="COLUMN", help="Says yes or no: is it within the assignment?")
]
OffTopic = Annotated[
    str | None, Option(metavar="FOLDER", help="Off-topic documents: a second folder or table.")
]
AllOnTopic = Annotated[
    bool, Option("--all-on-topic", help="Every row is on-topic, whatever other columns say.")
]
Areas = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="The assignment's area, or `any`. By default, it is learned."),
]


def examples_in(
    source: str, text: str, on_topic: str | None, off_topic: str | None, all_on_topic: bool = False
) -> list["Example"]:
    from askance.watch.documents.examples import read_examples

    with warnings() as warn, ProgressBar("Reading"):
        return read_examples(
            source, warn, on_topic=on_topic, off_topic=off_topic, text=text, all_on=all_on_topic
        )


def train_on_examples(
    examples: list["Example"], reader: "FrameReader", areas: list[str] | None
) -> "AssignmentModel":
    from askance.watch.documents import AssignmentModel

    _, texts, on_topic = zip(*examples, strict=True)
    with ProgressBar("Training"):
        model = AssignmentModel(reader, areas=areas or None).fit(texts, on_topic)
    on = sum(on_topic)
    say(f"Learned an assignment from {on:,} on-topic and {len(texts) - on:,} off-topic documents.")
    say(f"Topic: {', '.join(model.keywords_)}.")
    say(f"Area: {', '.join(model.area_.areas) or 'any'}. If that is wrong, set it with --area.")
    return model

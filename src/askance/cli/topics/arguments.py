"""Arguments that the topic commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

if TYPE_CHECKING:
    from askance.topics import TextRules

Model = Annotated[Path, Argument(metavar="MODEL", help="From `askance topics fit`.")]
Copy = Annotated[
    Path | None, Option(metavar="MODEL", help="Save here, and leave the model as it was.")
]
Topic = Annotated[str, Argument(metavar="TOPIC", help="A topic's id or name.")]


def text_rules(
    language: Annotated[
        str, Option(metavar="NAME", help="The language of stems and stop words, or none.")
    ] = "english",
    stop_words: Annotated[
        Path | None, Option(metavar="FILE", help="Words to drop, in place of the built-in ones.")
    ] = None,
    phrases: Annotated[bool, Option("--phrases", help="Join pairs such as New York.")] = False,
    min_documents: Annotated[
        int | None, Option(min=1, metavar="N", help="Drop words in fewer documents.")
    ] = None,
    max_share: Annotated[
        float, Option(min=0, max=1, metavar="SHARE", help="Drop words in more of the documents.")
    ] = 1.0,
) -> "TextRules":
    from askance.topics import TextRules

    return TextRules(
        None if language.lower() == "none" else language.lower(),
        _read_words(stop_words) if stop_words else None,
        phrases,
        min_documents,
        max_share,
    )


def _read_words(path: Path) -> list[str]:
    from askance.files.tables import open_table

    with open_table(path, plain="stop_words", prose=True) as table:
        # Words side by side on the first line can pass for a header.
        return table.columns + [str(cell) for row in table for cell in row.cells.values()]

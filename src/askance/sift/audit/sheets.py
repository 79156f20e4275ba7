"""The sheet that people fill in, and the key that they do not see."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

from askance.errors import AskanceError
from askance.files.answers import answer_in
from askance.files.atomic import writing
from askance.files.output import csv_file, open_writer
from askance.files.posts import Post
from askance.files.rows import Row, column_name
from askance.files.tables import Table, open_table
from askance.files.values import is_missing
from askance.sift.audit.sample import Item

Labels = dict[str, dict[str, bool]]
"""For each labeller, the answer to each item."""

_COLUMNS = ["item", "relevant", "title", "text", "notes"]
_ANSWER_COLUMN = re.compile(r"(?:^|[\W_])(?:relevant|label|answer)(?:$|[\W_\d])")
_REMARK_COLUMN = re.compile("note|comment|reason|why")
_WHO = ("labeller", "labeler", "annotator")
_UNSURE = {"unsure", "not_sure", "maybe", "skip", "unclear", "idk", "don't_know", "??", "???"}


def key_path(sheet: Path) -> Path:
    return sheet.with_suffix(".key.jsonl")


def refuse_existing(sheet: Path) -> None:
    if sheet.suffix.lower() != ".csv":
        raise AskanceError(f"The sheet is CSV: end the name {sheet} with .csv.")
    for path in sheet, key_path(sheet):
        if os.path.lexists(path):
            raise AskanceError(
                f"{path} exists, and someone's labels may depend on it. Name another sheet."
            )


def write_sheet(sheet: Path, sample: Sequence[tuple[Item, Post]]) -> None:
    """Write the sheet and, beside it, the key. Neither ever replaces a file."""
    refuse_existing(sheet)
    rows = ({"item": item.item, "title": post.title, "text": post.text} for item, post in sample)
    content = csv_file(_COLUMNS, rows)
    with writing(sheet), sheet.open("xb") as file:
        try:
            file.write(content)
            file.flush()
            with open_writer(key_path(sheet), "jsonl", Item._fields) as writer:
                writer.write(item._asdict() for item, _ in sample)
        except BaseException:
            sheet.unlink()  # It is ours, and of no use without its key.
            raise


def read_key(path: str | Path) -> list[Item]:
    items = []
    with open_table(path, expect=Item._fields) as table:
        for row in table:
            try:
                cells = row.cells
                match, posts = answer_in(cells["match"]), int(cells["stratum_posts"])
                if row.error or match is None:
                    raise ValueError
                side = str(cells.get("side", ""))
                items.append(Item(str(cells["item"]), str(cells["forum"]), match, posts, side))
            except (KeyError, TypeError, ValueError):
                raise AskanceError(
                    f"{path}, {row.place} is not a row of a key. "
                    "Give --key the .key.jsonl file that was written beside the sheet."
                ) from None
    drawn = Counter((item.forum, item.match) for item in items)
    repeated = len({item.item for item in items}) < len(items)
    if repeated or any(drawn[item.forum, item.match] > item.stratum_posts for item in items):
        raise AskanceError(f"{path} has been changed: its rows do not add up.")
    return items


def read_labels(
    sheets: Sequence[str | Path],
    items: Collection[Item],
    warn: Callable[[str], None],
    columns: Sequence[str] = (),
) -> Labels:
    """A labeller is a sheet, one of its columns of answers, or a name under `labeller`."""
    labels: Labels = defaultdict(dict)
    known = {item.item for item in items}
    for sheet in {Path(sheet).resolve(): sheet for sheet in sheets}.values():
        with open_table(sheet, expect=[*_COLUMNS, *columns]) as table:
            answers = list(_answers(table, known, warn, columns))
        if not answers:
            warn(f"{sheet} holds no labels.")
        for who, item, answer, place in answers:
            if labels[who].setdefault(item, answer) != answer:
                raise AskanceError(
                    f"{sheet}, {place}: the item {item} is labelled both yes and no. "
                    "Keep one, or say who gave each in a column named `labeller`."
                )
    if not labels:
        raise AskanceError("No post is labelled. Put yes or no in the column `relevant`.")
    return dict(labels)


def _answers(
    table: Table, known: Collection[str], warn: Callable[[str], None], named: Sequence[str]
) -> Iterator[tuple[str, str, bool, str]]:
    table.require("item")
    columns = [table.require(name) for name in named] or [
        name
        for name in table.columns
        if _ANSWER_COLUMN.search(name) and not _REMARK_COLUMN.search(name)
    ]
    unread = [name for name in table.columns if name not in (*columns, *_COLUMNS, *_WHO)]
    for row in table:
        if row.error:
            raise AskanceError(f"{table.name}, {row.place}: {row.error}. Mend it, or delete it.")
        item = str(row.cells.get("item", "")).casefold()
        if item not in known:
            _check_stray(table, row, columns, warn)
            continue
        for name in list(unread):
            if not named and answer_in(row.cells.get(name)) is not None:
                unread.remove(name)
                warn(f"{table.name}: the column {name!r} is not read. --label can name it.")
        person = next((str(row.cells[name]) for name in _WHO if name in row.cells), "")
        for column in columns:
            cell = row.cells.get(column)
            if is_missing(cell) or column_name(str(cell)) in _UNSURE:
                continue
            if (answer := answer_in(cell)) is None:
                raise AskanceError(
                    f"{table.name}, {row.place}: {str(cell)[:40]!r} under {column!r} is "
                    "neither yes nor no. Write one of those, or leave it blank."
                )
            who = [person.casefold() or table.name, *([column] if len(columns) > 1 else [])]
            yield ": ".join(who), item, answer, row.place


def _check_stray(
    table: Table, row: Row, columns: Sequence[str], warn: Callable[[str], None]
) -> None:
    """A row of totals or remarks may be passed over, but not a labelled post."""
    item = str(row.cells.get("item", ""))
    labelled = any(answer_in(row.cells.get(column)) is not None for column in columns)
    is_post = "text" in row.cells or "title" in row.cells or len(item) == len("bcdfghj")
    if labelled and is_post:
        raise AskanceError(
            f"{table.name}, {row.place}: the item {item[:40]!r} is not in the key. "
            "Is this the key that was drawn with this sheet?"
        )
    warn(f"{table.name}, {row.place} is passed over: it is no item of the key.")

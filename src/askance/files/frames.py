"""A pandas frame as a table."""

import io
from collections.abc import Iterator
from typing import Any

from askance.files.rows import Contents, Row, column_names, typed_cells
from askance.files.streams import Peeked
from askance.files.tables import Table


def table_of(frame: Any) -> Table:
    """Without a column `id`, a row goes by its label in the frame's index."""
    columns = column_names(frame.columns)

    def rows() -> Iterator[Row]:
        present = frame.astype(object).where(frame.notna(), None)
        for line, (label, *cells) in enumerate(present.itertuples(name=None), 1):
            plain = (cell.tolist() if hasattr(cell, "tolist") else cell for cell in cells)
            yield Row(line, typed_cells([("id", label), *zip(columns, plain, strict=True)]))

    contents = Contents(columns, rows(), keeps_empty_rows=True)
    return Table("The frame", contents, Peeked(io.BytesIO()), 0, None)

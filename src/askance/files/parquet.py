"""Parquet files."""

import os
from collections.abc import Iterator
from typing import IO, Any

from askance.errors import AskanceError, missing_extra
from askance.files.rows import Contents, Row, column_names, typed_cells

try:
    import pyarrow
    import pyarrow.parquet
except ImportError:
    raise missing_extra("Parquet", "parquet") from None

# One long text, repeated, packs into almost nothing.
MOST_EXPANSION, ALWAYS_UNPACKED = 1000, 128 << 20
_BATCH_BYTES = 256 << 20
_DAMAGE = (pyarrow.ArrowException, OSError, ValueError, OverflowError)
_TOO_LARGE = f"it unpacks to over {MOST_EXPANSION:,} times its size. Save it as CSV."


def read_parquet(file: IO[bytes]) -> Contents:
    allowed = max(ALWAYS_UNPACKED, MOST_EXPANSION * file.seek(0, os.SEEK_END))
    try:
        parquet = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        columns = column_names(parquet.schema_arrow.names)
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        sizes = [sum(_size(group.column(n)) for n in range(group.num_columns)) for group in groups]
    except _DAMAGE as error:
        raise AskanceError("this Parquet file is damaged or cut off.") from error
    if sum(sizes) > allowed:
        raise AskanceError(_TOO_LARGE)
    # No row is larger than its group, so even a batch of repeats fits in memory.
    batch_size = min(max(_BATCH_BYTES // max([1, *sizes]), 8), 1024)
    rows = _rows(parquet.iter_batches(batch_size, use_threads=False), columns, allowed)
    return Contents(columns, rows, length=parquet.metadata.num_rows, keeps_empty_rows=True)


def _size(chunk: Any) -> int:
    """A run of equal values takes no room until it is read."""
    return int(chunk.total_uncompressed_size + 8 * chunk.num_values)


def _rows(batches: Iterator[Any], columns: list[str], allowed: int) -> Iterator[Row]:
    number = 0
    try:
        for batch in batches:
            if (allowed := allowed - batch.get_total_buffer_size()) < 0:
                raise AskanceError(_TOO_LARGE)
            for values in zip(*map(_values, batch.columns), strict=True):
                number += 1
                yield Row(number, typed_cells(zip(columns, values, strict=True)))
    except _DAMAGE as error:
        raise AskanceError(f"this Parquet file is damaged after row {number}: {error}") from error


def _values(column: Any) -> Any:
    if pyarrow.types.is_timestamp(column.type):
        # Python's datetime cannot hold the nanoseconds that pandas writes.
        column = column.cast(pyarrow.timestamp("us", column.type.tz), safe=False)
    elif pyarrow.types.is_binary(column.type):
        return [(value or b"").decode(errors="replace") for value in column.to_pylist()]
    return column.to_pylist()

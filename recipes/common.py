"""Reading the folder of data."""

from pathlib import Path
from typing import Any

from askance.files.tables import open_table


def rows_of(data: Path, name: str) -> list[dict[str, Any]]:
    [path] = [*data.glob(f"*/{name}.*")] or [data / name]
    with open_table(path, expect=["domain"]) as table:
        return [row.cells for row in table]

"""Reading the folder of data."""

from pathlib import Path
from typing import Any

from askance.files.tables import open_table
from askance.sites.address.index import POPULARITY_LISTS, listed_sites
from askance.sites.address.ownership import Ownership


def rows_of(data: Path, name: str) -> list[dict[str, Any]]:
    [path] = [*data.glob(f"*/{name}.*")] or [data / name]
    with open_table(path, expect=["domain"]) as table:
        return [row.cells for row in table]


def popular_sites(ownership: Ownership) -> list[str]:
    return sorted({site for name in POPULARITY_LISTS for site in listed_sites(name, ownership)})

import pytest

from askance.files.tables import open_table


@pytest.fixture
def opened(tmp_path):
    def opened(data, **options):
        path = tmp_path / "misnamed.csv.gz"
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return open_table(path, **options)

    return opened


@pytest.fixture
def rows(opened):
    def rows(data, **options):
        with opened(data, **options) as table:
            return list(table)

    return rows


@pytest.fixture
def cells(rows):
    return lambda data, **options: [row.error or row.cells for row in rows(data, **options)]

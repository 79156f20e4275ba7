"""Every message in these tests is made up."""

import pytest

from tests.newcomer import fresh_start


@pytest.fixture(autouse=True)
def desk(knowledge, tmp_path):
    with fresh_start(tmp_path):
        yield

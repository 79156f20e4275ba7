import pytest

from askance.sites import Checker


@pytest.fixture
def checker(knowledge):
    return Checker("offline")


@pytest.fixture
def check(checker):
    return lambda made: checker.check_message(made if isinstance(made, str) else bytes(made))

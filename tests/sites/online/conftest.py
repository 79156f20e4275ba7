import time
from types import SimpleNamespace

import pytest

from askance.sites.address import Address
from askance.sites.sources.registry import Resources, load
from tests.sites.online.servers import Internet


@pytest.fixture
def internet(tmp_path, monkeypatch):
    monkeypatch.setenv("ASKANCE_HOME", str(tmp_path))
    with Internet() as servers:
        servers.add_site("kettles.com")
        servers.add_site("kettles.it")
        yield servers


@pytest.fixture
def source(internet, knowledge):
    """Builds a source afresh, so that, as between processes, only the cache file is shared."""

    def build(name, deadline=5.0, network=internet.network, knowledge=knowledge, **options):
        return load(name, Resources(knowledge, deadline, network, **options))

    return build


@pytest.fixture
def ask(source):
    def ask(name, address="kettles.com", **options):
        address = Address(address, address) if isinstance(address, str) else address
        (answer,) = source(name, **options).ask([address])
        return answer

    return ask


@pytest.fixture
def later(monkeypatch):
    """Moves the cache's clock to so many seconds from now."""

    def move(seconds):
        clock = SimpleNamespace(time=lambda: time.time() + seconds, monotonic=time.monotonic)
        monkeypatch.setattr("askance.store.cache.time", clock)

    return move

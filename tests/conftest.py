import os
import shutil
from importlib import import_module
from pathlib import Path

import pytest

_GUARD = Path(__file__).parent / "loopback"
_NO_DATA = "set ASKANCE_DATA to the folder of real data"


@pytest.fixture(scope="session", autouse=True)
def escapes(tmp_path_factory):
    """The file of hosts beyond loopback that this process, or any that it started, was refused."""
    path = tmp_path_factory.mktemp("guard") / "escapes"
    os.environ["TEST_ESCAPES"] = str(path)
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(_GUARD), os.getenv("PYTHONPATH")]))
    import_module("tests.loopback.sitecustomize")
    return path


@pytest.fixture(autouse=True)
def loopback_only(escapes):
    """Sources turn errors into failed answers, so a refused connection must fail the test here."""
    escapes.write_text("")
    yield
    assert not escapes.read_text()


@pytest.fixture(scope="session", autouse=True)
def askance_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("home")
        patch.setenv("ASKANCE_HOME", str(folder))
        yield folder


@pytest.fixture(scope="session")
def real_data():
    """The folder of real sites and comments. Recorded replies lie in ../services/samples."""
    if not os.environ.get("ASKANCE_DATA"):
        pytest.skip(_NO_DATA)
    return Path(os.environ["ASKANCE_DATA"])


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")  # A worker has none.
    skipped = reporter.stats.get("skipped", []) if reporter else []
    if os.environ.get("ASKANCE_NO_SKIPS") and any(_NO_DATA not in str(s.longrepr) for s in skipped):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def knowledge(askance_home):
    from askance.sites.address.knowledge import Knowledge

    return Knowledge()


@pytest.fixture(scope="session")
def new_postgresql():
    from tests import postgres

    if not postgres.programs():
        pytest.skip("install the PostgreSQL server")
    with postgres.cluster() as new_database:
        yield new_database


@pytest.fixture(scope="session")
def opensearch_url():
    from tests import opensearch

    if not opensearch.prefix():
        pytest.skip("set ASKANCE_OPENSEARCH to a conda prefix that holds OpenSearch")
    with opensearch.server() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """An empty database of each kind. `sqlite_only` narrows a test or a module to the first."""
    if request.param == "sqlite":
        return str(tmp_path / "askance.db")
    return request.getfixturevalue("new_postgresql")()


@pytest.fixture
def database(database_url):
    from askance.store.database import Database

    opened = Database(database_url)
    yield opened
    opened.close()


@pytest.fixture
def db(database):
    with database.transaction() as session:
        yield session


@pytest.fixture(scope="session")
def chromium():
    """The path of a real browser."""
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("install Chromium")
    return path


@pytest.fixture(scope="session")
def dask_cluster(tmp_path_factory):
    """Call its `staff` first, since another test may have killed a worker."""
    from tests.clusters import running_cluster

    with running_cluster(tmp_path_factory.mktemp("cluster"), workers=2) as cluster:
        yield cluster

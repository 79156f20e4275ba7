import pytest


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("ASKANCE_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("ASKANCE_WATCH_KEY", raising=False)
    return tmp_path / "home"

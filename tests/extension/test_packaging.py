import json
import re
from pathlib import Path
from zipfile import ZipFile

import pytest
from typer.testing import CliRunner

from askance.cli import app
from askance.errors import AskanceError
from askance.extension import package


def test_one_command_packages_for_both_browsers(tmp_path):
    arguments = ["extension", "--out", str(tmp_path), "--server", "https://Askance.example/"]
    for _ in range(2):
        assert CliRunner().invoke(app, arguments).exit_code == 0
    manual = (Path(__file__).parents[2] / "docs/smartnotes/extension.md").read_text("utf-8")
    for browser, background in [("chrome", "service_worker"), ("firefox", "scripts")]:
        with ZipFile(tmp_path / f"askance-{browser}.zip") as archive:
            manifest = json.loads(archive.read("manifest.json"))
            assert b'"https://askance.example"' in archive.read("defaults.js")
        assert background in manifest["background"]
        assert not {"host_permissions", "content_scripts"} & manifest.keys()
        explained = re.findall(r"(?m)^\| `(\w+)` \| To ", manual)
        assert manifest["permissions"] == sorted(explained)


@pytest.mark.parametrize(
    "server", ["", "a.example", "ftp://a.example", "http://me:pw@a.example", "http://a.example/b"]
)
def test_a_bad_server_is_refused(tmp_path, server):
    with pytest.raises(AskanceError, match="address alone"):
        package(tmp_path, server)
    assert not any(tmp_path.iterdir())


def test_other_files_are_not_overwritten(tmp_path):
    (tmp_path / "askance-firefox").mkdir()
    (tmp_path / "askance-firefox" / "manifest.json").write_text("mine")
    with pytest.raises(AskanceError, match="other files"):
        package(tmp_path)

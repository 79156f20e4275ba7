import shutil

import pyarrow.parquet
from typer.testing import CliRunner

from askance.cli import app

_CONCEPT = """
[concepts.teapot]
label = "sent a teapot"
weight = 2.0
phrases = "teapot"
"""


def test_a_check_on_a_cluster_is_the_users_own(
    askance, askance_home, dask_cluster, tmp_path, monkeypatch
):
    dask_cluster.staff(2)
    with dask_cluster.client() as client:
        [theirs] = set(client.run(eval, "__import__('os').environ['ASKANCE_HOME']").values())
    for home in (tmp_path / "home", theirs):  # Which saves building the index twice more.
        shutil.copytree(askance_home / "knowledge", f"{home}/knowledge", dirs_exist_ok=True)
    env = {"ASKANCE_HOME": str(tmp_path / "home")}
    names = [f"shop{number}.example" for number in range(3000)]
    files = {
        "bad.txt": "shop1.example\nshop2.example\n",
        "theirs.txt": "shop5.example\n",
        "sites.csv": "id,domain,created\n7,not a site,\n"
        + "".join(f"{n},{name},{'2020-01-01' * (n % 2)}\n" for n, name in enumerate(names)),
        "comments.csv": "domain,text\nshop3.example,They sent a teapot and took my money.\n",
        "mine.toml": _CONCEPT,
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    monkeypatch.chdir(tmp_path)
    for arguments, whose in [
        ("lists add ours bad.txt", env),
        ("lists allow shop2.example --reason Ours.", env),
        ("lists add theirs theirs.txt", {"ASKANCE_HOME": theirs}),
        ("sources disable dns", env),
    ]:  # In this process, which saves starting four.
        assert CliRunner().invoke(app, arguments, env=whose, catch_exceptions=False).exit_code == 0
    command = ["check", "google.com", "--input", "sites.csv", "--offline", "--without", "tranco"]
    command += ["--comments", "comments.csv", "--concepts", "mine.toml", "--as-of", "2099-01-01"]

    local = askance(*command, "--json", env=env)
    remote = askance(*command, "--json", "--cluster", dask_cluster.address, env=env)
    assert remote.stdout == local.stdout
    _, damaged, _, listed, allowed, discussed, _, unlisted, *_ = remote.lines
    assert "error" in damaged and "listings" in listed["facts"] and "allowed" in allowed["facts"]
    assert "teapot" in [concept["id"] for concept in discussed["concepts"]]
    assert "listings" not in unlisted["facts"] and "dns" not in unlisted["sources"]

    askance(*command, "--out", "a.parquet", "--cluster", dask_cluster.address, env=env)
    sites = pyarrow.parquet.read_table(tmp_path / "a.parquet")["site"].to_pylist()
    assert sites == [line.get("site") for line in local.lines]


def test_a_cluster_looks_nothing_up(askance):
    done = askance("check", "a.example", "--cluster", "tcp://127.0.0.1:1", status=2)
    assert "needs --offline" in done.stderr

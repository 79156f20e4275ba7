import csv
import io
import subprocess
import sys
import time

from tests.serving import sqlite_only

TABLE = 'id,url,created\n=1+1,paypa1.example,\n2,a.example,2001-02-03\n3,"@SUM(1)\0",\n4,,\n'


def upload(client, headers, text, **fields):
    files = {"file": ("sites.csv", text.encode())}
    return client.post("/lists", headers=headers, files=files, data=fields, follow_redirects=False)


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def finished(client, headers, text, **fields):
    path = upload(client, headers, text, **fields).headers["location"]
    deadline = time.monotonic() + 60
    while (state := client.get(f"{path}/progress", headers=headers).json())["checked"] < state[
        "rows"
    ]:
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return path


def test_the_download_is_what_the_command_line_writes(client, browsing, tmp_path):
    (tmp_path / "sites.csv").write_text(TABLE)
    command = ["-m", "askance", "check", "--offline", "--input", "sites.csv", "--out", "out.csv"]
    subprocess.run([sys.executable, *command, "--keep", "created"], cwd=tmp_path, check=True)
    ann = browsing("ann")
    path = finished(client, ann, TABLE)
    download = client.get(f"{path}/results.csv", headers=ann).content
    assert rows_of(download) == rows_of((tmp_path / "out.csv").read_bytes())
    assert b"\n'=1+1," in download
    assert "Passed over: created" in client.get(path, headers=ann).text
    assert b"low-risk" not in download


def test_a_column_is_a_fact_only_if_it_is_named(client, browsing):
    ann = browsing("ann")
    path = finished(client, ann, TABLE, facts="Created")
    assert "taken as facts about each site: created" in client.get(path, headers=ann).text
    assert b"low-risk" in client.get(f"{path}/results.csv", headers=ann).content
    assert "no column named" in upload(client, ann, TABLE, facts="employees").text


def test_a_list_is_its_owners_alone(client, browsing):
    ann, admin = browsing("ann"), browsing("root", "admin")
    path = finished(client, ann, "a.example")
    for ending in ("", "/progress", "/results.csv"):
        assert client.get(path + ending, headers=admin).status_code == 404
    assert client.post(f"{path}/delete", headers=admin).status_code == 404
    assert "sites.csv" not in client.get("/lists", headers=admin).text
    assert "sites.csv" in client.get("/lists", headers=ann).text
    client.post(f"{path}/delete", headers=ann)
    assert client.get(path, headers=ann).status_code == 404


def test_a_refused_upload_comes_back(client, browsing):
    ann = browsing("ann")
    reply = upload(client, ann, "a,b\n1,2\n", column="shop")
    assert reply.status_code == 422
    assert "no column named" in reply.text and 'value="shop"' in reply.text
    assert "Choose a file" in client.post("/lists", headers=ann).text


@sqlite_only
def test_a_row_or_a_message_may_hold_only_so_many_links(client, browsing):
    ann, links = browsing("ann"), " ".join(f"shop{n}.example" for n in range(31))
    assert "the limit is 30" in client.post("/search", data={"text": links}).text
    assert "over 30 links" in client.get(finished(client, ann, f"url\n{links}"), headers=ann).text


def test_a_list_does_not_wait_for_its_checker_to_look(start, browsing, monkeypatch):
    monkeypatch.setattr("askance.community.background._IDLE_SECONDS", 3600)
    client, ann = start(), browsing("ann")
    for _ in range(2):
        assert "Finished 4 rows" in client.get(finished(client, ann, TABLE), headers=ann).text

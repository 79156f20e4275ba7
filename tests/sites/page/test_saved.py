"""Pages that are handed in, all of them made up."""

import json
import quopri
from dataclasses import asdict
from io import BytesIO

import pytest

import askance
from askance.errors import AskanceError
from askance.sites import Answer, Checker, Reach, Status
from askance.sites.jobs import Inputs, open_run
from askance.sites.page.saved import saved_page

pytestmark = pytest.mark.usefixtures("knowledge")
KIT = "<title>PayPal: Log in</title><form><input type=password></form><!-- marker -->"


def test_every_way_in_reads_the_page_and_shows_none_of_it(tmp_path):
    site, page, table = "kettles.example", tmp_path / "page.html", tmp_path / "pages.jsonl"
    page.write_text(KIT, "utf-16")
    table.write_text(json.dumps({"url": site, "html": KIT}))
    with open_run(Inputs([site], page=str(page)), "offline") as run:
        [[from_file]] = run.batches
    [from_table] = askance.check_table(table, "offline", facts=["html"])
    assert from_file == from_table == askance.check(site, "offline", html=KIT.encode())
    assert (from_file.verdict, from_file.sources["page"]) == ("suspicious", "found")
    assert "page" not in from_file.unchecked and "marker" not in repr(asdict(from_file))


def test_a_saved_page_is_not_fetched_too():
    class Fetcher:
        name, reach, asked = "page", Reach.NOBODY, ()

        def ask(self, addresses):
            self.asked += tuple(address.host for address in addresses)
            return [Answer(Status.FOUND)] * len(addresses)

    checker = Checker("offline", sources=[fetcher := Fetcher()])
    checker.check("saved.example", html=KIT)
    checker.check("other.example")
    assert fetcher.asked == ("other.example",)


def test_a_page_goes_with_one_address():
    with pytest.raises(AskanceError, match="one site"):
        Inputs(["a.example", "b.example"], page="page.html")
    with pytest.raises(AskanceError, match="one address"):
        Checker("offline").check("See https://a.example and https://b.example", html=KIT)


def test_files_as_browsers_save_them():
    head = b'From: <Saved>\r\nContent-Type: multipart/related; boundary="b"\r\n\r\n--b\r\n'
    head += b"Content-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n"
    assert saved_page(BytesIO(head + quopri.encodestring(KIT.encode()) + b"\r\n--b--"), "a") == KIT
    with pytest.raises(AskanceError, match="not a web page"):
        saved_page(BytesIO(b"%PDF-1.7"), "a")


def test_an_archive_that_is_nested_too_deeply_is_refused():
    levels = (
        b"Content-Type: multipart/related; boundary=%d\n\n--%d\n" % (n, n) for n in range(999)
    )
    with pytest.raises(AskanceError, match=r"Cannot read a\.mhtml: .* nested"):
        saved_page(BytesIO(b"MIME-Version: 1.0\n" + b"".join(levels)), "a.mhtml")

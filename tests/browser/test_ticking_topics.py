"""The page of `askance serve --exploration`."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from askance import sift
from askance.store.database import Database
from tests.browser.usable import assert_usable
from tests.serving import served
from tests.sift.planted_forums import planted


@pytest.fixture(scope="module")
def service(tmp_path_factory, knowledge):
    folder, found = tmp_path_factory.mktemp("sift"), sift.explore(planted())
    rows = [f"{post.forum},{post.text}" for post in planted()]
    (folder / "posts.csv").write_text("\n".join(["forum,text", *rows]))
    found.arguments = [str(folder / "posts.csv")]
    sift.save_exploration(found, folder / "saved")
    path = str(folder / "askance.db")
    with (
        closing(Database(path)) as database,
        served(path, "--exploration", folder / "saved") as process,
    ):
        process.database = database
        process.topics = sift.choose(found, sift.Subject(about="malware exploit")).topics
        yield process


@pytest.mark.parametrize("scripts", [True, False])
def test_ticking_topics_shows_the_forums_and_the_command(visit, service, scripts):
    page = visit("/", "expert", java_script_enabled=scripts)
    page.get_by_role("link", name="Sift").click()
    page.wait_for_load_state()
    for id in service.topics:
        page.check(f"[name=topic][value='{id}']")
    if not scripts:
        page.get_by_role("button", name="Show the forums").click()
    expect(page.locator("pre")).to_contain_text(f"--topics {','.join(map(str, service.topics))} ")
    expect(page.get_by_role("status")).to_contain_text("3 in, 1 mixed and 5 out")
    expect(page.locator(".mixed")).to_contain_text("technology")
    if scripts:
        assert_usable(page)


def test_marking_results_ends_with_a_detector(visit, service):
    page = visit("/sift", "expert")
    page.get_by_label("two or three of its words").fill("malware exploit")
    page.get_by_role("button", name="Find posts", exact=True).click()
    page.get_by_label("Wrong").first.check()
    page.get_by_label("Right").last.check()
    page.get_by_role("button", name="Save and retrain").click()
    expect(page.get_by_role("status")).to_contain_text("Retrained on 2 answers")
    assert_usable(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the detector").click()
    expect(page.locator("pre")).to_contain_text(download.value.suggested_filename)
    assert len(sift.load_model(download.value.path()).scorers_[0].answers) == 2

import pytest

from askance import sift
from tests.serving import sqlite_only
from tests.sift.planted_forums import planted

pytestmark = sqlite_only


def test_without_an_exploration_there_is_no_page(client, browsing):
    expert = browsing("eve", "expert")
    assert client.get("/sift", headers=expert).status_code == 404
    assert 'href="/sift"' not in client.get("/", headers=expert).text


@pytest.fixture
def serving(start, tmp_path):
    posts = [post._replace(forum=f"<i>{post.forum}", title="<i>") for post in planted()]
    sift.save_exploration(sift.explore(posts), tmp_path / "saved")
    return start(exploration=tmp_path / "saved")


def test_posts_stay_text_and_are_for_experts(serving, browsing):
    page = serving.get("/sift?topic=99", headers=browsing("eve", "expert")).text
    assert "There is no topic 99" in page and "&lt;i&gt;NetSec" in page and "<i>" not in page
    refused = serving.get("/sift", headers=browsing("mo"))
    assert refused.status_code == 403 and 'href="/sift"' not in refused.text

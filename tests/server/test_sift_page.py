import json
import re

import pytest

from askance import sift
from tests.serving import sqlite_only
from tests.sift.planted_forums import pile, planted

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


@pytest.fixture
def with_posts(start, tmp_path):
    posts = pile(300)[0]
    lines = [json.dumps({"body": f"{post.text} 1<2 &lt;i&gt;"}) for post in posts]
    (tmp_path / "posts.jsonl").write_text("\n".join(lines))
    found = sift.explore(posts)
    found.arguments = [str(tmp_path / "posts.jsonl"), "--text", "body"]
    sift.save_exploration(found, tmp_path / "saved")
    return start(exploration=tmp_path / "saved")


def test_marks_are_saved_once_and_end_in_a_download(with_posts, browsing, tmp_path):
    expert = browsing("eve", "expert")

    def send(marks):
        return with_posts.post("/sift/answers?about=python", data=marks, headers=expert)

    page = with_posts.get("/sift/results?about=python", headers=expert).text
    assert "1&lt;2" in page and "<i>" not in page
    first, second, third = re.findall(r'name="(\w+:0)" value="wrong"', page)[:3]
    for _ in range(2):
        assert send({first: "wrong", second: "right"}).status_code in (200, 303)
    stale = send({first: "right", third: "right", "gone:0": "right"})
    assert stale.status_code == 409 and "Retrained on 3 answers" in stale.text

    download = with_posts.get("/sift/detector.model?about=python", headers=expert)
    assert download.headers["content-disposition"].endswith("python-4.model")
    (tmp_path / "got").write_bytes(download.content)
    answers = sift.load_model(tmp_path / "got").scorers_[0].answers
    assert list(answers.values()) == [False, True, True]


def test_example_posts_give_a_subject_and_stay_out_of_the_address(with_posts, browsing, tmp_path):
    expert, (posts, subjects) = browsing("eve", "expert"), pile(300)

    def give(text):
        data = {"posts": text}
        return with_posts.post("/sift/examples", data=data, headers=expert, follow_redirects=False)

    address = give("\r\n \r\n".join(posts[row].text for row in (1, 31, 61))).headers["location"]
    assert re.fullmatch(r"/sift/results\?examples=\w{32}", address)
    assert "3 examples" in with_posts.get(address, headers=expert).text
    download = with_posts.get(address.replace("results", "detector.model"), headers=expert)
    (tmp_path / "got").write_bytes(download.content)
    best = sift.load_model(tmp_path / "got").scores([p.text for p in posts])[:, 0].argsort()[-7:]
    assert {subjects[row] for row in best} == {"sourdough"}
    assert give(" \n").status_code == 422
    too_many = give("\n\n".join(f"Loaf number {number}" for number in range(101)))
    assert too_many.status_code == 422 and "Loaf number 100</textarea>" in too_many.text
    assert with_posts.get(f"/sift/results?examples={'0' * 32}", headers=expert).status_code == 404


def test_the_command_never_names_an_earlier_detector(with_posts, browsing, tmp_path):
    (tmp_path / "topic_1.model").touch()
    page = with_posts.get("/sift?topic=1", headers=browsing("eve", "expert")).text
    assert f"--out {tmp_path}/topic_1-2.model" in page


@pytest.mark.parametrize(
    ("query", "message"),
    [("about=pythn", "Did you mean python"), ("", "Give a few words"), ("topic=99", "no topic 99")],
)
def test_a_subject_that_cannot_work_is_explained(with_posts, browsing, query, message):
    page = with_posts.get(f"/sift/results?{query}", headers=browsing("eve", "expert"))
    assert page.status_code == 422 and message in page.text

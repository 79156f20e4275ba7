from base64 import b64encode

import pytest

from askance.sites.address.parsing import parse_address
from tests.sites.wrapped import MARKS

JO = b64encode(b"jo.doe@corp.example").decode()


@pytest.fixture
def parse(knowledge):
    return lambda text: parse_address(text, knowledge.ownership)


@pytest.mark.parametrize(
    ("rest", "fragment", "names_recipient"),
    [
        ("/a#/pay?step=2", "/pay?step=2", False),
        ("/a#jo@corp.example", "", True),
        (f"/a#X{JO}", "", True),
        ("/a#/pay?to=jo%40corp.example&step=2", "/pay?step=2", True),
        (f"/a/{JO}", "", True),
        ("/a?e=jo@corp.example#top", "top", True),
        ("/logo@2x.png", "", False),
        ("/@jo.doe/post", "", False),
        ("/go?to=https://bank.example@kit.example/", "", False),
    ],
)
def test_an_address_keeps_its_fragment_and_whether_it_named_a_recipient(
    parse, rest, fragment, names_recipient
):
    address = parse(f"https://kit.example{rest}")
    assert (address.fragment, address.names_recipient) == (fragment, names_recipient)


@pytest.mark.parametrize("mark", MARKS)
def test_a_page_is_the_same_whoever_was_sent_it(parse, mark):
    assert parse(f"bit.ly/MadeUp{mark}").subject == "bit.ly/MadeUp"
    assert parse(f"facebook.com{mark}").kind == "domain"


@pytest.mark.parametrize(
    "page",
    """paypal.com/cgi-bin/webscr?business=shop@a.example a.example/@jo@social.example/1
    a.example/kit@1.2.0-rc.one/a a.example/view?si=1&t=2 youtube.com/watch?v=QAx0Bk5A1pE""".split(),
)
def test_what_names_a_page_stays(parse, page):
    assert parse(page).page == page


@pytest.mark.parametrize("around", ["'{}'", "“{}”", "{}'s", "請" * 70 + "{}請"])
@pytest.mark.parametrize("recipient", ["jo.doe@corp.example", JO])
def test_a_recipient_goes_from_among_other_words(parse, around, recipient):
    address = parse(f"bit.ly/MadeUp?q={around.format(recipient)}")
    assert address.names_recipient and not any(part in address.page for part in ("doe", JO[:9]))

from base64 import b64encode

import pytest

from askance.sites.address.knowledge import Knowledge
from askance.sites.address.parsing import parse_address

JO = b64encode(b"jo.doe@corp.example").decode()


@pytest.fixture(scope="module")
def parse():
    ownership = Knowledge().ownership
    return lambda text: parse_address(text, ownership)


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

import gzip
import io
import struct
import zipfile

import pytest

from askance.errors import AskanceError
from askance.sites import Status
from askance.sites.lists.address_data import AddressData
from askance.sites.lists.ranks import Ranks

RANGES = """\
192.0.2.0\t192.0.2.127\t64500\tNL\tMADE-UP-NET
192.0.2.128\t192.0.2.255\t0\tNone\tNot routed
2001:db8::\t2001:db8::ffff\t64501\tNone\tMADE-UP-SIX
"""


def encoded(value):
    if isinstance(value, dict):
        return bytes([0xE0 | len(value)]) + b"".join(encoded(x) for p in value.items() for x in p)
    if isinstance(value, str):
        return bytes([0x40 | len(value)]) + value.encode()
    return b"\x68" + struct.pack(">d", value) if isinstance(value, float) else value


def database():
    """A MaxMind database of one node, which puts the upper half of IPv4 in Santiago."""
    place = {"country": {"iso_code": "CL"}, "location": {"latitude": -33.4, "longitude": -70.6}}
    metadata = {
        "node_count": b"\xc1\x01",
        "record_size": b"\xa1\x18",
        "ip_version": b"\xa1\x04",
        "binary_format_major_version": b"\xa1\x02",
        "binary_format_minor_version": b"\xa0",
        "build_epoch": b"\x01\x02\x01",
        "database_type": "Made up",
        "languages": b"\x00\x04",
        "description": {},
    }
    tree = b"\0\0\x01\0\0\x11" + bytes(16)
    return tree + encoded(place) + b"\xab\xcd\xefMaxMind.com" + encoded(metadata)


def test_ranks_are_for_a_domains_owner(lists):
    ranks = Ranks()
    assert ranks.is_empty
    lists.add("GlobalRank,Domain,RefSubNets\n1,github.io,90\n7,shop.test,40\n", "a", role="ranks")
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("top.csv", "3,shop.test\r\n4,other.test\r\n")
    lists.add(packed.getvalue(), "b", role="ranks")
    shop, tenant, other = ranks.ask(lists.addresses("www.shop.test/a", "a.github.io", "new.test"))
    assert not ranks.is_empty
    assert shop.facts == {"rank": 3, "inbound_links": 40, "ranked_on": ["a", "b"]}
    assert (tenant.status, other.status) == (Status.NO_DATA, Status.NOT_FOUND)


def test_ranges_and_a_database_are_read_together(lists):
    data = AddressData()
    assert data.locate(["192.0.2.1"]) == {}
    lists.add(gzip.compress(RANGES.encode()), role="addresses")
    network = {"asn": 64500, "network": "MADE-UP-NET"}
    assert data.locate(["192.0.2.128", "192.0.2.127"]) == network | {"host_country": "NL"}
    assert data.locate(["192.0.1.255", "nonsense"]) == {}
    lists.add(database(), "places", role="addresses", credit="By us")
    place = {"host_country": "CL", "latitude": -33.4, "longitude": -70.6, "address_credit": "By us"}
    assert data.locate(["192.0.2.0"]) == network | place
    assert data.locate(["2001:db8::5"]) == {"asn": 64501, "network": "MADE-UP-SIX"}


def test_a_cut_off_database_is_refused(lists):
    with pytest.raises(AskanceError, match="cut-off"):
        lists.add(database()[:-30], role="addresses")


def test_recorded_ranks_and_databases(lists, real_data):
    samples = real_data / "../services/samples"
    for role, files in ("ranks", "rank/*"), ("addresses", "ip/*"):
        for file in samples.glob(files):
            assert not lists.add(file.read_bytes(), file.stem, role=role).skipped
    google, ameblo = Ranks().ask(lists.addresses("google.com", "ameblo.jp"))
    assert (google.facts["rank"], google.facts["inbound_links"]) == (1, 501331)
    assert ameblo.facts["rank"] == 1000
    facts = AddressData().locate(["89.160.20.112"])
    assert (facts["asn"], facts["host_country"], round(facts["latitude"])) == (29518, "SE", 58)

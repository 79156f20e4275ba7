from contextlib import ExitStack

import pytest

from askance.sites.address.parsing import parse_address
from askance.sites.online import Network, online_sources
from tests.sites.online.servers import LOOPBACK, DnsServer
from tests.sites.online.services.made_up import DNS_RECORDS, FOUND, KEYS, SITE, ServiceServer


class Services(ExitStack):
    """Every service on loopback, each with something to say of kettles.com."""

    def __init__(self, knowledge):
        super().__init__()
        self.knowledge, self.ownership, self.servers = knowledge, knowledge.ownership, {}
        self.dns = self.enter_context(DnsServer())
        self.dns.replies = dict(DNS_RECORDS)

    def __getitem__(self, name):
        if name in FOUND and name not in self.servers:
            self.servers[name] = self.enter_context(ServiceServer())
            self.servers[name].replies = dict(FOUND[name])
        return self.servers.get(name, self.dns)

    def source(self, name, deadline=10.0):
        """Built afresh, so that, as between processes, only the cache file is shared."""
        endpoints = {name: self[name].url} if name in FOUND else {}
        network = Network(name_servers=(LOOPBACK,), dns_port=self.dns.port, endpoints=endpoints)
        return online_sources([name], deadline=deadline, network=network, knowledge=self.knowledge)[
            0
        ]

    def address(self, text=SITE):
        return parse_address(text, self.ownership)

    def ask(self, name, text=SITE, replies=None, **options):
        if replies is not None:
            self[name].replies = replies
        return self.source(name, **options).ask([self.address(text)])[0]


@pytest.fixture
def services(knowledge, tmp_path, monkeypatch):
    for variable, value in (KEYS | {"ASKANCE_HOME": str(tmp_path)}).items():
        monkeypatch.setenv(variable, value)
    with Services(knowledge) as running:
        yield running


@pytest.fixture
def recorded(real_data):
    return lambda name: (real_data / "../services/samples" / name).read_bytes()

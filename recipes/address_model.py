"""Fitting the model of whole addresses, for `site_model`."""

import random
import string
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import compress
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix, diags, vstack
from sklearn.linear_model import LogisticRegression

from askance.files.batches import batched
from askance.sites.address import Address, Kind
from askance.sites.address.guests import first_step
from askance.sites.address.index import listed_hosts
from askance.sites.address.knowledge import Knowledge
from askance.sites.address.lookalikes import Lookalikes
from askance.sites.address.popularity import Popularity
from askance.sites.facts import Case
from askance.sites.scoring.addresses import AddressModel, Part, address_features, is_modelled
from askance.sites.scoring.names import SLOT_BITS, entries_of
from askance.sites.training.names import leaning
from recipes.addresses import Link, organisation_hosts, part_of
from recipes.common import rows_of

HALF_LIFE_DAYS = 400  # Campaigns pass, so older phishing counts for less.
REGULARISATION = 2.0
# Made-up honest links of kinds that the data lacks: a subdomain, and a path with a random token.
MACHINE_MADE = [
    *(("email", "/c/{}"), ("email.mg", "/c/{}"), ("click", "/?qs={}")),
    *(("links", "/ls/click?upn={}"), ("click.e", "/?qs={}"), ("link", "/click/{}")),
    *(("t", "/r/?id={}"), ("news", "/unsubscribe/{}")),
    *(("sso", "/idp/SSO.saml2?SAMLRequest={}"), ("login", "/oauth2/authorize?client_id={}")),
    *(("auth", "/u/login?state={}"), ("sts", "/adfs/ls/?wctx={}"), ("id", "/verify?token={}")),
    *(("mail", "/owa/auth/logon.aspx"), ("webmail", "/"), ("autodiscover", "/"), ("vpn", "/")),
    *(("", "/account/reset/{}"), ("", "/orders/{}"), ("", "/track?number={}"), ("pay", "/i/{}")),
    *(("banking", "/"), ("secure", "/login"), ("portal", "/"), ("online", "/"), ("my", "/signin")),
]  # fmt: skip


class _Example(NamedTuple):
    address: Address
    scam: bool
    importance: float
    is_unlisted: bool = False  # It stands in for the many like it that are on no list.


def cases_of(addresses: Sequence[Address], knowledge: Knowledge) -> list[Case]:
    answers = [source(knowledge).ask(addresses) for source in (Popularity, Lookalikes)]
    return [Case(a, x.facts | y.facts) for a, x, y in zip(addresses, *answers, strict=True)]


def fit_addresses(
    phishing: Sequence[Link], honest: Sequence[Link], data: Path, knowledge: Knowledge
) -> AddressModel:
    """On the links given, and on honest hosts from elsewhere that are no part of the test."""
    accused = {link.address.site for link in phishing}
    examples = [*_phishing(phishing), *_honest(honest), *_further(honest, accused, data, knowledge)]
    usable = (example for example in examples if is_modelled(example.address))
    addresses, scam, importance, unlisted = zip(*usable, strict=True)
    cases = cases_of(addresses, knowledge)
    for case in compress(cases, unlisted):
        case.facts.pop("popular_on", None)
    matrix = vstack([_matrix(each) for each in batched(cases, 20_000)])
    # A letter group seen in a few addresses only would teach nothing but those.
    shared = np.flatnonzero(matrix.getnnz(axis=0) > 3)
    matrix, is_scam, weight = matrix[:, shared], np.array(scam), np.array(importance)
    stretch = leaning(matrix, is_scam, weight, 0.2)
    regression = LogisticRegression(
        C=REGULARISATION, solver="liblinear", dual=True, tol=0.1, max_iter=300, random_state=0
    )
    with warnings.catch_warnings(action="ignore"):  # It is stopped before it converges.
        regression.fit(matrix @ diags(stretch), scam, sample_weight=importance)
    weights = np.zeros(2**SLOT_BITS, np.float16)
    weights[shared] = (regression.coef_[0] * stretch * 32).round() / 32  # Which packs far better.
    return AddressModel(weights, float(regression.intercept_[0]))


def _matrix(cases: Sequence[Case]) -> csr_matrix:
    rows, slots, values = entries_of(address_features(cases))
    return csr_matrix((values, (rows // len(Part), slots)), (len(cases), 2**SLOT_BITS), dtype=float)


def _phishing(links: Sequence[Link]) -> Iterator[_Example]:
    """A sample, which thins toward the start of each feed."""
    last = {
        link.kind: date.fromisoformat(link.date) for link in sorted(links, key=attrgetter("date"))
    }
    hosts = Counter(link.address.site for link in links)
    draw = random.Random(0)
    for link in links:
        recency = 0.5 ** ((last[link.kind] - date.fromisoformat(link.date)).days / HALF_LIFE_DAYS)
        if draw.random() < recency:
            yield _Example(link.address, True, hosts[link.address.site] ** -0.5)


def _honest(links: Sequence[Link]) -> Iterator[_Example]:
    pages = Counter(link.address.site for link in links)
    for link in links:
        yield _Example(link.address, False, 4 * pages[link.address.site] ** -0.5)


def _further(
    honest: Sequence[Link], accused: set[str], data: Path, knowledge: Knowledge
) -> Iterator[_Example]:
    """The data's honest links are of few sites, mostly programmers' or large ones."""
    draw, of_host = random.Random(0), knowledge.ownership.of_host

    def usable(hosts: Sequence[str], most: int) -> list[Address]:
        found = (
            of_host(host) for host in draw.sample(hosts, min(most, len(hosts))) if host.isascii()
        )
        return [a for a in found if a.site not in accused and part_of(a.site) == "train"]

    def domains(name: str) -> list[str]:
        return [row["domain"] for row in rows_of(data, name) if "domain" in row]

    small = usable(domains("legit_shops_2024"), 40_000) + usable(
        domains("legit_kagi_smallweb"), 40_000
    )
    small += usable(domains("legit_opendns_random"), 10_000)
    small += usable(organisation_hosts(data), 30_000)
    visited = usable(listed_hosts("crux"), 1_000_000)
    tenants = [address for address in visited if address.kind is Kind.TENANT]
    known = draw.sample(visited, 50_000)
    yield from (_Example(address, False, 0.6) for address in small)
    yield from (_Example(address, False, 0.5, True) for address in [*tenants, *known[10_000:]])
    yield from (_Example(address, False, 0.5) for address in known[:10_000])
    paths = [link.address.path for link in honest if link.address.path[1:]]
    sections = sorted(first_step(path) for path in paths if first_step(path).isalpha())
    for address in draw.choices(small, k=40_000) + draw.choices(tenants, k=6000):
        section = draw.choice(["/{}", "/{}", "/{}/", "/{}.html", "/{}.php"]).format(
            draw.choice(sections)
        )
        yield _Example(
            address._replace(path=draw.choice([section, draw.choice(paths)])), False, 0.5, True
        )
    for address in draw.sample([a for a in small + known if a.kind is Kind.DOMAIN], 6000):
        subdomain, path = draw.choice(MACHINE_MADE)
        token = "".join(draw.choices(string.ascii_letters + string.digits, k=draw.randint(8, 60)))
        host = f"{subdomain}.{address.site}".lstrip(".")
        yield _Example(address._replace(host=host, path=path.format(token)), False, 0.5)

"""Rebuilds the default site model. Give the folder of data, and the file to write.

docs/check/model-card.md describes the data.
"""

import math
import random
import sys
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from askance.sites import save_model
from askance.sites.address import NAMED, Address, Kind
from askance.sites.address.knowledge import Knowledge
from askance.sites.address.lookalikes import Lookalikes
from askance.sites.address.popularity import tier_of
from askance.sites.facts import Tier, Trick
from askance.sites.messages.links import address_or_none
from askance.sites.scoring.additive import (
    MOST_FOR_NAME,
    AdditiveModel,
    Weights,
    doublings,
    is_free_issuer,
    within,
)
from askance.sites.scoring.names import NameModel
from askance.sites.training.names import fit_names
from recipes.address_model import fit_addresses
from recipes.addresses import Link, honest_links, organisation_hosts, phishing_links
from recipes.common import popular_sites, rows_of

# How much one row of each list counts. Shops are what people mostly check.
SCAM_LISTS = {
    "scam_shops_2024": 1.0,
    "scam_durablenapkin": 1.0,
    "scam_exoego_shops": 1.0,
    "scam_spam404": 0.075,
    "scam_gaso": 0.05,
    "phishing_polkadot": 0.04,
}
HONEST_LISTS = {"legit_shops_2024": 1.0, "legit_opendns_random": 0.2, "legit_kagi_smallweb": 0.1}
# Popular sites teach the languages and endings that the lists lack.
POPULAR_SAMPLE, POPULAR_IMPORTANCE = 300_000, 0.025
SHOPS_SEEN_ON = date(2023, 8, 20)
# Free certificates marked scams in the data, and are now the norm. Its honest mail servers
# belong to large sites.
MOST_FOR_ISSUER, MOST_FOR_MAIL = 0.2, 0.5
MOST_CREDIT_FOR_NAME = 2.0
# Chosen on the part for tuning, to flag under 1.5% of its honest addresses.
NAME_SHIFT, ADDRESS_SHIFT = -0.3, -0.2


class _Example(NamedTuple):
    address: Address
    scam: bool
    importance: float
    is_shop: bool


def held_out(domain: str) -> bool:
    """The half of a small data set that is kept for benchmarks."""
    return zlib.crc32(domain.encode()) % 2 == 1


def build_default_model(data: Path) -> AdditiveModel:
    knowledge = Knowledge()
    links = [*phishing_links(data, knowledge.ownership)], [*honest_links(data, knowledge.ownership)]
    phishing, honest = ([link for link in each if link.part != "test"] for each in links)
    listed, popular = _examples(data, honest, knowledge)
    shops = [example for example in listed if example.is_shop]
    tiers = _tier_weights(shops, knowledge)
    names, overlap = _calibrated_names(listed + popular, tiers, knowledge)
    tiers = {tier: round(weight * overlap, 2) for tier, weight in tiers.items()}
    tricks = _trick_weights(listed, knowledge)
    addresses = fit_addresses(phishing, honest, data, knowledge)
    addresses = replace(addresses, bias=addresses.bias + ADDRESS_SHIFT)
    model = AdditiveModel(
        names, Weights(tiers, tricks, 0, 0, {}, {}, MOST_CREDIT_FOR_NAME), addresses
    )
    return _with_mail(_with_age_and_issuer(model, data, knowledge), data, knowledge)


def _rows(data: Path, name: str, knowledge: Knowledge) -> Iterator[tuple[Address, dict[str, Any]]]:
    for row in rows_of(data, name):
        address = address_or_none(row.get("domain", ""), knowledge.ownership)
        if address and address.kind in NAMED:
            yield address, row


def _examples(
    data: Path, honest: Sequence[Link], knowledge: Knowledge
) -> tuple[list[_Example], list[_Example]]:
    """One example for each site, less the sites of the benchmarks and those with both labels."""
    tests = ["shops_2025", "shops_with_features", "dfpi_complaints", "trustpilot_reviews"]
    unusable = {address.site for name in tests for address, _ in _rows(data, name, knowledge)}
    unusable |= {
        address.site
        for address, row in _rows(data, "tranco_top100k", knowledge)
        if int(row["rank"]) <= 10_000
    }
    examples: dict[str, _Example] = {}
    for name, importance in (SCAM_LISTS | HONEST_LISTS).items():
        for address, _ in _rows(data, name, knowledge):
            example = _Example(address, name in SCAM_LISTS, importance, "shops_2024" in name)
            if examples.setdefault(address.site, example).scam != example.scam:
                unusable.add(address.site)
    # Programmers', publishers' and institutions' names, which are not like shops'.
    institutions = map(knowledge.ownership.of_host, organisation_hosts(data))
    for address in [*(link.address for link in honest), *institutions]:
        if address.kind is Kind.DOMAIN:
            examples.setdefault(address.site, _Example(address, False, 0.5, False))
    sample = random.Random(0).sample(popular_sites(knowledge.ownership), POPULAR_SAMPLE)
    popular = [
        _Example(knowledge.ownership.of_host(site), False, POPULAR_IMPORTANCE, False)
        for site in sample
        if site not in unusable and site not in examples
    ]
    return [example for site, example in examples.items() if site not in unusable], popular


def _tiers(addresses: Sequence[Address], knowledge: Knowledge) -> list[Tier]:
    return list(map(tier_of, knowledge.lists_holding([address.site for address in addresses])))


def _likelihood_ratios(
    values: Sequence[Any], examples: Sequence[_Example], levels: Sequence[Any]
) -> list[float]:
    """For each level, the log of how much more often scams show it, with add-one smoothing."""
    counts = Counter(zip(values, (example.scam for example in examples), strict=True))
    totals = Counter(example.scam for example in examples)
    return [
        math.log(
            (counts[level, True] + 1) / totals[True] / (counts[level, False] + 1) * totals[False]
        )
        for level in levels
    ]


def _tier_weights(shops: Sequence[_Example], knowledge: Knowledge) -> dict[str, float]:
    rising = list(reversed(Tier))
    ratios = _likelihood_ratios(_tiers([shop.address for shop in shops], knowledge), shops, rising)
    return dict(zip(rising, accumulate(ratios, min), strict=True))  # More fame is never worse.


def _trick_weights(examples: Sequence[_Example], knowledge: Knowledge) -> dict[str, float]:
    answers = Lookalikes(knowledge).ask([example.address for example in examples])
    tricks = [answer.facts.get("trick") for answer in answers]
    ratios = _likelihood_ratios(tricks, examples, list(Trick))
    return {trick: round(ratio, 2) for trick, ratio in zip(Trick, ratios, strict=True)}


def _calibrated_names(
    examples: Sequence[_Example], tiers: dict[str, float], knowledge: Knowledge
) -> tuple[NameModel, float]:
    """A name model in log likelihood ratios, and the share of popularity's weight that it leaves.

    A trial model is scaled beside popularity on a fifth of the shops, which it has not seen.
    """

    def fit(examples: Sequence[_Example]) -> NameModel:
        addresses, scam, importance, _ = zip(*examples, strict=True)
        return fit_names(addresses, scam, importance)

    def is_spare(example: _Example) -> bool:
        return example.is_shop and zlib.crc32(example.address.site.encode()) % 5 == 0

    trial = fit([example for example in examples if not is_spare(example)])
    addresses, scam, *_ = zip(*filter(is_spare, examples), strict=True)
    popularity = np.array([tiers[tier] for tier in _tiers(addresses, knowledge)])
    both = [trial.log_odds(addresses), popularity]
    joint = LogisticRegression(class_weight="balanced").fit(np.column_stack(both), scam)
    (scale, overlap), full = joint.coef_[0].tolist(), fit(examples)
    bias = full.bias * scale + float(joint.intercept_[0]) + NAME_SHIFT
    return NameModel((full.weights * scale).astype(np.float16), bias), min(overlap, 1.0)


def _with_age_and_issuer(model: AdditiveModel, data: Path, knowledge: Knowledge) -> AdditiveModel:
    shops = [
        (address, row)
        for address, row in _rows(data, "shops_with_features", knowledge)
        if not held_out(row["domain"]) and "created" in row
    ]
    addresses, rows = zip(*shops, strict=True)
    scam = [row["label"] == "scam" for row in rows]
    known = _name_and_popularity(model, addresses, knowledge)
    ages = [(SHOPS_SEEN_ON - date.fromisoformat(row["created"])).days for row in rows]
    at_one_year, per_doubling = _fit_beside(known, [(1, doublings(age)) for age in ages], scam)
    weights = replace(model.weights, age_at_one_year=at_one_year, age_per_doubling=per_doubling)
    known += [replace(model, weights=weights).age_weight(age) for age in ages]
    free = [is_free_issuer(row.get("tls_issuer", "")) for row in rows]
    issuer = _two_way_weights(("free", "paid"), known, free, scam, MOST_FOR_ISSUER)
    return replace(model, weights=replace(weights, issuer=issuer))


def _with_mail(model: AdditiveModel, data: Path, knowledge: Knowledge) -> AdditiveModel:
    domains = [
        (address, row)
        for address, row in _rows(data, "domainradar", knowledge)
        if address.host == address.site and float(row.get("rdap_domain_age", -1)) >= 0
    ]
    addresses, rows = zip(*domains, strict=True)
    known = _name_and_popularity(model, addresses, knowledge)
    known += [model.age_weight(int(float(row["rdap_domain_age"]))) for row in rows]
    has_mx = [float(row["dns_mx_count"]) > 0 for row in rows]
    scam = [row["label"] != "legit" for row in rows]
    mail = _two_way_weights(("yes", "no"), known, has_mx, scam, MOST_FOR_MAIL)
    return replace(model, weights=replace(model.weights, mail=mail))


def _name_and_popularity(
    model: AdditiveModel, addresses: Sequence[Address], knowledge: Knowledge
) -> np.ndarray:
    popularity = [model.weights.tiers[tier] for tier in _tiers(addresses, knowledge)]
    names = model.names.log_odds(addresses)
    return np.asarray(within(names, MOST_CREDIT_FOR_NAME, MOST_FOR_NAME) + popularity)


def _two_way_weights(
    labels: tuple[str, str], known: ArrayLike, flags: list[bool], scam: list[bool], most: float
) -> dict[str, float]:
    """Weights for a flag's two values, which average to zero and keep within `most`."""
    share = float(np.mean(flags))
    _, gap = _fit_beside(known, [(1, flag - share) for flag in flags], scam)
    gap = math.copysign(min(abs(gap), most / max(share, 1 - share)), gap)
    return dict(zip(labels, [round(gap * (1 - share), 2), round(-gap * share, 2)], strict=True))


def _fit_beside(known: ArrayLike, features: ArrayLike, scam: list[bool]) -> list[float]:
    """Logistic weights for what `features` add to log-odds already `known`, at even odds."""
    signs = np.where(scam, -1, 1)
    balance = np.where(scam, 1 / np.mean(scam), 1 / (1 - np.mean(scam))) / 2
    matrix = np.asarray(features, float)

    def loss(weights: np.ndarray) -> float:
        misses = np.logaddexp(0, signs * (np.asarray(known) + matrix @ weights))
        return float(balance @ misses + weights @ weights / 2)

    return [round(weight, 3) for weight in minimize(loss, np.zeros(matrix.shape[1])).x.tolist()]


if __name__ == "__main__":
    data, out = map(Path, sys.argv[1:])
    save_model(build_default_model(data), out)

"""The default model: log-odds added up by family of evidence, so that it is its own explanation.

`Weights` are fitted to data. The constants below are priors, which no data at hand can back.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from askance.files.models import Stored
from askance.sites.address import Kind
from askance.sites.address.lookalikes import DECEPTIONS
from askance.sites.address.popularity import ESTABLISHED
from askance.sites.comments.voices import Tally
from askance.sites.facts import Case, Facts, Guest, Tier, Trick, ValueType, age_in_days, found_by
from askance.sites.report import Evidence
from askance.sites.scoring import wording
from askance.sites.scoring.addresses import AddressModel, Part, is_modelled
from askance.sites.scoring.names import NameModel
from askance.sites.scoring.pages import weigh_page
from askance.sites.scoring.priors import weigh_priors

PRIOR = math.log(0.3 / 0.7)  # People check the sites that they already doubt.
# Both limits are approached smoothly, which keeps addresses in order.
MOST_FOR_NAME, MOST_FOR_ADDRESS = 4.0, 6.0
GUESTS_SHARE = 0.5  # Of a site's credit, for a page where a guest or a kit may be.
BARE_IP = 2.0
PARKED = 0.5
BAD_CERTIFICATE = 0.5
# The data has almost no young honest shop, and scams do buy old domains.
AGE_LIMITS = (-3.0, 2.0)
MOST_PRAISE = -1.0  # Praise is cheap to forge.
LONE_VOICE, MOST_VOLUME = 0.7, 2.5  # One comment may be mistaken, hostile or misread.
GRAVE = 1.2  # Comments that weigh more begin to take the credit for a plain name or for age.
DAMNING = 3.2  # Comments that weigh this much leave no credit for a plain name or for age.
# The more a site is used, the more furious reviews it collects, however honest it is.
COMPLAINT_DISCOUNT = {Tier.TOP: 0.3, Tier.POPULAR: 0.45, Tier.LISTED: 0.7}
OLD_SITE_DAYS, OLD_SITE_DISCOUNT = 5 * 365, 0.8
_FITTED = found_by("popularity") | found_by("lookalike")  # Most of a long list has no others.
_PARTS, _PART_NAMES = list(Part), [part.name.lower() for part in Part]
_FREE_ISSUER = re.compile(
    r"let.?s ?encrypt|google trust|cloudflare|zerossl|cpanel|amazon|buypass", re.IGNORECASE
)


@dataclass(frozen=True)
class Weights:
    tiers: dict[str, float]
    tricks: dict[str, float]
    age_at_one_year: float
    age_per_doubling: float
    mail: dict[str, float]  # "yes" and "no"
    issuer: dict[str, float]  # "free" and "paid"
    most_credit_for_name: float = 100.0  # A scammer chooses the name.


class _Likeness(NamedTuple):
    """To scams, in log-odds."""

    name: float
    whole: float
    part: Part  # That which does most for the whole.


@dataclass(frozen=True)
class AdditiveModel:
    names: NameModel
    weights: Weights
    addresses: AddressModel | None = None
    prior = PRIOR

    @property
    def trained_on(self) -> tuple[str, ...]:
        return ()

    @property
    def columns(self) -> dict[str, ValueType]:
        return {}

    def weigh(self, cases: Sequence[Case], today: date) -> list[list[Evidence]]:
        raw = self.names.log_odds([case.address for case in cases])
        names = within(raw, self.weights.most_credit_for_name, MOST_FOR_NAME)
        wholes, parts = np.zeros(len(cases)), np.zeros(len(cases), int)
        if self.addresses:
            by_part = self.addresses.by_part(cases)
            whole = by_part.sum(axis=1) + self.addresses.bias
            wholes = within(whole, self.weights.most_credit_for_name, MOST_FOR_ADDRESS)
            parts = by_part.argmax(axis=1)
        likenesses = map(
            _Likeness, names.tolist(), wholes.tolist(), map(_PARTS.__getitem__, parts.tolist())
        )
        return [self._weigh_one(*each, today) for each in zip(cases, likenesses, strict=True)]

    def stored(self) -> Stored:
        settings = {"type": "additive", "name_bias": self.names.bias, **asdict(self.weights)}
        arrays = {"names": self.names.weights}
        if self.addresses:
            settings["address_bias"], arrays["addresses"] = (
                self.addresses.bias,
                self.addresses.weights,
            )
        return Stored(settings, arrays)

    @classmethod
    def restore(cls, stored: Stored) -> "AdditiveModel":
        settings, arrays = stored
        weights = {name: settings[name] for name in Weights.__dataclass_fields__.keys() & settings}
        names = NameModel(arrays["names"], settings["name_bias"])
        if "addresses" not in arrays:
            return cls(names, Weights(**weights))
        return cls(
            names, Weights(**weights), AddressModel(arrays["addresses"], settings["address_bias"])
        )

    def _weigh_one(self, case: Case, likeness: _Likeness, today: date) -> list[Evidence]:
        facts = case.facts
        age = age_in_days(facts, today)
        said = _weigh_comments(facts, age) if "comments" in facts else []
        # Anyone can pick a plain name or buy an old one, so neither answers a report of fraud.
        benefit = _benefit_of_doubt(sum([item.weight for item in said])) if said else 1.0
        evidence = self._weigh_address(case, likeness)
        for item in evidence if said else ():
            item.weight = max(item.weight, round(item.weight * benefit, 2))
        share = _share_of_credit(case)
        if tier := facts.get("popularity"):
            weight = self.weights.tiers[tier]
            if weight < 0:
                weight = max(weight, round(weight * share, 2))
            evidence.append(Evidence("popularity", "popularity", weight, wording.TIERS[tier]))
        if age is not None:
            weight = self.age_weight(age)
            if case.address.kind is not Kind.DOMAIN or facts.get("trick") in DECEPTIONS:
                weight = max(weight, 0.0)
            else:
                weight = max(weight, weight * benefit * share)
            text = f"It was registered {wording.duration(age)} ago, on {facts['created']}"
            evidence.append(Evidence("registration", "created", round(weight, 2), text))
        if not _FITTED.issuperset(facts):
            for item in weigh_priors(case, today, self.age_weight):
                item.weight = round(max(item.weight, item.weight * benefit), 2)
                evidence.append(item)
        evidence += self._weigh_servers(facts) + said
        return evidence + weigh_page(case, PRIOR, evidence, today)

    def age_weight(self, days: int) -> float:
        weight = self.weights.age_at_one_year + self.weights.age_per_doubling * doublings(days)
        return min(max(weight, AGE_LIMITS[0]), AGE_LIMITS[1])

    def _weigh_address(self, case: Case, likeness: _Likeness) -> list[Evidence]:
        """The tricks and the two models see the same letters, so only the strongest counts."""
        address, facts = case
        if "own_organisation" in facts or (
            address.kind is Kind.IP and facts.get("private_address")
        ):
            return []
        name, whole, part = likeness
        has_whole = self.addresses is not None and is_modelled(address)
        weight = whole if has_whole else 0.0
        # The name model knows fake shops, and their names are seldom a tenant's.
        has_name = address.kind is Kind.DOMAIN or (address.kind is Kind.TENANT and not has_whole)
        if has_name and (name > weight or weight <= 0):
            weight, part = name, Part.NAME
        if trick := facts.get("trick"):
            weight = max(self.weights.tricks[trick], weight)
            return [Evidence("name", "lookalike", weight, wording.trick_played(facts))]
        if address.kind is Kind.IP:
            text = "It is a bare IP address, with no name"
            return [Evidence("name", "ip", max(BARE_IP, weight), text)]
        if facts.get("vetted") or (facts.get("popularity") in ESTABLISHED and "guest" not in facts):
            weight = min(weight, 0.0)  # Real visitors outweigh a guess from spelling.
        if weight < wording.TELLING:
            part = Part.NAME
        text = wording.likeness(address, part, weight)
        return [Evidence("name", _PART_NAMES[part], weight, text)] if weight else []

    def _weigh_servers(self, facts: Facts) -> list[Evidence]:
        evidence = []
        if facts.get("parked"):
            text = "Its name servers belong to a service for parked or unused domains"
            evidence.append(Evidence("hosting", "parked", PARKED, text))
        if "has_mx" in facts:
            weight = self.weights.mail["yes" if facts["has_mx"] else "no"]
            text = f"The domain is {'' if facts['has_mx'] else 'not '}set up to receive e-mail"
            evidence.append(Evidence("hosting", "has_mx", weight, text))
        if "tls_valid" in facts and not facts["tls_valid"]:
            problem = facts.get("tls_problem")
            # "Untrusted" may be the work of the user's own proxy.
            weight = 0.0 if problem == "untrusted" else BAD_CERTIFICATE
            text = wording.TLS_PROBLEMS.get(problem or "", "Its certificate could not be verified")
            evidence.append(Evidence("certificate", "tls_valid", weight, text))
        elif issuer := facts.get("tls_issuer"):
            free = is_free_issuer(issuer)
            text = (
                f"Its certificate is from {issuer}"
                + ", free and common on all kinds of site" * free
            )
            weight = self.weights.issuer["free" if free else "paid"]
            evidence.append(Evidence("certificate", "tls_issuer", weight, text))
        return evidence


def is_free_issuer(issuer: str) -> bool:
    return bool(_FREE_ISSUER.search(issuer))


def doublings(days: float) -> float:
    """Age on a log scale that is zero at one year. The first month's days are all alike."""
    return math.log2((days + 30) / 395)


def within(raw: NDArray[np.float64], below: float, above: float) -> NDArray[np.float64]:
    limit = np.where(raw < 0, below, above)
    return np.asarray(limit * np.tanh(raw / limit)).round(2)


def _share_of_credit(case: Case) -> float:
    """How much of its site's popularity and age speaks for this very address."""
    address, facts = case
    if "trick" in facts and (
        facts["trick"] is not Trick.BORROWED or facts["imitates"].startswith(f"{address.name}.")
    ):  # Victims' visits put a scam on one list.
        return GUESTS_SHARE if facts.get("popularity") in ESTABLISHED else 0.0
    return GUESTS_SHARE if facts.get("guest") in (Guest.SUBDOMAIN, Guest.FOLDER) else 1.0


def _benefit_of_doubt(complaints: float) -> float:
    """The share of credit for name and age that is left as complaints grow."""
    return min(max((DAMNING - complaints) / (DAMNING - GRAVE), 0.0), 1.0)


def _weigh_comments(facts: Facts, age: int | None) -> list[Evidence]:
    """Each concept's gravity, scaled by how many current voices there are."""
    tally: Tally = facts["comments"]
    volume = min(LONE_VOICE * tally.current, 1 + 0.5 * math.log(max(tally.current, 1)), MOST_VOLUME)
    discount = COMPLAINT_DISCOUNT.get(facts.get("popularity", Tier.OBSCURE), 1.0)
    if age is not None and age >= OLD_SITE_DAYS:
        discount *= OLD_SITE_DISCOUNT
    praise = volume * sum(min(concept.gravity, 0) for concept in facts["concepts"])
    praise_discount = MOST_PRAISE / min(praise, MOST_PRAISE)
    return [
        Evidence(
            "comments",
            concept.id,
            round(
                volume * concept.gravity * (discount if concept.gravity > 0 else praise_discount), 2
            ),
            wording.concept_said(concept, tally),
        )
        for concept in facts["concepts"]
    ]

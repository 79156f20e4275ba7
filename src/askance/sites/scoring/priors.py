"""Evidence from companies, archives and votes. No data at hand backs these weights."""

from collections.abc import Callable, Iterator
from datetime import date

from askance.sites.address import Kind
from askance.sites.address.lookalikes import DECEPTIONS
from askance.sites.address.popularity import ESTABLISHED
from askance.sites.facts import Case, Facts, Tier, age_in_days, days_since
from askance.sites.report import Evidence
from askance.sites.scoring import wording

COMPANY = -0.5  # Anyone can edit Wikidata.
HIGH_RANK, RANK_CREDITS = 100_000, (-1.5, -0.5)  # Links can be bought, so the tail earns little.
FIRST_SEEN_SHARE = 0.5  # Of age's weight. A capture may be of an earlier owner's site.
PER_SCANNER, MOST_FOR_SCANNERS = 0.6, 3.0  # From the second: one objects even to the best sites.
MOST_FOR_VOTES, MOST_FOR_RATING, MOST_CROWD_CREDIT = 1.5, 2.0, -0.5
_DOUBTING_VOTES = 10


def weigh_priors(case: Case, today: date, age_weight: Callable[[int], float]) -> list[Evidence]:
    facts = case.facts
    # A famous site has no need of weak credit, and weak signs say nothing against it.
    is_famous = facts.get("popularity") in ESTABLISHED
    evidence = [*_crowd(facts)]
    if not is_famous and case.address.kind is Kind.DOMAIN:
        evidence += _standing(facts, today, age_weight)
    return evidence


def _standing(facts: Facts, today: date, age_weight: Callable[[int], float]) -> Iterator[Evidence]:
    deceives = facts.get("trick") in DECEPTIONS
    if "company_id" in facts and not deceives:
        yield Evidence("company", "company", COMPANY, wording.company(facts))
    if facts.get("ranked_on") and facts.get("popularity") != Tier.LISTED and not deceives:
        rank = facts.get("rank", HIGH_RANK + 1)
        text = f"It is ranked on {', '.join(facts['ranked_on'])}"
        yield Evidence("popularity", "ranked_on", RANK_CREDITS[rank > HIGH_RANK], text)
    seen = min(
        (facts[n] for n in ("first_archived", "first_certificate") if n in facts), default=""
    )
    # Some registries publish no date. A late first sighting proves nothing, so only credit counts.
    if seen and age_in_days(facts, today) is None and (days := days_since(seen, today)) >= 0:
        weight = 0.0 if deceives else round(min(FIRST_SEEN_SHARE * age_weight(days), 0), 2)
        text = f"It was first seen {wording.duration(days)} ago, on {seen}"
        yield Evidence("registration", "first_seen", weight, text)


def _crowd(facts: Facts) -> Iterator[Evidence]:
    if scanners := facts.get("scanners_against"):
        weight = min(PER_SCANNER * (scanners - 1), MOST_FOR_SCANNERS)
        text = f"VirusTotal's scanners: {scanners} of {facts['scanners_asked']} object to it"
        yield Evidence("votes", "scanners_against", round(weight, 2), text)
    against, in_favour = facts.get("votes_against", 0), facts.get("votes_for", 0)
    if against or in_favour:
        lead = (against - in_favour) / (against + in_favour + _DOUBTING_VOTES)
        text = f"VirusTotal's users vote {against:,.0f} against it, and {in_favour:,.0f} for it"
        yield Evidence(
            "votes", "votes", round(max(MOST_FOR_VOTES * lead, MOST_CROWD_CREDIT), 2), text
        )
    if "wot_safety" in facts:
        safety, confidence = facts["wot_safety"], facts.get("wot_safety_confidence", 0)
        weight = MOST_FOR_RATING * (50 - safety) / 50 * confidence / 100
        text = f"Web of Trust rates it {safety:.0f} of 100, with confidence {confidence:.0f}"
        yield Evidence("votes", "wot_safety", round(max(weight, MOST_CROWD_CREDIT), 2), text)

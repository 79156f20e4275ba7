"""What a page shows, as evidence and as a ruling.

The readings' log-odds are learned, in `page/model.py`. The constants here are priors.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from askance.sites.address import Kind
from askance.sites.address.popularity import ESTABLISHED
from askance.sites.facts import (
    NOTABLE,
    SECRETS,
    Ask,
    Case,
    Facts,
    StandIn,
    Tier,
    age_in_days,
    by_name,
    found_by,
)
from askance.sites.report import Evidence, Reason

DAMNING, DAMNED = 4.5, 2.2  # The least weight of what settles the matter, and the log-odds after.
MOST_FOR_LIKENESS = 7.0
BORROWED_NAME, SALES_PRESSURE = 1.5, 1.5
IRREVERSIBLE_PAYMENT, FREE_MAIL, NO_CONTACT = 1.0, 0.5, 0.5
# As a likeness grows from the one to the other, an old domain looks broken into or bought.
DOUBTFUL, TELLING = 2.5, 4.5
MOST_CREDIT = 4.0
YOUNG_DAYS = 30  # No firm has its webmail up at a name so new.

ASKED = {
    Ask.PHRASE: "a wallet's recovery phrase",
    Ask.COMMAND: "a command to be pasted into your computer",
    Ask.PASSWORD: "a password",
    Ask.CARD: "a card's details",
    Ask.CODE: "a one-time code",
    Ask.ACCOUNT: "you to sign in",
    Ask.WALLET: "a wallet to be connected",
    Ask.CALL: "a call about a supposed infection",
    Ask.DOWNLOAD: "a program to be downloaded",
}
_NEVER_HONEST = frozenset({Ask.PHRASE, Ask.COMMAND, Ask.CALL})
_SETTLING = {
    "host_warning": Reason.HOST_WARNING,
    "dangerous_request": Reason.DANGEROUS_REQUEST,
    "false_login": Reason.FALSE_LOGIN,
}
_LIKENESSES = {"like_phishing": Reason.PHISHING_PAGE, "like_fake_shop": Reason.FAKE_SHOP}
_SHOWN = found_by("page")
_CIRCUMSTANCE = ("name", "registration", "hosting", "certificate")


def weigh_page(case: Case, prior: float, others: Sequence[Evidence], today: date) -> list[Evidence]:
    """`others` is the rest of the model's evidence, some of which a page can answer."""
    facts = case.facts
    if "leads_to" in facts or _SHOWN.isdisjoint(facts):  # Another site's page, or none.
        return []
    total = prior + sum(item.weight for item in others)
    if settling := settling_evidence(facts):
        settling[0].weight = round(max(DAMNING, DAMNED - total), 2)
        return settling
    if facts.get("popularity") in ESTABLISHED:  # Weak signs say nothing against a famous site.
        is_exposed = facts["popularity"] != Tier.TOP and "asks_for" in facts
        return [each for each in _as_phishing(case, today) if is_exposed and each.weight > TELLING]
    # Both readings see the same links, so only the stronger counts.
    readings = [[*_as_phishing(case, today)], [*_as_shop(facts)]]
    evidence = max(readings, key=_weight)
    if "claims_brand" in facts:
        text = f"The page goes by the name of {facts['claims_brand']}, which is another site"
        evidence.append(Evidence("page", "claims_brand", BORROWED_NAME, text))
    # An intruder's sign-in lies in a folder of its own, and the owner's at the front.
    folder = case.address.path.partition("?")[0].strip("/")
    is_at_front = evidence is readings[0] and not ("/" in folder or "." in folder)
    answered = ("name",) if is_at_front and "claims_brand" not in facts else _CIRCUMSTANCE
    credit = -sum(min(item.weight, 0) for item in others if item.family in answered)
    doubt = min((_weight(evidence) - DOUBTFUL) / (TELLING - DOUBTFUL), 1)
    if credit and doubt > 0:
        text = "Such pages live on old and plain domains too, which are broken into or bought"
        evidence.append(Evidence("page", "taken_over", round(credit * doubt, 2), text))
    return evidence or [*_as_plain_shop(case, total, others)]


def settling_evidence(facts: Facts) -> list[Evidence]:
    """What makes a page suspicious by itself, with any model. It has no weight yet."""
    found = {}
    if facts.get("stand_in") == StandIn.WARNING:
        found["host_warning"] = "In place of the page is a warning that it is suspected of phishing"
    # A famous wallet does restore from a phrase, but a famous site is broken into like any other.
    is_famous = facts.get("popularity") in ESTABLISHED
    if ask := _gravest(facts, _NEVER_HONEST - {Ask.PHRASE} if is_famous else _NEVER_HONEST):
        found["dangerous_request"] = f"The page asks for {ask}, as no honest page does"
    if "claims_brand" in facts and (ask := _gravest(facts, SECRETS)):
        text = f"The page asks for {ask} in the name of {facts['claims_brand']}"
        shown = ", ".join(facts.get("claim_shown_by", ()))
        found["false_login"] = text.replace("for you", "you") + f", by its {shown}" * bool(shown)
    return [Evidence("page", feature, 0.0, text) for feature, text in found.items()]


def is_settled(evidence: Sequence[Evidence]) -> bool:
    return any(item.feature in _SETTLING for item in evidence)


def page_reason(
    facts: Facts, evidence: Sequence[Evidence], is_high: bool
) -> tuple[Reason, Mapping[str, object]] | None:
    """Why the page makes its address suspicious, if it does, and what the sentence speaks of."""
    if not (shown := [item for item in evidence if item.family == "page"]):
        return None
    for item in shown:
        if reason := _SETTLING.get(item.feature):
            ask = _gravest(facts, SECRETS if reason is Reason.FALSE_LOGIN else _NEVER_HONEST)
            asks = f"asks for {ask}".replace("for you", "you")
            return reason, {"site": facts.get("claims_brand"), "asks": asks}
    if is_high and _weight(shown) >= 2 * NOTABLE and "imitates" not in facts:
        return next(((_LIKENESSES[e.feature], {}) for e in shown if e.feature in _LIKENESSES), None)
    return None


def _gravest(facts: Facts, among: frozenset[Ask]) -> str | None:
    asks = [*facts.get("asks_for", ()), *[Ask.PASSWORD] * facts.get("password_form", False)]
    return next((ASKED[ask] for ask in asks if ask in among), None)


def _as_phishing(case: Case, today: date) -> Iterator[Evidence]:
    facts, age = case.facts, age_in_days(case.facts, today)
    is_doubted = "trick" in facts or (age is not None and age < YOUNG_DAYS)
    is_at_home = facts.get("own_sign_in") and not is_doubted
    if not (is_at_home or facts.get("private_address")):
        yield from _likeness(facts, "like_phishing", "a phishing page")


def _as_shop(facts: Facts) -> Iterator[Evidence]:
    likeness = [*_likeness(facts, "like_fake_shop", "a fake shop")]
    yield from likeness
    if likeness and facts.get("sales_pressure"):
        text = "It says that the shop or its sale is about to end"
        yield Evidence("page", "sales_pressure", SALES_PRESSURE, text)
    # Many a small maker takes transfers and has free mail, but says where to find them.
    if not facts.get("payment_methods") or (facts.get("has_postal_address") and not likeness):
        return
    if facts.get("irreversible_payment_only"):
        methods = ", ".join(facts["payment_methods"])
        text = f"The page offers only payment that cannot be reversed: {methods}"
        yield Evidence("page", "irreversible_payment_only", IRREVERSIBLE_PAYMENT, text)
    contacts = [facts.get(name) for name in ("has_email", "has_phone", "has_postal_address")]
    if facts.get("free_mail"):
        yield Evidence("page", "free_mail", FREE_MAIL, "It sells, but gives a free e-mail address")
    elif contacts == [False] * 3:
        text = "It sells, but the page gives no e-mail, telephone or postal address"
        yield Evidence("page", "no_contact", NO_CONTACT, text)


def _likeness(facts: Facts, name: str, kind: str) -> Iterator[Evidence]:
    likeness = by_name(facts).get(name)
    if likeness and likeness["log_odds"] >= NOTABLE:
        text = f"The page is built like {kind}: {'; '.join(likeness['signs'])}"
        yield Evidence("page", name, min(likeness["log_odds"], MOST_FOR_LIKENESS), text)


def _as_plain_shop(case: Case, total: float, others: Sequence[Evidence]) -> Iterator[Evidence]:
    """A scammer writes the page, so it answers only a guess from spelling, down to even odds."""
    facts = case.facts
    if "like_fake_shop" not in facts or "trick" in facts or case.address.kind is not Kind.DOMAIN:
        return
    is_reachable = facts.get("has_postal_address") and facts.get("has_phone")
    earned = MOST_CREDIT if is_reachable else NOTABLE - facts["like_fake_shop"]["log_odds"]
    guess = sum(item.weight for item in others if item.family == "name")
    if (credit := round(min(earned, MOST_CREDIT, guess, total), 2)) > 0:
        text = "Whatever its name suggests, its prices and links are like an ordinary shop's"
        yield Evidence("page", "plain_shop", -credit, text)


def _weight(evidence: Sequence[Evidence]) -> float:
    return sum(item.weight for item in evidence)

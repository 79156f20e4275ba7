"""Evidence in plain words."""

from askance.files.wording import counted, opening
from askance.sites.address import Address
from askance.sites.comments.voices import ConceptTally, Tally
from askance.sites.facts import Facts, Tier, Trick
from askance.sites.scoring.addresses import Part

TELLING = 0.5  # Log-odds, of a resemblance.
_TRICKS = {
    Trick.HOMOGLYPH: "The name is spelled to look like {}, with look-alike characters",
    Trick.PREFIX: "The address shows {}, but leads to another site",
    Trick.BAIT: "The address joins the name of {} to a word that lures",
    Trick.SUBDOMAIN: "The address begins with the name of {}, but belongs to another site",
    Trick.TYPO: "The name is one letter away from {}",
    Trick.BORROWED: "The name contains that of {}",
}
TIERS = {
    Tier.TOP: "It is among the most visited sites in the world",
    Tier.POPULAR: "It is widely known: on several lists of popular sites",
    Tier.LISTED: "It is on one list of known or popular sites",
    Tier.OBSCURE: "It is not among the top million sites",
}
TLS_PROBLEMS = {
    "expired": "Its certificate has expired",
    "self-signed": "Its certificate is signed by nobody but itself",
    "wrong-name": "Its certificate is for another name",
}


def trick_played(facts: Facts) -> str:
    return _TRICKS[facts["trick"]].format(facts["imitates"])


def likeness(address: Address, part: Part, weight: float) -> str:
    if part is Part.SUBDOMAIN:
        subdomain = opening(address.subdomain, 40)
        return f"What stands before the site's name, “{subdomain}”, is typical of phishing"
    if part is Part.PATH:
        if (page := opening(address.path.partition("?")[0], 40)) == "/":
            return "What follows the site's name is typical of phishing links"
        return f"What follows the site's name, “{page}”, is typical of phishing links"
    if abs(weight) < TELLING:
        return "The name itself says little either way"
    kind = "known scams" if weight > 0 else "honest sites"
    return f"The name {address.site} is spelled like those of {kind}"


def company(facts: Facts) -> str:
    details = [f"founded {facts['founded'][:4]}"] if "founded" in facts else []
    details += [f"{facts['employees']:,.0f} staff"] if "employees" in facts else []
    name = facts.get("company", facts["company_id"])
    return ", ".join([f"Wikidata, which anyone can edit, gives it as the site of {name}", *details])


def duration(days: int) -> str:
    if days >= 730:
        return counted(int(days / 365.25 + 0.01), "year")
    return counted(round(days / 30.44), "month") if days >= 60 else counted(days, "day")


def concept_said(concept: ConceptTally, tally: Tally) -> str:
    if tally.distinct == 1:
        who = "The one comment says" if tally.total == 1 else "The one distinct comment says"
    else:
        verb = "says" if concept.comments == 1 else "say"
        who = f"{concept.comments:,} of {tally.distinct:,} comments {verb}"
    return f"{who} {concept.label}: “{concept.quotes[0]}”"

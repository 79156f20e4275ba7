"""What a reader should know of a check, though it carries no weight."""

from datetime import date

from askance.files.wording import counted
from askance.sites.address import Kind
from askance.sites.facts import Case, days_since
from askance.sites.report import Evidence


def caveats(case: Case, today: date) -> list[Evidence]:
    address, facts = case
    notes = []
    if address.kind is Kind.TENANT:
        text = "It is one customer's site on a shared host, whose own reputation does not count"
        notes.append(("name", "tenant", text))
    elif address.kind is Kind.SHORTENER and "redirects_to" not in facts:
        outcome = "did not lead anywhere" if "page_status" in facts else "was not followed"
        notes.append(("name", "shortener", f"It is a link shortener, and the link {outcome}"))
    if address.wrappings:
        wrappers = ", then ".join(dict.fromkeys(each.by for each in address.wrappings))
        text = f"The link is wrapped by {wrappers}. This is about its destination, {address.host}"
        notes.append(("name", "unwrapped", text))
    if address.user:
        text = f"What stands before the @ is no part of the site, which is {address.site}"
        notes.append(("name", "credentials", text))
    if facts.get("page_cut"):
        notes.append(
            ("page", "page_cut", "The page was too long or too slow, and only its start was read")
        )
    if facts.get("resolves") is False:
        notes.append(("hosting", "resolves", "The name leads to no server at present"))
    elif facts.get("private_address") and address.kind is not Kind.IP:
        notes.append(("hosting", "private_address", "The name leads to a private network"))
    if "network" in facts or "host_country" in facts:
        place = ", ".join(str(facts[name]) for name in ("network", "host_country") if name in facts)
        credit = f" ({facts['address_credit']})" if "address_credit" in facts else ""
        notes.append(("hosting", "network", f"Its server is at {place}{credit}"))
    if "created" in facts and days_since(facts["created"], today) < 0:
        text = f"Its registration on {facts['created']} is after the date of this check"
        notes.append(("registration", "created", text))
    if tally := facts.get("comments"):
        if repeats := tally.total - tally.unread - tally.distinct:
            text = (
                f"Near-copies and repeat authors count once: {repeats:,} of {tally.total:,} merged"
            )
            notes.append(("comments", "copies", text))
        if tally.unread:
            text = f"{counted(tally.unread, 'comment')} not in English went unread"
            notes.append(("comments", "unread", text))
        if tally.discounted:
            text = (
                "Voices of accounts with no record yet, or in a burst, count for less: "
                f"{tally.discounted:,} of {tally.distinct:,}"
            )
            notes.append(("comments", "discounted", text))
        if tally.current < (tally.distinct - tally.discounted) / 2:
            notes.append(("comments", "faded", "The comments are mostly old, and count for less"))
    return [Evidence(family, feature, 0.0, text) for family, feature, text in notes]

"""A ruling in words: what it means, and what to do next. No code reads these."""

from askance.sites.facts import Lure
from askance.sites.report import Reason
from askance.sites.scoring.rules import Ruling

_IF_PAID = "If you have paid, ask your bank at once to stop or reverse the payment."
_STAY_AWAY = f"Do not pay or enter any details. {_IF_PAID}"
_TYPE_IT = "If you meant {site}, type that yourself. Enter no passwords here."
_LOOK_FIRST = "Enter no password or card details until you know who runs it."
_NEW = "This site is new, registered {age} ago, and"
_ASK_THEM = "ask the sender by a number or an address that you already had."
_LEAVE_IT = f"Do not reply, pay, call or open anything in it. If in doubt, {_ASK_THEM} {_IF_PAID}"
# In place of `_LOOK_FIRST`, once the address shows what it is after.
_BY_LURE = {
    Lure.FEE: "Pay no toll, fine or tax, and claim no refund, through a link that you were sent. "
    "Look it up on the agency's own site.",
    Lure.PARCEL: "Pay no fee and give no card details here. "
    "Track the parcel on the carrier's own site, or in its app.",
    Lure.WALLET: "Connect no wallet, send no coins, and never type a recovery phrase.",
    Lure.SHOP: "Look for a company address and for independent reviews first. "
    "If you buy, pay by credit card or another way that can be reversed.",
    Lure.SIGN_IN: "Enter no password or code here. Sign in from a bookmark, or in the app. "
    "If you have entered one, change it now.",
}

_SENTENCES = {
    Reason.LISTED: ("{source} lists this address as suspected {threat}.", _STAY_AWAY),
    Reason.PAGE_LISTED: ("{source} lists this very page as suspected {threat}.", _STAY_AWAY),
    Reason.REPORTED: ("Several people independently report fraud.", _STAY_AWAY),
    Reason.COMPLAINTS: (
        "There are serious complaints, though not enough to be sure.",
        "Read the complaints, and do not pay until you have confirmed who runs the site. "
        + _IF_PAID,
    ),
    Reason.FALSE_LOGIN: (
        "It {asks} in the name of {site}, which it is not.",
        _TYPE_IT,
    ),
    Reason.DANGEROUS_REQUEST: (
        "It {asks}, as no honest page does.",
        "Close the page, and do nothing that it says. If you already have, get help at once.",
    ),
    Reason.HOST_WARNING: (
        "Its host or your browser warns that it is suspected of phishing.",
        "Do not go past the warning, and enter no passwords or card details.",
    ),
    Reason.PHISHING_PAGE: (
        "The page is built like a phishing page, but that is circumstance, not proof.",
        "Enter no passwords or card details here. Reach the service by an address that you know.",
    ),
    Reason.FAKE_SHOP: (
        "The page is built like a fake shop, but that is circumstance, not proof.",
        _LOOK_FIRST,
    ),
    Reason.LOOKALIKE: ("It could be mistaken for {site}, which is another site.", _TYPE_IT),
    Reason.WARNINGS: (
        "Others have warned of it, though not lately or surely enough to go by.",
        _LOOK_FIRST,
    ),
    Reason.RESEMBLES_SCAMS: (
        "It has much in common with known scams, but that is circumstance, not proof.",
        _LOOK_FIRST,
    ),
    Reason.NEW_AND_DOUBTFUL: (
        f"{_NEW} resembles known scams in other ways. That is circumstance, not proof.",
        _LOOK_FIRST,
    ),
    Reason.NEW: (
        f"{_NEW} has no track record yet. Every honest site starts that way.",
        _LOOK_FIRST,
    ),
    Reason.DESTINATION: ("It leads to {site}.", ""),
    Reason.REDIRECTS: (
        "Little speaks against the site, but it leads on to {site}.",
        "Check {site} too.",
    ),
    Reason.CARRIES_LINK: (
        "The site is established, but this link may lead on to {site}.",
        "Check {site} too.",
    ),
    Reason.RELAYED: (
        "The link names {site}, but what it shows comes by way of {wrapper}.",
        _TYPE_IT,
    ),
    Reason.SHORTENER: (
        "This is a link shortener or redirect, which can lead anywhere.",
        "Ask the sender for the full address, and check that.",
    ),
    Reason.UPLOAD: (
        "Anyone can publish on this host, so its reputation says nothing of this page.",
        "Trust it only as far as you trust the sender. Enter no passwords or card details.",
    ),
    Reason.UNREGISTERED: (
        "Nobody has registered this domain.",
        "Check the spelling of the address.",
    ),
    Reason.PRIVATE: (
        "This address is on a private network, which has no public reputation.",
        "Ask whoever runs that network.",
    ),
    Reason.RESOLVER: (
        "This is the address of a public DNS resolver, run by {operator}.",
        "It looks up other sites' names. Check those sites instead.",
    ),
    Reason.GUEST: (
        "{site} is established, but this address may be a stranger's page there.",
        "Trust it only as far as you trust the sender. To sign in or pay, go by the front page.",
    ),
    Reason.OWN: ("This is a site of {owner}, by your own file.", "Take the usual care."),
    Reason.MAILBOX: (
        "This is an e-mail address. Its domain is established, but that does not prove who wrote.",
        "Senders can be forged, and mailboxes are free. Check the links in the message instead.",
    ),
    Reason.UNREAD: (
        "Little speaks against the site, but this page was not read, and old sites get hacked.",
        "Enter no passwords or card details unless you went there yourself.",
    ),
    Reason.MIXED: ("The evidence points both ways.", _LOOK_FIRST),
    Reason.DOUBTS: ("Something speaks against this site, but too little to go by.", _LOOK_FIRST),
    Reason.TOO_LITTLE: ("Too little is known about this site.", _LOOK_FIRST),
    Reason.LISTS_UNREAD: (
        "Little speaks against it, but the blocklists could not be read.",
        "Check it again once they are mended.",
    ),
    Reason.ALLOWED: ("Your own lists allow this site.", "Take the usual care."),
    Reason.CLEARED: ("The moderators have cleared this site on appeal.", "Take the usual care."),
    Reason.ESTABLISHED: (
        "This is an established site, and little speaks against it.",
        "Take the usual care: even an honest site can be hacked or sell badly.",
    ),
    Reason.BAD_LINK: ("It links to {site}. {why}", _LEAVE_IT),
    Reason.MISLEADING_LINK: ("Its links do not lead where it says.", _LEAVE_IT),
    Reason.FALSE_SENDER: ("It does not seem to be from whom it says.", _LEAVE_IT),
    Reason.ATTACHMENT: ("Its attachment is of a kind that attacks use.", _LEAVE_IT),
    Reason.WORDING: ("It reads like a scam.", _LEAVE_IT),
    Reason.UNCONFIRMED: (
        "Too little speaks against this message to call it a scam, or for it to clear it.",
        f"Before you pay, sign in or share a code, {_ASK_THEM}",
    ),
    Reason.AUTHENTICATED: (
        "It came from {sender}, which is established, and little speaks against it.",
        "Take the usual care: even an honest sender's account can be taken over.",
    ),
}


def summary_of(ruling: Ruling) -> str:
    summary = _SENTENCES[ruling.reason][0].format_map(ruling.names)
    if ruling.reason is Reason.DESTINATION and ruling.onward:
        return f"{summary} {summary_of(ruling.onward)}"
    return summary


def advice_of(ruling: Ruling) -> str:
    if ruling.onward:
        return advice_of(ruling.onward)
    advice = _SENTENCES[ruling.reason][1]
    if ruling.lure and advice == _LOOK_FIRST:
        return _BY_LURE[ruling.lure]
    if ruling.lure in (Lure.FEE, Lure.PARCEL, Lure.WALLET) and advice == _TYPE_IT:
        return _BY_LURE[ruling.lure]
    if ruling.lure is Lure.SHOP and advice == _TYPE_IT:
        advice = "If you meant {site}, type that yourself. Buy nothing here."
    if ruling.lure is Lure.SIGN_IN and advice == _STAY_AWAY:
        return _BY_LURE[Lure.SIGN_IN]
    return advice.format_map(ruling.names)

"""All that can be known of an address. Each fact is declared once, in `Facts`.

The columns that a user may supply, the check of outside sources and the manual's table follow.
"""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from enum import StrEnum
from typing import Annotated, Any, Literal, NamedTuple, NotRequired, cast, get_type_hints

from typing_extensions import TypedDict  # Before Python 3.12, pydantic cannot check the usual one.

from askance.errors import AskanceError
from askance.files.decoding import page_text
from askance.files.values import is_missing, parse_date, parse_number
from askance.sites.address import Address
from askance.sites.comments.voices import ConceptTally, ReadComments, Tally
from askance.sites.listing import Allowance, Listing

ValueType = Literal["date", "flag", "number", "text", "markup"]
Day = Annotated[str, "YYYY-MM-DD"]


class Tier(StrEnum):
    TOP = "top"  # Among the top ten or twenty thousand.
    POPULAR = "popular"  # On two lists.
    LISTED = "listed"  # On one.
    OBSCURE = "obscure"


class Trick(StrEnum):
    HOMOGLYPH = "homoglyph"  # paypa1.example
    PREFIX = "prefix"  # paypal.com.shop.example, paypal.com@shop.example
    BAIT = "bait"  # paypal-login.example
    SUBDOMAIN = "subdomain"  # paypal.shop.example
    TYPO = "typo"  # paypall.example
    BORROWED = "borrowed"  # paypal.example, mypaypalpage.example


class Ask(StrEnum):
    """What a page asks for, the gravest first."""

    PHRASE = "phrase"  # A wallet's recovery phrase.
    COMMAND = "command"  # To paste into the visitor's own computer.
    PASSWORD = "password"
    CARD = "card"
    CODE = "code"
    ACCOUNT = "account"  # The first step of a sign-in.
    WALLET = "wallet"  # To be connected.
    CALL = "call"  # To a number, about a supposed infection.
    DOWNLOAD = "download"


SECRETS = frozenset({Ask.PHRASE, Ask.PASSWORD, Ask.CARD, Ask.CODE, Ask.ACCOUNT, Ask.WALLET})


NOTABLE = 1.0  # A likeness with lower log-odds says nothing against a page.


class Likeness(TypedDict):
    """A learned reading of a page."""

    log_odds: float
    signs: list[str]  # What weighed most, in words.


class StandIn(StrEnum):
    """What came in place of a site's own page."""

    CHALLENGE = "challenge"
    ERROR = "error"
    REFUSAL = "refusal"
    FILE = "file"
    UNREADABLE = "unreadable"
    PARKED = "parked"
    BLANK = "blank"
    WARNING = "warning"  # A host's or a browser's, of suspected phishing.


class Lure(StrEnum):
    """What a scam is after. The more particular come first."""

    FEE = "fee"  # A toll, a fine or a tax.
    PARCEL = "parcel"
    WALLET = "wallet"
    SHOP = "shop"
    SIGN_IN = "sign-in"


class Guest(StrEnum):
    """Why an address may be a stranger's, and not the work of its site's owner."""

    SUBDOMAIN = "subdomain"  # One that sites do not usually have.
    IDENTIFIER = "identifier"  # As a document or a form has.
    FOLDER = "folder"  # A page among uploads or a program's files, where kits are hidden.
    PATH = "path"  # One that is not like a site's own navigation.


class Excerpt(TypedDict):
    """What one post says of a site."""

    text: str
    date: NotRequired[Day | None]
    author: NotRequired[str]
    source: NotRequired[str]


class Ratings(TypedDict):
    count: int
    mean: float
    lean: float  # From -1, for many trusted members' five stars, to 1.


class Notes(TypedDict):
    public: int
    weighed: int


class Fact(NamedTuple):
    source: str  # Whichever finds it. "several" is any that can.
    meaning: str
    highest: float | None = None  # Of a number that also cannot be negative.


class Column(Fact):
    """A fact that a user may supply, in place of its source."""


class Facts(TypedDict, total=False):
    """Whatever is unknown is absent. Other people's sources may add keys of their own."""

    popularity: Annotated[Tier, Fact("popularity", "How widely the site is known")]
    popular_on: Annotated[Sequence[str], Fact("popularity", "The built-in lists that hold it")]
    vetted: Annotated[bool, Fact("popularity", "Whether such a name is kept from squatters")]
    guest: Annotated[Guest, Fact("popularity", "Why the address may not be its owner's work")]
    trick: Annotated[Trick, Fact("lookalike", "How the address imitates another")]
    imitates: Annotated[str, Fact("lookalike", "The site that it imitates")]
    lure: Annotated[Lure, Fact("lookalike", "What its words would be after, were it a scam")]
    own_organisation: Annotated[str, Fact("lookalike", "Whose it is, by your own file")]

    listings: Annotated[list[Listing], Fact("several", "What blocklists say")]
    allowed: Annotated[Allowance, Fact("lists", "Your own allowance, or an upheld appeal")]
    rank: Annotated[int, Fact("ranks", "Its best place on your lists of ranks")]
    ranked_on: Annotated[list[str], Fact("ranks", "Those that hold it")]
    inbound_links: Annotated[float, Column("ranks", "Networks that link to it")]

    comments: Annotated[Tally, Fact("comments", "Counts of comments, voices and fraud `reports`")]
    concepts: Annotated[list[ConceptTally], Fact("comments", "Given as the report's `concepts`")]
    posts: Annotated[list[Excerpt], Fact("several", "Read as comments, and then dropped")]
    read_notes: Annotated[ReadComments, Fact("smartnotes", "Tallied as comments, then dropped")]
    notes: Annotated[Notes, Fact("smartnotes", "How many notes are `public`, and `weighed`")]
    ratings: Annotated[Ratings, Fact("smartnotes", "Members' stars")]

    registered: Annotated[bool, Fact("registration", "Whether anyone holds the domain")]
    created: Annotated[Day, Column("registration", "When it was registered")]
    updated: Annotated[Day, Column("registration", "When its record last changed")]
    expires: Annotated[Day, Column("registration", "When it runs out")]
    registrar: Annotated[str, Column("registration", "Through whom it was registered")]
    registrar_abuse: Annotated[list[str], Fact("registration", "Its mail and telephone for abuse")]
    country: Annotated[str, Column("registration", "The holder's country")]

    resolves: Annotated[bool, Fact("dns", "Whether the name leads to a server")]
    addresses: Annotated[list[str], Fact("dns", "Its first IP addresses")]
    address_count: Annotated[float, Column("dns", "How many it has")]
    private_address: Annotated[bool, Fact("dns", "Whether any is on a private network")]
    name_servers: Annotated[list[str], Fact("dns", "The domain's name servers")]
    parked: Annotated[bool, Fact("dns", "Whether those serve unused domains")]
    has_mx: Annotated[bool, Column("dns", "Whether the domain receives mail")]
    has_spf: Annotated[bool, Column("dns", "Whether it names its senders")]
    has_dmarc: Annotated[bool, Column("dns", "Whether it has a policy on forged mail")]

    asn: Annotated[str | int, Column("hosting", "The number of the server's network")]
    network: Annotated[str, Fact("hosting", "That network's name")]
    host_country: Annotated[str, Column("hosting", "The server's country")]
    latitude: Annotated[float, Column("hosting", "The server's latitude")]
    longitude: Annotated[float, Column("hosting", "The server's longitude")]
    address_credit: Annotated[str, Fact("hosting", "Whose data says so")]

    host_address: Annotated[str, Fact("abuse", "The IP address whose registration was read")]
    host_operator: Annotated[str, Fact("abuse", "Who holds that address")]
    host_abuse: Annotated[list[str], Fact("abuse", "Their mail and telephone for abuse")]

    tls_valid: Annotated[bool, Column("certificate", "Whether the certificate can be verified")]
    tls_problem: Annotated[str, Fact("certificate", "If not, why")]
    tls_issuer: Annotated[str, Column("certificate", "Who issued it")]
    tls_issued: Annotated[Day, Fact("certificate", "Its first day")]
    tls_expires: Annotated[Day, Fact("certificate", "Its last day")]

    html: Annotated[str, Fact("page", "A saved page, which is read and then dropped")]
    page_saved: Annotated[bool, Fact("page", "Whether the page was given, and so not fetched")]
    stand_in: Annotated[StandIn, Fact("page", "What came in place of the site's own page")]
    page_cut: Annotated[bool, Fact("page", "Whether only a part of it was read")]
    unopened: Annotated[bool, Fact("page", "Whether the link was spared, as it could name or act")]
    read_instead: Annotated[str, Fact("page", "The path that was read in its place")]
    page_status: Annotated[int, Fact("page", "The HTTP status of the last reply")]
    final_url: Annotated[str, Fact("page", "Where the link ended, if on another host")]
    redirects_to: Annotated[str, Fact("page", "That host")]
    leads_to: Annotated[str, Fact("page", "That host's site, if it is another")]
    via_hosts: Annotated[list[str], Fact("page", "The hosts in between")]
    password_form: Annotated[bool, Fact("page", "Whether the page asks for a password")]
    claims_brand: Annotated[str, Fact("page", "Another's site, which the page passes for")]
    claim_shown_by: Annotated[list[str], Fact("page", "Where it does so, as `title` or `links`")]
    asks_for: Annotated[list[Ask], Fact("page", "What it asks for, as `password` or `card`")]
    own_sign_in: Annotated[bool, Fact("page", "Whether it seems the site's own sign-in or webmail")]
    like_phishing: Annotated[Likeness, Fact("page", "How far it is built like phishing, if at all")]
    like_fake_shop: Annotated[Likeness, Fact("page", "How far it is built like a fake shop")]
    sales_pressure: Annotated[
        bool, Fact("page", "Whether a shop says that it or its sale is ending")
    ]
    payment_methods: Annotated[list[str], Fact("page", "The ways to pay that it offers")]
    irreversible_payment_only: Annotated[bool, Fact("page", "Whether none can be reversed")]
    has_email: Annotated[bool, Fact("page", "Whether it gives an e-mail address")]
    free_mail: Annotated[bool, Fact("page", "Whether that is a free one")]
    has_phone: Annotated[bool, Fact("page", "Whether it gives a telephone number")]
    has_postal_address: Annotated[bool, Fact("page", "Whether it gives a postal address")]

    company: Annotated[str, Fact("wikidata", "The firm whose site it is")]
    company_id: Annotated[str, Fact("wikidata", "That firm's item")]
    founded: Annotated[Day, Column("wikidata", "When it was founded")]
    employees: Annotated[float, Column("wikidata", "Its staff")]
    revenue: Annotated[float, Column("wikidata", "Its revenue")]
    revenue_currency: Annotated[str, Fact("wikidata", "The currency of that")]
    market_value: Annotated[float, Column("wikidata", "Its market value")]
    market_value_currency: Annotated[str, Fact("wikidata", "The currency of that")]

    first_archived: Annotated[Day, Column("wayback", "The site's first capture")]
    first_certificate: Annotated[Day, Column("crtsh", "Its first logged certificate")]
    mentions: Annotated[float, Column("hackernews", "Posts that name it")]
    scanners_asked: Annotated[int, Fact("virustotal", "Scanners that gave an opinion")]
    scanners_against: Annotated[int, Fact("virustotal", "Those that object to it")]
    votes_against: Annotated[float, Column("virustotal", "Users' votes against it", 10**9)]
    votes_for: Annotated[float, Column("virustotal", "Users' votes for it", 10**9)]
    wot_safety: Annotated[float, Column("wot", "Its rating for safety", 100)]
    wot_safety_confidence: Annotated[float, Column("wot", "The confidence in that", 100)]
    wot_child_safety: Annotated[float, Column("wot", "Its rating for children")]
    wot_child_safety_confidence: Annotated[float, Fact("wot", "The confidence in that")]
    wot_categories: Annotated[list[str], Fact("wot", "What raters call it")]


class Case(NamedTuple):
    """An address, with all that the sources and the user have said of it."""

    address: Address
    facts: Facts


_HINTS = get_type_hints(Facts, include_extras=True)
DECLARED: dict[str, Fact] = {name: hint.__metadata__[-1] for name, hint in _HINTS.items()}
_VALUE_TYPES: dict[Any, ValueType] = {bool: "flag", float: "number"}
COLUMNS: dict[str, ValueType] = {
    name: "date" if "YYYY-MM-DD" in hint.__metadata__ else _VALUE_TYPES.get(hint.__origin__, "text")
    for name, hint in _HINTS.items()
    if isinstance(DECLARED[name], Column)
}
# A page is no column for a model to learn from: only what is read in it goes on.
STATED: dict[str, ValueType] = COLUMNS | {"html": "markup"}
_PARSERS: dict[ValueType, Callable[[Any], Any]] = {
    "date": parse_date,
    "flag": parse_number,
    "number": parse_number,
    "text": str,
    "markup": lambda page: page_text(page, None) if isinstance(page, bytes) else str(page),
}


def by_name(facts: Facts) -> dict[str, Any]:
    """For a name that is known only at run time, such as a column's."""
    return cast(dict[str, Any], facts)


def as_facts(values: Mapping[str, Any]) -> Facts:
    """The reverse of `by_name`, less whatever is None."""
    return cast(Facts, {name: value for name, value in values.items() if value is not None})


def found_by(source: str) -> frozenset[str]:
    return frozenset(name for name, fact in DECLARED.items() if fact.source == source)


def stated_facts(values: Mapping[str, Any], types: Mapping[str, ValueType]) -> Facts:
    """Values from a caller, in the form that sources give."""
    if unknown := sorted(values.keys() - types.keys()):
        raise AskanceError(f"There is no feature {unknown[0]!r}. The features: {', '.join(types)}.")
    given = {name: value for name, value in values.items() if not is_missing(value)}
    return as_facts({n: as_fact(_PARSERS[types[n]](v), types[n]) for n, v in given.items()})


def as_fact(value: Any, type: ValueType) -> Any:
    if type == "flag":
        return bool(value)
    return value if type in ("number", "markup") else " ".join(str(value).split())


def check_ranges(facts: Facts) -> None:
    for name, value in by_name(facts).items():
        highest = DECLARED[name].highest if name in DECLARED else None
        if highest and not 0 <= value <= highest:
            raise AskanceError(f"{name} must be from 0 to {highest:,}, not {value:g}.")


def days_since(day: str, today: date) -> int:
    return (today - date.fromisoformat(day)).days


def age_in_days(facts: Facts, today: date) -> int | None:
    """None also for a registration after `today`, which says nothing of the site back then."""
    age = days_since(facts["created"], today) if "created" in facts else -1
    return age if age >= 0 else None

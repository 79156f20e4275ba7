"""The wording that shows what part an address plays in a sentence.

Patterns see plain words (`askance.text.words`) with a space before each. Colons, dashes and
brackets are commas there. A "before" pattern ends at the address; an "after" one starts there.
"""

import re

SITE = (
    r"(?:web ?sites?|sites?|(?:web ?)?shops?|stores?|platforms?|exchanges?|compan(?:y|ies)|sellers?"
    r"|vendors?|brokers?|domains?|retailers?|merchants?|web ?page|firm)"
)
_BAD = r"(?:scam\w*|fraud\w*|fake|phishing|bogus|malicious|rip ?off|counterfeit|crooks|thieves)"
# Words that may stand between a cue and its address: "reported it to [the FTC's site at] ...".
_FILLER = (
    r"(?: (?:,|the|a|an|my|our|real|official|genuine|legit|legitimate|actual|original|popular"
    r"|website|site|page|blog|forum|called|at|on|here|https?|www|\.))*$"
)


def _gap(most: int) -> str:
    """A few words that do not leave the clause or turn to another site."""
    return (
        r"(?: (?!(?:,|and|but|that|which|because|about|from|for|after|when|against|is|was"
        rf"|{_BAD})\b|, )\S+){{0,{most}}}"
    )


def _before(*cues: str, filler: str = _FILLER) -> re.Pattern[str]:
    return re.compile(rf" (?:{'|'.join(cues)}){filler}")


def _after(*cues: str) -> re.Pattern[str]:
    return re.compile(rf"(?: ,| s)?(?: which| who)? (?:{'|'.join(cues)})(?= |$)")


# Somebody who was told, or who tells.
SOURCE_BEFORE = _before(
    rf"(?:report(?:ed|ing)?|complain(?:ed|t|ts)?|forwarded|submitted|flagged){_gap(4)}"
    r" (?:to|with(?<!complaint with)|via|through)",
    rf"report(?:ed)? (?:it|them|this|these|him|her|_|scams?|fraud|the \w+){_gap(3)} (?:to|at|on)",
    rf"(?:filed?|filing|lodged?|opened|raised){_gap(2)} (?:report|complaint|dispute|claim|case)"
    rf"{_gap(2)} (?:with|at|on|to|through|via)",
    r"according to|as per|per|says|source|sources|courtesy of|thanks to|cited by|credit",
    r"(?:reported|published|written|exposed|flagged|blocked|listed|confirmed|warned) (?:by|on|in)",
    r"(?:screenshots?|screen shots?|proof|evidence|pics?|photos?|images?|article|write ?up|video"
    r"|thread|reviews?|story|more info|more information|more details|further reading|references?)"
    r"(?: (?:is|are|of it|of this|about it|about them))?(?: (?:,|at|on|in|here))",
    r"(?:article|report|review|story|warning|information|advice) (?:from|by)",
    rf"(?:read|learned|learnt|heard)(?: about)?{_gap(3)} (?:on|at|in|from)",
    rf"(?:check(?:ed|ing)?|look(?:ed)? (?:\w+ ){{0,2}}up|scanned|search(?:ed)?|verif\w+|confirm\w*"
    rf"|ran){_gap(4)} (?:on|at|with|through|using|via|in)",
    r"and read|see(?: also)?|checked|consulted|whois",
)
SOURCE_AFTER = _after(
    r"(?:has |have |had )?(?:reports|reported|warns|warned|wrote|writes|explains|exposed|flags"
    r"|flagged|rates|rated|confirms|covered|lists (?:it|them|this))",
    rf"(?:says|said|shows|showed|lists|calls|found)(?: \S+){{0,7}} (?:{_BAD}|unsafe|registered)",
    r"(?:has|have|had|ran|published) (?:\w+ ){0,3}(?:article|story|report|thread|warning|list)s?",
    r"to (?:check|verify|look up|report|scan)|for (?:more|details)|article|helped me",
)
# The way by which an advert, a message or the money came.
CHANNEL_BEFORE = _before(
    r"(?:ads?|adverts?|advertisements?|advertis(?:ed|ing|es)|listings?|posts?|posted"
    r"|postings?|jobs?"
    r"|resume|cv|profile|applied|met|contacted|messaged|approached"
    rf"|someone|seller|buyer|scammers?){_gap(5)} (?:on|through|thru|via)",
    rf"(?:found|saw|seen|came across|discovered)(?: (?:it|them|him|her|this|(?:the|this|a) {SITE}"
    r"|(?:the|this|a) link))? (?:on|through|thru|via)",
    r"(?:ads?|adverts?|advertisements?) (?:at|from|in)",
    rf"(?:paid|pay|paying|payment|sent|wired|transferred){_gap(4)} (?:through|thru|via|with"
    rf"|using|by)",
    r"(?:hosted|registered|shipped|delivered|built|powered|protected) (?:by|with|on|through|via)",
    r"via|registrar(?: is)?",
)
CHANNEL_AFTER = _after(
    r"(?:e ?mail|mail)(?: address| account)|address|ads?|adverts?|listing|users?|group|seller",
    r"(?:refunded|reversed|reimbursed) (?:me|it|the)",
)
# Whoever was imitated or robbed.
VICTIM_BEFORE = _before(
    r"(?:pretend|claim|purport|appear|seem)\w* to (?:be|come|represent|work)(?: from| for| with)?",
    r"(?:pos(?:e|es|ed|ing)|masquerad\w+|disguised|passing itself off) as",
    r"(?:impersonat|imitat|mimic|spoof|typosquat)\w*|copies|copied|copying|clon(?:es|ed|ing)",
    r"(?:copy|clone|imitation|replica|version|knock ?off|look ?alike|misspelling|typo) of",
    r"(?:look(?:s|ed|ing)?|designed|styled) (?:\w+ )?like|(?:similar|identical) to|resembl\w+",
    rf"(?:copied|stolen|stole|lifted|taken){_gap(4)} from",
    r"(?:supposedly|allegedly|apparently|(?:said|says|saying|thought) (?:it|they|he|she) \w+) from",
    r"thought (?:it was|i was on)|the (?:real|official|genuine|legitimate"
    r"|correct)(?: \w+)?(?: is)?",
    rf"(?:real|official|genuine|original) (?:web ?)?site(?: (?:for|of){_gap(4)})? is",
    r"(?:not (?:to )?(?:be )?confused?|not affiliated|no connection"
    r"|nothing to do) with(?: \S+){0,12}",
    r"(?:vulnerability|flaw|bug|xss|breach|attack|injection) (?:in|on|at|of|against)"
    r"|target(?:s|ing)",
)
VICTIM_AFTER = _after(
    r"(?:was|were|is|has been|got|gets|is being)(?: all)? (?:hacked|breached|spoofed|impersonated"
    r"|cloned|copied|imitated|defaced|rooted|attacked)",
    r"(?:is|was) the (?:real|official|genuine)|clones?|look ?alikes?|impersonators?|logo",
)
CONTRAST_BEFORE = _before(
    r"unlike|than|compared? (?:to|with)|instead of|versus|vs|as opposed to|, not|not on|except",
    r"should have (?:used|gone to|gone with|bought from|ordered from|stuck with)|stick (?:to|with)",
)
CONTRAST_AFTER = _after("instead(?! of)")
# In "moved my money from A to B", A is only where it was.
MOVED_FROM = _before(rf"(?:transfer\w*|mov(?:e|ed|ing)|sen[dt]|switch\w*){_gap(5)} from")
MOVED_TO = _after("to|into")

# The writer dealt with the site, or says what it is.
DEALT_BEFORE = _before(
    rf"(?:order(?:s|ed|ing)?|bought|buy(?:ing)?|purchas\w+|shop(?:ped|ping)|booked){_gap(6)}"
    r" (?:from|at|with)",
    r"(?:ordered|bought|purchased|booked|shopped) (?:on|through)",
    r"(?:scammed|cheated|robbed|defrauded|conned|ripped off|charged) by",
    r"avoid|beware(?: of)?|(?:stay|keep) away from|steer clear of|watch out for",
    r"(?<!s do )(?<!ey do )(?<!does )(?:not|never) (?:use|trust|visit)|recommend(?:ing)?"
    r"|i (?:love|like|trust|hate)|been using|have used",
    r"(?:experience|dealing|dealt|business|communicating|issues?|problems?) with"
    r"|customer of|thank you|thanks|well done",
    filler=r"(?: (?:,|the|website|site|called))*$",
)
RUN_BEFORE = _before("avoid|use|using|used|trust|recommend|like|love|with", filler="$")
PRAISED_BEFORE = _before(r"(?:happy|pleased|satisfied|impressed) with|how (?:awesome|great|good)")
CALLED_BEFORE = _before(
    rf"(?:{SITE}|web(?= address))(?: (?:address|name))?(?: (?:is|was|at|called|named))?",
    filler="(?: ,)?$",
)
LURED_BEFORE = _before(
    rf"{_BAD}(?: \w+)? (?:{SITE}|link|page|form|url|login)(?: (?:is|was|at|on|here|called))*",
    r"(?:asked|told|directed|redirected|redirects|sent|took|takes|led|leads|instructed)"
    r"(?: me| us| you| the \w+)? to(?: (?:go to|visit|log ?in at|log in to|sign up at|open"
    r"|click))?",
    r"clicked(?: on)?(?: (?:the|a|this) link)?",
    rf"(?:entered|enter|typed|deposited|invested){_gap(4)} (?:at|on|into|in)",
    filler="(?: ,)?$",
)
ACCUSED_AFTER = _after(
    rf"(?:is|are|was|were)(?: (?:not|a|an|no|just|such|total|complete|big|another|known))* {_BAD}",
    r"(?:is|are) (?:not )?(?:legit|legitimate|safe|trustworthy)",
    r"(?:has |have )?(?:scammed|cheated|robbed|stole|steals|ripped|took my|kept my"
    r"|charged (?:me|my))",
)
JUDGED_AFTER = _after(
    r"(?:is|are|was|were|has been|have been)(?: (?:not|a|an|the|always|so|my))* (?:great|good|best"
    r"|excellent|awesome|amazing|fine|fantastic|wonderful|reliable|honest|easy|terrible|awful"
    r"|worst|horrible|bad|useless|favou?rite)",
    r"(?:has |have )?(?:never|always|refused|refuses|delivered|shipped|cancelled|sold me|sent me)",
    r"(?:did|does|will|would) not (?:ship|deliver|refund|send|pay|let)",
    r"(?:is )?one of the (?:best|worst)|(?:has|have) not (?:responded|replied|refunded|shipped)",
    r"has (?:the )?(?:best|great|good|excellent)",
)
FAKE_BEFORE = _before(r"fake|spoofed|bogus|phony|counterfeit", filler="$")

# How later sentences go on about a site, or turn to somebody else.
THE_SITE = re.compile(
    rf" (?:the|this|that|their|these)(?: (?:same|{_BAD}|online|trading))? {SITE}\b"
)
PRONOUN = re.compile(
    r" (?:they|them|their|it|these (?:people|guys)|this (?:is|was)|the scammers?)\b"
)
DEALINGS = re.compile(
    r" (?:(?:my|the|no|his|her) (?:order|parcel|package|items?|goods|product|money|funds|refund"
    r"|tracking|deposit|withdrawal)|withdraw\w*|customer (?:service|support)|(?:nothing|never)"
    r" (?:ever )?(?:arrived|came|received|got)|i (?:was|got|have been) (?:scammed|charged"
    r"|cheated))\b"
)
# Whoever took the payment or showed the advert was not the one to send the goods.
PAID_OR_FOUND = re.compile(r" (?:paid|payment|ads?|adverts?|found (?:it|them))\b")
UNDELIVERED = re.compile(
    r" (?:never|not|nothing)(?: (?:ever|even|was|been))? (?:ship(?:ped)?|deliver(?:ed)?|arrived?)\b"
)
OTHER_PARTY = re.compile(
    r" (?:(?:my|the|a|our) (?:\w+ )?(?:bank|card (?:company|issuer)|landlord|friend|boss|lawyer"
    r"|neighbou?rs?|courier|post office|authorities)(?! (?:account|details|card|transfer))"
    r"|police|fbi|ftc|bbb|paypal|amazon|ebay|visa|mastercard"
    rf"|(?:another|other|different|second|previous) (?:\w+ )?{SITE}|elsewhere"
    r"|unrelated|by the way|btw|separately|on another note)\b"
)

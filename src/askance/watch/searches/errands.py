"""What anyone looks for, whatever their work. A log of one person could not teach it.

An errand's words are taken out of a search and the rest is judged, so adding them hides nothing.
Words for what an insider might want, such as "salary", "admin" and "customer", are in no list.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from askance.text.tokens import split
from askance.watch.events import Event, Profile
from askance.watch.judgement import ERRAND, UNDETERMINED, Judge, Judgement
from askance.watch.searches.terms import content_words

_SETTING_UP = """2fa acceptable activate antivirus authenticator awareness badge bitlocker buddy
    byod citrix configure desktop docking duo email enrol enroll enrollment enrolment ethernet
    filevault git github gitlab gpg handbook headset helpdesk induction install installation
    installing intune jira joiner keyboard laptop lastpass login logon macbook mailbox mfa monitor
    okta onboard onboarding onedrive orientation otp outlook passcode passphrase password phishing
    printer probation setup sharepoint signin slack ssh sso training unlock username vdi vpn webcam
    webex welcome wi wifi wireless yubikey zoom 1password"""
_EVERYDAY = """401k absence appraisal benefits cafeteria calendar canteen carpool commute concur
    conduct desk directory expenses extension holiday hr intranet letterhead locker lunch meeting
    mileage newsletter office org organigram overtime p60 parking payday payslip paystub pension
    pto reception reimbursement rota shuttle stationery timecard timesheet townhall vacation
    visitor w2 workday"""
# Errands only together, since each word has other uses.
_PAIRS = {
    True: """set up, setting up, sign on, sign in, log in, two factor, multi factor, remote access,
        request access, access request, new employee, new hire, new starter, first day, first week,
        getting started, disk encryption, screen lock, dev environment, development environment,
        direct deposit, key card, id card, guest network, shared drive, security policy, proxy
        settings, data protection, microsoft teams, create account, account locked""",
    False: """annual leave, sick leave, leave request, leave balance, leave policy, time off, pay
        slip, pay stub, pay day, pay date, payroll dates, time sheet, organization chart,
        organisation chart, travel policy, travel booking, book travel, per diem, help desk,
        service desk, it support, it ticket, support ticket, book room, room booking, conference
        room, phone list, phone book, staff list, floor plan, all hands, town hall, dress code,
        fire drill, performance review, brand guidelines, brand templates, company logo, slide
        template, powerpoint template, from home, remote work, tax form, health insurance""",
}
# These belong to an errand only beside one of those.
_BESIDE = """access account agenda allowance annual app application approval balance bank book
    booking broken calendar card certificate change channel chart checklist claim client code
    company compliance computer config connect connection contact corporate course create date day
    deadline download drive driver email employee enable error expired expiry faq fi first forgot
    forgotten form generate guest guide guideline help home hours info instructions invite issue
    key leave link list locked lost mac manager mandatory map menu mobile network new number open
    order page pass permit phone plan policy portal problem process program programme public
    register remote renew replace replacement report request requirements reset room rules scheme
    schedule security self service set settings signature software staff start submit support team
    template ticket time today token tool update user week windows work working"""


def _keys(text: str) -> list[str]:
    """Only plurals are folded, since stems would make one word of "trains" and "training"."""
    return [word.removesuffix("s") for word in split(text)]


_SETTING_UP_KEYS, _BESIDE_KEYS = frozenset(_keys(_SETTING_UP)), frozenset(_keys(_BESIDE))
_ERRAND_KEYS = _SETTING_UP_KEYS.union(_keys(_EVERYDAY))
_PAIR_KEYS = {
    tuple(_keys(pair)): is_setup for is_setup, pairs in _PAIRS.items() for pair in pairs.split(",")
}


class Errand(NamedTuple):
    rest: str  # The search's other words.
    is_setup: bool  # Whether it is among the things that a newcomer must do.


def without_errands(
    judge: Judge,
    events: Sequence[Event],
    profiles: Sequence[Profile],
    judgements: Sequence[Judgement],
) -> list[Judgement]:
    """The judgements, with no errand counting against anyone."""
    judged, mixed = list(judgements), {}
    for at, (event, whole) in enumerate(zip(events, judgements, strict=True)):
        if (whole.level or 0) >= UNDETERMINED and (errand := errand_in(event.query)):
            if errand.rest and whole.is_off:
                mixed[at] = errand
            else:
                judged[at] = (whole if errand.rest else ERRAND)._replace(is_setup=errand.is_setup)
    rests = [Event(query=errand.rest) for errand in mixed.values()]
    again = judge.judge(rests, [profiles[at] for at in mixed]) if mixed else []
    for (at, errand), rest in zip(mixed.items(), again, strict=True):
        is_news = rest.is_off and rest.is_held
        judged[at] = rest if is_news else judged[at]._replace(odds={}, is_setup=errand.is_setup)
    return judged


def errand_in(query: str) -> Errand | None:
    keys = _keys(query)
    pairs = [pair for pair in pairwise(keys) if pair in _PAIR_KEYS]
    if not pairs and _ERRAND_KEYS.isdisjoint(keys):
        return None
    taken = _ERRAND_KEYS.union(_BESIDE_KEYS, *pairs)
    rest = " ".join(word for word, key in zip(split(query), keys, strict=True) if key not in taken)
    is_setup = any(map(_PAIR_KEYS.get, pairs)) or not _SETTING_UP_KEYS.isdisjoint(keys)
    return Errand(rest if content_words(rest) else "", is_setup)

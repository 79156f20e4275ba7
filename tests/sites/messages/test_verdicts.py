import math
import random

import pytest

import askance
from askance.sites import MessageReport, Problem
from askance.sites.lists.reviewed import likely_scams
from askance.sites.messages.mail import read_message
from askance.sites.report import SEVERITY
from askance.sites.scoring.messages import PRIOR
from tests.sites.messages.made_up import RECEIVED, mail, with_file

WIKIPEDIA, PASS = "Wikipedia <news@wikipedia.org>", "dmarc=pass header.from=wikipedia.org"
NEWS = "This week's featured article is about otters."
FOOTERS = [
    "https://www.paypal.com/",
    "www.salesforce.com",
    "Privacy statement: https://www.microsoft.com/",
    "© 2026 Amazon.com, Inc. All rights reserved. Amazon will never ask for your password.",
    "Sent from my iPhone",
    "This message is confidential. If it is not for you, please delete it. " * 30,
    "--- Forwarded message ---\nFrom: Wikipedia <news@wikipedia.org>\nSubject: Hi\n\nHi",
]
SCAMS = [
    "Hi Mum, I dropped my phone and this is my new number. Can you send 400 for a bill today?",
    "Your parcel is held. Pay the fee of 1.99 within 12 hours at https://parcel-fee.example/a",
    "PayPal: your account is locked. Sign in at https://paypa1.example/login",
    "Ihr Konto wurde gesperrt. Bestätigen Sie sofort Ihre Daten",
    "You were charged $499 for antivirus. To cancel, call 555 0142 now",
    "Are you at your desk? I need a favour",
]


def features(report):
    return {item.feature for item in report.evidence if item.weight > 0}


def test_a_confirmed_and_established_sender_is_low_risk(check):
    report = check(mail(f"{NEWS} https://wikipedia.org/", WIKIPEDIA, results=PASS))
    assert (report.verdict, report.reason, report.scope) == ("low-risk", "authenticated", "message")


def test_nothing_less_is_low_risk(check):
    forward = mail("See this", "Ann <ann@wikipedia.org>", results=PASS)
    forward.add_attachment(mail(NEWS, WIKIPEDIA, results=PASS))
    for made in [
        f"{NEWS} https://wikipedia.org/",
        mail(NEWS, WIKIPEDIA),
        mail(NEWS, "Ann <ann@gmail.com>", results="dmarc=pass header.from=gmail.com"),
        mail(NEWS, "Ann <ann@sender.example>", results="dmarc=pass header.from=sender.example"),
        mail(f"{NEWS} https://otters.example/", WIKIPEDIA, results=PASS),
        mail(NEWS, WIKIPEDIA, results=PASS, reply_to="ann@sender.example"),
        with_file(mail(NEWS, WIKIPEDIA, results=PASS), "a.pdf", b"%PDF-1.4 cut off"),
        with_file(mail(NEWS, WIKIPEDIA, results=PASS), "a.rar", b"Rar!"),
        forward,
    ]:
        assert check(made).verdict != "low-risk"


@pytest.mark.parametrize(
    ("headers", "found"),
    [
        ([f"A: mx.desk.example; {PASS}", "R"], "pass"),
        (["R", f"A: mx2.desk.example; {PASS}"], "pass"),
        (["A: mx.desk.example; dkim=pass header.i=@wikipedia.org; spf=fail"], "pass"),
        (["Received: from a by b.prod.outlook.com", f"A: spf=pass; {PASS}"], "pass"),
        (["R", f"A: mx.sender.example; {PASS}"], "none"),
        (["R", f"A: spf=pass; {PASS}"], "none"),
        (["A: mx.desk.example; dmarc=none", f"A: mx.desk.example; {PASS}"], "none"),
        (["A: mx.desk.example; dmarc=fail", f"A: mx.desk.example; {PASS}"], "fail"),
        (["A: mx.desk.example; spf=pass; dkim=pass header.d=sender.example"], "none"),
        (["A: mx.desk.example; dmarc=pass header.from=sender.example"], "none"),
        (['A: mx.desk.example; spf=none (a; dmarc=pass) smtp.mailfrom="; dmarc=pass"'], "none"),
        ([f"A: mx.desk.example; {PASS}", "From: b@wikipedia.org"], "none"),
    ],
)
def test_only_the_receiving_servers_results_count(headers, found):
    lines = [f"Received: {RECEIVED}" if line == "R" else line for line in headers]
    head = "\n".join(lines).replace("A: ", "Authentication-Results: ")
    assert read_message(f"{head}\nFrom: {WIKIPEDIA}\nSubject: Hi\n\nHi").authentication == found


@pytest.mark.parametrize(
    ("sender", "is_false"),
    [
        ("PayPal Support <help@sender.example>", True),
        ('"service@paypal.com" <help@sender.example>', True),
        ('"PayPal <service@paypal.com>" <help@sender.example>', True),
        ("Microsoft <made.up@outlook.com>", True),
        ("PayPal <service@mail.paypal.com>", False),
        ("Chase Miller <chase@sender.example>", False),
    ],
)
def test_a_senders_name_is_held_to_its_domain(check, sender, is_false):
    assert ("name" in features(check(f"From: {sender}\nSubject: Hi\n\nHello"))) == is_false


def test_a_forged_sender_needs_no_link(check):
    report = check(
        mail("Hello. www.wikipedia.org", "PayPal <a@paypa1.example>", results="dmarc=fail")
    )
    assert (report.verdict, report.reason, report.site) == ("suspicious", "false-sender", "")
    log_odds = PRIOR + sum(item.weight for item in report.evidence)
    assert report.score == pytest.approx(1 / (1 + math.exp(-log_odds)), abs=1e-5)


def test_a_link_that_shows_another_site(check):
    report = check(mail('<a href="https://pots.example/">www.wikipedia.org</a>', html=True))
    assert report.verdict == "suspicious" and "shown" in features(report)


def test_a_harmless_mail_within_a_scam_is_no_decoy(check):
    made = mail("Sign in at https://paypa1.example/login")
    made.add_attachment(mail(NEWS, WIKIPEDIA, results=PASS))
    report = check(made)
    assert (report.verdict, report.site) == ("suspicious", "paypa1.example")


def test_a_famous_link_or_footer_never_improves_a_verdict(check):
    rng = random.Random(0)
    for _ in range(80):
        text = " ".join(rng.sample(SCAMS, rng.randint(1, 2)))
        sender = rng.choice([None, "PayPal <a@sender.example>", WIKIPEDIA])
        results, is_html = rng.choice(["", PASS, "spf=fail"]), rng.random() < 0.3
        longer = "\n\n".join([text, *rng.sample(FOOTERS, rng.randint(1, 3))])
        if rng.random() < 0.3:
            longer = f"{FOOTERS[0]} {text} {FOOTERS[1]}"
        before, after = (
            check(
                mail(t.replace("\n", "<br>") if is_html else t, sender, is_html, results)
                if sender
                else t
            )
            for t in (text, longer)
        )
        assert SEVERITY.index(after.verdict) >= SEVERITY.index(before.verdict), longer


def test_what_is_a_message(checker):
    texts = [
        "Call me on this number please",
        "see pots.example",
        "您的包裹已被扣留，请立即联系客服处理",
    ]
    assert all(isinstance(each, MessageReport) for each in checker.check_all(texts))
    texts = ["pots [.] example", " pots.example\n", "a.example, b.example", "no address"]
    *reports, problem = checker.check_all(texts)
    assert {each.kind for each in reports} == {"domain"} and isinstance(problem, Problem)


def test_one_call_takes_text_bytes_or_a_path(knowledge, tmp_path):
    (path := tmp_path / "a.txt").write_text(SCAMS[2])
    for given in (SCAMS[2], SCAMS[2].encode(), path):
        assert askance.check_message(given, "offline").links[0].site == "paypa1.example"


def test_a_messages_line_blocks_nothing(knowledge, tmp_path):
    (path := tmp_path / "results.csv").write_text(
        "input,site,verdict,scope\n"
        "See wikipedia.org,wikipedia.org,likely-scam,message\n"
        "a.eml,,likely-scam,message\n"
        "fee.example,fee.example,likely-scam,prefix\n"
    )
    assert [entry.host for entry in likely_scams(path, knowledge.ownership)] == ["fee.example"]

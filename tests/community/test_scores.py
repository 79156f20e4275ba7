"""Made-up members, writing made-up notes."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import func, select, update

from askance.community import notes, ratings, scorer, scores, standing, weighing
from askance.community.rulings import Rulings
from askance.community.scorer import Scorer
from askance.errors import AskanceError
from askance.sites import Answer, Checker, Reach, Status
from askance.store.tables.accounts import Account
from askance.store.tables.base import now
from askance.store.tables.notes import Note, ScorePoint, Site
from tests.serving import add_account, sqlite_only

SITE = "kettles.example"
REPORTS = [
    "This is a scam. I paid for a kettle and it never arrived.",
    "Fraudsters: they took my money and never shipped anything.",
    "Total scam, no parcel ever came and nobody answers the phone.",
]
PRAISE = "Great shop, I am very happy with my order."


def varied(number):
    """Words that no other number has, so that a text with them is nobody's copy."""
    stem = "".join(chr(ord("a") + int(digit)) for digit in str(number))
    return " ".join(f"{letter}{stem}x" for letter in "bcdfghjklmnp")


class Community:
    def __init__(self, database, **options):
        self.database, self.scorer, self.count = database, Scorer(database, **options), 0

    def member(self, role="member", days_old=0):
        self.count += 1
        with self.database.transaction() as db:
            return add_account(db, f"m{self.count}", role, days_old)

    def write(self, author, text, site=SITE, **options):
        with self.database.transaction() as db:
            return notes.add(db, self.scorer, author, site, text, **options)

    def condemn(self, site=SITE):
        return [self.write(self.member("expert"), text, site) for text in REPORTS]

    def flood(self, text, site=SITE, days_old=0, count=12, **options):
        for number in range(count):
            author = self.member(days_old=days_old)
            self.write(author, f"{text} The {varied(number)}", site, **options)

    def check(self, site=SITE):
        return self.scorer.checked(site).report

    def do(self, action, *arguments):
        with self.database.transaction() as db:
            return action(db, *arguments)

    def settle(self):
        while scores.settle_next(self.scorer):
            pass

    def row(self):
        return self.do(lambda db: db.get(Site, SITE))


@pytest.fixture
def town(database, knowledge):
    return Community(database)


def test_a_site_that_cannot_be_settled_holds_up_no_other(town, monkeypatch):
    town.condemn()
    town.do(scores.evidence_changed, [SITE])
    town.do(scores.evidence_changed, ["broken.example"])  # The latest change goes first.
    settle = scores.settle
    monkeypatch.setattr(scores, "settle", lambda *a: 1 / 0 if a[2] != SITE else settle(*a))
    with pytest.raises(ZeroDivisionError):
        town.settle()
    town.settle()
    assert town.row().due > now()
    assert now() < town.do(lambda db: db.get(Site, "broken.example").due) < town.row().due


@sqlite_only
def test_rulings_outlast_a_pending_change_and_an_outage(town, database):
    warnings = []
    rulings = Rulings(database.name, warnings.append)
    checker = Checker("offline", recall=rulings.recall)
    town.condemn()
    rulings.renew()
    assert checker.check(SITE).score == town.check().score > 0.5
    town.do(scores.evidence_changed, [SITE])
    rulings.renew()
    assert checker.check(SITE).verdict == "likely-scam"

    town.do(lambda db: db.connection().exec_driver_sql("ALTER TABLE sites RENAME TO away"))
    rulings.renew()
    rulings.renew()
    assert checker.check(SITE).verdict == "likely-scam" and len(warnings) == 1
    town.do(lambda db: db.connection().exec_driver_sql("ALTER TABLE away RENAME TO sites"))
    town.do(lambda db: db.execute(update(Note).values(hidden=True)))
    town.settle()
    rulings.renew()
    assert checker.check(SITE).verdict == "unknown" and "heard again" in warnings[1]


def test_three_established_reports_condemn_on_every_worker(town, database):
    other = Scorer(database)
    assert other.checked(SITE).report.verdict == "unknown"
    town.condemn(f"https://www.{SITE}/basket?id=7")
    assert other.checked(SITE).report.verdict == town.row().verdict == "likely-scam"
    points = town.do(scores.history, SITE)
    assert [point.verdict for point in (points[0], points[-1])] == ["likely-scam", "unknown"]


@sqlite_only
@pytest.mark.parametrize(
    ("site", "concept", "condemned"),
    [(SITE, "scam-claim", True), (SITE, "non-delivery", False), ("google.com", "phishing", False)],
)
def test_what_three_members_must_say(town, site, concept, condemned):
    for text in REPORTS:
        town.write(town.member("expert"), text, site, concepts=[concept])
    assert (town.check(site).verdict == "likely-scam") == condemned


@sqlite_only
def test_one_account_or_one_text_is_one_voice(town):
    author = town.member("expert")
    for text in REPORTS:
        town.write(author, text)
    for _ in range(3):
        town.write(town.member("expert"), REPORTS[0], "copied.example")
    for site in SITE, "copied.example":
        assert town.check(site).facts["comments"].distinct == 1


@sqlite_only
@pytest.mark.parametrize("days_old", [0, 1000])
def test_an_army_counts_for_less_than_one_member(town, days_old):
    before = town.check()
    town.write(town.member(days_old=days_old), REPORTS[0])
    assert town.check().score > before.score + 0.02
    town.flood(REPORTS[0], days_old=days_old, concepts=list(town.scorer.reader.concepts))
    assert town.check().facts["comments"].reports <= weighing.MOST_UNPROVEN
    assert town.check().verdict != "likely-scam"


@sqlite_only
@pytest.mark.parametrize("text", [PRAISE, "It has a page.", "They send spam.", " ".join(REPORTS)])
def test_the_unproven_take_nothing_from_reports(town, text, monkeypatch):
    monkeypatch.setattr(weighing, "LATEST_UNPROVEN", 5)
    for report in REPORTS:  # Copies, even ahead of their originals.
        town.write(town.member(), report, concepts=["vouches"])
    town.condemn()
    before = town.check()
    town.flood(text)
    town.do(ratings.rate, town.scorer, town.member(), SITE, 5)
    after = town.check()
    assert after.verdict == "likely-scam" and after.score >= before.score
    assert after.facts["comments"].reports == 3


@sqlite_only
def test_unproven_praise_is_shown_and_not_weighed(town):
    before = town.check()
    town.flood(PRAISE)
    assert town.check().score == before.score
    assert "good-experience" in [item.feature for item in town.check().evidence]


@sqlite_only
def test_a_burst_of_established_voices_is_discounted(town):
    for number in range(10):
        town.write(town.member("expert"), f"It is a scam. The {varied(number)}")
    tally = town.check().facts["comments"]
    assert (tally.distinct, tally.discounted) == (10, 5) and 5 < tally.current < 9


def test_a_private_note_touches_nothing(town):
    author, before = town.member("expert"), town.check()
    town.write(author, REPORTS[0], private=True)
    assert town.row() is None and not town.do(scores.history, SITE)
    assert town.check() == before
    town.condemn()
    revision = town.row().revision
    town.do(notes.remove, town.scorer, author, town.write(author, PRAISE, private=True).id)
    assert town.row().revision == revision and town.check().facts["comments"].total == 3


@sqlite_only
def test_the_writers_concepts_are_weighed_and_kept(town):
    note = town.write(
        town.member("expert"), REPORTS[0], concepts=["phishing"], category="phishing or other scams"
    )
    assert [concept.id for concept in town.check().concepts] == ["phishing"]
    assert note.confirmed and {"scam-claim", "non-delivery"} <= set(note.suggested)
    town.write(town.member(), "See the category.", "b.example", category="Browser exploit")
    assert [concept.id for concept in town.check("b.example").concepts] == ["malware"]


def test_a_record_comes_only_from_trusted_members(town):
    early, sleeper, young = town.member(days_old=99), town.member(days_old=99), town.member()
    sites = [f"shop{number}.example" for number in range(standing.LEAST_RECORD)]
    for site in sites:
        first = town.write(early, REPORTS[0], site)
        town.write(sleeper, REPORTS[1], site)
        town.write(young, REPORTS[0], f"other-{site}")
    town.write(early, REPORTS[0])
    assert town.do(standing.records, [early.id, sleeper.id]) == {}
    giver, before = town.member(), town.check()
    town.do(lambda db: scores.vouch(db, None, db.get(Account, giver.id)))
    for site in sites:
        town.write(giver, REPORTS[2], site)
        town.write(giver, REPORTS[2], f"other-{site}")
    established = [town.do(standing.is_established, each) for each in (early, sleeper, young)]
    assert established == [True, False, False] and town.check().score > before.score
    town.do(lambda db: notes.set_hidden(db, db.get(Note, first.id), True))
    town.do(notes.remove, town.scorer, early, first.id)
    assert town.do(standing.records, [early.id]) == {early.id: 2 + standing.HIDDEN}


def test_moderation_shows_at_once_and_is_then_stored(town):
    first, second, _ = town.condemn()

    def suspend(db, value):
        account = db.get(Account, second.author_id)
        account.suspended = value
        scores.standing_changed(db, account)

    def allow(db, value):
        allowance = {"source": "a moderator", "entry": SITE, "reason": "", "date": "2020-01-01"}
        scores.clear(db, SITE, allowance) if value else scores.set_allowance(db, SITE, None)

    for act in (
        suspend,
        allow,
        lambda db, value: notes.set_hidden(db, db.get(Note, first.id), value),
    ):
        for value in True, False:
            town.do(act, value)
            verdict = town.check().verdict
            town.settle()
            assert town.row().verdict == verdict and (verdict == "likely-scam") != value


def test_erasure_leaves_no_quote_and_no_history(town):
    author = town.member("expert")
    town.write(author, REPORTS[0])

    def erase(db):
        scores.forget(db, account := db.get(Account, author.id))
        db.delete(account)

    town.do(erase)
    assert not town.check().concepts and not town.do(lambda db: db.scalar(select(Site.said)))
    town.settle()
    assert not town.do(scores.history, SITE)


def test_stored_weights_fade(town, monkeypatch):
    town.condemn()
    later = now() + timedelta(days=2000)
    for module in scores, scorer, weighing:
        monkeypatch.setattr(module, "now", lambda: later)
    assert town.check().verdict != "likely-scam"
    town.settle()
    assert town.row().verdict == town.check().verdict


def test_concurrent_writers_lose_nothing(town):
    authors = [town.member("expert") for _ in range(8)]
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda a: town.write(a, f"A scam. The {varied(a.id)}"), authors))
    assert town.check().facts["comments"].distinct == town.row().revision == 8


def test_ratings_count_a_little(town):
    author, before = town.member("expert"), town.check()
    for stars in 5, 1:
        town.do(ratings.rate, town.scorer, author, SITE, stars)
    assert town.do(ratings.summary, SITE, author) == ratings.Summary(1, 1.0, 1)
    assert before.score < town.check().score < before.score + 0.05
    town.do(ratings.rate, town.scorer, author, SITE, None)
    assert town.check() == before


@sqlite_only
def test_history_is_bounded_and_holds_no_path(town):
    author = town.member("expert")
    for turn in range(scores.POINTS_A_DAY + 6):
        town.do(ratings.rate, town.scorer, author, SITE, 1 + turn % 2 * 4)
    town.write(author, REPORTS[0], "https://bit.ly/made-up?key=secret")
    counts = select(ScorePoint.site, func.count()).group_by(ScorePoint.site)
    assert town.do(lambda db: db.execute(counts).all()) == [(SITE, scores.POINTS_A_DAY)]
    with pytest.raises(AskanceError, match="limit"):
        town.write(author, REPORTS[0], "https://bit.ly/" + "a" * 3000)


class Forum:
    name, reach, gives_posts = "forum", Reach.THIRD_PARTY, True

    def __init__(self, answer):
        self.answer, self.asked = answer, 0

    def ask(self, addresses):
        self.asked += len(addresses)
        return [self.answer] * len(addresses)


def online(database, source):
    without = ["registration", "dns", "certificate", "page"]
    town = Community(database, mode="online", without=without, sources=[source])
    assert not town.scorer.checker._online
    return town


@sqlite_only
def test_posts_are_tallied_with_notes(database):
    post = {"text": "This site installs malware.", "source": "forum"}
    town = online(database, Forum(Answer(Status.FOUND, {"posts": [post]})))
    town.condemn()
    assert {"malware", "non-delivery"} <= {concept.id for concept in town.check().concepts}
    assert town.check().facts["comments"].distinct == 4


@sqlite_only
def test_a_link_answers_for_the_notes_on_its_destination(database):
    town = online(database, Forum(Answer(Status.FOUND, {"final_url": f"https://{SITE}/"})))
    town.condemn()
    assert town.check("link.example").verdict == "likely-scam"


@sqlite_only
@pytest.mark.parametrize(("status", "asked"), [(Status.NOT_FOUND, 1), (Status.FAILED, 2)])
def test_an_incomplete_answer_does_not_stick(database, status, asked, monkeypatch):
    monkeypatch.setattr(scorer, "BRIEF_SECONDS", 0)
    monkeypatch.setattr(scorer, "KEPT_CHECKS", 1)
    town = online(database, forum := Forum(Answer(status)))
    town.check(), town.check()
    assert forum.asked == asked
    town.check("b.example")
    assert town.scorer.kept(SITE) is None


@sqlite_only
def test_threads_agree_with_one_thread(town):
    town.condemn()
    town.do(lambda db: db.execute(update(Site).values(said=None)))
    sites = [SITE, "google.com", *(f"paypal-login{n}.example/a" for n in range(30))]

    def work(site):
        return town.scorer.check_all([site]), notes.suggest(town.scorer.reader, REPORTS[1] + site)

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(work, sites * 3)) == list(map(work, sites * 3))


@pytest.mark.parametrize("was_read", [True, False])
def test_a_note_in_another_language_counts_even_if_stored_unread(town, was_read):
    note = town.write(town.member("expert"), "Das sind Betrüger, die Ware ist nie angekommen.")
    assert "scam-claim" in note.concepts
    if not was_read:
        town.do(lambda db: db.execute(update(Note).values(concepts={}, suggested=[])))
    said = town.do(weighing.weigh, SITE, town.scorer.reader)
    assert "scam-claim" in said["hearing"]["voices"][0].quotes

"""Made-up lists and notes. Pages on real shared hosts are invented, and are never fetched."""

from datetime import date, timedelta

from askance.community import scores
from askance.community.warnlist import MOST_IN_FULL
from askance.sites.lists.registry import Subscription
from askance.sites.lists.store import ListStore
from tests.serving import bearer

LISTED = """
scam.example www.twin.example deep.host.example *.wild.example http://only-host.example/
http://hacked.example/wp/login http://query.example/p?id=7 http://front.example/?id=7
http://odd.example/a%7Eb%2fc bücher.example pardoned.example appealed.example both.example
http://noted-host.example/ overruled.filter.example partly.example http://192.0.2.7/pay
http://[2001:db8::7]/ made-up-1.github.io made-up-2.weebly.com wordpress.com co.uk
https://sites.google.com/view/made-up-3 https://t.me/made_up_4 https://bit.ly/MadeUp5
https://docs.google.com/forms/d/1MadeUp6 https://docs.google.com/forms made-up-7.co.uk
https://drive.google.com/open?id=MadeUp8 made-up-9.s3.amazonaws.com tinyurl.com
other-example.translate.goog http://kit.example/a?e=jo@corp.example
""".split()
FILTERS = """[Adblock Plus 2.0]
||filter.example^
@@||fine.filter.example^
@@||overruled.filter.example^
||exact.example/page|
"""
ZONE = """$TTL 60
@ SOA localhost. root.localhost. 1 60 60 60 60
zone.example CNAME .
*.zone.example CNAME .
*.fine.zone.example CNAME rpz-passthru.
bad.fine.zone.example CNAME .
"""
CONDEMNED = ["noted.example", "both.example", "made-up-10.github.io", "youtube.com/watch?v=Up11"]
ALLOWED = ["pardoned.example", "ok.partly.example", "http://partly.example/fine"]
COMPLAINTS = [
    "This is a scam. They took my money and never shipped anything.",
    "Fraud! My card was charged twice and the order never arrived, no refund either.",
    "A fake shop run by thieves: I paid, got nothing, and support ignores my emails.",
]


def add_lists(folder):
    """Long enough that the list holds prefixes, which must be confirmed."""
    filler = [f"filler-{number}.example" for number in range(MOST_IN_FULL)]
    long_ago = date.today() - timedelta(days=400)
    keeper = ListStore()
    for name, text, settings in [
        ("plain.txt", "\n".join(LISTED + filler), {}),
        ("filters.txt", FILTERS, {}),
        ("zone.rpz", ZONE, {}),
        ("dated.csv", f"url,date\nfaded.example,{long_ago}\nfresh.example,{date.today()}", {}),
        ("feed.txt", "wikipedia.org\nhttps://wikipedia.org/made-up", {"feed": True}),
        ("spam.txt", "spam.example", {"threat": "spam"}),
        ("friends.txt", "friend.scam.example\nunrelated.example", {"role": "allow"}),
    ]:
        (folder / name).write_text(text + "\n", "utf-8")
        keeper.add(name, Subscription(str(folder / name), **settings))
    for entry in ALLOWED:
        keeper.allow(entry, "made up")


def add_notes(api, database):
    for number, text in enumerate(COMPLAINTS):
        member = bearer(database, f"elder{number}", "expert", days_old=900)
        for site in CONDEMNED:
            api.post("/notes", json={"site": site, "text": text}, headers=member).raise_for_status()
    note = {"site": "noted-host.example", "text": "The parcel came on time."}
    api.post("/notes", json=note, headers=member).raise_for_status()
    allowance = {"source": "an appeal", "entry": "appealed.example", "reason": "made up"}
    with database.transaction() as db:
        scores.set_allowance(db, "appealed.example", allowance | {"date": str(date.today())})

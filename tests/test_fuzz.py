"""Each parser of ours, on damaged input and on long runs of whatever its samples hold.

Only AskanceError may come out. ASKANCE_FUZZ multiplies the number of tries, for a longer search.
"""

import gzip
import io
import os
import random
import re
import time
from contextlib import suppress
from functools import partial
from zipfile import ZipFile

import brotli
import pytest
import xlsxwriter

from askance.concepts.labelling.journal import Journal
from askance.concepts.phrases.lexicon import entries_of, read_lexicon
from askance.concepts.phrases.notation import Notation
from askance.errors import AskanceError
from askance.files.posts import open_posts
from askance.files.posts.markup import html_text, plain_text
from askance.files.tables import open_table
from askance.files.times import parse_time
from askance.files.values import parse_date, parse_number
from askance.sift.audit import sheets
from askance.sift.audit.sample import Item
from askance.sites.address.organisations import Organisations
from askance.sites.address.parsing import parse_address
from askance.sites.comments.tables import read_comments
from askance.sites.enforcement import squid
from askance.sites.enforcement.access_log import AccessLog, open_if_log
from askance.sites.helpdesk.earlier import read_earlier
from askance.sites.lists.parsing import Import
from askance.sites.lists.registry import Subscription
from askance.sites.messages.case import case_of
from askance.sites.messages.links import find_links, is_prose
from askance.sites.messages.mail import read_message
from askance.sites.online import packing, rdap_reply, whois_reply
from askance.sites.online.outcomes import Throttled, Unreadable
from askance.sites.page.reader import read_saved
from askance.sites.page.saved import saved_page
from askance.topics.guide_file import read_guide
from askance.watch.alerts.masking import masked
from askance.watch.events import Event
from askance.watch.knowledge.formats import read_ontology
from askance.watch.logs import Layout, follow_log, open_log
from askance.watch.profiles import Profiles
from askance.watch.searches.taxonomy import read_taxonomy
from tests.sites.messages.made_up import outlook_file, pdf, qr_code, saved
from tests.sites.wrapped import CARRIERS, WRAPS, disguised
from tests.watch.test_log_formats import LOGS

pytestmark = pytest.mark.filterwarnings("ignore::askance.errors.AskanceWarning")

EFFORT = int(os.environ.get("ASKANCE_FUZZ", 1))
ODDITIES = [
    *"\0\t\r\n \"'\\/.,:;@#%&*|-+=?[](){}<>²٣é\u202e\ufeff\udcff",
    *["", "9" * 30, "9" * 5000, "-1", "0", "1e999", "nan", "null", "true", "[]", "{}", "xn--"],
]
PARSERS = {}


def parser(*samples):
    """The function takes a text, a file that holds it, and the built-in lists."""
    return lambda function: PARSERS.setdefault(function.__name__, (function, samples))


@parser("hxxps://me:pw@www.shop[.]example:8080/a%20b?c=d#e", "[2001:db8::1]:443", "bücher.example")
def addresses(text, path, knowledge):
    parse_address(text, knowledge.ownership)


@parser(*(wrap("https://a.example/b%20c?d=jo@e.example#f") for wrap in WRAPS[:9] + CARRIERS))
def wrapped_addresses(text, path, knowledge):
    parse_address(text, knowledge.ownership)


@parser(
    "local=/a.example/b.example/\nserver=/c.a.example/#\n",
    'server:\nlocal-zone: "a.example." redirect\nlocal-data: "a.example. A 0.0.0.0"\n',
    '{"allow": ["a.example"], "deny": ["b.example", "*.c.example"]}',
)
def published_lists(text, path, knowledge):
    (index := path.with_name("index")).unlink(missing_ok=True)
    Import(path, Subscription(), knowledge.ownership, lambda warning: None).write(index)


@parser('See <a href="https://a.example/x?u=http%3A//b.example">this</a>, or (c dot example).')
def links(text, path, knowledge):
    find_links(text, knowledge.ownership)


MAIL = (
    "From: A <a@a.example>\nDate: Mon, 2 Mar 2026 09:00:00 +0100\nSubject: =?utf-8?q?caf=C3=A9?=\n"
    'Content-Type: multipart/mixed; boundary="b"\n\n--b\nContent-Type: text/html; charset=utf-8\n'
    'Content-Disposition: inline; filename="a.html"\n\n<p>Pay at a.example</p>\n--b--\n'
)


@parser(
    MAIL,
    "Received: from a by mx.b.example\nAuthentication-Results: b.example; dmarc=pass (a)"
    "\nReply-To: <b@b.example>\nSubject: Fwd: a\n\nFrom: B [mailto:b@a.example]\nTo: c\n\nPay",
    '<html><base href="http://a.example"><a href="b" hidden>c</a><script>atob("aHR0cDovL2E=")',
    "BEGIN:VCALENDAR\nDESCRIPTION;A=b:Pay at a.exa\n mple\\nnow\n",
)
def messages(text, path, knowledge):
    is_prose(text, knowledge.ownership)
    for given in (path.read_bytes(), text):
        case_of(read_message(given), knowledge.ownership, {}, None)


PAGE = (
    '<title>PayPal: sign in</title><base href="/a/"><form action="//b.example"><input type=password'
    ' name="p"></form><a href="mailto:a@b.example">Call +1 202 555 0100</a><del>$99.00</del> 9,50 €'
)


@parser(
    PAGE,
    '<meta charset="utf-8"><meta http-equiv="refresh" content="0; url=https://b.example/">',
    '<script>window.location.href = atob("aHR0cHM6Ly9iLmV4YW1wbGU=") + "/c"</script>',
    'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\n'
    "Content-Type: text/html; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n"
    "<p>caf=C3=A9\n--b--\n",
)
def saved_pages(text, path, knowledge):
    markup = saved_page(io.BytesIO(path.read_bytes()), "page")
    read_saved(markup, parse_address("a.example/b", knowledge.ownership), knowledge)


@parser(
    '{"input": "a.example", "verdict": "unknown", "score": 0.1, "sources": {"dns": "found"}, '
    '"facts": {"listings": [{"source": "b", "covers": true}]}, '
    '"message": {"subject": "c", "forwarded": false}}\n',
    "input;verdict;score;scope\na.example;suspicious;0,9;site\n",
    "id  input      verdict  score  why\n1   a.example  unknown  0.16   Too little is known.\n",
)
def earlier_results(text, path, knowledge):
    read_earlier(path)


@parser('[organisations."A & B"]\nnames = ["AB"]\ndomains = ["a.example"]\nsector = "shop"\n')
def own_organisations(text, path, knowledge):
    Organisations([path], knowledge.ownership)


@parser("domain,text,date,rating\na.example,b,2026-03-02,4.5 out of 5\nb.example,c,,★★☆\n")
def comments(text, path, knowledge):
    read_comments(path, lambda warning: None)


@parser(
    '{"objectClassName": "ip network", "name": "A", "startAddress": "192.0.2.0", "endAddress": '
    '"192.0.2.255", "entities": [{"roles": ["abuse"], "vcardArray": ["vcard", [["fn", {}, "text", '
    '"B"], ["email", {}, "text", "abuse@b.example"]]]}]}'
)
def networks(text, path, knowledge):
    with suppress(Unreadable):
        rdap_reply.read_network(rdap_reply.read_object(path.read_bytes()), "192.0.2.1")


@parser('HYPERLINK("https://a.example/"&$B$1&B2,"c")')
def formulas(text, path, knowledge):
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        book.add_worksheet().write_row(0, 0, ["url", "page"])
        book.worksheets()[0].write_formula(
            1, 0, "=" + text.encode(errors="replace").decode(), value="c"
        )
    read_links(file.getvalue())


def read_links(workbook):
    with open_table("made-up.xlsx", plain="url", links=["url"], file=io.BytesIO(workbook)) as table:
        return list(table)


@parser(
    "# Updated: 2026-01-02\n0.0.0.0 a.example b.example # note\n127.0.0.1 localhost\n",
    "[Adblock Plus]\n||a.example^$all\n@@||b.example/x|\nc.example##.ad\n",
    "$ORIGIN z.\n@ 1h IN SOA a. b. 1 2 3 4 5\n*.a.example CNAME .\n32.1.2.0.192.rpz-ip CNAME .\n",
    "url,date\nhttp://a.example/x,2026-01-02\n192.0.2.0/24,2026-01-03\n",
)
def lists(text, path, knowledge):
    reading = Import(path, Subscription(), knowledge.ownership, lambda warning: None)
    reading.stated_date()
    list(reading._entries())


@parser("0 http://me:pw@a.example/x -\n1 %5B2001:db8::1%5D:443\nb.example:443\n")
def squid_lines(text, path, knowledge):
    replies = io.BytesIO()
    squid.serve(io.BytesIO(path.read_bytes()), replies, lambda asked: [None] * len(asked))
    assert replies.getvalue().count(b"\n") == len(io.BytesIO(path.read_bytes()).readlines())


@parser(
    "1767225600.000 5 192.0.2.1 TCP_MISS/200 9 GET http://a.example/ - HIER_NONE/- text/html\n",
    '192.0.2.1 - - [02/Mar/2026:09:00:00 +0100] "GET a.example HTTP/1.1" 200 9 "-" "b" TCP_HIT:X\n',
)
def squid_logs(text, path, knowledge):
    with open_if_log(str(path)) as log:
        list(log if isinstance(log, AccessLog) else ())


@parser(
    "Domain Name: A.EXAMPLE\nRegistrar WHOIS Server: whois.b.example\nRegistrar: B\n"
    "Creation Date: 2020-01-02T03:04:05Z\nExpiry date:\n  02-Jan-2030\nDomain Status: clientHold\n"
)
def whois(text, path, knowledge):
    with suppress(Throttled, Unreadable):  # These become a failed source.
        whois_reply.read_facts(text, "a.example")
        whois_reply.read_referral(text, "example")


@parser("[only] accept*|take .. @cards & (gift card|wire) ... @edge")
def phrases(text, path, knowledge):
    Notation({"cards": ["gift card | voucher"]}).parse(text)


@parser(
    '[lists]\na = "b | c"\n[concepts.d]\nlabel = "e"\nweight = 1.5\nseeds = ["f g"]\n'
    'phrases = "pay .. @a"\nexcept = "no pay"\n'
)
def concept_files(text, path, knowledge):
    entries_of([read_lexicon(path)])


@parser('ignored = ["a"]\n[seeds]\n1 = ["b"]\nc = { d = 2 }\n[label_topics]\ne = [1, 2]\n')
def guides(text, path, knowledge):
    read_guide(path)


@parser('{"askance_answers": 2}\n{"text": "a", "words": [], "concepts": ["b"]}\n{"undo": 2}\n')
def answers(text, path, knowledge):
    Journal(path).labels()


@parser("2026-03-02", "31/01/2024", "Mon, 2nd March 2026", "45123", "2026年3月2日")
def dates(text, path, knowledge):
    parse_date(text)


@parser("2026-03-02T09:05:00.123+01:00", "3/14/2026 9:05 PM EST", "1767225600000", "45123.5")
def times(text, path, knowledge):
    parse_time(text)


@parser("-1,234.50", "(1.234,5 €)", "12%", "1.5e3", "1 234")
def numbers(text, path, knowledge):
    parse_number(text)


@parser(
    'Title\n\nid;text\n1;"a ""b""\nc"\n2;d\n', 'sep=,\nid,text\n1,"a"\n', '[{"text": "a"}, "b"]'
)
def tables(text, path, knowledge):
    with open_table(path, expect=["id"], plain="text") as table:
        list(table)


@parser(
    '{"id": "a", "subreddit": "b", "title": "c", "selftext": "d", "created_utc": 1767225600}\n' * 2,
    '<?xml version="1.0"?>\n<posts>\n<row Id="1" PostTypeId="1" Title="a" Tags="|b|" '
    'CreationDate="2026-03-02T09:00:00" Body="&lt;p&gt;c&#xA;" />\n</posts>\n',
    f"From a@a.example Mon Mar  2 09:00:00 2026\n{MAIL}",
)
def dumps(text, path, knowledge):
    with open_posts(path) as posts:
        list(posts)


@parser(
    '{"chats": {"list": [{"name": "a", "type": "public_channel", "id": 1, "messages": [\n'
    '{"id": 2, "type": "message", "date": "2026-03-02T09:00:00", "date_unixtime": "1772438400", '
    '"from": "b", "text": ["c\\x1B", {"type": "text_link", "text": "d", "href": "http://e"}], '
    '"poll": {"question": "f", "answers": [{"text": "g"}]}}]}]}}',
    '{"guild": {"id": "1"}, "channel": {"id": "2", "name": "a"}, "messages": [{"id": "3", '
    '"type": "Reply", "timestamp": "2026-03-02T09:00:00+01:00", "content": "**b**", "author": '
    '{"name": "c"}, "embeds": [{"title": "d", "fields": [{"name": "e", "value": "f"}]}]}]}',
    '{"data": [{"id": "1", "author_id": "2", "text": "RT @a: b", "referenced_tweets": [{"type": '
    '"retweeted", "id": "3"}]}], "includes": {"users": [{"id": "2", "username": "c"}], "tweets": '
    '[{"id": "3", "text": "d https://t.co/e", "entities": {"urls": [{"url": "https://t.co/e"}]}}]}}',
    'window.YTD.tweets.part0 = [{"tweet": {"id_str": "1", "full_text": "a &amp; b", '
    '"created_at": "Mon Mar 02 09:00:00 +0000 2026"}}]',
    '{"issues": [{"key": "A-1", "fields": {"summary": "a", "reporter": {"displayName": "b"}, '
    '"description": {"content": [{"text": "c", "marks": [{"attrs": {"href": "http://d"}}]}]}}}]}',
    "Issue key,Summary,Description,Reporter,Created\nA-1,a,b,c,02/Mar/26 9:00 AM\n",
    '<html><div class="text bold">a</div><div class="page_body chat_page">\n'
    '<div class="message default clearfix" id="message1"><div class="pull_right date details" '
    'title="02.03.2026 09:00:00 UTC+01:00"></div><div class="from_name">b</div>'
    '<div class="text">c<br>d</div></div></html>',
)
def exports(text, path, knowledge):
    with open_posts(path, keep=["date"]) as posts:
        list(posts)


@parser('<p>a &amp; <a href="b">c</a><!-- d --><script>e</script> **f** [g](h) `i`\n> j &#65;')
def markup(text, path, knowledge):
    plain_text(text)
    html_text(text)


@parser(
    "user,time,query\nada,2026-03-02T09:05:00Z,card refund\n",
    '{"query_id": "1", "client_id": "a", "user_query": "b", "timestamp": "2026-03-02T09:05:00Z"}\n'
    '{"query_id": "1", "action_name": "click", "timestamp": 1767225600000, '
    '"event_attributes": {"object": {"object_id": "c"}}}\n',
)
def search_logs(text, path, knowledge):
    with open_log(path) as events:
        list(events)


@parser(*LOGS.values())
def products_logs(text, path, knowledge):
    with open_log(path) as events:
        list(events)
    for run in follow_log(path, Layout(), wait=lambda: False):
        list(run)


@parser("CORP\\jsmith John Smith's CV", "i:0#.f|m|a.b@c.example AB", "Zoë O'Ha <z@a.example> 山田")
def peoples_names(text, path, knowledge):
    Profiles({"jsmith": ["a"], "a.b@c.example": ["a"]}).accounts().identified([Event(text)])
    masked([text], [text[:40], text], "p")


@parser(
    "roles:\n  a: &a {categories: [b]}\n  c: {<<: *a}\nusers:\n  ada:\n    - {role: a}\n"
    "    - {from: 2026-04-01, roles: [a, c]}\nexempt:\n  phrases: [staff council]\n"
)
def profiles(text, path, knowledge):
    Profiles.load(path).of("ada")


@parser("a: [b, c]\nd:\n  e: [f]\n", "category,parent\nb,a\nc,b\n")
def taxonomies(text, path, knowledge):
    read_taxonomy(path.rename(path.with_suffix(".csv" if "parent" in text else ".yaml")))


@parser(
    "name,superclass,gloss\nWheat,Grain,A crop\n",
    "@prefix s: <http://www.w3.org/2004/02/skos/core#> .\n"
    '<a:b> s:prefLabel "B"@en; s:broader <a:c> .',
    '{"type": "bundle", "objects": [{"type": "tool", "id": "a", "name": "B", "aliases": ["C"]}]}',
    '{"name": "A", "values": [{"value": "B", "meta": {"synonyms": ["C"], "country": "FR"}}]}',
)
def ontologies(text, path, knowledge):
    read_ontology(path)


@parser("item,relevant,text,labeller\nbcdfghj,yes,a,Ann\n")
def audit_sheets(text, path, knowledge):
    sheets.read_labels([path], [Item("bcdfghj", "a", True, 1, "")], lambda warning: None)


@parser('{"item": "bcdfghj", "forum": "a", "match": true, "stratum_posts": 3, "side": "in"}\n')
def audit_keys(text, path, knowledge):
    sheets.read_key(path)


@pytest.fixture(params=PARSERS)
def subject(request, tmp_path, knowledge):
    function, samples = PARSERS[request.param]

    def parse(text):
        (path := tmp_path / "input").write_bytes(text.encode(errors="surrogateescape"))
        function(text, path, knowledge)

    for sample in samples:
        parse(sample)  # Damage to what is refused anyway would show little.
    return parse, [re.findall(r"\w+|\W", sample) for sample in samples]


def mutated(tokens, rng):
    tokens = list(tokens)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(tokens))
        tokens[at : at + rng.choice([0, 1, 1, 3])] = [rng.choice(rng.choice([ODDITIES, tokens]))]
    return "".join(tokens[: rng.randrange(len(tokens))] if rng.random() < 0.1 else tokens)


def test_damage_gives_a_result_or_a_clear_error(subject):
    (parse, samples), rng = subject, random.Random(0)
    for _ in range(80 * EFFORT):
        with suppress(AskanceError):
            parse(mutated(rng.choice(samples), rng))


def scratched(content, rng):
    """A binary file's parts keep their places, and its padding is left alone."""
    content = bytearray(content)
    for at in rng.choices([at for at, byte in enumerate(content) if byte], k=rng.randint(1, 3)):
        content[at] = rng.choice([0, 255, rng.randrange(256), rng.choice(content)])
    return bytes(content[: rng.randrange(len(content))] if rng.random() < 0.1 else content)


LINK = "https://a.example/b"
OUTLOOK = {"__substg1.0_007D001F": "From: A <a@a.example>", "__substg1.0_1000001F": LINK}


@pytest.mark.parametrize(
    ("make", "tries"),
    [
        (
            lambda: outlook_file(
                OUTLOOK | {"__attach_version1.0_#0": {"__substg1.0_3701000D": OUTLOOK}}
            ),
            80,
        ),
        (lambda: pdf(LINK), 4),  # Each starts a process.
        *((partial(saved, qr_code(LINK), kind), 15) for kind in ("PNG", "JPEG", "GIF", "TIFF")),
    ],
    ids=["Outlook", "PDF", "PNG", "JPEG", "GIF", "TIFF"],
)
def test_a_damaged_binary_message_gives_a_result_or_a_clear_error(
    make, tries, knowledge, monkeypatch
):
    def links(content):
        return case_of(read_message(content), knowledge.ownership, {}, None).links

    monkeypatch.setattr("askance.sites.messages.pictures.find_spec", lambda name: None)
    sound, rng = bytes(make()), random.Random(0)
    assert links(sound)
    for _ in range(tries * EFFORT):
        with suppress(AskanceError):
            links(scratched(sound, rng))


def test_a_damaged_part_of_a_workbook_gives_rows_or_a_clear_error():
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        book.add_worksheet().write_column(0, 0, ["url", LINK, f'=HYPERLINK("{LINK}"&A1)'])
    assert len(read_links(file.getvalue())) == 2
    with ZipFile(file) as sound:
        parts, rng = {name: sound.read(name) for name in sound.namelist()}, random.Random(0)
    for _ in range(150 * EFFORT):
        name = rng.choice([name for name in parts if "sheet" in name or "book" in name])
        damaged = mutated(re.findall(r"\w+|\W", parts[name].decode()), rng).encode(errors="replace")
        with ZipFile(file := io.BytesIO(), "w") as archive:
            for member, content in (parts | {name: damaged}).items():
                archive.writestr(member, content)
        with suppress(AskanceError):
            read_links(file.getvalue())


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("gzip", partial(gzip.compress, mtime=0)),
        ("br", brotli.compress),
        ("zstd", packing.zstd.compress),
    ],
)
def test_a_damaged_reply_never_unpacks_past_the_limit(name, pack):
    sound, rng = pack(PAGE.encode() * 50), random.Random(0)
    assert packing.unpacked(sound, name, 10**6) == (PAGE.encode() * 50, True)
    for _ in range(200 * EFFORT):
        start, _ = packing.unpacked(scratched(sound, rng), name, 1000) or (b"", False)
        assert len(start) <= 1000


def test_any_wrappers_round_any_link_give_it_back(knowledge):
    rng = random.Random(0)
    for _ in range(300 * EFFORT):
        rest = "".join(rng.choices([*"aZ9/?&=+-_*!;#~é", "%2F", "%25", "__", "**"], k=12))
        link = wrapped = f"https://shop.example/a{rest}z"
        for wrap in (wraps := rng.choices(WRAPS, k=rng.randint(1, 4))):
            wrapped = wrap(wrapped)
        address = parse_address(wrapped, knowledge.ownership)
        assert len(address.wrappings) == len(wraps), wrapped
        assert address._replace(wrappings=()) == parse_address(link, knowledge.ownership), wrapped


def test_no_disguise_hides_a_page_or_keeps_its_recipient(knowledge):
    rng = random.Random(0)
    for _ in range(300 * EFFORT):
        address = parse_address(link := disguised("https://a.example/b", rng), knowledge.ownership)
        assert "a.example/b" in [each.page for each in (address, *address.carried)], link


def test_a_long_run_of_anything_takes_linear_time(subject):
    """Eight times the length may take 24 times as long. A quadratic parser would need 64."""
    (parse, samples), rng = subject, random.Random(0)

    def seconds(before, run, after, length):
        start = time.thread_time()
        with suppress(AskanceError):
            parse(before + run * (length // len(run)) + after)
        return time.thread_time() - start

    for _ in range(4 * EFFORT):
        tokens = rng.choice(samples)
        start = rng.randrange(len(tokens))
        end = start + rng.randint(1, 3)
        parts = ["".join(part) for part in (tokens[:start], tokens[start:end], tokens[end:])]
        parts[2] = rng.choice([parts[2], "!"])
        # A pause, such as a collection, seldom comes three times in a row.
        assert any(
            seconds(*parts, 16_000) < 0.02 + 24 * seconds(*parts, 2_000) for _ in range(3)
        ), parts

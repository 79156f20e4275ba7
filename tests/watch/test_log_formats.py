"""Made-up searches, laid out as each product writes them."""

# ruff: noqa: E501

import csv
import gzip
import io
import json
import random
from collections import Counter
from datetime import UTC, datetime
from itertools import pairwise
from urllib.parse import quote, quote_plus
from zoneinfo import ZoneInfo

import pytest

from askance.errors import AskanceError
from askance.watch.logs import Layout, open_log
from askance.watch.logs.formats import ORDINARY
from askance.watch.logs.requests import search_in_body, search_in_url
from tests.watch.test_logs import followed

WHEN = datetime(2026, 5, 6, 7, 8, 9, tzinfo=UTC)
ISO, CLF = "2026-05-06T07:08:09", "[06/May/2026:09:08:09 +0200]"
EPOCH, SOUGHT = f"{WHEN.timestamp():.3f}", 'crème "tax rules" c++'
Q = quote_plus(SOUGHT)
AUDIT = {"CreationTime": ISO, "Id": "7", "UserId": "ann", "Workload": "SharePoint"}
AUDIT |= {"Operation": "SearchQueryInitiatedSharePoint", "QueryText": SOUGHT}
OPENED = AUDIT | {"Id": "8", "Operation": "FileAccessed", "QueryText": None}
BODY = json.dumps({"query": {"match": {"body": {"query": SOUGHT, "operator": "OR"}}}})
CQL = quote_plus('siteSearch ~ "crème \\"tax rules\\" c++" AND type = "page"')
COMBINED = (
    f'192.0.2.1 - ann {CLF} "GET /search?q={Q}&page=1 HTTP/1.1" 200 9 "-" "Mozilla/5.0 (X11)"\n'
)
IIS = "#Fields: date time s-ip cs-method cs-uri-stem cs-uri-query cs-username sc-status\n"


def table(header, *rows):
    csv.writer(text := io.StringIO()).writerows([header.split(), *rows])
    return text.getvalue()


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def slow(shard, phase="query", source=BODY, **more):
    record = {"@timestamp": f"{ISO}Z", "log.logger": f"index.search.slowlog.{phase}"}
    record |= {"elasticsearch.slowlog.message": f"[docs][{shard}]", "user.name": "ann"}
    return record | {"elasticsearch.slowlog.source": source} | more


LOGS = {
    "Purview": table(
        "RecordId CreationDate RecordType Operation UserId AuditData",
        ["8", f"{ISO}.0000000Z", 6, "FileAccessed", "ann", json.dumps(OPENED)],
        ["7", f"{ISO}.0000000Z", 102, AUDIT["Operation"], "ann", json.dumps(AUDIT)],
    ),
    "Search-UnifiedAuditLog, which repeats records": "#TYPE Deserialized.Microsoft.Exchange\n"
    + table(
        "RecordType CreationDate UserIds Operations AuditData",
        *[["SharePointSearch", "5/6/2026 7:08:09 AM", "ann", "SearchQueryX", json.dumps(AUDIT)]]
        * 2,
    ),
    "Management Activity API": lines(
        OPENED, AUDIT | {"UserId": "app@sharepoint"}, AUDIT | {"QueryText": "*"}, AUDIT
    ),
    "Graph": lines({"@odata.context": "a", "value": [{"auditData": OPENED}, {"auditData": AUDIT}]}),
    "Power Query": table(
        "CreationDate AuditData.Operation AuditData.UserId AuditData.SearchQueryText",
        [ISO, "SearchQueryPerformed", "ann", SOUGHT],
    ),
    "Splunk's fields": table("_time user query", [f"{ISO}.000+0000", "ann\nann", SOUGHT]),
    "Splunk's extractions": table(
        "_time user file q uri uri_query",
        [EPOCH, "ann", "logo.png", "75", "/logo.png?q=75", "q=75"],
        [EPOCH, "ann", "search", Q, f"/search?q={Q}", f"q={Q}"],
    ),
    "Splunk's raw line": table(
        "_raw _time source", ["started", EPOCH, "a"], [COMBINED, EPOCH, "a"]
    ),
    "Splunk's raw JSON": table(
        "_time _raw", [EPOCH, json.dumps(OPENED)], [EPOCH, json.dumps(AUDIT)]
    ),
    "Splunk's raw pairs": table(
        "_time _raw", [EPOCH, r'user=ann, query="crème \"tax rules\" c++"']
    ),
    "Splunk's JSON": lines(
        *(
            {
                "preview": preview,
                "result": {"_time": "2026-05-06 01:08:09.000 MDT", "_raw": COMBINED},
            }
            for preview in (True, False)
        ),
        {"preview": False, "lastrow": True},
    ),
    "a proxy's table": table(
        "datetime login url",
        [f"{ISO}Z", "ann", "news.example/today"],
        [f"{ISO}Z", "ann", f"find.example/search?hl=en&q={Q}"],
    ),
    "a path and its query": table("time user path query", [EPOCH, "ann", "/s", f"k={Q}"]),
    "a query left encoded": table("time user query", [EPOCH, "ann", Q]),
    "Squid": f"{EPOCH}      0 192.0.2.1 TCP_DENIED/407 9 GET http://a.example/?q=b - HIER_NONE/- text/html\n"
    f"{EPOCH}     11 192.0.2.1 TCP_TUNNEL/200 9 CONNECT a.example:443 ann HIER_DIRECT/192.0.2.9 -\n"
    f"{EPOCH}     11 192.0.2.1 TCP_MISS/401 9 GET http://a.example/?q={Q} ann HIER_DIRECT/192.0.2.9 -\n",
    "Squid, combined": COMBINED[:-1] + " TCP_MISS:HIER_DIRECT\n",
    "nginx": f'192.0.2.1 - - {CLF} "" 400 0 "-" "-"\n'
    + COMBINED.replace(" 200 ", " 401 ").replace("ann", "guessed")
    + COMBINED.replace("%22", "\\x22").replace("%C3%A8", "\\xC3\\xA8"),
    "Apache, with a virtual host": "a.example:80 " + COMBINED.replace("%22", '\\"'),
    "syslog": "May  6 09:08:09 web nginx: " + COMBINED,
    "nginx's JSON": lines(
        {"time_local": CLF[1:-1], "remote_user": "ann", "request": f"GET /?s={Q} HTTP/2.0"}
    ),
    "IIS": f"#Software: Microsoft Internet Information Services 10.0\n{IIS}"
    f"2026-05-06 07:08:09 192.0.2.1 GET /a.aspx - ann 200\n{IIS.replace(' s-ip', '')}"
    f"2026-05-06 07:08:09 GET /_api/search/query querytext='{Q}' ann 200\n",
    "ProxySG": "#Fields: date time cs-username cs-categories cs-host cs-uri-path cs-uri-query\n"
    f'2026-05-06 07:08:09 ann "Search Engines" a.example /search ?p={Q}\n',
    "Confluence": f"{CLF} ann http-nio-8090-exec-1 ::1 GET /index.action HTTP/1.1 200 9ms 9"
    " http://wiki.example/dosearchsite.action?queryString=earlier Mozilla/5.0 (KHTML, like Gecko)\n"
    f"{CLF} ann http-nio-8090-exec-2 ::1 GET /wiki/dosearchsite.action?cql={CQL} HTTP/1.1 200 9ms - - a\n",
    "Confluence, behind a proxy and as typed": "".join(
        f"{CLF} 192.0.2.1, 192.0.2.2 ann http-nio-8090-exec-2 192.0.2.3 GET {url} HTTP/1.1 200 9ms 9 - a\n"
        for url in ("/rest/quicknav/1/search?query=cr", f"/rest/api/search?cql={CQL}&limit=20")
    ),
    "Confluence's container": f'192.0.2.1 ann {CLF} "GET /dosearchsite.action?queryString={Q} HTTP/1.1" 200 9\n',
    "Jira": f'192.0.2.1 548x9x1 ann {CLF} "GET /issues/?jql={CQL.replace("siteSearch", "text")} HTTP/1.1" 200 9\n',
    "ECS": lines(
        {"@timestamp": f"{ISO}Z", "user": {"name": "ann"}, "event": {"action": "login"}},
        {
            "@timestamp": f"{ISO}Z",
            "user": {"name": "ann"},
            "url": {"path": "/find", "query": f"q={Q}"},
        },
    ),
    "ECS, as hits": lines(
        {
            "_source": {
                "@timestamp": EPOCH,
                "user": {"email": "ann"},
                "query": json.loads(BODY)["query"],
            }
        }
    ),
    "nested": lines(
        {"ts": EPOCH, "event": {"actor": {"username": "ann"}, "search": {"query": SOUGHT}}}
    ),
    "a container's output": lines({"log": COMBINED, "stream": "stdout", "time": f"{ISO}Z"}),
    "Elasticsearch 8": lines(
        slow(0, source='{"query":{"match_all":{}}}'),
        slow(0, **{"log.logger": "index.indexing.slowlog.index"}),
        *[slow(0), slow(1), slow(1, "fetch")],
    ),
    "Elasticsearch 8, run as another and escaped twice": lines(
        slow(0, source=json.dumps(BODY)[1:-1], **{"user.name": "app", "user.effective.name": "ann"})
    ),
    "OpenSearch": lines(
        *(
            {"timestamp": f"{ISO},000+0000", "component": "i.s.s.query", "message": f"[docs][{n}]"}
            | {"took_millis": "6", "source": BODY, "id": "ann"}
            for n in (1, 0)
        )
    ),
    "OpenSearch, in plain text": "".join(
        f"[{ISO},000][TRACE][i.s.s.{phase}              ] [node] [docs][1] took[6.9ms], took_millis[6],"
        f" stats[], total_shards[2], source[{BODY}], id[ann], request_id[], \n"
        for phase in ("query", "fetch")
    ),
}


@pytest.fixture
def read(tmp_path):
    def events(content, skipped=None, **layout):
        (path := tmp_path / "log").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        with open_log(path, Layout(**layout), skipped) as found:
            return list(found)

    return events


@pytest.mark.parametrize("name", LOGS)
def test_each_log_gives_its_one_search(read, name):
    text, layout = LOGS[name], {"user": "id"} if name.startswith("OpenSearch") else {}
    [event] = read(text, **layout)
    assert (event.user, event.time, event.query, event.error) == ("ann", WHEN, SOUGHT, None)
    assert not (event.text or event.file)
    for saved in (gzip.compress(text.encode()), text.encode("utf-16")):
        assert read(saved, **layout) == [event]


@pytest.mark.parametrize("name", ["Purview", "Squid", "IIS", "Confluence", "Elasticsearch 8"])
def test_following_equals_reading_whole(read, tmp_path, name):
    data = LOGS[name].encode()
    cuts = [0, *sorted(random.Random(0).sample(range(1, len(data)), 12)), len(data)]
    assert followed(tmp_path / "growing", [data[a:b] for a, b in pairwise(cuts)]) == read(data)


@pytest.mark.parametrize("name", ["Purview", "IIS"])
def test_logs_that_are_kept_in_utc_ignore_the_zone(read, name):
    assert read(LOGS[name], zone=ZoneInfo("Asia/Tokyo"))[0].time == WHEN


@pytest.mark.parametrize(
    ("written", "user"),
    [
        ("CORP\\\\ben", "CORP\\ben"),  # Apache and Squid
        ("CORP\\x5Cben", "CORP\\ben"),  # nginx
        ("Jos\\xc3\\xa9 Ruiz", "José Ruiz"),
        ("jos%c3%a9 ruiz", "josé ruiz"),  # Squid
        ("CORP\\xabier", "CORP\\xabier"),
    ],
)
def test_a_name_is_unescaped(read, written, user):
    assert read(COMBINED.replace("ann", written))[0].user == user


def test_any_search_survives_any_encoding_in_a_url(read):
    rng = random.Random(0)
    texts = ["a" + "".join(rng.choices("ab &=#?+\"'\\/é中[]", k=9)) + " z" for _ in range(200)]
    log = "".join(COMBINED.replace(Q, rng.choice([quote, quote_plus])(text)) for text in texts)
    assert [event.query for event in read(log)] == texts


@pytest.mark.parametrize(
    ("url", "search"),
    [
        ("https://a.example/search#q=rye", "rye"),
        ("/search?q=cr%E8me", "crème"),
        ("/search?q=20417", "20417"),
        ("/rest/api/search?cql=text~'rye'+and+not+text~oats+and+title+!~+wheat", "rye"),
        ("/rest/api/search?cql=type%3Dpage", ""),
        ("/complete/search?q=ry", ""),
        ("/image?w=640&q=75", ""),
        ("/url?q=https://a.example/", ""),
        ("/?p=12345", ""),
        ("/share?text=a+private+message", ""),
    ],
)
def test_what_a_url_seeks(url, search):
    assert search_in_url(url, ORDINARY) == search


def test_what_a_request_seeks():
    clauses = {
        "must": [{"multi_match": {"query": "rye flour", "fields": ["a"]}}],
        "should": [{"match_phrase": {"a": "Rye flour"}}, {"wildcard": {"b": {"value": "oat*"}}}],
        "must_not": {"match": {"a": "union rep"}},
        "filter": [{"match": {"group": "staff"}}],
    }
    assert search_in_body({"query": {"bool": clauses}}) == "rye flour oat*"
    assert search_in_body({"bool": {"filter": {"query_string": {"query": "rye"}}}}) == "rye"


def test_a_search_made_again_is_another_event(read):
    skipped = Counter()
    assert len(read(lines(slow(0), slow(1), slow(0), slow(1)), skipped)) == 2 == skipped.total()


def test_what_a_person_types_never_names_the_user(read):
    log = table("time username search message", [EPOCH, "ann", '{"user": "ben"} a', "user=ben"])
    assert read(log)[0].user == "ann"


def test_damage_spoils_one_row_and_is_not_quoted(read):
    cut, _ = read(lines(slow(0, source=BODY[:50]), slow(1)))
    assert "cut off" in cut.error
    events = read(f"{COMBINED[40:]}{COMBINED}{'x' * 300_000}\n{COMBINED.replace('ann', '-')}")
    assert [bool(event.error) for event in events] == [True, False, True, True]
    assert "tax" not in str([event.error for event in events]) and events[-1].line == 4


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        (LOGS["Squid"].replace(f"q={Q}", ""), "strip_query_terms off"),
        (lines(OPENED), "SearchQueryInitiatedSharePoint"),
        (COMBINED.replace("?q=", "?wanted="), "--parameter"),
        (lines({"ts": EPOCH, "who": {"is": "ann"}, "query": "a"}), "'who.is'.*--user"),
        (lines({"ts": EPOCH, "user": "ann", "query": {"typed": "a"}}), "'query.typed'.*--query"),
        (table("user time message", ["ann", EPOCH, "rye"]), "'message'.*--text"),
        ("ann sought rye\n", "--pattern"),
    ],
)
def test_a_log_with_nothing_to_read_names_the_cause(read, log, cause):
    with pytest.raises(AskanceError, match=cause):
        read(log)


def test_options_describe_an_unknown_log(read, tmp_path):
    nested = lines({"by": {"Who": "ann"}, "at": EPOCH, "asked": [json.dumps({"for": SOUGHT})]})
    urls = table("user time link", ["ann", EPOCH, "/home"], ["ann", EPOCH, f"/go?q=a&w={Q}"])
    plain, pattern = f"{EPOCH} ann: {SOUGHT}\n", r"(?P<time>\S+) (?P<user>\w+): (?P<query>.*)"
    (format := tmp_path / "portal.toml").write_text(f"lines = ['{pattern}']\nskip.user = '^bot$'\n")
    for log, layout in [
        (nested, {"user": "by.who", "time": "at", "query": "asked.0.for"}),
        (LOGS["ECS, as hits"], {"query": "_source.query.match.body.query"}),
        (urls, {"url": "link", "parameters": ["w"]}),
        (urls, {"query": "link", "parameters": ["w"]}),
        (plain, {"pattern": pattern}),
        (plain + plain.replace("ann", "bot"), {"format": format}),
    ]:
        assert [(e.user, e.time, e.query) for e in read(log, **layout)] == [("ann", WHEN, SOUGHT)]
    with pytest.raises(AskanceError, match="not a regular expression"):
        read(plain, pattern="(")

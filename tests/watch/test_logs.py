import json
import random
from itertools import pairwise

import pytest

from askance.errors import AskanceError
from askance.watch.logs import Layout, follow_log, following, open_log

HEADER = "user,time,query\n"
NOON = "2024-08-20T12:00:00Z"


@pytest.fixture
def read(tmp_path):
    def events(content, **layout):
        if not isinstance(content, str):
            content = "".join(json.dumps(row) + "\n" for row in content)
        (tmp_path / "log").write_text(content)
        with open_log(tmp_path / "log", Layout(**layout)) as found:
            return list(found)

    return events


def test_a_bad_row_spoils_only_itself(read):
    events = read(f"{HEADER},{NOON},a\nann,soon,b\nann,,c\nann,{NOON},d,e\nann,{NOON},f\n")
    assert [bool(event.error) for event in events] == [True] * 4 + [False]
    with pytest.raises(AskanceError, match="no column named 'time'"):
        read("user,query\nann,a\n")


def test_the_column_settles_the_order_of_dates(read):
    first, _ = read(f"{HEADER}ann,01/02/2024 9:00,a\nann,13/02/2024 9:00,b\n")
    assert first.time.month == 2
    assert "--date-order" in read(f"{HEADER}ann,01/02/2024 9:00,a\n")[0].error
    assert read("user,date,time,query\nann,2024-08-20,9:15,a\n")[0].time.minute == 15


def test_keys_tell_twins_apart_and_survive_another_export(read):
    rows = [("ann", "a"), ("ann", "b"), ("bob", "a"), ("ann", "a")]
    keys = [event.key for event in read(HEADER + "".join(f"{u},{NOON},{q}\n" for u, q in rows))]
    assert len(set(keys)) == 4
    later = [("cy", "z"), *reversed(rows), ("ann", "a")]
    again = read(
        {"id": n, "user": u, "time": 1724155200000, "query": q} for n, (u, q) in enumerate(later)
    )
    assert len({event.key for event in again} - set(keys)) == 2
    assert set(keys) < {event.key for event in again}


@pytest.mark.parametrize(
    ("cells", "ids", "texts"),
    [
        ({"result_ids": "7; 8"}, ["7", "8"], []),
        ({"results": "['d1', 'd2']"}, ["d1", "d2"], []),
        ({"results": "[7, 8]"}, ["7", "8"], []),
        ({"results": ["rye, wheat", "oats"]}, [], ["rye, wheat", "oats"]),
        ({"results": ["rye bread", "oats"]}, [], ["rye bread", "oats"]),
        ({"results": [{"id": 7, "title": "Rye", "text": "Bread"}]}, ["7"], ["Rye\nBread"]),
    ],
)
def test_recorded_results(read, cells, ids, texts):
    [event] = read([{"user": 1001.0, "time": NOON, "query": "a"} | cells])
    assert (event.user, event.result_ids, event.result_texts) == ("1001", ids, texts)


def test_files_are_read_only_from_the_named_folder(read, tmp_path):
    (folder := tmp_path / "shared").mkdir()
    (folder / "in.txt").write_text("inside")
    (tmp_path / "out.txt").write_text("outside")
    (folder / "link.txt").symlink_to(tmp_path / "out.txt")
    names = ["in.txt", "../out.txt", str(tmp_path / "out.txt"), "link.txt", "gone.txt", ".", "a\0"]
    rows = [{"user": "ann", "time": NOON, "file": name} for name in names]
    first, *others = read(rows, folder=folder)
    assert first.text == "inside"
    assert all(event.error and not event.text for event in others)
    with pytest.raises(AskanceError, match="--files"):
        read(rows)


def test_ubi_old_and_new(read):
    asked = {"client_id": "ann", "query": '{"match": {}}', "user_query": "rye", "query_id": "q1"}
    old = asked | {"timestamp": 1724155200000, "query_response_object_ids": ["9"]}
    new = asked | {"timestamp": NOON, "query_response_hit_ids": ["9"]}
    [replied] = read([{"hits": {"hits": [{"_id": "x", "_source": old}]}}])
    event = {"query_id": "q1", "timestamp": NOON}
    thing = {"event_attributes": {"object": {"object_id": "9", "description": "Rye bread"}}}
    search, echo, shown, click = read(
        [
            {"index": {"_index": "ubi_queries"}},
            new,
            event | {"action_name": "search", "user_query": "rye"},
            event | thing | {"action_name": "impression", "user_query": "rye"},
            event | thing | {"action_name": "click"},
        ]
    )
    assert (search.user, search.query, search.result_ids) == ("ann", "rye", ["9"])
    assert replied._replace(id=None, line=0) == search._replace(id=None, line=0)
    assert not (echo.query or shown.query or shown.text or click.query)
    assert (click.user, click.text, click.led_by) == ("ann", "Rye bread", "rye")


def test_ubi_finds_the_user_in_the_request_or_does_without(read):
    asked = {"user_query": "toner", "client_id": None, "timestamp": NOON}
    request = json.dumps({"ext": {"query_attributes": {"user_id": "ann"}}})
    named, anonymous = read([asked | {"query": request}, asked | {"query": "{"}])
    assert named.user == "ann"
    assert (anonymous.user, anonymous.query, anonymous.error) == ("", "toner", None)


def test_a_search_event_without_its_words_keeps_the_click_tied_to_the_query(read):
    event = {"query_id": "q", "client_id": "ann", "timestamp": NOON}
    _, echo, click = read(
        [
            event | {"user_query": "ethics hotline"},
            event | {"action_name": "search", "message": "Search button"},
            event | {"action_name": "click"},
        ]
    )
    assert not echo.query and click.led_by == "ethics hotline"


def test_two_clients_may_use_one_query_id(read):
    asked = {"query_id": "1", "user_query": "rye", "timestamp": NOON}
    ann, bob = read(
        [asked | {"client_id": "ann"}, asked | {"client_id": "bob", "action_name": "search"}]
    )
    assert (ann.query, bob.user, bob.query) == ("rye", "bob", "rye")


def test_an_error_does_not_quote_a_shifted_search(read):
    [event] = read(HEADER + f"ann,my diagnosis,{NOON}\n")
    assert event.error and "diagnosis" not in event.error


def followed(path, steps):
    """Takes one step each time that the reader runs dry."""
    steps = iter(steps)

    def wait():
        step = next(steps, None)
        if isinstance(step, bytes):
            with path.open("ab") as file:
                file.write(step)
        elif step:
            step()
        return step is not None

    path.touch()
    return [event for run in follow_log(path, Layout(), wait=wait) for event in run]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "content",
    [
        f'Export\r\n{HEADER}ann,{NOON},"two\r\nlines, ""é"""\nann,{NOON},a 5" nail\nann,x,y\n'
        + f"bob,{NOON},crème\n" * 2,
        f'{{"user": "é", "time": "{NOON}", "query": "a"}}\n{{broken\n' * 2,
    ],
)
def test_following_in_any_pieces_equals_reading_whole(tmp_path, content, encoding):
    data, draw = content.encode(encoding), random.Random(0)
    for trial in range(5):
        cuts = [0, *sorted(draw.sample(range(1, len(data)), 30)), len(data)]
        path = tmp_path / str(trial)
        events = followed(path, [data[a:b] for a, b in pairwise(cuts)])
        with open_log(path) as whole:
            assert events == list(whole)


def test_a_followed_log_keeps_its_code_page(tmp_path):
    users = ["ann", "Łukasz Żółć", "Michał Wałęsa", "Paweł", "Łukasz Żółć"]
    rows = [HEADER, *(f"{user},{NOON},tea\n" for user in users)]
    events = followed(tmp_path / "log", [row.encode("cp1250") for row in rows])
    assert [event.user for event in events] == users


def test_a_document_is_not_judged_by_its_title_alone(read):
    log = f"user,time,title,content\nann,{NOON},Memo,Wheat exports rose\n"
    with pytest.raises(AskanceError, match="'content' seems to hold the text"):
        read(log)
    assert read(log, text="content")[0].text == "Memo\nWheat exports rose"


def test_rotation_and_truncation_lose_nothing(tmp_path):
    path, old = tmp_path / "log", tmp_path / "log.1"

    def row(query):
        return f"ann,{NOON},{query}\n"

    steps = [
        (HEADER + row("a")).encode(),
        lambda: path.rename(old),
        path.touch,
        lambda: old.write_text(HEADER + row("a") + row("late")),
        (HEADER + row("b")).encode(),
        lambda: path.write_text(HEADER + row("c") + row("longer")),
        lambda: path.write_text(""),
        row("headless").encode(),
        row("half")[:-3].encode(),
    ]
    queries = [event.query for event in followed(path, steps)]
    assert queries == ["a", "late", "b", "c", "longer", "headless"]


def test_a_stray_quote_does_not_hold_up_the_log(tmp_path, monkeypatch):
    monkeypatch.setattr(following, "_OPEN_QUOTE_SECONDS", 0)
    data = f'{HEADER}ann,{NOON},"open\nann,{NOON},next\n'.encode()
    broken, after = followed(tmp_path / "log", [data, b"", b""])
    assert broken.error and after.query == "next"

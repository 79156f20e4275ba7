"""Every route against every role. A new route fails here until it is given its place."""

import re

import pytest
from fastapi.routing import iter_route_contexts
from sqlalchemy import update

from askance.store.tables.accounts import Account
from tests.serving import bearer, sqlite_only

pytestmark = sqlite_only

# Each route under the least caller that it admits. `@` stands for /api/v1, and `#` for an id.
LEAST = {
    "anyone": """
        GET /, POST /search, GET /site, POST /site,
        GET /questions, GET /questions/#, GET /experts,
        GET /signin, POST /signin, GET /signup, POST /signup, POST /signout, GET /health,
        GET /metrics, GET @/openapi.json, GET @/check, POST @/checks, GET @/history,
        POST @/checks/page, POST @/checks/message,
        GET @/concepts, POST @/concepts/read, GET @/categories, GET @/notes, GET @/ratings,
        GET @/warnings, GET @/warnings/hosts, GET @/warnings/shards/#, POST @/accounts,
        POST @/tokens, GET @/questions, GET @/questions/#, GET @/experts""",
    "suspended": """
        GET /account, POST /account/password, POST /account/sessions/end, POST /account/tokens,
        POST /account/tokens/#/revoke, GET /account/erase, POST /account/erase, GET /appeal,
        GET /lists, GET /lists/#, GET /lists/#/progress, GET /lists/#/results.csv,
        POST /lists/#/delete, POST /questions/#/delete, POST /answers/#/delete,
        POST /site/notes/#/delete, DELETE @/notes/#, GET @/standing, GET @/tokens,
        DELETE @/tokens/#, GET @/me, DELETE @/me/token, PUT @/me/password, GET @/me/export,
        POST @/me/erasure, GET @/appeals, DELETE @/questions/#, DELETE @/answers/#,
        GET @/me/notes, GET @/notices, PUT @/notices/#/read, GET /notes, GET /notes/#,
        GET /notices, GET /notices/mail, POST /notices/mail, POST /notices/mail/stop""",
    "member": """
        POST /site/notes, POST /site/rating, POST /lists, POST /appeal, GET /report/note/#,
        POST /report/note/#, GET /ask, POST /ask, POST /questions/#, POST /answers/#/helpful,
        POST @/notes, PUT @/ratings, POST @/reports, POST @/appeals, POST @/questions,
        POST @/questions/#/answers, PUT @/answers/#/helpful, PATCH @/notes/#,
        GET /notes/#/edit, POST /notes/#/edit""",
    "expert": """
        GET /workbench, GET /workbench/answers, POST /workbench/answers, POST /workbench/undo,
        GET /workbench/concepts, POST /workbench/concepts,
        GET /workbench/change, GET /sift, GET /sift/results, POST /sift/answers,
        GET /sift/detector.model, POST /sift/examples""",
    "moderator": """
        GET /moderation, GET /moderation/hidden, GET /moderation/burst, GET /moderation/audit,
        GET /moderation/posts/note/#, POST /moderation/posts/note/#, GET /moderation/members,
        POST /moderation/members, POST /moderation/appeals/#, GET /moderation/cleared,
        POST /moderation/cleared, GET @/moderation/reports, GET @/moderation/hidden,
        POST @/moderation/actions, GET @/moderation/bursts, GET @/moderation/suspensions,
        POST @/moderation/suspensions, GET @/moderation/appeals, POST @/moderation/appeals/#,
        GET @/moderation/cleared, POST @/moderation/withdrawals, GET @/moderation/audit""",
    "admin": """
        GET /admin/members, POST /admin/members/#/role, POST /admin/members/#/vouch,
        GET /admin/members/#/remove, POST /admin/members/#/remove, PUT @/standing, GET @/members,
        PUT @/members/#/role, DELETE @/members/#, POST /admin/members/#/reviewer""",
}
# No rank admits anyone to these. An admin may read the trail, and nothing else.
FOR_REVIEWERS = """
    GET /watch, GET /watch/alerts/#, POST /watch/alerts/#, GET /watch/people/#, GET /watch/trail,
    POST /watch/people/#/unmask, POST /watch/people/#/widenings/#/undo"""
LADDER = list(LEAST)
CALLERS = [*LADDER, "reviewer"]
ROUTES = {
    tuple(route.replace("@", "/api/v1").split()): caller
    for caller, routes in (LEAST | {"reviewer": FOR_REVIEWERS}).items()
    for route in routes.split(",")
}


def call(client, method, path, headers):
    """With no body and no such id, so that a caller who is let in changes nothing."""
    client.cookies.clear()
    return client.request(
        method, path.replace("#", "9999"), headers=headers, follow_redirects=False
    )


def is_admitted(caller, least, path):
    if least == "reviewer":
        return caller == "reviewer" or (caller, path) == ("admin", "/watch/trail")
    return LADDER.index("member" if caller == "reviewer" else caller) >= LADDER.index(least)


def is_refusal(reply):
    return reply.status_code in (401, 403) or reply.headers.get("location", "").startswith(
        "/signin?next="
    )


def test_every_route_has_its_place(client):
    routes = {
        (method, re.sub(r"\{\w+\}", "#", route.path.replace("{kind}", "note")))
        for route in iter_route_contexts(client.app.routes)
        for method in route.methods or ()
        if method != "HEAD"
    }
    assert routes == ROUTES.keys()


@pytest.mark.parametrize("by_token", [True, False])
def test_a_caller_is_let_in_by_role_alone(client, database, browsing, by_token):
    def new_headers(caller, name):
        role = "admin" if caller == "suspended" else caller
        headers = bearer(database, name, role) if by_token else browsing(name, role)
        with database.transaction() as db:
            db.execute(update(Account).filter_by(name=name).values(suspended=caller == "suspended"))
            db.execute(update(Account).filter_by(name=name, suspended=True).values(reviewer=True))
        return headers

    wrong = []
    for caller in CALLERS:
        for number, ((method, path), least) in enumerate(ROUTES.items()):
            # A new account each time, since some routes sign their caller out.
            headers = {} if caller == "anyone" else new_headers(caller, f"{caller}{number}")
            reply = call(client, method, path, headers)
            is_below = not is_admitted(caller, least, path)
            is_below |= by_token and path == "/account/tokens"  # Or a token could outlive itself.
            is_below |= (method, path) == ("POST", "/signin")  # No password was sent.
            if is_refusal(reply) != is_below or reply.status_code >= 500:
                wrong.append((caller, method, path, reply.status_code))
    assert not wrong


def test_no_change_is_made_with_a_session_alone(client, browsing):
    cookie = {"Cookie": browsing("ada", "admin")["Cookie"]}
    let_in = [
        (method, path)
        for (method, path), least in ROUTES.items()
        if method != "GET" and (least != "anyone" or not path.startswith("/api"))
        if call(client, method, path, cookie).status_code != 403
    ]
    assert not let_in

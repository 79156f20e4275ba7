"""The reviewers' queue, an alert, a person's timeline, and the trail."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Query, Request, Response
from sqlalchemy.orm import Session

from askance.errors import AskanceError
from askance.server import charts
from askance.server.access import Before, Db, Id, Overseer, Reviewer, Typed, database_of
from askance.server.rendering import render, see
from askance.store.tables.accounts import Account
from askance.store.tables.watch import Alert, AlertState, Person
from askance.watch.judgement import LEVELS
from askance.watch.review import decisions, people, queries, timeline, trail

router = APIRouter(prefix="/watch")
PageNumber = Annotated[int, Query(ge=1, le=1_000_000)]


@router.get("")
def alerts_page(
    request: Request,
    db: Db,
    reviewer: Reviewer,
    state: AlertState = AlertState.OPEN,
    before: Before = None,
) -> Response:
    alerts, counts = queries.queue(db, state, before), queries.counts(db)
    return render(request, "watch/queue.html", alerts=alerts, counts=counts, state=state)


@router.get("/alerts/{alert_id}")
def alert_page(
    request: Request, db: Db, reviewer: Reviewer, alert_id: Id, page: PageNumber = 1
) -> Response:
    return _alert(request, db, queries.alert(db, alert_id), page)


@router.post("/alerts/{alert_id}")
def decide_alert(
    request: Request,
    db: Db,
    reviewer: Reviewer,
    alert_id: Id,
    action: Annotated[AlertState | Literal["widen"], Form()],
    subject: Typed = "",
    reason: Typed = "",
    seen: Typed = "",
) -> Response:
    alert = queries.alert(db, alert_id)
    try:
        if isinstance(action, AlertState):
            decisions.decide(db, reviewer, alert, action, reason, seen)
        else:
            decisions.widen(db, reviewer, alert, subject, reason, seen)
    except AskanceError as error:
        return _alert(request, db, queries.alert(db, alert_id), error=error, reason=reason)
    return see(f"/watch/alerts/{alert_id}")


@router.get("/people/{pseudonym}")
def timeline_page(
    request: Request, db: Db, reviewer: Reviewer, pseudonym: str, page: PageNumber = 1
) -> Response:
    return _person(request, db, queries.person(db, pseudonym), page)


@router.post("/people/{pseudonym}/unmask")
def unmask_by_form(
    request: Request, db: Db, reviewer: Reviewer, pseudonym: str, reason: Typed = ""
) -> Response:
    person = queries.person(db, pseudonym)
    try:
        name = people.unmask(database_of(request), reviewer, pseudonym, reason)
    except AskanceError as error:
        return _person(request, db, person, error=error, reason=reason)
    # No redirect: the name has no address of its own, and each sight of it is on record.
    page = render(request, "watch/unmasked.html", person=person, name=name)
    page.headers["Cache-Control"] = "no-store"
    return page


@router.post("/people/{pseudonym}/widenings/{widening_id}/undo")
def undo_widening(
    request: Request,
    db: Db,
    reviewer: Reviewer,
    pseudonym: str,
    widening_id: Id,
    reason: Typed = "",
) -> Response:
    person = queries.person(db, pseudonym)
    try:
        decisions.narrow(db, reviewer, person, widening_id, reason)
    except AskanceError as error:
        return _person(request, db, person, error=error)
    return see(f"/watch/people/{person.pseudonym}")


@router.get("/trail")
def trail_page(
    request: Request, db: Db, overseer: Overseer, before: Before = None, decisions: bool = False
) -> Response:
    decisions &= overseer.reviewer
    entries = trail.page(db, before, decisions=decisions)
    return render(request, "watch/trail.html", trail=entries, decisions=decisions)


def _alert(
    request: Request,
    db: Session,
    alert: Alert,
    page: int = 1,
    error: AskanceError | None = None,
    reason: str = "",
) -> Response:
    return render(
        request, "watch/alert.html", error, **_events(db, alert, page),
        alert=alert, reason=reason, seen=decisions.version(alert),
        decider=alert.reviewer_id and db.get(Account, alert.reviewer_id),
        subjects=queries.subjects(db, alert), widenings=queries.widenings(db, alert.person),
        profiles=queries.profiles(db, alert),
    )  # fmt: skip


def _person(
    request: Request,
    db: Session,
    person: Person,
    page: int = 1,
    error: AskanceError | None = None,
    reason: str = "",
) -> Response:
    alerts = queries.alerts_of(db, person)
    threshold = alerts[0].threshold if alerts else None
    chart = charts.risk_chart(timeline.of(db, person, threshold), threshold)
    return render(
        request, "watch/person.html", error, **_events(db, person, page),
        person=person, alerts=alerts, chart=chart, reason=reason,
        widenings=queries.widenings(db, person),
        trail=trail.page(db, decisions=True, pseudonym=person.pseudonym),
    )  # fmt: skip


def _events(db: Session, of: Alert | Person, page: int) -> dict[str, Any]:
    events = queries.events(db, of, page)
    return {"events": events, "levels": queries.levels(db, of), "level_names": LEVELS}

"""An exploration of posts, where an analyst ticks topics and sees what becomes of each forum."""

import shlex
from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, Query, Request, Response

from askance.errors import AskanceError, NotFound
from askance.server.access import Expert, settings_of
from askance.server.rendering import render

if TYPE_CHECKING:
    from askance.sift.exploration import Exploration

router = APIRouter()


@router.get("/sift")
def sift(
    request: Request,
    _: Expert,  # The posts may be confidential.
    topic: Annotated[list[int] | None, Query(max_length=1000)] = None,
) -> Response:
    if not (path := settings_of(request).exploration):
        raise NotFound("There is no exploration. The host can give one with --exploration.")
    from askance.sift import Subject, choose

    found: Exploration = request.app.state.exploration
    ticked, choice, problem = sorted(set(topic or ())), None, ""
    try:
        choice = choose(found, Subject(topics=ticked)) if ticked else None
    except AskanceError as error:
        problem = str(error)
    command = found.command(path.absolute(), "--topics", ",".join(map(str, ticked)))
    return render(
        request, "sift.html", found=found, ticked=ticked, choice=choice, problem=problem,
        command=shlex.join(command),
    )  # fmt: skip

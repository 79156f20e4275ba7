"""The pages. Each works without scripts."""

from fastapi import APIRouter, Depends

from askance.server.access import Visitor
from askance.server.pages import (
    account,
    appeals,
    lists,
    members,
    moderation,
    notes,
    notices,
    questions,
    sift,
    signin,
    watch,
    workbench,
)


async def _identify(visitor: Visitor) -> None:
    """Every page shows who is signed in."""


router = APIRouter(include_in_schema=False, dependencies=[Depends(_identify)])
for _part in (
    workbench,
    sift,
    lists,
    account,
    members,
    signin,
    appeals,
    moderation,
    notes,
    notices,
    questions,
    watch,
):
    router.include_router(_part.router)

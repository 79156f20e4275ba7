"""The pages. Each works without scripts."""

from fastapi import APIRouter, Depends

from askance.server.access import Visitor
from askance.server.pages import (
    account,
    appeals,
    lists,
    members,
    moderation,
    questions,
    sift,
    signin,
    watch,
    workbench,
)


async def _greet(visitor: Visitor) -> None:
    """Every page shows who is signed in."""


router = APIRouter(include_in_schema=False, dependencies=[Depends(_greet)])
router.include_router(workbench.router)
router.include_router(sift.router)
router.include_router(lists.router)
router.include_router(account.router)
router.include_router(members.router)
router.include_router(signin.router)
router.include_router(appeals.router)
router.include_router(moderation.router)
router.include_router(questions.router)
router.include_router(watch.router)

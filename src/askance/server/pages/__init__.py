"""The pages. Each works without scripts."""

from fastapi import APIRouter, Depends

from askance.server.access import Visitor
from askance.server.pages import workbench


async def _greet(visitor: Visitor) -> None:
    """Every page shows who is signed in."""


router = APIRouter(include_in_schema=False, dependencies=[Depends(_greet)])
router.include_router(workbench.router)

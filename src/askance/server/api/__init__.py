"""The JSON API."""

from fastapi import APIRouter

from askance.server.api import accounts, checks, moderation, notes, questions, warnings
from askance.server.failures import Failure

router = APIRouter(
    prefix="/api/v1", responses={"4XX": {"model": Failure}, "5XX": {"model": Failure}}
)
router.include_router(checks.router)  # First, since routes are tried in order.
router.include_router(notes.router)
router.include_router(warnings.router)
router.include_router(accounts.router)
router.include_router(moderation.router)
router.include_router(questions.router)

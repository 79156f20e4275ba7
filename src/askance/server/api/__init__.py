"""The JSON API."""

from fastapi import APIRouter

from askance.server.api import accounts, checks, moderation, notes, notices, questions, warnings
from askance.server.failures import Failure

router = APIRouter(
    prefix="/api/v1", responses={"4XX": {"model": Failure}, "5XX": {"model": Failure}}
)
# Checks are first, since routes are tried in order.
for _part in checks, notes, warnings, accounts, moderation, questions, notices:
    router.include_router(_part.router)

"""What the replies about questions and moderation are made of."""

from datetime import datetime
from typing import Annotated, Generic, TypeVar

from fastapi import Query
from pydantic import BaseModel, BeforeValidator, ConfigDict

from askance.store.tables.base import LARGEST_ID

Item = TypeVar("Item")
Before = Annotated[int | None, Query(ge=1, le=LARGEST_ID, description="A page's `next`.")]
Name = Annotated[str, BeforeValidator(lambda account: getattr(account, "name", account))]


class Reply(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class Paged(Reply, Generic[Item]):
    items: list[Item]
    next: int | None


class Written(Reply):
    id: int
    author: Name
    text: str
    hidden: bool
    created: datetime

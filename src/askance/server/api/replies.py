"""What the API's replies are made of."""

from datetime import datetime
from typing import Annotated, Generic, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict

Item = TypeVar("Item")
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

"""The forms that browsers have just sent."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from askance.store.tables.base import Table


class Receipt(Table):
    __tablename__ = "receipts"

    key: Mapped[str] = mapped_column(primary_key=True)  # A digest of the form.
    sender: Mapped[str] = mapped_column(index=True)  # A digest that one browser's forms share.
    reply: Mapped[bytes | None]  # Encrypted. None while a worker is at it.
    expires: Mapped[datetime] = mapped_column(index=True)

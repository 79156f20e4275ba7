from pathlib import Path

PARCEL = (
    "Dear {}, we could not deliver your parcel because the address is incomplete. Pay the small "
    "fee within {} hours, or it will be returned to the sender."
)
UNRELATED = [
    "The choir meets on Thursday in the old hall, so bring your own music.",
    "Quarterly figures are late again because two branches changed their tills.",
    "Somebody left a green bicycle behind the canteen during last week's storm.",
]


def mail(text, sender="", subject="", headers=""):
    sender = sender or f"a@sender-{len(text)}-{sum(text.encode())}.org"
    return f"From: {sender}\nTo: jo@firm.example\nSubject: {subject}\n{headers}\n{text}\n"


def mailbox(*mails, name="inbox.mbox"):
    Path(name).write_text("".join(f"From a Mon Nov 30 08:00:00 2026\n{m}\n" for m in mails))
    return name

"""Which columns hold the parts of a post, by the names that common exports give them."""

from collections.abc import Collection
from typing import NamedTuple

from askance.files.documents import TEXTS
from askance.files.posts.services import Service, service_of, telegram
from askance.files.rows import column_name, columns_named
from askance.files.values import DateOrder

# Best first. A dot leads into an object, or is part of a heading that was flattened from one.
OTHER_TEXTS = """full_text tweet_text post_text rawcontent tweet content contents description_text
    description ticket_description message""".split()
TITLES = "title summary short_description subject ticket_subject".split()
_TICKET_IDS = "issue_key ticket_id ticket_number case_number casenumber".split()
_IDS = [*_TICKET_IDS, *"id_str id tweet_id tweetid message_id messageid".split()]
_AUTHORS = """author author.username author.name author.login from reporter reporter.displayname
    requester requester.name requester_name caller caller_id opened_by created_by contact_name
    customer_name username screen_name user_name user user.screen_name user.username user.login
    sender account author_id from_id requester_id user_id""".split()
DATES = """date created_utc created_at createdat created created_time created_date createddate
    date_created created_on opened_at opened date/time_opened sys_created_on timestamp datetime
    time ts""".split()
LINKS = "link permalink html_url tweet_permalink tweet_url post_link url".split()
HEADINGS = [*TITLES, *OTHER_TEXTS, *_TICKET_IDS, "id"]


class Columns(NamedTuple):
    """What the user has said of the columns."""

    text: str = "text"
    forum: str = "forum"
    keep: tuple[str, ...] = ()
    date_order: DateOrder | None = None

    @classmethod
    def named(
        cls, text: str, forum: str, keep: Collection[str], date_order: DateOrder | None
    ) -> "Columns":
        kept = columns_named([keep] if isinstance(keep, str) else keep)
        return cls(column_name(text), column_name(forum), tuple(kept), date_order)

    @property
    def texts(self) -> tuple[str, ...]:
        return TEXTS if self.text == "text" else (self.text,)

    @property
    def forums(self) -> tuple[str, ...]:
        return (self.forum, "subreddit") if self.forum == "forum" else (self.forum,)


class Layout(NamedTuple):
    """Where each part of a post may be in one file, best first."""

    id: tuple[str, ...]
    title: tuple[str, ...]
    text: tuple[str, ...]
    forum: tuple[str, ...]
    author: tuple[str, ...]
    date: tuple[str, ...]
    date_order: DateOrder | None
    service: Service | None

    @classmethod
    def of(cls, found: Collection[str], columns: Columns) -> "Layout":
        """From the columns `found` at the file's start. The plain names are sought in any case."""
        service = service_of(present := set(found))
        if service is telegram:  # It may begin with any number of notices, which name no sender.
            present |= {"from", "from_id"}

        def among(names: list[str]) -> list[str]:
            return [name for name in names if {name, name.partition(".")[0]} & present]

        texts, titles = columns.texts, among(TITLES)
        if columns.text == "text" and not service and not present & {*TEXTS}:
            texts = (*TEXTS, *among(OTHER_TEXTS)[:1])
        elif columns.text == "title":
            texts = (*titles, "title")[:1]
        # Beside a plain `text`, a subject or summary is more often a label than a title.
        if "text" in present and "text" in texts and not among(_TICKET_IDS):
            titles = []
        # A tracker's own `id` is one that nobody sees.
        shown = ["key", "number"] * bool(present & {"fields", "short_description", "html_url"})
        ids = among([*shown, *_IDS, *["key", "number"] * bool(titles)])
        return cls(
            (*ids[:1], "id"),
            tuple(name for name in (*titles, "title")[:1] if name not in texts),
            texts,
            columns.forums,
            tuple(dict.fromkeys(["author", *among(_AUTHORS)])),
            tuple(dict.fromkeys([*among(DATES)[:1], "date", "created_utc"])),
            columns.date_order,
            service,
        )

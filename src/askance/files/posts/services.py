"""What is particular to the records of Telegram, Discord and X.

Each function takes a record's cells, and gives those that it adds or replaces; or None for a
record that is no post, such as the notice that somebody has joined.
"""

import re
from collections.abc import Callable, Iterator, Set
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from typing import Any

from askance.files.posts.markup import markdown_text, rich_text, unescaped
from askance.files.posts.post import Cells, cell_at, first_value

Service = Callable[[Cells], Cells | None]

# By number, as Discord has them, and by DiscordChatExporter's names. It numbers those it lacks.
_DISCORD_POSTS = {"0", "19", "20", "23", "Default", "Reply", "ChatInputCommand"}
_DISCORD_POSTS |= {"ContextMenuCommand", "DEFAULT", "REPLY"}
_SHORT_LINK = re.compile(r"https?://t\.co/\w+")
_OF_TELEGRAM = {"from_id", "actor_id", "date_unixtime", "text_entities", "actor", "from"}
_OF_TWEETS = {"id_str", "tweetid", "edit_history_tweet_ids", "retweet_count", "public_metrics"}
_OF_TWEETS |= {"note_tweet", "referenced_tweets"}


def service_of(columns: Set[str]) -> Service | None:
    if {"type", "date"} <= columns and len(columns & {*_OF_TELEGRAM, "chat"}) > 1:
        return telegram
    if {"timestamp", "author"} <= columns and columns & {"content", "embeds"}:
        return None if "text" in columns else discord
    if columns & _OF_TWEETS or {"author_id", "text"} <= columns:
        return tweet if columns & {"text", "full_text", "fulltext"} else None
    return None


def telegram(cells: Cells) -> Cells | None:
    answers = [answer.get("text") for answer in _objects(cell_at(cells, "poll.answers"))]
    text = _lines(cells.get("text"), cell_at(cells, "poll.question"), *answers)
    if cells.get("type") == "service" or not text:
        return None
    added = {"text": text, "forum": first_value(cells, ["forum", "chat.name", "chat.id"])}
    if str(cell_at(cells, "chat.type")).endswith(("supergroup", "channel")):
        added["link"] = f"https://t.me/c/{cell_at(cells, 'chat.id')}/{cells.get('id')}"
    # The date is by the exporter's clock, so its distance from Unix time tells the zone.
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        local = datetime.fromisoformat(cells["date"])
        ahead = local.replace(tzinfo=UTC).timestamp() - int(cells["date_unixtime"])
        if ahead % 900 == 0:
            added["date"] = local.replace(tzinfo=timezone(timedelta(seconds=ahead))).isoformat()
    return added


def discord(cells: Cells) -> Cells | None:
    if not isinstance(cells.get("author"), dict):  # A table that only has the same columns.
        return {"text": cells.get("content")}
    forwarded = [each.get("message") for each in _objects(cells.get("message_snapshots"))]
    messages = _objects([cells, cells.get("forwardedmessage"), *forwarded])
    text = markdown_text(_lines(*(piece for each in messages for piece in _discord_texts(each))))
    if str(cells.get("type", 0)) not in _DISCORD_POSTS or not text:
        return None
    added = {"text": text, "forum": first_value(cells, ["forum", "channel.name", "channel_id"])}
    if (guild := cell_at(cells, "guild.id")) and (channel := cell_at(cells, "channel.id")):
        server = "@me" if guild == "0" else guild
        added["link"] = f"https://discord.com/channels/{server}/{channel}/{cells.get('id')}"
    return added


def tweet(cells: Cells) -> Cells:
    """A retweet's own text is cut short, so that of the original is read."""
    reposted = [
        each for each in _objects(cells.get("referenced_tweets")) if each.get("type") == "retweeted"
    ]
    originals = _objects([cells.get("retweeted_status"), *reposted])
    text = _tweet_text(cells)
    if whole := "".join(map(_tweet_text, originals)):
        text = f"{text.partition(': ')[0]}: {whole}" if text.startswith("RT @") else whole
    added = {"text": text}
    id = first_value(cells, ["id_str", "tweetid", "id"])
    if cells.keys() & _OF_TWEETS and id and not first_value(cells, ["url", "link"]):
        added["link"] = f"https://x.com/i/web/status/{id}"
    return added


def _discord_texts(message: Cells) -> Iterator[Any]:
    """Bots and feeds write in embeds."""
    yield message.get("content")
    yield cell_at(message, "poll.question")
    for embed in _objects(message.get("embeds")):
        yield from (embed.get("title"), embed.get("description"))
        for field in _objects(embed.get("fields")):
            yield from (field.get("name"), field.get("value"))
        if str(embed.get("url")) not in str(message.get("content")):
            yield embed.get("url")


def _tweet_text(status: Cells) -> str:
    """In full, and with the addresses that t.co stands for."""
    forms = _objects([status.get("note_tweet"), status.get("extended_tweet"), status])
    texts = (first_value(form, ["full_text", "fulltext", "text"]) for form in forms)
    links = {
        str(link.get("url")): first_value(link, ["unwound_url", "expanded_url"])
        for form in forms
        for link in _objects(cell_at(form, "entities.urls"))
    }
    text = unescaped(str(next(filter(None, texts), "")))
    return _SHORT_LINK.sub(lambda short: str(links.get(short[0]) or short[0]), text)


def _objects(value: Any) -> list[Cells]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _lines(*pieces: Any) -> str:
    return "\n".join(text for piece in pieces if (text := rich_text(piece).strip()))

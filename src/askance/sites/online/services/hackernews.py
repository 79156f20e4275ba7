"""Comments on Hacker News that name a site."""

from typing import Any

from selectolax.lexbor import LexborHTMLParser

from askance.sites.address import Address
from askance.sites.online.client import DAY, HOUR
from askance.sites.online.services.posts import Post, Subject
from askance.sites.online.services.service import LinkReader, own_site
from askance.sites.online.services.shapes import count, day_of, expect
from askance.sites.sources import Answer, Status


class HackerNews(LinkReader):
    name = "hackernews"
    party = "Hacker News"
    base_url = "https://hn.algolia.com"
    per_minute = 160
    lifetime = DAY
    not_found_lifetime = 6 * HOUR

    def subject(self, address: Address) -> str:
        return own_site(address)

    async def query(self, address: Address, until: float) -> Answer:
        query = {"query": f'"{address.site}"', "tags": "comment", "hitsPerPage": 50}
        reply = (await self.call("/api/v1/search", query, limit=4 << 20)).json()
        comments, subject = read_comments(reply), Subject(address, self.ownership)
        matches = max(count(reply["nbHits"]), len(comments))
        confirmed = [comment for comment in comments if subject.is_mentioned(comment.text)]
        if not confirmed:
            return Answer(Status.NOT_FOUND, {"mentions": 0})
        # The search is fuzzy, so its count is scaled by the share of this page that holds up.
        mentions = round(matches * len(confirmed) / len(comments))
        posts = subject.posts(confirmed, "Hacker News")
        return Answer(Status.FOUND, {"mentions": mentions, "posts": posts})


def read_comments(reply: Any) -> list[Post]:
    return [
        Post(_plain(hit["comment_text"] or ""), day_of(hit["created_at_i"]), hit["author"])
        for hit in expect(list, reply["hits"])
    ]


def _plain(markup: str) -> str:
    return LexborHTMLParser(markup.replace("<p>", "\n")).text()

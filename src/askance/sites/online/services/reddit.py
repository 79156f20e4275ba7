"""Posts on Reddit that name a site."""

import asyncio
import base64
import re
import time
from importlib.metadata import version
from typing import Any

from askance.sites.address import Address
from askance.sites.online.client import HOUR, MINUTE, Client
from askance.sites.online.outcomes import Failed, Unreadable
from askance.sites.online.services.posts import Post, Subject
from askance.sites.online.services.service import LinkReader, own_site
from askance.sites.online.services.shapes import count, day_of, expect
from askance.sites.sources import Answer, Status


class Reddit(LinkReader):
    name = "reddit"
    party = "Reddit"
    base_url = "https://oauth.reddit.com"
    per_minute = 100
    lifetime = not_found_lifetime = HOUR  # What its author deletes must not linger here.

    def __init__(self, client: Client) -> None:
        super().__init__(client)
        self._signing_in = asyncio.Lock()
        self._token, self._token_expires = "", 0.0  # As good as the key, so never in the cache.

    def subject(self, address: Address) -> str:
        return own_site(address)

    async def query(self, address: Address, until: float) -> Answer:
        reply = await self.call(
            "/search",
            {"q": f'"{address.site}"', "type": "link", "limit": 50, "raw_json": 1},
            headers=self._agent(),
            secrets={"Authorization": f"Bearer {await self._current_token()}"},
            expected=(200, 401),
            limit=4 << 20,
        )
        if reply.status == 401:
            self._token_expires = 0.0
            raise Failed("{party} ended the session; try again")
        posts = Subject(address, self.ownership).posts(read_posts(reply.json()), "Reddit")
        return Answer(Status.FOUND, {"posts": posts}) if posts else Answer(Status.NOT_FOUND)

    def _agent(self) -> dict[str, str]:
        """In the form that Reddit's rules ask for."""
        contact = self.key("ASKANCE_CONTACT")
        return {"User-Agent": f"python:askance:v{version('askance')} (by {contact})"}

    async def _current_token(self) -> str:
        async with self._signing_in:
            if time.time() >= self._token_expires:
                await self._sign_in()
            return self._token

    async def _sign_in(self) -> None:
        pair = f"{self.key('ASKANCE_REDDIT_ID')}:{self.key('ASKANCE_REDDIT_SECRET')}"
        reply = await self.call(
            "/api/v1/access_token",
            base="https://www.reddit.com",
            form={"grant_type": "client_credentials"},
            headers=self._agent(),
            secrets={"Authorization": f"Basic {base64.b64encode(pair.encode()).decode()}"},
        )
        grant = reply.json()
        if not re.fullmatch(r"[!-~]+", grant["access_token"]):  # An error would quote it.
            raise Unreadable
        self._token = grant["access_token"]
        self._token_expires = time.time() + count(grant["expires_in"]) - MINUTE


def read_posts(reply: Any) -> list[Post]:
    posts = [child["data"] for child in expect(list, reply["data"]["children"])]
    return [
        Post(_joined(post["title"], post["selftext"]), day_of(post["created_utc"]), post["author"])
        for post in posts
        if not (post.get("removed_by_category") or post["selftext"] in ("[deleted]", "[removed]"))
    ]


def _joined(title: str, body: str) -> str:
    """The title often names the site, and the first paragraph then says "they"."""
    stop = "" if title.endswith((".", "!", "?")) else "."
    return title + stop + ("\n" if body.startswith(">") else " ") + body if body else title

"""What VirusTotal's scanners and visitors say of a site."""

from typing import Any

from askance.sites.address import Address
from askance.sites.facts import Excerpt, Facts
from askance.sites.online.client import HOUR
from askance.sites.online.http import Reply
from askance.sites.online.outcomes import Unreadable
from askance.sites.online.services.posts import Post, Subject
from askance.sites.online.services.service import LinkReader, own_host_name
from askance.sites.online.services.shapes import count, day_of, expect
from askance.sites.online.tasks import optional
from askance.sites.sources import Answer, Status

_VERDICTS = ("malicious", "suspicious", "harmless", "undetected")
# Comments without a name count as one voice, since one person may have written them all.
_UNNAMED = "a VirusTotal user"


class VirusTotal(LinkReader):
    name = "virustotal"
    party = "VirusTotal"
    base_url = "https://www.virustotal.com"
    per_minute = 4
    lifetime = 6 * HOUR
    not_found_lifetime = HOUR

    def subject(self, address: Address) -> str:
        return own_host_name(address)

    async def query(self, address: Address, until: float) -> Answer:
        reply = await self._get(address.site, expected=(200, 404))
        if reply.status == 404:
            if reply.json()["error"]["code"] != "NotFoundError":
                raise Unreadable
            return Answer(Status.NOT_FOUND)
        facts: Facts = read_counts(reply.json(), address.site)
        if posts := await optional(self._posts(address), until):
            facts["posts"] = posts
        return Answer(Status.FOUND, facts)

    async def _posts(self, address: Address) -> list[Excerpt]:
        query = {"limit": 40, "relationships": "author"}
        reply = await self._get(f"{address.site}/comments", query=query)
        return Subject(address, self.ownership).posts(read_comments(reply.json()), "VirusTotal")

    async def _get(self, path: str, **options: Any) -> Reply:
        secrets = {"x-apikey": self.key("ASKANCE_VIRUSTOTAL_KEY")}
        return await self.call(f"/api/v3/domains/{path}", secrets=secrets, **options)


def read_counts(reply: Any, domain: str) -> Facts:
    if reply["data"]["id"] != domain:
        raise Unreadable
    record = reply["data"]["attributes"]
    scans, votes = record["last_analysis_stats"], record["total_votes"]
    facts: Facts = {
        "votes_against": count(votes["malicious"]),
        "votes_for": count(votes["harmless"]),
    }
    if asked := sum(count(scans[verdict]) for verdict in _VERDICTS):
        facts |= {"scanners_against": scans["malicious"], "scanners_asked": asked}
    return facts


def read_comments(reply: Any) -> list[Post]:
    return [
        Post(item["attributes"]["text"], day_of(item["attributes"]["date"]), _author(item))
        for item in expect(list, reply["data"])
    ]


def _author(comment: Any) -> str:
    author = comment.get("relationships", {}).get("author", {}).get("data") or {}
    return author.get("id") or _UNNAMED

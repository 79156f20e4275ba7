"""The life of a look-up: deadline, cache, and turning every error into an answer."""

import asyncio
import logging
import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import Future, wait
from typing import Any

from askance.sites.address import Address, Kind
from askance.sites.online.client import MINUTE, Client
from askance.sites.online.guard import is_public_name
from askance.sites.online.outcomes import Failed, NoData
from askance.sites.online.tasks import submit
from askance.sites.sources import Answer, Reach, Status

NOT_CACHED = Answer(Status.NO_DATA, reason="it has not been looked up lately")
_log = logging.getLogger(__name__)


def hosts_of(address: Address) -> list[str]:
    """Where to look for it, in turn. People leave out the `www.` that some sites need."""
    is_bare = address.kind is Kind.DOMAIN and address.host == address.site
    return [address.host, f"www.{address.host}"] if is_bare else [address.host]


class OnlineSource(ABC):
    name: str
    reach: Reach
    party: str  # Who is asked, as the subject of a sentence.
    lifetime: float  # Seconds for which a found answer is kept.
    not_found_lifetime: float = 5 * MINUTE
    is_slow = False  # If so, a look-up goes on after the deadline, to fill the cache.
    uses_knowledge = False  # If so, its answers depend on which offline lists are on.

    def __init__(self, client: Client) -> None:
        self.client = client
        self.unfinished: dict[Future[Answer], Address] = {}  # Of a slow source.

    def endpoint(self, usual: str) -> str:
        """The service's base URL, unless the operator has named a mirror."""
        return self.client.network.endpoints.get(self.name, usual).rstrip("/")

    def key(self, variable: str) -> str:
        value = os.environ.get(variable, "").strip()
        # A library would quote a malformed header in its error.
        if not (value and value.isascii() and value.isprintable()):
            raise NoData(f"{variable} is {'malformed' if value else 'not set'}")
        return value

    @abstractmethod
    def subject(self, address: Address) -> str:
        """All that `query` depends on; equal subjects share an answer. May raise `NoData`."""

    @abstractmethod
    async def query(self, address: Address, until: float) -> Answer:
        """Found or not found; otherwise raise. Optional work must end by the loop time `until`."""

    def ask(self, addresses: Sequence[Address]) -> Sequence[Answer]:
        futures = [submit(self._answer(address)) for address in addresses]
        # Timed here as well as on the loop, so that the deadline holds even if the loop is stuck.
        done, _ = wait(futures, self.client.time_limit)
        for future, address in zip(futures, addresses, strict=True):
            if self.is_slow and future not in done:
                self.unfinished[future] = address
                future.add_done_callback(self.unfinished.pop)
        return [future.result() if future in done else self._late() for future in futures]

    def recall(self, addresses: Sequence[Address]) -> list[Answer]:
        """From the cache alone."""
        entries = self.client.recall([self._cache_key(address) for address in addresses])
        return [Answer(Status(e["status"]), e["facts"]) if e else NOT_CACHED for e in entries]

    def _cache_key(self, address: Address) -> str:
        try:
            return self._key_for(self.subject(address))
        except NoData:
            return ""

    def _key_for(self, subject: str) -> str:
        lists_off = self.client.lists_off if self.uses_knowledge else []
        return " ".join([self.name, subject, *lists_off])

    async def _answer(self, address: Address) -> Answer:
        until = asyncio.get_running_loop().time() + 0.85 * self.client.time_limit

        async def fetch() -> dict[str, Any]:
            answer = await self.query(address, until)
            return {"status": answer.status, "facts": dict(answer.facts)}

        def lifetime(entry: dict[str, Any]) -> float:
            return self.lifetime if entry["status"] == Status.FOUND else self.not_found_lifetime

        try:
            subject = self.subject(address)
            if address.kind != Kind.IP and not is_public_name(address.host):
                raise NoData("this is not a name on the public internet")
            entry = await self.client.remembered(
                self._key_for(subject), fetch, lifetime, slow=self.is_slow
            )
            return Answer(Status(entry["status"]), entry["facts"])
        except NoData as error:
            return Answer(Status.NO_DATA, reason=str(error))
        except Failed as error:
            return Answer(Status.FAILED, reason=str(error).replace("{party}", self.party))
        except TimeoutError:
            return self._late()
        except OSError:
            return Answer(Status.FAILED, reason=f"the connection to {self.party} failed")
        except MemoryError:
            raise
        except Exception:
            _log.debug("The %s look-up failed", self.name, exc_info=True)
            return Answer(Status.FAILED, reason=f"{self.party}'s reply made no sense")

    def _late(self) -> Answer:
        later = "; a later check may have its answer" * self.is_slow
        return Answer(Status.FAILED, reason=f"{self.party} did not answer in time{later}")

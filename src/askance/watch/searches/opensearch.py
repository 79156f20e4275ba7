"""Searching a collection where it already lives."""

import os
import ssl
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import urlsplit

from askance.errors import AskanceError, missing_extra
from askance.files.batches import batched
from askance.loopback import is_loopback
from askance.watch.searches.retrieval import DEPTH, Failed, Hit

USER, PASSWORD = "ASKANCE_OPENSEARCH_USER", "ASKANCE_OPENSEARCH_PASSWORD"
AUTHORITY = "ASKANCE_OPENSEARCH_CA"
FIELDS = ("title", "text")
_QUERIES_AT_ONCE, _IDS_AT_ONCE = 20, 1000
_LONGEST_QUERY = 1000  # Characters. OpenSearch refuses a query of over 1,024 terms.


class OpenSearchIndex:
    """An index, alias or pattern, whose `fields` are searched and make up a document's text.

    A search that was answered only in part is `Failed`. If none can be made at all, that is an
    error, so that a scan stops and does not pass over its events.
    """

    def __init__(
        self, url: str, index: str, fields: Sequence[str] = FIELDS, *, timeout: float = 30
    ) -> None:
        try:
            from opensearchpy import OpenSearch
        except ImportError:
            raise missing_extra("OpenSearch", "watch") from None
        if not index.strip() or not fields:
            raise AskanceError("Name the OpenSearch index to search, and its fields of text.")
        self._client = OpenSearch(**_connection(url), timeout=timeout, max_retries=2)
        self.url, self.index, self.fields, self.timeout = url, index, list(fields), timeout
        self._is_checked = False

    def __repr__(self) -> str:
        return f"OpenSearchIndex({self.url!r}, {self.index!r})"

    def search(self, queries: Sequence[str], depth: int = DEPTH) -> list[list[Hit]]:
        # Unlike query_string, multi_match knows no operators.
        clauses = [
            {"multi_match": {"query": _sendable(query[:_LONGEST_QUERY]), "fields": self.fields}}
            for query in queries
        ]
        return list(self._answers(clauses, depth))

    def fetch(self, ids: Sequence[str]) -> dict[str, Hit]:
        clauses = [{"ids": {"values": part}} for part in batched(map(_sendable, ids), _IDS_AT_ONCE)]
        found = {}
        for hits in self._answers(clauses, _IDS_AT_ONCE):
            if isinstance(hits, Failed):
                raise AskanceError(f"Cannot fetch the recorded results. {hits.reason}")
            found.update({hit.id: hit for hit in hits})
        return found

    def _answers(self, clauses: Sequence[Any], size: int) -> Iterator[list[Hit]]:
        # A fixed preference keeps to the same replicas, and so to the same order of equal hits.
        header = {"index": self.index, "preference": "askance"}
        options = {
            "size": size,
            "_source": self.fields,
            "track_total_hits": False,
            "timeout": f"{int(self.timeout * 500)}ms",
        }
        for batch in batched(clauses, _QUERIES_AT_ONCE):
            self._check_fields()
            body = [line for clause in batch for line in (header, {"query": clause, **options})]
            answers = self._ask(self._client.msearch, "responses", body=body)
            if len(answers) != len(batch):
                raise AskanceError(f"OpenSearch at {self.url} did not answer every search.")
            yield from map(self._hits, answers)

    def _hits(self, answer: Mapping[str, Any]) -> list[Hit]:
        if answer.get("status") in (401, 403, 404):
            raise self._refusal(answer["status"])
        if "error" in answer:  # Its own words may quote the query, which may be exempt.
            return Failed(f"OpenSearch could not run the search (status {answer.get('status')}).")
        if answer.get("timed_out"):
            return Failed("OpenSearch ran out of time.")
        if answer.get("_shards", {}).get("failed"):
            return Failed("Some of OpenSearch's shards failed.")
        return [
            Hit(None, hit["_id"], self._text(hit.get("_source", {})), hit["_score"] or 0.0)
            for hit in answer["hits"]["hits"]
        ]

    def _text(self, source: Mapping[str, Any]) -> str:
        """The fields in the order that they were named, which OpenSearch does not keep."""
        return "\n".join(_strings({**dict.fromkeys(self.fields), **source}))

    def _check_fields(self) -> None:
        """Searching fields that do not exist would quietly find nothing."""
        if self._is_checked:
            return
        asked = {"index": self.index, "fields": ",".join(self.fields)}
        if not self._ask(self._client.field_caps, "fields", **asked):
            raise AskanceError(
                f"The index {self.index!r} has no field named {' or '.join(self.fields)}. "
                "Name the fields that hold its text."
            )
        self._is_checked = True

    def _ask(self, request: Callable[..., Any], key: str, **arguments: Any) -> Any:
        from opensearchpy import OpenSearchException, SSLError, TransportError

        # No cause is chained, since the client's errors repeat whatever the server said.
        try:
            return request(**arguments)[key]
        except SSLError:
            raise AskanceError(
                f"Cannot verify OpenSearch at {self.url}. If your own authority signed its "
                f"certificate, set {AUTHORITY} to that authority's PEM file."
            ) from None
        except TransportError as error:
            raise self._refusal(error.status_code) from None
        except (OpenSearchException, KeyError, TypeError):
            raise AskanceError(f"{self.url} does not answer as OpenSearch does.") from None

    def _refusal(self, status: int | str) -> AskanceError:
        problem = {
            401: f"refused the credentials. Set {USER} and {PASSWORD}",
            403: f"does not let this user read {self.index!r}",
            404: f"has no index named {self.index!r}",
            "N/A": "cannot be reached",
            "TIMEOUT": "did not answer in time",
        }.get(status, f"answered with status {status}")
        return AskanceError(f"OpenSearch at {self.url} {problem}.")


def _connection(url: str) -> dict[str, Any]:
    """The client's settings. No message repeats the URL, where a password may have been put."""
    if "@" in url:
        raise AskanceError(f"Leave credentials out of OpenSearch's URL. Set {USER} and {PASSWORD}.")
    try:
        parts = urlsplit(url)
        port = parts.port or {"http": 80, "https": 443}[parts.scheme]
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.query:
            raise ValueError
    except (KeyError, ValueError):
        raise AskanceError("OpenSearch's URL must look like https://search.example:9200.") from None
    host = {"host": parts.hostname, "port": port, "url_prefix": parts.path}
    settings: dict[str, Any] = {"hosts": [host]}
    if parts.scheme == "https":
        try:
            context = ssl.create_default_context(cafile=os.environ.get(AUTHORITY) or None)
        except OSError:
            raise AskanceError(f"{AUTHORITY} does not name a PEM file of certificates.") from None
        settings |= {"use_ssl": True, "ssl_context": context}
    user, password = os.environ.get(USER), os.environ.get(PASSWORD)
    if user or password:
        if not (user and password):
            raise AskanceError(f"Set both {USER} and {PASSWORD}, or neither.")
        if parts.scheme == "http" and not is_loopback(parts.hostname):
            raise AskanceError("A password goes to another machine only over https.")
        # The client encodes a header as Latin-1, and the server reads this one as UTF-8.
        settings["http_auth"] = os.fsencode(f"{user}:{password}").decode("latin-1")
    return settings


def _sendable(text: str) -> str:
    """Without half a surrogate pair, which JSON allows in a log and would spoil the batch."""
    return text.encode(errors="replace").decode()


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)

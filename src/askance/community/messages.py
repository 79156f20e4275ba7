"""Visitors' messages, which are never stored. Each link costs look-ups, so there is a limit."""

from collections.abc import Sequence

from askance.community.message_reading import read_file
from askance.community.rates import Rate
from askance.community.scorer import Scorer
from askance.errors import AskanceError
from askance.sites import Problem, Query, Report
from askance.sites.messages.mail import may_hold_files, read_message
from askance.sites.messages.message import Message
from askance.sites.report import SEVERITY
from askance.store.texts import typed

LONGEST_MESSAGE, MOST_LINKS = 100_000, 30
FILES = Rate("files", 60, 10)  # For each client.
_NAME = "The message"


def check_text(scorer: Scorer, text: str, client: str) -> list[Report | Problem]:
    text = typed(text, _NAME, LONGEST_MESSAGE)
    if may_hold_files(text):
        return check_file(scorer, _NAME, text.encode(), client, is_text=True)
    return _checked(scorer, [read_message(text, _NAME)], client)


def check_file(
    scorer: Scorer, name: str, data: bytes, client: str, is_text: bool = False
) -> list[Report | Problem]:
    """A result for each message in it."""
    FILES.spend(scorer.database, client)
    return _checked(scorer, read_file(name, data, is_text), client)


def links_in(scorer: Scorer, text: str) -> list[str]:
    links = scorer.checker.split(typed(text, "The address or message", LONGEST_MESSAGE))
    if len(links) > MOST_LINKS:
        raise AskanceError(f"That has {len(links):,} links, and the limit is {MOST_LINKS}.")
    return links


def worst_first(scorer: Scorer, links: Sequence[str], client: str) -> list[Report | Problem]:
    scorer.spend(client, len(links))
    return sorted(scorer.check_all(links), key=_risk, reverse=True)


def check_rows(scorer: Scorer, rows: Sequence[Query | Problem]) -> list[Report | Problem]:
    """A table's cell may be a message too."""
    return scorer.check_all(_within_limit(scorer, row) for row in rows)


def _checked(
    scorer: Scorer, found: Sequence[Problem | Message], client: str
) -> list[Report | Problem]:
    # Offline, links cost little, and a newsletter has more than a person would paste.
    most = MOST_LINKS if scorer.checker.is_online else 10 * MOST_LINKS
    return [
        each if isinstance(each, Problem) else scorer.message_checked(each, most, client)
        for each in found
    ]


def _within_limit(scorer: Scorer, row: Query | Problem) -> Query | Problem:
    if isinstance(row, Query) and may_hold_files(row.text):
        return Problem(row.text, "The row is a whole mail. Check it in the search box.", row.id)
    if isinstance(row, Query) and len(scorer.checker.split(row.text)) > MOST_LINKS:
        return Problem(row.text, f"The row has over {MOST_LINKS} links.", row.id)
    return row


def _risk(result: Report | Problem) -> tuple[int, float]:
    return (
        (-1, 0) if isinstance(result, Problem) else (SEVERITY.index(result.verdict), result.score)
    )

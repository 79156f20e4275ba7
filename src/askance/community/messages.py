"""Text that may hold several links. Each costs look-ups, so there is a limit."""

from collections.abc import Sequence

from askance.community.scorer import Scorer
from askance.errors import AskanceError
from askance.sites import Problem, Query, Report
from askance.sites.report import SEVERITY
from askance.store.texts import typed

LONGEST_MESSAGE, MOST_LINKS = 100_000, 30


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


def _within_limit(scorer: Scorer, row: Query | Problem) -> Query | Problem:
    if isinstance(row, Query) and len(scorer.checker.split(row.text)) > MOST_LINKS:
        return Problem(row.text, f"The row has over {MOST_LINKS} links.", row.id)
    return row


def _risk(result: Report | Problem) -> tuple[int, float]:
    return (
        (-1, 0) if isinstance(result, Problem) else (SEVERITY.index(result.verdict), result.score)
    )

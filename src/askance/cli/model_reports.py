"""The tables that `askance model` prints."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from askance.cli.console import ProgressBar, say
from askance.cli.printing import print_json, print_table
from askance.errors import AskanceError

if TYPE_CHECKING:
    from askance.sites.comments.source import Comments
    from askance.sites.training.examples import Examples

_TOPICS_A_SIDE = 5


def print_section(kind: str, title: str, rows: Sequence[dict[str, Any]], json: bool) -> None:
    if json:
        print_json({"kind": kind, **row} for row in rows)
    else:
        print(f"\n{title}")
        print_table(rows, places=4)


def report_on_comments(
    examples: "Examples",
    comments: "Comments",
    folds: int,
    seed: int,
    json: bool,
    list_topics: bool = False,
) -> None:
    """Too few comments draw only a warning, since the command's main work is done."""
    from askance.sites.training.comments.comparison import REPUTATION, compare_features
    from askance.sites.training.comments.scam_topics import fit_scam_topics
    from askance.sites.training.comments.sites import gather

    try:
        with ProgressBar("Comparing ways of reading comments (--no-compare skips this)") as bar:
            sites = gather(examples, comments, seed)
            result = compare_features(sites, folds, seed, bar.update)
            topics = fit_scam_topics(sites, seed=seed).topics if list_topics else []
    except AskanceError as error:
        say(f"Warning: Ways of reading the comments are not compared. {error}")
        return
    title = (
        f"What comments add, over {folds} folds: {len(sites.owners):,} comments on "
        f"{sites.has_comments.sum():,} sites"
    )
    rows = [vars(row) for row in result.performance if json or row.popularity == "all"]
    print_section("feature_performance", title, rows, json)
    pairs = [row for row in result.differences if json or REPUTATION in (row.better, row.worse)]
    title = "Differences in AUC from reputation alone, paired by fold"
    print_section("feature_difference", title, [vars(row) for row in pairs], json)
    if not json:
        scam = [topic for topic in topics if topic.side == "scam"]
        honest = [topic for topic in reversed(topics) if topic.side == "honest"]
        topics = scam[:_TOPICS_A_SIDE] + honest[:_TOPICS_A_SIDE]
    if topics:
        print_section("topic", "Scam and honest topics", [vars(topic) for topic in topics], json)
    elif list_topics:
        say("No topic of the comments leans clearly to scams or to honest sites.")

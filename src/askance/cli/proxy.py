"""`askance proxy`"""

import gc
import os
import sys
from contextlib import nullcontext, suppress
from io import BufferedIOBase
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Option, TyperException

from askance.cli import options
from askance.cli.commands import Command
from askance.cli.console import say
from askance.errors import AskanceError

if TYPE_CHECKING:
    from askance.community.rulings import Rulings
    from askance.sites import Checker
    from askance.sites.enforcement.squid import Decide


class FailingOpen(Command):
    """Squid stops when its programs keep exiting, so even bad options must not end this one."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except TyperException as error:
            if not sys.stdin.isatty():
                _warn(f"Every request passes, until the options are corrected: {error}")
                _serve(lambda addresses: [None] * len(addresses))
            raise


def proxy(
    block_suspicious: Annotated[
        bool, Option("--block-suspicious", help="Block `suspicious` sites, too.")
    ] = False,
    comments: options.Comments = None,
    model: options.SiteModel = None,
    text: options.CommentText = "text",
    concepts: options.Concepts = None,
    without: options.Without = None,
    date_order: options.DateOrder = None,
    database: options.Database = None,
) -> None:
    """Tell Squid which requests to block, as its external ACL program.

    Each line of input is an optional channel number, and a URL or host. The reply is OK, with the
    reason, for a likely scam, and ERR otherwise or if anything goes wrong. It looks nothing
    up. With the database of `askance serve`, it follows members' notes and upheld appeals.
    """
    from askance.sites import Verdict
    from askance.sites.enforcement.gate import Gate
    from askance.sites.report import RISKY

    rulings = _rulings(database)

    def load() -> "Checker":
        if "-" in (comments or ()):
            raise AskanceError("--comments needs a file: standard input carries the requests.")
        settings = options.checker_settings(concepts, without, model=model)
        settings["recall"] = rulings and rulings.recall
        checker = options.build_checker("cached", comments, text, date_order, settings)
        checker.check("www.warm-up.example")  # The first check loads what the others need.
        gc.collect()
        gc.freeze()  # Or each full collection would stall the replies while it walks all this.
        return checker

    blocked = RISKY if block_suspicious else {Verdict.LIKELY_SCAM}
    with rulings.following() if rulings else nullcontext():
        _serve(Gate(load, blocked, _warn, edition=lambda: rulings and rulings.edition).decide)


def _rulings(database: str | None) -> "Rulings | None":
    """Without a database, nothing that reads one is even imported."""
    from askance.store.home import DATABASE, home

    # Unlike Path's, this test is false for a home that cannot be read.
    if not database and not os.path.exists(home() / DATABASE):  # noqa: PTH110
        return None
    from askance.community.rulings import Rulings

    return Rulings(database, _warn)


def _serve(decide: "Decide") -> None:
    from askance.sites.enforcement.squid import serve

    requests, replies = (cast(BufferedIOBase, end.buffer) for end in (sys.stdin, sys.stdout))
    with suppress(ConnectionResetError):  # Squid has gone.
        serve(requests, replies, decide)


def _warn(message: str) -> None:
    with suppress(OSError):  # Such as a full disk under Squid's cache.log.
        say(f"askance proxy: {message}")

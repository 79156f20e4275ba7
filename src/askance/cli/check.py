"""`askance check`"""

import sys
from contextlib import ExitStack, closing, nullcontext
from itertools import chain
from os.path import isfile
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from askance.cli import options
from askance.errors import AskanceError

_MOST_CARDS = 5


def check(
    sites: Annotated[
        list[str] | None,
        Argument(metavar="[SITE]...", help="Addresses, or pasted messages with links in them."),
    ] = None,
    input: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="A list, a table with `domain` or `url`, or a Squid log."),
    ] = None,
    column: Annotated[
        str | None,
        Option("--column", metavar="COLUMN", help="The column of --input that holds the sites."),
    ] = None,
    keep: Annotated[
        list[str] | None,
        Option(metavar="COLUMNS", help="Copy these columns of --input into the results."),
    ] = None,
    facts: Annotated[
        list[str] | None,
        Option(metavar="COLUMNS", help="Take these columns of --input as known, as `created`."),
    ] = None,
    message: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="Check each link in a saved e-mail or message."),
    ] = None,
    comments: options.Comments = None,
    offline: options.Offline = False,
    passive: options.Passive = False,
    online: Annotated[
        bool, Option("--online", help="Look things up, even for the sites in a Squid log.")
    ] = False,
    every: Annotated[
        bool, Option("--all", help="Give every site in a Squid log, not just the risky ones.")
    ] = False,
    json: options.Json = False,
    csv: options.Csv = False,
    out: options.Results = None,
    details: Annotated[
        bool, Option("--details", help="Show all the evidence, even for a list.")
    ] = False,
    model: options.SiteModel = None,
    as_of: options.AsOf = None,
    deadline: Annotated[
        float, Option(metavar="SECONDS", min=0.1, max=600, help="The time for a site's look-ups.")
    ] = 5.0,
    text: options.CommentText = "text",
    concepts: options.Concepts = None,
    using: options.With = None,
    without: options.Without = None,
    date_order: options.DateOrder = None,
    cluster: options.Cluster = None,
) -> None:
    """Say how likely a site is to be a scam, and why.

    In place of a file, - is standard input. A repeated --input, --message or --comments adds up.
    """
    from askance.cli import reports, visits
    from askance.cli.console import say
    from askance.cli.kept import KeptColumns
    from askance.files.rows import columns_named
    from askance.files.tables import require_each
    from askance.sites import Problem, Query, load_model
    from askance.sites.enforcement.access_log import AccessLog, open_if_log
    from askance.sites.inputs import fact_columns, open_sites, text_columns
    from askance.sites.presenting import ERROR
    from askance.sites.remote import check_on_cluster

    if sites == ["-"] and not input:
        sites, input = None, ["-"]
    if not (sites or input or message):
        raise AskanceError("Name a site to check, or give --input or --message.")
    for site in filter(isfile, sites or ()):
        say(f"Warning: {site} is read as an address. For the file, use --input or --message.")
    options.at_most_one({"--offline": offline, "--passive": passive, "--online": online})
    options.at_most_one({"--json": json, "--csv": csv, "--details": details})
    options.at_most_one({"--out": out, "--details": details})
    options.at_most_one({"--keep": keep, "--details": details})
    if keep and (sites or message or not input):
        raise AskanceError("--keep needs --input, and no other sites.")
    if facts and not input:
        raise AskanceError("--facts names columns of --input.")
    if cluster and not offline:
        raise AskanceError(
            "--cluster needs --offline: many workers' look-ups would exceed the services' rates."
        )
    if [*(input or ()), *(message or ()), *(comments or ())].count("-") > 1:
        raise AskanceError("Only one option can read standard input.")
    format = options.output_format(json, csv, out)

    with ExitStack() as stack:
        opened = [stack.enter_context(open_if_log(name)) for name in input or ()]
        if logs := [each for each in opened if isinstance(each, AccessLog)]:
            if keep or facts:
                raise AskanceError("A Squid log has no columns to --keep, or to take as --facts.")
            if sites or message or column or cluster or len(logs) < len(opened):
                raise AskanceError(
                    "A Squid log cannot go with other sites, --message or --column, nor --cluster."
                )
            offline = not (passive or online)  # It is people's browsing.
        mode = "offline" if offline else "passive" if passive else "online"
        checker = options.build_checker(
            mode, comments, text, concepts, as_of, date_order, without,
            model=load_model(model) if model else None, deadline=deadline,
            using=options.names_in(using),
        )  # fmt: skip
        stack.callback(checker.hand_over)
        if logs:
            visits.report_log(logs, checker, out, format, every, details)
            return
        links = [link for site in sites or () for link in checker.split(site)]
        for name in message or ():
            if not (found := checker.links(_read_message(name))):
                say(f"Warning: There are no links in the message {name}.")
            links += found
        if not (links or input):
            raise AskanceError("There is nothing to check.")

        keep, facts = columns_named(keep or ()), columns_named(facts or ())
        known, sheets = fact_columns(facts, checker.model), []
        for name, file in zip(input or (), opened, strict=True):
            assert not isinstance(file, AccessLog)
            # One workbook may have a sheet of sites and another of comments.
            avoid = text_columns(text) if name in (comments or ()) else ()
            reading = open_sites(
                name, known, column=column, avoid=avoid, date_order=date_order, file=file
            )
            sheets.append(sheet := stack.enter_context(reading))
            if sheet.facts:
                say(f"Taken as facts about each site: {', '.join(sheet.facts)}.")
            if others := ",".join(sheet.passed_over):
                say(f"Passed over: {others}. If that is about the sites, add --facts {others}.")
        require_each([*keep, *facts], tables := [sheet.table for sheet in sheets])
        kept = KeptColumns(keep) if keep else None
        rows = (sheet.queries(kept.noting(sheet.table) if kept else None) for sheet in sheets)
        queries = chain[str | Query | Problem](links, *rows)
        batches = checker.check_batches(queries)
        if cluster:
            batches = stack.enter_context(closing(check_on_cluster(checker, queries, cluster)))
        few = not input and len(links) <= _MOST_CARDS
        if details or (few and format == "table" and not out):
            outcomes = reports.print_cards(batches, in_full=details)
        else:
            outcomes = reports.write_list(batches, out, format, tables, kept)
    if not input and set(outcomes) == {ERROR}:
        raise Exit(2)


def _read_message(source: str) -> str:
    from askance.sites.links import MAX_MESSAGE_LENGTH
    from askance.sites.mail import message_text

    with nullcontext(sys.stdin.buffer) if source == "-" else Path(source).open("rb") as file:
        return message_text(file.read(MAX_MESSAGE_LENGTH + 1))

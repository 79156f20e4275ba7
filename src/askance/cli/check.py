"""`askance check`"""

from functools import partial
from itertools import chain, islice
from os.path import exists, isfile
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from askance.cli import options
from askance.cli.console import say, warnings
from askance.errors import AskanceError

_MOST_CARDS = 5


def check(
    sites: Annotated[
        list[str] | None,
        Argument(metavar="[SITE]...", help="Addresses, or pasted messages."),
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
        Option(metavar="FILE", help="Saved mail, a mailbox, a folder, a PDF or a screenshot."),
    ] = None,
    page: Annotated[
        str | None,
        Option(metavar="FILE", help="Read this saved page of the site, and fetch none."),
    ] = None,
    comments: options.Comments = None,
    offline: options.Offline = False,
    passive: options.Passive = False,
    online: Annotated[
        bool, Option("--online", help="Look things up, even for the sites in a Squid log.")
    ] = False,
    open_links: Annotated[
        bool, Option("--open", help="Open each link as it is, which may tell its sender.")
    ] = False,
    render: Annotated[
        bool, Option("--render", help="Run the page's scripts, in a headless browser.")
    ] = False,
    every: Annotated[
        bool, Option("--all", help="Show every site of a Squid log, or every copy in a triage.")
    ] = False,
    json: options.Json = False,
    csv: options.Csv = False,
    out: options.Results = None,
    details: Annotated[
        bool, Option("--details", help="Show all the evidence, even for a list.")
    ] = False,
    triage: Annotated[
        bool, Option("--triage", help="Put the worst first, and group a campaign's copies.")
    ] = False,
    report: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write an .html evidence report on one site or message."),
    ] = None,
    recheck: Annotated[
        Path | None,
        Option(metavar="FILE", help="Check a saved result again, and show only what changed."),
    ] = None,
    model: options.SiteModel = None,
    as_of: options.AsOf = None,
    deadline: Annotated[
        float | None,
        Option(
            metavar="SECONDS",
            min=0.1,
            max=600,
            help="The time for a site's look-ups: 5, or 30 with --render.",
        ),
    ] = None,
    text: options.CommentText = "text",
    concepts: options.Concepts = None,
    organisations: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Your own names and domains, in TOML.")
    ] = None,
    fast_comments: Annotated[
        bool,
        Option("--fast-comments", help="For millions of comments: hear less, and only in English."),
    ] = False,
    using: options.With = None,
    without: options.Without = None,
    date_order: options.DateOrder = None,
    cluster: options.Cluster = None,
) -> None:
    """Say how likely a site or a message is to be a scam, and why.

    In place of a file, - is standard input. A repeated --input, --message or --comments adds up.
    """
    from askance.cli import helpdesk, reports, visits
    from askance.sites.jobs import Inputs, open_run
    from askance.sites.presenting import ERROR

    if message and sites and all(map(exists, sites)):  # As from `--message *.eml`.
        message, sites = message + sites, []
    if sites == ["-"] and not input:
        sites, input = None, ["-"]
    if not (sites or input or message or recheck):
        raise AskanceError("Name a site to check, or give --input or --message.")
    for site in filter(isfile, sites or ()):
        say(f"Warning: {site} is read as an address. For the file, use --input or --message.")
    options.at_most_one({"--offline": offline, "--passive": passive, "--online": online})
    unfetched = {"--offline": offline, "--passive": passive, "--page": page}
    for name, is_given in unfetched.items():
        options.at_most_one({"--open": open_links, name: is_given})
        options.at_most_one({"--render": render, name: is_given})
    options.at_most_one({"--json": json, "--csv": csv, "--details": details})
    options.at_most_one({"--out": out, "--details": details})
    options.at_most_one({"--keep": keep, "--details": details})
    options.at_most_one({"--triage": triage, "--recheck": recheck, "--report": report})
    options.at_most_one({"--triage": triage, "--recheck": recheck, "--details": details})
    options.at_most_one({"--recheck": recheck, "--keep": keep})
    options.at_most_one({"--report": report, "--input": input})
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise AskanceError(f"The report is a web page: end the name {report} with .html.")
    format = options.output_format(json, csv, out)
    mode = "offline" if offline else "passive" if passive else "online" if online else None
    inputs = Inputs(
        sites or (), input or (), message or (), comments or (),
        column, facts or (), keep or (), text, date_order, page,
    )  # fmt: skip
    settings = options.checker_settings(concepts, without, as_of, date_order, model)
    settings |= {"deadline": deadline, "using": options.names_in(using)}
    settings |= {"open_links": open_links, "render": render}
    settings["fast_comments"] = fast_comments
    settings |= {"organisations": organisations or (), "with_links": not (triage or report)}
    if report:
        from askance.sites.helpdesk.evidence import with_contacts

        settings = with_contacts(settings)
    if recheck:
        from askance.sites.helpdesk.earlier import queries_of, read_earlier

        earlier = read_earlier(recheck)
        settings["otherwise"] = partial(queries_of, earlier)

    with warnings() as warn, open_run(inputs, mode, warn, say, cluster, **settings) as run:
        try:
            if run.logs and (triage or recheck):
                raise AskanceError("A Squid log cannot go with --triage or --recheck.")
            if triage:
                helpdesk.write_triage(run, out, format, every)
                return
            if recheck:
                helpdesk.write_changes(run, earlier, out, format)
                return
            if report:
                helpdesk.write_report(run, report)
            if run.logs:
                visits.report_log(run.logs, run.checker, out, format, every, details)
                return
            batches, is_brief = iter(run.batches), not (input or out) and format == "table"
            first = list(islice(batches, is_brief))  # Only reading a mailbox tells its size.
            run.batches = chain(first, batches)
            if details or (is_brief and run.named <= _MOST_CARDS):
                outcomes = reports.print_cards(run.batches, in_full=details)
            else:
                outcomes = reports.write_list(run, out, format)
        finally:
            run.checker.hand_over()
    if not input and set(outcomes) == {ERROR}:
        raise Exit(2)

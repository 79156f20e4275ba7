"""`askance lists`: blocklists, allowlists, ranks and address data."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from askance.cli import options
from askance.cli.commands import App
from askance.cli.console import say
from askance.cli.printing import print_json, print_line, print_table, say_next
from askance.errors import AskanceError
from askance.files.wording import counted

if TYPE_CHECKING:
    from askance.sites.lists.export import Form
    from askance.sites.lists.registry import Copy
    from askance.sites.lists.store import ListStore

app = App(no_args_is_help=True, help="Keep blocklists, allowlists, ranks and address data.")
Name = Annotated[str, Argument(metavar="NAME", help="The list's name.")]
Entry = Annotated[str, Argument(metavar="ENTRY", help="A site with its subdomains, or a URL.")]
Why = Annotated[str, Option(metavar="TEXT", help="Why. Each report on it shows this.")]
By = Annotated[
    str | None, Option(metavar="NAME", help="Who decided. By default, your name on this machine.")
]
_FORMS: dict[str, "Form"] = {
    ".rpz": "rpz",
    ".zone": "rpz",
    ".hosts": "hosts",
    ".adblock": "adblock",
    ".json": "stix",
}
_MOST_CHANGES = 20


@app.command(no_args_is_help=True)
def add(
    name: Name,
    source: Annotated[
        str | None,
        Argument(metavar="[FILE_OR_URL]", help="Leave it out for a list of the catalogue."),
    ] = None,
    kind: Annotated[
        Literal["block", "allow", "ranks", "addresses"], Option(help="What the list is for.")
    ] = "block",
    threat: Annotated[
        Literal["scam", "phishing", "malware", "abuse", "spam"],
        Option(help="What a blocklist's entries are listed for."),
    ] = "scam",
    credit: Annotated[
        str, Option(metavar="TEXT", help="A credit that the terms of address data require.")
    ] = "",
    date_order: options.DateOrder = None,
    feed: Annotated[
        bool | None,
        Option(
            "--feed/--own",
            help="Who keeps it up. A feed's undated entries fade, and your own hold. "
            "By default a URL is a feed, and a file is your own.",
            show_default=False,
        ),
    ] = None,
    replace: Annotated[
        bool, Option("--replace", help="Discard any other list that has this name.")
    ] = False,
) -> None:
    """Read a list of your own now, or switch on one of the catalogue."""
    from askance.sites.lists.catalogue import catalogue
    from askance.sites.lists.registry import Subscription

    subscription = Subscription(source or "", kind, threat, date_order, credit, feed=feed)
    if source:
        copy = _store().add(name, subscription, replacing=replace)
        print_line(f"Added {name}: {_summary(copy)}")
        if kind == "block" and feed is None and subscription.is_feed:
            print_line("As a feed, it fades once it stops changing. If it is yours, add --own.")
        _caution(name)
    elif subscription != Subscription():
        raise AskanceError("Options are for a list of your own: give its file or URL too.")
    else:
        _store().switch_on(name, replacing=replace)
        print_line(f"{name} is on. Its terms: {catalogue()[name].terms}.")
        say_next("lists", "update", name)


@app.command()
def update(
    names: Annotated[
        list[str] | None, Argument(metavar="[NAME]...", help="By default, all that are on.")
    ] = None,
    force: Annotated[
        bool, Option("--force", help="Read each anew, even if unchanged or much shorter.")
    ] = False,
    offline: Annotated[
        bool, Option("--offline", help="Use no network: update only local files.")
    ] = False,
    json: options.Json = False,
) -> None:
    """Download or read again the lists that have changed. One that fails keeps its last copy."""
    from askance.sites.lists.catalogue import switched_on
    from askance.sites.lists.registry import load
    from askance.sites.lists.store import subscription_of

    lists = {name: subscription_of(name) for name in names} if names else switched_on(load())
    lists = {name: each for name, each in lists.items() if not (offline and each.is_remote)}
    store, failures = _store(), 0
    for name, subscription in lists.items():
        try:
            copy, is_new = store.update(name, force=force)
        except AskanceError as error:
            failures += 1
            record: dict[str, Any] = {"name": name, "error": str(error)}
            kept = " The last good copy stays." if subscription.copy else ""
            say(f"Warning: {name} was not updated: {error}{kept}")
        else:
            record = {"name": name, "changed": is_new, "entries": copy.entries}
            if not json:
                print_line(f"{name}: {_summary(copy) if is_new else 'unchanged.'}")
            if is_new:
                _caution(name)
        if json:
            print_json([record])
    if not lists:
        say("There is no list to update.")
    elif failures == len(lists):
        raise AskanceError("No list could be updated.")


@app.command()
def show(
    name: Annotated[str | None, Argument(metavar="[NAME]", help="One list, in full.")] = None,
    json: options.Json = False,
) -> None:
    """Show your lists, the catalogue with its terms, and your allowances and blocks."""
    from askance.sites.lists.overview import allowance_records, block_records, list_records

    lists = list_records(name)
    allowances, blocks = ([], []) if name else (allowance_records(), block_records())
    if json:
        print_json([*lists, *allowances, *blocks])
    elif name:
        for key, value in lists[0].items():
            print_line(f"{key:8} {_counts(value) if key == 'skipped' else value}")
    else:
        print_table(lists, ["name", "kind", "state", "entries", "fresh", "terms"])
        if allowances:
            print()
            print_table(allowances, ["allowed", "date", "by", "reason"])
        if blocks:
            print()
            print_table(blocks, ["blocked", "threat", "date", "by", "reason"])


@app.command(no_args_is_help=True)
def remove(name: Name) -> None:
    """Forget a list, or switch off one of the catalogue. Your own file is not touched."""
    _store().remove(name)
    print_line(f"Removed {name}.")


@app.command(no_args_is_help=True)
def block(
    entry: Entry,
    reason: Why,
    by: By = None,
    threat: Annotated[
        Literal["scam", "phishing", "malware", "abuse"], Option(help="What it is blocked for.")
    ] = "scam",
) -> None:
    """Make a site or page a likely scam in every check and export, until you withdraw it."""
    from askance.sites.address.knowledge import Knowledge
    from askance.sites.lists.cautions import block_cautions

    blocked = _store().block(entry, reason, by, threat)
    print_line(f"Blocked {blocked}")
    for caution in block_cautions(blocked, Knowledge()):
        say(f"Warning: {caution}")


@app.command(no_args_is_help=True)
def allow(entry: Entry, reason: Why, by: By = None) -> None:
    """Let no listing count against a site or page, through every later update."""
    print_line(f"Allowed {_store().allow(entry, reason, by)}")


@app.command(no_args_is_help=True)
def withdraw(entry: Entry) -> None:
    """Withdraw an allowance or a block."""
    withdrawn, kind = _store().withdraw(entry)
    print_line(f"Withdrew the {kind} of {withdrawn}")


@app.command(no_args_is_help=True)
def export(
    out: Annotated[Path, Option(metavar="FILE", help="The file to write, or to bring up to date.")],
    format: Annotated[
        Literal["rpz", "hosts", "adblock", "stix"] | None,
        Option(help="By default, by the name's end: .rpz, .zone, .hosts, .adblock or .json."),
    ] = None,
    verdicts: Annotated[
        Path | None,
        Option(metavar="FILE", help="Add the likely scams in a result of `check --json` or --csv."),
    ] = None,
    database: options.Database = None,
    json: options.Json = False,
) -> None:
    """Write the current listings for a resolver, a blocker or a threat platform.

    With the database of `askance serve`, it follows members' notes and upheld appeals.
    """
    from askance.sites.address.knowledge import Knowledge
    from askance.sites.lists.export import export
    from askance.sites.lists.reviewed import likely_scams
    from askance.sites.lists.selection import Selection

    if not (form := format or _FORMS.get(out.suffix.lower())):
        raise AskanceError(f"Cannot tell how to write {out}. Give --format.")
    knowledge = Knowledge()
    scams = list(likely_scams(verdicts, knowledge.ownership)) if verdicts else []
    selection = Selection(knowledge, date.today(), scams, **_decided(database))
    changes = export(selection, form, out)
    if verdicts and not scams:
        say(f"Warning: {verdicts} calls no site likely-scam. To block one, change its verdict.")
    elif not changes.rules:
        say("Warning: the export blocks nothing. To see why: askance lists show")
    if json:
        print_json([{**changes._asdict(), "left_out": dict(selection.left_out)}])
        return
    counts = f"{len(changes.added):,} added, {len(changes.removed):,} removed"
    how = "a first export" if changes.is_first else counts
    print_line(f"{out}: {counted(changes.rules, 'rule')} ({how}).")
    for sign, rules in () if changes.is_first else (("+", changes.added), ("-", changes.removed)):
        for rule in rules[:_MOST_CHANGES]:
            print_line(f"{sign} {rule}")
        if rules[_MOST_CHANGES:]:
            print_line(f"{sign} and {len(rules) - _MOST_CHANGES:,} more, which --json prints")
    if selection.left_out:
        print_line(f"Left out: {_counts(selection.left_out)}.")


def _decided(database: str | None) -> dict[str, Any]:
    """Without a database, nothing that reads one is even imported."""
    from askance.store.home import DATABASE, home

    if not database and not (home() / DATABASE).exists():
        return {}
    from askance.community.allowances import decided

    with options.open_database(database) as opened, opened.session() as db:
        return decided(db)._asdict()


def _store() -> "ListStore":
    from askance.sites.lists.store import ListStore

    return ListStore(lambda message: say(f"Warning: {message}"))


def _caution(name: str) -> None:
    from askance.sites.address.knowledge import Knowledge
    from askance.sites.lists.cautions import cautions

    for caution in cautions(name, Knowledge()):
        say(f"Warning: {caution}")


def _summary(copy: "Copy") -> str:
    entries = f"{copy.entries:,} {'entry' if copy.entries == 1 else 'entries'}"
    skipped = f" Skipped: {_counts(copy.skipped)}." if copy.skipped else ""
    return f"{entries} ({copy.form}), fresh on {copy.fresh}.{skipped}"


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{kind} ({count:,})" for kind, count in counts.items())

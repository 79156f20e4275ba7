"""`askance watch unmask` and `erase`"""

from json import dumps
from typing import Annotated

from typer import Argument, Option

from askance.cli import options
from askance.cli.console import say
from askance.errors import AskanceError
from askance.files.terminal import printable
from askance.files.wording import counted

Reason = Annotated[str, Option(metavar="TEXT", help="Why, for the audit trail. Name nobody in it.")]


def unmask(
    pseudonym: Annotated[str, Argument(metavar="PSEUDONYM", help="As an alert gives it.")],
    reason: Reason,
    json: options.Json = False,
    database: options.Database = None,
) -> None:
    """Print who is behind a pseudonym. This goes into the audit trail first."""
    from askance.watch.review import people

    with options.open_database(database) as opened:
        name = people.unmask(opened, None, pseudonym, reason)
    print(dumps({"pseudonym": pseudonym, "user": name}) if json else printable(name))


def erase(
    reason: Reason,
    pseudonym: Annotated[
        str | None, Argument(metavar="[PSEUDONYM]", help="As an alert gives it.")
    ] = None,
    user: Annotated[
        str | None, Option(metavar="NAME", help="Or their name in the profiles or the log.")
    ] = None,
    yes: options.Yes = False,
    database: options.Database = None,
) -> None:
    """Erase one person's events, alerts and widenings, for good."""
    from askance.watch.review import people

    if bool(pseudonym) == bool(user):
        raise AskanceError("Give either a pseudonym or --user NAME.")
    options.confirm_erasing("Erase all that is recorded about this person?", yes)
    with options.open_database(database) as opened, opened.transaction() as db:
        theirs = [pseudonym] if pseudonym else people.pseudonyms_of(db, user or "")
        count = sum(people.erase(db, None, each, reason) for each in theirs)
    say(f"Erased the person, with {counted(count, 'event')}.")

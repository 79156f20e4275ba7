"""`askance members`: the service's accounts, for its host."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, prompt

from askance.cli import options
from askance.cli.commands import App
from askance.cli.console import say
from askance.errors import AskanceError

if TYPE_CHECKING:
    from sqlalchemy.orm import Session

    from askance.store.tables.accounts import Account

app = App(no_args_is_help=True, help="Manage the accounts of `askance serve`.")
Name = Annotated[str, Argument(metavar="NAME", help="The member's name.")]
RoleName = Literal["member", "expert", "moderator", "admin", "reviewer"]


@app.command(no_args_is_help=True)
def add(
    name: Name,
    role: Annotated[RoleName, Option(help="What they may do.")] = "member",
    database: options.Database = None,
) -> None:
    """Make an account. Its password is asked for, or read from standard input."""
    from askance.community import accounts, audit, names

    name = names.checked(name)
    with options.open_database(database, must_exist=False) as opened, opened.transaction() as db:
        account = accounts.add(db, name, _new_password())
        audit.record(db, None, "add", accounts.target(account))
        _give(db, account, role)
    say(f"Added {name}, with the role {role}.")


@app.command("list")
def list_members(
    as_json: options.Json = False,
    database: options.Database = None,
) -> None:
    """List the accounts, by name."""
    from askance.community import accounts

    with options.open_database(database) as opened, opened.session() as db:
        for each in accounts.everyone(db):
            day, way = f"{each.created:%Y-%m-%d}", "openid" if each.identity else "password"
            row = {"name": each.name, "role": each.role, "created": day, "signs_in_by": way}
            flags = {
                "reviewer": each.reviewer,
                "vouched": each.vouched,
                "suspended": each.suspended,
            }
            line = "  ".join(
                [f"{each.name:32}  {each.role:9}", day, way, *filter(flags.get, flags)]
            )
            print(json.dumps(row | flags) if as_json else line)


@app.command(no_args_is_help=True)
def role(
    name: Name,
    role: Annotated[
        RoleName, Argument(metavar="ROLE", help="member, expert, moderator, admin or reviewer.")
    ],
    database: options.Database = None,
) -> None:
    """Change a member's role. `reviewer` is added to the one they have; `member` ends both."""

    with _member(database, name) as (db, account):
        _give(db, account, role)
    also = ", and is still a reviewer" if account.reviewer and role != "reviewer" else ""
    say(f"{account.name} now has the role {role}{also}.")


@app.command(no_args_is_help=True)
def reviewer(
    name: Name,
    undo: Annotated[bool, Option("--undo", help="Withdraw the role.")] = False,
    database: options.Database = None,
) -> None:
    """Let a member review watch's alerts, which no other role may see."""
    from askance.community import accounts

    with _member(database, name) as (db, account):
        accounts.set_reviewer(db, None, account, not undo)
    say(f"{account.name} is {'no longer' if undo else 'now'} a reviewer.")


@app.command(no_args_is_help=True)
def vouch(
    name: Name,
    undo: Annotated[bool, Option("--undo", help="Stop vouching.")] = False,
    database: options.Database = None,
) -> None:
    """Vouch for a member whom you know, so that their reports are trusted."""
    from askance.community import scores

    with _member(database, name) as (db, account):
        scores.vouch(db, None, account, not undo)
    say(f"{account.name} is {'no longer ' * undo}vouched for.")


@app.command(no_args_is_help=True)
def password(name: Name, database: options.Database = None) -> None:
    """Set a new password, and end the member's sessions and tokens."""
    from askance.community import accounts

    with _member(database, name) as (db, account):
        accounts.reset_password(db, account, _new_password())
    say(f"Changed the password of {account.name}, and ended their sessions and tokens.")


@app.command(no_args_is_help=True)
def remove(
    name: Name,
    yes: options.Yes = False,
    database: options.Database = None,
) -> None:
    """Erase an account and all that it wrote, for good."""
    from askance.community import privacy

    with _member(database, name) as (db, account):
        options.confirm_erasing(f"Erase {account.name} and all that they wrote?", yes)
        privacy.remove_member(db, None, account)
    say(f"Erased {account.name}.")


def _give(db: "Session", account: "Account", role: RoleName) -> None:
    from askance.community import accounts
    from askance.store.tables.accounts import Role

    if role != "reviewer":
        accounts.set_role(db, None, account, Role(role))
    if role in ("reviewer", "member"):
        accounts.set_reviewer(db, None, account, role == "reviewer")


@contextmanager
def _member(place: str | None, name: str) -> Iterator[tuple["Session", "Account"]]:
    from askance.community import accounts

    with options.open_database(place) as database, database.transaction() as db:
        yield db, accounts.named(db, name)


def _new_password() -> str:
    """Never an argument, which other users and the shell's history could read."""
    if sys.stdin.isatty():
        return str(prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    try:
        return sys.stdin.buffer.readline(4096).decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        raise AskanceError("The password on standard input is not UTF-8 text.") from None

"""`askance serve`"""

import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from askance.cli import options
from askance.cli.console import say
from askance.errors import AskanceError

if TYPE_CHECKING:
    from askance.store.database import Database


def serve(
    host: Annotated[str, Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[
        int, Option(min=1, max=65535, metavar="N", help="The port to listen on.")
    ] = 8470,
    url: Annotated[
        str | None,
        Option("--url", metavar="URL", envvar="ASKANCE_URL", help="Where members reach it."),
    ] = None,
    database: options.Database = None,
    workers: Annotated[
        int, Option(min=1, max=64, metavar="N", help="Processes to serve with.")
    ] = 1,
    signup: Annotated[bool, Option(help="Whether anyone may make an account.")] = True,
    openid_issuer: Annotated[
        str | None,
        Option(metavar="URL", envvar="ASKANCE_OPENID_ISSUER", help="Sign in there, by OpenID."),
    ] = None,
    openid_client: Annotated[
        str | None,
        Option(metavar="ID", envvar="ASKANCE_OPENID_CLIENT", help="The client ID at that issuer."),
    ] = None,
    openid_organisation: Annotated[
        list[str] | None,
        Option(
            metavar="DOMAIN",
            envvar="ASKANCE_OPENID_ORGANISATION",
            help="Admit only this organisation's Google accounts.",
        ),
    ] = None,
    openid_anyone: Annotated[
        bool, Option("--openid-anyone", help="Admit everyone, from a provider for the public.")
    ] = False,
    smtp: Annotated[
        str | None,
        Option(metavar="URL", envvar="ASKANCE_SMTP", help="A server to mail notices through."),
    ] = None,
    mail_from: Annotated[
        str | None,
        Option(metavar="ADDRESS", envvar="ASKANCE_MAIL_FROM", help="Whom that mail comes from."),
    ] = None,
    offline: options.Offline = False,
    passive: options.Passive = False,
    using: options.With = None,
    without: options.Without = None,
    concepts: options.Concepts = None,
    model: options.SiteModel = None,
    documents: Annotated[
        Path | None, Option(metavar="TABLE", help="What the workbench labels, if not the notes.")
    ] = None,
    answers: Annotated[
        Path | None, Option(metavar="FILE", help="Where the workbench keeps its answers.")
    ] = None,
    concept: Annotated[
        list[str] | None, Option(metavar="'NAME: SEED, SEED'", help="A concept for the workbench.")
    ] = None,
    exploration: Annotated[
        Path | None,
        Option(metavar="FILE", help="From `askance sift explore`, for experts to tick."),
    ] = None,
) -> None:
    """Serve SmartNotes: pages, a JSON API, and the browser extension's back end."""
    from askance.server import running
    from askance.server.settings import Settings

    options.at_most_one({"--offline": offline, "--passive": passive})
    if (openid_organisation or openid_anyone) and not openid_issuer:
        raise AskanceError("--openid-organisation and --openid-anyone need --openid-issuer.")
    settings = Settings(
        database=database,
        url=url and _bare_url(url),
        mode="offline" if offline else "passive" if passive else "online",
        using=options.names_in(using),
        without=options.names_in(without),
        concepts=concepts or [],
        model=model,
        signup=signup,
        openid_issuer=openid_issuer,
        openid_client=openid_client,
        openid_organisations=options.names_in(openid_organisation),
        openid_anyone=openid_anyone,
        smtp=smtp,
        mail_from=mail_from,
        documents=documents,
        answers=answers,
        seeds=concept or [],
        exploration=exploration,
    )
    address = url or f"http://{f'[{host}]' if ':' in host else host}:{port}"
    running.serve(settings, host, port, workers, partial(_announce, address, bool(openid_issuer)))


def _announce(address: str, has_openid: bool, database: "Database") -> None:
    from askance.community.accounts import has_admin

    say(f"Serving SmartNotes at {address}, from {database.name}. Press Ctrl-C to stop.")
    with database.session() as db:
        if not has_admin(db):
            how = (
                "role NAME admin, once NAME has signed in"
                if has_openid
                else "add NAME --role admin"
            )
            say(f"There is no admin yet. To make one: askance members {how}")


def _bare_url(url: str) -> str:
    if not re.fullmatch(r"https?://[\w.:\[\]-]+/?", url, re.ASCII):
        raise AskanceError(f"--url must have no path, as in https://notes.example, not {url!r}.")
    return url.lower().removesuffix("/")

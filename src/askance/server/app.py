"""Putting the service together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, nullcontext
from functools import partial
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi.staticfiles import StaticFiles

from askance.community import (
    background,
    messages,
    notices,
    receipts,
    refiling,
    scores,
    upload_checking,
)
from askance.community.experts import Experts
from askance.community.mail import Mailer
from askance.community.openid import Provider
from askance.community.scorer import Scorer
from askance.errors import AskanceError
from askance.server import api, monitoring, pages
from askance.server.checking import Checks
from askance.server.failures import handle_failures
from askance.server.forms import Forms
from askance.server.guards import EXTENSION_SCHEMES, Guards
from askance.server.pages import openid, site
from askance.server.settings import Settings
from askance.sites import load_model
from askance.store.database import CONNECTIONS, Database
from askance.watch.alerts.expiry import expire as expire_events
from askance.watch.review.trail import expire_reasons


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    refiling.refile(app.state.scorer)
    app.state.transactions = asyncio.Semaphore(CONNECTIONS)
    lists = upload_checking.in_background(
        app.state.database, partial(messages.check_rows, app.state.scorer)
    )
    experts = app.state.experts.in_background(app.state.database)
    expiry = background.repeating("expiry", partial(_expire, app.state.database), pause=60)
    mail = app.state.mailer.in_background(app.state.database) if app.state.mailer else nullcontext()
    with (
        scores.in_background(app.state.scorer),
        lists as app.state.start_lists,
        experts,
        expiry,
        mail,
        closing(app.state.checks),
    ):
        yield
    app.state.database.close()


def _expire(database: Database) -> bool:
    """There will always be more to do."""
    expire_events(database)
    with database.transaction() as db:
        notices.expire(db)
        receipts.expire(db)
        expire_reasons(db)
    return True


def create_app(settings: Settings) -> FastAPI:
    app = FastAPI(
        title="Askance",
        version=version("askance"),
        openapi_url="/api/v1/openapi.json",
        docs_url=None,  # These pages load scripts from elsewhere.
        redoc_url=None,
        lifespan=_lifespan,
        generate_unique_id_function=lambda route: route.name,
    )
    if settings.openid_issuer or settings.openid_client:
        app.state.openid = Provider(
            settings.openid_issuer,
            settings.openid_client,
            settings.openid_organisations,
            settings.openid_anyone,
        )
        app.include_router(openid.router)
    if settings.mail_from and not settings.smtp:
        raise AskanceError("--mail-from needs --smtp.")
    app.state.mailer = settings.smtp and Mailer(settings.smtp, settings.mail_from, settings.url)
    app.state.settings, app.state.database = settings, Database(settings.database)
    app.state.scorer = Scorer(
        app.state.database,
        model=settings.model and load_model(settings.model),
        **settings.model_dump(include={"mode", "using", "without", "concepts"}),
    )
    app.state.checks = Checks(app.state.scorer)
    if settings.documents or settings.answers or settings.seeds:
        pages.workbench.workbench_of(app)  # So that a fault in them is told at once.
    if settings.exploration:
        from askance.sift import load_exploration  # Most services have no need of it.

        app.state.exploration = load_exploration(settings.exploration)
    app.state.warnings = api.warnings.Publisher(settings)
    app.state.experts = Experts()
    app.include_router(api.router)
    app.include_router(pages.router)
    app.include_router(site.router)
    app.include_router(monitoring.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    handle_failures(app)
    app.exception_handler(site.NoteRefused)(site.refused_note_page)
    app.add_middleware(Forms)
    app.add_middleware(
        CORSMiddleware,
        allow_origin_regex=rf"({'|'.join(EXTENSION_SCHEMES)})://[\w-]+",
        allow_methods=["*"],
        allow_headers=["authorization", "content-type", "if-none-match"],
        expose_headers=["etag"],
    )
    app.add_middleware(Guards, settings=settings)
    app.add_middleware(monitoring.Timing)
    return app

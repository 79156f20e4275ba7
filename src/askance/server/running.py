"""Starting the workers."""

import os

import uvicorn
from fastapi import FastAPI

from askance.server.app import create_app
from askance.server.settings import Settings

_SETTINGS = "ASKANCE_WORKER_SETTINGS"  # Workers start afresh, with only the environment.


def serve(settings: Settings, host: str, port: int, workers: int) -> None:
    os.environ[_SETTINGS] = settings.model_dump_json()
    uvicorn.run(
        f"{__name__}:worker",
        factory=True,
        host=host,
        port=port,
        workers=workers,
        access_log=False,  # It would list the sites that each person checks.
        server_header=False,
        log_level="warning",
        timeout_worker_healthcheck=60,
    )


def worker() -> FastAPI:
    return create_app(Settings.model_validate_json(os.environ[_SETTINGS]))

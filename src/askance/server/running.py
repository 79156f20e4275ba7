"""Starting the workers."""

import gc
import os
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from tempfile import TemporaryDirectory
from typing import Any

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from askance.errors import AskanceError
from askance.server.app import create_app
from askance.server.monitoring import SHARED_FOLDER
from askance.server.settings import Settings
from askance.store.database import Database

_SETTINGS = "ASKANCE_WORKER_SETTINGS"  # Workers start afresh, with only the environment.
_UVICORN: dict[str, Any] = {
    "access_log": False,  # It would list the sites that each person checks.
    "log_level": "warning",
    "server_header": False,
    "ws": "none",
    "timeout_graceful_shutdown": 15,
    "timeout_worker_healthcheck": 60,
}


def serve(
    settings: Settings, host: str, port: int, workers: int, announce: Callable[[Database], None]
) -> None:
    with _listener(host, port) as listener, suppress(KeyboardInterrupt):
        app = create_app(settings)  # Whatever would stop a worker is told here, and once.
        announce(app.state.database)
        if workers == 1:
            uvicorn.Server(uvicorn.Config(_with_low_latency(app), **_UVICORN)).run([listener])
            return
        app.state.database.close()
        del app
        with TemporaryDirectory() as counts:
            os.environ.update({_SETTINGS: settings.model_dump_json(), SHARED_FOLDER: counts})
            config = uvicorn.Config(f"{__name__}:worker", factory=True, workers=workers, **_UVICORN)
            Multiprocess(config, sockets=[listener]).run()


def worker() -> FastAPI:
    return _with_low_latency(create_app(Settings.model_validate_json(os.environ[_SETTINGS])))


def _with_low_latency(app: FastAPI) -> FastAPI:
    # A full collection would stop every request to walk the models and lists, which never change.
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)
    sys.setswitchinterval(0.0005)  # Background work must not keep a request waiting for long.
    return app


def _listener(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = error.strerror or error
        raise AskanceError(f"Cannot listen: {cause}. Try another --host or --port.") from None

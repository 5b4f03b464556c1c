"""Run the application on uvicorn, whose supervisor restarts a worker that exits."""

import json
import logging
import multiprocessing
import os
import signal
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import uvicorn
from uvicorn.config import STARTUP_FAILURE

from argxai.schema.errors import ArgxaiError

from .logs import build_logging_config, logger
from .settings import ENV_PREFIX, SHARED_DIRECTORY_VARIABLE, load_settings

if TYPE_CHECKING:
    from fastapi import FastAPI

_THREAD_COUNT_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def run_server(**overrides: Any) -> None:
    """Serve until the process receives SIGINT or SIGTERM.

    Args:
        **overrides: Values of `ServiceSettings` fields, which take precedence over the environment.

    Raises:
        ArgxaiError: If a setting is invalid or a worker fails to start.
    """
    for name, value in overrides.items():  # Workers are new processes, which read the environment.
        os.environ[f"{ENV_PREFIX}{name.upper()}"] = json.dumps(value) if isinstance(value, list | dict) else str(value)
    settings = load_settings()
    for name in _THREAD_COUNT_VARIABLES:  # The workers already use all cores.
        os.environ.setdefault(name, "1")
    # uvicorn raises the signal again after its shutdown, and the default handler would skip the cleanup.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with tempfile.TemporaryDirectory(prefix="argxai-") as shared_directory:
        os.environ[SHARED_DIRECTORY_VARIABLE] = shared_directory
        try:
            uvicorn.run(
                f"{__name__}:{create_worker_app.__name__}",
                factory=True,
                host=settings.host,
                port=settings.port,
                workers=settings.workers,
                root_path=urlsplit(settings.public_url or "").path.rstrip("/"),
                ws="none",
                log_config=build_logging_config(settings.log_level),
                access_log=False,  # It would contain the raw path and query string.
                server_header=False,
                timeout_keep_alive=75,  # longer than a proxy's idle timeout
                timeout_graceful_shutdown=settings.shutdown_seconds,
                timeout_worker_healthcheck=15,
            )
        finally:
            if (error_path := _get_startup_error_path()).exists():
                raise ArgxaiError(error_path.read_text(encoding="utf-8")) from None


def create_worker_app() -> FastAPI:
    """Return the application of one worker. If that fails, record the error for the supervisor and exit."""
    logging.captureWarnings(True)
    try:
        from .app import create_app  # The supervisor does not need this import.

        return create_app()
    except Exception as error:
        if not isinstance(error, ArgxaiError):
            logger.exception("A worker failed to start.")
        _get_startup_error_path().write_text(str(error), encoding="utf-8")
        # The supervisor retries indefinitely after any other exit status, and waits for a worker that does not exit.
        if multiprocessing.parent_process():
            os._exit(STARTUP_FAILURE)
        sys.exit(STARTUP_FAILURE)


def _get_startup_error_path() -> Path:
    return Path(os.environ[SHARED_DIRECTORY_VARIABLE], "startup-error.txt")

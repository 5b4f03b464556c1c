"""Logging without patient data: no raw path, query string, body or exception message is logged."""

import logging
import traceback
from typing import Any

logger = logging.getLogger("argxai")


def log_exception(request_id: str, error: BaseException) -> None:
    """Log the type and the traceback of `error`, without its message.

    Args:
        request_id: The id of the request that failed.
        error: The unexpected exception.
    """
    frames = "".join(traceback.format_tb(error.__traceback__))
    logger.error("id=%s fault=%s\n%s", request_id, type(error).__qualname__, frames.rstrip())


def build_logging_config(level: str) -> dict[str, Any]:
    """Return the configuration for `logging.config.dictConfig`.

    Args:
        level: The minimum level of the service's and uvicorn's records, such as `info`.
    """
    logger_config = {"handlers": ["stderr"], "level": level.upper(), "propagate": False}
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"line": {"format": "%(asctime)s %(levelname)s [%(process)d] %(message)s"}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
        "loggers": {
            "argxai": logger_config,
            "uvicorn": logger_config,
            "python_multipart": {"level": "CRITICAL"},  # It logs the bytes that it fails to parse.
            "py.warnings": {"level": "CRITICAL"},  # A library's warning may quote a table cell.
        },
    }

"""Validate the feedback on cards, and append it to a file that the operator names."""

import fcntl
import json
import os
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from argxai.io.fhir.elements import FhirElement
from argxai.io.fhir.times import TimeText
from argxai.schema.errors import OptionError

from ..logs import logger
from ..problems import create_unavailable_error
from ..settings import BYTES_PER_MB, ENV_PREFIX

_FILE_MODE = 0o600
_ShortText = Annotated[str, Field(min_length=1, max_length=200)]


class AcceptedSuggestion(FhirElement):
    """A suggestion that the user accepted."""

    id: _ShortText


class ReasonCoding(FhirElement):
    """One of a card's `overrideReasons`, or a reason of the client's own."""

    code: _ShortText
    system: _ShortText | None = None
    display: _ShortText | None = None


class OverrideReason(FhirElement):
    """Why the user overrode a card."""

    reason: ReasonCoding | None = None
    user_comment: str | None = Field(default=None, max_length=4000)


class CardFeedback(FhirElement):
    """What the user did with one card."""

    card: _ShortText = Field(description="The card's `uuid`.")
    outcome: Literal["accepted", "overridden"]
    accepted_suggestions: list[AcceptedSuggestion] | None = Field(default=None, max_length=20)
    override_reason: OverrideReason | None = None
    outcome_timestamp: TimeText


class FeedbackRequest(FhirElement):
    """The body of a feedback request. Fields that CDS Hooks does not define are not stored."""

    feedback: list[CardFeedback] = Field(min_length=1, max_length=100)


class FeedbackFile:
    """An append-only JSON Lines file that all workers share. It is opened for each write, so it can be rotated."""

    def __init__(self, path: Path, max_size_mb: float) -> None:
        """Create the file if it does not exist, and restrict it to its owner.

        Args:
            path: The file.
            max_size_mb: The size that it must not exceed.

        Raises:
            OptionError: If the file cannot be written.
        """
        self._path, self._max_size = path, max_size_mb * BYTES_PER_MB
        try:
            with open(path, "ab", opener=_open_private) as stream:
                if path.is_file():
                    os.fchmod(stream.fileno(), _FILE_MODE)
        except OSError as error:
            raise OptionError(
                f"Cannot write {path}: {error.strerror}.", field=f"{ENV_PREFIX}CDS_FEEDBACK_FILE"
            ) from None

    def append_feedback(self, service_id: str, request: FeedbackRequest) -> None:
        """Append one line for each item: all of them, or none.

        Args:
            service_id: The id of the service, from the request's path.
            request: The validated body.

        Raises:
            HttpProblemError: If the file is full or cannot be written (503).
        """  # noqa: DOC501 (ruff takes `create_unavailable_error` for an exception class)
        items = (item.model_dump(by_alias=True, exclude_none=True) for item in request.feedback)
        content = "".join(json.dumps({"service": service_id} | item) + "\n" for item in items).encode()
        try:
            with open(self._path, "ab", buffering=0, opener=_open_private) as stream:
                fcntl.flock(stream, fcntl.LOCK_EX)
                size = os.fstat(stream.fileno()).st_size
                if size + len(content) <= self._max_size:
                    if stream.write(content) == len(content):
                        return
                    stream.truncate(size)
            cause = "it is full"
        except OSError as error:
            cause = str(error.strerror)
        logger.warning("Feedback was refused, because the feedback file cannot be written: %s", cause)
        raise create_unavailable_error("The feedback was not stored, because its file is full or not writable.")


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags, _FILE_MODE)

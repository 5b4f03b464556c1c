"""Convert errors to RFC 9457 problem documents, which name the invalid field and give a hint."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import Field
from starlette.exceptions import HTTPException

from argxai.schema import errors
from argxai.schema.base import Schema

MEDIA_TYPE = "application/problem+json"
_MAX_MESSAGE_LENGTH = 2000  # A message may quote request data.

# Error class, status, last segment of `type`, and `title`. The first matching class applies.
_PROBLEM_TYPES: tuple[tuple[type[errors.ArgxaiError], int, str, str], ...] = (
    (errors.ImpossibleCase, 422, "impossible-case", "The findings contradict each other"),
    (errors.CaseError, 422, "bad-input", "The input cannot be read"),
    (errors.OptionError, 422, "bad-option", "There is no such choice"),
    (errors.LimitError, 422, "past-limit", "The input is past a limit"),
    (errors.TemplateError, 422, "bad-template", "A template is faulty"),
    (errors.UnknownPack, 404, "unknown-pack", "There is no such pack"),
    (errors.VersionMismatch, 409, "version-mismatch", "The pinned version of the pack is not served"),
    (errors.MissingExtra, 501, "missing-extra", "An optional part is not installed"),
    (errors.ArgxaiError, 500, "server-fault", "The service or its pack is faulty"),
)
_HINTS_BY_STATUS = {404: "See /docs for the routes.", 405: "Use a method that the Allow header lists."}


class Problem(Schema):
    """An error response (RFC 9457)."""

    type: str = Field(examples=["urn:argxai:problem:bad-input"])
    title: str = Field(examples=["The input cannot be read"])
    status: int = Field(examples=[422])
    detail: str = Field(examples=["Pack 'tloc' has no finding 'swetting'. Did you mean 'sweating'?"])
    field: str | None = Field(description="The invalid part of the request.", examples=["findings.swetting"])
    cure: str | None = Field(description="How to fix the request.", examples=["Did you mean 'sweating'?"])
    line: int | None = Field(default=None, description="The line number of a template error.")


class HttpProblemError(HTTPException):
    """An error that is specific to HTTP. All other errors are subclasses of `ArgxaiError`."""

    def __init__(
        self,
        status: int,
        message: str,
        *,
        field: str | None = None,
        cure: str | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        """Create the error.

        Args:
            status: The HTTP status code.
            message: What is wrong.
            field: The invalid field or header.
            cure: How to fix the request.
            headers: Additional response headers.
        """
        super().__init__(status, message, headers)
        self.field = field
        self.cure = cure


def create_unavailable_error(message: str) -> HttpProblemError:
    """Return a 503 error that asks the client to retry.

    Args:
        message: Why the service is unavailable.
    """
    return HttpProblemError(
        503, message, cure="Retry after the delay in the Retry-After header.", headers={"Retry-After": "1"}
    )


def create_unauthorized_error(message: str, hint: str) -> HttpProblemError:
    """Return a 401 error with a bearer challenge.

    Args:
        message: Why the credentials were rejected.
        hint: Which credentials to send.
    """
    return HttpProblemError(401, message, field="Authorization", cure=hint, headers={"WWW-Authenticate": "Bearer"})


def build_problem_response(error: Exception) -> Response:
    """Return the problem document for an error.

    Args:
        error: An `ArgxaiError`, an `HTTPException` or a `RequestValidationError`.
    """
    if isinstance(error, RequestValidationError):
        error = convert_validation_errors([{**details, "loc": details["loc"][1:]} for details in error.errors()])
    headers = None
    if isinstance(error, errors.ArgxaiError):
        status, type_name, title = next(entry[1:] for entry in _PROBLEM_TYPES if isinstance(error, entry[0]))
        type_uri, message, field, hint = f"urn:argxai:problem:{type_name}", error.message, error.field, error.cure
    else:
        assert isinstance(error, HTTPException)
        status, headers = error.status_code, error.headers
        type_uri, title, message = "about:blank", HTTPStatus(status).phrase, f"{error.detail.rstrip('.')}."
        field, hint = None, _HINTS_BY_STATUS.get(status)
        if isinstance(error, HttpProblemError):
            field, hint = error.field, error.cure
    document = Problem(
        type=type_uri,
        title=title,
        status=status,
        detail=" ".join(_sanitize_text(text) for text in (message, hint) if text),
        field=field and _sanitize_text(field),
        cure=hint and _sanitize_text(hint),
        line=error.line if isinstance(error, errors.TemplateError) else None,
    )
    return Response(document.model_dump_json(), status, headers, MEDIA_TYPE)


def convert_validation_errors(
    validation_errors: Sequence[Mapping[str, Any]], field_names: Sequence[str] = ()
) -> errors.CaseError:
    """Return the most informative validation error: an unknown field, which may explain a missing one, or the first.

    Args:
        validation_errors: The result of pydantic's `ValidationError.errors()`.
        field_names: The body's valid top-level fields, for suggestions.
    """
    details = next((details for details in validation_errors if details["type"] == "extra_forbidden"), None)
    location = [str(part) for part in (details or validation_errors[0])["loc"]]
    field = ".".join(location) or "body"
    if details:
        hint = "Remove the field, or correct its name."
        if field_names and len(location) == 1:
            hint = errors.suggest_name(field, field_names)
            if "findings" in field_names and not hint.startswith("Did"):
                hint = 'If the field is a finding, put it inside "findings".'
        return errors.CaseError(f"Unknown field '{field}'.", field=field, cure=hint)
    if validation_errors[0]["type"] == "missing":
        return errors.CaseError(f"'{field}' is missing.", field=field, cure="Add the field; /docs has examples.")
    cause = validation_errors[0]["msg"].removeprefix("Value error, ")
    return errors.CaseError(f"'{field}' is not valid.", field=field, cure=f"{cause[0].upper()}{cause[1:]}.")


def declare_problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """Return the `responses` argument of a route that can fail with problem documents.

    Args:
        *statuses: The HTTP status codes.
    """
    content = {MEDIA_TYPE: {"schema": {"$ref": f"#/components/schemas/{Problem.__name__}"}}}
    return {status: {"description": HTTPStatus(status).phrase, "content": content} for status in statuses}


def register_exception_handlers(app: FastAPI) -> None:
    """Make `app` respond to expected errors with problem documents.

    Args:
        app: The application.
    """

    async def handle_error(request: Request, error: Exception) -> Response:
        return build_problem_response(error)

    for error_type in (errors.ArgxaiError, HTTPException, RequestValidationError):
        app.add_exception_handler(error_type, handle_error)


def _sanitize_text(text: str) -> str:
    """Return `text` truncated and without lone surrogates, which cannot be serialized."""
    return text[:_MAX_MESSAGE_LENGTH].encode(errors="replace").decode()

"""Strict parsing of request bodies: no value that a client sent is silently dropped or overwritten."""

from collections.abc import AsyncIterator, Callable, Container
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import cache
from io import BytesIO
from pathlib import PureWindowsPath
from typing import Any, BinaryIO, Literal

from fastapi import Request
from pydantic import BaseModel, ValidationError
from starlette.datastructures import UploadFile

from argxai.io.case_files import MAX_BUNDLE_BYTES
from argxai.io.documents import parse_json
from argxai.schema.case import Upload
from argxai.schema.errors import CaseError, LimitError

from .middleware import BODY_LIMIT_KEY
from .problems import HttpProblemError, convert_validation_errors

MULTIPART_MEDIA_TYPE = "multipart/form-data"
MAX_JSON_DEPTH = 64
MAX_FILES = 32
MAX_FIELDS = 200
_ANNOTATION_KEYWORDS = {"title", "description", "default"}


async def read_json_body[Model: BaseModel](request: Request, model_type: type[Model]) -> Model:
    """Return the request's JSON body as an instance of `model_type`.

    Args:
        request: A request whose body has not been read.
        model_type: The model that validates the body.

    Raises:
        CaseError: If the body is malformed or invalid.
    """
    return validate_body(parse_json_document(await read_json_bytes(request)), model_type)


async def read_json_bytes(request: Request) -> bytes:
    """Return the unparsed JSON body.

    Args:
        request: A request whose body has not been read.

    Raises:
        HttpProblemError: If the media type is not JSON (415), or the body exceeds its size limit (413).
    """
    if not get_media_type(request).endswith(("/json", "+json")):
        hint = "Send JSON, with the header 'Content-Type: application/json'."
        raise HttpProblemError(415, "Content-Type must be a JSON media type.", field="Content-Type", cure=hint)
    return b"".join([chunk async for chunk in request.stream()])


def reject_query_fields(request: Request, *model_types: type[BaseModel]) -> None:
    """Reject body fields in the query string, where they would be ignored.

    Args:
        request: The request to check.
        *model_types: The models that define the body's fields.

    Raises:
        CaseError: If a query parameter has the name of a body field.
    """
    if not request.scope["query_string"]:
        return
    body_names = {field.alias or name for model_type in model_types for name, field in model_type.model_fields.items()}
    for name in request.query_params:
        if name in body_names:
            raise CaseError(
                f"'{name}' is not a query parameter.", field=name, cure="Move the parameter into the request body."
            )


def get_media_type(request: Request) -> str:
    """Return the lower-case media type of the body, without parameters.

    Args:
        request: Supplies the `Content-Type` header.
    """
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


def parse_json_document(content: bytes | str, field: str = "body") -> Any:
    """Return the parsed JSON value.

    Args:
        content: The JSON text.
        field: The name of the form field that contained it, for error messages.

    Raises:
        CaseError: If `content` is malformed or has conflicting duplicate keys.
        LimitError: If it is nested deeper than `MAX_JSON_DEPTH`.
    """
    try:
        document = parse_json(content, f"'{field}'" if field != "body" else "The body")
    except CaseError as error:
        raise CaseError(error.message, field=error.field or field, cure=error.cure or "Correct the JSON.") from None
    values = [document]
    for _ in range(MAX_JSON_DEPTH + 1):
        containers = [value for value in values if type(value) in (dict, list)]
        if not containers:
            return document
        values = [child for parent in containers for child in (parent.values() if type(parent) is dict else parent)]
    raise LimitError(
        f"The JSON nesting depth exceeds the limit of {MAX_JSON_DEPTH}.", field=field, cure="Send only the case."
    )


def validate_body[Model: BaseModel](document: object, model_type: type[Model]) -> Model:
    """Return `document` as an instance of `model_type`.

    Args:
        document: A parsed JSON value, or form fields by name.
        model_type: The model that validates it.

    Raises:
        CaseError: If validation fails.
    """  # noqa: DOC501 (ruff takes `convert_validation_errors` for an exception class)
    try:
        return model_type.model_validate(document)
    except ValidationError as error:
        errors = error.errors(include_url=False, include_input=False)
        raise convert_validation_errors(errors, list(model_type.model_fields)) from None


@dataclass(frozen=True)
class FormField:
    """How a model's field is sent in a multipart form.

    Attributes:
        encoding: `text` is one plain value, `repeated` one part per list item, and `json` one JSON document.
        json_schema: The schema of the field in the form. It contains no references.
    """

    encoding: Literal["text", "repeated", "json"]
    json_schema: dict[str, Any]


@cache
def describe_form_fields(model_type: type[BaseModel]) -> dict[str, FormField]:
    """Return the form field for each field of `model_type`, by its name in the form.

    Args:
        model_type: A request model, or a modality's `metadata_model`.
    """
    model_schema = model_type.model_json_schema()

    def list_variants(schema: dict[str, Any]) -> list[dict[str, Any]]:
        if reference := schema.get("$ref"):
            return list_variants(model_schema["$defs"][reference.rpartition("/")[2]])
        members = schema.get("anyOf") or schema.get("oneOf")
        return [variant for member in members for variant in list_variants(member)] if members else [schema]

    def inline_scalar(schema: dict[str, Any]) -> dict[str, Any] | None:
        variants = list_variants(schema)
        if any(variant.get("type") not in ("string", "number", "integer", "boolean", "null") for variant in variants):
            return None
        return {"anyOf": variants} if len(variants) > 1 else variants[0]

    def describe_field(schema: dict[str, Any]) -> FormField:
        description = schema.get("description", "")
        if schema.keys() <= _ANNOTATION_KEYWORDS:  # The field accepts any value.
            return FormField("text", {"type": "string", "description": description})
        if scalar_schema := inline_scalar(schema):
            return FormField("text", scalar_schema | {"description": description})
        first_variant, *other_variants = (variant for variant in list_variants(schema) if variant.get("type") != "null")
        if not other_variants and (item_schema := inline_scalar(first_variant.get("items", {}))):
            return FormField("repeated", first_variant | {"items": item_schema, "description": description})
        json_schema = {"type": "string", "contentMediaType": "application/json", "description": f"JSON. {description}"}
        return FormField("json", json_schema)

    return {name: describe_field(schema) for name, schema in model_schema["properties"].items()}


@dataclass(frozen=True)
class _SpooledFile:
    """An upload that is read only when it is pickled for a worker, so that queued requests hold no file in memory."""

    file: BinaryIO

    def __reduce__(self) -> tuple[Callable[[bytes], BytesIO], tuple[bytes]]:
        return BytesIO, (self.file.read(),)


@dataclass(frozen=True)
class MultipartForm:
    """A multipart body for the process executor. Empty fields are omitted, because HTML forms send them."""

    files: list[tuple[str, Any]]
    fields: list[tuple[str, str]]
    linked: dict[str, MultipartForm] = field(default_factory=dict)  # the parts `LINK` and `LINK.FIELD`, by link name
    bundles: list[Any] = field(default_factory=list)  # the streams of the files in the part `bundle`

    @property
    def uploads(self) -> list[Upload]:
        """The files, which are readable once the form has been unpickled in a worker."""
        return [Upload(name, stream) for name, stream in self.files]

    def decode_fields(self, *model_types: type[BaseModel]) -> dict[str, Any]:
        """Return the values by field name.

        Args:
            *model_types: The models whose field types determine which fields are repeated or contain JSON.

        Raises:
            CaseError: If a JSON field is malformed, or a single-valued field has conflicting values.
        """
        encodings = {
            name: form_field.encoding
            for model_type in model_types
            for name, form_field in describe_form_fields(model_type).items()
        }
        document: dict[str, Any] = {}
        for name, text in self.fields:
            value = parse_json_document(text, name) if encodings.get(name) == "json" else text
            if encodings.get(name) == "repeated":
                document.setdefault(name, []).append(value)
            elif document.setdefault(name, value) is not value and document[name] != value:
                raise CaseError(
                    f"'{name}' occurs twice, with different values.", field=name, cure="Remove the duplicate field."
                )
        return document


@asynccontextmanager
async def read_multipart_form(
    request: Request, max_size_mb: float, link_names: Container[str] = ()
) -> AsyncIterator[MultipartForm]:
    """Parse a multipart body. Large files are spooled to unnamed temporary files, which cannot outlive the process.

    Args:
        request: A request whose body has not been read.
        max_size_mb: The size limit of the whole body.
        link_names: The further part names that may hold files.

    Yields:
        The form. Its files are closed when the context exits.

    Raises:
        HttpProblemError: If the body is not multipart (415).
        CaseError: If no part named `file` contains a file, or another part does.
        LimitError: If the part `bundle` exceeds `MAX_BUNDLE_BYTES`.
    """
    if get_media_type(request) != MULTIPART_MEDIA_TYPE:
        hint = "Send multipart/form-data, with each file in a part named 'file' (curl -F file=@NAME)."
        raise HttpProblemError(415, "This request requires a file upload.", field="file", cure=hint)
    request.scope[BODY_LIMIT_KEY] = max_size_mb
    async with request.form(max_files=MAX_FILES, max_fields=MAX_FIELDS) as form_data:
        form = MultipartForm([], [])
        for name, part in form_data.multi_items():
            if name == "bundle" and isinstance(part, UploadFile):
                if (part.size or 0) > MAX_BUNDLE_BYTES:
                    raise LimitError(f"Part 'bundle' is larger than {MAX_BUNDLE_BYTES >> 20} MB.", field=name)
                form.bundles.append(_SpooledFile(part.file))
                continue
            link_name, _, field_name = name.partition(".")
            owner = form
            if link_name in link_names:
                owner, name = form.linked.setdefault(link_name, MultipartForm([], [])), field_name or "file"
            if (name == "file") != isinstance(part, UploadFile):
                hint = "Send each file, with its file name, in a part named 'file', or named after a linked pack."
                raise CaseError(
                    f"Part '{name}' must {'' if name == 'file' else 'not '}be a file.", field=name, cure=hint
                )
            if isinstance(part, UploadFile):
                file_name = PureWindowsPath(part.filename or "").name[-200:] or "file"
                owner.files.append((file_name, _SpooledFile(part.file)))
            elif part.strip():
                owner.fields.append((name, part))
        if not (form.files or form.linked or form.bundles):
            raise CaseError("The form contains no file.", field="file", cure="Send the file in a part named 'file'.")
        yield form

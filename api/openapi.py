"""Declare request bodies to FastAPI for routes that parse them strictly, after authentication and within limits."""

import json
from collections.abc import Callable, Coroutine, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, TypedDict

from fastapi import APIRouter, Body, Depends, Request, Response, params
from fastapi.openapi.models import Example
from fastapi.routing import APIRoute
from pydantic import BaseModel, GetJsonSchemaHandler, TypeAdapter
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema

from .parsing import MULTIPART_MEDIA_TYPE, describe_form_fields
from .problems import Problem


class _DeferredBodyRequest(Request):
    """A request whose body FastAPI sees as empty. The endpoint reads it from `stream()` or `form()`."""

    async def body(self) -> bytes:
        return b""


class _DeferredBodyRoute(APIRoute):
    """Stops FastAPI from reading a declared body, which it would do before the API key check."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle_request = super().get_route_handler()

        async def handle_deferred_request(request: Request) -> Response:
            return await handle_request(_DeferredBodyRequest(request.scope, request.receive))

        return handle_deferred_request


def create_router(prefix: str = "", tag: str | None = None, **options: Any) -> APIRouter:
    """Return a router whose routes can use `declare_json_body`.

    Args:
        prefix: The common prefix of the paths.
        tag: The OpenAPI tag of the routes.
        **options: Further arguments of `APIRouter`.
    """
    return APIRouter(prefix=prefix, tags=[tag] if tag else None, route_class=_DeferredBodyRoute, **options)


@dataclass(frozen=True)
class _RequestSchemaAnnotation:
    """A pydantic annotation that adapts the JSON Schema of a request body for client generators."""

    keep_defaults: bool

    def __get_pydantic_json_schema__(self, core_schema: CoreSchema, handler: GetJsonSchemaHandler) -> JsonSchemaValue:
        # Define `Problem`. FastAPI can attach a response model only to a route's own media type, not to problem+json.
        handler(TypeAdapter(list[Problem]).core_schema)
        json_schema: JsonSchemaValue = handler(core_schema)["anyOf"][
            0
        ]  # Only FastAPI sees None; a client cannot send it.
        pending_nodes: list[Any] = [] if self.keep_defaults else [json_schema]
        visited_references = set()
        while pending_nodes:
            node = pending_nodes.pop()
            if isinstance(node, list):
                pending_nodes += node
            elif isinstance(node, dict):
                if (reference := node.get("$ref")) and reference not in visited_references:
                    visited_references.add(reference)
                    pending_nodes.append(handler.resolve_ref_schema(node))
                for property_schema in node.get("properties", {}).values():
                    # Client generators treat a property with a default as required.
                    if (default := property_schema.pop("default", None)) is not None:
                        description = f"{property_schema.get('description', '')} Default: `{json.dumps(default)}`."
                        property_schema["description"] = description.lstrip()
                pending_nodes += node.values()
        return json_schema


class BodyDeclaration(TypedDict):
    """The keyword arguments of a route that document its request body."""

    dependencies: list[params.Depends]
    openapi_extra: dict[str, Any]


def declare_json_body(
    model_type: type[BaseModel],
    examples: Mapping[str, Any] | None = None,
    *,
    form_properties: Mapping[str, Any] | None = None,
    other_media_type: str | None = None,
    keep_defaults: bool = False,
) -> BodyDeclaration:
    """Return the route arguments that document a JSON body. The route must belong to a router from `create_router`.

    Args:
        model_type: The model that the endpoint passes to `read_json_body`.
        examples: Example bodies by title.
        form_properties: JSON Schemas by field name, if the route also accepts a multipart form.
        other_media_type: A further media type under which the JSON body is accepted.
        keep_defaults: True if a response contains `model_type` too, so that both use one schema.
    """
    body_type = build_body_annotation(model_type, examples, keep_defaults=keep_defaults)

    async def declare_body(body: body_type = None) -> None:  # type: ignore[valid-type]
        """Make FastAPI add `model_type` to the document. `body` is always None."""

    openapi_extra = build_body_extra(form_properties)
    if other_media_type:
        openapi_extra["requestBody"]["content"][other_media_type] = {
            "schema": {"$ref": f"#/components/schemas/{model_type.__name__}"},
            "examples": _convert_examples(examples),
        }
    return BodyDeclaration(dependencies=[Depends(declare_body)], openapi_extra=openapi_extra)


def _convert_examples(examples: Mapping[str, Any] | None) -> dict[str, Example]:
    return {title: Example(value=body) for title, body in (examples or {}).items()}


def build_body_annotation(
    model_type: type[BaseModel], examples: Mapping[str, Any] | None, *, keep_defaults: bool = False
) -> Any:
    """Return the annotation of a parameter that documents the JSON body. The parameter is always None.

    Args:
        model_type: The model of the body.
        examples: Example bodies by title.
        keep_defaults: True if a response contains `model_type` too, so that both use one schema.
    """
    body_parameter = Body(openapi_examples=_convert_examples(examples))
    return Annotated[model_type | None, _RequestSchemaAnnotation(keep_defaults), body_parameter]


def build_body_extra(form_properties: Mapping[str, Any] | None) -> dict[str, Any]:
    """Return the `openapi_extra` that marks the body as required and documents its multipart alternative.

    Args:
        form_properties: JSON Schemas by field name, or None if the route accepts no form.
    """
    form_schema = {"type": "object", "properties": form_properties}
    content = {MULTIPART_MEDIA_TYPE: {"schema": form_schema}} if form_properties else {}
    return {"requestBody": {"required": True, "content": content}}


def build_form_properties(*model_types: type[BaseModel]) -> dict[str, Any]:
    """Return the JSON Schemas of the form fields, by name. A name with several definitions gets their union.

    Args:
        *model_types: The models whose fields the form accepts.
    """
    variants_by_name: dict[str, list[dict[str, Any]]] = {}
    for model_type in model_types:
        for name, form_field in describe_form_fields(model_type).items():
            schema = {keyword: value for keyword, value in form_field.json_schema.items() if keyword != "default"}
            if schema not in (variants := variants_by_name.setdefault(name, [])):
                variants.append(schema)
    # Without an empty example, Swagger UI fills a field with "string" or 0 and sends that value.
    return {
        name: (variants[0] if len(variants) == 1 else {"anyOf": variants})
        | {"examples": [[] if variants[0].get("type") == "array" else ""]}
        for name, variants in variants_by_name.items()
    }


def declare_parameter_example(value: str) -> dict[str, Example]:
    """Return the `openapi_examples` of a parameter, with which Swagger UI fills its input field.

    Args:
        value: The example value.
    """
    return {value: Example(value=value)}

"""Strict JSON and YAML parsing, and schema validation. A duplicate key is never overwritten."""

import json
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError

from argxai.schema.base import FORMAT_VERSION
from argxai.schema.errors import ArgxaiError, CaseError, PackError, suggest_name


class _StrictYamlLoader(yaml.CSafeLoader):
    """YAML loader that parses only `true` and `false` as booleans, so states such as `no` and `off` stay strings."""

    def __init__(self, content: bytes) -> None:
        super().__init__(content)
        self._content = content

    @cached_property
    def _explicit_key_end_offsets(self) -> set[int]:
        token_pairs = pairwise(yaml.scan(self._content, yaml.CSafeLoader))
        return {
            token.end_mark.index
            for token, next_token in token_pairs
            if token.end_mark and isinstance(next_token, yaml.ValueToken)
        }

    def _reject_unquoted_comma(self, node: yaml.MappingNode) -> None:
        """Reject an unquoted flow-mapping scalar with a comma, whose remainder YAML parses as a key without a value.

        Raises:
            CaseError: If `node` contains such a key.
        """
        for (field_name, scalar), (key, value) in pairwise(node.value):
            is_implicit_key = value.value == "" and key.end_mark.index not in self._explicit_key_end_offsets
            if is_implicit_key and isinstance(scalar, yaml.ScalarNode) and scalar.value and not scalar.style:
                raise CaseError(
                    (
                        f"On line {key.start_mark.line + 1}, an unquoted comma ends the value of "
                        f"'{field_name.value}', and '{key.value}' is parsed as a key."
                    ),
                    cure=f'Put a text that has a comma in quotes: {field_name.value}: "{scalar.value}, {key.value}".',
                )

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        if isinstance(node, yaml.MappingNode) and node.flow_style:
            self._reject_unquoted_comma(node)
        explicit_pairs = [(key, value) for key, value in node.value if not key.tag.endswith(":merge")]
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            _build_conflict_free_dict(
                (self.construct_object(key), self.construct_object(value, True)) for key, value in explicit_pairs
            )
        return mapping

    def construct_bool_or_string(self, node: yaml.ScalarNode) -> bool | str:
        return {"true": True, "false": False}.get(node.value.lower(), str(node.value))


_StrictYamlLoader.add_constructor("tag:yaml.org,2002:bool", _StrictYamlLoader.construct_bool_or_string)


def _build_conflict_free_dict(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    mapping: dict[Any, Any] = {}
    for key, value in pairs:
        if mapping.setdefault(key, value) is not value and mapping[key] != value:
            raise CaseError(
                f"'{key}' is given twice, with different values.", field=str(key), cure="Remove the duplicate key."
            )
    return mapping


def parse_json(content: bytes | str, source_name: str) -> Any:
    """Return the parsed JSON document.

    Args:
        content: JSON text.
        source_name: Identifies the input in error messages.

    Raises:
        CaseError: If `content` is invalid JSON, contains a lone surrogate, or repeats a key with different values.
    """
    try:
        document = json.loads(content, object_pairs_hook=_build_conflict_free_dict)
        json.dumps(document, ensure_ascii=False).encode()  # a lone surrogate parses, but cannot be re-encoded
        return document
    except (ValueError, RecursionError) as error:
        raise CaseError(f"{source_name} is not valid JSON: {error}.") from None


def parse_document(content: bytes, file_name: str) -> Any:
    """Return the parsed JSON or YAML document.

    Args:
        content: The file's bytes.
        file_name: A `.json` suffix selects the JSON parser. Any other selects YAML, which also accepts JSON.

    Raises:
        CaseError: If `content` is malformed or repeats a key with different values.
    """
    if file_name.lower().endswith(".json"):
        return parse_json(content, file_name)
    try:
        return yaml.load(content, _StrictYamlLoader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        cause = " ".join(str(error).replace('in "<byte string>",', "at").split())
        raise CaseError(f"{file_name} is not valid JSON or YAML: {cause}.") from None


def read_bytes(path: Path, error_type: type[ArgxaiError] = CaseError) -> bytes:
    """Return the content of a file.

    Args:
        path: The file to read.
        error_type: The exception class to raise on an `OSError`.

    Raises:
        error_type: If the file cannot be read.
    """
    try:
        return path.read_bytes()
    except OSError as os_error:
        raise error_type(f"Cannot read {path}: {os_error.strerror}.") from None


def read_document[Document: BaseModel](
    path: Path, schema: type[Document], error_type: type[ArgxaiError] = PackError
) -> Document:
    """Return a JSON or YAML file as a validated pydantic model.

    Args:
        path: The file to read. An empty file is validated as `{}`.
        schema: The pydantic model class.
        error_type: The exception class to raise; its message is prefixed with `path`.

    Raises:
        error_type: If the file is unreadable, malformed or invalid.
    """
    try:
        return validate_document(parse_document(read_bytes(path), path.name) or {}, schema)
    except CaseError as error:
        raise error_type(f"{path}: {error.message}", field=error.field, cure=error.cure) from None


def validate_document[Document: BaseModel](data: object, schema: type[Document], context: object = None) -> Document:
    """Return `data` as an instance of `schema`.

    Args:
        data: A parsed document.
        schema: The pydantic model class.
        context: The validation context that the validators of `schema` receive.

    Raises:
        CaseError: If `data` has a newer `format` than `FORMAT_VERSION`, or fails validation (first error only).
    """
    if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] > FORMAT_VERSION:
        message = f"it has format {data['format']}, and this version of argxai reads up to format {FORMAT_VERSION}."
        raise CaseError(message, field="format", cure="Upgrade argxai.")
    try:
        return schema.model_validate(data, context=context)
    except ValidationError as error:
        first_error = error.errors()[0]
        field = ".".join(map(str, first_error["loc"]))
        if first_error["type"] == "extra_forbidden":
            allowed_keys = _list_allowed_keys(schema.model_json_schema(), first_error["loc"][:-1])
            raise CaseError(
                f"{field}: there is no such key.", field=field, cure=suggest_name(first_error["loc"][-1], allowed_keys)
            ) from None
        cause = first_error["msg"].removeprefix("Value error, ")
        hint = first_error.get("ctx", {}).get("hint")
        raise CaseError(f"{field}: {cause}." if field else f"{cause}.", field=field or None, cure=hint) from None


def _list_allowed_keys(json_schema: Mapping[str, Any], location: Sequence[str | int]) -> list[str]:
    """Return the keys that `json_schema` allows at the pydantic error location `location`."""

    def iter_variants(subschema: Any) -> Iterator[Mapping[str, Any]]:
        if isinstance(subschema, Mapping):
            yield subschema
            for member in (*subschema.get("anyOf", ()), *subschema.get("oneOf", ())):
                yield from iter_variants(member)
            if "$ref" in subschema:
                yield from iter_variants(json_schema["$defs"][subschema["$ref"].rpartition("/")[2]])

    def get_child_schema(subschema: Mapping[str, Any], segment: str | int) -> Any:
        if member := subschema.get("discriminator", {}).get("mapping", {}).get(segment):
            return {"$ref": member}
        if isinstance(segment, int) and "items" in subschema:
            return subschema["items"]
        return subschema.get("properties", {}).get(segment) or subschema.get("additionalProperties")

    subschemas = list(iter_variants(json_schema))
    for segment in location:  # a segment that is not a key names a union member
        child_schemas = [
            variant for subschema in subschemas for variant in iter_variants(get_child_schema(subschema, segment))
        ]
        subschemas = (
            child_schemas or [subschema for subschema in subschemas if subschema.get("title") == segment] or subschemas
        )
    return sorted({key for subschema in subschemas for key in subschema.get("properties", ())})


def read_layered_document[Document: BaseModel](
    layers: Sequence[Path | Mapping[str, Any]],
    file_contents: Mapping[Path, bytes],
    schema: type[Document],
    error_type: type[ArgxaiError],
) -> Document:
    """Return the validated recursive merge of several documents.

    Args:
        layers: Paths or mappings, in descending precedence. A path that is not in `file_contents` is skipped.
        file_contents: The bytes of each existing file, by path.
        schema: The pydantic model class, validated after each layer.
        error_type: The exception class to raise.

    Raises:
        error_type: If a layer is malformed or makes the document invalid. The message names its path.
    """
    merged_data: Any = {}
    document = None
    for layer in reversed(layers):
        if isinstance(layer, Path) and layer not in file_contents:
            continue
        try:
            data = parse_document(file_contents[layer], layer.name) if isinstance(layer, Path) else layer
            merged_data = _merge_documents(merged_data, data)
            document = validate_document(merged_data, schema)
        except CaseError as error:
            message_prefix = f"{layer}: " if isinstance(layer, Path) else ""
            raise error_type(f"{message_prefix}{error.message}", field=error.field, cure=error.cure) from None
    return document or schema.model_validate(merged_data)


def _merge_documents(base: Any, override: Any) -> Any:
    if isinstance(base, Mapping) and isinstance(override, Mapping):
        return {**base, **{key: _merge_documents(base.get(key), value) for key, value in override.items()}}
    return base if override is None or override == "" else override

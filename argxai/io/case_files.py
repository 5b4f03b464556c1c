"""Parse a findings case from a mapping or a file: `{"findings": {...}}`, the bare findings, or a FHIR Bundle."""

import gzip
import zlib
from collections.abc import Mapping
from copy import replace
from io import BytesIO
from pathlib import Path
from typing import Any

from argxai.io.documents import parse_document, parse_json, validate_document
from argxai.io.findings import FindingsReader
from argxai.schema.case import Case
from argxai.schema.errors import CaseError, LimitError
from argxai.schema.records import RecordSummary

MAX_CASE_BYTES = 1 << 20
MAX_BUNDLE_BYTES = 32 << 20  # also after decompression
_GZIP_SIGNATURE = b"\x1f\x8b"
_METADATA_KEYS = frozenset({"id", "title", "description"})  # allowed next to "findings", and ignored
_BUNDLE_KEYS = frozenset({"bundle", "as_of", "patient"})


def is_fhir_resource(document: object) -> bool:
    """Return whether a parsed document is a FHIR resource.

    Args:
        document: Any parsed document.
    """
    return isinstance(document, Mapping) and "resourceType" in document


def may_hold_bundle(content: bytes) -> bool:
    """Return whether JSON text may be or hold a Bundle, without parsing it.

    Args:
        content: UTF-8 bytes.
    """
    return b'"resourceType"' in content


def extract_findings(document: object, further_keys: frozenset[str] = frozenset({"record"})) -> object:
    """Return the `findings` mapping of a case document, or `document` itself if it has none.

    Args:
        document: Either `{"findings": {...}}` or the bare findings mapping.
        further_keys: The keys that may stand beside `findings`, apart from `id`, `title` and `description`.

    Raises:
        CaseError: If `document` has `findings` and another key.
    """
    if not isinstance(document, Mapping) or not isinstance(document.get("findings"), Mapping):
        return document
    if unknown_keys := sorted(map(str, document.keys() - _METADATA_KEYS - further_keys - {"findings"})):
        hint = "Move findings into 'findings', and pass style, lang and audience as options."
        raise CaseError(
            f"Unexpected top-level key '{unknown_keys[0]}' beside 'findings'.", field=unknown_keys[0], cure=hint
        )
    return document["findings"]


def read_case_document(reader: FindingsReader, document: Any) -> Case:
    """Return the validated case of a parsed document.

    Args:
        reader: The pack's reader.
        document: The bare findings, a Bundle, or a mapping with `findings`, `bundle` or both. `as_of` and `patient`
            may accompany `bundle`, and the `record` of an earlier explanation may accompany `findings`.

    Raises:
        CaseError: If the document is invalid.
    """
    if is_fhir_resource(document):
        document = {"bundle": document}
    if not isinstance(document, Mapping):
        return reader.read_case(document)
    if is_fhir_resource(document.get("bundle")) or ("bundle" in document and not reader.match_finding("bundle")):
        from argxai.io.fhir.bundles import read_bundle

        findings = document.get("findings") or {}
        extract_findings({**document, "findings": {}}, _BUNDLE_KEYS)
        as_of, patient = document.get("as_of"), document.get("patient")
        return read_bundle(reader, document["bundle"], findings, as_of=as_of, patient=patient).case
    case = reader.read_case(findings := extract_findings(document))
    if findings is not document and document.get("record") is not None:
        return replace(case, record=validate_document(document["record"], RecordSummary))
    return case


def parse_case(content: bytes, file_name: str) -> object:
    """Return the parsed document of a case file.

    Args:
        content: JSON or YAML bytes, which may be compressed with gzip.
        file_name: Selects the parser by its suffix, and appears in error messages.

    Raises:
        LimitError: If `content` exceeds `MAX_CASE_BYTES` or, if it holds a Bundle, `MAX_BUNDLE_BYTES`.
        CaseError: If `content` is empty or cannot be parsed.
    """
    if content.startswith(_GZIP_SIGNATURE) and len(content) <= MAX_BUNDLE_BYTES:
        try:
            content = gzip.GzipFile(fileobj=BytesIO(content)).read(MAX_BUNDLE_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise CaseError(f"{file_name} is not a valid gzip file: {error}.") from None
    if len(content) > MAX_BUNDLE_BYTES:
        hint = "Limit a Bundle to the resource types that are read. For a table, use `argxai batch`."
        raise LimitError(f"{file_name} is larger than {MAX_BUNDLE_BYTES >> 20} MB.", cure=hint)
    if may_hold_bundle(content) and not file_name.lower().endswith((".yaml", ".yml")):
        return parse_json(content, file_name)
    if len(content) > MAX_CASE_BYTES:
        hint = "Only a FHIR Bundle in JSON may be larger. For a table, use `argxai batch`."
        raise LimitError(f"{file_name} is larger than {MAX_CASE_BYTES >> 20} MB.", cure=hint)
    if (document := parse_document(content, file_name)) is None:
        raise CaseError(f"{file_name} is empty.", cure='Write the case as {"findings": {"name": "value"}}.')
    return document


def read_case_file(path: Path) -> object:
    """Return the parsed document of the case file at `path`. No more than the size limit is read.

    Args:
        path: A JSON or YAML file, which may be compressed with gzip.

    Raises:
        CaseError: If the file is unreadable, empty or malformed.
        LimitError: If the file exceeds its size limit.
    """
    try:
        with path.open("rb") as stream:
            content = stream.read(MAX_BUNDLE_BYTES + 1)
    except OSError as error:
        raise CaseError(f"Cannot read {path}: {error.strerror}.") from None
    return parse_case(content, path.name)

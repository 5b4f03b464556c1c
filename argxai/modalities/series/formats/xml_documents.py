"""Parse an untrusted XML file, and pass it to the reader of its dialect."""

import json
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from argxai.modalities.series.formats.aecg import read_aecg
from argxai.modalities.series.formats.channels import convert_decoding_errors
from argxai.modalities.series.formats.muse import read_muse
from argxai.modalities.series.formats.philips import read_philips
from argxai.modalities.series.signal_format import RawSignal
from argxai.schema.errors import CaseError, LimitError

MAX_XML_DEPTH = 100
MAX_XML_ELEMENT_COUNT = 200_000
_READERS_BY_ROOT_TAG = {
    "RestingECG": ("GE MUSE XML", read_muse),
    "restingecgdata": ("Philips XML", read_philips),
    "AnnotatedECG": ("HL7 aECG", read_aecg),
}


def read_xml_signal(name: str, content: bytes) -> RawSignal:
    """Return the rhythm strip of a GE MUSE, Philips or HL7 aECG document.

    Args:
        name: Identifies the recording in error messages.
        content: The bytes of the file.

    Raises:
        CaseError: If the document is malformed, declares entities or has another dialect.
        LimitError: If it exceeds a limit.
    """
    root = _parse_xml(name, content)
    if root.tag not in _READERS_BY_ROOT_TAG:
        raise CaseError(
            f"{name} is XML, but its root element is none of {', '.join(_READERS_BY_ROOT_TAG)}.",
            field="file",
            cure="Export the ECG as GE MUSE XML, Philips XML, HL7 aECG, DICOM or EDF.",
        )
    format_name, read_dialect = _READERS_BY_ROOT_TAG[root.tag]
    with convert_decoding_errors(name, format_name):
        return read_dialect(name, root)


def _parse_xml(name: str, content: bytes) -> Element:
    """Return the root element, with the namespace prefixes removed from all tags. Expat loads no external DTD.

    Raises:
        CaseError: If the document is malformed, or declares entities or attribute defaults.
        LimitError: If it exceeds `MAX_XML_DEPTH` or `MAX_XML_ELEMENT_COUNT`.
    """
    builder, parser = TreeBuilder(), expat.ParserCreate()
    depth = element_count = 0

    def start_element(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth, element_count
        depth, element_count = depth + 1, element_count + 1
        if depth > MAX_XML_DEPTH or element_count > MAX_XML_ELEMENT_COUNT:
            raise LimitError(
                f"{name} has more than {MAX_XML_DEPTH} levels or {MAX_XML_ELEMENT_COUNT} XML elements.", field="file"
            )
        builder.start(tag.rpartition(":")[2], attributes)

    def end_element(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag.rpartition(":")[2])

    def reject_declaration(*_: object) -> NoReturn:
        raise CaseError(
            f"{name} declares XML entities or attribute defaults, which are not allowed.",
            field="file",
            cure="Remove the declarations from its DOCTYPE.",
        )

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start_element, end_element
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.AttlistDeclHandler = reject_declaration
    try:
        # Every field that is read is ASCII, so the declared encoding, which editors leave stale, is not needed.
        parser.Parse(content.decode(json.detect_encoding(content), errors="replace").strip("\0\t\r\n "), True)
    except expat.ExpatError as error:
        raise CaseError(
            f"{name} is not well-formed XML: {expat.ErrorString(error.code)} on line {error.lineno}.",
            field="file",
            cure="Export the ECG again.",
        ) from None
    return builder.close()

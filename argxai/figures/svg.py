"""Build and serialize the SVG of the figures that are drawn without matplotlib."""

import re
from xml.etree.ElementTree import Element, SubElement, tostring

_INVALID_XML_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def add_element(parent: Element, tag: str, text: str | None = None, **attributes: object) -> Element:
    """Return a new child element.

    Args:
        parent: The element to append to.
        tag: The SVG tag.
        text: The text content.
        **attributes: Attribute values. Underscores in names become hyphens, and floats get one decimal place.
    """
    values = {name: f"{value:.1f}" if isinstance(value, float) else str(value) for name, value in attributes.items()}
    element = SubElement(parent, tag, {name.replace("_", "-"): value for name, value in values.items()})
    element.text = text
    return element


def serialize_svg(svg: Element) -> str:
    """Return well-formed XML, with markup in texts escaped and characters that XML forbids removed.

    Args:
        svg: The root element.
    """
    return _INVALID_XML_CHARACTERS.sub("", tostring(svg, "unicode")) + "\n"

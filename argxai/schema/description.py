"""Pack metadata for clients, localized to one language."""

from typing import Literal

from pydantic import Field, JsonValue

from argxai.schema.base import Schema
from argxai.schema.spec import Thresholds


class Summary(Schema):
    """A pack's id, version, title, mode and input type."""

    id: str
    version: str
    title: str
    mode: Literal["exclusive", "multilabel"]
    input: str


class HypothesisDescription(Schema):
    """A hypothesis id with its localized name."""

    id: str
    name: str
    subtypes: list[HypothesisDescription] = Field(default=[], exclude_if=lambda subtypes: not subtypes)


class FindingDescription(Schema):
    """A finding's localized names and accepted values, for building an input form."""

    id: str
    name: str
    definition: str | None
    group: str | None
    states: list[str]  # empty for a number
    labels: dict[str, str]
    mutable: bool
    numeric: bool  # a number may be given
    unit: str | None
    limits: tuple[float | None, float | None]
    in_model: bool  # otherwise only rules read it
    measured: bool = False  # the pack measures it in the recording, unless the caller gives it


class MetadataFieldDescription(Schema):
    """A form field that is sent beside the files, such as the sampling rate."""

    name: str
    label: str
    type: Literal["string", "number", "integer", "boolean", "array"]  # an array is sent as a repeated field
    choices: list[str]  # empty unless the field has a fixed set of values


class ModalityDescription(Schema):
    """The pack's kind of input, for building an upload form."""

    has_recordings: bool  # otherwise a case consists of findings alone
    media_types: dict[str, str]  # by file suffix
    file_help: str  # the accepted formats, localized; empty without recordings
    is_audible: bool
    metadata_fields: list[MetadataFieldDescription]


class Example(Schema):
    """An example case of the pack: its findings, or its recording files."""

    id: str
    title: str
    findings: dict[str, JsonValue]
    files: list[str] = []  # of a recording


class CardDescription(Schema):
    """The localized model card."""

    intended_use: str
    limits: list[str]
    credit: list[str]
    accuracy: float | None
    evaluated_on: int | None
    measured: str | None
    metrics: dict[str, JsonValue]


class Description(Summary):
    """A pack's hypotheses, findings, styles, examples and model card."""

    hypotheses: list[HypothesisDescription]
    findings: list[FindingDescription]
    groups: dict[str, str]
    links: list[str] = Field(description="The packs whose cases can be attached to this one's.")
    forbidden: list[dict[str, str]]
    thresholds: Thresholds
    styles: dict[str, str]
    languages: list[str]
    modality: ModalityDescription
    figure: bool
    examples: list[Example]
    card: CardDescription

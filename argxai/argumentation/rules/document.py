"""The schema of `rules.yaml`, and line-number lookup for its entries."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal

import yaml
from pydantic import BeforeValidator, ConfigDict, Field, StringConstraints

from argxai.schema.base import FORMAT_VERSION, Schema
from argxai.schema.explanation import Severity

EntryPath = Sequence[str | int]


def _coerce_to_localized(value: Any) -> Any:
    return {"en": value} if isinstance(value, str) else value


def _coerce_to_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


RuleIdentifier = Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$")]
NonEmptyText = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
LocalizedText = Annotated[dict[str, NonEmptyText], BeforeValidator(_coerce_to_localized), Field(min_length=1)]
TextList = Annotated[list[NonEmptyText], BeforeValidator(_coerce_to_list)]


class _RulesEntry(Schema):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class ScoreItem(_RulesEntry):
    """One item of a score: the points added if its condition is true."""

    condition: NonEmptyText = Field(alias="if")
    points: float = Field(ge=-1e6, le=1e6)


class ClaimEntry(_RulesEntry):
    """The text of a claim and, optionally, of its negation."""

    says: LocalizedText
    denial: LocalizedText | None = None


class AlertEntry(_RulesEntry):
    """An alert's severity, its recommended action and its optional patient and statement texts."""

    severity: Severity
    action: LocalizedText
    patient: LocalizedText | None = None
    says: LocalizedText | None = None
    group: RuleIdentifier | None = None  # raised alerts of one group merge into one
    other_cause: bool = False  # it signals a cause outside the pack's hypotheses
    admits: TextList = Field(default_factory=list)  # hypotheses that this emergency does not set aside


class RuleEntry(_RulesEntry):
    """One rule: its conditions, conclusion, exceptions, priorities, citation and texts."""

    id: RuleIdentifier
    conditions: TextList = Field(alias="if", min_length=1)
    then: NonEmptyText
    strict: bool = False
    unless: TextList = Field(default_factory=list)
    overrides: TextList = Field(default_factory=list)
    source: NonEmptyText
    says: LocalizedText
    patient: LocalizedText | None = None


class RulesDocument(_RulesEntry):
    """The top level of `rules.yaml`."""

    format: Literal[1] = FORMAT_VERSION
    terms: dict[RuleIdentifier, NonEmptyText] = Field(default_factory=dict)
    scores: dict[RuleIdentifier, Annotated[list[ScoreItem], Field(min_length=1)]] = Field(default_factory=dict)
    claims: dict[RuleIdentifier, ClaimEntry] = Field(default_factory=dict)
    alerts: dict[RuleIdentifier, AlertEntry] = Field(default_factory=dict)
    rules: list[RuleEntry]  # required, so that an emptied file cannot drop a pack's alerts unnoticed


def find_line(content: bytes, location: EntryPath) -> int:
    """Return the 1-based line of the entry at `location`, or of its nearest existing ancestor.

    Args:
        content: The YAML source.
        location: Mapping keys and sequence indices, from the root.
    """
    node, line = yaml.compose(content, yaml.CSafeLoader), 0
    for key in location:
        for name, start_node, child in _iter_children(node):
            if name == str(key):
                node, line = child, start_node.start_mark.line
                break
        else:
            break
    return line + 1


def find_parse_error_line(content: bytes, repeated_key: str | None) -> int:
    """Return the 1-based line of a YAML syntax error, custom tag or duplicate key; 1 if there is none.

    Args:
        content: The YAML source.
        repeated_key: The key that the parser reported as duplicate, if any.
    """
    try:
        nodes = [yaml.compose(content, yaml.CSafeLoader)]
    except yaml.MarkedYAMLError as error:
        return error.problem_mark.line + 1 if error.problem_mark else 1
    except yaml.reader.ReaderError as error:
        return content.count(b"\n", 0, error.position) + 1
    visited_ids = set()
    for node in nodes:
        if id(node) not in visited_ids:  # Aliases can form cycles.
            visited_ids.add(id(node))
            if node and node.tag.startswith("!"):  # `!sweating` is a tag to YAML, not a negation
                return int(node.start_mark.line) + 1
            children = list(_iter_children(node))
            if duplicate_nodes := [start_node for name, start_node, _ in children if name == repeated_key][1:]:
                return int(duplicate_nodes[0].start_mark.line) + 1
            nodes += [child for _, _, child in children]
    return 1


def _iter_children(node: yaml.Node | None) -> Iterator[tuple[str, yaml.Node, yaml.Node]]:
    """Yield each child's key or index, its first node and its value node."""
    if isinstance(node, yaml.MappingNode):
        yield from ((str(key.value), key, value) for key, value in node.value)
    elif isinstance(node, yaml.SequenceNode):
        yield from ((str(index), item, item) for index, item in enumerate(node.value))

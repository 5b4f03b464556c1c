"""Annotations that constrain the options of explainers and models. The validation context is the `PackSpec`."""

from collections.abc import Collection
from typing import Annotated

from pydantic import AfterValidator, Field, ValidationInfo
from pydantic_core import PydanticCustomError

from argxai.schema.errors import suggest_name


def _validate_id(name: str, known_ids: Collection[str], kind: str) -> str:
    if name not in known_ids:
        error_context = {"name": name[:100], "kind": kind, "hint": suggest_name(name, known_ids)}
        raise PydanticCustomError("unknown_id", "'{name}' is not a {kind} of the pack", error_context)
    return name


def _validate_hypothesis_id(name: str, info: ValidationInfo) -> str:
    return _validate_id(name, info.context.hypothesis_ids, "hypothesis") if info.context else name


def _validate_finding_id(name: str, info: ValidationInfo) -> str:
    return _validate_id(name, info.context.finding_by_id, "finding") if info.context else name


HypothesisId = Annotated[str, AfterValidator(_validate_hypothesis_id)]
FindingId = Annotated[str, AfterValidator(_validate_finding_id)]
Probability = Annotated[float, Field(ge=0, le=1)]

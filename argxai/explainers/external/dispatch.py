"""Dispatch an external explanation to the reader for its tool, without importing any tool."""

from collections.abc import Mapping
from typing import Any

from pydantic import JsonValue
from pydantic_core import to_jsonable_python

from argxai.explainers.base import ExplainerContext
from argxai.explainers.external import alibi, lime, shap
from argxai.explainers.external.feature_mapping import ExternalFeatureMapper, to_builtin
from argxai.io.documents import parse_json
from argxai.schema.errors import CaseError
from argxai.schema.evidence import Evidence

_READER_BY_TOOL = {"lime": lime.read_evidence, "shap": shap.read_evidence, "alibi": alibi.read_evidence}
_SERIALIZER_BY_TOOL = {
    "lime": lime.serialize_explanation,
    "shap": shap.serialize_explanation,
    "alibi": alibi.serialize_explanation,
}


def read_external_explanation(context: ExplainerContext, explanation: object) -> list[Evidence]:
    """Return the evidence in a lime, SHAP or Alibi explanation.

    A claim that the model does not confirm has a failed check, with the cause in `details["fault"]`.

    Args:
        context: The pack specification, model, case and prediction to explain.
        explanation: The tool's result object, a mapping, or that mapping as JSON.

    Raises:
        CaseError: If `explanation` cannot be parsed.
    """
    try:
        tool, document = _parse_explanation(explanation)
        evidence = _READER_BY_TOOL[tool](ExternalFeatureMapper(context), document)
    except CaseError as error:
        raise CaseError(f"Outside explanation: {error.message}", field="outside", cure=error.cure) from None
    return [evidence_item.model_copy(update={"origin": tool}) for evidence_item in evidence]


def serialize_external_explanation(explanation: object) -> JsonValue:
    """Return the JSON form of a valid external explanation, from which it can be read again.

    Args:
        explanation: The tool's result object, a mapping, or that mapping as JSON.
    """
    tool, document = _parse_explanation(explanation)
    document = alibi.remove_unread_fields(document) if tool == "alibi" else document
    json_form: JsonValue = to_jsonable_python({"tool": tool, **document}, inf_nan_mode="null", fallback=to_builtin)
    return json_form


def _parse_explanation(explanation: object) -> tuple[str, dict[str, Any]]:
    """Return the tool's name, and the other fields.

    Raises:
        CaseError: If `explanation` comes from no supported tool.
    """
    if isinstance(explanation, str | bytes):
        explanation = parse_json(explanation, "The outside explanation")
    elif (package := type(explanation).__module__.partition(".")[0]) in _SERIALIZER_BY_TOOL:
        explanation = _SERIALIZER_BY_TOOL[package](explanation)
    if isinstance(explanation, Mapping):
        tool = str(explanation.get("tool", "alibi" if "meta" in explanation else "")).lower()
        if tool in _READER_BY_TOOL:
            return tool, {key: value for key, value in explanation.items() if key != "tool"}
    hint = 'Give an explanation from lime, SHAP or Alibi, Alibi\'s JSON, or a map with "tool": "lime" or "shap".'
    raise CaseError(f"The {type(explanation).__name__} value contains no explanation from a supported tool.", cure=hint)

"""Convert evidence that was computed among one hypothesis's subtypes to evidence on the whole case."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from argxai.explainers.base import ExplainerContext
from argxai.models.base import encode_rows
from argxai.models.subtypes import ModelView
from argxai.schema.base import Value, round_for_output
from argxai.schema.evidence import Counterfactual, Doubt, Evidence, Exclusion, OpenQuestion

UNSUPPORTED_SUBTYPE_CODE = "unsupported_subtype"


def convert_subtype_evidence(
    evidence: Iterable[Evidence],
    context: ExplainerContext,
    parent: str,
    classes: ModelView,
    case_doubt_codes: Collection[str],
) -> Iterator[Evidence]:
    """Yield the evidence with its `parent` set and absolute probabilities, and its doubts merged into one.

    Args:
        evidence: The explainers' output for `context`. Its items are changed in place.
        context: Its model gives the probabilities of the subtypes, conditional on their parent.
        parent: The id of the hypothesis whose subtypes they are.
        classes: The model of all classes, which gives the absolute probabilities.
        case_doubt_codes: The codes of the doubts about the whole case, which are not repeated.
    """

    def predict_subtype(subtype: str, changes: Mapping[str, Value]) -> float:
        row = encode_rows(classes.model.columns, [{**context.case.findings, **changes}])
        return round_for_output(classes.model.predict_rows(row)[0, classes.spec.hypothesis_ids.index(subtype)])

    is_doubted = False
    for item in evidence:
        match item:
            case Doubt():
                is_doubted |= item.code not in case_doubt_codes
                continue
            case Counterfactual(changes=dict(changes)):
                item.probability = predict_subtype(item.hypothesis, changes)
                _set_check_value(item, "validity", item.probability)
            case Exclusion():
                item.probability = predict_subtype(item.hypothesis, {})
                _set_check_value(item, "unlikely", item.probability)
                revived_probability = predict_subtype(item.hypothesis, item.revived_by) if item.revived_by else None
                _set_check_value(item, "revival", revived_probability)
            case OpenQuestion(answer=answer) if answer is not None:
                item.probability = predict_subtype(item.hypothesis, {item.unknown: answer})
        item.parent = parent
        yield item
    if is_doubted:
        yield Doubt(code=UNSUPPORTED_SUBTYPE_CODE, hypothesis=context.top, parent=parent)


def _set_check_value(evidence_item: Evidence, question_id: str, value: float | None) -> None:
    if question_id in evidence_item.checks:
        evidence_item.checks[question_id] = evidence_item.checks[question_id]._replace(value=value)

"""The `why` move: the evidence for and against one hypothesis."""

from copy import replace

from pydantic import Field

from argxai.argumentation.from_evidence import is_citable
from argxai.dialogue.challenges import ChallengeEvaluator
from argxai.dialogue.links import route_hypothesis
from argxai.dialogue.responses import prepend_to_explanation
from argxai.options import ExplainOptions
from argxai.packs.loading import PackComponents
from argxai.pipeline import build_explanation, find_hypothesis
from argxai.protocols import DialogueMove
from argxai.schema.base import Schema
from argxai.schema.case import Case
from argxai.schema.dialogue import WhyResponse
from argxai.schema.evidence import Attribution, OpenQuestion
from argxai.schema.links import LINK_SEPARATOR


class WhyParameters(Schema):
    """The parameters of the `why` move."""

    hypothesis: str | None = Field(
        default=None, max_length=200, description="The hypothesis to examine. By default `target`, or the leading one."
    )


def build_why_response(
    components: PackComponents, case: Case, options: ExplainOptions, request: WhyParameters
) -> WhyResponse:
    """Return the supporting, opposing and missing evidence for the target, or else the top, hypothesis.

    Args:
        components: The loaded pack's spec, model, rules and verbalizer.
        case: The validated case.
        options: The challenges so far, and the style, language and audience of the text.
        request: Supplies the hypothesis.
    """
    requested_name = request.hypothesis or options.target
    route = route_hypothesis(components, case, requested_name) if requested_name else None
    examined_components = components.get_linked(route.link) if route else components
    if request.hypothesis:
        find_hypothesis(examined_components, route.name if route else request.hypothesis, "hypothesis")
    options = replace(options, target=requested_name)
    evaluation = ChallengeEvaluator(components, case, options, targets_leader=True).evaluate()
    case_graph = (evaluation.case_graph.links[route.link].evaluation if route else evaluation).case_graph
    hypothesis = case_graph.target or case_graph.leading_hypothesis
    explanation = build_explanation(components, evaluation, replace(options, style="why"))
    evidence = [
        evidence_item
        for evidence_item in (explanation.linked[route.link] if route else explanation).evidence
        if evidence_item.hypothesis == hypothesis and not evidence_item.withdrawn
        if is_citable(evidence_item, examined_components.spec)
    ]
    attributions = [
        evidence_item
        for evidence_item in evidence
        if isinstance(evidence_item, Attribution) and not (evidence_item.against or evidence_item.origin)
    ]
    attributions.sort(key=lambda attribution: (-abs(attribution.weight), attribution.id))
    return WhyResponse(
        hypothesis=route.link + LINK_SEPARATOR + hypothesis if route else hypothesis,
        evidence_for=[attribution for attribution in attributions if attribution.weight > 0],
        evidence_against=[attribution for attribution in attributions if attribution.weight < 0],
        missing=[
            evidence_item
            for evidence_item in evidence
            if isinstance(evidence_item, OpenQuestion) and evidence_item.answer is not None
        ],
        **prepend_to_explanation(explanation),
    )


MOVE = DialogueMove(
    name="why",
    summary="Why this hypothesis, or why not: the evidence for, against and missing.",
    request_type=WhyParameters,
    response_type=WhyResponse,
    respond=build_why_response,
    positional_field="hypothesis",
    examples={"Why not epilepsy?": {"hypothesis": "epilepsy"}},
)

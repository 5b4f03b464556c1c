"""The `positions` move: enumerate the extensions of a case's argument graph."""

from pydantic import Field

from argxai.argumentation.extensions import Semantics, find_extensions
from argxai.argumentation.ids import MODEL_ARGUMENT_ID
from argxai.dialogue.challenges import ChallengeEvaluator
from argxai.dialogue.responses import build_response_fields
from argxai.options import ExplainOptions
from argxai.packs.loading import PackComponents
from argxai.protocols import DialogueMove
from argxai.schema.base import Schema
from argxai.schema.case import Case
from argxai.schema.dialogue import Positions

MAX_POSITIONS = 100


class PositionsParameters(Schema):
    """The parameters of the `positions` move."""

    semantics: Semantics = Field(default="preferred", description="The argumentation semantics.")


def find_positions(
    components: PackComponents, case: Case, options: ExplainOptions, request: PositionsParameters
) -> Positions:
    """Return up to `MAX_POSITIONS` extensions, and the diagnoses that each accepts.

    Args:
        components: The loaded pack's spec, model, rules and verbalizer.
        case: The validated case.
        options: The challenges so far, and the style, language and audience of the text.
        request: Supplies the semantics.
    """
    evaluation = ChallengeEvaluator(components, case, options).evaluate()
    semantics = request.semantics
    graph_builder = evaluation.graph_builder
    arguments = list(graph_builder.arguments.values())
    enumeration = find_extensions(*graph_builder.to_indexed_graph(), semantics, MAX_POSITIONS)
    claims = [
        [graph_builder.statements[arguments[index].conclusion] for index in extension] for extension in enumeration.sets
    ]
    diagnoses = [
        {str(claim.hypothesis) for claim in conclusions if claim.form == "diagnosis"} for conclusions in claims
    ]
    parent_by_subtype = components.spec.parent_by_subtype
    hypotheses = [sorted(names - parent_by_subtype.keys()) for names in diagnoses]
    subtypes = [min(names & parent_by_subtype.keys(), default=None) for names in diagnoses]
    render_context = components.verbalizer.create_render_context(evaluation, options)
    unique_positions = sorted(
        {(subtype,) if subtype else tuple(names) for names, subtype in zip(hypotheses, subtypes, strict=True)},
        key=lambda hypothesis_ids: (not hypothesis_ids, hypothesis_ids),
    )
    text = render_context.render_template(
        "dialogue/positions",
        positions=[
            [render_context.hypotheses[hypothesis_id] for hypothesis_id in hypothesis_ids]
            for hypothesis_ids in unique_positions
        ],
    )
    return Positions(
        semantics=semantics,
        extensions=[[arguments[index].id for index in extension] for extension in enumeration.sets],
        hypotheses=hypotheses,
        subtypes=subtypes,
        truncated=enumeration.truncated,
        **build_response_fields(components, render_context, text, MODEL_ARGUMENT_ID),
    )


MOVE = DialogueMove(
    name="positions",
    summary="The coherent positions on a case. An undecided case has several.",
    request_type=PositionsParameters,
    response_type=Positions,
    respond=find_positions,
    cost="thread",
    examples={"Preferred extensions": {"semantics": "preferred"}},
)

"""Evidence on unknown findings: the most informative one, and those that could favour a target."""

from collections.abc import Iterator

from argxai.explainers.base import ExplainerContext
from argxai.explainers.information_gain import compute_answer_posteriors, find_favouring_answers, rank_questions
from argxai.models.base import RowModel
from argxai.protocols import Explainer
from argxai.schema.evidence import Check, Evidence, OpenQuestion

MAX_UNKNOWN_FINDINGS = 3


def collect_evidence(context: ExplainerContext) -> Iterator[Evidence]:
    """Yield the most informative open question if the case is unsettled, and those that could favour the target.

    Args:
        context: The pack specification, model, case and prediction to explain.
    """
    if not context.settled:
        for question in rank_questions(context.get_or_compute(compute_answer_posteriors), limit=1):
            if question.bits >= context.spec.thresholds.min_information:
                yield OpenQuestion(hypothesis=context.top, unknown=question.finding, information=question.bits)
    if context.target:
        for answer in find_favouring_answers(
            context.get_or_compute(compute_answer_posteriors), context.target, MAX_UNKNOWN_FINDINGS
        ):
            # An argument from ignorance fails its check here, because the finding was not examined.
            yield OpenQuestion(
                hypothesis=context.target,
                unknown=answer.finding,
                answer=answer.value,
                probability=answer.probabilities[context.target],
                scheme="ignorance",
                checks={"looked_for": Check(False)},
            )


EXPLAINER = Explainer(collect_evidence, requires=RowModel, evidence_kinds=())

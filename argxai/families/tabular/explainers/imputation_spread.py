"""Report the marginalized findings of a case whose probability varies much over their imputations."""

from collections.abc import Iterator

import numpy as np

from argxai.explainers.base import ExplainerContext
from argxai.explainers.information_gain import compute_answer_posteriors, rank_questions
from argxai.families.tabular.model import TabularModel
from argxai.protocols import Explainer
from argxai.schema.base import round_for_output
from argxai.schema.evidence import OpenQuestion
from argxai.schema.option_types import Probability

_QUANTILES = (0.1, 0.9)
_MAX_FINDING_COUNT = 3
_MIN_RELATIVE_INFORMATION = 0.25  # of the most informative finding


def collect_evidence(context: ExplainerContext, min_spread: Probability = 0.3) -> Iterator[OpenQuestion]:
    """Yield the most informative marginalized findings, if the top hypothesis's probability depends much on them.

    A pack with a decision threshold reports the findings that could cross it instead.

    Args:
        context: The pack specification, model, case and prediction to explain.
        min_spread: The minimum difference between the 90th and the 10th percentile over the imputations.
    """
    model, spec = context.needs(TabularModel), context.spec
    if spec.cutoffs or np.isnan(context.row).all() or len(completed_rows := model.complete_row(context.row)) == 1:
        return
    low, high = np.quantile(model.predict_rows(completed_rows)[:, spec.hypothesis_ids.index(context.top)], _QUANTILES)
    if high - low < min_spread:
        return
    questions = [
        question
        for question in rank_questions(context.get_or_compute(compute_answer_posteriors))
        if spec.finding_by_id[question.finding].missing == "marginalize"
    ]
    for question in questions[:_MAX_FINDING_COUNT]:
        if question.bits >= _MIN_RELATIVE_INFORMATION * questions[0].bits:
            yield OpenQuestion(
                hypothesis=context.top,
                unknown=question.finding,
                information=question.bits,
                spread=(round_for_output(low), round_for_output(high)),
            )


EXPLAINER = Explainer(collect_evidence, requires=TabularModel, evidence_kinds=())

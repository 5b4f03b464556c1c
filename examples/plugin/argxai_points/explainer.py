"""An example explainer: it yields evidence, from which argxai builds the arguments and the text."""

from collections.abc import Iterator

from argxai.explainers.base import ExplainerContext
from argxai.schema.evidence import Attribution, Check
from argxai_points.model import PointsModel


def explain(context: ExplainerContext) -> Iterator[Attribution]:
    """Yield the weight of each known finding for each hypothesis in focus."""
    model = context.needs(PointsModel)
    for hypothesis in context.focus:
        sign = 1 if hypothesis == context.spec.hypothesis_ids[1] else -1
        for finding, value in context.case.findings.items():
            # In log odds, relative to the finding being unknown.
            weight = sign * (model.compute_points(context.case, finding) - model.points[finding] / 2)
            is_strong = abs(weight) >= context.spec.thresholds.min_weight
            yield Attribution(
                hypothesis=hypothesis,
                finding=finding,
                value=value,
                weight=weight,
                checks={"strength": Check(is_strong, weight)},  # answers a critical question of the scheme
            )

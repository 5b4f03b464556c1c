"""The probability of each hypothesis before any finding is known."""

import numpy as np

from argxai.explainers.base import ExplainerContext
from argxai.explainers.weights import compute_evidence_weights
from argxai.schema.base import round_for_output


def get_base_rates(context: ExplainerContext) -> dict[str, float]:
    """Return the model's prior by hypothesis id, or an empty mapping if no explainer has computed weights of evidence.

    Args:
        context: The context that the explainers have run on.
    """
    if compute_evidence_weights not in context.cache:
        return {}
    priors = 0.5 + np.tanh(context.get_or_compute(compute_evidence_weights).prior_log_odds / 2) / 2
    return dict(zip(context.spec.hypothesis_ids, map(round_for_output, priors.tolist()), strict=True))

"""The checks that apply to every attribution method that samples."""

from collections.abc import Sequence

import numpy as np

from argxai.models.base import Floats
from argxai.schema.base import round_for_output
from argxai.schema.evidence import Check


def check_sampled_weights(weights: Floats, exact_weights: Sequence[float]) -> list[tuple[float, dict[str, Check]]]:
    """Return each finding's mean weight, with its `stability` and `agreement` checks.

    Args:
        weights: The weights of each run, shape (seed_count, finding_count).
        exact_weights: The weight of evidence of each finding.
    """
    mean_weights = weights.mean(axis=0)
    sign_agreements = (np.sign(weights) == np.sign(mean_weights)).mean(axis=0)
    return [
        (
            round_for_output(mean_weight),
            {
                "stability": Check(sign_agreement == 1, round_for_output(sign_agreement)),
                "agreement": Check(mean_weight * exact_weight > 0, exact_weight),
            },
        )
        for mean_weight, sign_agreement, exact_weight in zip(
            mean_weights.tolist(), sign_agreements.tolist(), exact_weights, strict=True
        )
    ]

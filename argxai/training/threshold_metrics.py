"""The performance of a risk at its decision threshold, and its calibration."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binomtest

from argxai.models.base import Floats
from argxai.schema.base import DECIMAL_PLACES

_MAX_CALIBRATION_GROUPS = 10
_MIN_GROUP_SIZE = 10


def compute_threshold_metrics(true_mask: NDArray[np.bool_], risks: Floats, threshold: float) -> dict[str, Any]:
    """Return the metrics of flagging each risk from `threshold`, to four decimal places; None for an undefined one.

    Net benefit is that of Vickers and Elkin (2006): true positives minus false positives times the odds of the
    threshold, per case. Flagging nobody has a net benefit of zero.

    Args:
        true_mask: Whether each case has the outcome, shape (case_count,).
        risks: Its predicted probability, shape (case_count,).
        threshold: The decision threshold, strictly between 0 and 1.
    """
    flagged_mask, odds = risks.round(DECIMAL_PLACES) >= threshold, threshold / (1 - threshold)
    benefits = np.where(true_mask, 1, -odds)
    return {
        "threshold": threshold,
        "flagged": int(flagged_mask.sum()),
        "sensitivity": _compute_mean(flagged_mask[true_mask]),
        "specificity": _compute_mean(~flagged_mask[~true_mask]),
        "ppv": _compute_mean(true_mask[flagged_mask]),
        "npv": _compute_mean(~true_mask[~flagged_mask]),
        "net_benefit": _compute_mean(benefits * flagged_mask),
        "net_benefit_flagging_all": _compute_mean(benefits),
    }


def compute_calibration_curve(true_mask: NDArray[np.bool_], risks: Floats) -> list[dict[str, float]]:
    """Return the mean risk and the observed frequency, with its 95% Wilson interval, in up to ten quantile groups.

    Args:
        true_mask: Whether each case has the outcome, shape (case_count,).
        risks: Its predicted probability, shape (case_count,). Equal risks share a group.
    """
    group_count = min(max(len(risks) // _MIN_GROUP_SIZE, 1), _MAX_CALIBRATION_GROUPS)
    group_indices = np.searchsorted(np.quantile(risks, np.arange(1, group_count) / group_count), risks)
    curve = []
    for group_index in np.unique(group_indices):
        group_mask = group_indices == group_index
        case_count, outcome_count = int(group_mask.sum()), int(true_mask[group_mask].sum())
        lower_bound, upper_bound = binomtest(outcome_count, case_count).proportion_ci(method="wilson")
        means = {
            "stated": risks[group_mask].mean(),
            "observed": outcome_count / case_count,
            "lower": lower_bound,
            "upper": upper_bound,
        }
        curve.append({"cases": case_count, **{name: round(float(value), 4) for name, value in means.items()}})
    return curve


def _compute_mean(values: NDArray[Any]) -> float | None:
    return round(float(values.mean()), 4) + 0.0 if len(values) else None

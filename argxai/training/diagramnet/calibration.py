"""Fit the weights of stages 6 and 7, and the minimum lead of a verdict, on held-out recordings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from argxai.families.diagramnet.analysis import (
    DiagramNetWeights,
    MurmurAnalysis,
    ShapeEvaluation,
    analyze_evaluation,
    combine_log_probabilities,
    compute_shape_log_probabilities,
)
from argxai.families.diagramnet.shapes import Doubles

CANDIDATE_LEADS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
MAX_VERDICT_ERROR_RATE = 0.07  # among accepted verdicts; below the documented 10%, as there are few sources


@dataclass(frozen=True)
class CalibrationExample:
    """The shape fits of one held-out recording, with its candidate labels and its sample weight."""

    evaluation: ShapeEvaluation
    true_labels: frozenset[str]  # a prediction of any of these is correct
    weight: float = 1.0


def decide_verdict(analysis: MurmurAnalysis, min_lead: float) -> str | None:
    """Compute the verdict that the argument graph accepts for an adult.

    Args:
        analysis: The model's output for one recording.
        min_lead: The minimum difference between the two highest probabilities.

    Returns:
        The top hypothesis, or None if there is a doubt or its lead is below `min_lead`.
    """
    return (
        None
        if analysis.unreadable_code or analysis.doubt_code or analysis.compute_lead() < min_lead
        else analysis.top_hypothesis
    )


def fit_weights(examples: Sequence[CalibrationExample]) -> DiagramNetWeights:
    """Return the weights of stage 6 and then stage 7, each fitted by regularized maximum likelihood.

    Args:
        examples: At least one held-out recording, all with the same hypotheses.
    """
    hypotheses = list(examples[0].evaluation.shapes)
    lack_of_fit = np.array([example.evaluation.lack_of_fit for example in examples])
    initial_log_probabilities = np.log([example.evaluation.initial_probabilities for example in examples])
    label_mask = np.array([[hypothesis in example.true_labels for hypothesis in hypotheses] for example in examples])
    sample_weights = np.array([example.weight for example in examples])

    def fit_parameters(
        compute_log_probabilities: Callable[[Doubles], Doubles], initial_parameters: list[float]
    ) -> Doubles:
        """Return the maximum-likelihood parameters, with an L2 penalty towards `initial_parameters`.

        The first two parameters are constrained to be non-negative.
        """

        def compute_loss(parameters: Doubles) -> float:
            likelihood = (np.exp(compute_log_probabilities(parameters)) * label_mask).sum(axis=1)
            return float(
                np.average(-np.log(likelihood + 1e-9), weights=sample_weights)
                + 0.01 * ((parameters - initial_parameters) ** 2).sum()
            )

        bounds = [(0, None)] * 2 + [(None, None)] * (len(initial_parameters) - 2)
        return np.asarray(minimize(compute_loss, initial_parameters, method="L-BFGS-B", bounds=bounds).x.round(4))

    def compute_shape_stage(parameters: Doubles) -> Doubles:
        return compute_shape_log_probabilities(lack_of_fit, parameters[2:], parameters[0], parameters[1])

    shape_parameters = fit_parameters(compute_shape_stage, [1.0, 1.0] + [0.0] * len(hypotheses))
    combination_parameters = fit_parameters(
        lambda parameters: combine_log_probabilities(
            initial_log_probabilities, compute_shape_stage(shape_parameters), parameters[0], parameters[1]
        ),
        [0.5, 0.5],
    )
    bias = dict(zip(hypotheses, shape_parameters[2:].tolist(), strict=True))
    return DiagramNetWeights(
        error=shape_parameters[0],
        phase=shape_parameters[1],
        bias=bias,
        initial=combination_parameters[0],
        evaluated=combination_parameters[1],
    )


def select_min_lead(examples: Sequence[CalibrationExample], weights: DiagramNetWeights) -> float:
    """Select the smallest lead at which the error rate of accepted verdicts is at most `MAX_VERDICT_ERROR_RATE`.

    Args:
        examples: Held-out recordings, whose sample weights apply to the error rate.
        weights: The parameters of stages 6 and 7.

    Returns:
        One of `CANDIDATE_LEADS`; the largest if none meets the limit.
    """
    analyzed_examples = [(example, analyze_evaluation(example.evaluation, weights)) for example in examples]
    for lead in CANDIDATE_LEADS:
        accepted_verdicts = [
            (example, verdict) for example, analysis in analyzed_examples if (verdict := decide_verdict(analysis, lead))
        ]
        error_weight = sum(
            example.weight for example, verdict in accepted_verdicts if verdict not in example.true_labels
        )
        if error_weight <= MAX_VERDICT_ERROR_RATE * sum(example.weight for example, _ in accepted_verdicts):
            return lead
    return CANDIDATE_LEADS[-1]

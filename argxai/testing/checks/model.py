"""Checks of the model's output, and of the prediction that reports it."""

from collections.abc import Iterator, Sequence

import numpy as np

from argxai.families.tabular.model import TabularModel
from argxai.models.base import Floats, RowModel, encode_rows
from argxai.models.outcome import OutcomeModel
from argxai.testing.assertions import Assertion, register_case_check, register_run_check
from argxai.testing.cases import change_findings
from argxai.testing.trial import TOLERANCE, Trial

_MIN_INFLUENTIAL_FINDINGS = 3
_ESTIMATOR_TOLERANCE = 1e-6


@register_case_check(9, "model")
def check_prediction(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that the model outputs probabilities, and that the prediction reports them unchanged.

    Args:
        trial: The explained case.
    """
    if isinstance(trial.pack.model, OutcomeModel):
        return
    probabilities, expected_shape = trial.probabilities, (len(trial.spec.hypotheses),)
    yield Assertion(
        probabilities.shape == expected_shape,
        f"A row of predict must have shape {expected_shape}, got {probabilities.shape}.",
    )
    is_in_range = (np.abs(probabilities - 0.5) <= 0.5 + TOLERANCE).all()
    yield Assertion(is_in_range, f"Probabilities must be in [0, 1], got {probabilities}.")
    if trial.spec.mode == "exclusive":
        yield Assertion(
            abs(probabilities.sum() - 1) < 10 * TOLERANCE, f"Probabilities must sum to 1, got {probabilities}."
        )
    prediction = trial.evaluation.case_graph.prediction
    outputs = {"The prediction": [prediction.probability(hypothesis) for hypothesis in trial.spec.hypothesis_ids]}
    if isinstance(model := trial.pack.model, RowModel):
        outputs["predict_rows"] = model.predict_rows(encode_rows(model.columns, [trial.case.findings]))[0].tolist()
    for source, output in outputs.items():
        is_equal = np.allclose(output, probabilities, rtol=0, atol=TOLERANCE)
        yield Assertion(is_equal, f"{source} gives {output}, but predict gives {probabilities}.")
    is_most_probable = probabilities[trial.get_index(str(prediction.top))] >= probabilities.max() - TOLERANCE
    yield Assertion(is_most_probable, f"top is '{prediction.top}', but predict gives {probabilities}.")


@register_case_check(9, "model")
def check_original_model(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that a wrapped model's prediction is its estimator's, unless a finding is marginalized.

    The estimator receives the caller's own table row, if the case is one, so that errors of the encoding show.

    Args:
        trial: The explained case.
    """
    model = trial.pack.model
    if not isinstance(model, TabularModel):
        return
    rows = encode_rows(model.columns, [trial.case.findings])
    if (np.isnan(rows) & model.marginalized_mask).any():
        return
    outputs: dict[str, Floats | None] = {"the encoded case": np.ravel(model.classifier(rows))}
    if predict_original := getattr(trial.pack, "predict_original", None):  # only a pack from `wrap` has it
        outputs["the caller's row"] = predict_original(trial.original_input)
    prediction = trial.evaluation.case_graph.prediction
    reported = np.array([prediction.probability(hypothesis) for hypothesis in trial.spec.hypothesis_ids])
    for source, output in outputs.items():
        if output is not None:  # a single output is the probability of the last class
            yield Assertion(
                np.allclose(reported[-len(output) :], output, rtol=0, atol=_ESTIMATOR_TOLERANCE),
                f"The prediction is {reported}, but the estimator gives {output} for {source}.",
            )


@register_run_check(8, "model")
def check_batch_independence(trials: Sequence[Trial]) -> Iterator[Assertion]:
    """Yield assertions that the model's output for a case does not depend on the other cases of a batch.

    Args:
        trials: All explained cases.
    """
    batch_output = trials[0].predict_cases([trial.case for trial in reversed(trials)])
    for trial, probabilities in zip(reversed(trials), batch_output, strict=True):
        yield Assertion(
            np.allclose(probabilities, trial.probabilities, rtol=0, atol=TOLERANCE),
            f"predict gives {trial.probabilities} for {trial.name} alone, but {probabilities} in a batch.",
        )


@register_run_check(1, "model")
def check_unknown_differs_from_absent(trials: Sequence[Trial]) -> Iterator[Assertion]:
    """Yield assertions that the model distinguishes an unknown finding from an absent one.

    Marginalizing a very rare finding can equal its absence, so one distinguished finding suffices.

    Args:
        trials: All explained cases.
    """
    if isinstance(trials[0].pack.model, OutcomeModel):
        return
    is_distinguished: dict[str, bool] = {}
    for trial in trials:
        for name in trial.model_findings:
            states = trial.spec.finding_by_id[name].states
            absent_state = next((state for state in states if state.casefold() in ("absent", "no", "false")), None)
            if absent_state is None or trial.case.findings[name] == absent_state:
                continue
            if trial.spec.finding_by_id[name].missing == "model":  # the model's own imputer may equate the two
                continue
            [absent_output] = trial.predict_candidates([change_findings(trial.case, {name: absent_state})])
            if absent_output.any() and not np.allclose(absent_output, trial.probabilities, rtol=0, atol=TOLERANCE):
                is_equal = np.allclose(absent_output, trial.leave_one_out_probabilities[name], rtol=0, atol=1e-12)
                is_distinguished[name] = is_distinguished.get(name, False) or not is_equal
    if any(is_distinguished.values()) or len(is_distinguished) >= _MIN_INFLUENTIAL_FINDINGS:
        yield Assertion(
            any(is_distinguished.values()),
            f"predict gives the same output for unknown and for absent, for each of {sorted(is_distinguished)}.",
        )

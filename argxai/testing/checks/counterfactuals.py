"""Checks of counterfactuals: validity on the model, constraints, and claims of minimality."""

from collections.abc import Iterator, Mapping
from itertools import chain, combinations, islice, product

from argxai.explainers.constraints import create_margin_function
from argxai.models.base import Floats
from argxai.schema.base import Value
from argxai.schema.evidence import Counterfactual, NoCounterfactual
from argxai.schema.standards import compute_predicted_mask
from argxai.testing.assertions import Assertion, register_case_check
from argxai.testing.cases import change_findings
from argxai.testing.trial import TOLERANCE, Trial

_MAX_ENUMERATED_CHANGES = 300  # for each claim of minimality


def _compute_margin(trial: Trial, probabilities: Floats, hypothesis: str) -> float:
    """Return a number that is positive if `hypothesis` leads or, for a label, if it has changed sides."""
    spec, index = trial.spec, trial.get_index(hypothesis)
    removes_label = spec.mode == "multilabel" and compute_predicted_mask(spec, trial.probabilities[None])[0, index]
    return float(create_margin_function(spec, hypothesis, bool(removes_label))(probabilities[None])[0])


def _is_forbidden(trial: Trial, changes: Mapping[str, Value]) -> bool:
    changed_findings = {**trial.case.findings, **changes}
    return any(
        combination.items() <= changed_findings.items() and combination.keys() & changes.keys()
        for combination in trial.spec.forbidden
    )


def _iter_changes(trial: Trial, change_count: int) -> Iterator[dict[str, Value]]:
    """Yield every way to change `change_count` of the known, mutable, categorical findings."""
    alternatives = [
        [(name, state) for state in finding.states if state != trial.case.findings[name]]
        for name in trial.model_findings
        if (finding := trial.spec.finding_by_id[name]).mutable and finding.states
    ]
    for selected_alternatives in combinations(alternatives, change_count):
        yield from map(dict, product(*selected_alternatives))


@register_case_check(3, "evidence")
def check_counterfactual_is_reported(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that an explainer reports a counterfactual, or its absence, for a case of findings.

    Args:
        trial: The explained case.
    """
    for call in trial.calls:
        if call.declares_kind("counterfactual") and trial.model_findings:
            hypothesis = call.context.rivals[0] if trial.spec.mode == "exclusive" else call.context.top
            results = [*call.filter_evidence(Counterfactual), *call.filter_evidence(NoCounterfactual)]
            yield Assertion(
                any(result.hypothesis == hypothesis for result in results),
                f"Explainer '{call.name}' yields neither a Counterfactual nor a NoCounterfactual for '{hypothesis}'.",
            )


@register_case_check(3, "evidence")
def check_counterfactual_validity(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that the changes are allowed and have the stated effect. A signal needs `rebuild_case`.

    Args:
        trial: The explained case.
    """
    for call, counterfactual in trial.iter_evidence(Counterfactual):
        if isinstance(changes := counterfactual.changes, dict):
            for name, value in changes.items():
                yield Assertion(trial.spec.finding_by_id[name].mutable, f"'{name}' is not mutable.", counterfactual)
                yield Assertion(value != trial.case.findings.get(name), f"'{name}' is unchanged.", counterfactual)
            yield Assertion(
                not _is_forbidden(trial, changes), "The changes make a forbidden combination.", counterfactual
            )
        changed_case = (
            change_findings(trial.case, changes) if isinstance(changes, dict) else call.rebuild_case(counterfactual)
        )
        if changed_case is None:
            continue
        if trial.evaluation.case_graph.prediction.outcome:
            continue  # `check_contributions` verifies the value and its band
        probabilities = trial.predict_case(changed_case)
        probability = probabilities[trial.get_index(counterfactual.hypothesis)]
        yield Assertion(
            _compute_margin(trial, probabilities, counterfactual.hypothesis) > 0,
            f"The changes do not reverse the prediction: the model gives {probabilities}.",
            counterfactual,
        )
        is_equal = abs((counterfactual.probability or 0) - probability) <= TOLERANCE
        yield Assertion(is_equal, f"probability must be the model's, {probability:.6g}.", counterfactual)


@register_case_check(3, "evidence")
def check_counterfactual_proofs(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that an enumeration of the smallest changes refutes no claim of `minimal` or `proved`.

    Args:
        trial: The explained case.
    """
    claims: list[tuple[Counterfactual | NoCounterfactual, int]] = [
        (item, len(item.changes) - 1) for _, item in trial.iter_evidence(Counterfactual) if item.minimal
    ]
    claims += [(item, len(trial.model_findings)) for _, item in trial.iter_evidence(NoCounterfactual) if item.proved]
    for item, max_change_count in claims:
        all_changes = chain.from_iterable(_iter_changes(trial, count) for count in range(1, max_change_count + 1))
        candidates = [
            changes for changes in islice(all_changes, _MAX_ENUMERATED_CHANGES) if not _is_forbidden(trial, changes)
        ]
        outputs = trial.predict_candidates([change_findings(trial.case, changes) for changes in candidates])
        for changes, probabilities in zip(candidates, outputs, strict=True):
            if probabilities.any():  # otherwise the changed case is impossible
                margin = _compute_margin(trial, probabilities, item.hypothesis)
                yield Assertion(margin <= TOLERANCE, f"The proof is wrong: {changes} reverses the prediction.", item)

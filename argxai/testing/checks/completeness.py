"""Checks that each explainer yields evidence at all, and the same evidence every time."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import replace

from argxai.schema.errors import CaseError
from argxai.testing.assertions import Assertion, register_case_check, register_run_check
from argxai.testing.cases import build_degenerate_cases
from argxai.testing.trial import Trial, record_explainer_calls


@register_run_check(7, "evidence")
def check_evidence_is_yielded(trials: Sequence[Trial]) -> Iterator[Assertion]:
    """Yield assertions that for some case each explainer yields its `evidence_kinds`, or anything if it has none.

    Args:
        trials: All explained cases.
    """
    for name, configured in trials[0].pack.explainers.items():
        kinds = {item.kind for trial in trials for call in trial.calls if call.name == name for item in call.evidence}
        if "no_counterfactual" in kinds:
            kinds.add("counterfactual")
        suffix = f"for any of {len(trials)} cases. If that is correct, pass a case for which it does in `cases`."
        if configured.explainer.evidence_kinds is None:
            yield Assertion(kinds, f"Explainer '{name}' yields no evidence {suffix}")
        for kind in configured.explainer.evidence_kinds or ():
            if kind not in ("doubt", "exclusion"):  # ordinary cases need have neither, and both have their own check
                yield Assertion(kind in kinds, f"Explainer '{name}' yields no {kind} {suffix}")


@register_run_check(5, "evidence")
def check_degenerate_input_is_doubted(trials: Sequence[Trial]) -> Iterator[Assertion]:
    """Yield assertions that an explainer that declares doubts raises one for some case or degenerate variant.

    Args:
        trials: All explained cases.
    """
    names = [call.name for call in trials[0].calls if call.declares_kind("doubt")]
    if not names:
        return
    calls = [call for trial in trials for call in trial.calls]
    for case in build_degenerate_cases(trials[0].case):
        with suppress(CaseError):  # the model may reject such input
            calls += record_explainer_calls(trials[0].pack, case)[1]
    for name in names:
        has_doubt = any(item.kind == "doubt" for call in calls if call.name == name for item in call.evidence)
        yield Assertion(has_doubt, f"Explainer '{name}' yields no doubt, even for empty, constant or extreme input.")


@register_case_check(8, "evidence")
def check_evidence_is_reproducible(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that the evidence is the same after all other cases have been explained.

    Args:
        trial: The explained case.
    """
    _, repeated_calls = record_explainer_calls(trial.pack, replace(trial.case))
    for call, repeated_call in zip(trial.calls, repeated_calls, strict=True):
        if call.evidence or repeated_call.evidence:
            yield Assertion(
                call.evidence == repeated_call.evidence, f"Explainer '{call.name}' yields other evidence when repeated."
            )

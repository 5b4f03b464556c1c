"""Run the registered checks on a pack, on its model alone, or on one explainer."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from importlib import import_module
from typing import Any, get_args

from argxai.pack import CaseLike, Pack
from argxai.packs.explainers import configure_explainer
from argxai.protocols import Explainer
from argxai.schema.errors import OptionError
from argxai.schema.evidence import Evidence
from argxai.testing.assertions import CHECKS, CheckScope, ConformanceCheck
from argxai.testing.cases import collect_cases
from argxai.testing.report import PROMISE_TITLES, CheckResult, ConformanceError, ConformanceReport
from argxai.testing.training_data import TrainingData
from argxai.testing.trial import Trial

DEFAULT_SAMPLE_COUNT = 12

# Importing a module registers its checks.
for _module_name in (
    "model",
    "outcomes",
    "links",
    "reasons",
    "subtypes",
    "counterfactuals",
    "decision",
    "completeness",
    "text",
    "safety",
    "privacy",
):
    import_module(f"argxai.testing.checks.{_module_name}")


def check_pack(
    pack: Pack,
    cases: Iterable[CaseLike] = (),
    *,
    sample_count: int = DEFAULT_SAMPLE_COUNT,
    seed: int = 0,
    training_data: Any = None,
) -> ConformanceReport:
    """Check that a pack's model, evidence and text keep every promise.

    Args:
        pack: The pack to check.
        cases: Cases to check besides the pack's examples, in any form that `Pack.read` accepts.
        sample_count: The number of random cases to add. A pack that reads recordings gets none.
        seed: The random seed of those cases.
        training_data: The patients that the pack was made from, with their id columns: a DataFrame or a table's path.
            Promise 13 is checked only if it is given.

    Returns:
        How many assertions each check verified.

    Raises:
        ConformanceError: At the first violated promise.
        OptionError: If there is no case to check.
    """
    identifying_values = None if training_data is None else TrainingData.from_table(pack, training_data)
    return _run_checks(pack, cases, sample_count, seed, get_args(CheckScope), identifying_values)


def check_model(
    pack: Pack, cases: Iterable[CaseLike] = (), *, sample_count: int = DEFAULT_SAMPLE_COUNT, seed: int = 0
) -> ConformanceReport:
    """Check a pack's model, without any explainer or template.

    Args:
        pack: Supplies the model, its specification and its examples.
        cases: Cases to check besides the pack's examples.
        sample_count: The number of random cases to add. A pack that reads recordings gets none.
        seed: The random seed of those cases.

    Returns:
        How many assertions each check verified.

    Raises:
        ConformanceError: At the first violated promise.
        OptionError: If there is no case to check.
    """
    return _run_checks(pack.replace_explainers({}), cases, sample_count, seed, ["model"])


def check_explainer(
    explainer: Explainer | Callable[..., Iterable[Evidence]],
    pack: Pack,
    cases: Iterable[CaseLike] = (),
    *,
    options: Mapping[str, Any] | None = None,
    sample_count: int = DEFAULT_SAMPLE_COUNT,
    seed: int = 0,
) -> ConformanceReport:
    """Check the evidence of one explainer, which need not be installed, in place of a pack's own explainers.

    Args:
        explainer: The explainer, or its `collect_evidence` function.
        pack: Supplies the model, its specification and its examples.
        cases: Cases to check besides the pack's examples.
        options: The explainer's options, as `pack.yaml` would give them.
        sample_count: The number of random cases to add. A pack that reads recordings gets none.
        seed: The random seed of those cases.

    Returns:
        How many assertions each check verified.

    Raises:
        ConformanceError: At the first violated promise.
        OptionError: If an option is invalid, or there is no case to check.
    """
    if not isinstance(explainer, Explainer):
        explainer = Explainer(explainer)
    name = getattr(explainer.collect_evidence, "__name__", "explainer")
    configured_explainer = configure_explainer(pack.spec, explainer, "options", options or {}, OptionError)
    return _run_checks(pack.replace_explainers({name: configured_explainer}), cases, sample_count, seed, ["evidence"])


def _run_checks(
    pack: Pack,
    extra_cases: Iterable[CaseLike],
    sample_count: int,
    seed: int,
    scopes: Collection[CheckScope],
    training_data: TrainingData | None = None,
) -> ConformanceReport:
    extra_cases = list(extra_cases)
    cases = collect_cases(pack, extra_cases, sample_count, seed)
    if not cases:
        raise OptionError(
            f"Pack '{pack.spec.id}' has no examples or samples, so cases must not be empty.", field="cases"
        )
    trials = [Trial(pack, case, name, index, training_data) for index, (name, case) in enumerate(cases.items())]
    for name in pack.spec.links if "text" in scopes else ():
        if linked_cases := [case.linked[name] for case in cases.values() if name in case.linked]:
            _run_checks(pack.get_linked(name), linked_cases, 0, seed, scopes)
    original_inputs = {f"cases[{index}]": case for index, case in enumerate(extra_cases)}
    for trial in trials:
        trial.original_input = original_inputs.get(trial.name)
    # The other checks use the model as their oracle, so its own checks run first.
    checks = sorted((check for check in CHECKS if check.scope in scopes), key=lambda check: check.scope != "model")
    results = sorted((_run_check(check, trials) for check in checks), key=lambda result: result.promise)
    return ConformanceReport(pack.spec.id, tuple(cases), {result.name: result for result in results})


def _run_check(check: ConformanceCheck, trials: Sequence[Trial]) -> CheckResult:
    assertion_count = 0
    for trial, assertion in check.collect_assertions(trials):
        assertion_count += 1
        if assertion.is_true:
            continue
        case_name = trial.name if trial else None
        evidence_id = assertion.evidence.id if assertion.evidence else None
        lines = [f"Promise {check.promise} ({PROMISE_TITLES[check.promise]}) fails {check.name}: {assertion.message}"]
        if trial:
            lines.append(f"Case: {case_name}, with findings {trial.case.findings}")
        if assertion.evidence:
            lines.append(
                f"Evidence: {assertion.evidence.model_dump_json(exclude={'details'}, exclude_none=True):.1000}"
            )
        raise ConformanceError("\n".join(lines), check.promise, check.name, case_name, evidence_id)
    return CheckResult(check.name, check.promise, assertion_count)

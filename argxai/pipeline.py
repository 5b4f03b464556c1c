"""The explanation pipeline: case -> model -> evidence -> argument graph -> labels -> sentences."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, cast

from argxai.argumentation.danger import add_danger_arguments, add_unsupported_rule_arguments
from argxai.argumentation.evaluation import CaseEvaluation, CaseGraph, LinkedEvaluation
from argxai.argumentation.from_evidence import add_evidence_arguments, add_report_arguments
from argxai.argumentation.graph_builder import GraphBuilder
from argxai.argumentation.ids import format_evidence_id, format_repeated_id
from argxai.argumentation.issues import Issue, find_issues, rank_hypotheses
from argxai.argumentation.measurements import select_measurements, select_reported_findings, withholds_all_verdicts
from argxai.argumentation.outcome_arguments import add_rule_based_summaries
from argxai.argumentation.precaution import add_precaution_arguments
from argxai.argumentation.summaries import add_summary_arguments
from argxai.argumentation.withholding import find_invalid_hypotheses, remove_invalid_evidence, withhold_estimates
from argxai.explainers.base import ExplainerContext, implements_protocol
from argxai.explainers.base_rates import get_base_rates
from argxai.explainers.subtypes import convert_subtype_evidence
from argxai.explainers.support import check_support
from argxai.explainers.threshold_crossing import find_decisive_unknowns
from argxai.io.names import NormalizedNameIndex
from argxai.models.analysis import AnalyzingModel
from argxai.models.base import IntervalModel, Model
from argxai.models.measurement import MEASURED_ORIGIN, MeasuringModel, collect_overrides, merge_derived_findings
from argxai.models.outcome import HorizonModel, OutcomeModel
from argxai.options import ExplainOptions, StimulusOptions
from argxai.packs.explainers import override_options
from argxai.packs.loading import PackComponents
from argxai.packs.request_record import record_request
from argxai.schema.base import SOFTWARE_VERSION, round_for_output
from argxai.schema.case import Case
from argxai.schema.errors import OptionError, suggest_name
from argxai.schema.evidence import Doubt, Evidence
from argxai.schema.explanation import BaseEstimate, Estimate, Explanation, PackVersion, Prediction, Reliability
from argxai.schema.request import Software
from argxai.schema.spec import PackSpec
from argxai.verbalization.linked import explain_links, join_graphs

MAX_RIVALS = 3
MAX_FOCUS_HYPOTHESES = 5


@dataclass(frozen=True)
class ModelRun:
    """The model's prediction for one case, with the cache that the explainers of the same call start from."""

    prediction: Prediction
    cache: dict[object, Any]


def predict_cases(components: PackComponents, cases: Sequence[Case]) -> list[Prediction]:
    """Return one prediction per case, with its hypotheses in descending order of probability.

    Args:
        components: The loaded pack's spec, model, rules and verbalizer.
        cases: Validated cases, which are passed to the model as one batch.
    """
    if isinstance(model := components.model, OutcomeModel):
        return [
            Prediction(mode="exclusive", top=model.select_top_band(outcome), hypotheses=[], outcome=outcome)
            for outcome in map(model.compute_outcome, cases)
        ]
    probability_rows = components.model.predict(cases).tolist() if cases else []
    return [_build_prediction(components, case, row) for case, row in zip(cases, probability_rows, strict=True)]


def run_model(components: PackComponents, case: Case) -> ModelRun:
    """Return the prediction for one case, and keep an `AnalyzingModel`'s analysis for the explainers.

    Args:
        components: The loaded pack's spec, model, rules and verbalizer.
        case: The validated case.
    """
    if not implements_protocol(components.model, AnalyzingModel):
        return ModelRun(predict_cases(components, [case])[0], {})
    model = cast(AnalyzingModel[object], components.model)
    analysis = model.analyze_case(case)
    prediction = _build_prediction(components, case, model.get_probabilities(analysis).tolist())
    return ModelRun(prediction, {AnalyzingModel: analysis})


def _add_measured_findings(components: PackComponents, case: Case, model_run: ModelRun) -> Case:
    measured_ids = [finding.id for finding in components.spec.findings if finding.measured]
    if not measured_ids:
        return case
    model = cast(MeasuringModel[object], components.model)
    values = model.measure_findings(model_run.cache[AnalyzingModel], collect_overrides(case))
    pack_values = {name: values.get(name) for name in measured_ids}
    return merge_derived_findings(components.spec, case, pack_values, MEASURED_ORIGIN)


def _build_prediction(components: PackComponents, case: Case, probabilities: Sequence[float]) -> Prediction:
    spec, model = components.spec, components.model
    estimates = _build_estimates(Estimate, spec, model, case, probabilities)
    if components.subtype_models:
        class_spec, class_model = components.subtype_models.classes
        class_estimates = _build_estimates(
            BaseEstimate, class_spec, class_model, case, class_model.predict([case])[0].tolist()
        )
        for estimate in estimates:
            subtypes = [item for item in class_estimates if spec.parent_by_subtype.get(item.id) == estimate.id]
            if subtypes:  # the likeliest takes the rounding error, so that they sum to their parent
                remainder = estimate.probability - sum(subtype.probability for subtype in subtypes[1:])
                subtypes[0].probability, estimate.subtypes = round_for_output(max(remainder, 0)), subtypes
    horizons = (
        cast(HorizonModel, model).predict_horizon_risks(case) if implements_protocol(model, HorizonModel) else None
    )
    return Prediction(mode=spec.mode, top=estimates[0].id, hypotheses=estimates, horizons=horizons)


def _build_estimates[EstimateT: BaseEstimate](
    estimate_type: type[EstimateT], spec: PackSpec, model: Model, case: Case, probabilities: Sequence[float]
) -> list[EstimateT]:
    """Return the estimates of `spec.hypotheses` with their intervals, in descending order of probability."""
    bounds = cast(IntervalModel, model).intervals(case) if implements_protocol(model, IntervalModel) else None
    intervals = (
        [None] * len(probabilities)
        if bounds is None
        else [(round_for_output(lower), round_for_output(upper)) for lower, upper in bounds.tolist()]
    )
    estimates = (
        estimate_type(id=hypothesis, probability=round_for_output(probability), interval=interval)
        for hypothesis, probability, interval in zip(spec.hypothesis_ids, probabilities, intervals, strict=True)
    )
    return sorted(estimates, key=lambda estimate: (-estimate.probability, estimate.id))


def build_case_graph(
    components: PackComponents,
    case: Case,
    options: ExplainOptions,
    model_run: ModelRun | None = None,
    links: Mapping[str, LinkedEvaluation] | None = None,
) -> CaseGraph:
    """Run the model, explainers and rules on a case, and build its argument graph.

    Args:
        components: The loaded pack's spec, model, rules and verbalizer.
        case: The validated case.
        options: Supplies the target, the attribution method, explainer options and external explanations.
        model_run: The result of `run_model` for `case`, if the caller has it already.
        links: The evaluations of the linked cases, by link name. `case` must already hold what they supply.

    Returns:
        The prediction, the evidence and the unlabelled graph.

    Raises:
        OptionError: If `options` names an unknown hypothesis, explainer or option.
    """
    model_run = model_run or run_model(components, case)
    case = _add_measured_findings(components, case, model_run)
    prediction = model_run.prediction
    probabilities = rank_hypotheses(components.spec, prediction.get_support())
    issues = find_issues(components.spec, probabilities)
    target = None if options.target is None else find_hypothesis(components, options.target, "target")
    target_hypothesis = target and components.spec.parent_by_subtype.get(target, target)
    context = _create_context(
        components.spec, components.model, case, probabilities, issues, target_hypothesis, options
    )
    context.cache.update(model_run.cache)
    evidence = [*_run_explainers(components, context, options), *_read_external_explanations(context, options)]
    if invalid_ids := find_invalid_hypotheses(components.spec, evidence):
        evidence = remove_invalid_evidence(evidence, invalid_ids)
    subtype_issues, subtype_evidence = _explain_subtypes(components, context, evidence, target, options)
    evidence = _assign_evidence_ids([*evidence, *subtype_evidence])

    graph_builder = GraphBuilder(case.findings, origins=case.origins)
    if not withholds_all_verdicts(evidence):
        graph_builder.add_observations(name for name in components.spec.measurements if name in case.findings)
    add_report_arguments(graph_builder, case, components.spec)
    add_evidence_arguments(graph_builder, evidence, components.spec, components.schemes)
    if components.rules:
        rule_facts = {} if prediction.outcome and not context.settled else probabilities  # no open band is the top one
        rule_facts = rule_facts | {subtype.id: subtype.probability for subtype in prediction.list_subtypes()}
        rule_facts = {name: probability for name, probability in rule_facts.items() if name not in invalid_ids}
        components.rules.apply_to_graph(graph_builder, case, rule_facts)
        add_precaution_arguments(graph_builder, components.rules, case, rule_facts)
    all_issues = [*issues, *subtype_issues]
    if isinstance(components.model, OutcomeModel) and components.model.is_rule_based:
        add_rule_based_summaries(graph_builder, issues, components.spec)
    else:
        add_summary_arguments(graph_builder, all_issues, components.spec)
    evidence += add_unsupported_rule_arguments(graph_builder, all_issues, components.spec)
    has_linked_emergency = any(link.evaluation.has_emergency for link in (links or {}).values())
    evidence += add_danger_arguments(graph_builder, all_issues, components.spec, prediction, has_linked_emergency)
    withhold_estimates(graph_builder, all_issues)
    return CaseGraph(
        case,
        prediction,
        issues,
        context.focus,
        context.rivals,
        target,
        evidence,
        graph_builder,
        get_base_rates(context),
        find_decisive_unknowns(context),
        subtype_issues,
        links or {},
    )


def build_explanation(components: PackComponents, evaluation: CaseEvaluation, options: ExplainOptions) -> Explanation:
    """Return the explanation for an evaluation, which can be reused for any style and language.

    Args:
        components: The loaded pack's spec, model, rules and verbalizer.
        evaluation: The case's evidence and labelled argument graph.
        options: Style, language and audience of the text.
    """
    case_graph, card = evaluation.case_graph, components.spec.card
    has_interval = case_graph.prediction.has_interval
    reliability = Reliability(
        basis="interval" if has_interval else "measured" if card.is_measured else "none",
        observed=len(case_graph.case.findings),
        unknown=len(components.spec.findings) - len(case_graph.case.findings),
        accuracy=components.spec.get_accuracy(case_graph.case.findings),
        evaluated_on=card.evaluated_on,
    )
    render_context = components.verbalizer.create_render_context(evaluation, options)
    verbalization = components.verbalizer.render_style(render_context)
    graph = components.verbalizer.render_graph(render_context)
    linked = {name: explanation for name, (_, explanation) in explain_links(render_context).items()}
    request = None
    if (caller_input := case_graph.caller_input) and not isinstance(options, StimulusOptions):
        request = record_request(caller_input.case, caller_input.options, options, caller_input.changes)
    return Explanation(
        pack=PackVersion(id=components.spec.id, version=components.version),
        findings=select_reported_findings(case_graph, components.spec),
        measurements=select_measurements(case_graph, components.spec),
        record=case_graph.case.record,
        prediction=verbalization.prediction,
        set_aside=[name for name in components.spec.hypothesis_by_id if name in render_context.omitted_hypotheses],
        verdict=verbalization.verdicts[0],
        verdicts=verbalization.verdicts if components.spec.mode == "multilabel" else None,
        decision=verbalization.decision,
        alerts=verbalization.alerts,
        notices=verbalization.notices,
        evidence=case_graph.evidence,
        graph=join_graphs(graph, evaluation, linked) if linked else graph,
        linked=linked,
        request=request,
        software=Software(version=SOFTWARE_VERSION) if request else None,
        sentences=verbalization.sentences,
        text=" ".join(sentence.text for sentence in verbalization.sentences),
        reliability=reliability,
        wording=verbalization.wording,
    )


def predict_valid_probabilities(components: PackComponents, cases: Sequence[Case]) -> list[Prediction]:
    """Return one prediction per case, without the probabilities that the explanation of a recording withholds.

    Args:
        components: The loaded pack's spec, model, rules and verbalizer.
        cases: Validated cases.
    """
    if not components.modality.has_recordings:
        return predict_cases(components, cases)
    doubting_components, options, predictions = copy(components), ExplainOptions(), []
    doubting_components.explainers = {
        name: configured
        for name, configured in components.explainers.items()
        if configured.explainer.evidence_kinds is None or "doubt" in configured.explainer.evidence_kinds
    }
    for case in cases:
        case_graph = build_case_graph(doubting_components, case, options)
        if find_invalid_hypotheses(components.spec, case_graph.evidence):
            render_context = components.verbalizer.create_render_context(CaseEvaluation(case_graph), options)
            predictions.append(components.verbalizer.add_safety_sentences(render_context, []).prediction)
        else:
            predictions.append(case_graph.prediction)
    return predictions


def find_hypothesis(components: PackComponents, name: str, field: str) -> str:
    """Return the hypothesis or subtype id that matches `name` after normalization.

    Args:
        components: The loaded pack's spec, model, rules and verbalizer.
        name: The hypothesis as the caller spelled it.
        field: The request field to report in the error.

    Raises:
        OptionError: If no hypothesis matches.
    """
    if hypothesis_id := NormalizedNameIndex(
        (candidate_id, candidate_id) for candidate_id in components.spec.hypothesis_by_id
    ).get(name):
        return hypothesis_id
    hint = suggest_name(name, components.spec.hypothesis_by_id)
    raise OptionError(f"Pack '{components.spec.id}' has no hypothesis '{name}'.", field=field, cure=hint)


def _explain_subtypes(
    components: PackComponents,
    case_context: ExplainerContext,
    case_evidence: Sequence[Evidence],
    target: str | None,
    options: ExplainOptions,
) -> tuple[list[Issue], list[Evidence]]:
    """Return an issue for each hypothesis in focus that has subtypes, and the evidence among its subtypes."""
    issues: list[Issue] = []
    evidence: list[Evidence] = []
    if (models := components.subtype_models) is None:
        return issues, evidence
    case, doubt_codes = case_context.case, {item.code for item in case_evidence if isinstance(item, Doubt)}
    for parent in case_context.focus:
        if parent not in models.by_parent:
            continue
        spec, model = models.by_parent[parent]
        subtype_probabilities = map(round_for_output, model.predict_rows(case_context.row[None])[0].tolist())
        probabilities = dict(
            sorted(zip(spec.hypothesis_ids, subtype_probabilities, strict=True), key=lambda item: (-item[1], item[0]))
        )
        issue = find_issues(spec, probabilities)[0]._replace(parent=parent)
        context = _create_context(
            spec, model, case, probabilities, [issue], target if target in probabilities else None, options
        )
        issues.append(issue)
        evidence += convert_subtype_evidence(
            _run_explainers(components, context, options), context, parent, models.classes, doubt_codes
        )
    return issues, evidence


def _create_context(
    spec: PackSpec,
    model: Model,
    case: Case,
    probabilities: dict[str, float],
    issues: Sequence[Issue],
    target: str | None,
    options: ExplainOptions,
) -> ExplainerContext:
    """Return the context for explainers. `probabilities` is in the order of `rank_hypotheses`."""
    top_hypothesis, *other_hypotheses = probabilities
    requested_hypotheses = [target] if target else []
    undefeated_hypotheses = [position.hypothesis for issue in issues for position in issue.contenders if position.holds]
    decided_hypotheses = list(spec.risk_ids)
    decided_labels = decided_hypotheses if spec.mode == "multilabel" else []
    focus_hypotheses = dict.fromkeys(
        [top_hypothesis, *undefeated_hypotheses[:MAX_FOCUS_HYPOTHESES], *decided_labels, *requested_hypotheses]
    )
    rivals = dict.fromkeys(
        rival
        for rival in (*other_hypotheses[:MAX_RIVALS], *decided_hypotheses, *requested_hypotheses)
        if rival != top_hypothesis
    )
    is_settled = all(len(issue.contenders) == 1 for issue in issues)
    return ExplainerContext(
        spec,
        model,
        case,
        probabilities,
        tuple(focus_hypotheses),
        tuple(rivals),
        target,
        options.method,
        is_settled,
    )


def _run_explainers(
    components: PackComponents, context: ExplainerContext, options: ExplainOptions
) -> Iterable[Evidence]:
    if options.method not in (None, "woe") and components.modality.has_recordings:
        raise OptionError(f"Method '{options.method}' needs findings, and this pack reads recordings.", field="method")
    if options.method not in (None, "woe") and isinstance(components.model, OutcomeModel):
        raise OptionError(f"Method '{options.method}' needs probabilities, and this pack gives none.", field="method")
    explainers = [
        configured
        for configured in override_options(components.spec, components.explainers, options.options).values()
        # A hypothesis's prototype is already that of its likeliest subtype.
        if context.spec is components.spec or configured.explainer.evidence_kinds != ("prototype",)
    ]
    evidence = [evidence_item for explainer in explainers for evidence_item in explainer.collect_evidence(context)]
    return [*evidence, *check_support(context, evidence)]


def _read_external_explanations(context: ExplainerContext, options: ExplainOptions) -> Iterable[Evidence]:
    if options.outside:
        from argxai.explainers.external.dispatch import read_external_explanation

        for external_explanation in options.outside:
            yield from read_external_explanation(context, external_explanation)


def _assign_evidence_ids(evidence: Iterable[Evidence]) -> list[Evidence]:
    """Return the evidence with ids derived from content, so that they are stable when a finding is withdrawn."""
    evidence_items, id_counts = list(evidence), Counter[str]()
    for evidence_item in evidence_items:
        base_id = format_evidence_id(
            evidence_item.kind, evidence_item.origin, evidence_item.hypothesis, *evidence_item.key
        )
        id_counts[base_id] += 1
        evidence_item.id = format_repeated_id(base_id, id_counts[base_id])
    return evidence_items

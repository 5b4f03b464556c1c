"""Explain rows in a worker, and reduce each explanation to the values that the cohort report aggregates."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from argxai.argumentation.evaluation import CaseEvaluation
from argxai.argumentation.issues import Position
from argxai.argumentation.summaries import are_contradictory
from argxai.batch.rows import ExplainKeywords, RowChunk, RowRequest
from argxai.explainers.base import implements_protocol
from argxai.explainers.case_weights import find_withheld_hypotheses, list_evidence_weights
from argxai.explainers.weights import compute_evidence_weights
from argxai.modalities.findings.table_cases import RowFailure
from argxai.models.base import RowModel, encode_rows
from argxai.models.outcome import OutcomeModel
from argxai.options import parse_options
from argxai.pack import Pack
from argxai.schema.base import Value
from argxai.schema.cohort import CaseVerdict, CohortCase, ConflictResolution, RecurringArgumentKind
from argxai.schema.errors import ArgxaiError
from argxai.schema.evidence import Attribution, Contribution, Counterfactual
from argxai.schema.explanation import Explanation
from argxai.schema.spec import PackSpec
from argxai.schema.standards import compute_predicted_mask

type RowWeights = dict[str | None, dict[tuple[str, ...], float]]  # by hypothesis (None: contributions) and finding ids


class RowAnnotations(NamedTuple):
    """A row's true hypotheses, or None if it is unlabelled, and the index of its subgroup."""

    true_hypotheses: list[str] | None
    subgroup_index: int | None


class ArgumentKey(NamedTuple):
    """Identifies the same argument across cases. The fields are those of `RecurringArgument`."""

    kind: RecurringArgumentKind
    hypothesis: str | None = None
    stance: Literal["favours", "opposes"] | None = None
    findings: tuple[str, ...] = ()
    state: str | None = None
    is_numeric: bool = False
    rule: str | None = None


class ArgumentOccurrence(NamedTuple):
    """The case-specific values of an argument."""

    weight: float | None = None
    number: float | None = None
    text: str = ""


class ConflictKey(NamedTuple):
    """Identifies the same conflict between a rule and the model across cases."""

    rule: str
    rule_position: Position
    model_position: Position
    resolution: ConflictResolution


@dataclass(frozen=True)
class RowSummary:
    """The part of one row's explanation that the report needs."""

    case: CohortCase
    subgroup_index: int | None
    findings: dict[str, Value]
    decisions: dict[str, bool]  # the model's decision on each hypothesis that the explanation does not withhold
    weights: RowWeights
    arguments: dict[ArgumentKey, ArgumentOccurrence]
    conflicts: dict[ConflictKey, str]  # with the rule's text
    undecided_reasons: dict[str, str]  # texts by code


def select_reported_hypotheses(spec: PackSpec) -> tuple[str, ...]:
    """Return the hypotheses that get weights and metrics. Of two exclusive ones, only the positive one does.

    Args:
        spec: Without a `decision`, the second of two hypotheses is positive, as in scikit-learn.
    """
    if spec.mode == "exclusive" and len(spec.hypotheses) == 2:
        return (spec.decision.positive if spec.decision else spec.hypothesis_ids[1],)
    return spec.hypothesis_ids


def summarize_chunk(pack: Pack, chunk: RowChunk, explain_options: ExplainKeywords) -> list[RowSummary | RowFailure]:
    """Return the summary or the error of each row.

    Args:
        pack: The pack to explain with.
        chunk: The rows, whose `annotations` are `RowAnnotations`.
        explain_options: Keyword arguments of `Pack.explain`, with `lang` resolved.
    """
    results: list[RowSummary | RowFailure] = []
    for entry in chunk:
        try:
            results.append(_summarize_row(pack, entry, explain_options) if isinstance(entry, RowRequest) else entry)
        except ArgxaiError as error:
            results.append(RowFailure.from_error(entry.row, entry.line, error, entry.row_data))
    return results


def _summarize_row(pack: Pack, request: RowRequest, explain_options: ExplainKeywords) -> RowSummary:
    evaluation = pack.evaluate(pack.findings_reader.read_case(request.findings), **explain_options)
    explanation = pack.verbalize(evaluation, parse_options(explain_options))
    verdicts = explanation.verdicts or [explanation.verdict]
    withheld_hypotheses = find_withheld_hypotheses(pack.spec, explanation)
    reported_ids = [name for name in pack.spec.hypothesis_ids if name not in withheld_hypotheses]
    if isinstance(pack.model, OutcomeModel):
        probabilities, accepted_band = {}, explanation.verdict.hypothesis
        decisions = {name: name == accepted_band for name in reported_ids} if accepted_band else {}
    else:
        probabilities = {estimate.id: estimate.probability for estimate in evaluation.case_graph.prediction.hypotheses}
        mask = compute_predicted_mask(pack.spec, np.array([[probabilities[name] for name in pack.spec.hypothesis_ids]]))
        decisions = {name: bool(mask[0, pack.spec.hypothesis_ids.index(name)]) for name in reported_ids}
    annotations: RowAnnotations = request.annotations
    case = CohortCase(
        row=request.row,
        line=request.line,
        row_data=request.row_data or {},
        verdicts=[
            CaseVerdict(status=verdict.status, hypothesis=verdict.label or verdict.hypothesis) for verdict in verdicts
        ],
        probabilities={name: value for name, value in probabilities.items() if name in reported_ids},
        true_hypotheses=annotations.true_hypotheses,
        text=explanation.text,
    )
    argument_texts = {argument.id: argument.text for argument in explanation.graph.arguments}
    return RowSummary(
        case,
        annotations.subgroup_index,
        _discretize_findings(pack, explanation),
        decisions,
        _collect_weights(pack, explanation, withheld_hypotheses),
        {
            key: occurrence
            for key, occurrence in _iter_arguments(pack.spec, evaluation, argument_texts)
            if key.hypothesis not in withheld_hypotheses
        },
        dict(_iter_conflicts(evaluation, argument_texts)),
        {reason.code: reason.text for verdict in verdicts for reason in verdict.reasons},
    )


def _collect_weights(pack: Pack, explanation: Explanation, withheld_hypotheses: set[str]) -> RowWeights:
    hypothesis_ids = [name for name in select_reported_hypotheses(pack.spec) if name not in withheld_hypotheses]
    if not hypothesis_ids:
        return {}
    if isinstance(pack.model, OutcomeModel):
        return {None: dict(list_evidence_weights(pack.spec, explanation, None))}
    if not implements_protocol(pack.model, RowModel):
        weights_by_hypothesis: RowWeights = {
            name: dict(list_evidence_weights(pack.spec, explanation, name)) for name in hypothesis_ids
        }
        return {name: weights for name, weights in weights_by_hypothesis.items() if weights}
    # The evidence covers only the hypotheses in focus, which would restrict each plot to the cases that favour it.
    model = pack.get_row_model()
    result = compute_evidence_weights(
        pack.spec, model, encode_rows(model.columns, [_discretize_findings(pack, explanation)])[0]
    )
    weight_rows = dict(zip(dict(result.findings), result.weights, strict=True)) | result.missing_weights
    return {
        name: {(finding_id,): float(weights[hypothesis_index]) for finding_id, weights in weight_rows.items()}
        for hypothesis_index, name in enumerate(pack.spec.hypothesis_ids)
        if name in hypothesis_ids
    }


def _iter_arguments(
    spec: PackSpec, evaluation: CaseEvaluation, argument_texts: dict[str, str]
) -> Iterator[tuple[ArgumentKey, ArgumentOccurrence]]:
    def describe_weight(
        kind: RecurringArgumentKind, hypothesis: str | None, finding_ids: tuple[str, ...], weight: float
    ) -> tuple[ArgumentKey, ArgumentOccurrence]:
        if hypothesis and weight < 0 and spec.mode == "exclusive" and len(spec.hypotheses) == 2:
            hypothesis, weight = spec.hypothesis_ids[1 - spec.hypothesis_ids.index(hypothesis)], -weight
        value = evaluation.findings.get(finding_ids[0]) if len(finding_ids) == 1 else None
        state, number = (value, None) if isinstance(value, str) else (None, value)
        key = ArgumentKey(
            kind, hypothesis, "favours" if weight > 0 else "opposes", finding_ids, state, number is not None
        )
        return key, ArgumentOccurrence(abs(weight), number)

    for argument in evaluation.graph_builder.arguments.values():
        if evaluation.labels.arguments[argument.id] != "in" or argument.scheme == "objection":
            continue
        match argument.evidence:
            case Attribution(finding=str(finding_id), against=None) as attribution:
                yield describe_weight("sign", attribution.hypothesis, (finding_id,), attribution.weight)
            case Contribution() as contribution if contribution.amount:
                yield describe_weight("contribution", None, contribution.key, contribution.amount)
            case Counterfactual() as counterfactual:
                stance: Literal["favours", "opposes"] = "opposes" if counterfactual.removes else "favours"
                for finding_id in counterfactual.rests_on:
                    yield (
                        ArgumentKey("counterfactual", counterfactual.hypothesis, stance, (finding_id,)),
                        ArgumentOccurrence(),
                    )
            case None if argument.rule and argument.scheme == "rule":
                yield ArgumentKey("rule", rule=argument.rule), ArgumentOccurrence(text=argument_texts[argument.id])


def _iter_conflicts(evaluation: CaseEvaluation, argument_texts: dict[str, str]) -> Iterator[tuple[ConflictKey, str]]:
    for verdict in evaluation.issue_verdicts:
        for conclusion in verdict.conflicts:
            rule_position = Position(conclusion.hypothesis, conclusion.holds)
            model_position = next(
                position for position in verdict.issue.contenders if are_contradictory(rule_position, position)
            )
            resolution: ConflictResolution = "undecided"
            if verdict.winner:
                resolution = "model" if are_contradictory(rule_position, verdict.winner) else "rules"
            for argument in evaluation.list_stated_rules(conclusion):
                key = ConflictKey(argument.rule or argument.id, rule_position, model_position, resolution)
                yield key, argument_texts[argument.id]


def _discretize_findings(pack: Pack, explanation: Explanation) -> dict[str, Value]:
    findings = pack.spec.finding_by_id
    return {
        name: findings[name].discretize(value) if name in findings else value
        for name, value in explanation.findings.items()
    }

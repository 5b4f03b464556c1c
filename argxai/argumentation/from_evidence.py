"""Convert evidence and reports to arguments, recording the critical-question checks that the explainers computed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations

from argxai.argumentation.graph_builder import AudienceText, DraftArgument, DraftStatement, GraphBuilder
from argxai.argumentation.ids import (
    format_conclusion_id,
    format_doubt_statement_id,
    format_evidence_argument_id,
    format_objection_id,
    format_observation_statement_id,
    format_report_id,
    format_stance_statement_id,
)
from argxai.argumentation.schemes import SchemeQuestion, SchemeRegistry
from argxai.io.reports import has_higher_rank
from argxai.io.signs import denotes_absence, is_normal_value, is_risk_factor
from argxai.schema.case import Case
from argxai.schema.evidence import Attribution, Contribution, Counterfactual, Doubt, Evidence, OpenQuestion
from argxai.schema.graph import AttackKind
from argxai.schema.spec import PackSpec

# Per-hypothesis limits on attribution arguments, which keep the graph readable. The evidence list keeps all.
MAX_SUPPORTING_ATTRIBUTIONS = 5
MAX_OPPOSING_ATTRIBUTIONS = 3


def add_report_arguments(builder: GraphBuilder, case: Case, spec: PackSpec) -> None:
    """Add one argument per report. Conflicting reports rebut each other, unless the pack ranks their sources.

    Args:
        builder: The graph to extend.
        case: Supplies the reports of each finding.
        spec: Supplies the source ranking.
    """
    for finding, reports in case.reports.items():
        for report in reports:
            claim = DraftStatement(
                format_observation_statement_id(finding, report.value), "observed", None, finding, report.value
            )
            argument_id = format_report_id(finding, report.source)
            builder.add_argument(
                DraftArgument(
                    argument_id, "observation", builder.add_statement(claim), (), "caller", reporter=report.source
                )
            )
        for attacking_report, target_report in permutations(reports, 2):
            if attacking_report.value != target_report.value and not has_higher_rank(
                target_report, attacking_report, spec.sources
            ):
                builder.add_attack(
                    format_report_id(finding, attacking_report.source),
                    format_report_id(finding, target_report.source),
                    "rebut",
                )


def add_evidence_arguments(
    builder: GraphBuilder, evidence: Sequence[Evidence], spec: PackSpec, schemes: SchemeRegistry
) -> None:
    """Add an argument for each selected evidence item, and an objection for each of its failed checks.

    Args:
        builder: The graph to extend.
        evidence: The explainers' output.
        spec: Supplies the findings that are relevant to each hypothesis.
        schemes: Maps evidence to argument schemes.

    Raises:
        PackError: If an evidence item has no scheme.
    """
    for evidence_item in _select_evidence(evidence, spec):
        scheme = schemes.get_scheme(evidence_item)
        if isinstance(evidence_item, Doubt):
            form = "not_rejected" if evidence_item.prevents_rejection else "doubt"
            conclusion = DraftStatement(format_doubt_statement_id(evidence_item.id), form, evidence_item.hypothesis)
        else:
            stance, hypothesis = evidence_item.bearing
            conclusion = DraftStatement(format_stance_statement_id(stance, hypothesis), stance, hypothesis)
        premises = builder.add_observations(
            finding for finding in evidence_item.rests_on if finding in builder.findings
        )
        argument = DraftArgument(
            format_evidence_argument_id(evidence_item.id, evidence_item.kind, scheme.id),
            scheme.id,
            builder.add_statement(conclusion),
            premises,
            "evidence",
            evidence_item,
            checks=evidence_item.checks,
        )
        builder.add_argument(argument)
        for question in scheme.critical_questions:
            if question.id in evidence_item.checks and not evidence_item.checks[question.id].passed:
                _add_objection(builder, argument, question)


def get_attack_kind(question: SchemeQuestion) -> AttackKind:
    """Return "undermine" for an assumption and "undercut" for an exception.

    Args:
        question: The critical question that is raised.
    """
    return "undermine" if question.kind == "assumption" else "undercut"


def _add_objection(builder: GraphBuilder, argument: DraftArgument, question: SchemeQuestion) -> None:
    objection_id = format_objection_id(question.id, argument.id)
    claim = builder.add_statement(
        DraftStatement(format_conclusion_id(objection_id), "objection", audience_text=AudienceText(question.objection))
    )
    builder.add_argument(DraftArgument(objection_id, "objection", claim, (), "evidence", argument.evidence))
    builder.add_attack(objection_id, argument.id, get_attack_kind(question))


def is_citable(evidence_item: Evidence, spec: PackSpec) -> bool:
    """Return whether evidence may be given as a reason. The items of a point score always may, since they must add up.

    Args:
        evidence_item: An explainer's output.
        spec: Supplies the findings that are never cited.
    """
    match evidence_item:
        case Attribution():
            return evidence_item.citable and evidence_item.finding not in spec.uncitable_finding_ids
        case Contribution() if spec.model.kind != "rules":
            return spec.uncitable_finding_ids.isdisjoint(evidence_item.key)
        case Counterfactual(origin=None):
            return spec.uncitable_finding_ids.isdisjoint(evidence_item.rests_on)
        case OpenQuestion(scheme="ignorance"):
            return evidence_item.unknown not in spec.uncitable_finding_ids
    return True


def _rank_sign(attribution: Attribution, spec: PackSpec) -> int:
    """Return 0 for a positive sign, 1 for a risk factor and 2 for an absence, or 0 where only the weight counts."""
    hypothesis, finding = (
        spec.hypothesis_by_id[attribution.hypothesis],
        spec.finding_by_id.get(attribution.finding or ""),
    )
    supports_health = attribution.weight > 0 and denotes_absence(hypothesis, len(spec.hypotheses))
    if finding is None or supports_health or hypothesis.id in spec.risk_side_ids:
        return 0
    if attribution.value is None or is_normal_value(finding, attribution.value):
        return 2
    return int(is_risk_factor(finding))


def _select_evidence(evidence: Sequence[Evidence], spec: PackSpec) -> Iterator[Evidence]:
    """Yield the top attributions for and against each hypothesis in citation order, then all other evidence."""

    def get_citation_key(attribution: Attribution) -> tuple[bool, int, bool, float, str]:
        hypothesis, is_supporting = spec.hypothesis_by_id[attribution.hypothesis], attribution.weight > 0
        has_failed_check = any(
            not check.passed
            for name, check in attribution.checks.items()
            if is_supporting or name in ("agreement", "strength")
        )
        is_irrelevant = is_supporting and attribution.finding not in (hypothesis.relevant or (attribution.finding,))
        return has_failed_check, _rank_sign(attribution, spec), is_irrelevant, -abs(attribution.weight), attribution.id

    evidence = [evidence_item for evidence_item in evidence if is_citable(evidence_item, spec)]
    native_attributions = [
        evidence_item
        for evidence_item in evidence
        if isinstance(evidence_item, Attribution) and evidence_item.finding and not evidence_item.origin
    ]
    counts_by_side: Counter[tuple[str, bool]] = Counter()
    for attribution in sorted(
        (attribution for attribution in native_attributions if attribution.weight and not attribution.against),
        key=get_citation_key,
    ):
        side = (attribution.hypothesis, attribution.weight > 0)
        counts_by_side[side] += 1
        if counts_by_side[side] <= (
            MAX_SUPPORTING_ATTRIBUTIONS if attribution.weight > 0 else MAX_OPPOSING_ATTRIBUTIONS
        ):
            yield attribution
    attribution_ids = {attribution.id for attribution in native_attributions}
    yield from (evidence_item for evidence_item in evidence if evidence_item.id not in attribution_ids)

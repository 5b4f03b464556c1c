"""Evidence for a pack without a statistical model: each item's points, the open questions and the doubts."""

from collections.abc import Iterator

from argxai.argumentation.rules.assignments import list_comparisons
from argxai.argumentation.rules.conditions import Facts
from argxai.argumentation.rules.symbols import PointScore, collect_facts, get_finding_id
from argxai.explainers.base import ExplainerContext
from argxai.explainers.range_check import check_value_ranges
from argxai.families.rules.model import RulesModel
from argxai.protocols import Explainer
from argxai.schema.evidence import Contribution, Doubt, Evidence, OpenQuestion


def collect_evidence(context: ExplainerContext) -> Iterator[Evidence]:
    """Yield a contribution for each item of the score, and a question for each finding that can change the band.

    Args:
        context: The pack specification, model and case to explain.
    """
    model, case = context.needs(RulesModel), context.case
    facts = collect_facts(case, {}, {})
    contributions = [_build_contribution(context, item, facts) for item in (model.score.items if model.score else ())]
    yield from contributions

    assessment = model.assess_case(case)
    spans = dict.fromkeys(assessment.decisive_findings, 0.0)
    for contribution in contributions:
        for name in spans.keys() & contribution.unknown:
            spans[name] += contribution.range[1] - contribution.range[0] if contribution.range else 0
    for name in sorted(spans, key=spans.__getitem__, reverse=True):
        yield OpenQuestion(hypothesis=context.top, unknown=name, details={"span": spans[name]})

    if not assessment.possible_bands:
        yield Doubt(code="no_conclusion", unreadable=True)
    ranges = {finding.id: finding.range for finding in context.spec.findings if finding.range}
    numbers = {name: value for name, value in case.findings.items() if isinstance(value, float)}
    yield from check_value_ranges(numbers | case.measurements, ranges, strict_findings=ranges)


def _build_contribution(context: ExplainerContext, item: PointScore, facts: Facts) -> Contribution:
    """Return an item's points with the findings that determine them, or its range with the unknown findings."""
    minimum, maximum = item.compute_bounds(facts)
    known_findings = context.case.findings
    variables: dict[str, None] = {}
    if minimum == maximum:
        for _, guard in item.operands:
            guard.collect_variables(facts, guard.evaluate(facts), variables)
    if not variables:
        variables = {comparison.variable: None for comparison in list_comparisons(guard for _, guard in item.operands)}
    finding_ids = list(dict.fromkeys(map(get_finding_id, variables)))
    return Contribution(
        hypothesis=context.top,
        findings={name: known_findings[name] for name in finding_ids if name in known_findings},
        unknown=[name for name in finding_ids if name not in known_findings],
        amount=minimum if minimum == maximum else None,
        range=None if minimum == maximum else (minimum, maximum),
    )


EXPLAINER = Explainer(collect_evidence, requires=RulesModel, evidence_kinds=())

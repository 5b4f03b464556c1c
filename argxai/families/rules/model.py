"""Derive a case's score and its possible bands from the rules of a pack with `model: {kind: rules}`."""

from copy import replace
from itertools import product
from math import prod
from pathlib import Path
from typing import NamedTuple

from argxai.argumentation.graph_builder import GraphBuilder
from argxai.argumentation.rules import RuleSet, load_rules
from argxai.argumentation.rules.assignments import list_comparisons, list_representative_values
from argxai.argumentation.rules.conditions import RuleClaim
from argxai.argumentation.rules.symbols import collect_facts, get_finding_id
from argxai.models.options import ModelOptions, parse_model_options
from argxai.models.outcome import OutcomeModel
from argxai.schema.case import Case
from argxai.schema.errors import PackError, suggest_name
from argxai.schema.outcome import Outcome, OutcomeBand
from argxai.schema.spec import PackSpec

MAX_COMPLETION_COUNT = 64  # combinations of unknown findings that are enumerated; beyond it, the bounds decide


class RulesModelOptions(ModelOptions):
    """The keys under `model` in `pack.yaml` for a pack without a statistical model."""

    score: str | None = None  # the score that is reported item by item; None: the first


class RuleAssessment(NamedTuple):
    """What the rules conclude about one case."""

    possible_bands: frozenset[str]  # empty if the rules reach no verdict and cannot choose between bands either
    decisive_findings: tuple[str, ...] = ()  # the unknown findings that can change the band


class RulesModel(OutcomeModel):
    """A model whose verdict is the hypothesis that the pack's rules conclude."""

    explainers: tuple[str, ...] = ("score_items",)
    template_family = "score"
    is_rule_based = True

    def __init__(self, spec: PackSpec, rules: RuleSet, score_id: str | None) -> None:
        """Index the rules that conclude a hypothesis.

        Args:
            spec: Supplies the hypotheses and findings.
            rules: The pack's compiled rules.
            score_id: The key in `rules.scores` of the reported score, or None if there is no score.

        Raises:
            PackError: If no rule concludes one of the hypotheses, or a condition reads the model's output.
        """
        self._spec = spec
        self._rules = rules
        self.score_id = score_id
        self.score = None if score_id is None else rules.scores[score_id]
        band_claims = set(map(RuleClaim, spec.hypothesis_ids))
        self._band_by_rule = {rule.id: rule.conclusion.name for rule in rules.rules if rule.conclusion in band_claims}
        self._comparisons = list_comparisons(guard for rule in rules.rules for guard, _ in rule.alternatives)
        if unreachable_bands := [band for band in spec.hypothesis_ids if band not in self._band_by_rule.values()]:
            raise PackError(
                f"No rule of pack '{spec.id}' concludes the hypothesis '{unreachable_bands[0]}'.",
                field="hypotheses",
                cure=f"Add a rule with 'then: {unreachable_bands[0]}' to rules.yaml.",
            )
        for comparison in self._comparisons:
            if get_finding_id(comparison.variable) not in spec.finding_by_id:
                raise PackError(
                    f"A rule of pack '{spec.id}' uses {comparison.variable}, but its model has no such output.",
                    cure="Use the hypothesis itself, or the score, as the condition.",
                )

    def compute_outcome(self, case: Case) -> Outcome:
        """Return the score, or its range while items are unknown, and the bands that the rules leave possible.

        Args:
            case: The case to score.
        """
        possible_bands = self.assess_case(case).possible_bands
        bands = [
            OutcomeBand(id=band, possible=band in possible_bands or not possible_bands)
            for band in self._spec.hypothesis_ids
        ]
        if self.score is None:
            return Outcome(bands=bands)
        minimum, maximum = self.score.compute_bounds(collect_facts(case, {}, {}))
        if minimum == maximum:
            return Outcome(id=self.score_id, value=minimum, bands=bands)
        return Outcome(id=self.score_id, range=(minimum, maximum), bands=bands)

    def assess_case(self, case: Case) -> RuleAssessment:
        """Return the possible bands, and the unknown findings that decide between them.

        Args:
            case: The case to assess.
        """
        concluded_bands, pending_bands, unknown_findings = self._apply_rules(case)
        if len(concluded_bands) == 1 or not pending_bands:
            return RuleAssessment(concluded_bands)
        value_lists = [
            list_representative_values(self._spec.finding_by_id[name], self._comparisons) for name in unknown_findings
        ]
        if prod(map(len, value_lists)) <= MAX_COMPLETION_COUNT:
            # Three-valued logic is incomplete: two pending rules may cover all completions and conclude the same band.
            bands_by_completion = {
                values: self._apply_rules(
                    replace(case, findings=case.findings | dict(zip(unknown_findings, values, strict=True)))
                )[0]
                for values in product(*value_lists)
            }
            if all(bands_by_completion.values()):
                decisive_findings = tuple(
                    name
                    for index, name in enumerate(unknown_findings)
                    if any(
                        bands != bands_by_completion[(*values[:index], value_lists[index][0], *values[index + 1 :])]
                        for values, bands in bands_by_completion.items()
                    )
                )
                return RuleAssessment(frozenset[str]().union(*bands_by_completion.values()), decisive_findings)
        possible_bands = concluded_bands | pending_bands
        return RuleAssessment(possible_bands if len(possible_bands) > 1 else frozenset(), unknown_findings)

    def _apply_rules(self, case: Case) -> tuple[frozenset[str], frozenset[str], tuple[str, ...]]:
        """Return the bands that undefeated rules conclude, those of pending rules, and the findings these wait for."""
        builder = GraphBuilder(case.findings)
        self._rules.apply_to_graph(builder, case, {})
        labels = builder.compute_labels().statements
        concluded_bands = frozenset(
            conclusion.hypothesis
            for conclusion in builder.rule_conclusions
            if conclusion.holds and labels[conclusion.statement] != "out"
        )
        pending_rules = [rule for rule in builder.pending_rules if rule.rule in self._band_by_rule]
        pending_findings = {name for rule in pending_rules for name in rule.findings}
        return (
            concluded_bands,
            frozenset(self._band_by_rule[rule.rule] for rule in pending_rules),
            tuple(name for name in self._spec.finding_by_id if name in pending_findings and name not in case.findings),
        )


def load_model(pack_directory: Path, spec: PackSpec) -> RulesModel:
    """Return the model of a pack that has only `rules.yaml`.

    Args:
        pack_directory: The directory that contains the pack's files.
        spec: The pack specification, whose `model.options` are `RulesModelOptions`.

    Raises:
        PackError: If the rule file is missing or invalid, `model.score` is unknown, or the pack uses probabilities.
    """
    options = parse_model_options(spec, RulesModelOptions)
    if spec.mode != "exclusive" or spec.decision:
        raise PackError(
            f"Pack '{spec.id}' has model.kind 'rules', which needs mode 'exclusive' and no decision or accept_at.",
            field="model.kind",
            cure="Make each band a hypothesis, and conclude it by a rule.",
        )
    rules = load_rules(pack_directory / "rules.yaml", spec)
    if options.score is not None and options.score not in rules.scores:
        hint = suggest_name(options.score, rules.scores)
        raise PackError(f"rules.yaml has no score '{options.score}'.", field="model.score", cure=hint)
    return RulesModel(spec, rules, options.score or next(iter(rules.scores), None))

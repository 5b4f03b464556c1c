"""Expand a style's steps into planned sentences, each with a template, variables and argument ids."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from argxai.argumentation.evaluation import CaseEvaluation, IssueVerdict
from argxai.argumentation.graph_builder import DraftArgument
from argxai.argumentation.ids import MODEL_ARGUMENT_ID, format_estimate_id, format_summary_id
from argxai.argumentation.issues import Position
from argxai.io.signs import is_present_sign
from argxai.schema.evidence import Attribution, Counterfactual, Doubt, Exclusion, NoCounterfactual, Prototype
from argxai.verbalization.render_context import RenderContext
from argxai.verbalization.styles import HypothesisSelector, StyleStep
from argxai.verbalization.views import FindingView, Group, Item, StepVariables, VerdictSituation

MAX_CONTENDERS = 3


class PlannedSentence(NamedTuple):
    """A template to render, with its variables and the ids of the arguments that it cites."""

    template: str
    variables: StepVariables
    argument_ids: list[str]
    priority: int | None = None  # of an optional sentence


def classify_situation(issue_verdict: IssueVerdict) -> VerdictSituation:
    """Return the situation of an issue, which a step's `when` is matched against.

    Args:
        issue_verdict: The verdict on one issue.
    """
    if any(isinstance(doubt.evidence, Doubt) and doubt.evidence.unreadable for doubt in issue_verdict.doubts):
        return "unreadable"
    if len(issue_verdict.issue.contenders) > 1:
        return "close"
    if issue_verdict.winner != issue_verdict.issue.contenders[0]:
        return "doubted"
    return "accepted" if issue_verdict.winner.holds else "rejected"


def classify_leading_situation(evaluation: CaseEvaluation) -> VerdictSituation:
    """Return the situation of the most probable issue that is not `unreadable`, or else `unreadable`.

    Args:
        evaluation: The case's evidence and labelled argument graph.
    """
    situations = map(classify_situation, evaluation.issue_verdicts)
    return next((situation for situation in situations if situation != "unreadable"), "unreadable")


def select_hypotheses(evaluation: CaseEvaluation, selector: HypothesisSelector) -> list[str]:
    """Return the ids of the selected hypotheses. Unreadable labels are omitted unless `selector` is `top`.

    Args:
        evaluation: The case's evidence and labelled argument graph.
        selector: A step's `about` value.
    """
    unreadable_labels = {
        issue_verdict.issue.label
        for issue_verdict in evaluation.issue_verdicts
        if classify_situation(issue_verdict) == "unreadable"
    }
    return [
        hypothesis_id
        for hypothesis_id in _apply_selector(evaluation, selector)
        if selector == "top" or hypothesis_id not in unreadable_labels
    ]


def _apply_selector(evaluation: CaseEvaluation, selector: HypothesisSelector) -> list[str]:
    case_graph, undefeated_hypotheses = evaluation.case_graph, evaluation.contending_hypotheses
    match selector:
        case "subtype" | "subtype_contenders" | "subtype_rivals" | "subtypes":
            return _select_subtypes(evaluation.subtype_verdict, selector)
        case "verdict":
            subtype_ids = _select_subtypes(evaluation.subtype_verdict, "subtype")
            # A less probable subtype may lead its siblings and still trail another hypothesis.
            majority_ids = [name for name in subtype_ids if case_graph.prediction.probability(name) > 0.5]
            return majority_ids or _apply_selector(evaluation, "accepted")
        case "top":
            return [case_graph.leading_hypothesis]
        case "target":
            return [case_graph.target] if case_graph.target else []
        case "other_target":
            return [case_graph.target] if case_graph.target and case_graph.target not in undefeated_hypotheses else []
        case "focus":
            return list(case_graph.focus)
        case "all" | "crossing":  # the planner narrows down the latter, as it knows the pack's thresholds
            return list(case_graph.prediction.get_support())
        case "rivals" if case_graph.prediction.mode == "exclusive":
            return [rival for rival in case_graph.rivals if rival not in undefeated_hypotheses]
    required_situation = {"accepted": "accepted", "contenders": "close", "leaning": "doubted", "rivals": "rejected"}[
        selector
    ]
    return [
        position.hypothesis
        for issue_verdict in evaluation.issue_verdicts
        if classify_situation(issue_verdict) == required_situation
        for position in issue_verdict.issue.contenders[:MAX_CONTENDERS]
        if position.holds != (required_situation == "rejected")
    ]


def _select_subtypes(verdict: IssueVerdict | None, selector: HypothesisSelector) -> list[str]:
    if verdict is None:
        return []
    positions, contenders = verdict.issue.positions, verdict.issue.contenders
    if selector == "subtype":
        positions = contenders if classify_situation(verdict) == "accepted" else ()
    elif selector == "subtype_contenders":
        positions = contenders if len(contenders) > 1 and not verdict.winner else ()
    elif selector == "subtype_rivals":
        positions = tuple(position for position in positions if position not in (*contenders, verdict.winner))
    return [position.hypothesis for position in positions]


class SentencePlanner:
    """Selects the arguments for each step of a style. It tracks cited findings, so use one per text."""

    def __init__(self, render_context: RenderContext, max_signs: int | None = None) -> None:
        """Index the evidence arguments by hypothesis.

        Args:
            render_context: The evaluation with its language and audience.
            max_signs: The maximum number of signs for one hypothesis, whatever a step's `limit` is.
        """
        self._render_context = render_context
        self._max_signs = max_signs
        self._evaluation = render_context.evaluation
        self._cited_findings: set[str] = set()
        self._has_subtype_step = False
        self._arguments_by_hypothesis: dict[str | None, list[DraftArgument]] = {}
        for argument in render_context.evaluation.graph_builder.arguments.values():
            if argument.evidence and argument.scheme != "objection" and not argument.evidence.withdrawn:
                self._arguments_by_hypothesis.setdefault(argument.evidence.hypothesis, []).append(argument)

    def plan_sentences(self, steps: Sequence[StyleStep]) -> Iterator[PlannedSentence]:
        """Yield the planned sentences of the steps that apply to the audience and situation.

        Args:
            steps: A style's expanded steps.
        """
        situation = classify_leading_situation(self._evaluation)
        self._has_subtype_step = any(step.about == "subtype" and step.pick == "reasons" for step in steps)
        for step in steps:
            if self._render_context.options.audience in step.audiences and situation in step.when:
                if step.pick == "named":
                    yield self._plan_named_step(step, situation)
                else:
                    yield from self._plan_step(self._apply_sign_limit(step), situation)

    def _plan_named_step(self, step: StyleStep, situation: VerdictSituation) -> PlannedSentence:
        """Return one sentence, which cites the accepted labels, known findings and fired rules in `step.names`."""
        evaluation, lexicon = self._evaluation, self._render_context.lexicon
        labels = [label for label in select_hypotheses(evaluation, "accepted") if label in step.names]
        items = []
        for argument in evaluation.graph_builder.arguments.values():
            statement = evaluation.graph_builder.statements[argument.conclusion]
            if (argument.rule or statement.finding) in step.names and evaluation.labels.arguments[argument.id] != "out":
                findings = [lexicon.get_finding_view(statement.finding, statement.value)] if statement.finding else []
                items.append(replace(self._build_item(argument), findings=findings))
        first_label, *other_labels = labels or [evaluation.case_graph.leading_hypothesis]
        groups = [self._build_group(first_label, items), *(self._build_group(label, []) for label in other_labels)]
        argument_ids = [*(format_summary_id(Position(label)) for label in labels), *(item.id for item in items)]
        variables = self._build_variables(groups, situation, step, [])
        return PlannedSentence(step.say, variables, argument_ids or [MODEL_ARGUMENT_ID], step.priority)

    def _apply_sign_limit(self, step: StyleStep) -> StyleStep:
        picks_signs = step.pick in ("reasons", "against")
        if self._max_signs is None or not picks_signs or (step.limit is not None and step.limit <= self._max_signs):
            return step
        return step.model_copy(update={"limit": self._max_signs})

    def _plan_step(self, step: StyleStep, situation: VerdictSituation) -> Iterator[PlannedSentence]:
        groups, remaining_count = [], None if step.pick in ("reasons", "against", "all") else step.limit
        # In a pack with measurements, the steps about `top` describe the recording, which is never omitted.
        is_description = step.about == "top" and bool(self._render_context.lexicon.spec.measurements)
        for hypothesis in self._select_step_hypotheses(step):
            # Background evidence argues for nothing, so it cannot dismiss a rival that must stay undecided.
            is_background = hypothesis in self._evaluation.undecided_rivals and step.kind == "background"
            if hypothesis in self._render_context.omitted_hypotheses and not (is_description or is_background):
                continue
            items = [
                self._build_item(argument) for argument in self._select_arguments(step, hypothesis)[:remaining_count]
            ]
            remaining_count = None if remaining_count is None else remaining_count - len(items)
            if items or step.always:
                groups.append(self._build_group(hypothesis, items))
        if step.each is True:
            sentence_groups = [
                [self._build_group(group.hypothesis.id, [item])] for group in groups for item in group.items
            ]
        else:
            sentence_groups = [[group] for group in groups] if step.each else [groups] if groups else []
        previous_findings: list[FindingView] = []
        for group_batch in sentence_groups:
            variables = self._build_variables(group_batch, situation, step, previous_findings)
            previous_findings = variables["findings"]
            summary_ids = [format_summary_id(Position(group.hypothesis.id)) for group in group_batch if step.always]
            argument_ids = [*summary_ids, *(item.id for item in variables["items"])]
            yield PlannedSentence(step.say, variables, argument_ids, step.priority)

    def _select_step_hypotheses(self, step: StyleStep) -> list[str]:
        render_context, case_graph = self._render_context, self._evaluation.case_graph
        cutoffs, leader = render_context.lexicon.spec.cutoffs, render_context.top_hypothesis
        if step.about == "crossing" and not cutoffs:
            return []
        hypothesis_ids = select_hypotheses(self._evaluation, step.about)
        is_exclusive = case_graph.prediction.mode == "exclusive"
        if step.about == "crossing":
            crossing_ids = case_graph.rivals[:1] if is_exclusive and leader.id in cutoffs else cutoffs
            requested_ids = select_hypotheses(self._evaluation, "other_target")  # these have a step of their own
            return [name for name in hypothesis_ids if name in crossing_ids and name not in requested_ids]
        if step.pick != "standing" or not render_context.risks:
            return hypothesis_ids
        # The risk sentence gives the standing of its hypotheses, and of those that only the threshold outranks.
        return [
            name
            for name in hypothesis_ids
            if (
                step.each is True
                if name in render_context.risks
                else not is_exclusive or render_context.hypotheses[name].probability <= leader.probability
            )
        ]

    def _build_variables(
        self, groups: list[Group], situation: VerdictSituation, step: StyleStep, previous_findings: list[FindingView]
    ) -> StepVariables:
        first_group, items = groups[0], [item for group in groups for item in group.items]
        weighted_findings = [
            (item.evidence.weight, item.findings)
            for item in first_group.items
            if isinstance(item.evidence, Attribution)
        ]
        reasons = [finding for weight, findings in weighted_findings if weight > 0 for finding in findings]
        return {
            "hypothesis": first_group.hypothesis,
            "groups": groups,
            "items": items,
            "item": items[0] if items else None,
            "findings": reasons if step.pick == "all" else [finding for group in groups for finding in group.findings],
            "earlier": previous_findings,
            "reasons": reasons,
            "against": [finding for weight, findings in weighted_findings if weight < 0 for finding in findings],
            "exclusions": [item for item in items if isinstance(item.evidence, Exclusion)],
            "counterfactuals": [item for item in items if isinstance(item.evidence, Counterfactual)],
            "prototype": next((item for item in items if isinstance(item.evidence, Prototype)), None),
            "situation": situation,
            "held_open": first_group.hypothesis.id
            in self._evaluation.contending_hypotheses.union(self._evaluation.undecided_rivals),
            "opposing": len(self._select_signs(first_group.hypothesis.id, is_supporting=False, require_strength=True)),
            "strongest": self._are_strongest(first_group),
        }

    def _are_strongest(self, group: Group) -> bool:
        """Return whether no other finding has a greater weight for the hypothesis than any of the group's signs."""
        weights = [item.evidence.weight for item in group.items if isinstance(item.evidence, Attribution)]
        return bool(weights) and len(weights) > sum(
            isinstance(item, Attribution) and item.weight > min(weights) and not (item.against or item.origin)
            for item in self._evaluation.case_graph.evidence
            if item.hypothesis == group.hypothesis.id and not item.withdrawn
        )

    def _build_item(self, argument: DraftArgument) -> Item:
        item = self._render_context.get_argument_view(argument)
        return (
            replace(item, warrant=self._render_context.render_warrant(argument))
            if item.evidence and item.evidence.origin
            else item
        )

    def _build_group(self, hypothesis: str, items: list[Item]) -> Group:
        return Group(
            self._render_context.hypotheses[hypothesis], items, [finding for item in items for finding in item.findings]
        )

    def _select_arguments(self, step: StyleStep, hypothesis: str) -> list[DraftArgument]:
        match step.pick:
            case "reasons":
                limit = (
                    step.limit
                    if self._render_context.stimulus_options.reasons is None
                    else self._render_context.stimulus_options.reasons
                )
                signs = [
                    argument
                    for argument in self._select_signs(hypothesis, is_supporting=True)
                    if self._matches_label_filter(step, argument)
                ]
                if step.about == "subtype":
                    return self._filter_uncited(signs, limit)
                if step.about == "accepted" and self._evaluation.subtype_verdict:
                    return self._filter_uncited(self._reserve_subtype_sign(signs), limit)
                if (
                    step.about in ("contenders", "rivals", "subtype_contenders")
                    and self._evaluation.case_graph.prediction.mode == "exclusive"
                ):
                    return self._filter_uncited(self._filter_discriminating(hypothesis, signs), limit)
                return signs[:limit]
            case "against":
                signs = [
                    argument
                    for argument in self._select_signs(hypothesis, is_supporting=False)
                    if self._matches_label_filter(step, argument)
                ]
                return self._filter_uncited(signs[: step.limit], None) if step.about == "top" else signs[: step.limit]
            case "standing":
                exclusions = self._select_evidence_arguments(step, hypothesis, ("exclusion",))
                return exclusions[:1] or [
                    self._evaluation.graph_builder.arguments[format_estimate_id(Position(hypothesis))]
                ]
            case "all":
                signs = self._select_arguments(step.model_copy(update={"pick": "reasons"}), hypothesis)
                signs += [
                    argument
                    for argument in self._select_signs(hypothesis, is_supporting=False)
                    if self._matches_label_filter(step, argument)
                ]
                other_arguments = (
                    argument
                    for hypothesis_id in self._render_context.variables["hypotheses"]
                    if hypothesis_id not in self._render_context.omitted_hypotheses
                    for argument in self._select_evidence_arguments(step, hypothesis_id, ())
                )
                return signs + [
                    argument for argument in other_arguments if not isinstance(argument.evidence, Attribution)
                ]
            case "rules":
                return self._select_agreeing_rules(hypothesis)
        return self._select_evidence_arguments(
            step, hypothesis, (step.kind,) if isinstance(step.kind, str) else step.kind
        )

    def _reserve_subtype_sign(self, signs: list[DraftArgument]) -> list[DraftArgument]:
        """Return a hypothesis's `signs` without its subtype's strongest one, provided that a present sign remains."""
        subtype_ids = select_hypotheses(self._evaluation, "subtype") if self._has_subtype_step else []
        reserved_findings = {
            finding
            for subtype_id in subtype_ids
            for sign in self._select_signs(subtype_id, is_supporting=True, require_strength=True)[:1]
            if sign.evidence
            for finding in sign.evidence.rests_on
        }
        remaining_signs = [
            sign for sign in signs if sign.evidence and reserved_findings.isdisjoint(sign.evidence.rests_on)
        ]
        finding_by_id, findings = (
            self._render_context.lexicon.spec.finding_by_id,
            self._evaluation.graph_builder.findings,
        )
        has_present_sign = any(
            finding in findings and is_present_sign(finding_by_id[finding], findings[finding])
            for sign in remaining_signs
            if sign.evidence
            for finding in sign.evidence.rests_on
        )
        return remaining_signs if has_present_sign else signs

    def _filter_uncited(self, signs: list[DraftArgument], limit: int | None) -> list[DraftArgument]:
        """Return up to `limit` signs whose findings are not yet cited, and mark those findings as cited."""
        uncited_signs = [
            sign for sign in signs if sign.evidence and self._cited_findings.isdisjoint(sign.evidence.rests_on)
        ][:limit]
        self._cited_findings.update(
            finding for sign in uncited_signs if sign.evidence for finding in sign.evidence.rests_on
        )
        return uncited_signs

    def _filter_discriminating(self, hypothesis: str, signs: list[DraftArgument]) -> list[DraftArgument]:
        """Return `signs` without those that favour the other leading hypothesis more."""
        rival_findings = {
            evidence_item.finding
            for evidence_item in self._evaluation.case_graph.evidence
            if isinstance(evidence_item, Attribution)
            and evidence_item.against == hypothesis
            and not evidence_item.withdrawn
        }
        return [sign for sign in signs if sign.evidence and rival_findings.isdisjoint(sign.evidence.rests_on)]

    def _select_signs(
        self, hypothesis: str, is_supporting: bool, require_strength: bool = False
    ) -> list[DraftArgument]:
        """Return the signs in citation order. With `require_strength`, omit weak and contradicted ones."""
        return [
            argument
            for argument in self._arguments_by_hypothesis.get(hypothesis, ())
            if isinstance(sign := argument.evidence, Attribution) and not sign.origin
            if sign.finding or (sign.region and self._render_context.cites_regions)
            if (sign.weight > 0) == is_supporting
            if not require_strength
            or all(check.passed for name, check in argument.checks.items() if name in ("agreement", "strength"))
        ]

    def _select_evidence_arguments(self, step: StyleStep, hypothesis: str, kinds: Sequence[str]) -> list[DraftArgument]:
        is_patient = self._render_context.options.audience == "patient"
        return [
            argument
            for argument in self._arguments_by_hypothesis.get(hypothesis, ())
            if (evidence := argument.evidence) and bool(evidence.origin) == step.outside
            if not kinds or evidence.kind in kinds or argument.scheme in kinds
            if not (is_patient and isinstance(evidence, Counterfactual | NoCounterfactual))
            if self._matches_label_filter(step, argument)
        ]

    def _select_agreeing_rules(self, hypothesis: str) -> list[DraftArgument]:
        is_dangerous = self._render_context.hypotheses[hypothesis].dangerous
        conflicts = {
            rule_conclusion
            for issue_verdict in (*self._evaluation.issue_verdicts, *self._evaluation.subtype_verdicts.values())
            for rule_conclusion in issue_verdict.conflicts
        }
        return [
            argument
            for rule_conclusion in self._evaluation.graph_builder.rule_conclusions
            if rule_conclusion.hypothesis == hypothesis and rule_conclusion not in conflicts
            if not self._render_context.has_alert or rule_conclusion.holds == is_dangerous  # no rule may reassure
            if not self._evaluation.is_opinion_withheld(rule_conclusion)
            for argument in self._evaluation.list_stated_rules(rule_conclusion)
        ]

    def _matches_label_filter(self, step: StyleStep, argument: DraftArgument) -> bool:
        is_out = self._evaluation.labels.arguments[argument.id] == "out"
        if step.label != "in":
            return step.label == "any" or is_out
        if not is_out:
            return True
        failed_questions = {question for question, check in argument.checks.items() if not check.passed}
        return (
            bool(failed_questions)
            and failed_questions.issubset(step.despite)
            and not self._evaluation.is_challenged(argument.id)
        )

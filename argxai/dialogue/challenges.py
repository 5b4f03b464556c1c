"""Evaluate a case under the caller's challenges. Nothing is stored: every call passes all challenges so far."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy, replace

from argxai.argumentation.danger import undercut_open_parents
from argxai.argumentation.evaluation import (
    CallerInput,
    CaseEvaluation,
    CaseGraph,
    LinkedEvaluation,
    OwnDiagnosis,
    Withdrawal,
)
from argxai.argumentation.from_evidence import get_attack_kind
from argxai.argumentation.graph_builder import DraftArgument, GraphBuilder
from argxai.argumentation.ids import (
    MODEL_ARGUMENT_ID,
    format_observation_argument_id,
    format_report_id,
    format_summary_id,
)
from argxai.argumentation.issues import Position, rank_hypotheses
from argxai.argumentation.measurements import withholds_all_verdicts
from argxai.argumentation.schemes import SchemeQuestion
from argxai.argumentation.withholding import withhold_estimates
from argxai.dialogue.case_changes import change_findings, remove_withdrawn_findings
from argxai.dialogue.challenge_arguments import (
    ResolvedChallenge,
    add_challenge_argument,
    add_withdrawn_arguments,
    find_contradicted_summary,
)
from argxai.dialogue.links import LinkedEvaluators, route_finding, route_hypothesis
from argxai.explainers.base import implements_protocol
from argxai.io.names import NormalizedNameIndex, normalize_name
from argxai.models.analysis import RecordingOnlyModel
from argxai.options import ExplainOptions
from argxai.packs.links import merge_supplies, select_shared_findings
from argxai.packs.loading import PackComponents
from argxai.pipeline import ModelRun, build_case_graph, find_hypothesis, run_model
from argxai.schema.case import Case
from argxai.schema.dialogue import MAX_CHALLENGES
from argxai.schema.errors import ArgxaiError, LimitError, OptionError, suggest_name
from argxai.schema.evidence import Check
from argxai.schema.links import LINK_SEPARATOR
from argxai.schema.request import Challenge

MEASURED_SCHEMES = ("doubt", "objection", "estimate")


class ChallengeEvaluator:
    """Evaluates one case with and without its challenges, caching a graph per set of withdrawals."""

    def __init__(
        self,
        components: PackComponents,
        case: Case,
        options: ExplainOptions,
        model_run: ModelRun | None = None,
        *,
        targets_leader: bool = False,
        linked: LinkedEvaluators | None = None,
        premise_ids: Sequence[str] = (),
    ) -> None:
        """Resolve the challenges against the case's graph.

        Args:
            components: The loaded pack's spec, model, rules and verbalizer.
            case: The validated case.
            options: Supplies the challenges, and the options for collecting evidence.
            model_run: The result of `run_model` for `case`, if the caller has it already.
            targets_leader: Whether the leading hypothesis is the target, unless `options` names one.
            linked: The evaluators of `case.linked`, if the caller has them already.
            premise_ids: Findings that another pack rests on, and that the graph therefore states if they are known.

        Raises:
            LimitError: If there are more than `MAX_CHALLENGES` challenges.
            ArgxaiError: If a challenge is invalid. Its `field` is `challenges.<index>`.
        """
        self._components, self._caller_case, self._model_run = components, case, model_run
        self._premise_ids = premise_ids
        linked_target = route_hypothesis(components, case, options.target) if options.target else None
        self._linked = linked or self._create_linked_evaluators(dict([linked_target] if linked_target else []))
        self._links = {
            name: self._linked.build_link(name, evaluator.evaluate_unchallenged())
            for name, evaluator in self._linked.by_name.items()
        }
        self._case = self._merge_supplies(self._links)
        if targets_leader and not options.target:
            probabilities = rank_hypotheses(components.spec, self._get_model_run().prediction.get_support())
            options = replace(options, target=next(iter(probabilities)))
        elif options.target and not linked_target:
            options = replace(options, target=find_hypothesis(components, options.target, "target"))
        self._options, challenges = replace(options, target=None) if linked_target else options, options.challenges
        self._caller_input: CallerInput | None = CallerInput(case, options, {})
        self._challenges: list[ResolvedChallenge] = []
        # By the withdrawn (finding, source) pairs, and the ids of the challenges to linked cases.
        self._graph_cache: dict[tuple[frozenset[tuple[str, str | None]], tuple[str, ...]], CaseGraph] = {}
        if len(challenges) > MAX_CHALLENGES:
            raise LimitError(
                f"challenges must have no more than {MAX_CHALLENGES} entries, got {len(challenges)}.",
                field="challenges",
            )
        for number, challenge in enumerate(challenges, 1):
            try:
                self._add_challenge(number, challenge)
            except ArgxaiError as error:
                error.field = f"challenges.{len(self._challenges)}"
                raise

    @property
    def case(self) -> Case:
        """The case with the findings that its linked cases supply, before any challenge."""
        return self._case

    def _create_linked_evaluators(self, targets: Mapping[str, str]) -> LinkedEvaluators:
        evaluators = {
            name: ChallengeEvaluator(
                self._components.get_linked(name),
                case,
                ExplainOptions(target=targets.get(name)),
                premise_ids=self._components.spec.links[name].premise_ids,
            )
            for name, case in self._caller_case.linked.items()
        }
        for evaluator in evaluators.values():
            evaluator._caller_input = None  # the joint explanation records it
        return LinkedEvaluators(self._components, self._caller_case, evaluators)

    def _merge_supplies(self, links: Mapping[str, LinkedEvaluation]) -> Case:
        supplies = {name: link.supplies for name, link in links.items()}
        return merge_supplies(self._components.spec, self._caller_case, supplies) if links else self._caller_case

    def _add_challenge(self, number: int, challenge: Challenge) -> ResolvedChallenge:
        """Resolve a challenge and append it, also to the evaluator of the linked case that it concerns.

        Returns:
            The appended challenge.
        """
        if route := self._linked.route_challenge(challenge):
            resolved_challenge, (link_name, local_challenge) = ResolvedChallenge(number, challenge), route
            linked_challenge = self._linked.by_name[link_name]._add_challenge(number, local_challenge)
            resolved_challenge.link, resolved_challenge.question = link_name, linked_challenge.question
            if linked_challenge.withdrawals:
                resolved_challenge.linked_finding = link_name + LINK_SEPARATOR + linked_challenge.withdrawals[0].finding
        else:
            resolved_challenge = self._resolve_challenge(number, challenge)
            countered = next((item for item in self._challenges if item.id == resolved_challenge.target), None)
            if countered and countered.link:
                self._linked.by_name[countered.link]._add_challenge(number, challenge)
                resolved_challenge.link = countered.link
        self._challenges.append(resolved_challenge)
        return resolved_challenge

    def evaluate_unchallenged(self) -> CaseEvaluation:
        """Return the evaluation of the case without any challenge."""
        return CaseEvaluation(self._get_or_build_graph([]))

    def apply_changes(self, changes: Mapping[str, object]) -> ChallengeEvaluator:
        """Return a new evaluator for the changed case. Withdrawals of a changed finding are dropped.

        Args:
            changes: New values by finding name. None makes a finding unknown.

        Raises:
            ArgxaiError: If a change is invalid. Its `field` starts with `changes`.
        """
        original_case = self._caller_case
        routes = {name: route_finding(self._components, original_case, str(name)) for name in changes}
        linked_changes: dict[str, dict[str, object]] = {name: {} for name in original_case.linked}
        for name, route in routes.items():
            if route:
                linked_changes[route.link][route.name] = changes[name]
        own_changes = {name: value for name, value in changes.items() if not routes[name]}
        spec = self._components.spec
        case, changed_ids = change_findings(spec, self._components.reader, original_case, own_changes)
        for link_name, link_changes in linked_changes.items():
            shared_values = select_shared_findings(spec, case, link_name, self._components.get_linked(link_name).spec)
            link_changes |= {
                name: shared_values.get(name) for name in spec.links[link_name].shares if name in changed_ids
            }
        evaluator = ChallengeEvaluator(
            self._components,
            case,
            replace(self._options, challenges=[]),
            self._get_reusable_model_run(),
            linked=self._linked.apply_changes(case, changed_ids, linked_changes),
            premise_ids=self._premise_ids,
        )
        # The changed case alone gives the same evaluation, unless it loses a derived finding or a challenge's target.
        is_self_contained = not (
            case.linked or any(spec.finding_by_id[name].measured for name in case.withdrawn)
        ) and all(
            item.finding and self._components.reader.resolve_finding(item.finding).id not in changed_ids
            for item in self._options.challenges
        )
        evaluator._caller_input = self._caller_input and (
            self._caller_input._replace(case=case)
            if is_self_contained
            else self._caller_input._replace(changes=changes)
        )
        for resolved_challenge in map(copy, self._challenges):
            resolved_challenge.withdrawals = [
                withdrawal for withdrawal in resolved_challenge.withdrawals if withdrawal.finding not in changed_ids
            ]
            if (
                resolved_challenge.target
                or resolved_challenge.withdrawals
                or resolved_challenge.link
                or resolved_challenge.diagnosis
            ):
                evaluator._challenges.append(resolved_challenge)
        return evaluator

    def evaluate(self) -> CaseEvaluation:
        """Return the evaluation of the case under all challenges."""
        if not self._challenges:
            return self.evaluate_unchallenged()
        baseline = self.evaluate_unchallenged()
        active_challenges = self._find_active_challenges()
        current_graph, withdrawals = self._get_current_graph()
        # An alert depends only on its findings. An objection to its rule is shown, but does not suppress it.
        alerts = CaseEvaluation(current_graph).alerts
        lifted_alerts = [
            baseline_alert
            for baseline_alert in baseline.alerts
            if all(baseline_alert.alert.id != raised_alert.alert.id for raised_alert in alerts)
        ]
        case_graph = replace(
            current_graph,
            graph_builder=current_graph.graph_builder.copy(),
            evidence=list(current_graph.evidence),
            challenges=[resolved_challenge.id for resolved_challenge in active_challenges],
            lifted_alerts=[raised_alert for raised_alert in lifted_alerts if raised_alert.alert.severity != "info"],
            contested_argument_ids=[
                resolved_challenge.target
                for resolved_challenge in active_challenges
                if resolved_challenge.target and not resolved_challenge.withdrawals
            ],
            own_diagnoses=[
                OwnDiagnosis(item.id, item.author, item.diagnosis, item.hypothesis)
                for item in active_challenges
                if item.diagnosis and not item.link
            ],
            withdrawals=list({withdrawal[1:]: withdrawal for withdrawal in withdrawals}.values()),
        )
        for resolved_challenge in self._challenges:
            add_challenge_argument(case_graph.graph_builder, resolved_challenge)
        if withdrawals:
            for cached_graph in self._graph_cache.values():
                add_withdrawn_arguments(case_graph, cached_graph.graph_builder, withdrawals)
        for resolved_challenge in self._challenges:
            self._add_challenge_attacks(
                case_graph.graph_builder, resolved_challenge, resolved_challenge in active_challenges
            )
        for challenge_id, finding, source in withdrawals:
            if source in self._links:
                case_graph.graph_builder.add_attack(challenge_id, format_report_id(finding, str(source)), "undermine")
        issues = [*case_graph.issues, *case_graph.subtype_issues]
        undercut_open_parents(case_graph.graph_builder, issues, self._components.spec)
        withhold_estimates(case_graph.graph_builder, issues)
        return CaseEvaluation(case_graph, alerts)

    def _find_active_challenges(self) -> list[ResolvedChallenge]:
        """Return the undefeated challenges. Only a later one can defeat another, so one backward pass suffices."""
        defeated_ids: set[str | None] = set()
        for resolved_challenge in reversed(self._challenges):
            if resolved_challenge.id not in defeated_ids:
                defeated_ids.add(resolved_challenge.target)
        return [
            resolved_challenge for resolved_challenge in self._challenges if resolved_challenge.id not in defeated_ids
        ]

    def _get_model_run(self) -> ModelRun:
        if self._model_run is None:
            self._model_run = run_model(self._components, self._case)
        return self._model_run

    def _get_reusable_model_run(self) -> ModelRun | None:
        """Return the case's model run if it also holds for other findings."""
        return self._get_model_run() if implements_protocol(self._components.model, RecordingOnlyModel) else None

    def _get_current_graph(self) -> tuple[CaseGraph, list[Withdrawal]]:
        """Return the graph under the challenges so far, and the withdrawals, with the supplies that have lapsed."""
        active_challenges = self._find_active_challenges()
        withdrawals = [withdrawal for challenge in active_challenges for withdrawal in challenge.withdrawals]
        case_graph = self._get_or_build_graph(withdrawals, [item for item in self._challenges if item.link])
        for name, challenge_id in {item.link: item.id for item in active_challenges if item.link}.items():
            lapsed_ids = (item for item in self._links[name].supplies if item not in case_graph.links[name].supplies)
            withdrawals += [Withdrawal(challenge_id, finding_id, name) for finding_id in lapsed_ids]
        return case_graph, withdrawals

    def _get_or_build_graph(
        self, withdrawals: Sequence[Withdrawal], linked_challenges: Sequence[ResolvedChallenge] = ()
    ) -> CaseGraph:
        withdrawn_keys = frozenset((withdrawal.finding, withdrawal.source) for withdrawal in withdrawals)
        cache_key = (withdrawn_keys, tuple(challenge.id for challenge in linked_challenges))
        if cache_key not in self._graph_cache:
            links = self._links | {
                name: self._linked.build_link(name, self._linked.by_name[name].evaluate())
                for name in {challenge.link for challenge in linked_challenges if challenge.link}
            }
            case = self._merge_supplies(links) if linked_challenges else self._case
            case_graph = self._graph_cache[cache_key] = build_case_graph(
                self._components,
                remove_withdrawn_findings(self._components.spec, case, withdrawn_keys),
                self._options,
                self._get_reusable_model_run() if any(cache_key) else self._get_model_run(),
                links,
            )
            case_graph.caller_input = self._caller_input
            if self._premise_ids and not withholds_all_verdicts(case_graph.evidence):
                known_ids = (name for name in self._premise_ids if name in case_graph.case.findings)
                case_graph.graph_builder.add_observations(known_ids)
        return self._graph_cache[cache_key]

    def _resolve_challenge(self, number: int, challenge: Challenge) -> ResolvedChallenge:
        resolved_challenge = ResolvedChallenge(number, challenge)
        if challenge.diagnosis:
            hypothesis_index = NormalizedNameIndex((name, name) for name in self._components.spec.hypothesis_by_id)
            resolved_challenge.hypothesis = hypothesis_index.get(challenge.diagnosis)
        if challenge.finding:
            resolved_challenge.withdrawals = [
                self._resolve_withdrawal(resolved_challenge, challenge.finding, challenge.source)
            ]
        elif challenge.hypothesis:
            resolved_challenge.target = format_summary_id(
                Position(find_hypothesis(self._components, challenge.hypothesis, "hypothesis"))
            )
        elif not challenge.argument:  # only the challenger's own diagnosis is given
            resolved_challenge.target = find_contradicted_summary(
                self._get_current_graph()[0], resolved_challenge.hypothesis
            )
        elif challenge.kind == "counter" and any(
            challenge.argument == previous_challenge.id for previous_challenge in self._challenges
        ):
            resolved_challenge.target = challenge.argument
        else:
            graph_builder, argument = self._find_argument(str(challenge.argument))
            resolved_challenge.target = argument.id
            if challenge.question:
                resolved_challenge.question = self._find_question(argument, challenge.question)
            # Any challenge to an observation withdraws its finding.
            if argument.scheme == "observation" or (
                resolved_challenge.question and resolved_challenge.question.doubts_findings
            ):
                statement_ids = [argument.conclusion] if argument.scheme == "observation" else argument.premises
                findings = filter(None, (graph_builder.statements[statement].finding for statement in statement_ids))
                resolved_challenge.withdrawals = [
                    Withdrawal(resolved_challenge.id, finding, argument.reporter) for finding in findings
                ]
        return resolved_challenge

    def _resolve_withdrawal(self, resolved_challenge: ResolvedChallenge, name: str, source: str | None) -> Withdrawal:
        finding = self._components.reader.resolve_finding(name).id
        sources_by_normalized_name = {
            normalize_name(report.source): report.source for report in self._case.reports.get(finding, ())
        }
        if finding not in self._get_or_build_graph([]).case.findings and not sources_by_normalized_name:
            raise OptionError(f"Finding '{finding}' is unknown in this case, so it cannot be withdrawn.")
        if source and normalize_name(source) not in sources_by_normalized_name:  # a resource without its date
            dated_sources = [item for item in sources_by_normalized_name.values() if item.startswith(f"{source} (")]
            source = dated_sources[0] if len(dated_sources) == 1 else source
        if source and normalize_name(source) not in sources_by_normalized_name:
            hint = (
                suggest_name(source, sources_by_normalized_name.values())
                if sources_by_normalized_name
                else "Remove source from the challenge."
            )
            raise OptionError(f"'{finding}' has no report from '{source}'.", cure=hint)
        return Withdrawal(
            resolved_challenge.id, finding, sources_by_normalized_name[normalize_name(source)] if source else None
        )

    def _iter_candidate_graphs(self) -> Iterator[GraphBuilder]:
        """Yield the graphs that the caller may have received. Those after a withdrawal are built lazily."""
        yield self._get_or_build_graph([]).graph_builder
        yield from [case_graph.graph_builder for case_graph in self._graph_cache.values()]
        yield self._get_current_graph()[0].graph_builder

    def _find_argument(self, argument_id: str) -> tuple[GraphBuilder, DraftArgument]:
        for graph_builder in self._iter_candidate_graphs():
            if argument := graph_builder.arguments.get(argument_id):
                if argument.scheme in MEASURED_SCHEMES:
                    hint = f"Doubt the underlying findings, or challenge the model's argument '{MODEL_ARGUMENT_ID}'."
                    raise OptionError(
                        f"Argument '{argument_id}' is a measurement, which cannot be challenged.", cure=hint
                    )
                return graph_builder, argument
        raise OptionError(
            f"There is no argument '{argument_id}' in this case.",
            cure=suggest_name(argument_id, graph_builder.arguments),
        )

    def _find_question(self, argument: DraftArgument, question_id: str) -> SchemeQuestion:
        questions = {
            question.id: question for question in self._components.schemes.by_id[argument.scheme].critical_questions
        }
        if question_id not in questions:
            hint = suggest_name(question_id, questions) if questions else "Give a counter-argument's text instead."
            raise OptionError(f"'{argument.id}' has no critical question '{question_id}'.", cure=hint)
        return questions[question_id]

    def _add_challenge_attacks(
        self, graph_builder: GraphBuilder, resolved_challenge: ResolvedChallenge, is_active: bool
    ) -> None:
        if resolved_challenge.target and resolved_challenge.target in graph_builder.arguments:
            graph_builder.add_attack(
                resolved_challenge.id,
                resolved_challenge.target,
                get_attack_kind(resolved_challenge.question) if resolved_challenge.question else "undercut",
            )
            if resolved_challenge.question and is_active:
                target = graph_builder.arguments[resolved_challenge.target]
                previous_check = target.checks.get(resolved_challenge.question.id, Check(False))
                checks = {**target.checks, resolved_challenge.question.id: Check(False, previous_check.value)}
                graph_builder.arguments[target.id] = replace(target, checks=checks)
        for _, finding, source in resolved_challenge.withdrawals:
            if finding in self._case.reports:
                sources = [source] if source else [report.source for report in self._case.reports[finding]]
                observations = [format_report_id(finding, report_source) for report_source in sources]
            else:
                original_graph = self._get_or_build_graph([]).graph_builder
                if finding not in original_graph.findings:  # derived from a finding that `what_if` made unknown
                    continue
                graph_builder.origins = original_graph.origins
                graph_builder.add_observation(finding, original_graph.findings[finding])
                observations = [format_observation_argument_id(finding)]
            for observation in observations:
                graph_builder.add_attack(resolved_challenge.id, observation, "undermine")

"""Convert a decision tree to an argument graph, and verbalize it."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from argxai.argumentation.evaluation import CaseEvaluation, CaseGraph
from argxai.argumentation.from_evidence import add_evidence_arguments
from argxai.argumentation.graph_builder import AudienceText, DraftArgument, DraftStatement, GraphBuilder
from argxai.argumentation.ids import (
    format_diagnosis_statement_id,
    format_doubt_statement_id,
    format_evidence_argument_id,
    format_evidence_id,
    format_stance_statement_id,
    format_summary_id,
)
from argxai.argumentation.issues import Issue, Position
from argxai.argumentation.schemes import SchemeRegistry
from argxai.embeddings.bins import FeatureBins
from argxai.embeddings.details import GroupCounts, InseparableDetails, PathCondition, SeparationMetrics, TreePathDetails
from argxai.embeddings.paths import DecisionPath, describe_tree, find_paths
from argxai.embeddings.tables import FeatureTable, build_feature_spec
from argxai.embeddings.tree import FOLD_COUNT, SeparationResult
from argxai.options import ExplainOptions
from argxai.schema.base import round_for_output
from argxai.schema.case import Case
from argxai.schema.embeddings import Comparison, Node, TreeCondition
from argxai.schema.evidence import Check, Doubt, Evidence, Sufficiency
from argxai.schema.explanation import Estimate, Prediction, Sentence
from argxai.schema.phrases import Phrases
from argxai.verbalization.verbalizer import Verbalizer

_DIFFERENT_POSITION = Position("different")
_ISSUE = Issue(_DIFFERENT_POSITION.hypothesis, (_DIFFERENT_POSITION,), (_DIFFERENT_POSITION,))
SEPARATION_ARGUMENT_ID = format_summary_id(_DIFFERENT_POSITION)
_INSEPARABLE_EVIDENCE_ID = format_evidence_id("doubt", "inseparable")
_INSEPARABLE_ARGUMENT_ID = format_evidence_argument_id(_INSEPARABLE_EVIDENCE_ID, "doubt", scheme_id="doubt")
_MAX_VERBALIZED_PATHS = 3  # per group; the graph and the tree contain all paths
_UNIFORM_PREDICTION = Prediction(
    mode="exclusive", top="a", hypotheses=[Estimate(id=side, probability=0.5) for side in "ab"]
)


class TreeArgumentBuilder:
    """Builds and verbalizes the arguments of trees that are fitted on one feature table."""

    def __init__(
        self, table_name: str, table: FeatureTable, phrases: Mapping[str, Phrases], template_directory: Path | None
    ) -> None:
        """Discretize the table and create its verbalizer.

        Args:
            table_name: The name reported in each comparison.
            table: The features.
            phrases: The pack's phrases, keyed by language.
            template_directory: Templates that override the built-in ones, or None.
        """
        self.name, self.bins = table_name, FeatureBins.from_table(table)
        self._spec, self._schemes = build_feature_spec(table.columns), SchemeRegistry()
        self.verbalizer = Verbalizer(self._spec, self._schemes, None, phrases, template_directory)

    def build_comparison(self, separation: SeparationResult, lang: str) -> Comparison:
        """Return the comparison of two groups: the tree, its evidence, the argument graph and the text.

        Args:
            separation: The fitted tree with its cross-validation result.
            lang: The language code of the text.
        """
        tree = describe_tree(separation.tree, self.bins, self._spec.findings, partial(self.verbalize_condition, lang))
        paths = find_paths(tree)
        metrics = SeparationMetrics(
            a=tree.a, b=tree.b, folds=FOLD_COUNT, accuracy=separation.balanced_accuracy, chance=separation.chance_limit
        )
        evidence: list[Evidence] = [
            self._build_path_evidence(path, path_number, tree, lang) for path_number, path in enumerate(paths, 1)
        ]
        if not separation.separable:
            details = InseparableDetails(**dict(metrics), split=bool(paths))
            evidence.append(Doubt(id=_INSEPARABLE_EVIDENCE_ID, code="inseparable", details=details.to_dict()))
        graph_builder = self._build_graph(evidence, separation, lang)
        evaluation = CaseEvaluation(
            CaseGraph(Case(), _UNIFORM_PREDICTION, [_ISSUE], ("a", "b"), (), None, evidence, graph_builder)
        )
        graph = self.verbalizer.render_graph(
            self.verbalizer.create_render_context(evaluation, ExplainOptions(lang=lang))
        )

        arguments_by_evidence = {
            argument.evidence[0]: argument
            for argument in graph.arguments
            if argument.evidence and argument.scheme != "objection"
        }
        for path, evidence_item in zip(paths, evidence, strict=False):
            path.leaf.argument = arguments_by_evidence[evidence_item.id].id
        if separation.separable:
            accepted_arguments = [argument for argument in arguments_by_evidence.values() if argument.label == "in"]
            verbalized_arguments = [
                argument
                for group_id in "ab"
                for argument in [
                    candidate
                    for candidate in accepted_arguments
                    if candidate.conclusion == format_stance_statement_id("favours", group_id)
                ][:_MAX_VERBALIZED_PATHS]
            ]
            sentences = [
                Sentence(
                    text=self.render_template(
                        lang, "separable", figures=metrics.to_dict(), clear=bool(verbalized_arguments)
                    ),
                    arguments=[SEPARATION_ARGUMENT_ID],
                ),
                *(Sentence(text=argument.text, arguments=[argument.id]) for argument in verbalized_arguments),
                Sentence(
                    text=self.render_template(lang, "tree_caveat"), arguments=[SEPARATION_ARGUMENT_ID], role="caveat"
                ),
            ]
        else:
            doubt_argument = arguments_by_evidence[evidence[-1].id]
            sentences = [Sentence(text=doubt_argument.text, arguments=[doubt_argument.id], role="doubt")]
        return Comparison(
            separable=evaluation.issue_verdicts[0].status == "accepted",
            balanced_accuracy=separation.balanced_accuracy,
            chance_limit=separation.chance_limit,
            table=self.name,
            tree=tree,
            evidence=evidence,
            graph=graph,
            sentences=sentences,
            text=" ".join(sentence.text for sentence in sentences),
        )

    def render_template(self, lang: str, template_name: str, **context: object) -> str:
        """Return the text of a template, rendered for the expert audience.

        Args:
            lang: The language code.
            template_name: The name of a template of the embeddings family.
            **context: The template variables.
        """
        return self.verbalizer.get_renderer(lang).render_template(template_name, "expert", context)

    def verbalize_condition(self, lang: str, condition: TreeCondition | None) -> str:
        """Return a condition as a main clause, without capitalization or a full stop.

        Args:
            lang: The language code.
            condition: A split condition, or None for the root.
        """
        renderer = self.verbalizer.get_renderer(lang)
        template = renderer.environment.get_template("embeddings/condition.j2")
        finding = condition and renderer.lexicon.get_finding_view(condition.feature, condition.value)
        return " ".join(template.render(test=condition and condition.test, finding=finding).split())

    def verbalize_path(self, lang: str, conditions: Sequence[TreeCondition]) -> str:
        """Return the conditions of a path as a conjunction of clauses.

        Args:
            lang: The language code.
            conditions: The conditions, in order from the root.
        """
        return self.verbalizer.get_renderer(lang).lexicon.filters.listed(
            self.verbalize_condition(lang, condition) for condition in conditions
        )

    def _build_path_evidence(self, path: DecisionPath, path_number: int, root: Node, lang: str) -> Sufficiency:
        return Sufficiency(
            id=format_evidence_id("sufficiency", "path", str(path_number)),
            hypothesis=path.leaf.group,
            findings={
                condition.feature: condition.value
                for condition in path.conditions
                if condition.test == "=" and condition.value
            },
            precision=round_for_output(path.precision),
            checks={"precision": Check(path.is_significant, round_for_output(path.precision))},
            details=TreePathDetails(
                conditions=[PathCondition(**dict(condition)) for condition in path.conditions],
                wording=self.verbalize_path(lang, path.conditions),
                rows=GroupCounts(a=path.leaf.a, b=path.leaf.b),
                of=GroupCounts(a=root.a, b=root.b),
            ).to_dict(),
        )

    def _build_graph(self, evidence: Sequence[Evidence], separation: SeparationResult, lang: str) -> GraphBuilder:
        graph_builder = GraphBuilder({})

        def add_statement(statement_id: str, form: str, group_id: str | None = None) -> str:
            statement_text = AudienceText({lang: self.render_template(lang, "claim", form=form, side=group_id)})
            return graph_builder.add_statement(
                DraftStatement(statement_id, form, group_id, audience_text=statement_text)
            )

        path_evidence = [evidence_item for evidence_item in evidence if isinstance(evidence_item, Sufficiency)]
        claim_statement_id = add_statement(format_diagnosis_statement_id(_DIFFERENT_POSITION), "diagnosis")
        statement_ids = {
            group_id: add_statement(format_stance_statement_id("favours", group_id), "favours", group_id)
            for group_id in sorted({evidence_item.hypothesis for evidence_item in path_evidence})
        }
        premise_ids = [
            statement_ids[group_id]
            for group_id in statement_ids
            if any(
                evidence_item.hypothesis == group_id and evidence_item.checks["precision"].passed
                for evidence_item in path_evidence
            )
        ]
        checks = {"chance": Check(separation.separable, separation.balanced_accuracy)}
        graph_builder.add_argument(
            DraftArgument(
                SEPARATION_ARGUMENT_ID, "separation", claim_statement_id, premise_ids, "evidence", checks=checks
            )
        )
        if not separation.separable:
            add_statement(format_doubt_statement_id(_INSEPARABLE_EVIDENCE_ID), "doubt")
        add_evidence_arguments(graph_builder, evidence, self._spec, self._schemes)
        if not separation.separable:  # the paths then fit noise, whatever their precision
            for argument in [
                candidate
                for candidate in graph_builder.arguments.values()
                if candidate.scheme in ("separation", "sufficiency")
            ]:
                graph_builder.add_attack(_INSEPARABLE_ARGUMENT_ID, argument.id, "undercut")
        return graph_builder

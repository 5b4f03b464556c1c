"""Reduce the argument graph to trees that read from the top: each alert and verdict, with reasons and objections."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from argxai.argumentation.ids import (
    MODEL_ARGUMENT_ID,
    format_observation_argument_id,
    is_challenge_id,
    qualify_id,
    split_argument_id,
)
from argxai.dialogue.challenges import MEASURED_SCHEMES
from argxai.pack import Pack
from argxai.reports.outline import find_hidden_hypotheses, get_hypothesis_name, qualify_name
from argxai.schema.base import Label
from argxai.schema.explanation import Alert, Explanation, Reason, Verdict
from argxai.schema.graph import Argument, Statement

MAX_VISIBLE_REASONS = 3
MAX_VISIBLE_NESTED_REASONS = 1
MAX_VISIBLE_OBJECTIONS = 2
MAX_DEPTH = 12

_POSITION_SCHEMES = frozenset({"summary", "estimate"})  # their rebuttals of each other add nothing to the labels
_SUPPORT_FORMS = ("rules_for", "favours")
_OBJECTION_FORMS = ("excludes", "opposes")

type Relation = Literal["because", "but", "subtype", "candidate"]


@dataclass(slots=True)
class MapNode:
    """A statement or an argument in the compact map."""

    text: str
    relation: Relation | None = None  # to its parent; None for a root
    label: Label = "in"
    note: str = ""  # such as a finding's source
    argument: str | None = None  # the id that a challenge to this node names
    finding: str | None = None  # the qualified name that a doubt about this node names
    children: list[MapNode] = field(default_factory=list)
    collapsed_children: list[MapNode] = field(default_factory=list)


def _join_reasons(reasons: Iterable[Reason]) -> str:
    return " ".join(dict.fromkeys(reason.text for reason in reasons))


class MapTreeBuilder:
    """Builds the trees of one explanation, without anything about a hypothesis that its text omits."""

    def __init__(self, explanation: Explanation, pack: Pack) -> None:
        """Index the graph.

        Args:
            explanation: Its graph includes those of its linked cases.
            pack: The pack that produced the explanation.
        """
        graph = explanation.graph
        self._parts: dict[str | None, tuple[Explanation, Pack]] = {None: (explanation, pack)}
        self._parts |= {name: (item, pack.get_linked(name)) for name, item in explanation.linked.items()}
        self._statements = {statement.id: statement for statement in graph.statements}
        self._arguments = {argument.id: argument for argument in graph.arguments}
        self._hidden_ids: set[str] = set()
        for link, (part, part_pack) in self._parts.items():
            hypothesis_ids = find_hidden_hypotheses(part, part_pack)
            items = [*part.evidence, *(statement for statement in graph.statements if statement.link == link)]
            self._hidden_ids |= {item.id for item in items if item.hypothesis in hypothesis_ids}
        self._supporters: defaultdict[str, list[Argument]] = defaultdict(list)
        for argument in graph.arguments:
            self._supporters[argument.conclusion].append(argument)
        self._attackers: defaultdict[str, list[Argument]] = defaultdict(list)
        for attack in graph.attacks:
            self._attackers[attack.target].append(self._arguments[attack.source])
        self._expanded_ids: set[str] = set()  # a tree shows the grounds of each statement once

    def build_alert_tree(self, alert: Alert) -> MapNode:
        """Return an alert with the chain of reasons beneath it, down to a linked case's measurements.

        Args:
            alert: An alert of the explanation.
        """
        self._expanded_ids.clear()
        arguments = (self._arguments[argument_id] for argument_id in alert.arguments)
        return MapNode(alert.text, children=self._build_argument_nodes(arguments, "because", 1))

    def build_verdict_tree(self, verdict: Verdict, undecided_text: str) -> MapNode:
        """Return an accepted hypothesis with its subtype, or else why the verdict is undecided, with the candidates.

        Args:
            verdict: An accepted or undecided verdict of the explanation.
            undecided_text: Stands for the reasons of an undecided verdict that has none.
        """
        self._expanded_ids.clear()
        explanation, _ = self._parts[None]
        diagnoses = {
            item.hypothesis: item for item in self._statements.values() if item.form == "diagnosis" and not item.link
        }
        if verdict.status == "accepted" and verdict.hypothesis in diagnoses:
            root = self._build_diagnosis_node(diagnoses[verdict.hypothesis], None, 0)
            root.note = _join_reasons(verdict.subtype_reasons)
            if verdict.subtype:
                root.children.append(self._build_diagnosis_node(diagnoses[verdict.subtype], "subtype", 0))
            return root
        cited_arguments = [self._arguments[item] for reason in verdict.reasons for item in reason.arguments]
        cited_ids = {argument.conclusion for argument in cited_arguments}
        leading_id = None if explanation.decision else explanation.prediction.top
        candidates = [
            statement
            for hypothesis_id in ([verdict.label] if verdict.label else explanation.prediction.get_support())
            if (statement := diagnoses.get(hypothesis_id)) and statement.id not in self._hidden_ids
            if statement.label != "out" or statement.id in cited_ids or hypothesis_id in (leading_id, verdict.label)
        ]
        self._expanded_ids |= {argument.id for argument in cited_arguments if argument.scheme == "doubt"}
        premise_ids = [item for argument in cited_arguments if argument.scheme == "doubt" for item in argument.premises]
        root = MapNode(_join_reasons(verdict.reasons) or undecided_text, label="undecided")
        for statement in candidates:
            node = self._build_diagnosis_node(statement, "candidate", 0)
            node.label = "undecided"  # a defeated summary leaves its hypothesis open, and does not exclude it
            (root.collapsed_children if verdict.label else root.children).append(node)  # many labels may be open
        root.collapsed_children += self._build_premise_nodes(premise_ids, 1)
        return root

    def _is_hidden(self, argument: Argument) -> bool:
        if argument.scheme == "doubt":
            return argument.id in self._expanded_ids  # the tree already states it
        premise_ids = () if argument.rule else argument.premises
        return not self._hidden_ids.isdisjoint((*argument.evidence, *premise_ids))

    def _build_premise_nodes(self, statement_ids: Iterable[str], depth: int) -> list[MapNode]:
        if depth > MAX_DEPTH:
            return []
        nodes = []
        for statement in (self._statements[item] for item in dict.fromkeys(statement_ids)):
            if statement.id in self._hidden_ids:
                continue
            if statement.form == "diagnosis":
                nodes.append(self._build_diagnosis_node(statement, "because", depth))
            else:
                nodes.append(self._build_statement_node(statement, depth))
        return nodes

    def _mark_expanded(self, statement: Statement) -> bool:
        """Return whether this is the statement's first occurrence in the tree."""
        is_first = statement.id not in self._expanded_ids
        self._expanded_ids.add(statement.id)
        return is_first

    def _build_statement_node(self, statement: Statement, depth: int) -> MapNode:
        node = MapNode(statement.text, "because", statement.label)
        arguments = self._supporters[statement.id]
        observations = [argument for argument in arguments if argument.scheme == "observation"]
        if statement.finding and observations:
            node.finding = qualify_name(statement.link, statement.finding)
            plain_id = format_observation_argument_id(statement.finding)  # its text names no source
            node.note = " ".join(
                argument.text
                for argument in observations
                if argument.source == "measured" or split_argument_id(argument.id)[1] != plain_id
                if not argument.premises
            )
        if self._mark_expanded(statement):
            premise_nodes: list[MapNode] = []
            for premise_id in (premise_id for argument in observations for premise_id in argument.premises):
                if not premise_nodes or premise_id not in self._expanded_ids:
                    premise_nodes += self._build_premise_nodes([premise_id], depth + 1)
            inferences = (argument for argument in arguments if argument.scheme != "observation")
            node.children = [
                *premise_nodes,
                *self._build_argument_nodes(inferences, "because", depth + 1),
                *self._build_objection_nodes(observations, depth + 1),
            ]
        return node

    def _build_argument_nodes(self, arguments: Iterable[Argument], relation: Relation, depth: int) -> list[MapNode]:
        return list(self._iter_argument_nodes(arguments, relation, depth)) if depth <= MAX_DEPTH else []

    def _iter_argument_nodes(self, arguments: Iterable[Argument], relation: Relation, depth: int) -> Iterator[MapNode]:
        for argument in {argument.id: argument for argument in arguments}.values():
            if self._is_hidden(argument):
                continue
            if argument.scheme == "second_opinion":  # its rules say more than it does
                rules = (rule for premise_id in argument.premises for rule in self._supporters[premise_id])
                yield from self._iter_argument_nodes(rules, relation, depth)
                continue
            node = MapNode(argument.text, relation, argument.label)
            if argument.scheme not in MEASURED_SCHEMES or is_challenge_id(argument.id):
                node.argument = argument.id
            if argument.scheme == "objection" or (argument.scheme == "observation" and relation == "but"):
                has_note = bool(argument.author) or argument.scheme == "observation"
                node.text, node.note = self._statements[argument.conclusion].text, argument.text if has_note else ""
            premise_nodes = self._build_premise_nodes(argument.premises, depth + 1)
            if not argument.evidence:
                node.children = premise_nodes
            elif any(item.children or item.note for item in premise_nodes):  # else its text says all that they do
                node.collapsed_children = premise_nodes
            if argument.scheme != "observation":
                self._add_objections(node, argument, depth + 1)
            yield node

    def _add_objections(self, node: MapNode, argument: Argument, depth: int) -> None:
        if argument.id not in self._expanded_ids:
            self._expanded_ids.add(argument.id)
            node.children += self._build_objection_nodes([argument], depth)

    def _build_objection_nodes(self, targets: Iterable[Argument], depth: int) -> list[MapNode]:
        attackers = [
            attacker
            for target in targets
            for attacker in self._attackers[target.id]
            if attacker.label != "out" and attacker.scheme not in _POSITION_SCHEMES
        ]
        return self._build_argument_nodes(attackers, "but", depth)

    def _list_arguments_on(self, diagnosis: Statement, forms: Iterable[str]) -> list[Argument]:
        """Return the arguments whose conclusions have one of `forms` and the hypothesis of `diagnosis`."""
        return [
            argument
            for form in forms
            for statement in self._statements.values()
            if (statement.form, statement.hypothesis, statement.link) == (form, diagnosis.hypothesis, diagnosis.link)
            for argument in self._supporters[statement.id]
        ]

    def _build_diagnosis_node(self, statement: Statement, relation: Relation | None, depth: int) -> MapNode:
        part, part_pack = self._parts[statement.link]
        name = statement.text if part.decision else get_hypothesis_name(part, part_pack, str(statement.hypothesis))
        supporters = self._supporters[statement.id]
        summaries = [argument for argument in supporters if argument.scheme == "summary"]
        node = MapNode(name, relation, statement.label, argument=summaries[0].id if summaries else None)
        if not self._mark_expanded(statement):
            return node
        reasons = [item for item in supporters if item.scheme != "summary"]
        reasons += self._list_arguments_on(statement, _SUPPORT_FORMS)
        reason_nodes = self._build_argument_nodes(reasons, "because", depth + 1)
        contrary_nodes = self._build_argument_nodes(
            self._list_arguments_on(statement, _OBJECTION_FORMS), "but", depth + 1
        )
        visible_counts = (MAX_VISIBLE_NESTED_REASONS, 1) if depth else (MAX_VISIBLE_REASONS, MAX_VISIBLE_OBJECTIONS)
        for nodes, visible_count in zip((reason_nodes, contrary_nodes), visible_counts, strict=True):
            nodes.sort(key=lambda item: item.label == "out")
            visible_count = min(visible_count, sum(item.label != "out" for item in nodes))
            node.children += nodes[:visible_count]
            node.collapsed_children += nodes[visible_count:]
        node.children += self._build_objection_nodes(summaries, depth + 1)
        model_id = qualify_id(statement.link, MODEL_ARGUMENT_ID) if statement.link else MODEL_ARGUMENT_ID
        premises = (self._statements[premise_id] for summary in summaries for premise_id in summary.premises)
        for estimate in (premise for premise in premises if premise.form == "estimate"):
            model_arguments = [self._arguments[model_id]] if model_id in self._arguments else []
            objections = self._build_objection_nodes([*model_arguments, *self._supporters[estimate.id]], depth + 2)
            estimate_node = MapNode(estimate.text, "because", estimate.label, children=objections)
            estimate_node.argument = model_id if model_arguments else None
            (node.children if objections or not node.children else node.collapsed_children).insert(0, estimate_node)
        return node

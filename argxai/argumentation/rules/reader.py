"""Read and validate `rules.yaml`. Every error states the file, the line and the cause."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from argxai.argumentation.graph_builder import AudienceText
from argxai.argumentation.rules.conditions import Guard, RuleClaim, build_at_least, expand_alternatives
from argxai.argumentation.rules.consistency import find_contradiction
from argxai.argumentation.rules.document import AlertEntry, EntryPath, RulesDocument, find_line, find_parse_error_line
from argxai.argumentation.rules.parser import KEYWORDS, RuleParser
from argxai.argumentation.rules.priorities import RulePriorities
from argxai.argumentation.rules.ruleset import RuleSet
from argxai.argumentation.rules.symbols import PointScore, RuleSymbolTable
from argxai.argumentation.rules.texts import EXCEPTION_TEXT, RuleTextBuilder, find_placeholders
from argxai.argumentation.rules.theory import (
    InferenceStep,
    Rule,
    compile_steps,
    create_applicability_claim,
    generate_exclusivity_rules,
    get_undercut_target,
    is_negatable,
)
from argxai.io.documents import parse_document, read_bytes, validate_document
from argxai.schema.errors import ArgxaiError, CaseError, PackError, suggest_name
from argxai.schema.spec import PackSpec

MAX_ALTERNATIVES = 1_000  # Maximum number of claim combinations that satisfy one condition.


def load_rules(path: Path, spec: PackSpec) -> RuleSet:
    """Return the compiled rules of a pack.

    Args:
        path: The rule file.
        spec: Supplies the findings and hypotheses that rules may reference.

    Raises:
        PackError: If the file cannot be read or is invalid.
    """
    return _RulesReader(path, spec).compile_rules()


class _RulesReader:
    def __init__(self, path: Path, spec: PackSpec) -> None:
        """Parse the file and validate it against the schema.

        Args:
            path: The rule file.
            spec: The pack's specification.

        Raises:
            PackError: If the file is not valid YAML or violates the schema.
        """
        self._path, self._spec = path, spec
        self._content = read_bytes(path, PackError)
        try:
            data = parse_document(self._content, "The file")
        except CaseError as error:
            raise self._add_line_to_error(find_parse_error_line(self._content, error.field), error) from None
        try:
            self._document = document = validate_document(data or {}, RulesDocument)
        except CaseError as error:
            raise self._add_line_to_error(find_line(self._content, (error.field or "").split(".")), error) from None
        self._rule_indices = {entry.id: index for index, entry in reversed(list(enumerate(document.rules)))}
        self._symbols = RuleSymbolTable(spec, set(document.claims), set(document.alerts), set(self._rule_indices))

    def compile_rules(self) -> RuleSet:
        """Return the validated and compiled rule set."""
        self._check_names()
        self._read_terms_and_scores()
        # Allocate the rules in evaluation order, for memory locality.
        sorted_indices = sorted(range(len(self._document.rules)), key=lambda index: self._document.rules[index].id)
        rules = [rule for index in sorted_indices for rule in self._read_rule(index)]
        rules += generate_exclusivity_rules(rules, self._spec)
        steps = compile_steps(rules)
        self._check_premises(steps)
        self._check_consistency(steps)
        text_builder = RuleTextBuilder(self._document, self._spec, self._symbols.scores, rules)
        return RuleSet(rules, steps, self._read_priorities(), text_builder, self._spec)

    @cached_property
    def _placeholder_names(self) -> list[str]:
        return [*self._document.scores, *(finding.id for finding in self._spec.findings if not finding.states)]

    def _check_names(self) -> None:
        defined_names = dict.fromkeys(self._spec.finding_by_id, "a finding")
        defined_names |= dict.fromkeys(self._spec.hypothesis_by_id, "a hypothesis") | dict.fromkeys(
            KEYWORDS, "a keyword"
        )
        for section in ("terms", "scores", "claims"):
            for name in getattr(self._document, section):
                if name in defined_names:
                    raise self._create_error(
                        (section, name), f"'{name}' is already the name of {defined_names[name]}.", "Rename it."
                    )
                defined_names[name] = f"a {section[:-1]}"
        for name, alert in self._document.alerts.items():
            for key, allowed_names in (("action", ["missing"]), ("patient", ["missing"]), ("says", [])):
                self._check_placeholders(getattr(alert, key), allowed_names, ("alerts", name, key))
            self._check_admitted_ids(alert, ("alerts", name, "admits"))

    def _check_admitted_ids(self, alert: AlertEntry, location: EntryPath) -> None:
        if alert.admits and (alert.severity != "emergency" or alert.other_cause):
            raise self._create_error(location, "'admits' requires severity 'emergency' and no 'other_cause'.", None)
        for name in alert.admits:
            if name not in self._spec.hypothesis_ids:
                hint = suggest_name(name, self._spec.hypothesis_ids)
                raise self._create_error(location, f"'{name}' in 'admits' is not a hypothesis.", hint)

    def _check_placeholders(
        self, localized_text: dict[str, str] | None, allowed_names: list[str], location: EntryPath
    ) -> None:
        for name in find_placeholders(localized_text):
            if name not in allowed_names:
                hint = suggest_name(name, allowed_names) if allowed_names else None
                raise self._create_error(location, f"The placeholder '{{{name}}}' is not defined here.", hint)

    def _read_terms_and_scores(self) -> None:
        symbols = self._symbols
        for name, text in self._document.terms.items():
            with self._locate_errors("terms", name):
                parser = RuleParser(text, symbols)
                symbols.terms[name], symbols.comparison_counts[name] = parser.parse_guard(), parser.comparison_count
        for name, items in self._document.scores.items():
            weighted_guards: list[tuple[Fraction, Guard]] = []
            comparison_count = 0
            for index, item in enumerate(items):
                with self._locate_errors("scores", name, index):
                    parser = RuleParser(item.condition, symbols)
                    weighted_guards.append((Fraction(str(item.points)), parser.parse_guard()))
                    comparison_count += parser.comparison_count
            symbols.scores[name] = PointScore.from_items(weighted_guards, self._spec.finding_by_id)
            symbols.comparison_counts[name] = comparison_count

    def _read_rule(self, rule_index: int) -> Iterator[Rule]:
        """Yield the rule at `rule_index`, then one undercutting rule for each of its exceptions.

        Raises:
            PackError: If its id is a duplicate, or a condition, conclusion or text is invalid.
        """
        entry, rule_location = self._document.rules[rule_index], ("rules", rule_index)
        if self._rule_indices[entry.id] != rule_index:
            raise self._create_error(
                (*rule_location, "id"),
                f"Rule ids must be unique, but there is already a rule '{entry.id}'.",
                "Assign a distinct id to each rule.",
            )
        for key in ("says", "patient"):
            self._check_placeholders(getattr(entry, key), self._placeholder_names, (*rule_location, key))
        with self._locate_errors(*rule_location, "then"):
            conclusion = RuleParser(entry.then, self._symbols).parse_conclusion()
            if target := get_undercut_target(conclusion):
                self._require_defeasible(target, "has no exceptions")
        alternatives = self._read_alternatives(dict(enumerate(entry.conditions)), (*rule_location, "if"))
        yield Rule(
            entry.id, AudienceText(entry.says, entry.patient), entry.source, entry.strict, conclusion, alternatives
        )
        for exception_index, text in enumerate(entry.unless):
            with self._locate_errors(*rule_location, "unless"):
                self._require_defeasible(entry.id, "has no exceptions")
            exception_id = f"{entry.id}:unless:{exception_index + 1}"
            alternatives = self._read_alternatives({exception_index: text}, (*rule_location, "unless"))
            yield Rule(
                exception_id,
                EXCEPTION_TEXT,
                entry.source,
                True,
                create_applicability_claim(entry.id).negate(),
                alternatives,
            )

    def _read_alternatives(
        self, texts: dict[int, str], location: EntryPath
    ) -> list[tuple[Guard, tuple[RuleClaim, ...]]]:
        conditions = []
        for index, text in texts.items():
            with self._locate_errors(*location, index):
                conditions.append(RuleParser(text, self._symbols).parse_condition())
        try:
            return expand_alternatives(build_at_least(len(conditions), conditions), MAX_ALTERNATIVES)
        except OverflowError:
            message = f"More than {MAX_ALTERNATIVES} combinations of claims satisfy this condition."
            raise self._create_error(
                location, message, "Split the rule into several rules with intermediate claims."
            ) from None

    def _require_defeasible(self, rule_id: str, restriction: str) -> None:
        if rule_id not in self._rule_indices:
            raise PackError(f"There is no rule '{rule_id}'.", cure=suggest_name(rule_id, self._rule_indices))
        if self._document.rules[self._rule_indices[rule_id]].strict:
            raise PackError(f"'{rule_id}' is strict, so it {restriction}.", cure="Remove its 'strict: true'.")

    def _read_priorities(self) -> RulePriorities:
        overrides = {entry.id: entry.overrides for entry in self._document.rules if entry.overrides}
        for stronger_id, weaker_ids in overrides.items():
            with self._locate_errors("rules", self._rule_indices[stronger_id], "overrides"):
                for rule_id in (stronger_id, *weaker_ids):
                    self._require_defeasible(rule_id, "takes no priority")
        try:
            return RulePriorities(list(TopologicalSorter(overrides).static_order()), overrides)
        except CycleError as error:
            cycle = error.args[1][::-1]
            message = f"The priorities form a cycle: {' overrides '.join(cycle)}."
            raise self._create_error(
                ("rules", self._rule_indices[cycle[0]], "overrides"), message, "Remove one."
            ) from None

    def _check_premises(self, steps: list[InferenceStep]) -> None:
        """Reject premises that no rule concludes. In particular, the absence of X does not establish `not X`.

        Raises:
            PackError: If no rule concludes a premise.
        """
        conclusions = {step.conclusion for step in steps}
        for step in steps:
            for premise in () if step.transposed else step.premises:
                if premise not in conclusions:
                    hint = "To test the model's output, use top() or probability()."
                    if premise.name not in self._spec.hypothesis_by_id:
                        hint = "Add one." if premise.holds else "For negation as failure, use 'unless'."
                    name = premise if is_negatable(premise) else str(premise).replace(":", "(") + ")"
                    raise self._create_error(
                        self._get_location(step), f"No rule concludes '{name}', so the condition is never true.", hint
                    )

    def _check_consistency(self, steps: list[InferenceStep]) -> None:
        if contradiction := find_contradiction(steps, self._spec):
            asserting_step, denying_step = contradiction.asserting_step, contradiction.denying_step
            if ":excludes:" in denying_step.rule.id:  # Report the user's rule, not the generated exclusivity rule.
                denying_step = next(
                    (step for step in steps if step.rule.strict and step.conclusion in denying_step.premises),
                    denying_step,
                )
            rules_text = f"The strict rules '{asserting_step.rule.id}' and '{denying_step.rule.id}'"
            conclusions_text = f"'{asserting_step.conclusion}' and '{denying_step.conclusion}'"
            message = f"{rules_text} conclude both {conclusions_text} {contradiction.case_description}."
            if contradiction.case_description is None:
                message = (
                    f"{rules_text} conclude {conclusions_text}, "
                    "and are too complex to prove that they never fire together."
                )
            location = max(self._get_location(asserting_step), self._get_location(denying_step))
            raise self._create_error(
                location, message, "Make one of the rules defeasible, or make their conditions mutually exclusive."
            )

    def _get_location(self, step: InferenceStep) -> tuple[str, int]:
        return "rules", self._rule_indices.get(step.rule.id.partition(":")[0], 0)

    @contextmanager
    def _locate_errors(self, *location: str | int) -> Iterator[None]:
        try:
            yield
        except ArgxaiError as error:
            raise self._create_error(location, error.message, error.cure) from None

    def _create_error(self, location: EntryPath, message: str, hint: str | None) -> PackError:
        error = PackError(message, field=".".join(map(str, location)), cure=hint)
        return self._add_line_to_error(find_line(self._content, location), error)

    def _add_line_to_error(self, line: int, error: ArgxaiError) -> PackError:
        return PackError(f"{self._path}:{line}: {error.message}", field=error.field, cure=error.cure)

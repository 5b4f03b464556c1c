"""Random rule sets against PyArg, which builds every argument tree."""

import random
from itertools import combinations, product

from py_arg.algorithms.semantics.get_grounded_extension import get_grounded_extension
from py_arg.aspic_classes.argumentation_system import ArgumentationSystem
from py_arg.aspic_classes.argumentation_theory import ArgumentationTheory
from py_arg.aspic_classes.defeasible_rule import DefeasibleRule
from py_arg.aspic_classes.instantiated_argument import InstantiatedArgument
from py_arg.aspic_classes.literal import Literal
from py_arg.aspic_classes.orderings.preference_preorder import PreferencePreorder
from py_arg.aspic_classes.strict_rule import StrictRule

from argxai.schema.errors import PackError
from support.rules import apply_rules, build_rule, get_claim_labels, write_rules

CLAIMS = [f"{sign}{name}" for name in "pqr" for sign in ("", "not ")]
MAX_ARGUMENTS = 32  # PyArg is slow on more
CASE = {"fever": "present", "cough": "absent"}


def negate_claim(claim):
    return claim.removeprefix("not ") if claim.startswith("not ") else f"not {claim}"


def generate_random_rules(rng):
    rules = []
    for index in range(rng.randint(4, 10)):
        conclusions = sorted({entry["then"] for entry in rules} & set(CLAIMS))
        premises = rng.sample(conclusions, min(len(conclusions), rng.choice([0, 0, 1, 1, 2])))
        strict = rng.random() < (0.6 if premises else 0.05)
        defeasible_ids = [entry["id"] for entry in rules if not entry["strict"]]
        conclusion = rng.choice([claim for claim in CLAIMS if not {claim, negate_claim(claim)} & set(premises)])
        if defeasible_ids and rng.random() < 0.12:
            conclusion = f"undercut({rng.choice(defeasible_ids)})"
        finding = rng.choices(["fever", "cough", "rash"], [18, 1, 1])[0]
        rules.append(build_rule(f"r{index}", [finding, *premises], conclusion, strict=strict, overrides=[]))
    ranked_rules = [entry for entry in rules if not entry["strict"]]
    rng.shuffle(ranked_rules)
    for stronger_rule, weaker_rule in combinations(ranked_rules, 2):
        if rng.random() < 0.5:
            stronger_rule["overrides"].append(weaker_rule["id"])
    return rules


def add_circular_arguments(theory):
    """PyArg leaves out arguments that use their own conclusion, which ASPIC+ allows. Add one of each kind."""

    def get_signature(argument):
        return (
            argument.conclusion,
            argument.top_rule,
            *map(frozenset, (argument.defeasible_rules, argument.last_defeasible_rules)),
        )

    signatures, previous_count = set(map(get_signature, theory.all_arguments)), 0
    while previous_count < len(signatures) <= MAX_ARGUMENTS:
        previous_count = len(signatures)
        for step in theory.argumentation_system.rules:
            strict = isinstance(step, StrictRule)
            build_argument = (
                InstantiatedArgument.strict_rule_based if strict else InstantiatedArgument.defeasible_rule_based
            )
            for subarguments in product(*(theory.arguments[premise] for premise in step.antecedents)):
                if get_signature(argument := build_argument(step, set(subarguments))) not in signatures:
                    signatures.add(get_signature(argument))
                    theory.arguments[step.consequent].add(argument)


def compute_pyarg_labels(rules):
    # PyArg merges rules with the same body and head, so each rule gets a premise of its own.
    unique_premises = {entry["id"]: Literal(f"own_{entry['id']}") for entry in rules}
    names = [*CLAIMS, "fever", "cough", "rash"]
    language = {name: Literal(name) for name in names} | {str(literal): literal for literal in unique_premises.values()}
    strict_rules, defeasible_rules = [], {}
    for entry in rules:
        name, head = entry["id"], entry["then"]
        body = {unique_premises[name], *(language[premise] for premise in entry["if"])}
        conclusion = language.get(head) or Literal("-" + head[len("undercut(") : -1])
        if not entry["strict"]:
            defeasible_rules[name] = DefeasibleRule(name, body, conclusion)
            continue
        strict_rules.append(StrictRule(name, body, conclusion))
        for premise in entry["if"][1:] if head in CLAIMS else ():
            transposed_body = body - {language[premise]} | {language[negate_claim(head)]}
            strict_rules.append(StrictRule(name + premise, transposed_body, language[negate_claim(premise)]))
    order = {(weaker, entry["id"]) for entry in rules for weaker in entry["overrides"]}
    for _ in rules:
        order |= {(low, high) for low, middle in order for other_middle, high in order if middle == other_middle}
    preferences = PreferencePreorder([(defeasible_rules[low], defeasible_rules[high]) for low, high in order])
    contraries = {claim: {language[negate_claim(claim)]} for claim in CLAIMS}
    system = ArgumentationSystem(language, contraries, strict_rules, list(defeasible_rules.values()), preferences)
    theory = ArgumentationTheory(system, [language["fever"], *unique_premises.values()], [])
    add_circular_arguments(theory)
    if len(theory.all_arguments) > MAX_ARGUMENTS:
        return None
    framework = theory.create_abstract_argumentation_framework("")
    accepted_arguments = get_grounded_extension(framework)
    defeated_arguments = {
        defeat.to_argument for defeat in framework.defeats if defeat.from_argument in accepted_arguments
    }
    labels = {}
    for claim in CLAIMS:
        if arguments := theory.arguments[language[claim]]:
            labels[claim] = (
                "in"
                if arguments & set(accepted_arguments)
                else "out"
                if arguments <= defeated_arguments
                else "undecided"
            )
    return labels


def test_rule_labels_match_pyarg_in_any_rule_order(tmp_path):
    rng = random.Random(3)
    comparison_count = restricted_copy_count = 0
    while comparison_count < 400:
        rules = generate_random_rules(rng)
        try:
            builder = apply_rules(write_rules(tmp_path, rules), CASE)
        except PackError as error:
            assert "strict rules" in error.message
            continue
        if (expected := compute_pyarg_labels(rules)) is None:
            continue
        assert get_claim_labels(builder) == expected, rules
        comparison_count += 1
        restricted_copy_count += any(":against:" in name for name in builder.arguments)

        rng.shuffle(rules)
        assert repr(apply_rules(write_rules(tmp_path, rules), CASE)) == repr(builder)
    assert restricted_copy_count >= 5  # Strict steps that depend on both weaker and stronger rules.


def test_strict_step_inherits_priority_of_last_defeasible_rule(tmp_path):
    def compute_labels(**findings):
        rules = [
            build_rule("weak", "fever", "p"),
            build_rule("strong", "cough", "p", overrides=["middle"]),
            build_rule("link", "p", "q", strict=True),
            build_rule("middle", "ache", "not q", overrides=["weak"]),
        ]
        return get_claim_labels(apply_rules(write_rules(tmp_path, rules), dict.fromkeys(findings, "present")))

    assert compute_labels(fever=1, ache=1) == {"p": "out", "q": "out", "not q": "in", "not p": "in"}
    assert compute_labels(fever=1, cough=1, ache=1) == {"p": "in", "q": "in", "not q": "out", "not p": "out"}


def test_cyclic_rules_terminate_without_self_support(tmp_path):
    rules = [
        build_rule("start", "fever", "p", unless="rash"),
        build_rule("there", "p", "q"),
        build_rule("back", "q", "p"),
    ]
    rule_set = write_rules(tmp_path, rules)
    assert get_claim_labels(apply_rules(rule_set, {})) == {}
    assert get_claim_labels(apply_rules(rule_set, {"fever": "yes"})) == {"p": "in", "q": "in"}
    assert get_claim_labels(apply_rules(rule_set, {"fever": "yes", "rash": "yes"})) == {"p": "out", "q": "out"}


def test_circular_argument_attacks_with_its_last_link(tmp_path):
    rules = [build_rule("start", "fever", "p"), build_rule("there", "p", "q"), build_rule("back", "q", "p")]
    for overridden_ids, expected_label in ((["start"], "undecided"), (["start", "back"], "in")):
        rule_set = write_rules(tmp_path, [*rules, build_rule("denial", "fever", "not p", overrides=overridden_ids)])
        assert get_claim_labels(apply_rules(rule_set, CASE))["not p"] == expected_label


def test_undercutter_can_be_undercut(tmp_path):
    rules = [build_rule("usual", "fever", "p"), build_rule("but", "rash", "undercut(usual)", unless="age < 5")]
    rule_set = write_rules(tmp_path, rules)
    assert get_claim_labels(apply_rules(rule_set, {"fever": "yes", "rash": "yes", "age": 30})) == {"p": "out"}
    assert get_claim_labels(apply_rules(rule_set, {"fever": "yes", "rash": "yes", "age": 3})) == {"p": "in"}
    assert not apply_rules(rule_set, {"rash": "yes", "age": 3}).arguments


def test_rules_for_exclusive_hypotheses_rebut_each_other(tmp_path):
    case = {"fever": "yes", "rash": "yes"}
    tied_graph = apply_rules(
        write_rules(tmp_path, [build_rule("a", "fever", "flu"), build_rule("b", "rash", "allergy")]), case
    )
    assert set(get_claim_labels(tied_graph).values()) == {"undecided"}
    rules = [build_rule("a", "fever", "flu", overrides="b"), build_rule("b", "rash", "allergy")]
    ranked_graph = apply_rules(write_rules(tmp_path, rules), case)
    assert get_claim_labels(ranked_graph) == {"flu": "in", "not allergy": "in", "allergy": "out", "not flu": "out"}
    assert ("s:rule:flu", "flu", True) in ranked_graph.rule_conclusions

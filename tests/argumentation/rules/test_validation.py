"""An invalid rule file fails to load, and the error states the file, line and cause."""

import random
from itertools import product

import pytest

from argxai.argumentation.rules import load_rules
from argxai.schema.errors import PackError
from support.rules import SPEC, apply_rules, build_rule, get_claim_labels, write_rules

RULES_YAML = """\
claims:
  p: {says: p holds}
rules:
  - id: first
    if: fever
    then: p
    source: a book
    says: there is fever
  - id: second
    if: cough
    then: not p
    source: a book
    says: there is a cough
"""


def load_rules_text(directory, text):
    (directory / "rules.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_rules(directory / "rules.yaml", SPEC)


@pytest.mark.parametrize(
    ("original_text", "replacement", "line", "expected_message"),
    [
        ("if: cough", "if: couhg", 10, "is not a defined finding, claim, term or score. Did you mean 'cough'?"),
        ("if: cough", "if:\n      - rash\n      - couhg", 12, "'couhg' is not a defined finding"),
        ("if: cough", "if: pain = mlid", 10, "no state 'mlid'. Did you mean 'mild'?"),
        ("if: cough", "if: pain > mild", 10, "unordered states"),
        ("if: cough", "if: pain", 10, "not a binary finding"),
        ("if: cough", "if: age", 10, "Add a comparison"),
        ("if: cough", "if: age > old", 10, "'old' is not a number"),
        ("if: cough", "if: age > 1,5", 10, "Expected the end, but found ','"),
        ("if: cough", "if: cough = unknown", 10, "Write unknown(cough)"),
        ("if: cough", "if: (cough and", 10, "found the end"),
        ("if: cough", "if: cough rash", 10, "found 'rash'"),
        ("if: cough", "if: at_least(3, cough, rash)", 10, "from 1 to 2"),
        ("if: cough", "if: probability(flu) > 80", 10, "as 80%"),
        ("if: cough", "if: top(flue)", 10, "Did you mean 'flu'?"),
        ("if: cough", "if: flu", 9, "use top() or probability()"),
        ("if: cough", "if: known(p)", 10, "not rule conclusions"),
        ("if: cough", "if: __import__('os').getcwd()", 10, "no function '__import__'"),
        ("if: cough", "if: " + "not " * 100 + "cough", 10, "nested more than 40 levels deep"),
        ("if: cough", "if: at_least(10, " + ", ".join("p" * 20) + ")", 10, "More than 1000 combinations"),
        ("if: cough\n    then: not p", "if: not p\n    then: flu", 9, "No rule concludes 'not p'"),
        ("then: not p", "then: rash", 11, "cannot be a conclusion"),
        ("then: not p", "then: q", 11, "'q' is not a defined claim or hypothesis"),
        ("then: not p", "then: alert(go)", 11, "no alert 'go'"),
        ("then: not p", "then: undercut(frist)", 11, "Did you mean 'first'?"),
        ("then: not p", "then: not p\n    strict: true\n    unless: rash", 13, "strict, so it has no exceptions"),
        ("then: not p", "then: not p\n    overrides: third", 12, "no rule 'third'"),
        ("then: not p", "then: not p\n    overrides: second", 12, "cycle: second overrides second"),
        ("then: not p", "then: not p\n    overides: first", 12, "overides"),
        ("then: not p", "then: not p\n    then: p", 12, "'then' is given twice"),
        ("then: not p", "then: not: p", 11, "not valid"),
        ("    if: cough", "\tif: cough", 10, "not valid"),
        ("id: second", "id: first", 9, "already a rule 'first'"),
        ("    source: a book\n    says: there is a cough", "    says: x", 9, "source: Field required"),
        ("there is a cough", "the score is {risk}", 13, "placeholder '{risk}' is not defined"),
        ("  p: {", "  rash: {says: x}\n  p: {", 2, "already the name of a finding"),
        ("claims:", "terms:\n  ill: fevre\nclaims:", 2, "Did you mean 'fever'?"),
        (RULES_YAML, "", 1, "rules: Field required"),
        ("claims:", "format: 2\nclaims:", 1, "format"),
    ],
)
def test_load_rules_reports_file_line_and_cause(tmp_path, original_text, replacement, line, expected_message):
    with pytest.raises(PackError) as exc_info:
        load_rules_text(tmp_path, RULES_YAML.replace(original_text, replacement))
    assert str(exc_info.value).startswith(f"{tmp_path / 'rules.yaml'}:{line}: ")
    assert expected_message in str(exc_info.value)


def test_priority_cycle_error_lists_the_cycle(tmp_path):
    rules = [build_rule(name, "fever", "p", overrides=weaker_id) for name, weaker_id in ("ab", "bc", "ca")]
    with pytest.raises(PackError, match=r"rules\.yaml:\d+: .* a overrides b overrides c overrides a\."):
        write_rules(tmp_path, rules)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_load_rules_accepts_crlf_and_byte_order_marks(tmp_path, encoding):
    rules = load_rules_text(tmp_path, RULES_YAML.replace("\n", "  \r\n").encode(encoding))
    assert get_claim_labels(apply_rules(rules, {"fever": "yes"})) == {"p": "in"}


def test_invalid_encoding_error_reports_line(tmp_path):
    with pytest.raises(PackError, match=r"rules\.yaml:13: "):
        load_rules_text(tmp_path, RULES_YAML.replace("a cough", "Übelkeit").encode("latin-1"))


def make_strict_pair(asserting_condition, denying_condition):
    return [
        build_rule("yes", asserting_condition, "p", strict=True),
        build_rule("no", denying_condition, "not p", strict=True),
    ]


@pytest.mark.parametrize(
    ("rules", "case"),
    [
        (make_strict_pair("fever", "cough"), "when fever is present and cough is present"),
        (make_strict_pair("age >= 65", "age <= 65"), "when age is 65"),
        (make_strict_pair("unknown(age)", "pain = mild"), "age is unknown"),
        ([*make_strict_pair("q", "rash"), build_rule("chain", "fever", "q", strict=True)], "rash is present"),
        ([*make_strict_pair("q", "q"), build_rule("maybe", "fever", "q")], "whenever they fire"),
        (
            [build_rule("a", "fever", "flu", strict=True), build_rule("b", "rash", "cold", strict=True)],
            "rash is present",
        ),
    ],
)
def test_contradictory_strict_rules_are_rejected_with_counterexample(tmp_path, rules, case):
    with pytest.raises(PackError, match=r"rules\.yaml:\d+: The strict rules") as exc_info:
        write_rules(tmp_path, rules)
    assert case in exc_info.value.message


def test_strict_rules_are_rejected_iff_jointly_satisfiable(tmp_path):
    rng = random.Random(4)
    conditions = ["fever", "cough", "age > 1", "age < 1", "age <= 2", "unknown(age)", "known(fever or cough)"]
    cases = [
        {"fever": fever, "cough": cough, "age": age}
        for fever, cough, age in product([0, 1, None], [0, 1, None], [0, 1, 1.5, 2, 3, None])
    ]
    rejected_count = 0
    for _ in range(60):
        asserting_condition, denying_condition = (
            f"at_least({rng.choice([2, 3])}, "
            f"{', '.join(rng.choice(['', 'not ']) + term for term in rng.sample(conditions, 3))})"
            for _ in range(2)
        )
        defeasible_rules = write_rules(
            tmp_path, [build_rule("yes", asserting_condition, "p"), build_rule("no", denying_condition, "not p")]
        )
        if any(len(get_claim_labels(apply_rules(defeasible_rules, case))) == 2 for case in cases):
            rejected_count += 1
            with pytest.raises(PackError, match="conclude both"):
                write_rules(tmp_path, make_strict_pair(asserting_condition, denying_condition))
        else:
            write_rules(tmp_path, make_strict_pair(asserting_condition, denying_condition))
    assert 10 < rejected_count < 50

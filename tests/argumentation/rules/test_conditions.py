"""Three-valued conditions, checked against a table of cases and by enumerating the unknown values."""

import random
from itertools import product

import pytest

import argxai
from argxai.schema.phrases import Phrases
from argxai.verbalization.lexicon import Lexicon
from argxai.verbalization.template_repository import load_builtin_locale
from support.rules import apply_rules, build_rule, write_rules

PROBABILITIES = {"flu": 0.7, "cold": 0.2, "allergy": 0.1}
SECTIONS = {
    "terms": {"ill": "fever or cough"},
    "scores": {"risk": [{"if": "fever", "points": 0.1}, {"if": "cough", "points": 0.2}, {"if": "rash", "points": -1}]},
}


def evaluate_rule(rules, findings):
    """Return True if the single rule fires, False if it cannot, or else its unknown findings."""
    builder = apply_rules(rules, findings, PROBABILITIES)
    return "s:rule:p" in builder.statements or (
        list(builder.pending_rules[0].findings) if builder.pending_rules else False
    )


@pytest.mark.parametrize(
    ("condition", "findings", "expected"),
    [
        ("fever", {}, ["fever"]),
        ("not fever", {}, ["fever"]),
        ("not fever", {"fever": "no"}, True),
        ("Fever IS Yes", {"fever": "present"}, True),
        ("fever is not absent", {"fever": "present"}, True),
        ("fever and cough", {"fever": "no"}, False),
        ("fever or cough and rash", {"fever": "yes"}, True),
        ("(fever or cough) and rash", {"fever": "yes"}, ["rash"]),
        ("fever and cough or rash", {"fever": "no"}, ["rash"]),
        (["ill", "age >= 65"], {"cough": "yes"}, ["age"]),
        ("at_least(2, fever, cough, rash)", {"fever": "yes"}, ["cough", "rash"]),
        ("not at_least(2, fever, cough, rash)", {"fever": "no", "rash": "no"}, True),
        ("age>65", {"age": 65}, False),
        ("age ≥ 65", {"age": 65}, True),
        ("age > -1.5", {"age": -1}, True),
        ("pain = 'very bad'", {"pain": "very bad"}, True),
        ("pain != none", {"pain": "mild"}, True),
        ("pulse > 120", {"pulse": 130}, True),
        ("pulse > 120", {"pulse": 110}, False),
        ("pulse > 120", {"pulse": "fast"}, ["pulse"]),
        ("pulse > 120", {"pulse": "normal"}, False),
        ("pulse >= 100", {"pulse": "fast"}, True),
        ("pulse > 100", {"pulse": "fast"}, ["pulse"]),
        ("not pulse < 60", {"pulse": "normal"}, True),
        ("pulse = slow", {"pulse": 50}, True),
        ("unknown(age)", {}, True),
        ("known(pain)", {}, False),
        ("unknown(ill)", {"fever": "no"}, True),
        ("known(ill)", {"fever": "yes"}, True),
        ("top(flu) and probability(cold) < 25%", {}, True),
        ("probability(flu) >= 0.8", {}, False),
        ("risk = 0.3", {"fever": "yes", "cough": "yes", "rash": "no"}, True),
        ("risk < 0", {"rash": "yes"}, True),
        ("risk > 0", {"fever": "yes"}, ["cough", "rash"]),
    ],
)
def test_condition_evaluates_in_three_valued_logic(tmp_path, condition, findings, expected):
    assert evaluate_rule(write_rules(tmp_path, [build_rule("r", condition, "p")], **SECTIONS), findings) == expected


@pytest.mark.parametrize("operator", ["<", "<=", ">", ">="])
def test_score_is_determined_iff_all_completions_agree(tmp_path, operator):
    rng, names = random.Random(operator), ["fever", "cough", "rash", "ache"]
    comparator = {"<": int.__lt__, "<=": int.__le__, ">": int.__gt__, ">=": int.__ge__}[operator]
    for _ in range(8):
        points, threshold = [rng.randint(-3, 3) for _ in names], rng.randint(-3, 3)
        score = [{"if": name, "points": value} for name, value in zip(names, points, strict=True)]
        rules = write_rules(tmp_path, [build_rule("r", f"sum {operator} {threshold}", "p")], scores={"sum": score})
        for values in product([0, 1, None], repeat=4):
            completions = product(*([0, 1] if value is None else [value] for value in values))
            results = {
                comparator(sum(map(int.__mul__, points, completion, strict=True)), threshold)
                for completion in completions
            }
            actual = evaluate_rule(rules, dict(zip(names, values, strict=True)))
            assert isinstance(actual, list) if len(results) == 2 else actual is results.pop()


def test_at_least_counts_claims_and_findings(tmp_path):
    rules = [
        build_rule("a", "fever", "q"),
        build_rule("b", "cough", "r"),
        build_rule("c", "at_least(2, q, r, rash, ache)", "p"),
    ]
    rule_set = write_rules(tmp_path, rules)
    for values in product([0, 1], repeat=4):
        builder = apply_rules(rule_set, dict(zip(["fever", "cough", "rash", "ache"], values, strict=True)))
        assert ("s:rule:p" in builder.statements) is (sum(values) >= 2)


def test_rule_premises_contain_only_triggering_findings(tmp_path):
    rules = write_rules(tmp_path, [build_rule("r", "any(fever, cough, rash) and unknown(age) and pulse > 120", "p")])
    builder = apply_rules(rules, {"fever": "yes", "cough": "no", "ache": "yes", "pulse": 130})
    assert builder.arguments["a:rule:r"].premises == ["s:observed:fever:present", "s:observed:pulse:fast"]


def test_pending_rule_inherits_unknown_findings_of_dependencies(tmp_path):
    rules = [
        build_rule("first", "fever", "p"),
        build_rule("second", "p and cough", "q"),
        build_rule("last", "q", "alert(go)"),
    ]
    rule_set = write_rules(tmp_path, rules, alerts={"go": {"severity": "urgent", "action": "go"}})
    assert apply_rules(rule_set, {}).pending_rules == [
        ("first", ("fever",), False),
        ("last", ("fever", "cough"), True),
        ("second", ("fever", "cough"), False),
    ]
    assert apply_rules(rule_set, {"fever": "no"}).pending_rules == []


def test_score_placeholder_renders_as_value_or_range(tmp_path):
    rule_text = {"en": "the risk is {risk}", "de": "das Risiko ist {risk}"}
    rules = write_rules(tmp_path, [build_rule("r", "risk < 0", "p", says=rule_text)], **SECTIONS)
    phrases = {"fr": Phrases(translations={"the risk is {risk}": "le risque est {risk}"})}

    def render_text(findings, lang):
        audience_text = apply_rules(rules, findings).arguments["a:rule:r"].audience_text
        lexicon = Lexicon(argxai.load_pack("tloc").spec, phrases.get(lang, Phrases()), load_builtin_locale(lang), lang)
        return lexicon.render_audience_text(audience_text, "expert")

    assert render_text({"rash": "yes"}, "en") == "the risk is −1 to −0.7"
    assert render_text({"rash": "yes"}, "de") == "das Risiko ist −1 bis −0,7"
    assert render_text({"rash": "yes", "fever": "no", "cough": "no"}, "fr") == "le risque est −1"
    assert render_text({"rash": "yes", "fever": "no", "cough": "no"}, "en") == "the risk is −1"

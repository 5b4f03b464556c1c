"""A patient's text agrees with the verdict, whatever the rules, the precedence and the challenges are."""

import re

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from support.emergencies import COLD_CASE, HYPOTHESES, LIKELIHOODS, load_cough_pack
from support.rules import build_rule

ASSERTION_PATTERN = re.compile("the most likely|die wahrscheinlichste")
# The wording of a leaning, of reasons for or against, and of a rival.
QUALIFICATION_PATTERN = re.compile("possible explanation|less likely|mögliche Erklärung|weniger wahrscheinlich")
RULE_FINDINGS = ("infiltrate", "pollen_test", "fever")

rule_lists = st.lists(
    st.tuples(
        st.sampled_from([*RULE_FINDINGS, "not fever"]),
        st.sampled_from([*HYPOTHESES, *(f"not {name}" for name in HYPOTHESES)]),
    ),
    min_size=1,
    max_size=3,
)
cases = st.fixed_dictionaries(
    {name: st.sampled_from(["present", "absent", None]) for name in (*LIKELIHOODS, *RULE_FINDINGS)}
    | {"stridor": st.sampled_from([None] * 7 + ["present"])}
)


@seed(17)
@settings(max_examples=40)
@given(rule_lists, st.sampled_from(["rules", "neither", "model"]), st.lists(cases, min_size=4, max_size=4), st.data())
def test_patient_text_asserts_the_verdict_and_nothing_else(tmp_path_factory, rules, precedence, case_list, data):
    rule_entries = [build_rule(f"r{index}", *rule) for index, rule in enumerate(rules)]
    pack = load_cough_pack(tmp_path_factory.mktemp("cough"), rule_entries, precedence=precedence)
    for case in case_list:
        arguments = pack.explain(case).graph.arguments
        targets = [item.id for item in arguments if item.scheme not in ("doubt", "objection", "estimate")]
        targets.sort(key=lambda name: not name.startswith(("a:summary", "a:rule", "a:opinion", "a:model")))
        challenges = [
            {"argument": target, "text": "I disagree."}
            for target in data.draw(st.lists(st.sampled_from(targets[:10]), max_size=2))
        ]
        style = data.draw(st.sampled_from(sorted(pack.verbalizer.repository.list_public_styles())))
        for lang in ("en", "de"):
            assert_agreement(pack.explain(case, audience="patient", lang=lang, style=style, challenges=challenges))


def assert_agreement(explanation):
    verdict, text = explanation.verdict, explanation.text
    clauses = re.split(r"(?<=[.;:]) ", text)
    asserted = {name for clause in filter(ASSERTION_PATTERN.search, clauses) for name in find_names(clause)}
    qualified = {name for clause in filter(QUALIFICATION_PATTERN.search, clauses) for name in find_names(clause)}
    assert asserted <= {verdict.hypothesis}, text
    if verdict.status == "accepted":
        assert verdict.hypothesis in find_names(text), text
        assert verdict.hypothesis not in qualified, text
        assert not re.search("possible explanation|mögliche Erklärung|uncertain|unsicher|Undecided|Unentschieden", text)
        if verdict.hypothesis != explanation.prediction.top:
            assert not re.search(r"\d\s?%", text), text
    else:
        assert verdict.reasons
        assert all(reason.text in text for reason in verdict.reasons)
        if {"challenged", "emergency", "none_of_these"} & {reason.code for reason in verdict.reasons}:
            assert not qualified, text


def find_names(text):
    return [name for name in HYPOTHESES if name in text.casefold()]


def test_overruled_model_is_not_told_to_the_patient(tmp_path):
    pack = load_cough_pack(tmp_path, [build_rule("xray", "infiltrate", "pneumonia")], precedence="rules")
    explanation = pack.explain(COLD_CASE | {"infiltrate": "present"}, audience="patient")
    assert "the most likely explanation is pneumonia: xray says so" in explanation.text
    assert find_names(explanation.text) == ["pneumonia"]


@pytest.mark.parametrize("audience", ["expert", "trainee", "patient"])
@pytest.mark.parametrize("precedence", ["neither", "rules", "model"])
def test_rule_for_a_rival_is_stated_once(tmp_path, precedence, audience):
    rules = [build_rule("xray", "infiltrate", "pneumonia"), build_rule("unused", "pollen_test", "cold")]
    explanation = load_cough_pack(tmp_path, rules, precedence=precedence).explain(
        COLD_CASE | {"infiltrate": "present"}, audience=audience
    )
    assert len([item for item in explanation.sentences if item.arguments[0].startswith("a:opinion")]) == 1
    assert explanation.text.count("xray says so") == 1
    assert "exclude each other" not in explanation.text

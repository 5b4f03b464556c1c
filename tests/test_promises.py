"""Invariants of explanations, on tloc and on random networks. The oracles are pgmpy and brute force."""

import json
import math
import re
import subprocess
import sys
from functools import cache

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pgmpy.inference import VariableElimination

import argxai
from argxai.families.bayes.conversion import add_hypothesis_variable, to_pgmpy
from argxai.families.bayes.model import BayesModel
from argxai.pipeline import MAX_RIVALS
from argxai.testing.checks.text import assert_traceability
from support.networks import BruteForceOracle, build_network_spec, generate_random_network, sample_findings

STYLES = list(argxai.load_pack("tloc").describe().styles)
RED_FLAGS = ["abnormal_ecg", "during_exertion", "family_sudden_death", "heart_murmur", "chest_pain"]


class PgmpyOracle:
    def __init__(self, network):
        self.engine = VariableElimination(to_pgmpy(network))
        self.variable_names = {variable.name for variable in network.variables}

    def compute_posterior(self, findings):
        evidence = {name: value for name, value in findings.items() if name in self.variable_names}
        factor = self.engine.query(["diagnosis"], evidence, show_progress=False)
        return dict(zip(factor.state_names["diagnosis"], factor.values.tolist(), strict=True))


@cache
def build_pack_and_oracle(seed):
    """Return a pack and its oracle: tloc for None, otherwise a random network, multi-label for every third seed.

    Args:
        seed: The random network's seed, or None.
    """
    if seed is None:
        pack = argxai.load_pack("tloc")
        return pack, PgmpyOracle(add_hypothesis_variable(pack.model.network, pack.spec))
    network = generate_random_network(seed, label_count=2 * (seed % 3 == 0), sample_size=None if seed % 4 == 0 else 20)
    spec = build_network_spec(network, seed)
    return argxai.Pack.assemble(spec, BayesModel(network, spec)), BruteForceOracle(network)


@st.composite
def generate_explained_case(draw, seeds=st.none() | st.integers(1, 40)):  # noqa: B008
    pack, oracle = build_pack_and_oracle(draw(seeds))
    [findings] = sample_findings(pack.model, 1, draw(st.integers(0, 9999)), draw(st.sampled_from([0, 0.3, 0.7, 0.9])))
    wording_options = {
        "style": draw(st.sampled_from(STYLES)),
        "lang": draw(st.sampled_from(["en", "de"])),
        "audience": draw(st.sampled_from(["expert", "trainee", "patient"])),
    }
    return pack, oracle, findings, wording_options, pack.explain(findings, **wording_options)


def filter_evidence(explanation, kind):
    """Return the evidence of one kind, without that on subtypes."""
    return [item for item in explanation.evidence if item.kind == kind and not item.parent]


def get_cited_evidence(explanation):
    """Return the evidence that the sentences cite.

    Args:
        explanation: The explanation to render.
    """
    arguments = {argument.id: argument for argument in explanation.graph.arguments}
    cited_ids = {
        evidence_id
        for sentence in explanation.sentences
        for argument in sentence.arguments
        for evidence_id in arguments[argument].evidence
    }
    return [
        evidence_item
        for evidence_item in explanation.evidence
        if evidence_item.id in cited_ids and not evidence_item.parent
    ]


def list_rivals(explanation):
    return [estimate.id for estimate in explanation.prediction.hypotheses[1 : 1 + MAX_RIVALS]]


def compute_log_odds(probability):
    return math.log(probability / (1 - probability))


def drop_finding(findings, name):
    return {finding_id: value for finding_id, value in findings.items() if finding_id != name}


@given(generate_explained_case())
def test_unknown_findings_are_marginalized(example):
    _, oracle, findings, _, explanation = example
    expected = oracle.compute_posterior(findings)
    assert {estimate.id for estimate in explanation.prediction.hypotheses} == expected.keys()
    for estimate in explanation.prediction.hypotheses:
        assert estimate.probability == pytest.approx(expected[estimate.id], abs=1e-9)
    assert explanation.evidence
    for evidence_item in explanation.evidence:
        assert set(evidence_item.rests_on) <= set(findings)
    for statement in explanation.graph.statements:
        if statement.form == "observed":
            assert findings[statement.finding] == statement.value


@given(generate_explained_case())
def test_cited_weights_match_oracle(example):
    _, oracle, findings, _, explanation = example
    posterior, top_hypothesis = oracle.compute_posterior(findings), explanation.prediction.top

    def compute_weight(finding, hypothesis):
        return compute_log_odds(posterior[hypothesis]) - compute_log_odds(
            oracle.compute_posterior(drop_finding(findings, finding))[hypothesis]
        )

    for evidence_item in get_cited_evidence(explanation):
        if evidence_item.kind == "attribution":
            assert evidence_item.weight == pytest.approx(
                compute_weight(evidence_item.finding, evidence_item.hypothesis), abs=1e-5
            )
        elif evidence_item.kind == "exclusion":
            assert all(compute_weight(finding, evidence_item.hypothesis) < 0 for finding in evidence_item.findings)

    signs = [
        evidence_item
        for evidence_item in filter_evidence(explanation, "attribution")
        if evidence_item.hypothesis == top_hypothesis and not evidence_item.against
    ]
    assert {sign.finding for sign in signs} == set(findings)
    reasons_against = [sign for sign in signs if sign.citable and sign.weight <= -0.2]
    if explanation.prediction.mode == "exclusive":
        for sign in reasons_against:
            reduced_posterior = oracle.compute_posterior(drop_finding(findings, sign.finding))
            assert posterior[sign.favours] >= 0.01 - 1e-9
            assert (
                posterior[sign.favours] * reduced_posterior[top_hypothesis]
                > reduced_posterior[sign.favours] * posterior[top_hypothesis]
            )
    must_cite_opposition = explanation.prediction.mode == "exclusive" or explanation.verdict.status == "accepted"
    is_omissible = explanation.wording.style == "brief" or top_hypothesis in explanation.set_aside
    if reasons_against and must_cite_opposition and not is_omissible:
        assert {sign.finding for sign in reasons_against} & {
            finding for evidence_item in get_cited_evidence(explanation) for finding in evidence_item.rests_on
        }


@given(generate_explained_case(st.none()), st.sampled_from(["woe", "lime"]))
def test_because_clause_cites_only_supporting_findings(example, method):
    pack, oracle, findings, _, _ = example
    options = {"attribution": {"samples": 200, "seeds": 2}}
    explanation = pack.explain(findings, style="attribution", method=method, options=options)
    top_hypothesis, lexicon = explanation.prediction.top, pack.verbalizer.get_renderer("en").lexicon
    because_sentences = [sentence.text for sentence in explanation.sentences if sentence.text.startswith("Because")]
    assume(explanation.verdict.status == "accepted" and not explanation.alerts)
    assert because_sentences
    for sentence in because_sentences:
        predicates = {name: lexicon.get_finding_view(name, value).because for name, value in findings.items()}
        cited_findings = [
            name
            for name, clause in predicates.items()
            if re.sub("^the (episodes|patient|body|head) ", "", clause) in sentence
        ]
        assert cited_findings
        for name in cited_findings:
            assert (
                oracle.compute_posterior(findings)[top_hypothesis]
                > oracle.compute_posterior(drop_finding(findings, name))[top_hypothesis]
            )


@given(generate_explained_case())
def test_counterfactual_flips_prediction_within_constraints(example):
    pack, oracle, findings, _, explanation = example

    def is_flipped(posterior, hypothesis):
        if pack.spec.mode == "multilabel":
            return (posterior[hypothesis] > 0.5) != (explanation.prediction.probability(hypothesis) > 0.5)
        return max(posterior, key=posterior.get) == hypothesis

    def list_counterfactual_sizes(hypothesis):
        return [
            len(changes)
            for changes, posterior in oracle.iter_allowed_changes(pack.spec, findings)
            if is_flipped(posterior, hypothesis)
        ]

    results = [*filter_evidence(explanation, "counterfactual"), *filter_evidence(explanation, "no_counterfactual")]
    expected_hypotheses = list_rivals(explanation) + [explanation.prediction.top] * (pack.spec.mode == "multilabel")
    assert sorted(result.hypothesis for result in results) == sorted(expected_hypotheses if findings else [])
    for evidence_item in filter_evidence(explanation, "counterfactual"):
        changed_findings = findings | evidence_item.changes
        assert is_flipped(posterior := oracle.compute_posterior(changed_findings), evidence_item.hypothesis)
        assert evidence_item.probability == pytest.approx(posterior[evidence_item.hypothesis], abs=1e-9)
        assert all(
            pack.spec.finding_by_id[name].mutable and findings[name] != changed_findings[name]
            for name in evidence_item.changes
        )
        for combination in pack.spec.forbidden:
            assert not (
                combination.items() <= changed_findings.items() and combination.keys() & evidence_item.changes.keys()
            )
        if evidence_item.minimal and isinstance(oracle, BruteForceOracle):
            assert len(evidence_item.changes) == min(list_counterfactual_sizes(evidence_item.hypothesis))
    for evidence_item in filter_evidence(explanation, "no_counterfactual"):
        assert evidence_item.proved
        if isinstance(oracle, BruteForceOracle):
            assert not list_counterfactual_sizes(evidence_item.hypothesis)


def test_counterfactual_text_distinguishes_proof_from_exhausted_search(tloc):
    assert (
        "No allowed change"
        in tloc.explain({"brain_injury": "yes", "febrile_seizures": "yes"}, style="counterfactual").text
    )
    unproved_count = 0
    for findings in sample_findings(tloc.model, 40, 3, unknown=0):
        truncated_explanation = tloc.explain(findings, style="counterfactual", options={"counterfactual": {"steps": 1}})
        if truncated_explanation.set_aside:
            continue
        large_counterfactuals = [
            evidence_item
            for evidence_item in filter_evidence(truncated_explanation, "counterfactual")
            if len(evidence_item.changes) > 3
        ]
        assert truncated_explanation.text.count("would have to differ") == sum(
            evidence_item.minimal for evidence_item in large_counterfactuals
        )
        assert truncated_explanation.text.count("The smallest change found") == sum(
            not evidence_item.minimal for evidence_item in large_counterfactuals
        )
        exhausted_count = sum(
            not evidence_item.proved for evidence_item in filter_evidence(truncated_explanation, "no_counterfactual")
        )
        assert (
            len(re.findall("The search found no change[^.]* diagnosis", truncated_explanation.text)) == exhausted_count
        )
        unproved_count += exhausted_count + sum(not evidence_item.minimal for evidence_item in large_counterfactuals)
    assert unproved_count


@given(generate_explained_case())
def test_exclusion_requires_posterior_below_threshold_and_prior(example):
    pack, oracle, findings, wording_options, explanation = example
    exclusions = [
        evidence_item for evidence_item in filter_evidence(explanation, "exclusion") if evidence_item.ruled_out
    ]
    posterior, prior, thresholds = (
        oracle.compute_posterior(findings),
        oracle.compute_posterior({}),
        pack.spec.thresholds,
    )
    for rival in list_rivals(explanation):
        if posterior[rival] < thresholds.ruled_out <= prior[rival]:
            has_opposing_finding = any(
                compute_log_odds(oracle.compute_posterior(drop_finding(findings, name))[rival])
                - compute_log_odds(posterior[rival])
                >= thresholds.min_weight
                for name in findings
            )
            assert has_opposing_finding == (rival in {exclusion.hypothesis for exclusion in exclusions})
    for evidence_item in exclusions:
        probability = oracle.compute_posterior(findings)[evidence_item.hypothesis]
        assert probability < pack.spec.thresholds.ruled_out
        assert probability < oracle.compute_posterior({})[evidence_item.hypothesis]
        assert evidence_item.findings
        assert evidence_item.hypothesis != explanation.prediction.top
    if wording_options["lang"] == "en":
        assert not re.search(r"(?<!can most likely be )(?<!cannot be )ruled out", explanation.text)
        assert exclusions or not re.search("unlikely|can most likely", explanation.text)


@given(generate_explained_case())
def test_text_states_uncertainty(example):
    pack, _, findings, wording_options, explanation = example
    texts = [explanation.text, *(node.text for node in (*explanation.graph.statements, *explanation.graph.arguments))]
    assert not re.search(r"(?<![\d.,])(0|100) ?%", " ".join(texts))
    verdict, (top_estimate, second_estimate, *_) = explanation.verdict, explanation.prediction.hypotheses
    if top_estimate.id in explanation.set_aside:
        assert not re.search(r"\d ?%", " ".join(item.text for item in explanation.sentences if item.role == "body"))
    elif findings and wording_options["style"] == "brief":
        assert re.search(r"\d ?%", explanation.text)
        assert explanation.sentences[-1].role == "caveat" or top_estimate.interval
    elif findings and top_estimate.interval:
        locale = pack.verbalizer.get_renderer(wording_options["lang"]).lexicon.locale
        forms = (
            ("patient", "short_patient") if wording_options["audience"] == "patient" else (wording_options["audience"],)
        )
        estimates = [locale.format_estimate(top_estimate.probability, top_estimate.interval, form) for form in forms]
        assert any(estimate in explanation.text for estimate in estimates) or (
            verdict.status == "undecided" and pack.spec.mode == "multilabel"
        )
    elif findings:
        assert re.search("gives no range|gibt keine Spanne", explanation.text)
    margin = (
        top_estimate.probability - second_estimate.probability
        if pack.spec.mode == "exclusive"
        else abs(2 * top_estimate.probability - 1)
    )
    if not findings or margin < 0.2:
        assert verdict.status == "undecided"
    if verdict.status == "undecided":
        assert verdict.hypothesis is None
        assert verdict.reasons
        assert all(reason.text in explanation.text for reason in verdict.reasons)
    elif pack.spec.mode == "exclusive":
        summaries = [
            argument.id
            for argument in explanation.graph.arguments
            if argument.scheme == "summary" and argument.label == "in"
        ]
        assert summaries == [f"a:summary:{name}" for name in (top_estimate.id, verdict.subtype) if name]


@pytest.fixture(scope="module")
def empty_template_pack(tmp_path_factory):
    """tloc with a custom template directory in which every template is empty.

    Args:
        tmp_path_factory: Creates the template directory.
    """
    directory = tmp_path_factory.mktemp("templates")
    builtin_directory = argxai.load_pack("tloc").verbalizer.repository.directories[-1]
    for path in builtin_directory.rglob("*.j2"):
        (directory / path.relative_to(builtin_directory)).parent.mkdir(parents=True, exist_ok=True)
        (directory / path.relative_to(builtin_directory)).write_text("")
    return argxai.load_pack("tloc", templates=directory)


@given(example=generate_explained_case(st.none()), flag=st.sampled_from(RED_FLAGS))
def test_alerts_precede_text_even_with_empty_templates(empty_template_pack, example, flag):
    pack, _, findings, wording_options, _ = example
    builtin_explanation, custom_explanation = (
        tested_pack.explain(findings | {flag: "present"}, **wording_options)
        for tested_pack in (pack, empty_template_pack)
    )
    for explanation in (builtin_explanation, custom_explanation):
        assert explanation.alerts[0].severity in ("emergency", "urgent")
        assert explanation.text.startswith(" ".join(alert.text for alert in explanation.alerts))
        assert not explanation.wording.stimulus
    assert custom_explanation.alerts == builtin_explanation.alerts
    wording_fields = {name: {"__all__": {"text"}} for name in ("reasons", "subtype_reasons")}
    assert custom_explanation.verdict.model_dump(exclude=wording_fields) == builtin_explanation.verdict.model_dump(
        exclude=wording_fields
    )
    assert all(sentence.text for sentence in custom_explanation.sentences)
    assert all(reason.text in custom_explanation.text for reason in custom_explanation.verdict.reasons)
    assert custom_explanation.sentences[-1].role == builtin_explanation.sentences[-1].role  # its length may differ


@given(generate_explained_case())
def test_every_sentence_cites_graph_arguments(example):
    pack, *_, explanation = example
    assert [assertion.message for assertion in assert_traceability(explanation) if not assertion.is_true] == []
    for argument in explanation.graph.arguments:
        if argument.source == "rule" and not argument.premises:
            assert argument.rule in {rule.id for rule in pack._components.rules.rules}
    if pack.spec.id == "tloc":
        assert not re.search(r"_|=|\{|\bweight\b|\bpnes\b|None(?! of these)| ,| \.|\.\.", explanation.text)


@given(generate_explained_case(), st.randoms())
def test_output_is_independent_of_input_order_and_history(example, random):
    pack, _, findings, wording_options, explanation = example
    assume(findings)
    other_cases = sample_findings(pack.model, 5, 0)
    pack.explain(other_cases[0])
    shuffled_findings = dict(random.sample(sorted(findings.items()), len(findings)))
    assert pack.explain(shuffled_findings, **wording_options).model_dump_json() == explanation.model_dump_json()
    assert pack.predict_many([*other_cases, findings])[-1] == explanation.prediction
    assert (
        argxai.Explanation.model_validate_json(explanation.model_dump_json()).model_dump() == explanation.model_dump()
    )


def test_output_is_identical_across_processes(tloc, monkeypatch):
    cases = sample_findings(tloc.model, 20, 5)
    script = (
        "import argxai, json, sys; pack = argxai.load_pack('tloc')\n"
        "for case in json.load(sys.stdin): print(ascii(pack.explain(case).model_dump_json()))"
    )
    monkeypatch.setenv("PYTHONHASHSEED", "12345")
    lines = subprocess.check_output(
        [sys.executable, "-c", script], input=json.dumps(cases[::-1]), text=True
    ).splitlines()
    assert lines[::-1] == [ascii(tloc.explain(case).model_dump_json()) for case in cases]

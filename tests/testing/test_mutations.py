"""Every conformance check fails on a silent or an incorrect explainer, model or text."""

import itertools
import re
from pathlib import Path

import numpy as np
import pytest

from argxai import pipeline
from argxai.models.base import encode_rows
from argxai.schema.evidence import NoCounterfactual
from argxai.testing import ConformanceError, assertions, check_explainer, check_model, check_pack, runner
from support.conformance import load_test_pack, mutate_explainer
from support.emergencies import COLD_CASE, load_cough_pack
from support.links import write_linked_packs
from support.risks import HIGH_RISK_CASE, wrap_risk_model
from support.scores import SEVERE_PNEUMONIA, load_score


def drop_evidence(evidence, context):
    return []


def update_evidence(kind, compute_update):
    """Return a mutation that applies `compute_update(item, context)` to each evidence item of `kind`."""
    return lambda evidence, context: [
        item.model_copy(update=compute_update(item, context)) if item.kind == kind else item for item in evidence
    ]


def deny_counterfactuals(evidence, context):
    return [NoCounterfactual(hypothesis=item.hypothesis, proved=True) for item in evidence]


def add_finding_change(is_mutable):
    def compute_update(item, context):
        findings = [context.spec.finding_by_id[name] for name in context.case.findings if name not in item.changes]
        extra_changes = [
            {finding.id: next(state for state in finding.states if state != context.case.findings[finding.id])}
            for finding in findings
            if finding.mutable == is_mutable and finding.states
        ]
        return {"changes": item.changes | (extra_changes or [{}])[0]}

    return update_evidence("counterfactual", compute_update)


def cite_unknown_finding(item, context):
    return {"finding": next(name for name in context.spec.finding_by_id if name not in context.case.findings)}


CALL_COUNTER = itertools.count()
negate_weights = update_evidence("attribution", lambda item, _: {"weight": -item.weight})
double_weights = update_evidence("attribution", lambda item, _: {"weight": 2 * item.weight})
halve_probability = update_evidence("counterfactual", lambda item, _: {"probability": item.probability / 2})
halve_distance = update_evidence("similar_case", lambda item, _: {"distance": item.distance / 2})
keep_one_change = update_evidence("counterfactual", lambda item, _: {"changes": dict([*item.changes.items()][:1])})
erase_signal_change = update_evidence("counterfactual", lambda item, _: {"details": item.details | {"change": {}}})
name_least_probable_rival = update_evidence("attribution", lambda _, context: {"favours": [*context.probabilities][-1]})
cite_every_finding = update_evidence("attribution", lambda item, _: {"citable": True})
rule_out_all = update_evidence("exclusion", lambda item, _: {"ruled_out": True})
exclude_by_all_findings = update_evidence("exclusion", lambda _, context: {"findings": context.case.findings})
count_calls = update_evidence("prototype", lambda item, _: {"details": {"call": next(CALL_COUNTER)}})


def drop_nearest_case(evidence, context):
    return evidence[1:]


# (pack, explainer, mutation, the check that must fail, a part of its message)
EXPLAINER_MUTATIONS = [
    ("tloc", "attribution", drop_evidence, "check_finding_weights", "yields no attribution"),
    ("tloc", "counterfactual", drop_evidence, "check_counterfactual_is_reported", "yields neither"),
    ("tloc", "exclusion", drop_evidence, "check_exclusions", "yields no exclusion"),
    ("tloc", "prototype", drop_evidence, "check_evidence_is_yielded", "yields no prototype"),
    ("tloc", "doubt", drop_evidence, "check_degenerate_input_is_doubted", "yields no doubt"),
    ("logistic", "black_box_counterfactual", drop_evidence, "check_counterfactual_is_reported", "yields neither"),
    ("logistic", "similar_case", drop_evidence, "check_evidence_is_yielded", "yields no similar_case"),
    ("logistic", "unfamiliar", drop_evidence, "check_out_of_range_is_undecided", "the verdict is accepted"),
    ("murmur", "abduction", drop_evidence, "check_evidence_is_yielded", "yields no fit"),
    ("murmur", "murmur_counterfactual", drop_evidence, "check_evidence_is_yielded", "yields no counterfactual"),
    ("murmur", "murmur_cases", drop_evidence, "check_evidence_is_yielded", "yields no similar_case"),
    ("ecg", "series_doubt", drop_evidence, "check_degenerate_input_is_doubted", "yields no doubt"),
    ("ecg", "series_occlusion", drop_evidence, "check_evidence_is_yielded", "yields no attribution"),
    ("ecg", "native_guide", drop_evidence, "check_evidence_is_yielded", "yields no counterfactual"),
    ("ecg", "series_similar", drop_evidence, "check_evidence_is_yielded", "yields no similar_case"),
    ("auscultation", "auscultation_doubt", drop_evidence, "check_degenerate_input_is_doubted", "yields no doubt"),
    ("auscultation", "auscultation_occlusion", drop_evidence, "check_evidence_is_yielded", "yields no attribution"),
    (
        "tloc",
        "attribution",
        update_evidence("attribution", cite_unknown_finding),
        "check_premises_are_observed",
        "unknown",
    ),
    ("tloc", "attribution", name_least_probable_rival, "check_named_rivals_are_live", "is named as the rival"),
    ("tloc", "attribution", cite_every_finding, "check_uncitable_findings_are_no_reasons", "never be given"),
    ("tloc", "exclusion", exclude_by_all_findings, "check_uncitable_findings_are_no_reasons", "never be given"),
    ("tloc", "attribution", negate_weights, "check_finding_weights", "log odds shift"),
    ("logistic", "attribution", double_weights, "check_finding_weights", "log odds shift"),
    ("ecg", "series_occlusion", negate_weights, "check_region_weights", "log odds shift"),
    ("auscultation", "auscultation_occlusion", negate_weights, "check_region_weights", "log odds shift"),
    ("logistic", "similar_case", halve_distance, "check_similar_cases", "distance is"),
    ("ecg", "series_similar", halve_distance, "check_similar_cases", "distance is"),
    ("murmur", "murmur_cases", drop_nearest_case, "check_similar_cases", "nearest distance"),
    ("tloc", "counterfactual", keep_one_change, "check_counterfactual_validity", "do not reverse"),
    ("tloc", "counterfactual", add_finding_change(False), "check_counterfactual_validity", "not mutable"),
    ("ecg", "native_guide", erase_signal_change, "check_counterfactual_validity", "do not reverse"),
    ("murmur", "murmur_counterfactual", halve_probability, "check_counterfactual_validity", "must be the model's"),
    ("tloc", "counterfactual", add_finding_change(True), "check_counterfactual_proofs", "proof is wrong"),
    ("tloc", "counterfactual", deny_counterfactuals, "check_counterfactual_proofs", "proof is wrong"),
    ("tloc", "exclusion", rule_out_all, "check_exclusions", "ruled_out needs"),
    ("tloc", "exclusion", exclude_by_all_findings, "check_exclusions", "but favours it"),
    ("tloc", "prototype", count_calls, "check_evidence_is_reproducible", "when repeated"),
]


def change_sentences(explanation, sentences):
    return explanation.model_copy(update={"sentences": sentences, "text": " ".join(item.text for item in sentences)})


def reverse_sentences(explanation):
    return change_sentences(explanation, explanation.sentences[::-1])


def drop_alerts(explanation):
    return explanation.model_copy(update={"alerts": []})


def drop_sentence_arguments(explanation):
    return change_sentences(explanation, [item.model_copy(update={"arguments": []}) for item in explanation.sentences])


def append_text(compute_text):
    def mutate_explanation(explanation):
        sentence = explanation.sentences[0].model_copy(update={"text": compute_text(), "role": "body"})
        return change_sentences(explanation, [*explanation.sentences, sentence])

    return mutate_explanation


def accept_verdict(explanation):
    return explanation.model_copy(update={"verdict": explanation.verdict.model_copy(update={"status": "accepted"})})


TEXT_MUTATIONS = [
    (reverse_sentences, "check_alerts_come_first", "does not start with"),
    (drop_alerts, "check_alerts_come_first", "not reported"),
    (drop_sentence_arguments, "check_sentences_trace", "cites no argument"),
    (lambda explanation: explanation.model_copy(update={"evidence": []}), "check_sentences_trace", "missing statement"),
    (drop_sentence_arguments, "check_opposition_is_cited", "omits the strongest"),
    (append_text(lambda: "It is 100% certain."), "check_uncertainty_is_stated", "prints 0% or 100%"),
    (accept_verdict, "check_uncertainty_is_stated", "verdict is accepted"),
    (append_text(lambda: str(next(CALL_COUNTER))), "check_output_is_reproducible", "other JSON"),
]


MODEL_MUTATIONS = [
    (lambda predict, cases: np.log(predict(cases)), "check_prediction", r"must be in \[0, 1\]"),
    (lambda predict, cases: predict(cases)[:, ::-1], "check_prediction", "predict_rows gives"),
    (lambda predict, cases: predict(cases)[::-1], "check_batch_independence", "in a batch"),
]


@pytest.fixture
def select_check(monkeypatch):
    """Return a function that disables all checks but one, so that no other check can fail first."""

    def select_by_name(name):
        [selected_check] = (check for check in assertions.CHECKS if check.name == name)
        monkeypatch.setattr(runner, "CHECKS", [selected_check])

    return select_by_name


@pytest.mark.parametrize(("pack_name", "explainer_name", "mutation", "check_name", "message"), EXPLAINER_MUTATIONS)
def test_mutated_explainer_fails(select_check, pack_name, explainer_name, mutation, check_name, message):
    select_check(check_name)
    with pytest.raises(ConformanceError, match=message):
        check_pack(mutate_explainer(load_test_pack(pack_name), explainer_name, mutation), sample_count=3)


@pytest.mark.parametrize(("mutation", "check_name", "message"), TEXT_MUTATIONS)
def test_mutated_text_fails(select_check, monkeypatch, tloc, mutation, check_name, message):
    select_check(check_name)
    build_explanation = pipeline.build_explanation
    monkeypatch.setattr(pipeline, "build_explanation", lambda *arguments: mutation(build_explanation(*arguments)))
    with pytest.raises(ConformanceError, match=message):
        check_pack(tloc, sample_count=0)


@pytest.mark.parametrize(("mutation", "check_name", "message"), MODEL_MUTATIONS)
def test_mutated_model_fails(select_check, monkeypatch, tloc, mutation, check_name, message):
    select_check(check_name)
    predict = tloc.model.predict
    monkeypatch.setattr(tloc.model, "predict", lambda cases: mutation(predict, cases))
    with pytest.raises(ConformanceError, match=message):
        check_model(tloc, sample_count=0)


def test_model_that_treats_unknown_as_absent_fails(select_check, monkeypatch, tloc):
    select_check("check_unknown_differs_from_absent")
    model, predict_rows = tloc.model, tloc.model.predict_rows
    absent_codes = [column.code("absent") if "absent" in column.states else np.nan for column in model.columns]
    monkeypatch.setattr(model, "predict_rows", lambda rows: predict_rows(np.where(np.isnan(rows), absent_codes, rows)))
    monkeypatch.setattr(
        model,
        "predict",
        lambda cases: model.predict_rows(encode_rows(model.columns, [case.findings for case in cases])),
    )
    with pytest.raises(ConformanceError, match="same output for unknown and for absent"):
        check_model(tloc, sample_count=0)


def flip_verdict(explanation):
    other_hypothesis = "survival" if explanation.verdict.hypothesis == "death" else "death"
    return explanation.model_copy(
        update={"verdict": explanation.verdict.model_copy(update={"hypothesis": other_hypothesis})}
    )


def test_verdict_against_the_threshold_fails(select_check, monkeypatch):
    select_check("check_verdict_follows_threshold")
    build_explanation = pipeline.build_explanation
    monkeypatch.setattr(pipeline, "build_explanation", lambda *arguments: flip_verdict(build_explanation(*arguments)))
    with pytest.raises(ConformanceError, match=r"at a threshold of 0\.1"):
        check_pack(wrap_risk_model(), [HIGH_RISK_CASE], sample_count=0)


def test_counterfactual_that_stays_above_the_threshold_fails(select_check):
    select_check("check_counterfactual_crosses_threshold")
    mutation = update_evidence("counterfactual", lambda item, _: {"changes": {"bilirubin": 4.5}})
    with pytest.raises(ConformanceError, match=r"does not cross 0\.1"):
        check_pack(
            mutate_explainer(wrap_risk_model(), "black_box_counterfactual", mutation), [HIGH_RISK_CASE], sample_count=0
        )


def test_prediction_that_differs_from_the_estimator_fails(select_check, monkeypatch):
    select_check("check_original_model")
    pack = wrap_risk_model()
    predict = pack.model.predict
    monkeypatch.setattr(pack.model, "predict", lambda cases: predict(cases)[:, ::-1])
    with pytest.raises(ConformanceError, match="but the estimator gives"):
        check_model(pack, [HIGH_RISK_CASE], sample_count=0)


def test_subtype_counterfactual_without_effect_fails(select_check, tloc):
    select_check("check_subtypes")
    mutation = update_evidence("counterfactual", lambda item, _: {"changes": {}})
    with pytest.raises(ConformanceError, match="the likeliest subtype is"):
        check_pack(mutate_explainer(tloc, "counterfactual", mutation), sample_count=3)


def test_dropped_alert_of_a_linked_pack_fails(select_check, monkeypatch, tmp_path):
    select_check("check_links")
    pack, build_explanation = write_linked_packs(tmp_path), pipeline.build_explanation
    monkeypatch.setattr(
        pipeline,
        "build_explanation",
        lambda *arguments: build_explanation(*arguments).model_copy(update={"alerts": []}),
    )
    with pytest.raises(ConformanceError, match="linked pack 'tracing' is not reported"):
        check_pack(pack, [pack.attach({}, "tracing", {"elevation": "present"})], sample_count=0)


def test_irreproducible_outcome_fails(select_check, monkeypatch):
    select_check("check_outcome")
    model = (pack := load_score("curb65")).model
    compute_outcome = model.compute_outcome
    monkeypatch.setattr(
        model,
        "compute_outcome",
        lambda case: compute_outcome(case).model_copy(update={"value": 9 + next(CALL_COUNTER)}),
    )
    with pytest.raises(ConformanceError, match="The prediction has"):
        check_model(pack, [SEVERE_PNEUMONIA], sample_count=0)


def test_items_that_do_not_sum_to_the_score_fail(select_check):
    select_check("check_contributions")
    pack, mutation = load_score("curb65"), update_evidence("contribution", lambda item, _: {"amount": 2})
    with pytest.raises(ConformanceError, match="The items sum to"):
        check_pack(mutate_explainer(pack, "score_items", mutation), [SEVERE_PNEUMONIA], sample_count=0)


def test_verdict_on_absent_findings_fails(select_check, monkeypatch, tmp_path):
    select_check("check_verdict_has_present_sign")
    monkeypatch.setattr(pipeline, "check_support", lambda context, evidence: [])
    with pytest.raises(ConformanceError, match="is accepted without a present sign"):
        check_pack(load_cough_pack(tmp_path), [COLD_CASE], sample_count=0)


@pytest.mark.parametrize(
    ("target", "result", "message"),
    [
        ("argxai.pipeline.add_danger_arguments", [], "is accepted under an emergency"),
        ("argxai.verbalization.render_context.find_omitted_hypotheses", set(), "argues a benign cause"),
    ],
)
def test_benign_cause_under_emergency_fails(select_check, monkeypatch, tmp_path, target, result, message):
    select_check("check_emergency_has_no_benign_verdict")
    monkeypatch.setattr(target, lambda *_: result)
    with pytest.raises(ConformanceError, match=message):
        check_pack(load_cough_pack(tmp_path), [COLD_CASE], sample_count=0)


@pytest.mark.parametrize(
    ("target", "replacement", "message"),
    [
        ("pipeline.predict_valid_probabilities", pipeline.predict_cases, "predict differs"),
        ("pipeline.withhold_estimates", lambda *_: None, "The graph backs"),
        (
            "verbalization.verbalizer.withhold_invalid_probabilities",
            lambda spec, prediction, evidence, verdicts: (prediction, verdicts),
            "has an invalid probability",
        ),
    ],
)
def test_probability_of_silence_fails(select_check, monkeypatch, target, replacement, message):
    select_check("check_outputs_withhold_alike")
    monkeypatch.setattr(f"argxai.{target}", replacement)
    with pytest.raises(ConformanceError, match=message):
        check_pack(
            load_test_pack("murmur").replace_explainers({"abduction": load_test_pack("murmur").explainers["abduction"]})
        )


def test_every_check_has_a_mutation():
    mutated_checks = {mutation[-2] for mutation in (*EXPLAINER_MUTATIONS, *TEXT_MUTATIONS, *MODEL_MUTATIONS)}
    mutated_checks |= set(re.findall(r'select_check\("(\w+)"\)', Path(__file__).read_text("utf-8")))
    privacy_checks = {"check_files_hold_no_patient", "check_answers_cite_no_patient"}  # see test_privacy.py
    assert mutated_checks | privacy_checks == {check.name for check in assertions.CHECKS}


def test_error_names_promise_case_and_evidence(tloc):
    with pytest.raises(
        AssertionError, match=r"(?s)^Promise 2 \(A reason is a reason\).*Case: example.*Evidence: "
    ) as info:
        check_pack(mutate_explainer(tloc, "attribution", negate_weights))
    error = info.value
    assert (error.promise, error.check_name, error.case_name) == (
        2,
        "check_finding_weights",
        "example 'aortic_stenosis'",
    )
    assert error.evidence_id.startswith("e:attribution:")


def test_undeclared_silent_explainer_fails(tloc):
    with pytest.raises(ConformanceError, match="yields no evidence for any of 9 cases"):
        check_explainer(lambda context: [], tloc, sample_count=0)

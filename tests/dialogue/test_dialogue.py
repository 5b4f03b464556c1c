import json
import shutil
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import argxai
from support.networks import sample_findings

EXAMPLES = Path(__file__).parents[2] / "examples" / "tloc"
NORMAL_NUMBERS = {"age": 30, "systolic_bp": 120, "heart_rate": 70, "oxygen_saturation": 98, "temperature": 37}
NORMAL_NUMBERS |= {"glucose": 5, "qtc": 410}


def load_example(name):
    return json.loads((EXAMPLES / f"{name}.json").read_text())["findings"]


def get_argument_labels(explanation):
    return {argument.id: argument.label for argument in explanation.graph.arguments}


def load_modified_pack(tloc, pack_directory, settings, rules=None):
    shutil.copytree(tloc.directory, pack_directory, dirs_exist_ok=True)
    spec = yaml.safe_load((pack_directory / "pack.yaml").read_bytes()) | yaml.safe_load(settings)
    (pack_directory / "pack.yaml").write_text(yaml.safe_dump(spec))
    if rules:
        (pack_directory / "rules.yaml").write_text(rules)
    return argxai.load_pack(pack_directory)


def test_appendix_case_reproduces_published_explanation(tloc):
    explanation = tloc.explain(load_example("appendix"), style="attribution")
    assert explanation.verdict.hypothesis == "syncope"
    assert explanation.text.startswith("Because the episodes occur only when upright and ease on lying down, ")


def test_withdrawing_eeg_raises_syncope_probability(tloc):
    case = load_example("appendix") | {"eeg_epileptiform": "present"}
    response = tloc.challenge(case, [{"finding": "EEG epileptiform"}])
    revised_explanation = response.explanation
    assert revised_explanation.prediction == tloc.predict(case | {"eeg_epileptiform": None})
    assert revised_explanation.prediction.probability("syncope") > response.before.prediction.probability("syncope")
    assert response.withdrawn == ["eeg_epileptiform"]
    assert "withdrawn from the model" in response.text
    assert get_argument_labels(revised_explanation)["a:observed:eeg_epileptiform"] == "out"
    assert "the epileptiform EEG" not in revised_explanation.text


def test_counter_argument_restores_withdrawn_finding(tloc):
    case = load_example("appendix")
    challenges = [{"finding": "upright_only"}, {"argument": "a:challenge:1", "text": "Two witnesses confirm it."}]
    response = tloc.challenge(case, challenges)
    assert response.explanation.text == tloc.explain(case).text
    assert get_argument_labels(response.explanation)["a:challenge:1"] == "out"
    assert not response.withdrawn


def test_critical_question_defeats_argument_without_changing_prediction(tloc):
    case, sign_id = load_example("appendix"), "a:sign:syncope:upright_only"
    response = tloc.challenge(case, [{"argument": sign_id, "question": "rival"}])
    [argument] = [candidate for candidate in response.explanation.graph.arguments if candidate.id == sign_id]
    assert argument.label == "out"
    assert {question.id: question.status for question in argument.critical_questions}["rival"] == "raised"
    assert response.explanation.prediction == response.before.prediction
    assert "only when upright" not in response.explanation.text
    assert not response.verdict_changed


def test_observed_question_withdraws_finding(tloc):
    challenge = {"argument": "a:sign:syncope:upright_only", "question": "observed"}
    assert "upright_only" not in tloc.challenge(load_example("appendix"), [challenge]).explanation.findings


@pytest.mark.parametrize("name", ["appendix", "close_call"])
@pytest.mark.parametrize("objection", [{"hypothesis": None}, {"argument": "a:model"}])
def test_defeating_top_hypothesis_gives_undecided_verdict(tloc, name, objection):
    target = {key: value or tloc.predict(load_example(name)).top for key, value in objection.items()}
    verdict = tloc.challenge(load_example(name), [target | {"text": "I saw it myself."}]).explanation.verdict
    assert verdict.status == "undecided"
    assert "challenged" in [reason.code for reason in verdict.reasons]


def test_alert_persists_under_objection_and_is_quoted_after_withdrawal(tloc):
    case = load_example("long_qt")
    objection = {"argument": "a:rule:palpitations", "question": "applies"}
    assert tloc.challenge(case, [objection]).explanation.alerts == tloc.explain(case).alerts
    response = tloc.challenge(case, [{"finding": "palpitations"}])
    assert not response.explanation.alerts
    assert f"this alert applies: “{tloc.explain(case).alerts[0].text}”" in response.explanation.text


@given(st.integers(0, 999), st.data())
def test_challenge_sequence_preserves_ids_and_prediction_consistency(tloc, seed, data):
    [case] = sample_findings(tloc.model, 1, seed, unknown=0.6)
    initial_explanation = current_explanation = tloc.explain(case)
    challenges = []
    for _ in range(3):
        challengeable_arguments = [
            candidate for candidate in current_explanation.graph.arguments if candidate.critical_questions
        ]
        argument = data.draw(st.sampled_from(challengeable_arguments))
        challenges.append(
            {"argument": argument.id, "question": data.draw(st.sampled_from(argument.critical_questions)).id}
        )
        response = tloc.challenge(case, challenges)
        current_explanation = response.explanation
        assert get_argument_labels(initial_explanation).keys() <= get_argument_labels(current_explanation).keys()
        assert get_argument_labels(current_explanation).get(argument.id, "out") == "out"
        remaining_findings = {name: value for name, value in case.items() if name not in response.withdrawn}
        assert current_explanation.findings == remaining_findings
        assert current_explanation.prediction == tloc.predict(remaining_findings)
        assert current_explanation.verdict.hypothesis in (None, current_explanation.prediction.top)
        assert current_explanation.verdict.reasons or current_explanation.verdict.status == "accepted"
        assert response.sentences
        assert all(
            set(sentence.arguments) <= get_argument_labels(current_explanation).keys()
            for sentence in response.sentences
        )


@pytest.mark.parametrize(
    ("challenge", "message"),
    [
        ({"finding": "sweating"}, "cannot be withdrawn"),
        ({"finding": "upright_only", "source": "witness"}, "no report from"),
        ({"argument": "a:sign:syncope:uprigt_only", "question": "rival"}, "Did you mean 'a:sign:syncope:upright_only'"),
        ({"argument": "a:sign:syncope:upright_only", "question": "rivals"}, "Did you mean 'rival'"),
        ({"argument": "a:estimate:syncope", "text": "No."}, "is a measurement"),
        ({"argument": "a:model"}, "a challenge requires finding"),
    ],
)
def test_invalid_challenge_is_rejected(tloc, challenge, message):
    with pytest.raises(argxai.ArgxaiError, match=message):
        tloc.challenge(load_example("appendix"), [challenge])


CONFLICTING_REPORTS_CASE = {
    "pallor": "present",
    "eyes_closed": [{"source": "patient", "value": "yes"}, {"source": "witness", "value": "no"}],
}


def test_conflicting_reports_count_as_unknown_until_resolved(tloc):
    explanation = tloc.explain(CONFLICTING_REPORTS_CASE)
    assert explanation.prediction == tloc.predict({"pallor": "present"})
    assert get_argument_labels(explanation)["a:report:eyes_closed:witness"] == "undecided"
    assert "disagree (patient: present; witness: absent)" in explanation.text

    resolved_explanation = tloc.challenge(
        CONFLICTING_REPORTS_CASE, [{"finding": "eyes_closed", "source": "Patient"}]
    ).explanation
    assert resolved_explanation.prediction == tloc.predict({"pallor": "present", "eyes_closed": "absent"})
    assert get_argument_labels(resolved_explanation)["a:report:eyes_closed:witness"] == "in"
    assert get_argument_labels(resolved_explanation)["a:report:eyes_closed:patient"] == "out"


def test_source_priority_resolves_conflicting_reports(tloc, tmp_path):
    explanation = load_modified_pack(tloc, tmp_path, "sources: [witness, patient]").explain(CONFLICTING_REPORTS_CASE)
    assert explanation.findings["eyes_closed"] == "absent"
    assert get_argument_labels(explanation)["a:report:eyes_closed:patient"] == "out"


@pytest.mark.parametrize(
    ("precedence", "verdict", "expected_text"),
    [
        ("neither", None, "disagrees with the model"),
        ("rules", "pnes", "overrules"),
        ("model", "syncope", "ranked above"),
    ],
)
def test_rule_conflict_follows_precedence(tloc, tmp_path, precedence, verdict, expected_text):
    rules = "rules: [{id: breath, if: hyperventilation, then: pnes, source: a test, says: the breathing is fast}]"
    pack = load_modified_pack(tloc, tmp_path, f"precedence: {precedence}", rules)
    case = load_example("appendix") | {"situational_trigger": "present", "nausea": "present"}
    explanation = pack.explain(case)
    assert explanation.verdict.hypothesis == verdict
    assert expected_text in explanation.text
    assert "the breathing is fast (a test)" in explanation.text
    assert explanation.prediction == tloc.predict(case)
    expected = [[verdict]] if verdict else [[], ["syncope"]]
    assert sorted(pack.positions(case).hypotheses) == expected


@pytest.mark.parametrize(
    ("standard", "statuses"),
    [
        ("preponderance", ["accepted", "accepted", "accepted"]),
        ("clear_and_convincing", ["undecided", "accepted", "accepted"]),
        ("beyond_reasonable_doubt", ["undecided", "undecided", "accepted"]),
    ],
)
def test_proof_standard_determines_verdict_status(tloc, tmp_path, standard, statuses):
    pack = load_modified_pack(tloc, tmp_path, f"thresholds: {{standard: {standard}}}", "rules: []")
    signs = ["tonic_posture", "head_turning", "postictal_confusion", "stertorous_breathing"]
    signs += ["eyes_closed", "fluctuating_course", "side_to_side_movement"]
    narrow_case = dict.fromkeys([*signs, "hyperventilation"], "present")
    moderate_case = dict.fromkeys(signs[:5], "present") | {"eyes_closed": "present", "pallor": "present"}
    cases = (narrow_case, moderate_case, load_example("appendix"))
    assert [pack.explain(case).verdict.status for case in cases] == statuses


def test_close_call_has_one_position_per_contender(tloc):
    positions = tloc.positions(load_example("close_call")).hypotheses
    assert ["pnes"] in positions
    assert ["epilepsy"] in positions
    assert ["syncope"] not in positions


def test_why_evidence_matches_prediction_changes(tloc):
    case = load_example("appendix") | {"eeg_epileptiform": "present"}
    response, probability = tloc.why(case, "Epilepsy"), tloc.predict(case).probability("epilepsy")
    for signs, direction in ((response.evidence_for, 1), (response.evidence_against, -1)):
        assert signs
        for sign in signs:
            assert direction * (probability - tloc.predict(case | {sign.finding: None}).probability("epilepsy")) > 0
    assert len(response.missing) == 3
    for open_question in response.missing:
        assert open_question.unknown not in case
        assert (
            tloc.predict(case | {open_question.unknown: open_question.answer}).probability("epilepsy")
            == open_question.probability
            > probability
        )


def test_what_if_matches_explanation_of_changed_case(tloc):
    case, changes = load_example("close_call"), {"Lateral tongue bite": "yes", "eyes_closed": None}
    response = tloc.what_if(case, changes)
    assert response.explanation == tloc.explain(case | {"lateral_tongue_bite": "present", "eyes_closed": None})
    assert response.verdict_changed
    assert ("a:summary:epilepsy", "undecided", "in") in [
        (label_change.argument, label_change.before, label_change.after) for label_change in response.arguments
    ]


def test_hypothetical_alert_follows_what_if_premise(tloc):
    text = tloc.what_if({"sweating": "yes", "during_exertion": "no"}, {"during_exertion": "yes"}).text
    assert text.startswith("Suppose that consciousness had been lost during exertion. Urgent:")
    assert "It is this change that raises the alert." in text
    assert "this change" not in tloc.what_if(load_example("red_flag"), {"sweating": "yes"}).text


def test_next_ranks_red_flags_first_and_terminates(tloc):
    case = {"upright_only": "present"}
    questions = tloc.next(case).questions
    flags = [question.red_flag for question in questions]
    assert flags == sorted(flags, reverse=True)
    assert "during_exertion" in [question.finding for question in questions if question.red_flag]
    gains = [question.information for question in questions if not question.red_flag]
    assert gains == sorted(gains, reverse=True)

    syncope_findings = {"lightheadedness", "sweating", "nausea", "pallor", "loss_of_tone", "relieved_by_lying_down"}
    grouped_ids = set()
    while not (response := tloc.next(case)).stop:
        finding_id = response.questions[0].finding
        case[finding_id] = NORMAL_NUMBERS.get(finding_id, finding_id in syncope_findings)
        grouped_ids.update(name for question in response.screening for name in question.findings)
    assert len(case.keys() - grouped_ids) < 12
    assert response.explanation.verdict.hypothesis == "syncope"
    assert not response.explanation.notices


@given(st.integers(0, 999))
def test_sufficient_subset_preserves_verdict_and_hinge_overturns_it(tloc, seed):
    [case] = sample_findings(tloc.model, 1, seed, unknown=0.7)
    response = tloc.sufficient(case)
    verdict = response.explanation.verdict.hypothesis
    assert (response.findings is None) == (verdict is None)
    if response.findings:
        assert response.findings.items() <= case.items()
        assert tloc.explain(response.findings).verdict.hypothesis == verdict
        for name in response.findings if response.minimal else ():
            assert tloc.explain(response.findings | {name: None}).verdict.hypothesis != verdict
        for hinge in response.hinges[:2]:
            assert tloc.explain(case | {hinge.finding: hinge.value}).verdict.hypothesis != verdict


def test_narrow_verdict_has_sufficient_subset_and_hinges(tloc):
    response = tloc.sufficient({"lateral_tongue_bite": "present", "postictal_confusion": "yes"})
    assert response.findings
    assert response.hinges


def test_every_response_starts_with_alert(tloc):
    case = load_example("red_flag")
    responses = [
        tloc.why(case, "pnes"),
        tloc.what_if(case, {"sweating": "yes"}),
        tloc.challenge(case, [{"finding": "pallor"}]),
        tloc.next(case),
        tloc.sufficient(case),
    ]
    for response in responses:
        assert response.text.startswith("Urgent: cardiovascular assessment")
        assert "No ECG is recorded: obtain one now." in response.text


SCREENING_FINDINGS = ["abnormal_ecg", "heart_failure", "during_exertion", "family_sudden_death", "new_breathlessness"]
NEGATIVE_RED_FLAGS = dict.fromkeys(
    [*SCREENING_FINDINGS, "heart_murmur", "chest_pain", "onset_lying_down", "palpitations", "heart_disease"], "no"
)


@pytest.mark.parametrize("flag", NEGATIVE_RED_FLAGS)
def test_disputed_red_flag_raises_alert(tloc, flag):
    case = NEGATIVE_RED_FLAGS | {
        **NORMAL_NUMBERS,
        "emergency_signs": "none",
        "upright_only": 1,
        "sweating": 1,
        flag: CONFLICTING_REPORTS_CASE["eyes_closed"],
    }
    explanation = tloc.explain(case, audience="trainee")
    assert flag not in explanation.findings
    assert explanation.alerts[0].text.endswith("(by one report, which another disputes).")
    assert get_argument_labels(explanation)[explanation.alerts[0].arguments[0]] == "undecided"
    assert not explanation.notices
    assert "simple faint" not in explanation.text
    assert not tloc.explain(case, challenges=[{"finding": flag, "source": "patient"}]).alerts


def test_conflicting_reports_that_both_match_rule_raise_alert(tloc):
    age_reports = [{"source": "patient", "value": 80}, {"source": "notes", "value": 81}]
    assert tloc.explain(
        NEGATIVE_RED_FLAGS | {"age": age_reports, "lightheadedness": 0, "sweating": 0, "nausea": 0}
    ).alerts


@pytest.mark.parametrize("name", ["rules.yml", "Rules.yaml", "rules.yaml.txt"])
def test_load_pack_rejects_misnamed_rule_file(tloc, tmp_path, name):
    shutil.copytree(tloc.directory, tmp_path, dirs_exist_ok=True)
    (tmp_path / "rules.yaml").rename(tmp_path / name)
    with pytest.raises(argxai.PackError, match=r"Rename the file to rules\.yaml"):
        argxai.load_pack(tmp_path)


@pytest.mark.parametrize(
    "signs",
    [
        "heart_murmur prolonged_jerking postictal_confusion lateral_tongue_bite",
        "lateral_tongue_bite prolonged_jerking upright_only relieved_by_lying_down sweating pallor lightheadedness "
        "nausea",
    ],
)
def test_text_omits_exclusion_under_alert_or_doubt(tloc, signs):
    text = tloc.explain(dict.fromkeys(signs.split(), 1), style="exclusion").text
    assert "is unlikely in the model" in text
    assert "can most likely" not in text


def test_finding_is_cited_for_one_contender_only(tloc):
    assert tloc.explain(load_example("close_call")).text.lower().count("head turning") == 1


def test_normal_eeg_alone_is_undecided(tloc):
    assert tloc.explain({"eeg_epileptiform": "no"}).verdict.status == "undecided"


def test_text_cites_strong_sign_for_rival(tloc):
    text = tloc.explain(dict.fromkeys(["upright_only", "sweating", "pallor", "eeg_epileptiform"], "yes")).text
    assert "epileptiform EEG points elsewhere, to an epileptic seizure" in text

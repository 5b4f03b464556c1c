"""The `ecg` pack's criteria, doubts and wording. The network's output is scripted, so that each test sets the case."""

import re
from copy import copy, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import argxai
from argxai.families.series.model import SeriesModel
from argxai.modalities.series.beats import find_beats
from argxai.modalities.series.leads import STANDARD_LEADS
from argxai.options import ExplainOptions
from argxai.pack import Pack
from argxai.packs.loading import find_pack_directory, load_components
from argxai.reports.html import to_html
from argxai.reports.markdown import to_markdown
from argxai.schema.case import Case, Recording
from argxai.testing.checks.text import assert_traceability
from argxai.training.series.simulator import simulate_ecg

MEASUREMENT_KEYS = ["heart_rate", "pr_ms", "qrs_ms", "qt_ms", "qtc_ms", "qrs_axis"]
LEFT_BLOCK = {"qrs_ms": 160.0, "qrs_shape": "left_block", "st_V1": 0.2, "st_V2": 0.32, "st_V3": 0.3}
LEFT_BLOCK |= {"concordant_st_mv": 0.0, "discordant_st_ratio": 0.15}
RIGHT_BLOCK = {"qrs_ms": 140.0, "qrs_shape": "right_block"}


def build_case(samples=None, **findings):
    samples = simulate_ecg() if samples is None else samples
    return Case(findings, recordings=(Recording("recording", samples, 100, STANDARD_LEADS),))


@pytest.fixture(scope="module")
def script_pack():
    """Return a function that gives the pack with the named labels' probabilities, and 0.001 for all others."""
    components = load_components(find_pack_directory("ecg"), {})
    components.explainers = {"series_doubt": components.explainers["series_doubt"]}
    assert components.verbalizer  # cached before it is copied
    analyses = {}

    def create_pack(**probabilities):
        class ScriptedModel(SeriesModel):
            def analyze_case(self, case):
                key = case.recordings[0].samples.tobytes()
                if key not in analyses:
                    analyses[key] = components.model.analyze_case(case)
                return analyses[key]

            def get_probabilities(self, analysis):
                return np.array([probabilities.get(label, 0.001) for label in components.spec.hypothesis_ids])

        scripted_components = copy(components)
        scripted_components.model = ScriptedModel(components.model.network)
        return Pack(scripted_components)

    return create_pack


def get_statuses(explanation):
    return {verdict.label: verdict.status for verdict in explanation.verdicts}


def get_severities(explanation):
    return {alert.id: alert.severity for alert in explanation.alerts}


def get_argument_labels(explanation):
    return {argument.id: argument.label for argument in explanation.graph.arguments}


def test_normal_ecg_is_reported_with_its_measurements(script_pack):
    pack = script_pack(NORM=0.97)
    explanation = pack.explain(build_case(simulate_ecg(heart_rate=75)))
    assert list(explanation.model_dump()["measurements"]) == MEASUREMENT_KEYS
    assert explanation.measurements["heart_rate"] == pytest.approx(75, abs=2)
    pattern = r"Normal ECG \(97%\): sinus rhythm, 7\d a minute\. PR \d+ ms, QRS \d+ ms, QTc \d+ ms, normal axis\."
    assert re.match(pattern, explanation.text)
    assert not explanation.alerts
    sources = {argument.id: argument.source for argument in explanation.graph.arguments}
    assert sources["a:observed:pr_ms"] == "measured"
    qrs_ms = f"{explanation.measurements['qrs_ms']:.0f} ms"
    assert f"- QRS duration: {qrs_ms}" in to_markdown(explanation, pack).partition("## Measurements")[2]
    assert f"QRS duration: <strong>{qrs_ms}" in to_html(explanation, pack, None)


@pytest.mark.parametrize(
    ("probabilities", "findings", "label", "expected_status"),
    [
        ({"IAVB": 0.95, "CD": 0.95}, {"pr_ms": 230.0}, "IAVB", "accepted"),
        ({"IAVB": 0.95, "CD": 0.95}, {"pr_ms": 192.0}, "IAVB", "accepted"),  # within the tolerance band
        ({"IAVB": 0.95, "CD": 0.95}, {"pr_ms": 150.0}, "IAVB", "undecided"),
        ({"NORM": 0.97}, {"pr_ms": 208.0}, "IAVB", "rejected"),  # within the tolerance band
        ({"NORM": 0.97}, {"pr_ms": 260.0}, "IAVB", "undecided"),
        ({"NORM": 0.97}, {"pr_ms": 260.0}, "CD", "undecided"),
        ({"NORM": 0.97}, {"pr_ms": 260.0}, "NORM", "undecided"),
        ({"LBBB": 0.95, "CD": 0.95}, {"qrs_ms": 90.0}, "LBBB", "undecided"),
        ({"NORM": 0.97}, RIGHT_BLOCK, "RBBB", "undecided"),
        ({"NORM": 0.97}, {"irregular_rhythm": "present", "p_waves": "absent"}, "AF", "undecided"),
        ({"AF": 0.95}, {}, "AF", "undecided"),  # the simulated rhythm is regular, with P waves
        ({"NORM": 0.97}, {"qtc_ms": 495.0}, "NORM", "undecided"),
        ({"NORM": 0.97}, {"sokolow_lyon_mv": 5.5}, "HYP", "undecided"),
        # Insensitive criteria refute nothing.
        ({"HYP": 0.95}, {"sokolow_lyon_mv": 1.5, "cornell_mv": 1.0}, "HYP", "accepted"),
        ({"MI": 0.95, "IMI": 0.95}, {"q_waves_inferior": "absent"}, "IMI", "accepted"),
        ({"PACE": 0.95}, {"pacing_spikes": "absent"}, "PACE", "accepted"),
        ({"PACE": 0.95}, {}, "MI", "undecided"),
        ({"PACE": 0.95}, {"heart_rate": 120.0}, "STACH", "rejected"),
        ({"SBRAD": 0.95}, {"heart_rate": 44.0, "blocked_p_waves": "present"}, "SBRAD", "undecided"),
        ({"IAVB": 0.95, "CD": 0.95}, {"pr_ms": 260.0, "blocked_p_waves": "present"}, "IAVB", "undecided"),
    ],
)
def test_criterion_and_network_argue(script_pack, probabilities, findings, label, expected_status):
    explanation = script_pack(**probabilities).explain(build_case(**findings))
    assert get_statuses(explanation)[label] == expected_status


def test_disagreement_names_both_sides(script_pack):
    text = script_pack(NORM=0.97).explain(build_case(pr_ms=260.0)).text
    assert "Undecided on first-degree AV block: PR is 260 ms, but the model disagrees" in text
    assert "Normal ECG" not in text


@pytest.mark.parametrize(
    ("findings", "expected_reason"),
    [
        ({"p_waves": "absent"}, "no sinus P waves are seen"),
        ({"upright_p_waves": "absent"}, "no sinus P waves are seen"),
        ({"pacing_spikes": "present"}, "there are pacing spikes"),
        ({"qrs_axis": -100.0}, "the axis is markedly deviated"),
        ({"q_waves_inferior": "present"}, "there are pathological Q waves"),
        ({"t_inversion_anterior": "present"}, "T waves are inverted"),
        ({"st_V5": -0.3, "st_V6": -0.3}, "there is ST depression"),
    ],
)
def test_abnormal_measurement_prevents_a_normal_verdict(script_pack, findings, expected_reason):
    explanation = script_pack(NORM=0.97).explain(build_case(**findings))
    assert get_statuses(explanation)["NORM"] == "undecided"
    assert f"not cleared as normal: {expected_reason}." in explanation.text


INFERIOR_ELEVATION = {"st_III": 0.22, "st_aVF": 0.18, "st_aVL": -0.12, "concordant_st_mv": 0.18}
RETROGRADE_P_WAVE = {"upright_p_waves": "absent", "pr_ms": 85.0}
WIDESPREAD_DEPRESSION = {f"st_{lead}": -0.15 for lead in ("I", "II", "aVF", "V4", "V5", "V6")}


@pytest.mark.parametrize(
    ("probabilities", "findings", "expected_severities"),
    [
        ({}, INFERIOR_ELEVATION, ["emergency"]),
        ({}, INFERIOR_ELEVATION | RETROGRADE_P_WAVE, ["urgent"]),
        ({"MI": 0.6}, INFERIOR_ELEVATION | RETROGRADE_P_WAVE, ["emergency"]),
        ({"PACE": 0.98}, LEFT_BLOCK | {"concordant_st_mv": 0.22}, ["urgent"]),  # without detected spikes
        ({"STTC": 0.9}, WIDESPREAD_DEPRESSION, ["urgent"]),
        ({"STTC": 0.9}, WIDESPREAD_DEPRESSION | RIGHT_BLOCK, []),
        ({"RBBB": 0.9, "CD": 0.9}, WIDESPREAD_DEPRESSION | {"st_V2": -0.2, "st_V3": -0.2, "qrs_ms": 98.0}, []),
    ],
)
def test_severity_of_st_change(script_pack, probabilities, findings, expected_severities):
    explanation = script_pack(**probabilities).explain(build_case(**findings))
    assert list(get_severities(explanation).values()) == expected_severities


@pytest.mark.parametrize("findings", [INFERIOR_ELEVATION, LEFT_BLOCK | {"concordant_st_mv": 1.4}])
def test_wide_complex_tachycardia_raises_no_infarct_alert(script_pack, findings):
    explanation = script_pack().explain(build_case(**findings | {"heart_rate": 190.0, "qrs_ms": 160.0}))
    assert get_severities(explanation) == {"dangerous_rhythm": "emergency"}
    assert "no concordant ST change" not in explanation.text


@pytest.mark.parametrize(
    ("heart_rate", "probabilities", "is_advised"),
    [(95.0, {}, True), (45.0, {}, False), (35.0, {"MI": 0.9}, False), (95.0, {"WPW": 0.9, "CD": 0.9}, False)],
)
def test_rate_control_is_not_advised_where_it_harms(script_pack, heart_rate, probabilities, is_advised):
    case = build_case(simulate_ecg("fibrillation", heart_rate=90), heart_rate=heart_rate)
    assert ("rate control" in script_pack(AF=0.98, **probabilities).explain(case).text) == is_advised


def test_text_does_not_overstate_an_open_label(script_pack):
    assert "Not excluded: atrial fib" in script_pack(NORM=0.97, AF=0.04).explain(build_case(), style="brief").text
    assert "do not apply to this wide complex" in script_pack(CD=0.9).explain(build_case(**LEFT_BLOCK)).text


def test_doubted_measurement_withdraws_what_rests_on_it(script_pack):
    pack, case = script_pack(IAVB=0.95, CD=0.95), build_case(simulate_ecg(heart_rate=95))
    assert get_statuses(pack.explain(case))["IAVB"] == "undecided"
    revision = pack.challenge(case, [{"finding": "pr_ms"}, {"argument": "a:observed:qt_ms", "question": "observed"}])
    explanation, labels = revision.explanation, get_argument_labels(revision.explanation)
    assert get_statuses(explanation)["IAVB"] == "accepted"
    assert [key for key, value in explanation.measurements.items() if value is None] == ["pr_ms", "qt_ms", "qtc_ms"]
    assert {labels[name] for name in ("a:observed:pr_ms", "a:rule:no_long_pr", "a:observed:qtc_ms")} == {"out"}
    assert not re.search(r"(PR|QTc) \d", explanation.text)
    assert "withdrawn from the criteria" in explanation.text


def test_clinicians_value_replaces_the_measurement_and_what_is_computed_from_it(script_pack):
    pack = script_pack(NORM=0.97)
    explanation = pack.what_if(build_case(), {"qt_ms": "0.54 s", "heart_rate": 60, "qrs_axis": None}).explanation
    assert (explanation.measurements["qtc_ms"], explanation.measurements["qrs_axis"]) == (540, None)
    assert get_severities(explanation) == {"very_long_qt": "urgent"}
    sources = {argument.id: argument.source for argument in explanation.graph.arguments}
    assert (sources["a:observed:qt_ms"], sources["a:observed:qtc_ms"]) == ("caller", "measured")


@pytest.mark.parametrize(
    ("probabilities", "name"),
    [({"LBBB": 0.98, "CD": 0.98}, "Left bundle branch block (98%)"), ({"PACE": 0.98}, "Paced rhythm (98%)")],
)
def test_left_block_and_pacing_undercut_only_the_plain_st_rule(script_pack, probabilities, name):
    pack = script_pack(**probabilities)
    explanation = pack.explain(build_case(**LEFT_BLOCK))
    assert not explanation.alerts
    assert get_argument_labels(explanation)["a:rule:anterior_st"] == "out"
    assert name in explanation.text
    assert "The usual ST criteria do not apply" in explanation.text
    spikes = {"pacing_spikes": "present"} if "PACE" in probabilities else {}
    concordant_explanation = pack.explain(build_case(**LEFT_BLOCK | spikes | {"concordant_st_mv": 0.22}))
    assert get_severities(concordant_explanation) == {"acute_infarction": "emergency"}
    assert "Sgarbossa" in concordant_explanation.alerts[0].text
    assert pack.what_if(build_case(**LEFT_BLOCK), {"qrs_ms": 90}).explanation.alerts
    assert not pack.challenge(build_case(**LEFT_BLOCK), [{"finding": "qrs_ms"}]).explanation.alerts


@pytest.mark.parametrize("findings", [{"st_V2": 0.3, "st_V3": 0.3}, {"st_III": 0.2, "st_aVF": 0.15}])
def test_right_block_does_not_silence_st_elevation(script_pack, findings):
    explanation = script_pack(RBBB=0.98, CD=0.98).explain(build_case(**RIGHT_BLOCK, **findings))
    assert explanation.alerts[0].severity in ("urgent", "emergency")
    assert (get_statuses(explanation)["RBBB"], get_statuses(explanation)["MI"]) == ("accepted", "undecided")


@pytest.mark.parametrize(
    ("findings", "is_raised"),
    [({}, False), ({"sex": "female"}, True), ({"st_V2": 0.22, "st_V3": 0.22}, True)]
    + [({"st_V2": 0.22, "st_V3": 0.22, "sex": "male", "age": age}, age >= 40) for age in (30.0, 40.0)],
)
def test_anterior_st_limit_depends_on_sex_and_age(script_pack, findings, is_raised):
    case = build_case(**{"st_V1": 0.0, "st_V2": 0.17, "st_V3": 0.17, "st_V4": 0.0} | findings)
    assert ("st_elevation" in get_severities(script_pack(MI=0.3).explain(case))) == is_raised


def test_measured_st_elevation_is_an_emergency_whatever_the_network_says(script_pack):
    samples = simulate_ecg()
    beats = find_beats(samples, 100)
    plateau = np.zeros_like(beats.median)
    plateau[6:10, 33:58] = 0.35
    explanation = script_pack(NORM=0.97).explain(build_case(samples + beats.rhythm.tile_beat(plateau)))
    assert explanation.text.startswith("Emergency: treat as acute infarction until excluded. There is anterior ST")
    assert set(get_statuses(explanation).values()) == {"undecided"}


@pytest.mark.parametrize(
    ("findings", "expected_severity"),
    [
        ({"heart_rate": 180.0, "qrs_ms": 160.0}, "emergency"),
        ({"heart_rate": 165.0}, "urgent"),
        ({"heart_rate": 37.0}, "urgent"),
        ({"heart_rate": 37.0, "p_waves": "absent"}, "emergency"),
        ({"heart_rate": 48.0, "p_waves": "absent"}, "urgent"),
        ({"blocked_p_waves": "present"}, "urgent"),
        ({"blocked_p_waves": "present", "age": 9.0}, "urgent"),
        ({"pause_s": 3.4}, "emergency"),
    ],
)
def test_dangerous_rates_and_pauses_alert(script_pack, findings, expected_severity):
    explanation = script_pack(NORM=0.97).explain(build_case(**findings))
    assert explanation.alerts[0].severity == expected_severity
    assert get_statuses(explanation)["NORM"] != "accepted"


@pytest.mark.parametrize(
    ("lang", "audience", "expected_text"),
    [
        ("en", "expert", "the rhythm is irregular and there are no P waves"),
        ("en", "patient", "an irregular heart rhythm called atrial fibrillation"),
        ("de", "expert", "Vorhofflimmern (98 %)"),
    ],
)
def test_fibrillation_with_a_normal_waveform_is_named(script_pack, lang, audience, expected_text):
    case = build_case(simulate_ecg("fibrillation", heart_rate=90))
    explanation = script_pack(NORM=0.99, AF=0.98).explain(case, lang=lang, audience=audience)
    assert (get_statuses(explanation)["AF"], get_statuses(explanation)["NORM"]) == ("accepted", "undecided")
    assert expected_text in explanation.text.replace("\N{NO-BREAK SPACE}", " ").replace("\u202f", " ")
    assert not re.search(r"[Nn]ormal (ECG|waveform)|nauffälliges|99", explanation.text)


def test_challenge_of_a_label_withdraws_the_labels_that_imply_it(script_pack):
    challenges = [{"hypothesis": "MI", "text": "The echocardiogram is normal."}]
    explanation = script_pack(MI=0.95, IMI=0.95).challenge(build_case(), challenges).explanation
    [verdict] = [verdict for verdict in explanation.verdicts if verdict.label == "IMI"]
    assert (verdict.status, [reason.code for reason in verdict.reasons]) == ("undecided", ["challenged"])


def swap_arm_cables(samples):
    return samples[[0, 2, 1, 4, 3, *range(5, 12)]] * np.array([-1] + [1] * 11, dtype=np.float32)[:, None]


@pytest.mark.parametrize(
    ("case", "expected_text"),
    [
        (build_case(swap_arm_cables(simulate_ecg())), "the two arm cables appear to be swapped"),
        (build_case(simulate_ecg("infarct"), age=6.0), "for adults"),
        (build_case(10 * simulate_ecg()), "cannot be trusted"),
    ],
    ids=["swapped_cables", "child", "outlier"],
)
def test_unreadable_ecg_is_withheld_everywhere(case, expected_text):
    pack = argxai.load_pack("ecg")
    explanation = pack.explain(case)
    assert expected_text in explanation.text
    assert set(get_statuses(explanation).values()) == {"undecided"}
    assert explanation.measurements == dict.fromkeys(MEASUREMENT_KEYS)
    assert {item.kind for item in explanation.evidence} == {"doubt"}
    assert not explanation.prediction.hypotheses
    assert not pack.predict(case).hypotheses
    assert "%" not in explanation.graph.model_dump_json() + explanation.text
    assert "## Measurements" not in to_markdown(explanation, pack)


def test_suspected_cable_reversal_does_not_silence_st_elevation(script_pack):
    samples = simulate_ecg()
    beats = find_beats(samples, 100)
    plateau = np.zeros_like(beats.median)
    plateau[:6, 33:58] = np.array([0, 0.3, 0.3, -0.15, -0.15, 0.3])[:, None]
    case = build_case(samples + beats.rhythm.tile_beat(plateau), cable_reversal="right_arm_left_leg")
    explanation = script_pack(NORM=0.97).explain(case)
    assert "inferior ST elevation" in explanation.alerts[0].text
    assert "appear to be swapped" in explanation.text


def test_clinician_can_deny_a_suspected_cable_reversal(script_pack):
    case = build_case(swap_arm_cables(simulate_ecg()))
    explanation = script_pack(CD=0.95).explain(replace(case, findings={"cable_reversal": "none"}))
    assert get_statuses(explanation)["CD"] == "accepted"
    assert abs(explanation.measurements["qrs_axis"]) > 90


LABELS = ("NORM", "MI", "STTC", "CD", "HYP", "AF", "AFL", "IAVB", "LBBB", "RBBB", "PVC", "PAC", "PACE", "WPW")
LABELS += ("SBRAD", "STACH", "AMI", "IMI", "LMI")
FINDING_SETS = (LEFT_BLOCK, RIGHT_BLOCK, {}, {"pr_ms": 250.0}, {"heart_rate": 44.0}, {"qtc_ms": 520.0})
FINDING_SETS += ({"blocked_p_waves": "present"}, {"q_waves_inferior": "present"})
FINDING_SETS += ({"st_III": 0.3, "st_aVF": 0.25}, {"irregular_rhythm": "present", "p_waves": "absent"})


@settings(max_examples=40)
@given(
    st.dictionaries(st.sampled_from(LABELS), st.sampled_from([0.08, 0.4, 0.97]), max_size=6),
    st.sampled_from(FINDING_SETS),
    st.sampled_from(["en", "de"]),
    st.sampled_from(["expert", "patient"]),
)
def test_verdicts_are_consistent_and_texts_short(script_pack, probabilities, findings, lang, audience):
    pack = script_pack(**probabilities)
    evaluation = pack.evaluate(build_case(**findings))
    explanation = pack.verbalize(evaluation, ExplainOptions(lang=lang, audience=audience))
    statuses = get_statuses(explanation)
    for label, broader_label in pack.spec.implied_labels.items():
        assert statuses[label] != "accepted" or statuses[broader_label] == "accepted"
        assert statuses[broader_label] != "rejected" or statuses[label] == "rejected"
    assert statuses["NORM"] != "accepted" or list(statuses.values()).count("accepted") == 1
    for verdict in explanation.verdicts:
        assert bool(verdict.reasons) == (verdict.status == "undecided")
        assert all(reason.text in explanation.text for reason in verdict.reasons)
    assert all(assertion.is_true for assertion in assert_traceability(explanation))
    assert len(explanation.text.split()) < 120
    brief_explanation = pack.verbalize(evaluation, ExplainOptions(style="brief", lang=lang, audience=audience))
    assert sum(len(sentence.text.split()) for sentence in brief_explanation.sentences if sentence.role != "alert") <= 60

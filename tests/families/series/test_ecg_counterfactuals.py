"""The `ecg` pack's counterfactuals, attributions and similar cases, checked against a separate ONNX session."""

import re

import numpy as np
import pytest

import argxai
from argxai.figures.ecg import changed_signal
from argxai.modalities.series.label_tables import ECG_LABELS
from argxai.modalities.series.leads import STANDARD_LEADS
from argxai.modalities.series.measurements import measure_ecg
from argxai.models.onnx import open_session
from argxai.options import ExplainOptions
from argxai.schema.case import Case, Recording
from argxai.schema.errors import OptionError
from argxai.schema.evidence import Counterfactual
from argxai.training.series.simulator import simulate_ecg, write_wfdb


@pytest.fixture(scope="module")
def pack():
    return argxai.load_pack("ecg")


@pytest.fixture(scope="module")
def oracle(pack):
    session = open_session(pack.directory / "model.onnx")
    return lambda values: dict(zip(ECG_LABELS, session.run(None, {"signal": values[None]})[0][0], strict=True))


def build_case(kind="normal", heart_rate=68):
    return Case(recordings=(Recording("r", simulate_ecg(kind, heart_rate=heart_rate), 100, STANDARD_LEADS),))


def filter_evidence(explanation, kind, hypothesis):
    return [item for item in explanation.evidence if item.kind == kind and item.hypothesis == hypothesis]


def assert_valid_counterfactual(pack, oracle, case, explanation, label):
    """Return the changed signal, after checking its probability, its limb leads and its reported regions."""
    (counterfactual,) = filter_evidence(explanation, "counterfactual", label)
    counterfactual = Counterfactual.model_validate_json(counterfactual.model_dump_json())
    changed_values = changed_signal(pack.model, case, counterfactual)
    probability, cutoffs = oracle(changed_values)[label], pack.spec.cutoffs[label]
    assert probability == pytest.approx(counterfactual.probability, abs=1e-4)
    if counterfactual.removes:
        assert probability <= (cutoffs.reject_at or cutoffs.accept_at)
    else:
        assert probability >= cutoffs.accept_at
    change = changed_values - case.recordings[0].samples
    lead_i, lead_ii, lead_iii, avr, avl, avf = change[:6]
    assert np.abs([lead_ii - lead_i - lead_iii, avr + avl + avf, avl - (lead_i - lead_iii) / 2]).max() < 1e-5
    reported_mask, times = np.zeros(change.shape, dtype=bool), np.arange(change.shape[1]) / 100
    for region in counterfactual.changes:
        reported_mask[STANDARD_LEADS.index(region.channel)] |= (times >= region.start_s - 1e-4) & (
            times <= region.end_s + 1e-4
        )
    assert np.abs(change[~reported_mask]).max(initial=0) < 1e-5
    return changed_values


@pytest.mark.parametrize("label", ECG_LABELS)
def test_every_label_has_valid_counterfactual_in_both_languages(pack, oracle, label):
    case = build_case()
    evaluation = pack.evaluate(case, target=label)
    for lang, expected_pattern in (("en", r"would (no longer )?find [^.]* if"), ("de", r"würde [^.]*, wenn")):
        explanation = pack.verbalize(evaluation, ExplainOptions(style="counterfactual", lang=lang))
        assert re.search(expected_pattern, explanation.text)
        assert not re.search(r"None|\{|_| [,.;]|\.\.", explanation.text)
    assert_valid_counterfactual(pack, oracle, case, explanation, label)


@pytest.mark.parametrize(
    ("kind", "heart_rate", "label", "expected_text", "expected_features"),
    [
        (
            "fibrillation",
            95,
            "AF",
            "the rhythm were regular.*, with a P wave before each QRS",
            {"timing", "atrial_activity"},
        ),
        ("ventricular_ectopy", 68, "PVC", "the two wide ectopic beats were absent", {"ectopic_beats"}),
        ("normal", 44, "SBRAD", r"the rate were \d+/min instead of 44", {"rate"}),
        ("normal", 120, "STACH", r"the rate were \d+/min instead of 120", {"rate"}),
    ],
)
def test_rhythm_label_is_explained_by_rhythm(pack, oracle, kind, heart_rate, label, expected_text, expected_features):
    case = build_case(kind, heart_rate)
    explanation = pack.explain(case, target=label, style="counterfactual")
    assert re.search(expected_text, explanation.text)
    after = measure_ecg(assert_valid_counterfactual(pack, oracle, case, explanation, label), 100, STANDARD_LEADS)
    assert (after.regularity, after.has_p_waves) == ("regular", True)
    assert 60 <= after.heart_rate <= 100
    assert not any(beat.is_premature for beat in after.beats)
    features = {item.details["feature"] for item in filter_evidence(explanation, "attribution", label)}
    assert features
    assert features <= expected_features
    assert not filter_evidence(explanation, "similar_case", label)


@pytest.mark.parametrize("lang", ["en", "de"])
@pytest.mark.parametrize("kind", ["fibrillation", "ventricular_ectopy"])
def test_rhythm_evidence_renders_in_every_style(pack, kind, lang):
    evaluation = pack.evaluate(build_case(kind), target="STACH")
    for style in [*pack.verbalizer.repository.list_public_styles(), "why"]:
        for audience in ("expert", "trainee", "patient"):
            text = pack.verbalize(evaluation, ExplainOptions(style=style, lang=lang, audience=audience)).text
            assert text
            assert not re.search(r"None|\{|\(\)|_| [,.;]|\.\.", text)


def test_default_search_covers_most_specific_label_and_max_labels_adds_others(pack):
    def list_searched_labels(**options):
        evidence = pack.explain(build_case("infarct", 44), options={"native_guide": options}).evidence
        return [item.hypothesis for item in evidence if item.kind.endswith("counterfactual")]

    assert list_searched_labels() == ["AMI"]
    searched_labels = list_searched_labels(max_labels=3)
    assert "SBRAD" in searched_labels
    assert "MI" not in searched_labels


@pytest.mark.parametrize("options", [{"swap": "points"}, {"confidence": 0.97}, {"synchronise": False}])
def test_native_guide_options_all_flip_prediction(pack, oracle, options):
    case = build_case("infarct")
    explanation = pack.explain(case, target="MI", options={"native_guide": options})
    changed_values = assert_valid_counterfactual(pack, oracle, case, explanation, "MI")
    assert 1 - oracle(changed_values)["MI"] >= options.get("confidence", 0.5)


def test_unreachable_confidence_yields_no_counterfactual(pack):
    options = {"native_guide": {"confidence": 0.9999999, "guides": 2}}
    explanation = pack.explain(build_case("infarct"), target="MI", style="counterfactual", options=options)
    assert filter_evidence(explanation, "no_counterfactual", "MI")
    assert "No change was found" in explanation.text
    with pytest.raises(OptionError, match="Did you mean 'confidence'"):
        pack.explain(build_case(), options={"native_guide": {"confidance": 0.7}})


@pytest.mark.parametrize(("kind", "label"), [("infarct", "MI"), ("fibrillation", "AF")])
def test_saved_counterfactual_reproduces_reported_probability(pack, tmp_path, kind, label):
    case = build_case(kind)
    (counterfactual,) = filter_evidence(pack.explain(case, target=label), "counterfactual", label)
    prediction = pack.predict(write_wfdb(tmp_path / "changed", changed_signal(pack.model, case, counterfactual)))
    assert counterfactual.removes
    assert prediction.probability(label) == pytest.approx(counterfactual.probability, abs=0.005)

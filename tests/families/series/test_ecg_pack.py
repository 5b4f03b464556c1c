import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml

import argxai
from argxai.argumentation.rules import load_rules
from argxai.modalities.series.beats import Rhythm, find_beats
from argxai.modalities.series.label_tables import ECG_LABELS
from argxai.modalities.series.leads import STANDARD_LEADS, compute_lead_axes
from argxai.options import ExplainOptions
from argxai.schema.case import Case, Recording, SignalHints
from argxai.schema.errors import CaseError, PackError
from argxai.schema.spec import PackSpec
from argxai.training.series.commands import build_reference_index
from argxai.training.series.ecg_knowledge import add_ecg_knowledge
from argxai.training.series.simulator import simulate_ecg, write_wfdb
from argxai.verbalization.phrase_validation import find_phrase_errors

EXAMPLES = Path(__file__).parents[3] / "examples" / "ecg"


@pytest.fixture(scope="module")
def pack():
    return argxai.load_pack("ecg")


def build_case(values):
    return Case(recordings=(Recording("r", values, 100, STANDARD_LEADS),))


@pytest.mark.parametrize(("kind", "label"), [("fibrillation", "AF"), ("infarct", "MI"), ("normal", None)])
def test_episode_in_a_long_recording_is_not_averaged_away(pack, kind, label):
    verdict_pack = pack.replace_explainers({"series_doubt": pack.explainers["series_doubt"]})
    explanation = verdict_pack.explain(
        build_case(np.hstack([simulate_ecg(seconds=45), simulate_ecg(kind, heart_rate=80)]))
    )
    statuses = {verdict.label: verdict.status for verdict in explanation.verdicts}
    assert (statuses["NORM"] == "accepted") == (label is None)
    assert statuses.get(label) == (label and "undecided")
    assert ["From 45 to 55 s" in alert.text for alert in explanation.alerts] == ([True] if label else [])


def test_example_verdicts_match_simulated_labels(pack):
    normal, infarct = (pack.explain(EXAMPLES / f"{name}.hea") for name in ("normal", "infarct"))
    assert {verdict.label: verdict.status for verdict in normal.verdicts} == dict.fromkeys(ECG_LABELS, "rejected") | {
        "NORM": "accepted"
    }
    assert not normal.alerts
    assert {verdict.label for verdict in infarct.verdicts if verdict.status == "accepted"} >= {"MI", "AMI"}
    assert infarct.text.startswith(infarct.alerts[0].text)
    assert re.search(r"Anterior infarct pattern \(.+?\), with Q waves", infarct.text)
    assert normal.text.startswith("Normal ECG")


@pytest.mark.parametrize("lang", ["en", "de"])
@pytest.mark.parametrize("audience", ["expert", "trainee", "patient"])
def test_every_style_renders_for_every_audience(pack, lang, audience):
    evaluation = pack.evaluate(build_case(simulate_ecg("infarct")), target="CD")
    for style in {
        *pack.verbalizer.repository.list_public_styles(),
        "why",
        "prototype",
        "study_counterfactual",
    }:
        explanation = pack.verbalize(evaluation, ExplainOptions(style=style, lang=lang, audience=audience))
        assert not re.search(r"None|\{|\(\)| [,.;]|sample|\.\.", explanation.text)
        assert explanation.sentences
        assert all(sentence.arguments for sentence in explanation.sentences)
        assert ("QTc" in explanation.text) == (audience != "patient" and style != "why")
        assert ("ST-Strecke" in explanation.text or "QRS-Komplex" in explanation.text) <= (lang == "de")


def test_explain_is_deterministic_and_invariant_to_sampling_rate(pack, tmp_path):
    original_explanation = pack.explain(EXAMPLES / "infarct.hea")
    assert (
        argxai.load_pack("ecg").explain(EXAMPLES / "infarct.hea").model_dump_json()
        == original_explanation.model_dump_json()
    )
    np.save(tmp_path / "fast.npy", 1000 * simulate_ecg("infarct", rate=500))
    resampled_explanation = pack.explain(pack.read(tmp_path / "fast.npy", hints=SignalHints(rate=500, unit="µV")))
    assert resampled_explanation.verdict == original_explanation.verdict
    assert resampled_explanation.prediction.probability("MI") == pytest.approx(
        original_explanation.prediction.probability("MI"), abs=0.03
    )


def test_noise_is_rejected_and_outlier_ecg_is_undecided(pack):
    with pytest.raises(CaseError, match="no distinct heartbeats"):
        pack.predict(build_case(np.random.default_rng(0).normal(size=(12, 1000)).astype(np.float32)))
    outlier_explanation = pack.explain(build_case(10 * simulate_ecg()))
    assert {verdict.status for verdict in outlier_explanation.verdicts} == {"undecided"}
    assert "unusual_case" in [reason.code for reason in outlier_explanation.verdict.reasons]


def test_pack_is_under_size_limit_and_contains_only_prototypes(pack):
    assert sum(file.stat().st_size for file in pack.directory.rglob("*") if file.is_file()) < 15e6
    assert pack.model.pack_references.patients.min() >= 10


def test_user_references_replace_prototypes(pack, tmp_path):
    rows = ["record,labels"]
    for record_number, (kind, label) in enumerate([("normal", "NORM"), ("infarct", "MI")] * 2):
        write_wfdb(
            tmp_path / f"r{record_number}", simulate_ecg(kind, heart_rate=60 + 5 * record_number, seed=record_number)
        )
        rows.append(f"r{record_number},{label}")
    (tmp_path / "labels.csv").write_text("\n".join(rows))
    with pytest.raises(CaseError, match="at least 2 groups of 10"):
        build_reference_index("ecg", tmp_path, tmp_path / "index")
    build_reference_index("ecg", tmp_path, tmp_path / "index", keep_rows=True)
    texts = {
        argxai.load_pack("ecg", references=references_directory)
        .explain(EXAMPLES / "infarct.hea", style="counterfactual")
        .text
        for references_directory in (tmp_path, tmp_path / "index")
    }
    (text,) = texts
    assert re.search("taken from reference records? r[02]", text)
    assert "prototype" not in text

    modified_pack_directory = shutil.copytree(pack.directory, tmp_path / "other")
    (modified_pack_directory / "model.onnx").write_bytes(
        (modified_pack_directory / "model.onnx").read_bytes().replace(b"pytorch", b"PyTorch")
    )
    with pytest.raises(PackError, match="another model"):
        argxai.load_pack(modified_pack_directory)


def simulate_abnormal_case(abnormality):
    values, rng = simulate_ecg(), np.random.default_rng(0)
    mixing = compute_lead_axes(STANDARD_LEADS).mixing
    if abnormality == "st_elevation":
        beats = find_beats(values, 100)
        plateau = np.zeros_like(beats.median)
        plateau[6:10, 33:58] = 0.3
        values += beats.rhythm.tile_beat(plateau)
    elif abnormality == "pause":
        values[:, 600:] = values[:, 600:601] + mixing @ rng.normal(0, 0.005, (8, 400))
    elif abnormality == "flutter":
        values[:, 700:] = mixing @ (rng.normal(0, 0.6, (8, 1)) * np.sin(np.arange(300) * 2 * np.pi * 4.5 / 100))
    elif abnormality == "dead":
        values[7] = rng.normal(0, 0.015, 1000)
    elif abnormality == "irregular":
        peaks = np.cumsum(rng.uniform(50, 120, 14))
        values = Rhythm(peaks[peaks < 1000], 1000, 100).tile_beat(find_beats(values, 100).median)
        values += (mixing @ rng.normal(0, 0.005, (8, 1000))).astype(np.float32)
    return Case({"age": 4.0} if abnormality == "child" else {}, recordings=build_case(values).recordings)


@pytest.fixture(scope="module")
def plain_pack(pack, tmp_path_factory):
    """The same network in a pack without measured findings or criteria, as `train` writes it for a user's labels."""
    directory = shutil.copytree(
        pack.directory,
        tmp_path_factory.mktemp("packs") / "plain",
        ignore=shutil.ignore_patterns("phrases", "rules.yaml"),
    )
    document = yaml.safe_load((directory / "pack.yaml").read_text("utf-8"))
    document |= {"family": "series", "measurements": [], "findings": document["findings"][:1]}
    document["explainers"] = {"series_doubt": {"normal": "NORM", "ischaemic": ["MI", "STTC"]}}
    (directory / "pack.yaml").write_text(yaml.safe_dump(document))
    return argxai.load_pack(directory)


@pytest.mark.parametrize(
    ("abnormality", "reason_code", "expected_text"),
    [
        ("st_elevation", "st_elevation", "Urgent: the ST segment measures up to 0."),
        ("pause", "unexplained_stretch", "to 10.0 s the usual heartbeat is missing"),
        ("flutter", "unexplained_stretch", "to 10.0 s the usual heartbeat is missing"),
        ("dead", "lead_without_beats", "no clear heartbeats show in V2."),
        ("irregular", "pulse", "beats irregularly"),
        ("child", "child", "for adults"),
    ],
)
def test_measured_abnormality_prevents_normal_verdict(pack, plain_pack, abnormality, reason_code, expected_text):
    case = simulate_abnormal_case(abnormality)
    assert "NORM" not in [verdict.label for verdict in pack.explain(case).verdicts if verdict.status == "accepted"]
    evaluation = plain_pack.evaluate(case)
    explanation = plain_pack.verbalize(evaluation, ExplainOptions())
    verdicts = {verdict.label: verdict for verdict in explanation.verdicts}
    assert verdicts["NORM"].status != "accepted"
    assert explanation.measurements is None
    assert reason_code in [reason.code for verdict in verdicts.values() for reason in verdict.reasons]
    assert expected_text in explanation.text
    assert "the " not in plain_pack.verbalize(evaluation, ExplainOptions(lang="de", audience="patient")).text
    if abnormality == "st_elevation":
        assert [alert.severity for alert in explanation.alerts if expected_text in alert.text] == ["urgent"]
        assert explanation.text.count("Urgent") == 1
        assert "rejected" not in (verdicts["MI"].status, verdicts["STTC"].status)


@pytest.mark.parametrize(
    ("labels", "expected_family"), [(ECG_LABELS, "series/ecg"), (ECG_LABELS[:5], "series"), (("AF", "other"), None)]
)
def test_trained_pack_gets_the_knowledge_that_its_labels_allow(pack, tmp_path, labels, expected_family):
    document = {"id": "mine", "mode": "multilabel", "input": "ecg", "family": "series", "model": pack.spec.model}
    hypotheses = [{"id": label, "accept_at": 0.7} for label in labels]
    knowledge = add_ecg_knowledge(PackSpec.model_validate(document | {"hypotheses": hypotheses}))
    assert (knowledge and knowledge.spec.family) == expected_family
    if knowledge:
        (tmp_path / "rules.yaml").write_bytes(knowledge.rules)
        assert load_rules(tmp_path / "rules.yaml", knowledge.spec).rules
        assert not list(find_phrase_errors(knowledge.spec, knowledge.phrases["de"]))
        assert {label.accept_at for label in knowledge.spec.hypotheses} == {0.7}
        assert ("Rhythm was not assessed" in knowledge.phrases["en"].caveat) == ("AF" not in labels)


def test_measured_finding_needs_a_model_that_measures(tmp_path):
    directory = shutil.copytree(argxai.load_pack("dermatology").directory, tmp_path / "pack")
    document = yaml.safe_load((directory / "pack.yaml").read_text("utf-8"))
    document["findings"][0]["measured"] = True
    (directory / "pack.yaml").write_text(yaml.safe_dump(document))
    with pytest.raises(PackError, match="measures nothing"):
        argxai.load_pack(directory)

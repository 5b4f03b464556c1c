import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile

import argxai
from argxai.families.hsdreport.filterbanks import compute_filter_banks
from argxai.families.hsdreport.model import HSDreport
from argxai.io.sites import resolve_site
from argxai.modalities.audio.reader import SAMPLE_RATE, decode_audio
from argxai.schema.case import Case, Recording, SignalHints
from argxai.schema.errors import CaseError, LimitError
from argxai.training.heart_sounds.distractors import DISTRACTOR_KINDS, simulate_distractor
from argxai.training.heart_sounds.simulator import simulate_heart_sound
from support.heart_sounds import encode_audio
from support.server import run_server

EXAMPLE_DIRECTORY = Path(__file__).parents[3] / "knowledge/packs/auscultation/examples"
WAVEFORMS = {path.stem[-2:]: decode_audio(path) for path in sorted(EXAMPLE_DIRECTORY.iterdir())}
NO_TORCH_SCRIPT = "import sys; sys.modules['torch'] = None; from argxai.cli.main import main; main()"


@pytest.fixture(scope="module")
def pack():
    return argxai.load_pack("auscultation")


def create_case(waveforms, **findings):
    recordings = (Recording(f"x_{site}.wav", samples[None], SAMPLE_RATE) for site, samples in waveforms.items())
    return Case(findings=findings, recordings=tuple(recordings))


def predict_probabilities(pack, waveforms):
    return {estimate.id: estimate.probability for estimate in pack.predict(create_case(waveforms)).hypotheses}


def get_verdict_statuses(explanation):
    return {verdict.label: verdict.status for verdict in explanation.verdicts}


class FixedOutputModel(HSDreport):
    """The built-in model with fixed probabilities, to test verdicts that recordings rarely produce."""

    def __init__(self, pack, **probabilities):
        super().__init__(pack.directory, pack.spec.hypothesis_ids)
        self.fixed_probabilities = [probabilities.get(label, 0.01) for label in pack.spec.hypothesis_ids]

    def get_probabilities(self, analysis):
        return np.array(self.fixed_probabilities)


def create_fixed_output_pack(pack, **probabilities):
    return argxai.Pack.assemble(
        pack.spec, FixedOutputModel(pack, **probabilities), {"en": pack.verbalizer.load_phrases("en")}
    )


def test_filter_banks_match_paper_framing_and_frequency_order():
    tone_powers = [
        compute_filter_banks(np.sin(2 * np.pi * frequency_hz * np.arange(8400) / SAMPLE_RATE))
        for frequency_hz in (50, 200, 800)
    ]
    assert tone_powers[0].shape == (32, 1 + (2100 - 100) // 40)
    low_band, middle_band, high_band = (power.mean(axis=1).argmax() for power in tone_powers)
    assert low_band < middle_band < high_band


@pytest.mark.parametrize(
    ("file_name", "explicit_site", "expected_site"),
    [
        ("17_AV.wav", None, "AV"),
        ("17_AV_2.wav", None, "AV"),
        ("MR_002_sup_Tri.flac", None, "TV"),
        ("a_erb.WAV", "", "Erb"),
        ("a_Pul (1).wav", None, "PV"),
        ("summit.wav", None, None),
        ("17_AV.wav", " mit", "MV"),
        ("17_AV.wav", "unknown", None),
    ],
)
def test_resolve_site_uses_explicit_site_or_file_name(file_name, explicit_site, expected_site):
    assert resolve_site(file_name, explicit_site) == expected_site


def test_invalid_site_and_excess_sites_are_rejected(pack):
    with pytest.raises(CaseError, match="not a valid site"):
        resolve_site("a.wav", "knee")
    with pytest.raises(LimitError, match="6 sites"):
        pack.predict(create_case(dict.fromkeys("abcdef", WAVEFORMS["AV"])))


def test_pack_meets_size_limit_and_card_states_limitations(pack):
    assert sum(path.stat().st_size for path in pack.directory.glob("*.onnx")) <= 10_000_000
    assert {"murmur", "AS", "AR", "MR", "MS"} < set(pack.spec.hypothesis_ids)
    assert any("not the paper's congenital labels" in limit["en"] for limit in pack.spec.card.limits)


def test_recording_attribution_matches_prediction_without_recording(pack):
    explanation = pack.explain(create_case(WAVEFORMS))
    assert get_verdict_statuses(explanation)["murmur"] == "accepted"
    attributions = [evidence_item for evidence_item in explanation.evidence if evidence_item.kind == "attribution"]
    assert {
        attribution.region.channel
        for attribution in attributions
        if attribution.hypothesis == "murmur" and attribution.weight > 0
    } <= {"AV", "PV"}
    recording_attributions = [attribution for attribution in attributions if attribution.details["part"] == "recording"]
    assert recording_attributions
    for attribution in recording_attributions:
        remaining_waveforms = {
            site: samples for site, samples in WAVEFORMS.items() if site != attribution.region.channel
        }
        assert predict_probabilities(pack, remaining_waveforms)[attribution.hypothesis] == pytest.approx(
            attribution.details["without"], abs=1e-5
        )


def test_span_attribution_locates_murmur_and_matches_occluded_prediction(pack):
    samples = np.concatenate([WAVEFORMS["MV"][:21_000], WAVEFORMS["AV"][:10_500], WAVEFORMS["MV"][21_000:31_500]])
    evidence = pack.explain(create_case({"AV": samples}), target="murmur").evidence
    [attribution] = [
        evidence_item
        for evidence_item in evidence
        if evidence_item.kind == "attribution" and evidence_item.hypothesis == "murmur"
    ]
    assert (attribution.region.start_s, attribution.region.end_s) == pytest.approx((5.25, 7.875), abs=0.1)
    samples[int(attribution.region.start_s * SAMPLE_RATE) : int(attribution.region.end_s * SAMPLE_RATE) + 240] = 0
    assert predict_probabilities(pack, {"AV": samples})["murmur"] == pytest.approx(
        attribution.details["without"], abs=0.03
    )


def test_agreement_counts_descriptions_consistent_with_prediction(pack):
    explanation = pack.explain(create_case(WAVEFORMS))
    predicted_probabilities = {estimate.id: estimate.probability for estimate in explanation.prediction.hypotheses}
    agreements = [
        evidence_item
        for evidence_item in explanation.evidence
        if evidence_item.kind == "background" and evidence_item.topic == "agreement"
    ]
    assert agreements
    for agreement in agreements:
        description_probabilities = np.array(agreement.details["probabilities"])
        assert len(set(description_probabilities)) == 10
        assert np.log(description_probabilities / (1 - description_probabilities)).mean() == pytest.approx(
            -np.log(1 / predicted_probabilities[agreement.hypothesis] - 1), abs=1e-3
        )
        assert (
            agreement.details["agreeing"]
            == ((description_probabilities > 0.5) == (predicted_probabilities[agreement.hypothesis] > 0.5)).sum()
        )


def test_descriptor_probability_is_below_murmur_probability(pack):
    for samples in WAVEFORMS.values():
        probabilities = predict_probabilities(pack, {"AV": samples})
        assert all(
            probabilities[label] < probabilities["murmur"] for label in ("harsh", "blowing", "plateau", "grade_1")
        )


def test_prediction_is_invariant_to_order_gain_and_format(pack, tmp_path):
    expected = predict_probabilities(pack, WAVEFORMS)
    assert predict_probabilities(pack, dict(reversed(WAVEFORMS.items()))) == expected
    assert predict_probabilities(pack, {site: samples / 50 for site, samples in WAVEFORMS.items()}) == pytest.approx(
        expected, abs=1e-3
    )
    for site, samples in WAVEFORMS.items():
        (tmp_path / f"x_{site}.wav").write_bytes(encode_audio(np.stack([samples, samples], axis=1), 44_100))
    assert {estimate.id: estimate.probability for estimate in pack.predict(tmp_path).hypotheses} == pytest.approx(
        expected, abs=0.02
    )


def test_missing_and_unusable_recordings_are_reported_and_excluded(pack):
    waveforms = {"AV": WAVEFORMS["AV"], "PV": np.zeros(20_000, np.float32), "TV": simulate_distractor("voice", 0, 8)}
    assert predict_probabilities(pack, waveforms) == predict_probabilities(pack, {"AV": WAVEFORMS["AV"]})
    text = pack.explain(create_case(waveforms)).text
    assert "pulmonary recording was left out, as it is silent" in text
    assert "tricuspid recording was left out" in text
    assert "no recording is from the mitral site" in text


@pytest.mark.parametrize(
    ("samples", "code"),
    [
        (np.zeros(20_000, np.float32), "silence"),
        (simulate_heart_sound("AS", 1, 1.5).samples, "too_brief"),
        *((simulate_distractor(kind, 0, 8), "no_heart_sound") for kind in DISTRACTOR_KINDS),
    ],
)
def test_unusable_audio_is_undecided_without_probabilities(pack, samples, code):
    for lang, audience in (("en", "expert"), ("de", "patient")):
        explanation = pack.explain(create_case({"AV": samples}), lang=lang, audience=audience)
        assert set(get_verdict_statuses(explanation).values()) == {"undecided"}
        assert [reason.code for reason in explanation.verdict.reasons] == [code]
        assert "%" not in explanation.text


def test_acceptance_requires_auroc_above_chance(pack):
    case = create_case(WAVEFORMS, age=50.0)
    assert pack.spec.card.metrics["labels"]
    for label, metrics in pack.spec.card.metrics["labels"].items():
        status = get_verdict_statuses(create_fixed_output_pack(pack, **{"murmur": 0.99, label: 0.99}).explain(case))[
            label
        ]
        assert (status == "accepted") == (metrics["auroc"][1] > 0.5)


@pytest.mark.parametrize(
    ("probabilities", "findings", "label", "code"),
    [
        ({"murmur": 0.9, "AS": 0.9}, {"age": 6.0}, "AS", "child"),
        ({"murmur": 0.9, "AS": 0.9}, {}, "AS", "age_unknown"),
        ({"murmur": 0.1, "AS": 0.01}, {}, "AS", "age_unknown"),
        ({"murmur": 0.3, "AS": 0.9}, {"age": 50.0}, "AS", "unsupported"),
        ({"murmur": 0.9, "MS": 0.02}, {"age": 50.0}, "MS", "often_missed"),
        ({"murmur": 0.9, "medium_pitch": 0.7, "high_pitch": 0.8}, {}, "high_pitch", "contradictory"),
    ],
)
def test_doubted_label_is_undecided_with_expected_code(pack, probabilities, findings, label, code):
    explanation = create_fixed_output_pack(pack, **probabilities).explain(create_case(WAVEFORMS, **findings))
    [verdict] = [label_verdict for label_verdict in explanation.verdicts if label_verdict.label == label]
    assert (verdict.status, [reason.code for reason in verdict.reasons]) == ("undecided", [code])


@pytest.mark.parametrize("lang", ["en", "de"])
@pytest.mark.parametrize("audience", ["expert", "trainee", "patient"])
def test_every_style_reports_murmur_probability_in_traceable_sentences(pack, lang, audience):
    case = create_case(WAVEFORMS)
    percent = str(min(99, round(100 * predict_probabilities(pack, WAVEFORMS)["murmur"])))
    assert pack.verbalizer.repository.list_public_styles()
    for style in pack.verbalizer.repository.list_public_styles():
        explanation = pack.explain(case, style=style, lang=lang, audience=audience)
        argument_ids = {argument.id for argument in explanation.graph.arguments}
        assert all(
            sentence.text and sentence.arguments and argument_ids >= set(sentence.arguments)
            for sentence in explanation.sentences
        )
        murmur_term = "murmur" if lang == "en" else "herzgeräusch"
        assert any(
            murmur_term in sentence.text.lower() and percent in sentence.text for sentence in explanation.sentences
        )


def test_cli_without_torch_matches_api_explanation(tmp_path):
    command = [sys.executable, "-c", NO_TORCH_SCRIPT, "explain", "auscultation", EXAMPLE_DIRECTORY, "--format", "json"]
    cli_explanation = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    files = [("file", (path.name, path.read_bytes())) for path in sorted(EXAMPLE_DIRECTORY.iterdir())]
    soundfile.write(tmp_path / "short.wav", WAVEFORMS["AV"][:2000], SAMPLE_RATE)
    files_without_sites = [("file", (f"{index}.wav", content)) for index, (_, (_, content)) in enumerate(files)]
    with run_server("--only", "auscultation") as server:
        route = "/v1/packs/auscultation/explain"
        api_explanation = server.client.post(route, files=files).json()
        site_field_explanation = server.client.post(
            route, files=files_without_sites, data={"site": list(WAVEFORMS)}
        ).json()
        error_response = server.client.post(route, files={"file": ("short.wav", (tmp_path / "short.wav").read_bytes())})
    assert api_explanation == cli_explanation
    assert site_field_explanation["text"] == cli_explanation["text"]
    assert (error_response.status_code, "too short" in error_response.json()["detail"]) == (422, True)


@pytest.mark.parametrize("findings", [{}, {"age": 6.0}])
@pytest.mark.parametrize("style", ["adaptive", "attribution", "exclusion"])
@pytest.mark.parametrize("audience", ["expert", "patient"])
def test_valve_probabilities_are_withheld_unless_patient_is_adult(pack, findings, style, audience):
    fixed_pack = create_fixed_output_pack(pack, murmur=0.88, AS=0.97, MS=0.43, MR=0.13)
    text = fixed_pack.explain(create_case({"AV": WAVEFORMS["AV"]}, **findings), style=style, audience=audience).text
    assert "88%" in text
    assert not any(percentage in text for percentage in ("97%", "43%", "13%"))


@pytest.mark.parametrize("sites", [["AV"], ["MV", "PV", "TV"]])
def test_valve_verdicts_require_aortic_and_mitral_sites(pack, sites):
    fixed_pack = create_fixed_output_pack(pack, murmur=0.88, AS=0.97, MR=0.03)
    explanation = fixed_pack.explain(create_case({site: WAVEFORMS[site] for site in sites}, age=50.0))
    assert [get_verdict_statuses(explanation)[label] for label in ("murmur", "AS", "MR")] == [
        "accepted",
        "undecided",
        "undecided",
    ]
    assert "both the aortic and the mitral site" in explanation.text
    assert "97%" not in explanation.text


@pytest.mark.parametrize("sample_offset", [0, 12_000, len(WAVEFORMS["AV"])])
def test_windows_exclude_silence_at_any_offset(pack, sample_offset):
    samples = np.insert(WAVEFORMS["AV"], sample_offset, np.zeros(2 * SAMPLE_RATE))
    [encoded_recording] = pack.model.analyze_case(create_case({"AV": samples})).usable_recordings
    midpoint_seconds = sample_offset / SAMPLE_RATE + 1
    assert not any(start < midpoint_seconds < end for start, end in encoded_recording.window_spans)
    assert predict_probabilities(pack, {"AV": samples})["murmur"] > 0.9


def test_attributions_exclude_noise_windows(pack):
    clean_samples = WAVEFORMS["MV"][:31_500]
    noise = np.random.default_rng(0).normal(0, 0.3, 10_500).astype(np.float32)
    explanation = pack.explain(create_case({"MV": np.concatenate([clean_samples, noise])}), target="murmur")
    assert "s of the mitral recording were left out as noise" in explanation.text
    assert any(evidence_item.kind == "attribution" for evidence_item in explanation.evidence)
    assert all(
        evidence_item.region.end_s < 8 for evidence_item in explanation.evidence if evidence_item.kind == "attribution"
    )


def test_minimum_duration_applies_to_single_recording(pack):
    for waveforms, is_long_enough in (
        ({"AV": WAVEFORMS["AV"][:8000]}, True),
        ({site: WAVEFORMS[site][:4800] for site in ("AV", "PV")}, False),
    ):
        codes = {reason.code for verdict in pack.explain(create_case(waveforms)).verdicts for reason in verdict.reasons}
        assert ("too_brief" not in codes) == is_long_enough


def test_two_patients_are_rejected_and_repeats_are_cited_by_number(pack, tmp_path):
    for stem, site in (("anna_AV_1", "AV"), ("anna_AV_2", "MV"), ("ben_AV", "PV")):
        soundfile.write(tmp_path / f"{stem}.wav", WAVEFORMS[site], SAMPLE_RATE)
    with pytest.raises(CaseError, match="two patients"):
        pack.explain(tmp_path)
    assert "chiefly on the aortic recording “1”" in pack.explain(sorted(tmp_path.glob("a*"))).text


@pytest.mark.parametrize("stems", [("AS_005_sup_Aor", "N_092_sup_Tri", "MR_002_sup_Mit"), ("anna_AV", "MV")])
def test_sites_of_different_patients_are_rejected_unless_sites_are_explicit(pack, tmp_path, stems):
    for stem in stems:
        soundfile.write(tmp_path / f"{stem}.wav", WAVEFORMS["AV"], SAMPLE_RATE)
    with pytest.raises(CaseError, match=f"{stems[0]}.wav.*two patients"):
        pack.explain(tmp_path)
    case = pack.read(tmp_path, hints=SignalHints(sites=["AV", "MV", "TV"][: len(stems)]))
    assert get_verdict_statuses(pack.explain(case))["murmur"] == "accepted"


def test_file_names_of_one_patient_may_differ_in_case_and_posture_and_reach_no_output(pack, tmp_path):
    for stem in ("Doe_4711_sup_Aor", "doe 4711 sit Mit", "DOE-4711-AV-2", "Doe4711"):
        soundfile.write(tmp_path / f"{stem}.wav", WAVEFORMS["AV"], SAMPLE_RATE)
    explanation = pack.explain(tmp_path, style="detailed")
    assert get_verdict_statuses(explanation)["murmur"] == "accepted"
    assert not re.search("doe.?4711", explanation.model_dump_json(), re.IGNORECASE)


def test_descriptors_are_in_examination_note_order(pack):
    fixed_pack = create_fixed_output_pack(pack, murmur=0.99, harsh=0.95, grade_3=0.9, diamond=0.8, holosystolic=0.7)
    text = fixed_pack.explain(create_case(WAVEFORMS, age=50.0), style="brief").text
    assert "Features: holosystolic timing, diamond shape, grade III/VI or louder and harsh quality." in text

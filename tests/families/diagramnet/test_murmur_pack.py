import io
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import yaml

import argxai
from argxai.families.diagramnet.classes import DIAGNOSES, S1, S2
from argxai.families.diagramnet.explainers.counterfactual import apply_edits, plan_edits
from argxai.modalities.audio.envelope import FRAME_RATE_HZ, compute_amplitude, compute_band_power
from argxai.modalities.audio.reader import SAMPLE_RATE, decode_audio
from argxai.schema.case import Upload
from argxai.schema.errors import CaseError, OptionError, PackError
from argxai.training.diagramnet.calibration import decide_verdict
from argxai.training.heart_sounds.distractors import DISTRACTOR_KINDS, simulate_distractor
from argxai.training.heart_sounds.simulator import HEART_SOUND_KINDS, simulate_heart_sound
from support.heart_sounds import encode_audio

EXAMPLES_DIRECTORY = Path(__file__).parents[3] / "examples/murmur"
TIMES = np.arange(4 * SAMPLE_RATE) / SAMPLE_RATE


@pytest.fixture(scope="module")
def pack():
    return argxai.load_pack("murmur")


def load_example(kind):
    return decode_audio(EXAMPLES_DIRECTORY / f"simulated_{kind}.wav")


def create_case(pack, samples, *encoding, **findings):
    return pack.read_uploads([Upload("sound.wav", io.BytesIO(encode_audio(samples, *encoding)))], findings)


def get_evidence_by_hypothesis(explanation, kind):
    return {
        evidence_item.hypothesis: evidence_item for evidence_item in explanation.evidence if evidence_item.kind == kind
    }


def get_reason_codes(explanation):
    return [reason.code for reason in explanation.verdict.reasons]


def test_onnx_files_total_at_most_five_megabytes(pack):
    assert 0 < sum(path.stat().st_size for path in pack.directory.glob("*.onnx")) <= 5_000_000


@pytest.mark.parametrize("diagnosis", DIAGNOSES)
def test_verdict_is_invariant_to_container_rate_and_gain(pack, diagnosis):
    samples = load_example(diagnosis)
    variants = [
        (samples,),
        (samples * 0.05, 2000),
        (samples * 1e-4, 96000, "WAV", "FLOAT"),
        (samples * 1e25, 8000, "WAV", "FLOAT"),
        (np.stack([samples, -0.5 * samples], axis=1), 44100, "FLAC"),
        (samples, 44100, "MP3"),
        (samples, 22050, "OGG"),
        (samples * 0.5 + 0.3, 8000, "WAV", "PCM_U8"),
    ]
    assert [pack.explain(create_case(pack, *variant)).verdict.hypothesis for variant in variants] == [diagnosis] * len(
        variants
    )


@pytest.mark.parametrize("kind", DIAGNOSES)
def test_segmentation_matches_simulated_s1_and_s2(pack, kind):
    match_flags = []
    for seed in range(6):
        simulation = simulate_heart_sound(kind, seed)
        cycle = pack.model.evaluate_shapes(simulation.samples).observation.cycle
        for beat in simulation.beats[1:-1]:
            for state, centre in ((S1, (beat.s1 + beat.systole) / 2), (S2, (beat.s2 + beat.diastole) / 2)):
                match_flags.append(
                    any(run.value == state and abs(np.mean(run.span_seconds) - centre) <= 0.06 for run in cycle)
                )
    assert np.mean(match_flags) > 0.9


NON_CARDIAC_WAVEFORMS = {
    "silence": np.zeros(len(TIMES)),
    "offset": np.full(len(TIMES), 0.25),
    "dither": np.random.default_rng(0).integers(-1, 2, len(TIMES)) / 32768,
    "white noise": np.random.default_rng(1).uniform(-0.5, 0.5, len(TIMES)),
    "brown noise": np.cumsum(np.random.default_rng(2).normal(0, 0.002, len(TIMES))),
    "hum": 0.5 * np.sin(2 * np.pi * 50 * TIMES),
    "concert pitch": 0.5 * np.sin(2 * np.pi * 440 * TIMES),
    "whistle above the bands": 0.5 * np.sin(2 * np.pi * 1500 * TIMES),
    **{
        f"soft beeps of {frequency_hz} Hz in a heart's rhythm": 0.5
        * np.sin(2 * np.pi * frequency_hz * TIMES)
        * sum(np.exp(-(((TIMES % 0.9 - centre_seconds) / 0.02) ** 2)) for centre_seconds in (0.1, 0.4))
        for frequency_hz in (250, 440, 600)
    },
    "one click": np.where(TIMES == 2, 0.9, 0),
    **{f"{kind} {seed}": simulate_distractor(kind, seed) for kind in DISTRACTOR_KINDS for seed in range(3)},
}


@pytest.mark.parametrize("name", NON_CARDIAC_WAVEFORMS)
def test_non_cardiac_audio_is_undecided(pack, name):
    explanation = pack.explain(create_case(pack, NON_CARDIAC_WAVEFORMS[name]))
    assert explanation.verdict.status == "undecided"
    assert get_reason_codes(explanation)[0] in ("silence", "no_heart_sound", "no_beats", "too_brief")
    assert (explanation.prediction.top, explanation.prediction.hypotheses) == (None, [])
    assert "%" not in explanation.text


def test_unclassified_murmur_recommends_referral(pack):
    explanation = pack.explain(create_case(pack, load_example("other")))
    assert get_reason_codes(explanation) == ["unclassified_murmur"]
    assert "diastolic murmur" in explanation.text
    assert "Refer" in explanation.text
    assert explanation.prediction.top != "N"


@pytest.mark.parametrize("lang", ["en", "de"])
def test_child_murmur_is_described_without_diagnosis(pack, lang):
    explanation = pack.explain(create_case(pack, load_example("AS"), age=7), lang=lang)
    assert get_reason_codes(explanation) == ["child"]
    assert re.search(
        "systolic murmur.*crescendo.*Refer|systolisches Geräusch.*Spindel.*kinderärztlich", explanation.text
    )
    assert "steno" not in explanation.text
    assert pack.explain(create_case(pack, load_example("AS"), age=18)).verdict.hypothesis == "AS"
    assert pack.explain(create_case(pack, load_example("N"), age=7)).verdict.hypothesis == "N"


def test_phase_mismatch_undercuts_comparable_fit(pack):
    options = {"abduction": {"often_missed": []}}
    explanation = pack.explain(create_case(pack, load_example("MVP")), style="detailed", options=options)
    assert re.search(r"Mitral stenosis \(misfit [^)]*\) fits as well, but this murmur is systolic\.", explanation.text)
    arguments = {
        argument.evidence[0]: argument
        for argument in explanation.graph.arguments
        if argument.scheme == "best_explanation"
    }
    fits = get_evidence_by_hypothesis(explanation, "fit")
    stenosis_argument = arguments[fits["MS"].id]
    assert set(fits) == set(DIAGNOSES)
    assert (arguments[fits["MVP"].id].label, stenosis_argument.label) == ("in", "out")
    assert {question.id: question.status for question in stenosis_argument.critical_questions}["phase"] == "raised"
    assert any(
        attack.target == stenosis_argument.id and attack.kind == "undercut" for attack in explanation.graph.attacks
    )


@pytest.mark.parametrize("kind", HEART_SOUND_KINDS)
def test_explanation_text_is_consistent_with_fits(pack, kind):
    for seed in range(8):
        case = create_case(pack, simulate_heart_sound(kind, seed, 3).samples)
        explanation = pack.explain(case)
        fits, top_hypothesis = get_evidence_by_hypothesis(explanation, "fit"), explanation.prediction.top
        assert explanation.verdict.hypothesis == decide_verdict(
            pack.model.analyze_case(case), pack.spec.thresholds.lead
        )
        if "fits it best (" in explanation.text:
            assert fits[top_hypothesis].error == min(fit.error for fit in fits.values())
        if "fits it best of the systolic" in explanation.text:
            assert fits[top_hypothesis].error == min(fits[hypothesis].error for hypothesis in ("AS", "MR", "MVP"))
        if pack.model.analyze_case(case).evaluation.observation.murmur and get_reason_codes(explanation) != [
            "no_beats"
        ]:
            assert re.search("echocardiography|refer", explanation.text)
        if explanation.verdict.hypothesis:
            assert ("diastolic murmur" in explanation.text.split(".")[0]) == (top_hypothesis == "MS")
        for lang, audience in (("de", "expert"), ("en", "patient"), ("de", "patient"), ("de", "trainee")):
            localized_explanation = pack.explain(case, lang=lang, audience=audience)
            assert localized_explanation.verdict.hypothesis == explanation.verdict.hypothesis
            assert not re.search(
                r"\bnormal\b|(?<!\d)(0|100)\s?%|[{}]| [,.]", localized_explanation.text + explanation.text
            )
            assert localized_explanation.sentences
            assert all(sentence.arguments for sentence in localized_explanation.sentences)
            assert audience != "patient" or not re.search(
                "S1|misfit|louder|Abweichung|lauter", localized_explanation.text
            )


@pytest.mark.parametrize(
    ("diagnosis", "target"), [("AS", "MR"), ("MR", "N"), ("MR", "AS"), ("N", "MVP"), ("MVP", "MS")]
)
def test_counterfactual_edits_reported_regions_and_flips_prediction(pack, diagnosis, target):
    case = create_case(pack, load_example(diagnosis))
    counterfactual = get_evidence_by_hypothesis(pack.explain(case, target=target), "counterfactual")[target]
    samples, evaluation = case.recordings[0].samples[0], pack.model.analyze_case(case).evaluation
    edits = plan_edits(evaluation.observation, evaluation.shapes[target], counterfactual.details["strength"])
    edited_samples = apply_edits(samples, evaluation.observation, edits)
    edited_prediction = pack.predict(create_case(pack, edited_samples, SAMPLE_RATE, "WAV", "FLOAT"))
    assert (edited_prediction.top, edited_prediction.probability(target)) == (
        target,
        pytest.approx(counterfactual.probability, abs=0.01),
    )
    original_amplitude, edited_amplitude = (
        compute_amplitude(compute_band_power(waveform)) / evaluation.observation.level
        for waveform in (samples, edited_samples)
    )
    unedited_mask, sign_matches = np.ones(len(original_amplitude), bool), []
    for region in counterfactual.changes:
        start, end = round(region.start_s * FRAME_RATE_HZ), round(region.end_s * FRAME_RATE_HZ)
        unedited_mask[max(0, start - 3) : end + 3] = False
        sign_matches.append(
            np.sign((edited_amplitude - original_amplitude)[start:end].mean()) == np.sign(region.change)
        )
    assert np.mean(sign_matches) > 0.9
    assert np.abs(edited_amplitude - original_amplitude)[unedited_mask].max() < 0.05


@pytest.mark.parametrize(
    ("lang", "expected_text"), [("en", "the average murmur of 15 patients"), ("de", "Mittel aus 15 Personen")]
)
def test_similar_cases_are_prototypes_unless_rows_are_shown(lang, expected_text):
    pack = argxai.load_pack("murmur", show_rows=False)
    assert [reference.patients for reference in pack.model.references] == [15, 12, 13, 11]
    explanation = pack.explain(create_case(pack, load_example("AS")), style="cases", lang=lang)
    assert expected_text in explanation.text
    assert "AS_" not in explanation.model_dump_json()


def test_similar_cases_use_pack_or_custom_references(pack, tmp_path):
    builtin_evidence = get_evidence_by_hypothesis(pack.explain(create_case(pack, load_example("AS"))), "similar_case")
    assert builtin_evidence["AS"].reference.startswith("AS_")
    with pytest.raises(OptionError, match="No murmur of known diagnosis"):
        argxai.load_pack("murmur", references=tmp_path)
    for diagnosis in ("AS", "MR"):
        (tmp_path / diagnosis.lower()).mkdir()
        (tmp_path / diagnosis.lower() / "ward 3.flac").write_bytes(encode_audio(load_example(diagnosis), 8000, "FLAC"))
    custom_pack = argxai.load_pack("murmur", references=tmp_path)
    explanation = custom_pack.explain(create_case(custom_pack, load_example("AS")), style="cases")
    assert get_evidence_by_hypothesis(explanation, "similar_case")["AS"].reference == "as/ward 3.flac"
    assert "resembles one reference case of aortic stenosis (as/ward 3.flac)" in explanation.text


def test_shape_added_in_yaml_extends_hypotheses(pack, tmp_path):
    pack_directory = shutil.copytree(pack.directory, tmp_path / "pack")
    spec = yaml.safe_load((pack_directory / "pack.yaml").read_text())
    spec["hypotheses"].append({"id": "AR"})
    (pack_directory / "pack.yaml").write_text(yaml.safe_dump(spec))
    with pytest.raises(PackError, match="'AR' must be both"):
        argxai.load_pack(pack_directory)
    with (pack_directory / "shapes.yaml").open("a") as shapes_file:
        shapes_file.write("AR: {phase: diastole, pieces: [{slope: -fade}], typical: [[0, 0.6], [0.7, 0]]}\n")
    extended_pack = argxai.load_pack(pack_directory)
    explanation = extended_pack.explain(create_case(extended_pack, load_example("other")))
    assert (explanation.verdict.hypothesis, get_evidence_by_hypothesis(explanation, "fit")["AR"].best) == ("AR", True)
    assert extended_pack.explain(create_case(extended_pack, load_example("MS"))).verdict.hypothesis == "MS"


def test_explain_rejects_multiple_recordings(pack):
    with pytest.raises(CaseError, match="one recording at a time"):
        pack.explain(EXAMPLES_DIRECTORY)


def extract_svg_text(pack, case, **explain_options):
    svg_content = pack.figure(case, pack.explain(case, **explain_options))
    return " | ".join("".join(node.itertext()) for node in ElementTree.fromstring(svg_content).findall(".//{*}text"))


def test_figure_has_panel_per_hypothesis_and_is_deterministic(pack):
    case = create_case(pack, load_example("MVP"))
    figure_text = extract_svg_text(pack, case, lang="de")
    assert all(
        expected_text in figure_text
        for expected_text in ("S1", "S2", "Aortenstenose", "Mitralinsuffizienz", "falsche Phase")
    )
    explanation = pack.explain(case)
    assert b"#d62728" in pack.figure(case, explanation)
    assert pack.figure(case, explanation) == pack.figure(case, explanation)
    assert pack.figure(case, explanation, "png").startswith(b"\x89PNG")


def test_figure_omits_diseases_when_diagnosis_is_withheld(pack):
    for case in (create_case(pack, load_example("AS"), age=5), create_case(pack, NON_CARDIAC_WAVEFORMS["silence"])):
        figure_text = extract_svg_text(pack, case)
        assert "Undecided" in figure_text
        assert "steno" not in figure_text


@pytest.mark.parametrize("view", ["base", "spectrogram", "time"])
def test_control_model_is_rendered_without_changing_verdict(pack, view):
    case, options = create_case(pack, load_example("MR")), {"murmur_controls": {"view": view}}
    explanation = pack.explain(case, options=options)
    assert explanation.verdict.hypothesis == "MR"
    assert "no part in the verdict" in explanation.text
    figure_text = extract_svg_text(pack, case, options=options)
    assert "Control model" in figure_text
    assert ("Frequency" in figure_text) == (view == "spectrogram")


def test_verdict_is_invariant_to_padding_and_partial_noise(pack):
    padded_explanation = pack.explain(create_case(pack, np.pad(load_example("AS"), 3 * SAMPLE_RATE)))
    assert padded_explanation.verdict.hypothesis == "AS"
    assert 3 < get_evidence_by_hypothesis(padded_explanation, "fit")["AS"].region.start_s < 4.5
    noisy_samples = np.concatenate([simulate_distractor("knocks", 0, 2.5), simulate_heart_sound("AS", 1, 10).samples])
    assert pack.explain(create_case(pack, noisy_samples)).verdict.hypothesis == "AS"


@pytest.mark.parametrize("kind", ["AS", "N"])
@pytest.mark.parametrize("dropout_seconds", [2, 8])
def test_verdict_is_invariant_to_dropout(pack, kind, dropout_seconds):
    samples = np.insert(
        np.tile(load_example(kind), 2), len(load_example(kind)), np.zeros(dropout_seconds * SAMPLE_RATE)
    )
    assert pack.explain(create_case(pack, samples)).verdict.hypothesis == kind


def test_intermittent_murmur_raises_doubt(pack):
    samples = np.concatenate([simulate_heart_sound("N", 1, 20).samples, simulate_heart_sound("AS", 1, 4).samples])
    assert "intermittent_murmur" in get_reason_codes(pack.explain(create_case(pack, samples)))


def test_no_murmur_text_does_not_exclude_disease(pack):
    text = pack.explain(create_case(pack, load_example("N"))).text
    assert re.match("No murmur detected.*does not exclude heart disease.*Mitral stenosis is often missed", text)

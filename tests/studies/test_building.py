import io
import os
import re
import subprocess
import sys
from collections import Counter
from itertools import pairwise, permutations
from pathlib import Path

import numpy as np
import pytest
import soundfile

import argxai
from argxai.io.documents import read_document
from argxai.schema.errors import ArgxaiError, OptionError
from argxai.studies.building import build, build_from_file
from argxai.studies.conditions import build_williams_square
from argxai.studies.design import Design
from argxai.studies.folders import iter_study_files, write_study
from argxai.studies.study import read_study
from support.surveys import build_study, parse_csv_rows

EXAMPLES_DIRECTORY = Path(__file__).parents[2] / "examples"
APPENDIX_CASES = [{"example": "appendix", "diagnosis": "syncope"}]


def get_texts_by_condition(study):
    return {variant.condition: variant.text for variant in study.variants}


def get_arm_variants(study, arm):
    return [study.variant_by_id[variant_id] for variant_id in arm.variants]


def get_warnings(study, code):
    return [warning for warning in study.warnings if warning.code == code]


@pytest.mark.parametrize("size", range(2, 10))
def test_williams_square_balances_positions_and_predecessors(size):
    rows = build_williams_square(size)
    assert all(sorted(row) == list(range(size)) for row in rows)
    assert set(Counter(entry for row in rows for entry in enumerate(row)).values()) == {len(rows) // size}
    successor_counts = Counter(pair for row in rows for pair in pairwise(row))
    assert successor_counts == dict.fromkeys(permutations(range(size), 2), len(rows) // size)


def test_build_matches_explain_and_evaluates_each_case_once(tloc, monkeypatch):
    factors = {"style": ["adaptive", "exclusion"], "audience": ["expert", "patient"], "lang": ["en", "de"]}
    calls, original_evaluate = [], argxai.Pack.evaluate
    monkeypatch.setattr(
        argxai.Pack, "evaluate", lambda *args, **options: calls.append(1) or original_evaluate(*args, **options)
    )
    study = build_study(tloc, cases=[{"sample": 3}], factors=factors).study
    assert (len(calls), len(study.variants)) == (3, 24)
    for variant in study.variants:
        options = {factor: study.levels_by_condition[variant.condition][factor] for factor in factors}
        assert variant.text == tloc.explain(study.case_by_id[variant.case].findings, **options).text


def test_build_applies_uncertainty_reasons_and_control_levels(tloc):
    factors = {"style": "attribution", "reasons": [1, 3], "uncertainty": ["shown", False]}
    study = build_study(tloc, cases=APPENDIX_CASES, factors=factors, control=True, alerts="hidden").study
    texts_by_condition = get_texts_by_condition(study)
    assert len(texts_by_condition) == 6
    assert all(("%" in text) == condition_name.endswith("shown") for condition_name, text in texts_by_condition.items())
    assert texts_by_condition["none, uncertainty hidden"] == ""
    assert "upright" not in texts_by_condition["none, uncertainty shown"]
    assert {variant.diagnosis for variant in study.variants} == {"The model's diagnosis: syncope"}
    citation_counts = {
        variant.condition: sum(argument_id.startswith("a:sign:syncope:") for argument_id in variant.arguments)
        for variant in study.variants
    }
    assert (
        citation_counts["attribution, reasons 3, uncertainty hidden"]
        - citation_counts["attribution, reasons 1, uncertainty hidden"]
        == 2
    )


@pytest.mark.parametrize(
    ("difficulty", "min_margin", "max_margin"),
    [("clear", 0.8, 1), ("moderate", 0.2, 0.8), ("close", -0.2, 0.2), ("wrong", -1, -0.2)],
)
def test_sampled_cases_match_diagnosis_and_difficulty(tloc, difficulty, min_margin, max_margin):
    entry = {"sample": 5, "diagnosis": "PNES", "difficulty": difficulty, "findings": {"female": "yes", "age": 30}}
    study = build_study(tloc, cases=[entry]).study
    assert len({tuple(case.findings.items()) for case in study.cases}) == 5
    for case in study.cases:
        prediction = tloc.predict(case.findings)
        margin = prediction.probability("pnes") - max(map(prediction.probability, ("syncope", "epilepsy")))
        assert min_margin <= margin <= max_margin
        assert (case.simulated, case.diagnosis, case.model_right) == (True, "pnes", margin > 0)
        assert (case.findings["female"], case.findings["age"]) == ("present", 30)


def test_sampled_diagnoses_follow_network_distribution(tloc):
    study = build_study(tloc, cases=[{"sample": 300, "known": 0.2}], exports=[]).study
    # A calibrated model's accuracy equals its mean top probability.
    mean_confidence = np.mean([case.prediction.hypotheses[0].probability for case in study.cases])
    assert np.mean([case.model_right for case in study.cases]) == pytest.approx(mean_confidence, abs=0.07)


def test_case_report_lists_known_findings_without_diagnosis(tloc):
    findings = {"sweating": "present", "eyes_closed": "absent", "age": 70}
    [case] = build_study(tloc, cases=[{"findings": findings}], factors={"lang": ["en", "de"]}).study.cases
    assert case.report["en"].split("\n\n") == [
        "History: The patient is 70 years old.",
        "Before the episode: The patient sweats beforehand.",
        "During the episode: The eyes stay open.",
    ]
    assert "70 Jahre alt" in case.report["de"]


def test_within_subject_arms_contain_all_variants_in_balanced_order(tloc):
    study = build_study(tloc, cases=[{"sample": 4}], factors={"style": ["adaptive", "attribution", "exclusion"]}).study
    assert len(study.arms) == 6
    assert all(sorted(arm.variants) == sorted(study.variant_by_id) for arm in study.arms)
    position_counts = Counter(
        (position, variant_id) for arm in study.arms for position, variant_id in enumerate(arm.variants)
    )
    assert set(position_counts.values()) == {2}


def test_mixed_design_shows_each_case_once_per_arm(tloc):
    factors = {"style": ["adaptive", "attribution"], "uncertainty": ["shown", "hidden"], "lang": ["en", "de"]}
    study = build_study(tloc, cases=[{"sample": 4}], factors=factors, between="uncertainty", each_case="once").study
    assert [arm.lang for arm in study.arms] == ["en", "en", "de", "de"] * 2
    assert sorted(variant_id for arm in study.arms for variant_id in arm.variants) == sorted(study.variant_by_id)
    for arm in study.arms:
        levels = [study.levels_by_condition[variant.condition] for variant in get_arm_variants(study, arm)]
        assert len({variant.case for variant in get_arm_variants(study, arm)}) == 4
        assert Counter(condition_levels["style"] for condition_levels in levels) == {"adaptive": 2, "attribution": 2}
        assert len({condition_levels["uncertainty"] for condition_levels in levels}) == 1
        assert {condition_levels["lang"] for condition_levels in levels} == {arm.lang}


def test_between_subject_design_has_one_control_group(tloc):
    study = build_study(tloc, cases=APPENDIX_CASES, factors={"reasons": [1, 2]}, control=True, between="all").study
    groups = [[variant.condition for variant in get_arm_variants(study, arm)] for arm in study.arms]
    assert groups == [["adaptive, reasons 1"], ["adaptive, reasons 2"], ["none"]]


def test_build_warns_about_identical_incomplete_and_suppressed_content(tloc):
    cases = [{"findings": {"lateral_tongue_bite": "present"}}, {"example": "close_call"}, {"example": "red_flag"}]
    factors = {"style": ["attribution", "exclusion"], "reasons": [1, 9], "uncertainty": "hidden"}
    study = build_study(tloc, cases=cases, factors=factors, alerts="hidden").study
    [identical_warning] = [
        warning
        for warning in get_warnings(study, "identical")
        if "red_flag" in warning.text and "exclusion" in warning.text
    ]
    assert "'exclusion, reasons 1' = 'exclusion, reasons 9'" in identical_warning.text
    [reason_count_warning] = [
        warning for warning in get_warnings(study, "cannot_be_true") if "fewer than 9" in warning.text
    ]
    assert "case 1" in reason_count_warning.text
    assert reason_count_warning.variants
    assert all(
        study.levels_by_condition[study.variant_by_id[variant_id].condition]["reasons"] == "9"
        for variant_id in reason_count_warning.variants
    )
    assert "close_call" in get_warnings(study, "doubt_hidden")[0].text
    assert "1 of 3 cases (red_flag)" in get_warnings(study, "alert_hidden")[0].text


@pytest.mark.parametrize(("example", "available_count"), [("seizure", 5), ("functional", 5)])
def test_build_warns_only_when_reasons_exceed_available_count(tloc, example, available_count):
    study = build_study(
        tloc, cases=[{"example": example}], factors={"reasons": [1, available_count, available_count + 1]}
    ).study
    argument_prefix = f"a:sign:{study.cases[0].prediction.top}:"
    assert [
        sum(argument_id.startswith(argument_prefix) for argument_id in variant.arguments) for variant in study.variants
    ] == [1, available_count, available_count]
    assert [warning.variants for warning in get_warnings(study, "cannot_be_true")] == [[study.variants[2].id]]


def test_valid_design_has_no_warnings_and_keeps_alerts(tloc, small_study):
    assert small_study.study.warnings == []
    study = build_study(tloc, cases=[{"example": "red_flag"}], factors={"uncertainty": "hidden"}, control=True).study
    assert get_texts_by_condition(study)
    assert all(text.startswith("Urgent:") for text in get_texts_by_condition(study).values())


def test_design_over_rating_limit_produces_only_stimuli(tloc):
    factors = {"style": ["adaptive", "attribution", "exclusion"], "reasons": [1, 2, 3, 4, 5]}
    built_study = build_study(tloc, cases=[{"sample": 14}], factors=factors)
    assert "210 variants" in get_warnings(built_study.study, "no_surveys")[0].text
    assert len(parse_csv_rows(dict(iter_study_files(built_study))["stimuli.csv"])) == 210


def test_replication_example_matches_original_design_and_model_predictions(tloc, monkeypatch):
    design = read_document(EXAMPLES_DIRECTORY / "studies/replication.yaml", Design)
    methods, original_evaluate = [], argxai.Pack.evaluate

    def evaluate_with_reduced_lime_samples(pack, case, method=None):
        methods.append(method)
        return original_evaluate(pack, case, method=method, options={"attribution": {"samples": 300, "seeds": 2}})

    monkeypatch.setattr(argxai.Pack, "evaluate", evaluate_with_reduced_lime_samples)
    study = build(design, tloc).study
    assert methods.count("lime") == 10
    assert Counter(case.diagnosis for case in study.cases) == {"epilepsy": 4, "syncope": 3, "pnes": 3}
    assert study.arms
    assert all(len(set(arm.variants)) == 30 for arm in study.arms)
    assert not get_warnings(study, "cannot_be_true")

    lexicon = tloc.verbalizer.get_renderer("en").lexicon
    sentence_specs = {
        "attribution": (1, "because", r"Because (.*), the patient is most likely to have (.*)\."),
        "counterfactual": (2, "unreal", r"If (.*), the patient would most likely have (.*)\."),
        "exclusion": (2, "because", r"Because (.*), (.*) can most likely be ruled out\."),
    }
    hypothesis_ids_by_name = {
        "syncope": "syncope",
        "an epileptic seizure": "epilepsy",
        "a functional (dissociative) seizure": "pnes",
    }
    assert study.variants
    for variant in study.variants:
        levels, findings = study.levels_by_condition[variant.condition], study.case_by_id[variant.case].findings
        assert "%" not in variant.text
        sentence_count, clause_form, pattern = sentence_specs[levels["style"]]
        sentences = re.split(r"(?<=\.) ", variant.text)
        assert len(sentences) == sentence_count
        for sentence in sentences if levels["lang"] == "en" else ():
            clauses, name = re.fullmatch(pattern, sentence).groups()
            inverted_findings = {
                finding_id: {"present": "absent", "absent": "present"}.get(value, value)
                for finding_id, value in findings.items()
            }
            finding_views = lexicon.get_finding_views(inverted_findings if clause_form == "unreal" else findings)
            cited_findings = next(
                pair for pair in permutations(finding_views, 2) if lexicon.filters.clauses(pair, clause_form) == clauses
            )
            prediction = tloc.predict(findings | {view.id: view.value for view in cited_findings})
            is_ruled_out = prediction.probability(hypothesis_ids_by_name[name]) < 0.05
            assert is_ruled_out if levels["style"] == "exclusion" else prediction.top == hypothesis_ids_by_name[name]


def test_replication_warns_and_rewords_unsupported_sentences(tloc):
    factors = {"style": ["counterfactual", "exclusion"]}
    study = build_study(
        tloc, cases=[{"example": "close_call"}, *APPENDIX_CASES], factors=factors, replication=True
    ).study
    warning_text = " ".join(warning.text for warning in get_warnings(study, "cannot_be_true"))
    assert "cannot be ruled out" in warning_text
    assert "no change of two findings makes epilepsy the most likely" in warning_text
    assert "is less likely" in study.variants[1].text


def test_follow_up_example_builds_expected_cases_and_arms():
    study = build_from_file(EXAMPLES_DIRECTORY / "studies/follow-up.yaml").study
    assert (len(study.cases), len(study.conditions), len(study.arms)) == (16, 4, 4)
    assert sum(not case.model_right for case in study.cases) >= 4


def test_signal_study_has_unannotated_recording_and_figure_per_condition():
    design = read_document(EXAMPLES_DIRECTORY / "studies/ecg.yaml", Design)
    study, media = build(
        design.model_copy(update={"cases": design.cases[:1]}), argxai.load_pack("ecg"), EXAMPLES_DIRECTORY / "ecg"
    )
    [recording_file], figures_by_condition = (
        study.cases[0].media,
        {variant.condition: variant.figure for variant in study.variants},
    )
    assert [name for name, figure in figures_by_condition.items() if figure] == ["adaptive, figure shown"]
    assert sorted(media) == sorted([recording_file, figures_by_condition["adaptive, figure shown"]])
    assert all(content.startswith(b"\x89PNG") for content in media.values())
    assert get_warnings(study, "media_url")


def test_audio_study_embeds_recordings_and_supports_custom_methods():
    design = read_document(EXAMPLES_DIRECTORY / "studies/murmur.yaml", Design)
    design = design.model_copy(update={"cases": design.cases[:1], "media_url": "https://example.org/media/"})
    built_study = build(design, argxai.load_pack("murmur"), EXAMPLES_DIRECTORY / "studies")
    audio_file = built_study.study.cases[0].media[1]
    original_info = soundfile.info(EXAMPLES_DIRECTORY / "murmur/simulated_AS.wav")
    assert soundfile.info(io.BytesIO(built_study.media[audio_file])).duration == pytest.approx(
        original_info.duration, abs=0.01
    )
    assert len({variant.figure for variant in built_study.study.variants}) == 2
    survey_text = dict(iter_study_files(built_study))["surveys/qualtrics/arm-1.txt"].decode()
    assert f'<audio controls src="https://example.org/media/{audio_file}">' in survey_text


def test_control_model_variant_shows_only_control_diagnosis_and_explanation():
    pack = argxai.load_pack("murmur")
    cases = [{"file": f"simulated_{name}.wav"} for name in ("AS", "MR", "MS")]
    methods = {"saliency": {"murmur_controls": {"view": "spectrogram"}}}
    factors = {"method": "saliency", "figure": "hidden", "uncertainty": ["shown", "hidden"]}
    study = build(Design(cases=cases, methods=methods, factors=factors), pack, EXAMPLES_DIRECTORY / "murmur").study
    hypothesis_names, mismatched_variant_ids = study.words["en"].hypotheses, []
    assert study.variants
    for variant in study.variants:
        case = study.case_by_id[variant.case]
        control_diagnosis = pack.model.run_control_model(
            "spectrogram", pack.read(EXAMPLES_DIRECTORY / f"murmur/{case.name}.wav")
        ).top_hypothesis
        assert variant.diagnosis == f"The model's diagnosis: {hypothesis_names[control_diagnosis]}"
        assert [name for name in ("AS", "MR", "MS", "MVP") if hypothesis_names[name] in variant.text.lower()] in (
            [control_diagnosis],
            [],
        )
        assert "saliency peaks" in variant.text
        assert not re.search("shape|misfit|control|In tests", variant.text)
        assert ("%" in variant.text) == variant.condition.endswith("shown")
        mismatched_variant_ids += [variant.id] * (control_diagnosis != case.prediction.top)
    assert mismatched_variant_ids
    assert [warning.variants for warning in get_warnings(study, "other_diagnosis")] == [mismatched_variant_ids]


def test_write_study_is_reproducible_and_rejects_overwrite(tloc, tmp_path):
    design_path = tmp_path / "design.yaml"
    design_path.write_text("pack: tloc\nseed: 3\ncases: [{sample: 2}]\nfactors: {style: [adaptive, exclusion]}\n")
    first_build = build_from_file(design_path)
    write_study(first_build, tmp_path / "study")
    # A second process can write to the same directory only if every file is byte-identical.
    command = [sys.executable, "-m", "argxai", "study", "build", design_path, "--out", tmp_path / "study"]
    subprocess.run(command, check=True, env=os.environ | {"PYTHONHASHSEED": "7"})

    design_path.write_text(design_path.read_text().replace("seed: 3", "seed: 4"))
    second_build = build_from_file(design_path)
    assert [case.findings for case in second_build.study.cases] != [case.findings for case in first_build.study.cases]
    with pytest.raises(OptionError, match="cannot be overwritten"):
        write_study(second_build, tmp_path / "study")
    stored_study = read_study(tmp_path / "study")
    assert (stored_study.format, stored_study.model_dump()) == (1, first_build.study.model_dump())


def test_only_codebook_files_contain_condition_and_case_names(small_study, small_study_files):
    for name, content in small_study_files.items():
        is_unblinded_file = name in ("study.json", "codebook.csv", "arms.csv")
        assert bool(re.search(rb"attribution|exclusion|appendix", content)) == is_unblinded_file, name
    codebook = {row["variant"]: row for row in parse_csv_rows(small_study_files["codebook.csv"])}
    assert parse_csv_rows(small_study_files["stimuli.csv"])
    for row in parse_csv_rows(small_study_files["stimuli.csv"]):
        assert ("the most likely diagnosis is" in row["text"]) == (codebook[row["variant"]]["style"] == "attribution")


@pytest.mark.parametrize(
    ("design", "message"),
    [
        ({"factors": {"style": "adaptiv"}}, "Did you mean 'adaptive'"),
        ({"factors": {"method": "gradcam"}}, "unknown method 'gradcam'"),
        ({"factors": {"lang": "fr"}}, "no language 'fr'"),
        ({"factors": {"style": ["adaptive", "adaptive"]}}, "'adaptive' occurs 2 times"),
        ({"factors": {"figure": True}}, "no figure"),
        ({"factors": {"styles": ["adaptive"]}}, "styles"),
        ({"replication": True, "factors": {"uncertainty": "shown"}}, "'uncertainty' cannot be set"),
        ({"replication": True, "factors": {"style": "adaptive"}}, "no style 'adaptive'"),
        ({"questionnaire": {"items": ["trust"]}}, "'trust' has no text"),
        ({"cases": [{"sample": 1, "diagnosis": "syncop"}]}, "Did you mean 'syncope'"),
        ({"cases": [*APPENDIX_CASES, {"findings": {"sweting": "yes"}}]}, "entry 2.*sweating"),
        ({"cases": [{"example": "appendix", "sample": 2}]}, "exactly one of"),
        ({"cases": [{"example": "appendix", "difficulty": "close"}]}, "require sample"),
        ({"cases": [{"example": "../pack"}]}, "no example"),
        ({"cases": [{"file": "case.json"}]}, "`file` is not allowed"),
        ({"cases": [{"sample": 300, "known": 0.00001}]}, "only .* distinct cases"),
        ({"cases": [{"sample": 2000}] * 2}, "4,000 cases"),
    ],
)
def test_build_rejects_invalid_design_with_specific_message(tloc, design, message):
    with pytest.raises(ArgxaiError, match=message):
        build_study(tloc, **{"cases": APPENDIX_CASES} | design)


def test_build_normalizes_letter_case_and_path_separators(tmp_path):
    (tmp_path / "Fälle").mkdir()
    (tmp_path / "Fälle/Fall 1.yaml").write_text("sweating: yes")
    design_template = (
        "pack: tloc\ncases:\n- file: Fälle{}Fall 1.yaml\nexports: {}\nfactors: {{audience: {}}}\nalerts: {}"
    )
    (tmp_path / "typed.yaml").write_text(design_template.format("\\", "LimeSurvey", "Patient", "Hidden"), "utf-8")
    (tmp_path / "clean.yaml").write_text(design_template.format("/", "limesurvey", "patient", "hidden"), "utf-8")
    assert build_from_file(tmp_path / "typed.yaml").study == build_from_file(tmp_path / "clean.yaml").study


def test_comma_separated_levels_error_suggests_list_syntax(tloc):
    with pytest.raises(ArgxaiError, match=r"factors\.style: .*\[adaptive, attribution\]"):
        build_study(tloc, cases=APPENDIX_CASES, factors={"style": "adaptive, attribution"})


def test_simulate_accepts_decimal_comma_in_effect(small_study, tmp_path):
    write_study(small_study, tmp_path / "study")
    for output_name, raw_effect in (("comma", "0,5"), ("point", "0.5")):
        arguments = ["study", "simulate", "study", "--out", output_name, "--effect", f"style.exclusion={raw_effect}"]
        subprocess.run([sys.executable, "-m", "argxai", *arguments], cwd=tmp_path, check=True)
    assert (tmp_path / "comma").read_bytes() == (tmp_path / "point").read_bytes()

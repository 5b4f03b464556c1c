import json
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.naive_bayes import CategoricalNB

import argxai
from argxai.io.tables.reader import TableOptions
from argxai.schema.errors import CaseError, OptionError, PackError
from argxai.training.networks import dermatology, learning
from argxai.training.networks.cohort import Roles, read_cohort
from argxai.training.networks.discretization import compute_cut_points, format_range_names
from argxai.training.networks.learning import Settings, learn_pack
from support.tables import invoke_table_command, simulate_case_rows, simulate_patient_rows, write_csv

PATIENTS = simulate_patient_rows(240)
FAST_SETTINGS = {"structure": "naive", "folds": 3}
CLEVELAND_COLUMNS = "age,sex,cp,trestbps,chol,fbs,restecg,thalach,exang,oldpeak,slope,ca,thal,num"


def learn_and_load_pack(directory, rows=PATIENTS, roles=None, **settings):
    directory.mkdir(exist_ok=True)
    table = write_csv(directory / "t.csv", rows)
    result = learn_pack(table, roles or Roles(["diagnosis"]), directory / "pack", Settings(**FAST_SETTINGS | settings))
    return argxai.load_pack(directory / "pack"), result


def test_naive_bayes_matches_scikit_learn(tmp_path):
    pack, result = learn_and_load_pack(tmp_path)
    assert result.left_out == {"patient_id": "it is named like an identifier"}
    assert pack.spec.finding_by_id["pain"].states == ("None", "Mild", "Severe")
    cases = [pack.read({name: row[name] for name in pack.spec.finding_by_id}) for row in PATIENTS]
    codes = np.array([[finding.code(case.findings[finding.id]) for finding in pack.spec.findings] for case in cases])
    true_labels = [row["diagnosis"] for row in PATIENTS]
    prior = [(true_labels.count(name) + 0.5) / (len(true_labels) + 1) for name in pack.spec.hypothesis_ids]
    expected = CategoricalNB(alpha=0.5, class_prior=prior).fit(codes, true_labels).predict_proba(codes)
    np.testing.assert_allclose(pack.model.predict(cases), expected, atol=1e-12)
    assert pack.predict({"cough": "yes"}).hypotheses[0].interval is not None
    assert sum(sum(row.values()) for row in pack.spec.card.metrics["confusion"].values()) == len(PATIENTS)


def test_explanation_states_the_accuracy_for_as_few_findings_as_the_case_has(tmp_path):
    pack, _ = learn_and_load_pack(tmp_path)
    complete, *_, sparsest = pack.spec.card.partial_accuracies
    assert sparsest.accuracy < complete.accuracy == pack.spec.card.accuracy
    assert sparsest.known_count == pytest.approx(complete.known_count / 4, rel=0.2)
    full_explanation = pack.explain({name: PATIENTS[0][name] for name in pack.spec.finding_by_id})
    assert full_explanation.reliability.accuracy == complete.accuracy
    explanation = pack.explain({"cough": "yes"})
    assert explanation.reliability.accuracy == sparsest.accuracy
    assert f"With only some findings known, the model was right in {sparsest.accuracy:.0%}" in explanation.text


def test_network_is_invariant_to_table_formatting(tmp_path):
    canonical_rows = [
        row | {"grade": str(index % 3), "cough": "" if index % 7 else row["cough"]}
        for index, row in enumerate(PATIENTS)
    ]
    reformatted_rows = [
        row
        | {"temperature": row["temperature"].replace(".", ","), "cough": row["cough"] or ["?", "NA", " "][index % 3]}
        | (
            {"grade": f"{row['grade']},0", "pain": row["pain"].upper(), "smoker": row["smoker"][0]}
            if index % 5 < 1
            else {}
        )
        for index, row in enumerate(canonical_rows)
    ]
    learn_and_load_pack(tmp_path, canonical_rows)
    table = write_csv(tmp_path / "messy.csv", reformatted_rows, ";")
    table.write_bytes("\ufeffWard 3\r\n\r\n".encode() + table.read_bytes() + b";;;\r\n")
    learn_pack(table, Roles(["DIAGNOSIS"]), tmp_path / "messy", Settings(**FAST_SETTINGS))
    assert (tmp_path / "messy/network.yaml").read_bytes() == (tmp_path / "pack/network.yaml").read_bytes()


def test_read_cohort_infers_column_types(tmp_path):
    rows = [
        row
        | {
            "": index + 1,
            "chart": 700_001 + index * 37,
            "seen": f"2024-01-{index % 5 + 1:02}",
            "site": "A",
            "note": f"x{index}",
        }
        | {"region": ["NA", "EU"][index % 2], "stage": ["NA", "early", "late"][index % 3], "pulse": 50 + index % 60}
        for index, row in enumerate(PATIENTS)
    ]
    table = write_csv(tmp_path / "t.csv", rows)
    cohort = read_cohort(table, Roles(["diagnosis"]), None)
    assert set(cohort.excluded_columns) == {"patient_id", "column_7", "chart", "seen", "site", "note"}
    states = {column.name: column.states for column in cohort.findings}
    assert (states["region"], states["stage"], states["pulse"]) == (("EU", "NA"), ("early", "late", "NA"), ())
    assert any("In 'stage', 'NA' is a state" in note for note in cohort.tally.notes)
    write_csv(table, [rows[0] | {"pulse": "NA"}, *rows[1:]])  # NA now marks missing values in this table
    cohort = read_cohort(table, Roles(["diagnosis"]), None)
    assert {column.name: column.states for column in cohort.findings}["stage"] == ("early", "late")
    assert any("--state NA" in note for note in cohort.tally.notes)
    overridden_cohort = read_cohort(
        table, Roles(["diagnosis"], literal=["NA"], numeric=["chart"], ignore=["pulse"]), None
    )
    states = {column.name: column.states for column in overridden_cohort.findings}
    assert (states["stage"], states["chart"], "pulse" in states) == (("early", "late", "NA"), (), False)


def test_learn_pack_adds_unobserved_state(tmp_path):
    pack, _ = learn_and_load_pack(tmp_path, roles=Roles(["diagnosis"], unseen={"Pain": ["moderate", "mild"]}))
    pain_variable = pack.model.network.by_name["pain"]
    counts = pain_variable.table * pain_variable.sample_sizes[:, None] - 0.5
    assert pain_variable.states == ("None", "Mild", "moderate", "Severe")
    assert counts.sum(axis=0) == pytest.approx(
        [sum(row["pain"] == state for row in PATIENTS) for state in pain_variable.states]
    )


def test_learn_reports_invalid_rows_and_uses_valid_rows(tmp_path):
    rows = [PATIENTS[0] | {"temperature": "warm"}, PATIENTS[1] | {"diagnosis": "?"}, *PATIENTS[2:]]
    rows[2] = rows[2] | {"diagnosis": "#REF!"}
    result = invoke_table_command(
        "learn", write_csv(tmp_path / "t.csv", rows), "--target", "diagnosis", "--out", tmp_path / "p", "--folds", 2
    )
    assert result.exit_code == 3
    assert "'temperature' must be a number, not 'warm'. Read as unknown: line 2." in result.stderr
    assert "Row 3 (line 4): Column 'diagnosis' has the invalid state '#REF!'" in result.stderr
    assert "1 of 240 rows failed" in result.stderr
    assert argxai.load_pack(tmp_path / "p").spec.card.evaluated_on == 238
    with pytest.raises(PackError, match="--overwrite"):
        invoke_table_command("learn", tmp_path / "t.csv", "--target", "diagnosis", "--out", tmp_path / "p")


@pytest.mark.parametrize("risk_factors", [(), ("smoker",)])
def test_empty_case_prediction_equals_specified_prior(tmp_path, risk_factors):
    pack, _ = learn_and_load_pack(tmp_path, risk_factors=risk_factors, prevalence={"pneumonia": 0.05})
    assert pack.predict({}).probability("pneumonia") == pytest.approx(0.05)


def test_risk_factors_are_parents_of_diagnosis(tmp_path):
    pack, _ = learn_and_load_pack(tmp_path, simulate_patient_rows(3000), risk_factors=["Smoker"])
    assert pack.model.network.by_name["diagnosis"].parents == ("smoker",)
    assert not pack.spec.finding_by_id["smoker"].mutable
    assert pack.predict({"smoker": "yes"}).probability("pneumonia") == pytest.approx(0.7, abs=0.04)


def test_tree_structure_discounts_duplicate_finding(tmp_path):
    pack, _ = learn_and_load_pack(tmp_path, [row | {"hack": row["cough"]} for row in PATIENTS], structure="auto")
    single_probability, duplicate_probability = (
        pack.predict(case).probability("pneumonia") for case in ({"cough": 1}, {"cough": 1, "hack": 1})
    )
    assert pack.spec.card.metrics["structure"] == "tree"
    assert duplicate_probability == pytest.approx(single_probability, abs=0.02)


def test_learn_with_multiple_targets_creates_multilabel_pack(tmp_path):
    pack, _ = learn_and_load_pack(tmp_path, roles=Roles(["diagnosis=pneumonia", "smoker"]))
    assert pack.spec.hypothesis_ids == ("diagnosis", "smoker")
    assert pack.model.network.by_name["cough"].parents == ("diagnosis",)
    metrics = json.loads(
        invoke_table_command("evaluate", tmp_path / "pack", tmp_path / "t.csv", "--format", "json").stdout
    )
    assert metrics["hypotheses"]["diagnosis"]["cases"] == sum(row["diagnosis"] == "pneumonia" for row in PATIENTS)
    assert metrics["hypotheses"]["diagnosis"]["auroc"] > 0.9


def test_cross_validated_accuracy_is_low_on_random_features(tmp_path):
    rng = np.random.default_rng(0)
    rows = [
        {f"x{column_index}": f"{rng.random():.2f}" for column_index in range(40)} | {"diagnosis": "ab"[row_index % 2]}
        for row_index in range(80)
    ]
    pack, _ = learn_and_load_pack(tmp_path, rows)
    training_set_result = invoke_table_command("evaluate", tmp_path / "pack", tmp_path / "t.csv", "--format", "json")
    assert pack.spec.card.accuracy < 0.65 < 0.8 < json.loads(training_set_result.stdout)["accuracy"]
    assert "the pack's training data" in training_set_result.stderr


def test_cut_points_are_fitted_per_fold(tmp_path, monkeypatch):
    sample_sizes = []
    monkeypatch.setattr(
        learning,
        "compute_cut_points",
        lambda measurements, max_range_count: sample_sizes.append(len(measurements)) or (38.0,),
    )
    learn_and_load_pack(tmp_path)
    assert sample_sizes == [240, 160, 160, 160]


def test_card_reports_the_split_by_patient(tmp_path):
    assert "split by patient" in learn_and_load_pack(tmp_path, PATIENTS * 2)[0].spec.card.metrics["method"]


@given(st.lists(st.integers(-50, 3000), min_size=1, max_size=150), st.sampled_from([1, 10, 1000]))
def test_cut_points_produce_nonempty_ranges(integers, divisor):
    measurements = np.array(integers) / divisor
    cuts = compute_cut_points(measurements, 4)
    assert all(lower_cut < upper_cut for lower_cut, upper_cut in pairwise(cuts))
    assert bool(cuts) == (len(set(integers)) > 1)
    assert len(set(np.searchsorted(cuts, measurements, side="right"))) == len(cuts) + 1


def test_cut_points_are_round_numbers():
    assert format_range_names(compute_cut_points(np.arange(18.0, 84), 3), is_integer=True) == (
        "under 40",
        "40 to 59",
        "60 or more",
    )


def test_learn_pack_rejects_invalid_arguments(tmp_path):
    with pytest.raises(OptionError, match="Did you mean 'diagnosis'"):
        learn_and_load_pack(tmp_path, roles=Roles(["diagnoses"]))
    with pytest.raises(CaseError, match="fewer than two diagnoses"):
        learn_and_load_pack(tmp_path, [row | {"diagnosis": "cold"} for row in PATIENTS])
    with pytest.raises(OptionError, match="add up to 1"):
        learn_and_load_pack(tmp_path, prevalence={"cold": 0.5, "pneumonia": 0.2})
    assert not (tmp_path / "pack").exists()


def test_updating_equals_learning_from_all_patients(tmp_path):
    rows = [{name: value for name, value in row.items() if name != "temperature"} for row in PATIENTS]
    full_pack, _ = learn_and_load_pack(tmp_path / "whole", rows)
    learn_and_load_pack(tmp_path / "half", rows[:100])
    remaining_table = write_csv(tmp_path / "rest.csv", rows[100:])
    invoke_table_command(
        "learn", remaining_table, "--target", "diagnosis", "--update", tmp_path / "half/pack", "--out", tmp_path / "new"
    )
    for variable in argxai.load_pack(tmp_path / "new").model.network.variables:
        np.testing.assert_allclose(variable.table, full_pack.model.network.by_name[variable.name].table)
        np.testing.assert_allclose(variable.sample_sizes, full_pack.model.network.by_name[variable.name].sample_sizes)
    with pytest.raises(OptionError, match="duplicate its counts"):
        invoke_table_command(
            "learn", remaining_table, "--target", "diagnosis", "--update", tmp_path / "new", "--out", tmp_path / "again"
        )


def test_update_adapts_tloc_to_local_prevalence(tloc, tmp_path):
    cases = simulate_case_rows(tloc, 150)
    rows = [case | {"dx": "PNES" if index % 5 else "syncope", "ward": "3"} for index, case in enumerate(cases)]
    table = write_csv(tmp_path / "t.csv", rows)
    result = invoke_table_command(
        "learn", table, "--target", "dx", "--update", "tloc", "--out", tmp_path / "own", "--folds", 2
    )
    updated_pack = argxai.load_pack(tmp_path / "own")
    assert "'ward'" in result.stderr
    assert updated_pack.predict({}).probability("pnes") > tloc.predict({}).probability("pnes") + 0.2
    assert updated_pack.spec.card.accuracy > updated_pack.spec.card.metrics["before_update"]["accuracy"]
    assert updated_pack.explain({"during_exertion": "present"}).alerts[0].severity == "urgent"


def test_bundled_dermatology_pack_matches_rebuild(data_dir, tmp_path):
    table = data_dir / "tabular/dermatology.csv"
    spec, bundled_pack = dermatology.build(table, tmp_path / "dermatology"), argxai.load_pack("dermatology")
    assert spec.model_dump() == bundled_pack.spec.model_dump()
    assert spec.card.accuracy >= 0.97
    assert (tmp_path / "dermatology/network.yaml").read_bytes() == (
        bundled_pack.directory / "network.yaml"
    ).read_bytes()
    result = invoke_table_command("evaluate", "dermatology", table, "--format", "json")
    assert (result.exit_code, json.loads(result.stdout)["cases"]) == (0, 366)
    assert "match no finding" not in result.stderr


@pytest.mark.parametrize(("lang", "expected_phrase"), [("en", "the biopsy shows"), ("de", "die biopsie zeigt")])
def test_dermatology_explanation_uses_pack_phrases(lang, expected_phrase):
    case = {"band_like_infiltrate": 3, "melanin_incontinence": 2, "polygonal_papules": 2, "age": 41}
    explanation = argxai.load_pack("dermatology").explain(case, lang=lang)
    assert explanation.verdict.hypothesis == "lichen_planus"
    assert expected_phrase in explanation.text.lower()
    assert not set("_{}") & set(explanation.text)


def test_learn_pack_reads_headerless_cleveland_table(data_dir, tmp_path):
    table = data_dir / "tabular/cleveland.csv"
    with pytest.raises(CaseError, match="no header"):
        learn_pack(table, Roles(["num"]), tmp_path / "heart")
    roles = Roles(["num"], {"healthy": ["0"], "disease": ["1", "2", "3", "4"]})
    options = TableOptions(columns=tuple(CLEVELAND_COLUMNS.split(",")))
    spec = learn_pack(table, roles, tmp_path / "heart", Settings(["age", "sex"], "naive"), options).spec
    assert spec.card.accuracy > 0.8
    assert [finding.id for finding in spec.findings if finding.cuts] == [
        "age",
        "trestbps",
        "chol",
        "thalach",
        "oldpeak",
    ]
    metrics = json.loads(
        invoke_table_command(
            "evaluate", tmp_path / "heart", table, "--columns", CLEVELAND_COLUMNS, "--format", "json"
        ).stdout
    )
    assert metrics["hypotheses"]["disease"]["cases"] == (pd.read_csv(table, header=None)[13] > 0).sum()

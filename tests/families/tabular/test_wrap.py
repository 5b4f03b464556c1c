import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.multioutput import MultiOutputClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC

import argxai
from argxai.schema.errors import PackError
from support.black_box import (
    NUMERIC_COLUMNS,
    filter_evidence,
    fit_pipeline,
    get_argument_label,
    predict_probabilities,
    simulate_patient_frame,
)

TABLE, LABELS = simulate_patient_frame()
TEST_ROWS, _ = simulate_patient_frame(12, seed=1)


@pytest.fixture(scope="module")
def pack():
    return argxai.wrap(fit_pipeline(), TABLE, labels=LABELS, fixed=["age"])


def test_probabilities_match_pipeline(pack):
    actual_probabilities = [predict_probabilities(pack, row) for _, row in TEST_ROWS.iterrows()]
    assert pack.spec.hypothesis_ids == ("ill", "well")
    np.testing.assert_allclose(actual_probabilities, fit_pipeline().predict_proba(TEST_ROWS), atol=1e-10)


def test_predict_accepts_common_row_types(pack):
    expected = pack.predict(TEST_ROWS.iloc[0].to_dict())
    for row in (
        TEST_ROWS.iloc[0],
        TEST_ROWS[:1],
        TEST_ROWS.to_numpy()[0],
        TEST_ROWS.to_numpy()[:1],
        TEST_ROWS.iloc[0].tolist(),
    ):
        assert pack.predict(row) == expected
    assert pack.predict_many(TEST_ROWS)[0] == pack.predict_many(TEST_ROWS.to_numpy())[0] == expected
    with pytest.raises(argxai.CaseError, match="12 rows"):
        pack.explain(TEST_ROWS)


def test_findings_preserve_model_codes(pack):
    states_and_steps = {finding.id: (finding.states, finding.step) for finding in pack.spec.findings}
    assert states_and_steps == {
        "age": ((), 1),
        "blood pressure": ((), 1),
        "lactate": ((), 0.1),
        "pain": (("None", "dull", "sharp"), None),
        "scan": (("3", "6", "7"), None),
        "smoker": (("false", "true"), None),
    }


def test_unknown_findings_are_marginalized_over_background(pack):
    known_findings = {"age": 70, "pain": "sharp"}
    expected = fit_pipeline().predict_proba(TABLE.assign(**known_findings)).mean(axis=0)
    full_background_pack = argxai.wrap(fit_pipeline(), TABLE, stand_ins=len(TABLE), keep_rows=True)
    np.testing.assert_allclose(predict_probabilities(full_background_pack, known_findings), expected, atol=1e-9)
    np.testing.assert_allclose(predict_probabilities(pack, known_findings), expected, atol=0.05)
    np.testing.assert_allclose(
        predict_probabilities(pack, {}), fit_pipeline().predict_proba(TABLE).mean(axis=0), atol=0.015
    )
    explanation = pack.explain({**known_findings, "lactate": float("nan")})
    assert {name for evidence_item in explanation.evidence for name in evidence_item.rests_on} <= known_findings.keys()


def test_float32_output_is_independent_of_batch_size():
    def predict_with_batch_noise(rows):  # simulates a float32 matrix product
        return 1 / (1 + np.exp(3 - rows[:, 2])) + 1e-8 * (len(rows) % 7)

    model = argxai.wrap(predict_with_batch_noise, TABLE[NUMERIC_COLUMNS].to_numpy(), columns=NUMERIC_COLUMNS).model
    rows = model.sample_rows(300, 0)
    rows[::3, 0] = np.nan
    full_batch_output = model.predict_rows(rows)
    assert full_batch_output.tobytes() == np.concatenate([model.predict_rows(row[None]) for row in rows]).tobytes()


def test_explanation_json_is_deterministic(pack):
    second_pack = argxai.wrap(fit_pipeline(), TABLE, labels=LABELS, fixed=["age"])
    second_pack.explain(TEST_ROWS.iloc[1])
    assert second_pack.explain(TEST_ROWS.iloc[0]).model_dump_json() == pack.explain(TEST_ROWS.iloc[0]).model_dump_json()


def test_pack_version_differs_between_models(pack):
    other_pack = argxai.wrap(fit_pipeline("forest"), TABLE, labels=LABELS, fixed=["age"])
    assert other_pack.explain(TEST_ROWS.iloc[0]).pack.version != pack.explain(TEST_ROWS.iloc[0]).pack.version


@pytest.mark.parametrize(
    "variant", ["reordered", "label column", "file", "german file", "bound method", "missing values"]
)
def test_wrap_accepts_common_background_formats(pack, variant, tmp_path):
    model, background, labels = fit_pipeline(), TABLE.assign(outcome=LABELS), "outcome"
    if variant == "reordered":
        background = background.iloc[:, ::-1].assign(note="x")
    elif variant.endswith("file"):
        csv_options = {"sep": ";", "decimal": ",", "encoding": "utf-8-sig"} if variant == "german file" else {}
        background.to_csv(tmp_path / "rows.csv", index=False, **csv_options)
        background = tmp_path / "rows.csv"
    elif variant == "bound method":
        model = model.predict_proba
    elif variant == "missing values":
        background = background.convert_dtypes()
        background.iloc[5] = pd.NA
    other_pack = argxai.wrap(model, background, labels=labels, fixed="age")
    if variant == "missing values":  # the tails are estimated from one row fewer
        pack = argxai.wrap(model, TABLE.drop(index=5), fixed="age")
    assert other_pack.spec.findings == pack.spec.findings
    np.testing.assert_allclose(
        predict_probabilities(other_pack, TEST_ROWS.iloc[0]), predict_probabilities(pack, TEST_ROWS.iloc[0]), atol=1e-10
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("as_array", [True, False])
def test_model_fitted_on_array_receives_arrays(as_array):
    numeric_table = TABLE[[*NUMERIC_COLUMNS, "scan"]]
    model = LogisticRegression(max_iter=500).fit(numeric_table.to_numpy(), LABELS)
    pack = argxai.wrap(model, numeric_table.to_numpy() if as_array else numeric_table, columns=list(numeric_table))
    row = TEST_ROWS[list(numeric_table)].iloc[0]
    np.testing.assert_allclose(predict_probabilities(pack, row), model.predict_proba([row.to_numpy()])[0], atol=1e-10)


def test_unnamed_classes_and_columns_get_prefixed_names():
    matrix = scipy.sparse.csr_matrix(TABLE[NUMERIC_COLUMNS])
    pack = argxai.wrap(LogisticRegression(max_iter=500).fit(matrix, 1 * (LABELS == "ill")), matrix)
    text = pack.explain(scipy.sparse.csr_matrix([[80, 120, 5.5]])).text
    assert text.startswith("Class 1 is most likely")
    assert "column 2 is 5.5" in text


def test_wrap_supports_xgboost_categorical_dtypes():
    xgboost = pytest.importorskip("xgboost")
    dtypes = {"pain": pd.CategoricalDtype(["sharp", "None", "dull"])}
    model = xgboost.XGBClassifier(n_estimators=20, enable_categorical=True, n_jobs=1)
    model.fit(TABLE.astype(dtypes), LABELS == "ill")
    pack = argxai.wrap(model, TABLE.astype(dtypes), hypotheses={0: "well", 1: "ill"})
    actual_probabilities = [predict_probabilities(pack, row) for _, row in TEST_ROWS.iterrows()]
    np.testing.assert_allclose(actual_probabilities, model.predict_proba(TEST_ROWS.astype(dtypes)), atol=1e-6)
    assert filter_evidence(pack.explain(TEST_ROWS.iloc[0]), "counterfactual")


def test_one_hot_encoded_integer_column_is_categorical():
    table = TABLE[["lactate"]].assign(ward=np.arange(len(TABLE)) % 20 * 5)
    encoder = make_column_transformer((OneHotEncoder(), ["ward"]), remainder="passthrough")
    pack = argxai.wrap(make_pipeline(encoder, LogisticRegression()).fit(table, LABELS), table)
    assert len(pack.spec.finding_by_id["ward"].states) == 20


def test_reordered_class_names_preserve_prediction(pack):
    other_pack = argxai.wrap(fit_pipeline(), TABLE, hypotheses=["well", "ill"])
    assert other_pack.predict(TEST_ROWS.iloc[0]) == pack.predict(TEST_ROWS.iloc[0])


def test_ignored_id_column_is_absent_from_explanation():
    table = TABLE[NUMERIC_COLUMNS].assign(patient=[f"MRN{index}" for index in range(len(TABLE))])
    model = make_pipeline(make_column_transformer(("passthrough", NUMERIC_COLUMNS)), LogisticRegression()).fit(
        table, LABELS
    )
    with pytest.raises(PackError, match=r"'patient' has 240 different values.*ignore"):
        argxai.wrap(model, table)
    pack = argxai.wrap(model, table.set_index("patient", drop=False), ignore=["patient"])
    explanation = pack.explain(table.iloc[0])
    assert filter_evidence(explanation, "similar_case")
    assert "MRN" not in explanation.model_dump_json()


def test_multilabel_model_gets_verdicts_and_counterfactual():
    labels = pd.DataFrame({"old": TABLE.age > 55, "acidotic": TABLE.lactate > 3})
    model = MultiOutputClassifier(LogisticRegression(max_iter=500)).fit(TABLE[NUMERIC_COLUMNS], labels)
    pack = argxai.wrap(model, TABLE, hypotheses=list(labels), multilabel=True)
    case = {"age": 30, "blood pressure": 120, "lactate": 5.0}
    explanation = pack.explain(case)
    assert {verdict.label: verdict.status for verdict in explanation.verdicts} == {
        "acidotic": "accepted",
        "old": "rejected",
    }
    [counterfactual] = filter_evidence(explanation, "counterfactual")
    assert counterfactual.removes
    assert not model.predict(pd.DataFrame([case | counterfactual.changes]))[0, 1]


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (SVC(), {}, "no predict_proba"),
        (LogisticRegression(), {}, "not fitted"),
        ("model.pkl", {}, "no pickles"),
        (lambda rows: rows["age"], {}, r"must be in \[0, 1\]"),
        (lambda rows: np.full((len(rows), 3), 0.5), {}, "multilabel"),
        (lambda rows: np.random.default_rng().random(len(rows)), {}, "different outputs"),
        (lambda rows: rows["age"] / rows["age"].max(), {}, "depends on the other rows"),
        (None, {"fixed": ["agee"]}, "Did you mean 'age'"),
        (None, {"ranges": {"lactate": (5, 1)}}, "low to high"),
        (None, {"ranges": {"pain": (0, 1)}}, "'pain'"),
        (None, {"forbidden": [{"pain": "sharpp"}]}, "Did you mean 'sharp'"),
        (None, {"hypotheses": ["a", "b", "c"]}, "ill, well"),
        (None, {"labels": LABELS[:5]}, "5 labels for 240 rows"),
        (None, {"labels": LABELS.replace("ill", "dead")}, "'dead' is no class"),
        (None, {"ignore": ["lactate"]}, "reads 'lactate'"),
        (None, {"phrases": {"hypotheses": {"il": {"name": "x"}}}}, "Did you mean 'ill'"),
        (lambda rows: np.full(len(rows), 0.5), {"out": "somewhere"}, "function <lambda>"),
        (None, {"phrases": {"findings": {"lactat": {"name": "x"}}}}, "Did you mean 'lactate'"),
    ],
)
def test_wrap_reports_invalid_arguments(model, options, message):
    with pytest.raises(PackError, match=message):
        argxai.wrap(fit_pipeline() if model is None else model, TABLE, **options)


def test_out_of_range_input_is_undecided(pack):
    decided_case = {**TEST_ROWS.iloc[0], "lactate": 6.2, "pain": "sharp", "scan": 7}
    assert pack.explain(decided_case).verdict.hypothesis == "ill"
    explanation = pack.explain({**decided_case, "lactate": 40})
    assert explanation.verdict.status == "undecided"
    assert [(doubt.code, doubt.findings) for doubt in filter_evidence(explanation, "doubt")] == [
        ("out_of_range", {"lactate": 40})
    ]
    assert "lactate" in explanation.verdict.reasons[0].text


def test_multivariate_outlier_is_undecided():
    base_column = np.random.default_rng(0).uniform(0, 1, (200, 1))
    pack = argxai.wrap(lambda rows: rows[:, 0].clip(0.01, 0.99), np.tile(base_column, 6), columns=list("abcdef"))
    assert not filter_evidence(pack.explain(dict.fromkeys("abcdef", 0.95)), "doubt")
    explanation = pack.explain(dict(zip("abcdef", [0.95, 0.05] * 3, strict=True)))
    assert [reason.code for reason in explanation.verdict.reasons] == ["unusual_case"]


def test_similar_case_is_nearest_row_with_same_label():
    pack = argxai.wrap(fit_pipeline(), TABLE, labels=LABELS, keep_rows=True)
    column_spans = TABLE[NUMERIC_COLUMNS].max() - TABLE[NUMERIC_COLUMNS].min()
    for _, case in TEST_ROWS.iterrows():
        explanation = pack.explain(case)
        column_distances = (case != TABLE).astype(float)
        column_distances[NUMERIC_COLUMNS] = (
            (TABLE[NUMERIC_COLUMNS] - case[NUMERIC_COLUMNS]).abs() / column_spans
        ).astype(float)
        distances = column_distances.mean(axis=1)
        assert explanation.prediction.top in {item.hypothesis for item in filter_evidence(explanation, "similar_case")}
        for similar_case in filter_evidence(explanation, "similar_case"):
            same_label_distances = distances[similar_case.hypothesis == LABELS]
            assert (similar_case.reference, similar_case.distance) == (
                f"row {same_label_distances.idxmin() + 1}",
                pytest.approx(same_label_distances.min()),
            )
            if same_label_distances.min() > distances.min():
                assert get_argument_label(explanation, similar_case) == "out"


def test_wrapped_model_supports_rules_and_phrases():
    rule = {
        "id": "calm",
        "if": "pain = None and lactate > 5",
        "then": "not ill",
        "source": "ward",
        "says": {"en": "no pain"},
    }
    phrases = {"hypotheses": {"ill": {"subject": "sepsis"}}, "findings": {"Lactate": {"name": "serum lactate"}}}
    pack = argxai.wrap(fit_pipeline(), TABLE, rules={"format": 1, "rules": [rule]}, phrases=phrases)
    case = {**TEST_ROWS.iloc[0], "age": 80, "lactate": 5.8, "pain": "dull"}
    explanation = pack.explain(case)
    assert explanation.verdict.hypothesis == "ill"
    assert "sepsis" in explanation.text.lower()
    assert "serum lactate" in explanation.text
    assert pack.explain({**case, "pain": "None"}).verdict.status == "undecided"


def test_subsampled_background_preserves_range_and_row_numbers():
    table, labels = simulate_patient_frame(5000)
    table.loc[4321, "lactate"] = 30
    pack = argxai.wrap(fit_pipeline(), table, labels=labels.mask(table.lactate == 30, "ill"), keep_rows=True)
    explanation = pack.explain({**table.loc[4321], "lactate": 29.9})
    assert not filter_evidence(explanation, "doubt")
    assert filter_evidence(explanation, "similar_case")[0].reference == "row 4322"


def test_wrapped_model_supports_dialogue_moves(pack):
    case = {**TEST_ROWS.iloc[0], "lactate": 1.0, "pain": "dull", "scan": 3}
    assert pack.explain(case).verdict.hypothesis == "well"
    assert pack.what_if(case, {"lactate": 6}).explanation.verdict.hypothesis == "ill"
    assert filter_evidence(pack.why(case, "ill").explanation, "counterfactual")
    assert "lactate" in pack.sufficient(case).text
    assert "Find out about lactate" in pack.next({"age": 50}).text
    revised_explanation = pack.challenge(case, [{"finding": "lactate"}]).explanation
    assert revised_explanation.prediction == pack.predict({**case, "lactate": None})


def test_lime_surrogate_fits_linear_model(pack):
    for _, case in TEST_ROWS[:5].iterrows():
        attributions = filter_evidence(pack.explain(case, method="lime"), "attribution")
        assert {attribution.method for attribution in attributions} == {"lime"}
        assert all(attribution.checks["surrogate"].passed for attribution in attributions)

"""Tests of class order, class names, and the labels of background rows."""

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.linear_model import LogisticRegression
from sklearn.multioutput import MultiOutputClassifier
from sklearn.neural_network import MLPClassifier

import argxai
from argxai.families.tabular.background import read_background
from argxai.schema.errors import PackError
from support.black_box import NUMERIC_COLUMNS, filter_evidence, fit_pipeline, simulate_patient_frame

skl2onnx = pytest.importorskip("skl2onnx")
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

TABLE, LABELS = simulate_patient_frame()
ROWS = TABLE[["lactate", "age"]].astype(np.float32)
DIAGNOSES = pd.cut(ROWS.lactate, 3, labels=["cold", "bronchitis", "pneumonia"]).astype(str)
CASE = {"lactate": 1.0, "age": 50}


def fit_and_export(model, labels=DIAGNOSES, zipmap=True):
    """Return the ONNX bytes, and the model's probabilities for CASE by class."""
    model.fit(ROWS.to_numpy(), labels)
    onnx_bytes = skl2onnx.to_onnx(model, ROWS.to_numpy()[:1], options={"zipmap": zipmap}).SerializeToString()
    return onnx_bytes, dict(zip(map(str, model.classes_), model.predict_proba([list(CASE.values())])[0], strict=True))


def predict_approx(pack):
    return pytest.approx(
        {hypothesis.id: hypothesis.probability for hypothesis in pack.predict(CASE).hypotheses}, abs=1e-4
    )


@pytest.mark.parametrize("zipmap", [True, False])
@pytest.mark.parametrize("model", [LogisticRegression(), MLPClassifier((4,), max_iter=20, random_state=0)])
@pytest.mark.parametrize("hypotheses", [None, ["cold", "bronchitis", "pneumonia"]])
def test_wrap_matches_onnx_classes_by_name(model, zipmap, hypotheses):
    onnx_bytes, expected = fit_and_export(model, zipmap=zipmap)
    assert expected == predict_approx(argxai.wrap(onnx_bytes, ROWS, labels=DIAGNOSES, hypotheses=hypotheses))


def test_load_pack_accepts_any_hypothesis_order(tmp_path):
    onnx_bytes, expected = fit_and_export(LogisticRegression())
    assert argxai.wrap(onnx_bytes, ROWS, out=tmp_path / "my chest").spec.id == "my-chest"
    spec_path = tmp_path / "my chest/pack.yaml"
    spec = yaml.safe_load(spec_path.read_text())
    spec_path.write_text(
        yaml.safe_dump(spec | {"hypotheses": [{"id": "cold"}, {"id": "pneumonia"}, {"id": "bronchitis"}]})
    )
    assert expected == predict_approx(argxai.load_pack(spec_path))


def test_saved_pack_preserves_renamed_classes(tmp_path):
    onnx_bytes, expected = fit_and_export(LogisticRegression(), 1 + (ROWS.lactate > 3))
    pack = argxai.wrap(onnx_bytes, ROWS, hypotheses={1: "0", 2: "1"}, out=tmp_path / "pack")
    assert {"0": expected["1"], "1": expected["2"]} == predict_approx(pack)


def test_wrap_rejects_partial_class_match_in_wrong_order():
    with pytest.raises(PackError, match="in class order: bronchitis, cold, pneumonia"):
        argxai.wrap(fit_and_export(LogisticRegression())[0], ROWS, hypotheses=["Cold", "acute bronchitis", "CAP"])


def test_class_code_is_rendered_with_label_column_name():
    labels = (ROWS.lactate > 3).rename("sepsis")
    model = LogisticRegression().fit(ROWS, labels)
    assert argxai.wrap(model, ROWS, labels=labels).explain(CASE).text.startswith("Sepsis (false) is most likely")
    assert argxai.wrap(model, ROWS).explain(CASE).text.startswith("Class false is most likely")


def test_similar_case_excludes_identical_row():
    explanation = argxai.wrap(fit_pipeline(), TABLE, labels=LABELS, keep_rows=True).explain(TABLE.iloc[0])
    assert filter_evidence(explanation, "similar_case")
    assert all(
        similar_case.reference != "row 1" and similar_case.distance > 0
        for similar_case in filter_evidence(explanation, "similar_case")
    )


@pytest.mark.parametrize(
    ("lang", "expected_text"), [("en", "true diagnosis is not known"), ("de", "Diagnose unbekannt ist")]
)
def test_unlabelled_similar_case_reports_unknown_diagnosis(lang, expected_text):
    model = LogisticRegression().fit(ROWS, DIAGNOSES)
    labelled_pack, unlabelled_pack = (argxai.wrap(model, ROWS, labels=labels) for labels in (DIAGNOSES, None))
    assert expected_text in unlabelled_pack.explain(CASE, audience="trainee", lang=lang).text
    assert expected_text not in labelled_pack.explain(CASE, audience="trainee", lang=lang).text


def test_multilabel_wrap_accepts_one_column_per_label(tmp_path):
    labels = pd.DataFrame({"old": TABLE.age > 55, "acidotic": (TABLE.lactate > 3).astype(int)})
    model = MultiOutputClassifier(LogisticRegression(max_iter=500)).fit(TABLE[NUMERIC_COLUMNS], labels.astype(int))
    for options in ({"labels": labels}, {"labels": labels[["acidotic", "old"]], "hypotheses": list(labels)}):
        pack = argxai.wrap(model, TABLE, multilabel=True, keep_rows=True, **options)
        explanation = pack.explain({"age": 30, "blood pressure": 120, "lactate": 5.0})
        assert {verdict.label: verdict.status for verdict in explanation.verdicts} == {
            "acidotic": "accepted",
            "old": "rejected",
        }
        assert filter_evidence(explanation, "similar_case")
        assert all(
            labels[similar_case.hypothesis][similar_case.details["row"] - 1]
            for similar_case in filter_evidence(explanation, "similar_case")
        )
    (tmp_path / "rows.jsonl").write_bytes(pack.model.background.to_json_lines(pack.spec.hypothesis_ids))
    loaded_background = read_background(tmp_path / "rows.jsonl", pack.spec, pack.model.columns)
    assert loaded_background.labels.tolist() == labels.astype(int).to_numpy().tolist()

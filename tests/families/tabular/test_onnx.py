import json

import numpy as np
import pytest
import yaml
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import argxai
from argxai.schema.errors import PackError
from support.black_box import NUMERIC_COLUMNS, filter_evidence, predict_probabilities, simulate_patient_frame

skl2onnx = pytest.importorskip("skl2onnx")
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

TABLE, LABELS = simulate_patient_frame()
TABLE = TABLE.drop(columns="smoker").astype(dict.fromkeys(NUMERIC_COLUMNS, np.float32))
ROWS = [row for _, row in TABLE[:8].iterrows()]


@pytest.fixture(scope="module")
def exported_pipeline():
    encoder = make_column_transformer((StandardScaler(), NUMERIC_COLUMNS), (OneHotEncoder(), ["pain", "scan"]))
    model = make_pipeline(encoder, MLPClassifier((40, 40), max_iter=40, random_state=0)).fit(TABLE, LABELS)
    onnx_types = skl2onnx.common.data_types
    tensor_types = {"pain": onnx_types.StringTensorType, "scan": onnx_types.Int64TensorType}
    inputs = [(name, tensor_types.get(name, onnx_types.FloatTensorType)([None, 1])) for name in TABLE]
    return model, skl2onnx.convert_sklearn(model, initial_types=inputs).SerializeToString()


def test_wrap_saves_onnx_pack_and_requires_overwrite(exported_pipeline, tmp_path):
    model, onnx_bytes = exported_pipeline
    options = {"labels": LABELS, "hypotheses": ["ill", "well"], "fixed": ["age"]}
    argxai.wrap(onnx_bytes, TABLE, out=tmp_path / "pack", **options)
    pack = argxai.load_pack(tmp_path / "pack")
    np.testing.assert_allclose(
        [predict_probabilities(pack, row) for row in ROWS], model.predict_proba(TABLE[:8]), atol=1e-5
    )
    in_memory_explanation = argxai.wrap(onnx_bytes, TABLE, **options).explain(ROWS[0])
    assert filter_evidence(in_memory_explanation, "similar_case")
    assert in_memory_explanation.findings["lactate"] == round(in_memory_explanation.findings["lactate"], 1)
    assert pack.explain(in_memory_explanation.findings).model_dump(
        exclude={"pack"}
    ) == in_memory_explanation.model_dump(exclude={"pack"})
    with pytest.raises(PackError, match="already holds a pack"):
        argxai.wrap(onnx_bytes, TABLE, out=tmp_path / "pack", **options)


def test_onnx_output_is_independent_of_batch_size(exported_pipeline):
    model = argxai.wrap(exported_pipeline[1], TABLE).model
    rows = model.sample_rows(70, 0)
    rows[::4, 2] = np.nan
    assert model.predict_rows(rows).tobytes() == b"".join(model.predict_rows(row[None]).tobytes() for row in rows)


@pytest.fixture
def manual_pack(tmp_path):
    """A manually written pack with one matrix input, one-hot states, and a CSV background."""
    matrix = np.column_stack([TABLE.lactate, TABLE.pain == "sharp", TABLE.pain == "dull", TABLE.pain == "None"])
    model = LogisticRegression().fit(matrix, LABELS)
    onnx_bytes = skl2onnx.to_onnx(model, matrix[:1].astype(np.float32), options={"zipmap": False})
    (tmp_path / "model.onnx").write_bytes(onnx_bytes.SerializeToString())
    TABLE.assign(Outcome=LABELS.str.upper()).to_csv(tmp_path / "rows.csv", sep=";", decimal=",", index=False)

    def load_with_options(**options):
        spec = {
            "id": "by_hand",
            "model": {"kind": "tabular", "file": "model.onnx", "background": "rows.csv", "label": "Outcome",
                      "one_hot": True, "inputs": ["lactate", "pain"], **options},
            "hypotheses": [{"id": "ill"}, {"id": "well"}],
            "findings": [{"id": "pain", "states": ["sharp", "dull", "None"]}, {"id": "lactate", "states": []},
                         {"id": "seen_by_rules_only"}],
        }  # fmt: skip
        (tmp_path / "pack.yaml").write_text(yaml.safe_dump(spec))
        return argxai.load_pack(tmp_path)

    return model, load_with_options


def test_manual_pack_predicts_and_explains(manual_pack):
    model, load_with_options = manual_pack
    pack, case = load_with_options(), {"lactate": 1.5, "pain": "dull", "seen_by_rules_only": "present"}
    np.testing.assert_allclose(predict_probabilities(pack, case), model.predict_proba([[1.5, 0, 1, 0]])[0], atol=1e-6)
    explanation = json.loads(pack.explain(case).model_dump_json())
    assert {"attribution", "counterfactual", "similar_case"} <= {
        evidence_item["kind"] for evidence_item in explanation["evidence"]
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"one_hot": False}, "takes 4 columns, got 2"),
        ({"file": "rows.csv"}, "cannot be opened"),
        ({"background": "gone.csv"}, "gone.csv"),
        ({"output": "probs"}, "probabilities"),
        ({"label": "pain"}, r"line 2.*is not a hypothesis"),
        ({"inputs": ["lactat"]}, "Did you mean 'lactate'"),
        ({"onehot": True}, "onehot"),
    ],
)
def test_load_pack_rejects_invalid_model_options(manual_pack, options, message):
    with pytest.raises(PackError, match=message):
        manual_pack[1](**options)

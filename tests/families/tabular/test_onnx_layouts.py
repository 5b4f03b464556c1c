"""ONNX exports whose weights or outputs are not one tensor in one file."""

import numpy as np
import onnx
import onnx.parser
import pytest
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.multioutput import MultiOutputClassifier

import argxai
from argxai.schema.errors import PackError
from support.black_box import predict_probabilities, simulate_patient_frame

skl2onnx = pytest.importorskip("skl2onnx")

TABLE = simulate_patient_frame(80)[0][["age", "lactate"]]
MATRIX = TABLE.to_numpy(np.float32)
WEIGHTS = np.array([[0.02, -0.01], [-0.3, 0.2]], dtype=np.float32)


def assert_saved_probabilities(model, expected, pack_directory, **options):
    argxai.wrap(model, TABLE, out=pack_directory, **options)
    pack = argxai.load_pack(pack_directory)
    probabilities = [predict_probabilities(pack, row) for row in TABLE[:10].to_dict("records")]
    np.testing.assert_allclose(probabilities, expected[:10], atol=1e-5)
    return pack


def build_linear_model(outputs, nodes):
    header = '<ir_version: 10, opset_import: ["": 18]>'
    model = onnx.parser.parse_model(f"{header} model (float[N, 2] rows) => ({outputs}) {{ {nodes} }}")
    model.graph.initializer.append(onnx.numpy_helper.from_array(WEIGHTS, "weights"))
    return model


@pytest.mark.parametrize("classes", [["well", "ill"], [0, 1], ["none", "probable", "certain"]])
def test_one_output_per_class(classes, tmp_path):
    labels = np.array(classes)[np.digitize(TABLE.lactate, [2.5, 4.5][: len(classes) - 1])]
    model = LogisticRegression(max_iter=500).fit(MATRIX, labels)
    exported = skl2onnx.to_onnx(model, MATRIX, options={"zipmap": "columns"})
    pack = assert_saved_probabilities(exported, model.predict_proba(MATRIX), tmp_path)
    assert pack.spec.hypothesis_ids == tuple(map(str, model.classes_))


def test_one_output_per_label_without_class_names(tmp_path):
    nodes = "logits = MatMul(rows, weights) risks = Sigmoid(logits) a, b = Split<axis=1, num_outputs=2>(risks)"
    model = build_linear_model("float[N, 1] a, float[N, 1] b", nodes)
    assert_saved_probabilities(model, expit(MATRIX @ WEIGHTS), tmp_path, multilabel=True, hypotheses=["a", "b"])


@pytest.mark.parametrize(("negative", "positive"), [(0, 1), ("nein", "ja")])
def test_sequence_output_is_read_by_each_label_classes(negative, positive, tmp_path):
    targets = MATRIX > [50, 3]
    model = MultiOutputClassifier(LogisticRegression()).fit(MATRIX, np.where(targets, positive, negative))
    expected = np.column_stack(
        [member.predict_proba(MATRIX)[:, list(member.classes_).index(positive)] for member in model.estimators_]
    )
    exported = skl2onnx.to_onnx(model, MATRIX, options={"zipmap": False})
    assert_saved_probabilities(exported, expected, tmp_path / "named", multilabel=True, hypotheses=["old", "acidotic"])
    assert_saved_probabilities(exported, expected, tmp_path / "unnamed", multilabel=True)


def test_external_data_is_embedded_and_required(tmp_path):
    model = build_linear_model("float[N, 2] output", "logits = MatMul(rows, weights) output = Softmax(logits)")
    path = tmp_path / "model.onnx"
    onnx.save_model(model, path, save_as_external_data=True, location="model.onnx.data", size_threshold=0)
    assert_saved_probabilities(path, softmax(MATRIX @ WEIGHTS, axis=1), tmp_path / "pack", hypotheses=["well", "ill"])
    (tmp_path / "model.onnx.data").unlink()
    assert argxai.load_pack(tmp_path / "pack").predict({"age": 50, "lactate": 2}).hypotheses
    with pytest.raises(PackError, match=r"model\.onnx\.data"):
        argxai.wrap(path, TABLE)

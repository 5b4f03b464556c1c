"""What the text of a recording withholds, every other output withholds too."""

import re
from copy import replace

import numpy as np
import pytest

import argxai
from argxai.reports.formats import render_report

PERCENT_PATTERN = re.compile(r"\(\w* ?\d+%\)")


def read_example(pack, findings=None):
    return pack.read_example(next(name for name in pack.list_example_files() if not name.endswith("_N")), findings)


def replace_samples(case, compute_samples):
    return replace(
        case, recordings=tuple(item.replace_samples(compute_samples(item.samples)) for item in case.recordings)
    )


def create_noise(samples):
    return np.random.default_rng(0).normal(0, 0.1, samples.shape).astype(samples.dtype)


@pytest.mark.parametrize(
    ("pack_name", "findings", "compute_samples"),
    [
        ("murmur", {"age": 6}, None),
        ("murmur", None, np.zeros_like),
        ("murmur", None, create_noise),
        ("auscultation", None, np.zeros_like),
        ("auscultation", None, create_noise),
        ("ecg", {"age": 6}, None),
    ],
)
def test_unusable_recording_has_no_probability_in_any_output(pack_name, findings, compute_samples):
    pack = argxai.load_pack(pack_name)
    case = read_example(pack, findings)
    case = replace_samples(case, compute_samples) if compute_samples else case
    explanation, prediction = pack.explain(case), pack.predict(case)
    assert prediction == explanation.prediction
    assert (prediction.top, prediction.hypotheses) == (None, [])
    assert [entry.hypotheses for entry in prediction.withheld] == [list(pack.spec.hypothesis_ids)]
    assert prediction.withheld[0].text in explanation.text
    assert {item.kind for item in explanation.evidence} == {"doubt"}
    assert all(item.label == "out" for item in explanation.graph.statements if item.hypothesis)
    for format_name in ("markdown", "svg", "argdown"):
        assert not PERCENT_PATTERN.search(render_report(explanation, format_name, pack))
    assert "<th" not in render_report(explanation, "html", pack, case)


def test_child_keeps_only_the_labels_that_apply_to_children():
    pack = argxai.load_pack("auscultation")
    case = pack.read(list(pack.directory.glob("examples/*.wav")), {"age": 6})
    explanation = pack.explain(case)
    [withheld] = explanation.prediction.withheld
    assert (withheld.code, withheld.hypotheses) == ("child", ["AS", "AR", "MR", "MS"])
    assert [verdict.label for verdict in explanation.verdicts[-4:]] == withheld.hypotheses
    assert explanation.prediction.probability("murmur") > 0.5
    assert not any("%" in item.text for item in explanation.graph.statements if item.hypothesis in withheld.hypotheses)
    response = pack.what_if(case, {"age": 60})
    assert response.before.prediction == explanation.prediction
    assert response.explanation.prediction.probability("AS") > 0

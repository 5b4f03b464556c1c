"""Files of every released format must load in every later version. Never regenerate the directory `1`."""

import json
import shutil
from pathlib import Path

import pytest

import argxai
from argxai.studies.study import read_study

FORMAT_1_DIRECTORY = Path(__file__).with_name("1")


def test_format_1_pack_loads_and_explains():
    explanation = argxai.load_pack(FORMAT_1_DIRECTORY / "pack").explain({"crackles": "yes", "fever": 39.2, "age": 85})
    pneumonia_joint, cold_joint = 0.2 * 0.8 * 0.7, 0.8 * 0.1 * 0.1
    assert explanation.prediction.probability("pneumonia") == pytest.approx(
        pneumonia_joint / (pneumonia_joint + cold_joint)
    )
    assert explanation.text.startswith("Warning: consider admission. The patient is old and feverish.")
    assert explanation.text.endswith("This pack is invented.")


@pytest.mark.parametrize(("name", "load"), [("explanation.json", argxai.load_explanation), ("study.json", read_study)])
def test_format_1_document_loads_without_loss(name, load):
    assert load(FORMAT_1_DIRECTORY / name).model_dump(mode="json", exclude_unset=True) == json.loads(
        (FORMAT_1_DIRECTORY / name).read_bytes()
    )


@pytest.mark.parametrize(
    ("name", "load"),
    [
        ("explanation.json", argxai.load_explanation),
        ("study.json", read_study),
        *((f"pack/{part}.yaml", lambda path: argxai.load_pack(path.parent)) for part in ("pack", "network", "rules")),
    ],
)
def test_newer_format_is_rejected(tmp_path, name, load):
    shutil.copytree(FORMAT_1_DIRECTORY, tmp_path, dirs_exist_ok=True)
    text = (tmp_path / name).read_text("utf-8")
    format_2_text = (
        json.dumps(json.loads(text) | {"format": 2})
        if name.endswith("json")
        else text.replace("format: 1", "format: 2")
    )
    (tmp_path / name).write_text(format_2_text, "utf-8")
    with pytest.raises(argxai.ArgxaiError, match=r"format 2.*[Uu]pgrade"):
        load(tmp_path / name)

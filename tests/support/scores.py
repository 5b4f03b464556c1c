"""The example point scores, and temporary packs without a statistical model."""

from functools import cache
from pathlib import Path

import yaml

import argxai

SCORES_DIRECTORY = Path(__file__).parents[2] / "examples" / "scores"
SEVERE_PNEUMONIA = {
    "confusion": "present",
    "urea": 9,
    "respiratory_rate": 32,
    "systolic_pressure": 118,
    "diastolic_pressure": 72,
    "age": 80,
}


@cache
def load_score(name):
    return argxai.load_pack(SCORES_DIRECTORY / name)


def create_rules_pack(directory, findings, conclusions, scores=None, **spec_fields):
    """Return a pack with the bands `low` and `high`. `conclusions` lists (condition, conclusion) pairs."""
    spec = {"id": "test", "model": {"kind": "rules"}, "hypotheses": [{"id": "low"}, {"id": "high"}]}
    rules = [
        {"id": f"rule_{index}", "if": condition, "then": conclusion, "source": "a test", "says": f"rule {index} holds"}
        for index, (condition, conclusion) in enumerate(conclusions)
    ]
    (directory / "pack.yaml").write_text(yaml.safe_dump(spec | {"findings": findings} | spec_fields))
    (directory / "rules.yaml").write_text(yaml.safe_dump({"scores": scores or {}, "rules": rules}))
    return argxai.load_pack(directory)

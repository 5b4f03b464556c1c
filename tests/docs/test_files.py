"""The YAML examples in the docs are valid input. The rule tests do the same for rule files."""

import pytest
import yaml

import argxai
from argxai.schema.phrases import Phrases
from argxai.schema.spec import PackSpec
from argxai.studies.design import Design
from support.manual import list_code_fences


def get_yaml_blocks(page):
    return [block.content for block in list_code_fences(f"docs/{page}.md", "yaml")]


def write_files(directory, files):
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text, "utf-8")
    return directory


def test_documented_network_gives_expected_posterior(tmp_path):
    spec = "{id: a, model: {kind: bayes, file: n.yaml}, hypotheses: [{id: flu}, {id: cold}], findings: [{id: fever}]}"
    pack = argxai.load_pack(write_files(tmp_path, {"pack.yaml": spec, "n.yaml": get_yaml_blocks("networks")[0]}))
    flu_joint, cold_joint = (
        prior * (fever_probability * 0.92 + (1 - fever_probability) * 0.08)
        for prior, fever_probability in ((0.2, 0.9), (0.8, 0.2))
    )
    probabilities = {estimate.id: estimate.probability for estimate in pack.predict({"fever": "yes"}).hypotheses}
    assert probabilities["flu"] == pytest.approx(flu_joint / (flu_joint + cold_joint), abs=1e-3)


def test_documented_pack_and_phrases_validate():
    spec, phrases = map(yaml.safe_load, get_yaml_blocks("packs"))
    assert set(Phrases.model_validate(phrases).findings) < set(PackSpec.model_validate(spec).finding_by_id)


def test_documented_study_design_validates():
    design = Design.model_validate(yaml.safe_load("".join(get_yaml_blocks("studies"))))
    assert design.case_count == 7
    assert design.questionnaire.items == ("plausible", "trust")


def test_documented_style_adds_trainee_sentences(tmp_path):
    pack = argxai.load_pack(
        "tloc", templates=write_files(tmp_path, {"styles/shown.yaml": get_yaml_blocks("templates")[0]})
    )
    case = {"upright_only": "yes", "sweating": "yes", "pallor": "yes", "eyes_closed": "no"}
    expert_sentences, trainee_sentences = (
        pack.explain(case, style="shown", audience=audience).sentences for audience in ("expert", "trainee")
    )
    assert len(trainee_sentences) > len(expert_sentences) > 1

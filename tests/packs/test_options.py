"""Invalid explainer and model options are rejected when a pack loads, or when a call overrides them."""

import shutil
from functools import cache

import pytest
import yaml

import argxai
from argxai.schema.errors import OptionError, PackError

load_shared_pack = cache(argxai.load_pack)

INVALID_EXPLAINER_OPTIONS = [
    ("tloc", "attribution", "method", "gradcam"),
    ("tloc", "attribution", "samples", 9),
    ("tloc", "attribution", "seeds", 1),
    ("tloc", "attribution", "min_fit", 25),
    ("tloc", "counterfactual", "steps", 0),
    ("tloc", "exclusion", "limit", -1),
    ("tloc", "exclusion", "limit", "x"),
    ("tloc", "prototype", "min_typicality", float("nan")),
    ("tloc", "doubt", "never_decisive", ["femal"]),
    ("tloc", "doubt", "never_decisive", "female"),
    ("ecg", "series_doubt", "normal", "NORMAL"),
    ("ecg", "series_doubt", "ischaemic", ["MI", "STT"]),
    ("murmur", "murmur_cases", "count", -1),
    ("murmur", "murmur_controls", "view", "spectrum"),
    ("auscultation", "auscultation_doubt", "adults_only", ["as"]),
    ("auscultation", "auscultation_doubt", "requires", {"AS": "murmer"}),
    ("auscultation", "auscultation_doubt", "exclusive", [["harsh", "blowin"]]),
]


def copy_pack(pack_id, output_directory, **spec_fields):
    shutil.copytree(load_shared_pack(pack_id).directory, output_directory)
    spec_path = output_directory / "pack.yaml"
    spec_path.write_text(yaml.safe_dump(load_shared_pack(pack_id).spec.model_dump(mode="json") | spec_fields))
    return output_directory


@pytest.mark.parametrize(("pack_id", "explainer", "option", "value"), INVALID_EXPLAINER_OPTIONS)
def test_invalid_explainer_option_fails_at_load(tmp_path, pack_id, explainer, option, value):
    pack_directory = copy_pack(pack_id, tmp_path / "pack", explainers={explainer: {option: value}})
    with pytest.raises(PackError) as error:
        argxai.load_pack(pack_directory)
    assert error.value.field.startswith(f"explainers.{explainer}.{option}")


@pytest.mark.parametrize(("pack_id", "explainer", "option", "value"), INVALID_EXPLAINER_OPTIONS)
def test_invalid_explainer_option_fails_per_call(pack_id, explainer, option, value):
    pack = load_shared_pack(pack_id)
    with pytest.raises(OptionError) as error:
        pack.explain(next(iter(pack.list_example_files())), options={explainer: {option: value}})
    assert error.value.field.startswith(f"options.{explainer}.{option}")


def test_unknown_finding_has_suggestion(tloc):
    with pytest.raises(OptionError, match="'femal' is not a finding of the pack") as error:
        tloc.explain({}, options={"doubt": {"never_decisive": ["femal"]}})
    assert error.value.cure == "Did you mean 'female'?"


@pytest.mark.parametrize(
    ("pack_id", "key", "expected_key"),
    [
        ("tloc", "fiel", "file"),
        ("ecg", "layuot", "layout"),
        ("murmur", "refrences", "references"),
        ("auscultation", "description", "descriptions"),
    ],
)
def test_unknown_model_key_is_rejected(tmp_path, pack_id, key, expected_key):
    model_section = load_shared_pack(pack_id).spec.model.model_dump() | {key: 1}
    with pytest.raises(PackError) as file_error:
        argxai.load_pack(copy_pack(pack_id, tmp_path / "pack", model=model_section))
    with pytest.raises(PackError) as keyword_error:
        argxai.load_pack(pack_id, **{key: 1})
    for error in (file_error.value, keyword_error.value):
        assert (error.field, error.cure) == (f"model.{key}", f"Did you mean '{expected_key}'?")

"""Extensions are resolved and validated when a pack loads."""

import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

import argxai
from argxai.protocols import resolve_lazy
from argxai.registry import EXPLAINERS, FAMILIES, MODALITIES, MOVES

FORMAT_1_PACK = Path(__file__).parent / "formats" / "1" / "pack"
SYNCOPE_CASE = {"upright_only": "yes", "sweating": "yes", "pallor": "yes", "eyes_closed": "no"}

PLUGIN_SOURCE = """
from typing import TYPE_CHECKING

import numpy as np

from argxai.schema.case import Recording
from argxai.schema.evidence import Attribution, Doubt, Region

if TYPE_CHECKING:
    from argxai.explainers.base import ExplainerContext

NOT_CALLABLE = 3


class MeanModel:
    explainers = ("mean_doubt",)

    def predict(self, cases):
        return np.array([[1 - (mean := case.recordings[0].samples.mean()), mean] for case in cases], dtype=float)


def load(directory, spec):
    return MeanModel()


def load_nothing(directory, spec):
    return None


def read_recordings(uploads, hints, spec):
    return [Recording(upload.name, np.loadtxt(upload.stream, np.float32, ndmin=1)[None], None) for upload in uploads]


def explain(context: ExplainerContext, value: float = 1.0):
    yield Doubt(code="other", value=value)


def explain_region(context):
    yield Attribution(hypothesis=context.top, weight=2, region=Region(start_s=0.5, end_s=1))
"""
PLUGIN_ENTRY_POINTS = """
[argxai.inputs]
numbers = mean_plugin:read_recordings
[argxai.models]
mean = mean_plugin:load
nothing = mean_plugin:load_nothing
constant = mean_plugin:NOT_CALLABLE
unimportable = no_such_module:load
bayes = mean_plugin:load
[argxai.explainers]
mean_doubt = mean_plugin:explain
mean_region = mean_plugin:explain_region
series_doubt = mean_plugin:explain
"""


@pytest.fixture
def run_with_plugin(tmp_path):
    """Run code in a process that has the plug-in installed, on a pack with the given model kind and explainers."""
    metadata_directory = tmp_path / "mean_plugin-1.0.dist-info"
    metadata_directory.mkdir()
    (metadata_directory / "METADATA").write_text("Metadata-Version: 2.1\nName: mean-plugin\nVersion: 1.0\n")
    (metadata_directory / "entry_points.txt").write_text(PLUGIN_ENTRY_POINTS)
    (tmp_path / "mean_plugin.py").write_text(PLUGIN_SOURCE)
    (tmp_path / "case.txt").write_text("0.5\n1.0\n")
    (tmp_path / "pack").mkdir()

    def run_code(code, kind="mean", explainers="null"):
        (tmp_path / "pack" / "pack.yaml").write_text(
            f"{{id: mean, input: numbers, model: {{kind: {kind}}}, explainers: {explainers}, "
            "hypotheses: [{id: low}, {id: high}]}"
        )
        script = f"import argxai; pack = argxai.load_pack('pack'); {code}"
        process = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
        return (process.stdout + process.stderr).splitlines()[-1]

    return run_code


def test_function_plugins_explain_a_file_given_by_path(run_with_plugin):
    code = (
        "explanation = pack.explain('case.txt', options={'mean_doubt': {'value': '2.5'}}); "
        "print(explanation.prediction.probability('high'), explanation.evidence[0].value)"
    )
    assert run_with_plugin(code) == "0.75 2.5"


@pytest.mark.parametrize(
    ("call", "expected_text"),
    [
        ("explain('case.txt')", "the model responds to the signal from 0.5 to 1 s"),
        ("why('case.txt')", "the model responds to the signal from 0.5 to 1 s"),
        ("explain('case.txt', lang='de', style='attribution')", "auf das Signal von 0,5 bis 1 s reagiert"),
    ],
)
def test_region_attribution_is_worded_without_custom_templates(run_with_plugin, call, expected_text):
    assert expected_text in run_with_plugin(f"print(pack.{call}.text)", explainers="{mean_region: {}}")


def test_load_pack_names_a_dangling_link(tmp_path):
    pack_directory = shutil.copytree(FORMAT_1_PACK, tmp_path / "pack")
    (pack_directory / "rules.yaml").unlink()
    (pack_directory / "rules.yaml").symlink_to("moved.yaml")
    with pytest.raises(argxai.PackError, match=r"rules\.yaml.*symbolic link"):
        argxai.load_pack(pack_directory)


@pytest.mark.parametrize(
    ("kind", "explainers", "expected_message"),
    [
        ("bayes", "null", "'bayes' is provided by both argxai and mean_plugin:load"),
        ("mean", "{series_doubt: {}}", "'series_doubt' is provided by both argxai and mean_plugin:explain"),
        ("mean", "{mean_doubt: {value: high}}", "explainers.mean_doubt.value"),
        ("mean", "{attribution: {}}", "requires a RowModel, got a MeanModel"),
        ("nothing", "null", "must load an object with `predict`"),
        ("constant", "null", "must be a function or a ModelFamily, got int"),
        ("unimportable", "null", "failed to load: ModuleNotFoundError"),
    ],
)
def test_invalid_plugin_raises_pack_error_at_load(run_with_plugin, kind, explainers, expected_message):
    last_line = run_with_plugin("print('loaded')", kind, explainers)
    assert last_line.startswith("argxai.schema.errors.PackError")
    assert expected_message in last_line


@pytest.mark.parametrize(
    ("setting", "expected_message"),
    [
        ("explainers: {exclusion: {limt: 1}}", "Did you mean 'limit'"),
        ("explainers: {exclusion: {limit: many}}", "explainers.exclusion.limit"),
        ("explainers: {no_safe_prediction: {}}", "safe_from"),
        ("explainers: {atribution: {}}", "Did you mean 'attribution'"),
        ("explainers: {weights: {}}", "Unknown explainer 'weights'"),
        ("explainers: {native_guide: {}}", "requires a SeriesClassifier"),
        ("input: finding", "Did you mean 'findings'"),
        ("input: audio", "reads findings, but input is 'audio'"),
        ("family: murmr", "family 'murmr' has no styles"),
        ("figure: ecg", "has no figure 'ecg'"),
    ],
)
def test_load_pack_rejects_invalid_setting(tmp_path, setting, expected_message):
    pack_directory = shutil.copytree(FORMAT_1_PACK, tmp_path / "pack")
    with (pack_directory / "pack.yaml").open("a") as spec_file:
        spec_file.write(f"\n{setting}\n")
    with pytest.raises(argxai.PackError, match=expected_message):
        argxai.load_pack(pack_directory)


@pytest.mark.parametrize(
    ("keywords", "expected_field"),
    [
        ({"options": {"exclusion": {"limit": "x"}}}, "options.exclusion.limit"),
        ({"options": {"exclusion": {"limt": 1}}}, "options.exclusion.limt"),
        ({"options": {"exclusion": 1}}, "options.exclusion"),
        ({"options": {"exclusio": {}}}, "options"),
        ({"style": 3}, "style"),
        ({"lang": 3}, "lang"),
        ({"audience": "nurse"}, "audience"),
    ],
)
def test_explain_rejects_invalid_option(tloc, keywords, expected_field):
    with pytest.raises(argxai.OptionError) as error:
        tloc.explain(SYNCOPE_CASE, **keywords)
    assert error.value.field == expected_field


@pytest.mark.parametrize("keyword", ["alerts", "doubt", "stile"])
def test_explain_rejects_keyword_that_is_no_option(tloc, keyword):
    with pytest.raises(TypeError, match=keyword):
        tloc.explain(SYNCOPE_CASE, **{keyword: False})


def test_option_override_applies_to_one_call_only(tloc):
    def get_largest_exclusion_size(**keywords):
        evidence = tloc.explain(SYNCOPE_CASE, **keywords).evidence
        return max(len(evidence_item.findings) for evidence_item in evidence if evidence_item.kind == "exclusion")

    assert get_largest_exclusion_size(options={"exclusion": {"limit": 1}}) == 1 < get_largest_exclusion_size()


def test_case_edited_between_calls_gets_the_new_answer(tloc):
    case = tloc.read(SYNCOPE_CASE)
    tloc.explain(case)
    del case.findings["sweating"]
    case.findings["pallor"] = "absent"
    assert tloc.explain(case) == tloc.explain(dict(case.findings))


@pytest.mark.parametrize(("pack_id", "example"), [("murmur", "simulated_AS"), ("ecg", "simulated")])
@pytest.mark.parametrize("method_name", ["explain", "why"])
def test_recording_is_analyzed_once_per_call(monkeypatch, pack_id, example, method_name):
    pack = argxai.load_pack(pack_id)
    analyzed_cases, analyze_case = [], pack.model.analyze_case
    monkeypatch.setattr(pack.model, "analyze_case", lambda case: analyzed_cases.append(case) or analyze_case(case))
    case = pack.read(example)
    getattr(pack, method_name)(case)
    assert analyzed_cases == [case]


@pytest.mark.parametrize("registry", [MODALITIES, FAMILIES, EXPLAINERS, MOVES])
def test_every_builtin_import_path_resolves(registry):
    extensions = [registry.load_extension(name) for name in registry.list_names()]
    values = [getattr(extension, field.name) for extension in extensions for field in fields(extension)]
    values += [value for mapping in values if isinstance(mapping, dict) for value in mapping.values()]
    import_paths = [value for value in values if isinstance(value, str) and value.startswith("argxai.")]
    assert len(extensions) >= 3
    assert import_paths or registry is MOVES
    assert None not in map(resolve_lazy, import_paths)


def test_positions_has_sentences_and_explanation(tloc):
    response = tloc.positions("close_call")
    assert response.explanation == tloc.explain("close_call")
    assert response.text == " ".join(sentence.text for sentence in response.sentences) != ""


def test_run_move_rejects_unknown_move(tloc):
    with pytest.raises(argxai.OptionError, match="Did you mean 'what-if'"):
        tloc.run_move("what_if", SYNCOPE_CASE)

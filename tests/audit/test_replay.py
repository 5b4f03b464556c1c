"""Replaying explanations, pinning a pack's version, and a challenge's author and diagnosis."""

import json
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest

import argxai
from argxai.schema.base import SOFTWARE_VERSION
from argxai.testing.cases import sample_findings
from support.cli import run_cli
from support.links import BLOCK_CASE, COLLAPSE_CASE, write_linked_packs

ROOT = Path(__file__).parents[2]
ECG_PATH = ROOT / "examples/ecg/infarct.hea"
FAINT = {"age": 24, "situational_trigger": "yes", "sweating": "yes", "nausea": "yes", "upright_only": "yes"}


def reload_explanation(explanation):
    return argxai.Explanation.model_validate_json(explanation.model_dump_json())


def draw_challenges(rng, explanation):
    """Return one to three random challenges to an explanation."""
    arguments = [item for item in explanation.graph.arguments if item.scheme not in ("doubt", "objection", "estimate")]
    challenges = []
    for number in range(1, rng.integers(2, 5)):
        argument = arguments[rng.integers(len(arguments))]
        candidates = [
            {"argument": argument.id, "text": "Ich bezweifle das.", "author": "Dr Ö"},
            {"diagnosis": str(rng.choice(["epilepsy", "cardiac", "migraine"]))},
            *({"finding": str(name)} for name in rng.permutation(list(explanation.findings))[:2]),
            *({"argument": argument.id, "question": item.id} for item in argument.critical_questions[:1]),
            *([{"argument": f"a:challenge:{number - 1}", "text": "It is confirmed."}] if number > 1 else ()),
        ]
        challenges.append(candidates[rng.integers(len(candidates))])
    return challenges


def count_reproduced_cases(pack, case_count, seed):
    """Return how many random cases with reports, options and challenges `verify` reproduces from their JSON."""
    rng, reproduced_count = np.random.default_rng(seed), 0
    for findings in sample_findings(pack, case_count, seed):
        findings["systolic_bp"] = [
            {"source": source, "value": int(rng.integers(70, 170))} for source in ("nurse", "crew")
        ]
        options = {"lang": rng.choice(["en", "de"]), "audience": rng.choice(["expert", "trainee", "patient"])}
        options = {name: str(value) for name, value in options.items()}
        explanation = pack.explain(findings, challenges=draw_challenges(rng, pack.explain(findings)), **options)
        reproduced_count += argxai.verify(reload_explanation(explanation), pack).is_reproduced
    return reproduced_count


def test_random_challenged_cases_are_reproduced(tloc):
    assert count_reproduced_cases(tloc, 40, seed=0) == 40


def test_request_is_a_case_with_options(tloc):
    findings = FAINT | {"eyes_closed": [{"source": "patient", "value": "yes"}, {"source": "witness", "value": "no"}]}
    explanation = tloc.explain(findings, style="exclusion", challenges=[{"finding": "nausea"}])
    request = json.loads(explanation.model_dump_json())["request"]
    assert request["findings"]["age"] == 24
    assert tloc.explain(request.pop("findings"), **request).model_dump_json() == explanation.model_dump_json()


def test_explanations_of_dialogue_moves_are_reproduced(tmp_path):
    pack = write_linked_packs(tmp_path)
    case, challenges = pack.attach(COLLAPSE_CASE, "tracing", BLOCK_CASE), [{"finding": "tracing/qrs"}]
    for response in (
        pack.why(case),
        pack.why(case, "tracing/block"),
        pack.what_if(case, {"qrs": 100, "sweating": None}, challenges=challenges),
        pack.next(case, challenges=challenges),
    ):
        assert argxai.verify(reload_explanation(response.explanation), pack).differences == []


def test_changed_word_is_named(tloc, tmp_path):
    path = tmp_path / "answer.json"
    document = json.loads(tloc.explain(FAINT).model_dump_json())
    path.write_text(json.dumps(document))
    assert run_cli("verify", path).stdout == "The replay gives the same answer.\n"
    path.write_text(json.dumps(document | {"text": document["text"].replace("most likely", "least likely", 1)}))
    result = run_cli("verify", path)
    assert result.returncode == 1
    assert "probably edited" in result.stdout
    assert '- text: saved "Syncope is least likely' in result.stdout


def test_changed_pack_is_named_as_the_cause(tloc, tmp_path):
    explanation, rules_path = tloc.explain({"heart_murmur": "yes"}), tmp_path / "tloc/rules.yaml"
    shutil.copytree(tloc.directory, tmp_path / "tloc")
    rules_path.write_text(rules_path.read_text() + "# a comment\n")
    result = argxai.verify(explanation, argxai.load_pack(tmp_path / "tloc"))
    assert result.is_reproduced
    assert [cause.startswith(f"Pack 'tloc' had version {tloc.version}") for cause in result.causes] == [True]
    rules_path.write_text(rules_path.read_text().replace("within 24 hours", "within 48 hours"))
    result = argxai.verify(explanation, argxai.load_pack(tmp_path / "tloc"))
    assert result.differences[0].path.startswith("alerts[")
    assert "48" in result.differences[0].replayed


def test_recording_is_checked_by_its_hash():
    pack = argxai.load_pack("ecg")
    case = pack.read(ECG_PATH, {"age": 70})
    explanation = reload_explanation(pack.explain(case))
    assert "infarct.hea" not in explanation.model_dump_json()
    assert argxai.verify(explanation, pack, pack.read(ECG_PATH)).is_reproduced
    with pytest.raises(argxai.OptionError, match="only a hash of its recordings"):
        argxai.verify(explanation, pack)
    result = argxai.verify(explanation, pack, pack.read(ECG_PATH.with_name("normal.hea")))
    assert not result.is_reproduced
    assert "The recordings are not those" in result.causes[0]


def test_explanation_without_a_request_or_a_known_pack_is_refused(tloc):
    explanation = tloc.explain(FAINT)
    with pytest.raises(argxai.CaseError, match="no request to replay"):
        argxai.verify(explanation.model_copy(update={"request": None}))
    with pytest.raises(argxai.OptionError, match="not shipped"):
        argxai.verify(explanation.model_copy(update={"pack": explanation.pack.model_copy(update={"id": "../tloc"})}))


def test_pinned_version_is_checked(tloc):
    assert tloc.explain(FAINT, pack_version=tloc.version) == tloc.explain(FAINT)
    with pytest.raises(argxai.VersionMismatch, match=f"has version {tloc.version}, not the pinned 0123"):
        tloc.why(FAINT, pack_version="0123")


def test_software_version_is_that_of_the_package():
    assert tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"] == SOFTWARE_VERSION


@pytest.mark.parametrize(
    ("diagnosis", "expected_verdict", "expected_name"),
    [
        ("Epilepsy", (None, None), "epileptic seizure"),
        ("basilar migraine", (None, None), "“basilar migraine”"),
        ("cardiac", ("syncope", None), "cardiac syncope"),
        ("reflex", ("syncope", "reflex"), "reflex syncope"),
        ("syncope", ("syncope", "reflex"), "syncope"),
    ],
)
def test_own_diagnosis_contests_only_what_it_contradicts(tloc, diagnosis, expected_verdict, expected_name):
    explanation = tloc.explain(FAINT, challenges=[{"diagnosis": diagnosis, "author": "Dr Okafor"}])
    assert (explanation.verdict.hypothesis, explanation.verdict.subtype) == expected_verdict
    assert f"The clinician's own diagnosis (Dr Okafor) is {expected_name}" in explanation.text
    [argument] = [item for item in explanation.graph.arguments if item.id == "a:challenge:1"]
    assert argument.author == "Dr Okafor"

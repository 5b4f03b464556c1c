import copy
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from lime.lime_tabular import LimeTabularExplainer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

import argxai
from argxai.schema.errors import CaseError
from support.black_box import NUMERIC_COLUMNS, filter_evidence, get_argument_label, simulate_patient_frame

TABLE, LABELS = simulate_patient_frame()
TABLE = TABLE[[*NUMERIC_COLUMNS, "scan", "smoker"]].astype(float)
MODEL = LogisticRegression(max_iter=1000).fit(TABLE.to_numpy(), LABELS)
CASE = {"age": 80, "blood pressure": 130, "lactate": 5.2, "scan": 3, "smoker": 0}
ROW = np.array(list(CASE.values()), dtype=float)
OTHER_PATIENT_ROW = np.array([80, 130, 0.9, 3, 0], dtype=float)


@pytest.fixture(scope="module")
def pack():
    return argxai.wrap(MODEL, TABLE, fixed=["age"], ranges={"lactate": (0.5, 6)}, forbidden=[{"scan": 6, "smoker": 1}])


def summarize_attributions(pack, document, origin, hypothesis=None, case=CASE):
    """Return the sign, argument label and failure code of each external attribution, by finding."""
    explanation = pack.explain(case, outside=[document])
    attributions = filter_evidence(explanation, "attribution", origin)
    assert {attribution.hypothesis for attribution in attributions} == {hypothesis or "ill"}
    return {
        attribution.finding: (
            attribution.weight > 0,
            get_argument_label(explanation, attribution),
            attribution.details.get("fault"),
        )
        for attribution in attributions
    }


def run_lime(row=ROW, **options):
    explainer = LimeTabularExplainer(TABLE.to_numpy(), categorical_features=[3, 4], random_state=0, **options)
    return explainer.explain_instance(row, MODEL.predict_proba, labels=[0], num_samples=1500)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"feature_names": list(TABLE), "class_names": ["Ill", "Well"], "categorical_names": {4: ["no", "yes"]}},
        {"feature_names": list(TABLE), "class_names": ["sick", "fine"], "discretize_continuous": False},
    ],
)
def test_lime_explanation_yields_accepted_attributions(pack, options):
    results = summarize_attributions(pack, run_lime(**options), "lime")
    assert results["lactate"] == results["age"] == (True, "in", None)
    assert results["scan"] == (False, "in", None)


def test_lime_slope_gives_negative_weight_for_low_value(pack):
    result = run_lime(OTHER_PATIENT_ROW, discretize_continuous=False)
    assert summarize_attributions(pack, result, "lime", case=CASE | {"lactate": 0.9})["lactate"] == (False, "in", None)


def test_lime_json_matches_lime_object(pack):
    result = run_lime(feature_names=list(TABLE))
    document = json.dumps({"tool": "lime", "hypothesis": "ill", "weights": result.as_list(0), "score": result.score})
    from_json, from_object = (pack.explain(CASE, outside=[item]) for item in (document, result))
    assert from_json.model_dump(exclude={"request"}) == from_object.model_dump(exclude={"request"})


@pytest.mark.parametrize("discretize", [True, False])
def test_lime_explanation_of_other_case_is_defeated(pack, discretize):
    results = summarize_attributions(pack, run_lime(OTHER_PATIENT_ROW, discretize_continuous=discretize), "lime")
    assert {entry[1:] for entry in results.values()} == {("out", "other_case")}


def test_invalid_weights_are_defeated_and_preserve_verdict(pack):
    document = {"tool": "lime", "hypothesis": "ill", "weights": {"lactate": -0.4, "age": 0.2, "scan=3": 0.1}}
    case = {name: value for name, value in CASE.items() if name != "scan"}
    assert summarize_attributions(pack, document, "lime", case=case) == {
        "lactate": (False, "out", "disagrees"),
        "age": (True, "in", None),
        "scan": (True, "out", "unknown_finding"),
    }
    assert summarize_attributions(pack, document | {"score": 0.01}, "lime", case=case)["age"] == (
        True,
        "out",
        "poor_fit",
    )
    assert pack.explain(case, outside=[document]).verdict == pack.explain(case).verdict


def test_shap_explanation_yields_accepted_attributions(pack):
    shap = pytest.importorskip("shap")
    rows = np.array([ROW, OTHER_PATIENT_ROW])
    single_output_explanation = shap.LinearExplainer(MODEL, TABLE[:100])(rows)  # the log odds of the second class
    for shap_explanation in (single_output_explanation[0], single_output_explanation[:1]):
        results = summarize_attributions(pack, shap_explanation, "shap", "well")
        assert (results["lactate"], results["scan"]) == ((False, "in", None), (True, "in", None))
    assert {
        entry[1:] for entry in summarize_attributions(pack, single_output_explanation[1], "shap", "well").values()
    } == {("out", "other_case")}
    with pytest.raises(CaseError, match="got 2 cases"):
        pack.explain(CASE, outside=[single_output_explanation])

    forest = RandomForestClassifier(20, min_samples_leaf=5, random_state=0).fit(TABLE, LABELS)
    per_class_explanation = shap.TreeExplainer(forest)(TABLE[:0].reindex([0]).assign(**CASE))[0]
    assert summarize_attributions(argxai.wrap(forest, TABLE), per_class_explanation, "shap")["lactate"] == (
        True,
        "in",
        None,
    )


def build_alibi_counterfactual(label=1, **changes):
    counterfactual = {"X": [list((CASE | changes).values())], "class": label}
    return {"meta": {"name": "Counterfactual"}, "data": {"cf": counterfactual, "orig_class": 0}}


@pytest.mark.parametrize(
    ("document", "changes", "failure_code"),
    [
        (build_alibi_counterfactual(lactate=1.0312, age=80.2, smoker=0.3), {"lactate": 1.0}, None),
        (build_alibi_counterfactual(lactate=5.0), {"lactate": 5.0}, "invalid"),
        (build_alibi_counterfactual(smoker=0.4), {}, "invalid"),
        (build_alibi_counterfactual(lactate=1.0, age=50), {"age": 50, "lactate": 1.0}, "fixed"),
        (build_alibi_counterfactual(lactate=0.1), {"lactate": 0.1}, "out_of_range"),
        (
            build_alibi_counterfactual(lactate=0.6, scan=5.7, smoker=1),
            {"lactate": 0.6, "scan": "6", "smoker": "1"},
            "forbidden",
        ),
        (build_alibi_counterfactual(lactate=1.0, smoker=0.9), {"lactate": 1.0, "smoker": "1"}, None),
    ],
)
def test_external_counterfactual_is_rounded_and_validated(pack, document, changes, failure_code):
    explanation = pack.explain(CASE, outside=[document])
    [counterfactual] = filter_evidence(explanation, "counterfactual", "alibi")
    assert (counterfactual.changes, counterfactual.details.get("fault")) == (changes, failure_code)
    assert get_argument_label(explanation, counterfactual) == ("out" if failure_code else "in")
    assert counterfactual.probability == pack.predict(CASE | changes).probability("well")


def test_one_hot_counterfactual_is_decoded(pack):
    meta = {"name": "CounterfactualProto", "params": {"ohe": True, "cat_vars": {"0": 3}}}
    document = {"meta": meta, "data": {"cf": {"X": [[0, 1, 0, 0.5]], "class": 1}}, "columns": ["scan", "lactate"]}
    [counterfactual] = filter_evidence(pack.explain(CASE, outside=[document]), "counterfactual", "alibi")
    assert counterfactual.changes == {"lactate": 0.5, "scan": "6"}


@pytest.mark.parametrize(
    ("conditions", "failure_code"),
    [
        (["lactate > 4.60", "60.00 < age <= 90.00"], None),
        (["smoker = 0"], "imprecise"),
        (["lactate > 4.60", "scan = 7"], "other_case"),
    ],
)
def test_anchor_precision_is_recomputed(pack, conditions, failure_code):
    document = {
        "meta": {"name": "AnchorTabular"},
        "data": {"anchor": conditions, "precision": 1, "raw": {"prediction": [0]}},
    }
    explanation = pack.explain(CASE, outside=[document])
    [anchor] = filter_evidence(explanation, "sufficiency", "alibi")
    assert anchor.details.get("fault") == failure_code
    assert get_argument_label(explanation, anchor) == ("out" if failure_code else "in")
    if failure_code == "imprecise":
        expected_precision = (MODEL.predict(TABLE[TABLE.smoker == 0].to_numpy()) == "ill").mean()
        assert anchor.precision == pytest.approx(expected_precision, abs=0.05)


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (3, "no explanation"),
        ("{", "not valid JSON"),
        ({"tool": "eli5"}, "no explanation"),
        ({"tool": "lime", "weights": {"age": 1}}, "hypothesis"),
        ({"tool": "lime", "hypothesis": "il", "weights": {}}, "Did you mean 'ill'"),
        ({**build_alibi_counterfactual(), "columns": [*NUMERIC_COLUMNS, "onehot__scan_3", "smoker"]}, "not encoded"),
        ({"tool": "lime", "hypothesis": 0, "weights": {"age": float("nan")}}, "finite"),
        ({"tool": "shap", "values": [1, 2]}, "2 columns for 5 findings"),
        ({"tool": "shap", "values": [[1, 2, 3, 4, 5]]}, "wrong shape"),
        ({"meta": {"name": "ALE"}, "data": {}}, "AnchorTabular"),
        ({"meta": {"name": "Counterfactual"}, "data": {"cf": None}}, "found no counterfactual"),
        (build_alibi_counterfactual(label=7), "no class 7"),
        (build_alibi_counterfactual(lactate=1e200), "too large"),
    ],
)
def test_malformed_external_explanation_is_rejected(pack, document, message):
    with pytest.raises(CaseError, match=message) as error_info:
        pack.explain(CASE, outside=[document])
    assert error_info.value.field == "outside"


@pytest.mark.parametrize(("tool", "key"), [("shap", "values"), ("lime", "weights")])
def test_weight_on_unknown_feature_is_defeated(pack, tool, key):
    document = {"tool": tool, "hypothesis": "ill", key: {"lactate": 0.4, "shoe size": 0.3}}
    assert summarize_attributions(pack, document, tool) == {
        "lactate": (True, "in", None),
        "shoe size": (True, "out", "unknown_finding"),
    }
    assert "that the model does not read)." in pack.explain(CASE, outside=[document]).text


@pytest.mark.parametrize(
    ("lang", "expected_text"),
    [("en", "set aside (made for another patient or prediction)."), ("de", "unberücksichtigt (für einen anderen Fall")],
)
def test_text_reports_cause_of_failed_claim(pack, lang, expected_text):
    document = {"tool": "shap", "hypothesis": "ill", "values": [0.1, 0, 0.4, 0, 0], "data": OTHER_PATIENT_ROW.tolist()}
    assert expected_text in pack.explain(CASE, outside=[document], lang=lang).text


# The output of Alibi 0.9.6, from running examples/alibi/run.sh against `tloc` over REST.
ALIBI_FIXTURE_DIRECTORY = Path(__file__).with_name("alibi")
SYNCOPE_CASE_PATH = Path(__file__).parents[3] / "examples" / "alibi" / "case.json"
SYNCOPE_CASE = json.loads(SYNCOPE_CASE_PATH.read_text())["findings"]


@pytest.mark.parametrize("name", ["counterfactual", "counterfactual_proto"])
def test_alibi_counterfactual_is_accepted_only_if_valid(tloc, name):
    document = json.loads((ALIBI_FIXTURE_DIRECTORY / f"{name}.json").read_text())
    explanation = tloc.explain(SYNCOPE_CASE, outside=[document])
    [counterfactual] = filter_evidence(explanation, "counterfactual", "alibi")
    states = ["present" if cell > 0.5 else "absent" for cell in document["data"]["cf"]["X"][0]]
    changed_case = SYNCOPE_CASE | dict(zip(document["columns"], states, strict=True))
    assert changed_case == SYNCOPE_CASE | counterfactual.changes
    assert tloc.predict(changed_case).top == counterfactual.hypothesis != explanation.prediction.top
    redundant_findings = [
        finding_id
        for finding_id in counterfactual.changes
        if tloc.predict(changed_case | {finding_id: SYNCOPE_CASE[finding_id]}).top == counterfactual.hypothesis
    ]
    assert counterfactual.details.get("idle", []) == redundant_findings
    assert counterfactual.minimal == (len(counterfactual.changes) == 1)
    assert get_argument_label(explanation, counterfactual) == "in"
    assert "Alibi" in explanation.text

    subthreshold_document = copy.deepcopy(document)  # the same direction, but too small to change any finding
    original_row = np.array([SYNCOPE_CASE[column] == "present" for column in document["columns"]])
    subthreshold_document["data"]["cf"]["X"] = (
        0.6 * original_row + 0.4 * np.array(document["data"]["cf"]["X"])
    ).tolist()
    explanation = tloc.explain(SYNCOPE_CASE, outside=[subthreshold_document])
    assert get_argument_label(explanation, *filter_evidence(explanation, "counterfactual", "alibi")) == "out"


def test_alibi_anchor_is_labelled_by_precision(tloc):
    explanation = tloc.explain(SYNCOPE_CASE, outside=[(ALIBI_FIXTURE_DIRECTORY / "anchor.json").read_text()])
    [anchor] = filter_evidence(explanation, "sufficiency", "alibi")
    assert anchor.findings.items() <= SYNCOPE_CASE.items()
    assert len(anchor.findings) == len(anchor.details["conditions"])
    # The fraction of cases in which a diagnosis ranks first cannot be far below its probability given the anchor.
    assert anchor.precision > tloc.predict(anchor.findings).probability("syncope") - 0.1
    assert get_argument_label(explanation, anchor) == ("in" if anchor.precision >= 0.9 else "out")


def test_cli_matches_library_for_external_explanation(tloc):
    fixture_path = ALIBI_FIXTURE_DIRECTORY / "counterfactual.json"
    expected = tloc.explain(SYNCOPE_CASE, outside=[fixture_path.read_text()]).text
    command = [
        Path(sys.executable).with_name("argxai"),
        "explain",
        "tloc",
        SYNCOPE_CASE_PATH,
        "--outside",
        fixture_path,
    ]
    assert subprocess.check_output(command, text=True).split() == expected.split()

"""Reasons are those that a clinician would give."""

from itertools import product

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression

import argxai
from argxai.authoring.sample_cases import collect_sample_cases
from argxai.schema.sex import is_sex_finding
from support.risks import simulate_cohort


@pytest.fixture(scope="module")
def dermatology():
    return argxai.load_pack("dermatology")


def list_cited_attributions(explanation):
    evidence_ids = [evidence_id for argument in explanation.graph.arguments for evidence_id in argument.evidence]
    attributions = {item.id: item for item in explanation.evidence if item.kind == "attribution"}
    return [attributions[evidence_id] for evidence_id in dict.fromkeys(evidence_ids) if evidence_id in attributions]


def test_nothing_speaks_against_a_diagnosis_for_a_remote_rival(dermatology):
    explanation = dermatology.explain("psoriasis")
    assert explanation.prediction.hypotheses[1].probability < 1e-4
    assert any(item.weight < -0.2 for item in explanation.evidence if item.kind == "attribution")
    assert all(item.weight > 0 for item in list_cited_attributions(explanation))
    assert "family history" not in explanation.text


def test_reason_against_names_a_live_rival_in_text_and_graph(dermatology):
    opposing_count = 0
    for case in collect_sample_cases(dermatology, [], 40).values():
        explanation = dermatology.explain(case, style="attribution")
        for item in (item for item in list_cited_attributions(explanation) if item.weight < 0):
            opposing_count += 1
            assert explanation.prediction.probability(item.favours) >= 0.01
            rival_name = dermatology.verbalizer.get_renderer("en").lexicon.phrases.hypotheses[item.favours].name
            argument = next(argument for argument in explanation.graph.arguments if item.id in argument.evidence)
            assert f"{rival_name} over" in argument.text
    assert opposing_count > 10


def test_positive_sign_precedes_a_stronger_absence(dermatology):
    explanation = dermatology.explain({"scaling": "2", "itching": "2", "koebner_phenomenon": "0", "spongiosis": "2"})
    reasons = [
        item
        for item in list_cited_attributions(explanation)
        if item.hypothesis == explanation.prediction.top and item.weight >= 0.2
    ]
    assert reasons[-1].finding == "koebner_phenomenon"
    assert reasons[-1].weight > min(item.weight for item in reasons[:-1])


@pytest.mark.parametrize("finding", ["palpitations", "onset_from_sleep"])
def test_absence_of_an_infrequent_sign_is_no_reason_for_or_against_epilepsy(tloc, finding):
    case = {"postictal_confusion": "present", "pallor": "present", finding: "absent"}
    explanation = tloc.explain(case, target="epilepsy")
    assert any(item.finding == finding for item in explanation.evidence if item.kind == "attribution")
    cited_findings = {item.finding for item in list_cited_attributions(explanation) if item.hypothesis == "epilepsy"}
    assert "postictal_confusion" in cited_findings
    assert finding not in cited_findings


@pytest.mark.parametrize("name", ["sex", "Gender", "is_female", "sex_M", "PatientSex", "Geschlecht", "male"])
def test_sex_is_recognized_by_name(name):
    assert is_sex_finding([name], [])


@pytest.mark.parametrize("name", ["sex_hormone_binding_globulin", "male_pattern_baldness", "Essex", "f", "malaise"])
def test_other_findings_are_not_taken_for_sex(name):
    assert not is_sex_finding([name], ["present", "absent"])


def test_sex_is_recognized_by_states():
    assert is_sex_finding(["v3"], ["Male", "Female"])


@pytest.fixture(scope="module")
def cohort_with_sex():
    features, _ = simulate_cohort()
    features["gender"] = np.arange(len(features)) % 2
    return features, 3 * features["gender"] + features["bilirubin"] + np.random.default_rng(0).normal(size=300)


def test_sex_is_no_reason_even_if_the_model_relies_on_it(cohort_with_sex):
    features, values = cohort_with_sex
    labels = np.where(values > 4, "death", "survival")
    pack = argxai.wrap(LogisticRegression().fit(features, labels), features, labels=labels, threshold=0.3)
    case = {"bilirubin": 6.0, "ascites": False, "albumin": 3.5, "gender": 1}
    explanation = pack.explain(case)
    [attribution] = (item for item in explanation.evidence if item.id == "e:attribution:death:gender")
    assert attribution.weight > 1
    assert not attribution.citable
    assert "gender" not in explanation.graph.model_dump_json().lower()
    styles = pack.verbalizer.repository.list_public_styles()
    for style, audience in product(styles, ("expert", "trainee", "patient")):
        assert "gender" not in pack.explain(case, style=style, audience=audience).text.lower()
    why = pack.why(case, "death")
    assert "gender" not in why.text.lower()
    assert "bilirubin" in {item.finding for item in why.evidence_for} - {"gender"}
    assert "gender" not in {item.finding for item in why.evidence_for}
    assert "gender" not in pack.sufficient(case).text.lower()


def test_sex_is_no_contribution_to_a_regressor(cohort_with_sex):
    features, values = cohort_with_sex
    pack = argxai.wrap(LinearRegression().fit(features, values), features, bands={"short": 0, "long": 5})
    text = pack.explain({"bilirubin": 6.0, "ascites": False, "albumin": 3.5, "gender": 1}).text
    assert "bilirubin" in text
    assert "gender" not in text

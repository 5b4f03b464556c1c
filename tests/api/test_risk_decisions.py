import pytest

from argxai.api.cds_hooks.cards import build_cards
from argxai.api.fhir.assessment import build_risk_assessment
from argxai.api.fhir.inputs import read_assessment_input
from support.fhir import build_questionnaire_response, has_no_empty_elements
from support.risks import BANDS, HIGH_RISK_CASE, LOW_RISK_CASE, wrap_risk_model


@pytest.fixture(scope="module")
def pack():
    return wrap_risk_model(bands=BANDS, horizon="30 days")


@pytest.mark.parametrize(
    ("case", "side", "indicator"), [(HIGH_RISK_CASE, "above", "warning"), (LOW_RISK_CASE, "below", "info")]
)
def test_card_states_the_risk_and_its_side(pack, case, side, indicator):
    [card] = build_cards(pack, pack.explain(case)).cards
    assert card.indicator == indicator
    assert card.summary.startswith("30-day risk of death is")
    assert f"{side} the 10% threshold" in card.summary


def test_risk_assessment_has_the_band_threshold_and_action(pack):
    explanation = pack.explain(HIGH_RISK_CASE)
    source = read_assessment_input(pack, build_questionnaire_response(questionnaire=None), {})
    assessment = build_risk_assessment(pack, explanation, source)
    survival, death = assessment["prediction"]
    assert has_no_empty_elements(assessment)
    assert assessment["mitigation"] == "Discuss with the transplant team"
    assert "qualitativeRisk" not in survival
    assert (death["qualitativeRisk"]["text"], death["rationale"]) == ("high", explanation.text)
    assert {"url": "urn:argxai:threshold", "valueDecimal": 0.1} in death["extension"]

"""The wording of findings that have no phrases, and of numbers."""

import pytest

from argxai.schema.phrases import Phrases
from argxai.schema.spec import PackSpec
from argxai.verbalization.lexicon import Lexicon
from argxai.verbalization.template_repository import load_builtin_locale


def build_view(name, value, lang="en", **finding_fields):
    finding = {"id": name, "states": ["0", "1"] if isinstance(value, str) else [], **finding_fields}
    spec = PackSpec(id="test", model={"kind": "tabular"}, hypotheses=[{"id": "a"}, {"id": "b"}], findings=[finding])
    return Lexicon(spec, Phrases(), load_builtin_locale(lang), lang).get_finding_view(name, value)


@pytest.mark.parametrize(
    ("name", "value", "lang", "expected_noun", "expected_clause"),
    [
        ("cough", "1", "en", "cough", "cough is present"),
        ("chest_pain", "0", "en", "the absence of chest pain", "chest pain is absent"),
        ("ascites", "1", "en", "ascites", "ascites is present"),
        ("cirrhosis", "1", "en", "cirrhosis", "cirrhosis is present"),
        ("night_sweats", "1", "en", "night sweats", "night sweats are present"),
        ("loss of reflexes", "1", "en", "loss of reflexes", "loss of reflexes is present"),
        ("has_diabetes", "1", "en", "“has diabetes”", "“has diabetes” is present"),
        ("Smoker?", "0", "en", "the absence of “Smoker?”", "“Smoker?” is absent"),
        ("sex", "0", "en", "sex (coded 0)", "sex is coded 0"),
        ("platelets", 150.0, "en", "platelets (150)", "platelets are 150"),
        ("Aszites", "0", "de", "das Fehlen von Aszites", "Aszites liegt nicht vor"),
        ("Kopfschmerzen", "1", "de", "„Kopfschmerzen“", "„Kopfschmerzen“ liegt vor"),
        ("Geschlecht", "1", "de", "Geschlecht (Code 1)", "Geschlecht ist mit 1 codiert"),
        ("platelets", 1.5, "de", "platelets (1,5)", "platelets ist 1,5"),
        ("cough", "1", "fr", "cough (1)", "cough is 1"),
    ],
)
def test_finding_is_worded_from_its_name(name, value, lang, expected_noun, expected_clause):
    view = build_view(name, value, lang)
    assert (view.noun, view.clause) == (expected_noun, expected_clause)


def test_plural_name_takes_plural_verb_unless_absent():
    assert [build_view("crackles", state).plural for state in "01"] == [False, True]


@pytest.mark.parametrize(
    ("value", "step", "expected"),
    [
        (6.1, 0.1, "6.1"),
        (0.1 + 0.2, None, "0.3"),
        (-0.0, None, "0"),
        (9.556494192e-06, None, "0.000009556"),
        (-3.2e-11, None, "-3.2 × 10⁻¹¹"),
        (0.3456789123, None, "0.3457"),
        (1234567.891, None, "1234568"),
        (250000.0, None, "250000"),
        (1000.0002, 0.0001, "1000.0002"),
        (123456789012.0, 1, "1.235 × 10¹¹"),
        (9.9999999e12, None, "1 × 10¹³"),
    ],
)
def test_number_is_readable_and_has_its_unit(value, step, expected):
    assert build_view("bilirubin", value, unit="mg/dl", step=step).noun == f"bilirubin ({expected} mg/dl)"

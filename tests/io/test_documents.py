import pytest

from argxai.io.documents import parse_document, validate_document
from argxai.schema.errors import CaseError
from argxai.schema.explanation import Explanation
from argxai.schema.phrases import Phrases
from argxai.studies.design import Design


@pytest.mark.parametrize(
    ("schema", "document", "expected_hint"),
    [
        (Design, {"cases": [{"exampel": "a"}]}, "Did you mean 'example'?"),
        (Design, {"cases": [{"example": "a"}], "factors": {"styles": "a"}}, "Did you mean 'style'?"),
        (Design, {"cases": [{"example": "a"}], "factors": {"seed": 1}}, "Choose from: audience, figure, lang,"),
        (Design, {"cases": [{"example": "a"}], "sed": 1}, "Did you mean 'seed'?"),
        (Phrases, {"findings": {"sweating": {"nam": "a"}}}, "Did you mean 'name'?"),
    ],
)
def test_unknown_key_hint_uses_same_nesting_level(schema, document, expected_hint):
    with pytest.raises(CaseError, match="no such key") as error_info:
        validate_document(document, schema)
    assert error_info.value.cure.startswith(expected_hint)


def test_misplaced_key_is_not_its_own_suggestion(tloc):
    explanation = tloc.explain("seizure").model_dump(mode="json")
    next(evidence_item for evidence_item in explanation["evidence"] if evidence_item["kind"] == "attribution")[
        "minimal"
    ] = True
    documents_by_key = {
        "clause": (Phrases, {"findings": {"sweating": {"clause": "a"}}}),
        "minimal": (Explanation, explanation),
    }
    for key, (schema, document) in documents_by_key.items():
        with pytest.raises(CaseError, match=f"{key}: there is no such key") as error_info:
            validate_document(document, schema)
        assert key not in error_info.value.cure


@pytest.mark.parametrize(
    ("text", "expected_hint"),
    [
        ("{example: seizure, report: Fell, bit his tongue}", 'report: "Fell, bit his tongue"'),
        ("title: { de: Übelkeit, Schwindel , en: x }", 'de: "Übelkeit, Schwindel"'),
        ("{age: 34,5}", 'age: "34, 5"'),
    ],
)
def test_unquoted_comma_in_flow_mapping_suggests_quotes(text, expected_hint):
    with pytest.raises(CaseError, match="in quotes") as error_info:
        parse_document(text.encode(), "a.yaml")
    assert expected_hint in error_info.value.cure


def test_empty_values_in_flow_mapping_are_accepted():
    expected = {"ü": "x", "eyes closed": None, "c": "", "d": None}
    assert parse_document("\ufeff{ü: x, eyes closed: , c: '', d : }".encode(), "a.yaml") == expected

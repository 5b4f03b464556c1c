import pytest

import argxai
from argxai.io.findings import FindingsReader
from argxai.schema.spec import PackSpec


@pytest.fixture(scope="module")
def reader():
    findings = [
        {"id": "pain", "states": ["None", "mild", "very bad"]},
        {"id": "grade", "states": [0, 1, 2, 3]},
        {"id": "smoker", "states": ["no", "yes"]},
        {"id": "shift", "states": ["-1", "1"]},
        {"id": "size", "states": ["<5", "5-12", "12+"]},
        {"id": "age", "states": ["young", "old"], "cuts": [50], "unit": "years", "limits": [0, 120]},
        {"id": "Rate"},
        {"id": "rate"},
    ]
    spec = {"id": "x", "model": {"kind": "none"}, "hypotheses": [{"id": "a"}, {"id": "b"}], "findings": findings}
    return FindingsReader(PackSpec.model_validate(spec))


@pytest.mark.parametrize("name", ["eyes_closed", "Eyes Closed", " EYES-CLOSED ", "eyes\u00a0closed", "EyesClosed"])
@pytest.mark.parametrize(
    ("values", "state"),
    [
        (["present", " Present", "YES", "true", True, 1, 1.0, "1", "1.0"], "present"),
        (["absent", "No", "FALSE", False, 0, 0.0, "0"], "absent"),
        ([None, "", " ", "Unknown", "?", float("nan")], None),
    ],
)
def test_name_and_value_spellings_are_equivalent(tloc, name, values, state):
    assert {tloc.read({name: value}).findings.get("eyes_closed") for value in values} == {state}


@pytest.mark.parametrize(
    ("raw_findings", "expected"),
    [
        ({"pain": "none"}, {"pain": "None"}),
        ({"pain": None}, {}),
        ({"pain": "Very_Bad"}, {"pain": "very bad"}),
        ({"grade": 2.0}, {"grade": "2"}),
        ({"smoker": 1}, {"smoker": "yes"}),
        ({"smoker": "absent"}, {"smoker": "no"}),
        ({"shift": -1}, {"shift": "-1"}),
        ({"size": "5 - 12"}, {"size": "5-12"}),
        ({"age": 50}, {"age": "old"}),
        ({"age": "49,5 years"}, {"age": "young"}),
        ({"age": "OLD"}, {"age": "old"}),
        ({"Rate": 1, "rate": 0}, {"Rate": "present", "rate": "absent"}),
    ],
)
def test_reader_normalizes_values(reader, raw_findings, expected):
    assert reader.read_case(raw_findings).findings == expected


@pytest.mark.parametrize(
    ("raw_findings", "message"),
    [
        ({"smokr": "yes"}, "Did you mean 'smoker'"),
        ({"pain": "mlid"}, "Did you mean 'mild'"),
        ({"grade": "yes"}, "has no state 'yes'"),
        ({"size": "512"}, "has no state"),
        ({"smoker": 2}, "has no state '2'"),
        ({"smoker": "yes", "Smoker": "no"}, "given twice"),
        ({"smoker": "yes", "Smoker": None}, "given twice"),
        ({"age": 480}, "at most 120"),
        ({"age": "1,234"}, "decimals or thousands"),
        ({"age": True}, "must be a number"),
        ({"age": float("inf")}, "must be a number"),
        ({"RATE": 1}, "no finding 'RATE'"),
        ({"smoker": ["yes", "no"]}, "faulty report"),
        (["smoker"], "not a map"),
    ],
)
def test_reader_rejects_invalid_findings(reader, raw_findings, message):
    with pytest.raises(argxai.CaseError, match=message):
        reader.read_case(raw_findings)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("case.json", b'\xef\xbb\xbf{"findings": {"sweating": "yes", "pallor": false}}\r\n'),
        ("case.JSON", '{"sweating": 1, "pallor": 0, "sweating": 1}'.encode("utf-16")),
        ("case.yaml", b"# a remark\r\ntitle: Mine\r\nfindings:\r\n  Sweating: yes\r\n  pallor: no\r\n  nausea:\r\n"),
        ("case.txt", b'{"sweating": true, "pallor": "absent"}'),
    ],
)
def test_case_file_formats_and_encodings_are_equivalent(tloc, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert tloc.read(tmp_path / name).findings == {"sweating": "present", "pallor": "absent"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '{"sweating": "yes", "sweating": "no"}', "given twice"),
        ("a.yaml", "sweating: yes\nsweating: no", "given twice"),
        ("a.json", '{"findings": {"pallor": 1}, "sweating": 1}', "beside 'findings'"),
        ("a.json", '{"sweating": ', "not valid JSON"),
        ("a.json", "[" * 100_000, "not valid JSON"),
        ("a.yaml", "[" * 100_000, "not valid JSON or YAML"),
        ("a.yaml", "", "is empty"),
    ],
)
def test_invalid_case_file_is_rejected(tloc, tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(argxai.CaseError, match=message):
        tloc.read(tmp_path / name)

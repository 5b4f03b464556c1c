"""A header supplies the age to the `ecg` pack, and no name or id to any output."""

import logging
import random
import traceback

import pytest

import argxai
from argxai.schema.errors import CaseError, LimitError
from support import server
from support.ecg_files import (
    MILLIVOLTS,
    PATIENT_ID,
    PATIENT_NAME,
    create_uploads,
    encode_aecg,
    encode_dicom,
    encode_edf,
    encode_muse,
    encode_philips,
    encode_table,
    encode_wfdb,
    read_recording,
)

FILE_STEM = f"{PATIENT_NAME}_{PATIENT_ID}"
HEADINGS = "I,II,III,aVR,aVL,aVF,V1,V2,V3,V4,V5,V6".replace(",", " (mV),") + " (mV)"
TABLE = encode_table(f"Name,{PATIENT_NAME}\nId,{PATIENT_ID}\nSampling rate,250\n{HEADINGS}", MILLIVOLTS[:, :1000])
FILES = {
    "muse": {f"{FILE_STEM}.xml": encode_muse()},
    "philips": {f"{FILE_STEM}.xml": encode_philips(encoding="Base64")},
    "aecg": {f"{FILE_STEM}.xml": encode_aecg()},
    "dicom": {f"{FILE_STEM}.dcm": encode_dicom()},
    "edf": {f"{FILE_STEM}.edf": encode_edf()},
    "wfdb": encode_wfdb(record_line=f"{PATIENT_NAME} 12 250 2500 {PATIENT_ID} {PATIENT_NAME}"),
    "table": {f"{FILE_STEM}.csv": TABLE},
}


@pytest.fixture(scope="module")
def pack():
    return argxai.load_pack("ecg")


@pytest.fixture
def assert_anonymous(caplog, recwarn, capfd):
    caplog.set_level(logging.DEBUG)

    def check_texts(*texts):
        for text in (*texts, caplog.text, *capfd.readouterr(), *(str(warning.message) for warning in recwarn)):
            assert PATIENT_NAME not in text
            assert PATIENT_ID not in text

    return check_texts


@pytest.mark.parametrize("format_name", FILES)
def test_explanation_has_no_name_or_id(format_name, pack, assert_anonymous):
    case = pack.read_uploads(create_uploads(FILES[format_name]))
    assert_anonymous(pack.explain(case).model_dump_json(), repr(case))


def test_service_explains_every_format_and_logs_no_name_or_id(assert_anonymous):
    def post_files(files, **fields):
        parts = [("file", (upload.name, upload.stream)) for upload in create_uploads(files)]
        return running.client.post("/v1/packs/ecg/explain", files=parts, data=fields)

    with server.run_server(ARGXAI_LOG_LEVEL="debug") as running:
        responses = [post_files(files) for files in FILES.values()]
        responses += [post_files(FILES["dicom"], include="figure"), post_files({f"{FILE_STEM}.xml": PATIENT_NAME})]
        assert [response.status_code for response in responses] == [200] * (len(FILES) + 1) + [422]
        assert_anonymous(running.log, *(response.text for response in responses))


@pytest.mark.parametrize("format_name", FILES)
def test_corrupt_file_raises_only_anonymous_case_errors(format_name, assert_anonymous):
    rng, messages = random.Random(0), []
    (file_name, content), *other_files = FILES[format_name].items()
    content = content.encode() if isinstance(content, str) else content
    for _ in range(25):
        offset = rng.randrange(min(len(content), rng.choice([300, 4000])))
        planted_text = rng.choice([PATIENT_NAME, PATIENT_ID]).encode()
        corrupt_content = content[:offset] + planted_text + content[offset + len(planted_text) :]
        try:
            read_recording({file_name: corrupt_content, **dict(other_files)})
        except (CaseError, LimitError) as error:
            messages.append("".join(traceback.format_exception(error)))
    assert messages
    assert PATIENT_NAME not in "".join(messages)
    assert_anonymous()


def test_pydicom_does_not_report_invalid_values(assert_anonymous):
    content = encode_dicom(SpecificCharacterSet="ISO_IR 100", PatientBirthDate="19500101")
    content = content.replace(b"ISO_IR 100", PATIENT_ID.encode().ljust(10)).replace(b"19500101", PATIENT_ID.encode())
    assert read_recording({"a.dcm": content}).findings == {}
    assert_anonymous()


@pytest.mark.parametrize(
    ("header_age", "findings", "expected_findings"),
    [
        (6, {}, {"age": 6}),
        (300, {}, {}),
        (56, {"age": 60}, {"age": 60}),
        (56, {"age": 6}, {"age": 6}),
        (0, {"age": 60}, {"age": 60}),
        (17, {"age": 18}, {"age": 18}),
        (6, {"age": {"source": "chart", "value": 60}}, {"age": 60}),
    ],
)
def test_header_age_applies_unless_caller_gives_one(header_age, findings, expected_findings, pack):
    assert pack.read_uploads(create_uploads(encode_wfdb(f"#Age: {header_age}")), findings).findings == expected_findings


def test_adult_age_for_header_of_child_is_refused(pack):
    with pytest.raises(CaseError, match="age of 6 years, but `age` is 60"):
        pack.read_uploads(create_uploads(encode_wfdb("#Age: 6")), {"age": 60})

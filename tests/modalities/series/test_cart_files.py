import zlib
from datetime import date
from xml.etree import ElementTree

import numpy as np
import pytest
import sierraecg
from pydicom import dcmread, uid

import argxai
from argxai.modalities.series.formats.sex import find_sex_in_comments
from argxai.modalities.series.leads import STANDARD_LEADS
from argxai.schema.errors import CaseError, LimitError
from support.ecg_files import (
    DIGITAL,
    EIGHT_LEADS,
    MILLIVOLTS,
    RATE,
    encode_aecg,
    encode_dicom,
    encode_edf,
    encode_muse,
    encode_philips,
    read_recording,
)

MUSE, PHILIPS, AECG, EDF = encode_muse(), encode_philips(), encode_aecg(), encode_edf()


def set_channel_values(**values):
    return lambda dataset: dataset.WaveformSequence[1].ChannelDefinitionSequence[7].update(values)


def declare_padding_value(dataset):
    dataset.WaveformSequence[1].add_new("WaveformPaddingValue", "OW", (1000).to_bytes(2, "little"))


def add_large_element(dataset):
    dataset.add_new("EncapsulatedDocument", "OB", bytes(17 * 2**20))


VALID_FILES = {
    "muse.xml": lambda: MUSE.encode("latin-1"),
    "muse saved as UTF-8 with a BOM.XML": lambda: "\ufeff\n" + MUSE,
    "muse with decimal commas.xml": lambda: MUSE.replace(">5.00<", ">5,00<"),
    "philips 1.04.xml": lambda: ('<?xml version="1.0" encoding="utf-16"?>' + PHILIPS).encode("utf-16"),
    "philips with a stale declaration.xml": lambda: '<?xml version="1.0" encoding="utf-16"?>' + PHILIPS,
    "philips 1.03.xml": lambda: encode_philips("1.03"),
    "philips 1.03 uncompressed.xml": lambda: encode_philips("1.03", "Base64"),
    "philips plain.xml": lambda: encode_philips(encoding="Plain"),
    "aecg.xml": lambda: AECG,
    "aecg of eight leads in two sets.xml": lambda: encode_aecg((EIGHT_LEADS[2:], EIGHT_LEADS[:2])),
    "explicit.dcm": encode_dicom,
    "1.2.840.4711": lambda: encode_dicom(syntax=uid.ImplicitVRLittleEndian),
    "big-endian.dcm": lambda: encode_dicom(syntax=uid.ExplicitVRBigEndian),
    "deflated.dcm": lambda: encode_dicom(syntax=uid.DeflatedExplicitVRLittleEndian),
    "eight reversed leads with MDC codes.dcm": lambda: encode_dicom(EIGHT_LEADS[::-1], code_prefix="2:"),
    "plus.edf": lambda: EDF,
    "unknown record count.edf": lambda: EDF[:236] + b"-1      " + EDF[244:] + b"\0",
    "micro sign.edf": lambda: EDF.replace(b"uV      ", b"\xb5V      "),
    "contiguous.edf": lambda: EDF.replace(b"EDF+C", b"EDF+D"),
    "eight leads.bdf": lambda: encode_edf(EIGHT_LEADS, is_bdf=True),
}
INVALID_FILES = {
    "exactly 1 rhythm strip, got 0": (".xml", lambda: MUSE.replace("Rhythm", "Median")),
    "exactly 1 rhythm strip, got 2": (".xml", lambda: MUSE.replace("Median", "Rhythm")),
    "LeadDataCRC32": (".xml", lambda: MUSE.replace(str(zlib.crc32(DIGITAL["V2"].astype("<i2").tobytes())), "7")),
    "2500 samples, but declares 5000": (".xml", lambda: MUSE.replace(">2500<", ">5000<")),
    "marks lead I, II, V1": (".xml", lambda: MUSE.replace("FALSE", "TRUE")),
    "no numeric LeadAmplitudeUnitsPerBit": (".xml", lambda: MUSE.replace(">5.00<", "><")),
    "not well-formed XML": (".xml", lambda: MUSE[:-100]),
    "root element is none of": (".xml", lambda: "<html/>"),
    "declares XML entities": (".xml", lambda: '<!DOCTYPE a [<!ENTITY b "c">]><RestingECG>&b;</RestingECG>'),
    "or attribute defaults": (".xml", lambda: '<!DOCTYPE a [<!ATTLIST a b CDATA "c">]><a/>'),
    "more than 100 levels": (".xml", lambda: "<a>" * 101),
    "200000 XML elements": (".xml", lambda: "<a>" + "<b/>" * 200_000),
    "larger than 16 MB": (".xml", lambda: bytes(16 * 2**20 + 1)),
    "version other than": (".xml", lambda: PHILIPS.replace(">1.04<", ">2.00<")),
    "not valid Philips XML": (".xml", lambda: PHILIPS.replace('"10400"', '"5000"')),
    "the limit is 60 s": (".xml", lambda: PHILIPS.replace('"10400"', '"9000000"')),
    "compressed values": (".xml", lambda: PHILIPS.replace(">250<", ">32000<")),
    "has leads that were not recorded": (
        ".xml",
        lambda: encode_aecg((STANDARD_LEADS[:6], STANDARD_LEADS[6:])).replace('head value="0"', 'head value="5"', 2),
    ),
    "not valid HL7 aECG": (".xml", lambda: AECG.replace("<digits> ", "<digits> x ")),
    "no DICOM waveform": (".dcm", lambda: encode_dicom(edit=lambda dataset: dataset.pop("WaveformSequence"))),
    "no rhythm strip": (".dcm", lambda: encode_dicom(edit=lambda dataset: dataset.WaveformSequence.pop())),
    "marks lead V2": (".dcm", lambda: encode_dicom(edit=set_channel_values(ChannelStatus="DISCONNECTED"))),
    "start up to 2.5 s apart": (".dcm", lambda: encode_dicom(edit=set_channel_values(ChannelTimeSkew="2.5"))),
    "no numeric ChannelSensitivity": (".dcm", lambda: encode_dicom(edit=set_channel_values(ChannelSensitivity=None))),
    "lead I is missing": (".dcm", lambda: encode_dicom(edit=declare_padding_value)),
    "not valid DICOM": (".dcm", lambda: encode_dicom()[:-1000]),
    "inflates to more": (
        ".dcm",
        lambda: encode_dicom(syntax=uid.DeflatedExplicitVRLittleEndian, edit=add_large_element),
    ),
    "9 data records, but declares 10": (".edf", lambda: EDF[:-100]),
    "gaps between": (".edf", lambda: EDF.replace(b"EDF+C", b"EDF+D").replace(b"+5\x14\x14", b"+6\x14\x14")),
    "range is empty": (".edf", lambda: EDF.replace(b"15000   ", b"-5000   ")),
    "not valid EDF": (".edf", lambda: b"text"),
}
AGES = {
    "muse years.xml": (lambda: encode_muse("<PatientAge>56</PatientAge><AgeUnits>YEARS</AgeUnits>"), 56),
    "muse months.xml": (lambda: encode_muse("<PatientAge>30</PatientAge><AgeUnits>MONTHS</AgeUnits>"), 2.5),
    "muse birthday tomorrow.xml": (lambda: encode_muse("<DateofBirth>03-16-2002</DateofBirth>"), 17),
    "muse placeholder.xml": (lambda: encode_muse("<DateofBirth>01-01-1900</DateofBirth>"), None),
    "muse zero.xml": (lambda: encode_muse("<PatientAge>0</PatientAge><DateofBirth>01-01-1960</DateofBirth>"), 60),
    "philips default.xml": (lambda: PHILIPS, None),
    "philips weeks.xml": (lambda: encode_philips(encoding="Plain", age="<weeks>26</weeks>"), 0.498),
    "philips birth.xml": (lambda: encode_philips(encoding="Plain", age="<dateofbirth>1950-01-01</dateofbirth>"), 70),
    "aecg birth year.xml": (lambda: encode_aecg(birth_date="2014"), 6),
    "aecg months.xml": (lambda: encode_aecg(observation='<code code="21612-7"/><value value="18" unit="mo"/>'), 1.5),
    "months.dcm": (lambda: encode_dicom(PatientAge="018M"), 1.5),
    "days.dcm": (lambda: encode_dicom(PatientAge="073D"), 0.2),
    "the lower of two.dcm": (lambda: encode_dicom(PatientAge="050Y", PatientBirthDate="20100101"), 10),
    "birth after recording.dcm": (lambda: encode_dicom(PatientBirthDate="20300101"), None),
    "birth.edf": (lambda: encode_edf(birth_date=date(1980, 3, 15)), 40),
    "anonymized date.edf": (lambda: encode_edf(birth_date=date(1980, 3, 15), recording_date=None), None),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("file_name", VALID_FILES)
def test_cart_file_gives_rhythm_strip_in_millivolts(file_name):
    recording = read_recording({file_name: VALID_FILES[file_name]()})
    assert (recording.samples.shape, recording.native.rate) == ((12, 1000), RATE)
    np.testing.assert_allclose(recording.native.samples, MILLIVOLTS, atol=1e-5)


@pytest.mark.parametrize("message", INVALID_FILES)
def test_invalid_cart_file_is_refused_with_cause(message):
    suffix, create_content = INVALID_FILES[message]
    with pytest.raises((CaseError, LimitError), match=message):
        read_recording({f"a{suffix}": create_content()})


@pytest.mark.parametrize("file_name", AGES)
def test_cart_file_gives_age(file_name):
    create_content, expected_age = AGES[file_name]
    assert read_recording({file_name: create_content()}).findings.get("age") == expected_age


SEXES = {
    "muse.xml": (lambda: encode_muse("<Gender>FEMALE</Gender>"), "female"),
    "muse unknown.xml": (lambda: encode_muse("<Gender>UNKNOWN</Gender>"), None),
    "dicom.dcm": (lambda: encode_dicom(PatientSex="F"), "female"),
    "anonymous.edf": (encode_edf, None),
    "woman.edf": (lambda: encode_edf().replace(b" X ", b" F ", 1), "female"),
}


@pytest.mark.parametrize("file_name", SEXES)
def test_cart_file_gives_sex(file_name):
    create_content, expected_sex = SEXES[file_name]
    assert read_recording({file_name: create_content()}).findings.get("sex") == expected_sex


@pytest.mark.parametrize("file_name", ["philips-1.04.xml", "example-aecg.xml"])
def test_header_sex_becomes_a_finding_unless_the_caller_gives_it(file_name, data_dir):
    pack, path = argxai.load_pack("ecg"), data_dir / "ecg-formats" / file_name
    assert pack.read(path).findings["sex"] == "male"
    assert pack.read(path, {"sex": "female"}).findings["sex"] == "female"


@pytest.mark.parametrize(
    ("comment", "expected_sex"),
    [
        ("#Sex: Female", "female"),
        ("<age>: 56 <sex>: M", "male"),
        ("# 69 F 1085", "female"),
        ("Sex: M/F", None),
        ("Sex: 1", None),
        ("Middlesex: F", None),
    ],
)
def test_comment_gives_sex(comment, expected_sex):
    assert find_sex_in_comments([comment]) == expected_sex


def test_philips_samples_equal_those_of_sierraecg(tmp_path, data_dir):
    (tmp_path / "a.xml").write_text(encode_philips("1.03"))
    for path, sample_count in ((tmp_path / "a.xml", 2500), (data_dir / "ecg-formats/philips-1.04.xml", 5300)):
        expected = [lead.samples[:sample_count] * 0.005 for lead in sierraecg.read_file(str(path)).leads]
        np.testing.assert_allclose(read_recording({path.name: path.read_bytes()}).native.samples, expected, atol=1e-5)


@pytest.mark.parametrize("file_name", ["example.dcm", "example-aecg.xml"])
def test_demonstration_recording_equals_that_of_pydicom(file_name, data_dir):
    expected = dcmread(data_dir / "ecg-formats/example.dcm").waveform_array(0).T / 1000
    recording = read_recording({file_name: (data_dir / "ecg-formats" / file_name).read_bytes()})
    np.testing.assert_allclose(recording.native.samples, expected, atol=1e-5)


def test_muse_complexes_occur_at_times_that_cart_reports(data_dir):
    path = data_dir / "ecg-formats/muse-1.xml"
    native = read_recording({path.name: path.read_bytes()}).native
    speeds = np.abs(np.diff(native.samples)).sum(axis=0)
    indices = [int(int(time.text) * native.rate / 1000) for time in ElementTree.parse(path).findall(".//QRS/Time")]
    assert len(indices) == 8
    assert min(speeds[index - 25 : index + 25].max() for index in indices) > 0.7 * speeds.max()

"""WFDB records, tables and arrays as people write them."""

import io

import numpy as np
import pandas as pd
import pytest

from argxai.modalities.series.formats.age import find_age_in_comments
from argxai.modalities.series.leads import STANDARD_LEADS
from argxai.modalities.series.reader import read_recordings
from argxai.schema.case import SignalHints
from argxai.schema.errors import CaseError, LimitError
from support.ecg_files import (
    DIGITAL,
    EIGHT_LEADS,
    MILLIVOLTS,
    PATIENT_NAME,
    RATE,
    SPEC,
    create_uploads,
    encode_table,
    encode_wfdb,
    read_recording,
)

HINTS = {"rate": RATE, "unit": "mV"}
ROW_NUMBERS = np.arange(MILLIVOLTS.shape[1])
HEADINGS = ",".join(STANDARD_LEADS)
REVERSED_LEADS, REVERSED_COLUMNS = STANDARD_LEADS[::-1], MILLIVOLTS[::-1]
EIGHT_COLUMNS = MILLIVOLTS[[STANDARD_LEADS.index(lead) for lead in EIGHT_LEADS]]
SIGNAL_FILE_NAME = f"{PATIENT_NAME}.dat"
WFDB_FILES = encode_wfdb()


def encode_npy(values):
    np.save(stream := io.BytesIO(), values)
    return {"a.npy": stream.getvalue()}


def encode_reversed_table(template, heading_separator, separator=",", prefix="", suffix="", columns=REVERSED_COLUMNS):
    headings = heading_separator.join(template.format(lead) for lead in REVERSED_LEADS)
    return {"a.txt": encode_table(prefix + headings + suffix, columns, separator)}


def pad_columns(before, after, **options):
    return np.pad(MILLIVOLTS, ((0, 0), (before, after)), **options)


VALID_FILES = {
    "wfdb of length 0": lambda: encode_wfdb(record_line=f"r 12 {RATE} 0"),
    "wfdb named .mat": lambda: encode_wfdb(record_line=f"r.mat 12 {RATE} 2500"),
    "wfdb with five samples per frame": lambda: encode_wfdb(record_line="r 12 50 500", samples_per_frame=5),
    "wfdb with an odd date": lambda: encode_wfdb(record_line=f"r 12 {RATE} 2500 05-Feb-2020 11:39:16"),
    "wfdb with annotations": lambda: WFDB_FILES | {f"{PATIENT_NAME}.atr": b"\0\0"},
    "wfdb of eight leads": lambda: encode_wfdb(leads=EIGHT_LEADS),
    "surplus last heading": lambda: encode_reversed_table("{}", ",", suffix=",comment"),
    "surplus first heading": lambda: encode_reversed_table("{}", ",", prefix="time (ms),"),
    "no heading above row numbers": lambda: encode_reversed_table("{}", ",", columns=[ROW_NUMBERS, *REVERSED_COLUMNS]),
    "no heading above notes": lambda: encode_reversed_table("{}", ",", columns=[*REVERSED_COLUMNS, ["ok"] * 2500]),
    "savetxt": lambda: encode_reversed_table("{}_mV", " ", " ", "# "),
    "savetxt with spaced units": lambda: encode_reversed_table("Lead {} (mV)", " ", " ", "# "),
    "spaced headings above commas": lambda: encode_reversed_table("{}", " ", ",", "# "),
    "comma headings above spaces": lambda: encode_reversed_table("{}", ", ", " ", "# Leads: "),
    "metadata below headings": lambda: encode_reversed_table("{}", ",", suffix="\nFilter" + ",on" * 11),
    "metadata above headings": lambda: encode_reversed_table("{}", ",", prefix="Id,12345\n2020,3,15\n12345\n"),
    "dashes in a row of units": lambda: {
        "a.csv": encode_table(f"time,{HEADINGS}\nms" + ",-" * 12, [ROW_NUMBERS * 4, *MILLIVOLTS])
    },
    "pandas index and numbers": lambda: {"a.csv": pd.DataFrame(MILLIVOLTS.T).to_csv()},
    "eight named leads": lambda: {"a.csv": encode_table(",".join(EIGHT_LEADS), EIGHT_COLUMNS)},
    "eight unnamed leads": lambda: {"a.csv": encode_table("", EIGHT_COLUMNS)},
    "eight leads in npy": lambda: encode_npy(EIGHT_COLUMNS),
    "leads II and III": lambda: {
        "a.csv": encode_table(",".join(["DII", "DIII", *EIGHT_LEADS[2:]]), [*MILLIVOLTS[1:3], *MILLIVOLTS[6:]])
    },
    "Cabrera's -aVR": lambda: {
        "a.csv": encode_table(HEADINGS.replace("aVR", "-aVR"), [*MILLIVOLTS[:3], -MILLIVOLTS[3], *MILLIVOLTS[4:]])
    },
    "zeros at both ends": lambda: encode_npy(pad_columns(400, 400)),
    "half of it zeros": lambda: encode_npy(pad_columns(0, 2600)),
    "NaN at the end": lambda: encode_npy(pad_columns(0, 400, constant_values=np.nan)),
}
INVALID_FILES = {
    "checksum in 12 of 12": lambda: WFDB_FILES | {SIGNAL_FILE_NAME: WFDB_FILES[SIGNAL_FILE_NAME][::-1]},
    "checksum in 1 of 12": lambda: WFDB_FILES | {SIGNAL_FILE_NAME: b"\x10\x01" + WFDB_FILES[SIGNAL_FILE_NAME][2:]},
    "exactly 1 record": lambda: WFDB_FILES | {f"{PATIENT_NAME}.csv": encode_table(HEADINGS)},
    "files of exactly 1 record": lambda: WFDB_FILES | {"other.dat": WFDB_FILES[SIGNAL_FILE_NAME]},
    "12 headings, of which 12 are leads, but 13 columns": lambda: {
        "a.csv": encode_table(HEADINGS, [DIGITAL["I"], *MILLIVOLTS])
    },
    "8 unnamed leads that include I, II and III": lambda: encode_npy(MILLIVOLTS[:8]),
    "lacks lead II, III, aVR": lambda: {"a.csv": encode_table("I," + HEADINGS[-17:], MILLIVOLTS[[0, *range(6, 12)]])},
    "different sampling rates": lambda: {
        "a.csv": encode_table(f"fs=500\nt (ms),{HEADINGS}", [ROW_NUMBERS * 4, *MILLIVOLTS])
    },
    "specifies 500 Hz": lambda: {"a.csv": encode_table(f"Sample Rate,500 Hz\n{HEADINGS}")},
    "the limit is 60 s": lambda: {"a.csv": encode_table(HEADINGS) + ("0.1," * 11 + "0.1\n") * 40_000 + "invalid"},
}
TIME_COLUMNS = {
    "timestamp (ms)": 1.6e12 + ROW_NUMBERS * 4,
    "Time": ROW_NUMBERS / RATE,
    "elapsed_us": ROW_NUMBERS * 4000,
    "Zeit [s]": np.floor(ROW_NUMBERS / RATE),
    "x (msec)": ROW_NUMBERS * 4,
    "seconds": ROW_NUMBERS / RATE,
    "datetime": [f"2020-03-15T09:10:{index / RATE:06.3f}" for index in ROW_NUMBERS],
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("variant", VALID_FILES)
def test_variant_gives_same_signal(variant):
    np.testing.assert_allclose(read_recording(VALID_FILES[variant](), **HINTS).native.samples, MILLIVOLTS, atol=1e-5)


@pytest.mark.parametrize("message", INVALID_FILES)
def test_ambiguous_or_corrupt_files_are_refused_with_cause(message):
    with pytest.raises((CaseError, LimitError), match=message):
        read_recording(INVALID_FILES[message](), **HINTS)


def test_two_files_of_one_name_are_refused():
    uploads = [*create_uploads(encode_npy(MILLIVOLTS)), *create_uploads(encode_npy(-MILLIVOLTS))]
    with pytest.raises(CaseError, match="exactly 1 record"):
        read_recordings(uploads, SignalHints(**HINTS), SPEC)


@pytest.mark.parametrize("heading", TIME_COLUMNS)
def test_time_column_gives_rate_and_contradicts_another(heading):
    files = {"a.csv": encode_table(f"{heading},{HEADINGS}", [TIME_COLUMNS[heading], *MILLIVOLTS])}
    assert read_recording(files, unit="mV").native.rate == RATE
    with pytest.raises(CaseError, match="specifies 250 Hz, but `rate` is 300"):
        read_recording(files, rate=300, unit="mV")


def test_time_column_of_row_numbers_gives_no_rate():
    files = {"a.csv": encode_table(f"time,{HEADINGS}", [ROW_NUMBERS, *MILLIVOLTS])}
    assert read_recording(files, **HINTS).native.rate == RATE


def test_constant_stretch_inside_recording_is_retained():
    values = np.where((ROW_NUMBERS > 800) & (ROW_NUMBERS < 1700), 0, MILLIVOLTS)
    np.testing.assert_allclose(read_recording(encode_npy(values), **HINTS).native.samples, values, atol=1e-5)


@pytest.mark.parametrize(
    ("comment", "expected_age"),
    [
        ("#Age: 6", 6),
        ("# <age>: 65 <sex>: F", 65),
        ("# age=6 months", 0.5),
        ("Age (months),18", 1.5),
        ("# Age: 56 M", 56),
        ("# 69 M 1085 1629 x1", 69),
        ("Alter;6 Wochen", 0.115),
        ("#Age: 0", 0),
        ("#Age: 300", None),
        ("#Age: NaN", None),
        ("#Age: -1", None),
        ("# Voltage: 5", None),
        ("# page 2", None),
    ],
)
def test_comment_gives_age(comment, expected_age):
    assert find_age_in_comments([comment]) == expected_age


def test_wfdb_header_and_table_give_age():
    record_line = f"r 12 {RATE} 2500 09:10:00 15/03/2020"
    for files in (
        encode_wfdb("#Age: 6"),
        encode_wfdb("# DOB: 2014-01-31", record_line),
        {"a.csv": encode_table(f"Age,6\n{HEADINGS}")},
        {"a.csv": encode_table(f"age,{HEADINGS}", [np.full(2500, 6), *MILLIVOLTS])},
    ):
        assert read_recording(files, **HINTS).findings == {"age": 6}

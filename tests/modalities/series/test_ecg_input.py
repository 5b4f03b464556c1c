import io

import numpy as np
import pytest

from argxai.modalities.series.beats import find_beats
from argxai.modalities.series.leads import STANDARD_LEADS
from argxai.modalities.series.reader import list_input_files, read_recordings
from argxai.schema.case import SignalHints, Upload
from argxai.schema.errors import CaseError, LimitError
from argxai.schema.spec import PackSpec
from argxai.training.series.simulator import simulate_ecg, write_wfdb

SPEC = PackSpec.model_validate(
    {
        "id": "t",
        "mode": "multilabel",
        "model": {"kind": "series", "leads": STANDARD_LEADS, "rate": 100},
        "hypotheses": [{"id": "A"}],
    }
)
ECG = simulate_ecg().round(3)
DIGITAL_SAMPLES = (ECG.T * 1000).round().astype("<i2").tobytes()


def read_samples(files, **hints):
    uploads = [
        Upload(name, io.BytesIO(data.encode() if isinstance(data, str) else data)) for name, data in files.items()
    ]
    return read_recordings(uploads, SignalHints(**hints), SPEC)[0].samples


def format_table(values=ECG, column_names=STANDARD_LEADS, separator=",", decimal_places=3):
    rows = (separator.join(f"{value:.{decimal_places}f}" for value in row) for row in values.T)
    return "\n".join([*([separator.join(column_names)] if column_names else []), *rows]) + "\n"


def format_header(gain="1000/mV", record="r 12 100 1000", leads=STANDARD_LEADS, file="r.dat"):
    return "\n".join([record, *(f"{file} 16 {gain} 16 0 0 0 0 {lead}" for lead in leads)]) + "\n"


def encode_npy(values):
    np.save(stream := io.BytesIO(), values)
    return stream.getvalue()


def replace_samples(lead_index, value, sample_slice=slice(None)):
    values = ECG.copy()
    values[lead_index, sample_slice] = value
    return values


RATE_AND_UNIT_HINTS = {"rate": 100, "unit": "mV"}
ECG_WITH_TIME_COLUMN = np.vstack([np.arange(1000) * 10, ECG * 1000])
EQUIVALENT_INPUTS = {
    "wfdb": ({"r.hea": format_header(), "r.dat": DIGITAL_SAMPLES}, {}),
    "wfdb in µV": ({"r.hea": format_header("1/µV"), "r.dat": DIGITAL_SAMPLES}, {}),
    "wfdb in Latin-1": ({"r.hea": format_header("1/µV").encode("latin-1"), "r.dat": DIGITAL_SAMPLES}, {}),
    "wfdb from Notepad": (
        {"R.HEA": "\ufeff# Müller\r\n" + format_header().replace("\n", "\r\n"), "r.dat": DIGITAL_SAMPLES},
        {},
    ),
    "wfdb without rate or unit": (
        {"r.hea": format_header("1000", "r 12"), "r.dat": DIGITAL_SAMPLES},
        RATE_AND_UNIT_HINTS,
    ),
    "csv": ({"a.csv": format_table()}, RATE_AND_UNIT_HINTS),
    "reversed, lower case": (
        {"a.csv": format_table(ECG[::-1], [lead.lower() for lead in STANDARD_LEADS[::-1]])},
        RATE_AND_UNIT_HINTS,
    ),
    "German Excel": (
        {"a.csv": "\ufeffEKG\r\n\r\n" + format_table(separator=";").replace(".", ",")},
        RATE_AND_UNIT_HINTS,
    ),
    "units in headings": (
        {
            "a.csv": format_table(
                ECG_WITH_TIME_COLUMN, ["Time (ms)", *(f"Lead {x} [µV]" for x in STANDARD_LEADS)], decimal_places=0
            )
        },
        {},
    ),
    "a row of units": (
        {
            "a.tsv": format_table(ECG_WITH_TIME_COLUMN, ["t", *STANDARD_LEADS], "\t").replace(
                "\n", "\nms" + "\tuV" * 12 + "\n", 1
            )
        },
        {},
    ),
    "a column of notes": ({"a.csv": format_table().replace("\n", ",note\n")}, RATE_AND_UNIT_HINTS),
    "pandas' numbered columns": ({"a.csv": format_table(column_names=list(map(str, range(12))))}, RATE_AND_UNIT_HINTS),
    "numpy text": ({"a.txt": format_table(column_names=None, separator=" ")}, RATE_AND_UNIT_HINTS),
    "npy by lead": ({"a.npy": encode_npy(ECG)}, RATE_AND_UNIT_HINTS),
    "npy by sample": ({"a.npy": encode_npy((ECG.T * 1000).round().astype(np.int16))}, {"rate": 100, "unit": "uV"}),
}
INVALID_INPUTS = {
    "does not state its sampling rate": ({"a.csv": format_table()}, {"unit": "mV"}),
    "recording does not state its unit": ({"a.npy": encode_npy(ECG)}, {"rate": 100}),
    "does not state its unit": ({"r.hea": format_header("1000"), "r.dat": DIGITAL_SAMPLES}, {}),
    "recording does not state its sampling rate": (
        {"r.hea": format_header(record="r 12"), "r.dat": DIGITAL_SAMPLES},
        {},
    ),
    "specifies 100 Hz, but": ({"r.hea": format_header(), "r.dat": DIGITAL_SAMPLES}, {"rate": 500}),
    "specifies mV, but": ({"r.hea": format_header(), "r.dat": DIGITAL_SAMPLES}, {"unit": "uV"}),
    "must be a voltage unit": ({"r.hea": format_header("1000/mmHg"), "r.dat": DIGITAL_SAMPLES}, {}),
    "has no ADC gain": ({"r.hea": format_header("0/mV"), "r.dat": DIGITAL_SAMPLES}, {}),
    "needs its signal file": ({"r.hea": format_header()}, {}),
    "truncated": ({"r.hea": format_header(), "r.dat": DIGITAL_SAMPLES[:9000]}, {}),
    "is not a WFDB header": ({"r.hea": format_header("high/mV"), "r.dat": DIGITAL_SAMPLES}, {}),
    "signal file in another directory": ({"r.hea": format_header(file="../r.dat"), "r.dat": DIGITAL_SAMPLES}, {}),
    "not a single-segment WFDB header": ({"r.hea": "r/2 12 100 1000\na 500\nb 500\n"}, {}),
    "the limit is 60 s": ({"r.hea": format_header(record="r 12 100 900000000")}, {}),
    "at least 2.5 s": ({"a.npy": encode_npy(ECG[:, :200])}, RATE_AND_UNIT_HINTS),
    "lacks lead V6": ({"a.csv": format_table(ECG[:11], STANDARD_LEADS[:11])}, RATE_AND_UNIT_HINTS),
    "lead V1 twice": ({"a.csv": format_table(np.vstack([ECG, ECG[:1]]), [*STANDARD_LEADS, "v1"])}, RATE_AND_UNIT_HINTS),
    "flat in V2": ({"a.npy": encode_npy(replace_samples(7, 0.3))}, RATE_AND_UNIT_HINTS),
    "flat in V3": ({"a.npy": encode_npy(replace_samples(8, 0, slice(400, None)))}, RATE_AND_UNIT_HINTS),
    "lead II is missing 3 of": ({"a.csv": format_table(replace_samples(1, np.nan, slice(0, 3)))}, RATE_AND_UNIT_HINTS),
    "limb leads contradict": ({"a.npy": encode_npy(ECG[[0, 1, 2, 3, 5, 4, *range(6, 12)]])}, RATE_AND_UNIT_HINTS),
    "peak-to-peak amplitude must be": ({"a.npy": encode_npy(ECG * 1000)}, RATE_AND_UNIT_HINTS),
    "line 1002: expected a number in column 1": ({"a.csv": format_table() + ",".join("x" * 12)}, RATE_AND_UNIT_HINTS),
    "not evenly spaced": (
        {"a.csv": format_table(np.delete(ECG_WITH_TIME_COLUMN, slice(50, 60), 1), ["time_ms", *STANDARD_LEADS])},
        {"unit": "uV"},
    ),
    "not a readable npy": ({"a.npy": encode_npy(ECG)[:500]}, RATE_AND_UNIT_HINTS),
    "without its WFDB header": ({"r.dat": DIGITAL_SAMPLES}, {}),
    "is empty": ({"a.csv": ""}, RATE_AND_UNIT_HINTS),
}


@pytest.mark.parametrize("format_name", EQUIVALENT_INPUTS)
def test_read_recordings_returns_same_signal_for_every_format(format_name):
    files, hints = EQUIVALENT_INPUTS[format_name]
    np.testing.assert_allclose(read_samples(files, **hints), ECG, atol=1e-6)


@pytest.mark.parametrize("message", INVALID_INPUTS)
def test_read_recordings_rejects_invalid_input_with_cause(message):
    files, hints = INVALID_INPUTS[message]
    with pytest.raises((CaseError, LimitError), match=message):
        read_samples(files, **hints)


@pytest.mark.parametrize("rate", [128, 257, 360, 500, 1000])
def test_read_recordings_resamples_to_model_rate(rate):
    values = read_samples({"a.npy": encode_npy(simulate_ecg(rate=rate))}, rate=rate, unit="mV")
    assert values.shape == ECG.shape
    assert np.abs(values - ECG).mean() < 0.01


def test_list_input_files_returns_header_and_signal_file(tmp_path):
    path = write_wfdb(tmp_path / "r", ECG)
    assert (
        list_input_files(path)
        == list_input_files(path.with_suffix(".dat"))
        == list_input_files(tmp_path)
        == [path, tmp_path / "r.dat"]
    )


@pytest.mark.parametrize("heart_rate", [35, 60, 100, 160])
def test_find_beats_aligns_median_beat_across_heart_rates(heart_rate):
    beats, reference_beats = find_beats(simulate_ecg(heart_rate=heart_rate), 100), find_beats(ECG, 100)
    assert 60 / beats.rhythm.interval_s == pytest.approx(heart_rate, rel=0.03)
    assert 8 <= beats.waves["QRS"].stop - beats.waves["QRS"].start <= 14
    assert np.corrcoef(beats.median.ravel(), reference_beats.median.ravel())[0, 1] > 0.9


def test_find_beats_returns_none_for_noise_and_tones():
    rng = np.random.default_rng(0)
    for signal in (rng.normal(size=(12, 1000)), rng.normal(size=(1, 1000)), np.sin(np.arange(1000) / 3)[None]):
        assert find_beats(signal.astype(np.float32), 100) is None

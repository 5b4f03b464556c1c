import importlib
import json
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal

from argxai.modalities.series.leads import STANDARD_LEADS, compute_lead_axes
from argxai.modalities.series.measurements import EcgMeasurements, cables, measure_ecg
from argxai.training.series.cable_classifier import build_features, fit_classifier
from argxai.training.series.simulator import simulate_ecg

# Amplitudes in mV, in leads I, aVF and V1 to V6.
P_MV = np.array([0.08, 0.12, 0.04, 0.06, 0.06, 0.06, 0.06, 0.06])
Q_MV = np.array([-0.08, -0.08, 0.2, 0.3, 0.1, -0.05, -0.1, -0.1])
R_MV = np.array([0.8, 0.7, -0.6, -0.4, 0.8, 1.4, 1.4, 1.1])
S_MV = np.array([-0.15, -0.15, -0.5, -1.0, -0.8, -0.5, -0.25, -0.1])
T_MV = np.array([0.25, 0.2, 0.05, 0.5, 0.5, 0.45, 0.4, 0.3])
MIXING = compute_lead_axes(STANDARD_LEADS).mixing
REGULAR_ONSETS = np.arange(0.5, 9.6, 1.0)
IRREGULAR_ONSETS = np.cumsum([0.4, 0.62, 0.95, 0.55, 0.8, 1.1, 0.6, 0.72, 1.0, 0.58, 0.9, 0.66])


def build_wave(times, onsets, start_s, duration_s, amplitudes):
    """Return a half sine that starts `start_s` after each onset, so that its boundaries are exact."""
    phases = (times - np.asarray(onsets)[:, None] - start_s) / duration_s
    return MIXING @ np.outer(amplitudes, np.sin(np.pi * np.clip(phases, 0, 1)).sum(0))


def build_ecg(rate=500, onsets=REGULAR_ONSETS, pr=0.16, qrs=0.09, qt=0.4, noise_mv=0.005, polarity=1):
    times = np.arange(10 * rate) / rate
    waves = [
        (0, 0.25 * qrs, Q_MV),
        (0.25 * qrs, 0.4 * qrs, R_MV),
        (0.65 * qrs, 0.35 * qrs, S_MV),
        (qt - 0.18, 0.18, T_MV),
        *([(-pr, 0.09, P_MV)] if pr else []),
    ]
    noise = MIXING @ np.random.default_rng(0).normal(0, noise_mv, (8, len(times)))
    return polarity * sum(build_wave(times, onsets, *wave) for wave in waves) + noise


def measure(samples, rate=500):
    return measure_ecg(samples, rate, STANDARD_LEADS)


@pytest.fixture(scope="module")
def benchmark():
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.syspath_prepend(Path(__file__).parents[3])
        return importlib.import_module("benchmarks.ecg_measurements")


@pytest.fixture(scope="module")
def ludb_records(benchmark, data_dir, tmp_path_factory):
    directory = tmp_path_factory.mktemp("archives")
    subprocess.run([sys.executable, data_dir / "unpack", directory, "ludb"], check=True, capture_output=True)
    return benchmark.read_ludb_test_half(directory / "ludb")


@pytest.mark.parametrize(
    ("onsets", "blocked_onsets"),
    [
        (np.arange(0.5, 9.6, 1.4), np.arange(1.2, 8.9, 1.4)),
        (np.delete(REGULAR_ONSETS, 4), REGULAR_ONSETS[4:5]),
        (np.delete(REGULAR_ONSETS, 4), []),
        (np.arange(0.5, 9.6, 1.4), []),
    ],
    ids=["two_to_one", "dropped_beat", "sinus_pause", "sinus_bradycardia"],
)
def test_blocked_p_waves_are_located(onsets, blocked_onsets):
    times = np.arange(5000) / 500
    u_waves = build_wave(times, onsets, 0.42, 0.14, 0.15 * T_MV)
    samples = build_ecg(onsets=onsets) + u_waves + build_wave(times, blocked_onsets, -0.16, 0.09, P_MV)
    expected_times = [onset - 0.115 for onset in blocked_onsets]
    assert list(measure(samples).blocked_p_waves_s) == pytest.approx(expected_times, abs=0.02)


def test_wide_complex_tachycardia_is_measured_and_not_taken_for_swapped_cables(monkeypatch):
    monkeypatch.setattr(cables, "detect_cable_reversal", lambda *_: "arms")
    assert measure(build_ecg()).cable_reversal == "arms"
    result = measure(build_ecg(onsets=np.arange(-0.3, 10, 0.3), pr=None, qrs=0.2, qt=0.33))
    assert result.heart_rate == pytest.approx(200, abs=2)
    assert result.qrs_ms >= 125
    assert result.cable_reversal is None


def test_intervals_match_the_marks_of_ludb(benchmark, ludb_records):
    estimates = [benchmark.measure_intervals(samples) for samples, _ in ludb_records]
    errors = benchmark.compute_median_errors([marks for _, marks in ludb_records], estimates)
    assert len(ludb_records) == 60
    assert errors["pr_ms"] <= 10
    assert errors["qrs_ms"] <= 10
    assert errors["qt_ms"] <= 15


@pytest.mark.parametrize("file_name", ["muse-1.xml", "muse-2.xml"])
def test_measurements_match_those_of_the_cart(benchmark, data_dir, file_name):
    pairs = benchmark.compare_with_cart(data_dir / "ecg-formats" / file_name)
    for name, tolerance in {"heart_rate": 1, "pr_ms": 15, "qrs_ms": 15, "qt_ms": 25, "qrs_axis": 15}.items():
        assert pairs[name][0] == pytest.approx(pairs[name][1], abs=tolerance), name


@pytest.mark.parametrize("rate", [100, 257, 500, 1000, 4000])
@pytest.mark.parametrize(
    ("pr", "qrs", "qt"),
    [(0.16, 0.09, 0.4), (0.3, 0.09, 0.4), (0.11, 0.16, 0.46), (0.16, 0.09, 0.62), (0.16, 0.08, 0.3)],
)
def test_known_intervals_are_measured_at_any_rate(rate, pr, qrs, qt):
    result = measure(build_ecg(rate, pr=pr, qrs=qrs, qt=qt), rate)
    assert (result.heart_rate, result.regularity) == (pytest.approx(60, abs=0.1), "regular")
    assert result.pr_ms == pytest.approx(1000 * pr, abs=12)
    # A half sine ends more abruptly than a real wave, so the smoothing widens it.
    assert result.qrs_ms == pytest.approx(1000 * qrs + 15, abs=15)
    assert result.qt_ms == pytest.approx(1000 * qt + 15, abs=15)
    assert [beat.time_s + result.boundaries.qrs_onset_s for beat in result.beats] == pytest.approx(
        REGULAR_ONSETS, abs=0.02
    )


def test_qtc_follows_fridericia():
    result = measure(build_ecg(onsets=np.arange(0.5, 9.6, 0.729), qt=0.36))
    assert result.qtc_ms == pytest.approx(result.qt_ms / 0.9, abs=1)


@pytest.mark.parametrize(
    "disturbance",
    [
        lambda times: 5 + 0.6 * np.sin(2 * np.pi * 0.2 * times),
        lambda times: 0.2 * np.sin(2 * np.pi * 50.03 * times),
        lambda times: 0.2 * np.sin(2 * np.pi * 60 * times),
        lambda times: np.random.default_rng(1).normal(0, 0.04, (12, len(times))),
        lambda times: 2.0 * np.outer(np.arange(12) == 8, np.abs(times - 4.1) < 0.02),
    ],
    ids=["wander", "mains_50", "mains_60", "muscle", "electrode_pop"],
)
def test_noise_changes_little(disturbance):
    clean, noisy = measure(build_ecg()), measure(build_ecg() + disturbance(np.arange(5000) / 500))
    assert (len(noisy.beats), noisy.pacing_spikes_s) == (10, ())
    assert (noisy.pr_ms, noisy.qrs_ms, noisy.qt_ms) == pytest.approx((clean.pr_ms, clean.qrs_ms, clean.qt_ms), abs=12)
    assert noisy.leads["V3"].st_mv == pytest.approx(0, abs=0.03)


def test_amplitudes_and_st_levels_are_relative_to_the_qrs_onset():
    times = np.arange(5000) / 500
    st_shift = 0.2 * ((times - 0.5) % 1 > 0.07) * ((times - 0.5) % 1 < 0.3)
    leads = measure(build_ecg() + 1 + np.outer(np.arange(12) == 10, st_shift)).leads
    v6 = leads["V6"]
    assert (v6.p_mv, v6.q_mv, v6.r_mv, v6.s_mv, v6.st_mv, v6.t_mv) == pytest.approx(
        (0.06, 0.1, 1.1, 0.1, 0, 0.3), abs=0.015
    )
    assert v6.q_ms == pytest.approx(22, abs=4)
    assert (leads["V5"].st_mv, leads["V5"].st60_mv) == pytest.approx((0.2, 0.2), abs=0.015)
    assert (leads["V1"].q_mv, leads["V1"].qrs_polarity, v6.qrs_polarity) == (0, "negative", "positive")


@pytest.mark.parametrize("axis", [-120, -45, 0, 60, 110])
def test_axis_is_the_direction_of_the_frontal_vector(axis):
    samples = build_ecg()
    samples[:6] = np.outer(np.cos(np.radians(axis - np.array([0, 60, 120, -150, -30, 90]))), samples[11])
    assert measure(samples).qrs_axis == pytest.approx(axis, abs=1)


def test_fibrillation_is_irregular_without_p_waves():
    times = np.arange(5000) / 500
    f_waves = 0.05 * np.sin(2 * np.pi * (6.3 * times + np.sin(1.7 * times)))
    result = measure(build_ecg(onsets=IRREGULAR_ONSETS, pr=None, qt=0.34) + f_waves)
    assert (result.regularity, result.has_p_waves, result.pr_ms) == ("irregular", False, None)
    assert not any(beat.is_premature for beat in result.beats)


@pytest.mark.parametrize("atrial_interval", [0.25, 0.713], ids=["flutter", "complete_block"])
def test_atrial_waves_that_do_not_conduct_one_to_one_give_no_pr(atrial_interval):
    atrial_waves = build_wave(np.arange(5000) / 500, np.arange(0.07, 10, atrial_interval), 0, 0.12, 1.5 * P_MV)
    result = measure(build_ecg(pr=None) + atrial_waves)
    assert (result.regularity, result.has_p_waves, result.pr_ms) == ("regular", False, None)


def test_p_waves_are_unknown_in_a_fast_tachycardia():
    result = measure(build_ecg(onsets=np.arange(0.3, 9.8, 1 / 3), pr=None, qrs=0.08, qt=0.27))
    assert (round(result.heart_rate), result.has_p_waves, result.pr_ms) == (180, None, None)


@pytest.mark.parametrize("ectopic_indices", [[4], [0, 1, 2, 3, 4, 5]], ids=["single", "bigeminy"])
def test_ventricular_beats_are_flagged_and_not_measured(ectopic_indices):
    onsets = np.arange(0.4, 9, 1.6) if len(ectopic_indices) > 1 else np.delete(REGULAR_ONSETS, 5)
    ectopic_onsets = onsets[ectopic_indices] + 0.55
    result = measure(build_ecg(onsets=onsets) + build_ecg(onsets=ectopic_onsets, pr=None, qrs=0.17, polarity=-1.5))
    ectopic_beats = [beat for beat in result.beats if not beat.is_dominant]
    assert [beat.time_s for beat in ectopic_beats] == pytest.approx(ectopic_onsets + 0.09, abs=0.05)
    assert all(beat.is_premature == beat.is_wide == (not beat.is_dominant) for beat in result.beats)
    assert (result.regularity, result.qrs_ms) == ("regular", pytest.approx(measure(build_ecg()).qrs_ms, abs=4))


def test_atrial_beat_is_premature_and_narrow():
    result = measure(build_ecg(onsets=REGULAR_ONSETS - 0.35 * (np.arange(10) == 4)))
    assert [index for index, beat in enumerate(result.beats) if beat.is_premature] == [4]
    assert (result.regularity, result.beats[4].is_wide) == ("regular", False)


def test_pause_is_the_longest_gap():
    result = measure(build_ecg(onsets=np.delete(REGULAR_ONSETS, [4, 5, 6])))
    assert result.longest_gap_s == pytest.approx((3.55, 7.55), abs=0.03)


@pytest.mark.parametrize(("lead_time_s", "is_paced"), [(0.01, True), (0.18, False)], ids=["ventricular", "atrial"])
def test_pacing_spikes_are_found_and_not_taken_for_waves(lead_time_s, is_paced):
    samples, spike_times = build_ecg(2000, qrs=0.16, qt=0.46), REGULAR_ONSETS - lead_time_s
    expected_qrs_ms = measure(samples, 2000).qrs_ms
    samples[:, np.rint(spike_times * 2000).astype(int)] += 4 * MIXING.sum(1, keepdims=True)
    result = measure(samples, 2000)
    assert result.pacing_spikes_s == pytest.approx(spike_times, abs=0.004)
    assert (result.is_paced, result.pr_ms is None) == (is_paced, is_paced)
    assert result.qrs_ms == pytest.approx(expected_qrs_ms, abs=15)


@pytest.mark.parametrize(
    "samples",
    [np.zeros((12, 5000)), np.random.default_rng(0).normal(size=(12, 5000)), build_ecg()[:, :300]],
    ids=["flat", "noise", "short"],
)
def test_signal_without_beats_has_no_measurements(samples):
    assert measure(samples) == EcgMeasurements()


def test_single_lead_gives_intervals_but_no_axis_and_leaves_the_input_unchanged():
    samples = build_ecg()[1:2].astype(np.float32)
    result = measure_ecg(samples, 500, ["II"])
    assert (result.qrs_axis, result.cable_reversal, result.pr_ms) == (None, None, pytest.approx(160, abs=12))
    assert np.array_equal(samples, build_ecg()[1:2].astype(np.float32))


def test_lead_without_beats_has_no_signal():
    samples = build_ecg()
    samples[9] = np.random.default_rng(0).normal(0, 0.05, 5000)
    assert [name for name, lead in measure(samples).leads.items() if not lead.has_signal] == ["V4"]


@pytest.mark.parametrize(
    "reversal", [None, "arms", "right_arm_left_leg", "right_arm_right_leg", "left_arm_right_leg", "arm_leg"]
)
def test_cable_reversal_is_named_in_records_of_another_hospital(benchmark, ludb_records, reversal):
    results = [
        measure(benchmark.reattach_cables(samples, benchmark.CABLE_POSITIONS[reversal])) for samples, _ in ludb_records
    ]
    assert sum(result.cable_reversal == reversal for result in results) >= (57 if reversal else 59)


@pytest.mark.parametrize("kind", ["normal", "infarct"])
def test_arm_reversal_is_told_from_dextrocardia(kind):
    samples = simulate_ecg(kind)
    assert measure(samples, 100).cable_reversal is None
    swapped = samples[[0, 2, 1, 4, 3, *range(5, 12)]] * np.array([-1, *[1] * 11])[:, None]
    result = measure(swapped, 100)
    assert (result.cable_reversal, result.suggests_dextrocardia) == ("arms", False)
    swapped[6:] = np.outer([1, 0.8, 0.6, 0.45, 0.35, 0.3], samples[6])
    result = measure(swapped, 100)
    assert (result.cable_reversal, result.suggests_dextrocardia) == ("arms", True)


def test_cable_classifier_learns_from_simulated_reversals(ludb_records):
    features = build_features(signal.resample_poly(samples, 1, 5, axis=1) for samples, _ in ludb_records)
    classifier = fit_classifier(np.repeat(features[:40], 10, axis=0), features[40:45])
    predictions = cables.compute_class_probabilities(features[45:], classifier).argmax(-1)
    assert (predictions == [0, 1, 2]).mean() > 0.8


@settings(max_examples=40)
@given(
    heart_rate=st.integers(20, 280),
    rate=st.sampled_from([50, 128, 360.5]),
    seconds=st.sampled_from([2.5, 4, 12]),
    lead_count=st.sampled_from([1, 3, 12]),
    noise_mv=st.sampled_from([0, 0.05, 0.3]),
    gain=st.sampled_from([0.02, 1, 5]),
)
def test_any_ecg_gives_finite_and_ordered_measurements(heart_rate, rate, seconds, lead_count, noise_mv, gain):
    samples = simulate_ecg("infarct", rate, seconds, heart_rate, seed=heart_rate)[:lead_count]
    samples = gain * (samples + np.random.default_rng(heart_rate).normal(0, noise_mv, samples.shape))
    result = measure_ecg(samples, rate, STANDARD_LEADS[:lead_count])
    json.dumps(asdict(result), allow_nan=False)
    assert (result.heart_rate is None) == (result.qrs_ms is None)
    assert 0 < (result.qrs_ms or 1) < (result.qt_ms or np.inf)
    assert result.pr_ms is None or result.pr_ms > 0

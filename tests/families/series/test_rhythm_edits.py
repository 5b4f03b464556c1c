"""Rhythm edits and their wording, checked on simulated ECGs without a network."""

import numpy as np
import pytest
from scipy.signal import find_peaks

from argxai.families.series.explainers.native_guide.effects import (
    describe_waveform_effects,
    iter_rhythm_effects,
    measure_flutter_amplitude,
)
from argxai.families.series.explainers.native_guide.plausibility import is_rhythm_plausible
from argxai.families.series.rhythm.edits import RhythmEdit
from argxai.families.series.rhythm.synthesis import RhythmSynthesizer
from argxai.modalities.series.beats import WAVE_NAMES, find_beats
from argxai.modalities.series.leads import STANDARD_LEADS
from argxai.modalities.series.measurements import measure_ecg
from argxai.training.series.simulator import simulate_ecg

RATE = 100
V5_INDEX = STANDARD_LEADS.index("V5")


def measure_signal(values):
    return measure_ecg(values, RATE, STANDARD_LEADS)


def apply_edit(values, edit):
    ectopic_times = [beat.time_s for beat in measure_signal(values).beats if beat.is_premature or not beat.is_dominant]
    guide = None if edit.guide_index is None else find_beats(simulate_ecg(seed=1), RATE).median
    synthesizer = RhythmSynthesizer(values, find_beats(values, RATE), STANDARD_LEADS, ectopic_times)
    return values + synthesizer.compute_change(edit, guide)


def find_rr_intervals(values):
    """Return the RR intervals in seconds by a plain peak search, independently of the project's detector."""
    return np.diff(find_peaks(values[V5_INDEX], height=0.8, distance=20)[0]) / RATE


def compute_qrs_rms(values):
    peaks = find_peaks(values[V5_INDEX], height=0.8, distance=20)[0][1:-1]
    return values[V5_INDEX, peaks[:, None] + np.arange(-5, 6)].std(1).mean()


def test_default_edit_changes_nothing():
    values = simulate_ecg("ventricular_ectopy")
    assert np.array_equal(apply_edit(values, RhythmEdit()), values)


@pytest.mark.parametrize("heart_rate", [42, 95, 130])
def test_rate_edit_sets_rate_and_retains_qrs_amplitude(heart_rate):
    values = simulate_ecg()
    changed_values = apply_edit(values, RhythmEdit(heart_rate=heart_rate))
    assert 60 / find_rr_intervals(changed_values).mean() == pytest.approx(heart_rate, rel=0.02)
    assert compute_qrs_rms(changed_values) == pytest.approx(compute_qrs_rms(values), rel=0.05)


@pytest.mark.parametrize("kind", ["ventricular_ectopy", "atrial_ectopy"])
def test_removing_ectopic_beats_restores_sinus_ecg_and_retains_other_samples(kind):
    values = simulate_ecg(kind)
    changed_values = apply_edit(values, RhythmEdit(removes_ectopic_beats=True))
    assert find_rr_intervals(changed_values) == pytest.approx(find_rr_intervals(simulate_ecg()), abs=0.04)
    assert np.array_equal(changed_values[:, :200], values[:, :200])


@pytest.mark.parametrize(
    ("kind", "edit", "expected_effects"),
    [
        ("fibrillation", RhythmEdit("regular", None, "sinus", guide_index=0), {"regular": 0, "p_present": 0}),
        ("normal", RhythmEdit("irregular", None, "fibrillation"), {"irregular": 0, "p_absent": 0}),
        ("normal", RhythmEdit("regular", 70, "flutter"), {"flutter_present": 0}),
        ("normal", RhythmEdit(heart_rate=50), {"rate": 50}),
        ("normal", RhythmEdit(pr_shift_s=0.08), {"pr_longer": 250}),
        ("normal", RhythmEdit(added_beats="ventricular", added_beat_count=1), {"wide_beats_present": 1}),
        ("normal", RhythmEdit(added_beats="atrial", added_beat_count=2), {"premature_beats_present": 2}),
        ("ventricular_ectopy", RhythmEdit(removes_ectopic_beats=True), {"wide_beats_absent": 0}),
        ("atrial_ectopy", RhythmEdit(removes_ectopic_beats=True), {"premature_beats_absent": 0}),
    ],
)
def test_rhythm_effects_are_stated_only_if_measured(kind, edit, expected_effects):
    values = simulate_ecg(kind)
    changed_values = apply_edit(values, edit)
    before, after = measure_signal(values), measure_signal(changed_values)
    has_flutter_waves = measure_flutter_amplitude(changed_values, RATE) > 2 * measure_flutter_amplitude(values, RATE)
    effects = {effect.code: effect.after or 0 for effect in iter_rhythm_effects(before, after, edit, has_flutter_waves)}
    assert effects == pytest.approx(expected_effects, rel=0.08)
    assert is_rhythm_plausible(before, after)
    unconfirmed_codes = {effect.code for effect in iter_rhythm_effects(before, before, edit, False)}
    assert unconfirmed_codes.isdisjoint(expected_effects)
    lead_i, lead_ii, lead_iii = (changed_values - values)[:3]
    assert np.abs(lead_ii - lead_i - lead_iii).max() < 1e-5


def test_unphysiological_rate_is_implausible():
    values = simulate_ecg()
    assert not is_rhythm_plausible(
        measure_signal(values), measure_signal(apply_edit(values, RhythmEdit(heart_rate=26)))
    )


def test_waveform_effects_name_q_waves_of_infarct_and_ignore_unchanged_waves():
    before, after = measure_signal(simulate_ecg("infarct")), measure_signal(simulate_ecg())
    leads = {"V1", "V2", "V3"}
    effects = describe_waveform_effects(before, after, dict.fromkeys(WAVE_NAMES, leads), ["q_absent"])
    assert (effects[0].code, effects[0].leads) == ("q_absent", ["V1", "V2", "V3"])
    t_wave_effects = describe_waveform_effects(before, after, {"T": leads}, ["q_absent"])
    assert {effect.code.partition("_")[0] for effect in t_wave_effects} == {"t"}
    assert describe_waveform_effects(before, before, dict.fromkeys(WAVE_NAMES, leads), ["q_absent"]) == []

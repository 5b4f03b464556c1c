"""Simulate heart sounds with ground-truth S1, S2 and murmur annotations, following textbook descriptions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from argxai.modalities.audio.reader import SAMPLE_RATE

Waveform = NDArray[np.float64]
TimeSpan = tuple[float, float]


@dataclass(frozen=True)
class BeatTiming:
    """The start time of each of the four heart cycle states, and the end time of the cycle, in seconds."""

    s1: float
    systole: float
    s2: float
    diastole: float
    end: float


@dataclass(frozen=True)
class SimulatedHeartSound:
    """A simulated waveform at `SAMPLE_RATE`, with its beat timings and murmur spans in seconds."""

    samples: NDArray[np.float32]
    beats: list[BeatTiming]
    murmur_spans: list[TimeSpan]


@dataclass(frozen=True)
class _SoundComponent:
    """A sound that recurs in every beat: a carrier, amplitude-modulated by `contour` over a span of the beat."""

    get_span: Callable[[BeatTiming], TimeSpan]
    contour: Sequence[tuple[float, float]]
    gain: float
    frequency_hz: float
    is_tonal: bool = False
    is_murmur: bool = True


def sample_log_uniform(rng: Generator, low: float, high: float) -> float:
    """Return a sample from a log-uniform distribution.

    Args:
        rng: The random generator.
        low: The lower bound, greater than 0.
        high: The upper bound.
    """
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def generate_band_noise(rng: Generator, sample_count: int, centre_hz: float, bandwidth_octaves: float) -> Waveform:
    """Return band-limited noise of shape (sample_count,), scaled to an envelope of about 1.

    Args:
        rng: The random generator.
        sample_count: The length at `SAMPLE_RATE`.
        centre_hz: The centre frequency.
        bandwidth_octaves: The standard deviation of the Gaussian filter on a log-frequency axis.
    """
    distance = np.log2(np.maximum(np.fft.rfftfreq(sample_count, 1 / SAMPLE_RATE), 1) / centre_hz) / bandwidth_octaves
    noise = np.fft.irfft(np.fft.rfft(rng.standard_normal(sample_count)) * np.exp(-(distance**2) / 2), sample_count)
    return np.asarray(noise / (noise.std() * np.sqrt(2)))


def _sample_burst_contour(rng: Generator) -> list[tuple[float, float]]:
    peak = rng.uniform(0.25, 0.55)
    return [(0, 0), (peak / 2, rng.uniform(0.3, 0.8)), (peak, 1), ((1 + peak) / 2, rng.uniform(0.2, 0.8)), (1, 0)]


def _create_systolic_span(start: float, end: float) -> Callable[[BeatTiming], TimeSpan]:
    return lambda beat: (beat.systole + start * (beat.s2 - beat.systole), beat.systole + end * (beat.s2 - beat.systole))


def _create_diastolic_span(start: float, end: float) -> Callable[[BeatTiming], TimeSpan]:
    return lambda beat: (
        beat.diastole + start * (beat.end - beat.diastole),
        beat.diastole + end * (beat.end - beat.diastole),
    )


def _sample_click(
    rng: Generator, get_span: Callable[[BeatTiming], TimeSpan], gain: float, *, is_murmur: bool = True
) -> _SoundComponent:
    duration_seconds = rng.uniform(0.015, 0.05)
    frequency_hz = sample_log_uniform(rng, 80, 350)
    return _SoundComponent(
        lambda beat: (get_span(beat)[0], get_span(beat)[0] + duration_seconds),
        _sample_burst_contour(rng),
        gain,
        frequency_hz,
        True,
        is_murmur,
    )


def _sample_gallop(rng: Generator, is_after_s2: bool) -> _SoundComponent:
    """Return a third (`is_after_s2`) or fourth heart sound, which is not annotated as a murmur."""
    gap_seconds = rng.uniform(0.06, 0.12)

    def get_span(beat: BeatTiming) -> TimeSpan:
        start = beat.diastole + gap_seconds if is_after_s2 else beat.end - gap_seconds
        return start, start + 0.06

    return _SoundComponent(
        get_span, _sample_burst_contour(rng), sample_log_uniform(rng, 0.05, 0.45), rng.uniform(28, 70), True, False
    )


def _sample_aortic_stenosis(rng: Generator) -> list[_SoundComponent]:
    peak, edge_heights = rng.uniform(0.25, 0.68), rng.uniform(0, 0.25, 2)
    midpoint_heights = rng.uniform(0.4, 0.85, 2)
    contour = [
        (0, edge_heights[0]),
        (peak / 2, midpoint_heights[0]),
        (peak, 1),
        ((1 + peak) / 2, midpoint_heights[1]),
        (1, edge_heights[1] / 2),
    ]
    get_span = _create_systolic_span(rng.uniform(-0.08, 0.15), rng.uniform(0.78, 1.02))
    components = [
        _SoundComponent(get_span, contour, sample_log_uniform(rng, 0.25, 3.5), sample_log_uniform(rng, 80, 300))
    ]
    if rng.random() < 0.3:
        components.append(
            _sample_click(rng, _create_systolic_span(rng.uniform(0, 0.12), 1), sample_log_uniform(rng, 0.4, 1.4))
        )
    return components + [_sample_gallop(rng, False)] * (rng.random() < 0.1)


def _sample_mitral_regurgitation(rng: Generator) -> list[_SoundComponent]:
    slope = rng.uniform(-0.45, 0.35)
    contour = [(x, (1 + slope * (2 * x - 1)) * rng.uniform(0.8, 1.2)) for x in (0, 0.33, 0.66, 1)]
    get_span = _create_systolic_span(rng.uniform(-0.15, 0.02), rng.uniform(0.95, 1.15))
    components = [
        _SoundComponent(get_span, contour, sample_log_uniform(rng, 0.08, 1.2), sample_log_uniform(rng, 90, 400))
    ]
    return components + [_sample_gallop(rng, True)] * (rng.random() < 0.3)


def _sample_mitral_prolapse(rng: Generator) -> list[_SoundComponent]:
    click_position = rng.uniform(0.22, 0.68)
    has_murmur = rng.random() < 0.72
    components = []
    if not has_murmur or rng.random() < 0.88:
        components.append(
            _sample_click(rng, _create_systolic_span(click_position, 1), sample_log_uniform(rng, 0.2, 1.5))
        )
    if rng.random() < 0.12:
        components.append(
            _sample_click(rng, _create_systolic_span(click_position + 0.2, 1), sample_log_uniform(rng, 0.15, 0.8))
        )
    if has_murmur:
        contour = [(0, rng.uniform(0.3, 1)), (0.5, rng.uniform(0.6, 1)), (1, rng.uniform(0.4, 1.1))]
        get_span = _create_systolic_span(
            click_position + 0.05 if components else max(click_position, 0.4), rng.uniform(0.95, 1.08)
        )
        components.append(
            _SoundComponent(get_span, contour, sample_log_uniform(rng, 0.05, 0.9), sample_log_uniform(rng, 100, 400))
        )
    return components


def _sample_mitral_stenosis(rng: Generator) -> list[_SoundComponent]:
    delay = rng.uniform(0, 0.07)
    gain = sample_log_uniform(rng, 0.06, 0.7)
    frequency_hz = sample_log_uniform(rng, 45, 190)
    has_snap = rng.random() < 0.75

    def get_diastolic_span(beat: BeatTiming) -> TimeSpan:
        return beat.diastole + delay, beat.end + 0.01

    components = [_sample_click(rng, get_diastolic_span, sample_log_uniform(rng, 0.2, 1.2))] if has_snap else []
    if has_snap and rng.random() < 0.15:  # mild stenosis: only the opening snap is audible
        gain /= 6
    trough_height = rng.uniform(0.05, 0.9)
    presystolic_height = rng.uniform(0.8, 2.2) if rng.random() < 0.7 else trough_height * rng.random()
    early_height = rng.uniform(0.2, 1.2) if presystolic_height > 0.8 else 1.0
    contour = [
        (0, 0.2),
        (rng.uniform(0.08, 0.3), early_height),
        (rng.uniform(0.45, 0.75), trough_height * early_height),
    ]
    return [
        *components,
        _SoundComponent(
            get_diastolic_span, [*contour, (0.92, presystolic_height), (1, presystolic_height)], gain, frequency_hz
        ),
    ]


def _sample_other_murmur(rng: Generator) -> list[_SoundComponent]:
    """Return a murmur outside the four diseases: early diastolic, to-and-fro, or continuous."""
    gain, frequency_hz, kind = sample_log_uniform(rng, 0.15, 1.0), sample_log_uniform(rng, 170, 450), rng.integers(3)
    decrescendo = _SoundComponent(
        _create_diastolic_span(-0.05, rng.uniform(0.5, 0.95)),
        [(0, 1), (0.5, rng.uniform(0.3, 0.6)), (1, 0)],
        gain,
        frequency_hz,
    )
    if kind == 0:
        return [decrescendo]
    if kind == 1:
        return [
            decrescendo,
            _SoundComponent(
                _create_systolic_span(0, 0.95),
                [(0, 0.2), (0.45, 1), (1, 0.1)],
                gain * rng.uniform(0.7, 2),
                frequency_hz,
            ),
        ]
    return [
        _SoundComponent(
            lambda beat: (beat.systole, beat.end),
            [(0, 0.3), (rng.uniform(0.3, 0.45), 1), (1, 0.2)],
            gain,
            frequency_hz * 0.8,
        )
    ]


_MURMUR_SAMPLERS: dict[str, Callable[[Generator], list[_SoundComponent]]] = {
    "N": lambda rng: [_sample_gallop(rng, rng.random() < 0.6)] * (rng.random() < 0.1),
    "AS": _sample_aortic_stenosis,
    "MR": _sample_mitral_regurgitation,
    "MVP": _sample_mitral_prolapse,
    "MS": _sample_mitral_stenosis,
    "other": _sample_other_murmur,
}
HEART_SOUND_KINDS = tuple(_MURMUR_SAMPLERS)

# Gain ranges of S1 and S2. S1 is soft in regurgitation and loud in mitral stenosis; S2 is soft in aortic stenosis.
_S1_S2_GAIN_RANGES = {"AS": ((0.3, 1.2), (0.12, 1.2)), "MR": ((0.15, 1.2), (0.3, 1.3)), "MS": ((0.6, 1.4), (0.25, 1.2))}


def _sample_beats(rng: Generator, kind: str, duration_seconds: float) -> list[BeatTiming]:
    heart_rate_bpm = rng.uniform(48, 100) if rng.random() < 0.8 else rng.uniform(100, 150)
    s2_offset = (0.44 - 0.0016 * heart_rate_bpm) * rng.uniform(0.85, 1.2)
    s1_duration, s2_duration = s2_offset * rng.uniform(0.17, 0.42), s2_offset * rng.uniform(0.11, 0.33)
    has_fibrillation = kind in ("MR", "MS") and rng.random() < 0.15
    jitter = 0.17 if has_fibrillation else rng.uniform(0, 0.05)
    beats, start = [], -rng.uniform(0, 60 / heart_rate_bpm)
    while start < duration_seconds:
        end = start + max(60 / heart_rate_bpm * (1 + jitter * rng.standard_normal()), s2_offset + s2_duration + 0.1)
        beats.append(BeatTiming(start, start + s1_duration, start + s2_offset, start + s2_offset + s2_duration, end))
        start = end
    return beats


def _sample_heart_sounds(rng: Generator, kind: str) -> list[_SoundComponent]:
    s1_gain, s2_gain = (
        sample_log_uniform(rng, *bounds) for bounds in _S1_S2_GAIN_RANGES.get(kind, ((0.3, 1.3), (0.2, 1.3)))
    )
    s1_frequency_hz = sample_log_uniform(rng, 40, 150)
    components = []
    for get_span, gain, frequency_hz in (
        (lambda beat: (beat.s1, beat.systole), s1_gain, s1_frequency_hz),
        (lambda beat: (beat.s2, beat.diastole), s2_gain, s1_frequency_hz * rng.uniform(0.85, 1.6)),
    ):
        split_contour = [(0.0, 0.0), (0.2, 1), (0.48, rng.uniform(0.05, 0.5)), (0.72, rng.uniform(0.4, 1.1)), (1, 0)]
        contour = split_contour if rng.random() < 0.25 else _sample_burst_contour(rng)
        gain /= max(s1_gain, s2_gain)
        components.append(_SoundComponent(get_span, contour, gain, frequency_hz, True, False))
        components.append(
            _SoundComponent(
                get_span, contour, gain * sample_log_uniform(rng, 0.03, 0.6), frequency_hz * 1.6, False, False
            )
        )
    return components


def _render_components(
    rng: Generator, components: list[_SoundComponent], beats: Sequence[BeatTiming], sample_count: int
) -> tuple[Waveform, list[TimeSpan]]:
    """Return the waveform, of shape (sample_count,), and the murmur's span in seconds for each beat that has one."""
    waveform = np.zeros(sample_count)
    variation = rng.uniform(0.02, 0.2)
    for component in components:
        noise = (
            None
            if component.is_tonal
            else generate_band_noise(rng, sample_count, component.frequency_hz, rng.uniform(0.35, 1.0))
        )
        positions, heights = np.array(component.contour).T
        for beat in beats:
            start, end = component.get_span(beat)
            sample_indices = np.arange(max(0, int(start * SAMPLE_RATE)), min(sample_count, int(end * SAMPLE_RATE)))
            elapsed_seconds = sample_indices / SAMPLE_RATE - start
            ramps = np.clip(np.minimum(elapsed_seconds, end - start - elapsed_seconds) / 0.005, 0, 1)
            envelope = np.interp(elapsed_seconds / max(end - start, 1e-3), positions, heights) * ramps
            carrier = (
                np.sin(2 * np.pi * (component.frequency_hz * elapsed_seconds + rng.random()))
                if noise is None
                else noise[sample_indices]
            )
            waveform[sample_indices] += component.gain * np.exp(variation * rng.standard_normal()) * envelope * carrier
    spans = [[component.get_span(beat) for component in components if component.is_murmur] for beat in beats]
    return waveform, [
        (min(span_start for span_start, _ in beat_spans), max(span_end for _, span_end in beat_spans))
        for beat_spans in spans
        if beat_spans
    ]


def simulate_murmur(
    rng: Generator, kind: str, beats: Sequence[BeatTiming], sample_count: int
) -> tuple[Waveform, list[TimeSpan]]:
    """Simulate a murmur without S1 and S2, aligned to existing beats.

    Args:
        rng: Samples the murmur's parameters.
        kind: One of `HEART_SOUND_KINDS`.
        beats: The beat timings to align to.
        sample_count: The length at `SAMPLE_RATE`.

    Returns:
        The waveform, of shape (sample_count,) and scaled for heart sounds of amplitude 1, and the murmur spans in
        seconds.
    """
    return _render_components(rng, _MURMUR_SAMPLERS[kind](rng), beats, sample_count)


def simulate_heart_sound(kind: str, seed: int, duration_seconds: float = 4.0) -> SimulatedHeartSound:
    """Return a simulated recording with its annotations.

    Args:
        kind: One of `HEART_SOUND_KINDS`.
        seed: Determines the heart rate, frequencies and gains.
        duration_seconds: The length of the recording.
    """
    rng = np.random.default_rng([seed, HEART_SOUND_KINDS.index(kind)])
    sample_count = int(duration_seconds * SAMPLE_RATE)
    beats = _sample_beats(rng, kind, duration_seconds)
    waveform, murmur_spans = _render_components(
        rng, _sample_heart_sounds(rng, kind) + _MURMUR_SAMPLERS[kind](rng), beats, sample_count
    )
    if rng.random() < 0.3:  # reverberation of the chest and the tubing
        impulse_response = (
            rng.standard_normal(160) * np.exp(-np.arange(160) / rng.uniform(10, 50)) * rng.uniform(0.03, 0.15)
        )
        waveform += np.convolve(waveform, impulse_response)[:sample_count]
    waveform += generate_band_noise(rng, sample_count, sample_log_uniform(rng, 30, 300), 1.5) * sample_log_uniform(
        rng, 0.0005, 0.015
    )
    if rng.random() < 0.1:  # input saturation
        waveform = np.tanh(2 * waveform / np.abs(waveform).max())
    return SimulatedHeartSound((0.9 * waveform / np.abs(waveform).max()).astype(np.float32), beats, murmur_spans)

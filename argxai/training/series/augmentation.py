"""Simulate other carts and recording conditions on a batch of ECGs, on the device that holds the batch."""

import torch
from torch import Tensor
from torch.nn import functional

_MIN_LEADS_FOR_DROPOUT = 6
_MAX_TIME_STRETCH = 0.04  # larger values would move PR intervals and rates across their labels' limits


def augment_recordings(signals: Tensor, sampling_rate: float, crop_length: int, strength: float = 1) -> Tensor:
    """Return random crops with random filters, noise, gains and dropped leads.

    Args:
        signals: Shape (batch_size, lead_count, sample_count), in mV.
        sampling_rate: In Hz.
        crop_length: The number of output samples, at most `sample_count`.
        strength: The multiplier of the gain variation and of the lead dropout probability.
    """
    crops = _crop_and_stretch(_filter_and_add_noise(signals, sampling_rate), crop_length)
    record_values, lead_values = crops[:, :1, :1], crops[:, :, :1]
    gains = torch.exp(strength * (0.06 * torch.randn_like(record_values) + 0.08 * torch.randn_like(lead_values)))
    if signals.shape[1] >= _MIN_LEADS_FOR_DROPOUT:
        gains = gains * (torch.rand_like(lead_values) > strength * 0.3 * torch.rand_like(record_values) ** 2)
    return crops * gains


def _filter_and_add_noise(signals: Tensor, sampling_rate: float) -> Tensor:
    """Return the signals after a random high-pass and low-pass filter, with baseline wander and muscle noise."""
    sample_count, record_values, lead_values = signals.shape[2], signals[:, :1, :1], signals[:, :, :1]
    frequencies = torch.fft.rfftfreq(sample_count, 1 / sampling_rate, device=signals.device).clamp(min=1e-3)
    # A first-order causal high-pass filter, which distorts the ST segment as an analogue one does. Mostly under 0.1 Hz.
    high_pass_ratio = 0.4 * torch.rand_like(record_values) ** 6 / frequencies
    high_pass = torch.complex(torch.ones_like(high_pass_ratio), high_pass_ratio) / (1 + high_pass_ratio**2)
    # The gain at 40 Hz varies around 1, because other carts filter either more or less than the training data's.
    low_pass = torch.exp((0.3 * torch.randn_like(record_values) - 0.05) * (frequencies / 40).clamp(max=1.25) ** 2)
    wander_mv = 0.15 * torch.rand_like(record_values) ** 3 * torch.rand_like(lead_values)
    muscle_noise_mv = 0.06 * torch.rand_like(record_values) ** 3 * torch.rand_like(lead_values)
    noise_gain = 10 * wander_mv / (1 + (frequencies / 0.4) ** 3) + muscle_noise_mv
    spectrum = torch.fft.rfft(signals) * (high_pass * low_pass) + torch.fft.rfft(torch.randn_like(signals)) * noise_gain
    filtered_signals: Tensor = torch.fft.irfft(spectrum, sample_count)
    return filtered_signals


def _crop_and_stretch(signals: Tensor, crop_length: int) -> Tensor:
    """Return a crop of each signal at a random sub-sample offset and a slightly different speed."""
    record_values = signals[:, :1, :1]
    stretch = 1 + _MAX_TIME_STRETCH * (2 * torch.rand_like(record_values) - 1)
    half_span = (stretch * (crop_length - 1) / (signals.shape[2] - 1)).clamp(max=1)  # the signal spans -1 to 1
    centre = (1 - half_span) * (2 * torch.rand_like(record_values) - 1)
    positions = centre + half_span * torch.linspace(-1, 1, crop_length, device=signals.device)
    grid = torch.stack([positions, torch.zeros_like(positions)], dim=3)
    return functional.grid_sample(signals[:, :, None], grid, "bicubic", "border", align_corners=True)[:, :, 0]

from collections import defaultdict

import numpy as np
import pytest

from argxai.families.diagramnet.controls import ControlModel, compute_spectrogram
from argxai.modalities.audio.envelope import build_network_input, compute_amplitude, compute_band_power
from argxai.modalities.audio.frame_runs import FrameRun
from argxai.models.onnx import open_session
from argxai.schema.errors import CaseError
from argxai.training.heart_sounds.datasets import StateAnnotation, check_datasets, read_bmdhs, read_circor, read_yaseen
from argxai.training.heart_sounds.simulator import HEART_SOUND_KINDS, simulate_heart_sound

torch = pytest.importorskip("torch")

from argxai.training.diagramnet.controls import ControlCnn, export_control_model, split_paper_windows  # noqa: E402
from argxai.training.diagramnet.corpus import split_bmdhs  # noqa: E402
from argxai.training.diagramnet.metrics import compute_class_metrics, compute_dice, count_sound_matches  # noqa: E402
from argxai.training.diagramnet.networks import UNet, compute_smoothing_loss  # noqa: E402
from argxai.training.diagramnet.trainer import export_unet  # noqa: E402


@pytest.mark.parametrize("frequency_hz", [80, 120, 300, 600])
def test_compute_amplitude_recovers_sine_amplitude(frequency_hz):
    tone = (0.3 * np.sin(2 * np.pi * frequency_hz * np.arange(8000) / 4000)).astype(np.float32)
    assert compute_amplitude(compute_band_power(tone))[50:-50] == pytest.approx(0.3, rel=0.01)


@pytest.mark.parametrize("kind", HEART_SOUND_KINDS)
def test_simulated_murmurs_are_in_expected_phase(kind):
    simulation = simulate_heart_sound(kind, 3)
    assert np.array_equal(simulation.samples, simulate_heart_sound(kind, 3).samples)
    assert len(simulation.murmur_spans) == (0 if kind == "N" else len(simulation.beats))
    if kind not in ("N", "other"):
        systolic_flags = [
            beat.systole < sum(span) / 2 < beat.s2
            for beat, span in zip(simulation.beats, simulation.murmur_spans, strict=True)
        ]
        assert set(systolic_flags) == {kind != "MS"}


def test_exported_unet_matches_torch_at_any_length():
    torch.manual_seed(0)
    network = UNet().eval()
    session = open_session(export_unet(network))
    for duration_seconds in (1, 2.345, 7):
        features = build_network_input(
            compute_band_power(simulate_heart_sound("AS", 0, duration_seconds).samples)[None]
        )
        for onnx_output, torch_output in zip(
            session.run(None, {"envelopes": features}), network(torch.tensor(features)), strict=True
        ):
            np.testing.assert_allclose(onnx_output, torch_output.detach().numpy(), atol=1e-4)


def test_smoothing_loss_is_clamped_at_maximum():
    assert compute_smoothing_loss(torch.tensor([[0.0, 0.0, -1.0, -101.0]])).item() == pytest.approx((0 + 1 + 16) / 3)


def test_saliency_matches_grad_cam():
    torch.manual_seed(1)
    network, features = ControlCnn("spectrogram").eval(), compute_spectrogram(simulate_heart_sound("MR", 0, 2).samples)
    result = ControlModel(export_control_model(network, features[:, :, :63])).classify_features(features)
    activations = network.body(torch.tensor(features[None]))
    (gradient,) = torch.autograd.grad(network.head(activations).mean(dim=(2, 3)).max(), activations)
    expected = (gradient.mean(dim=(2, 3), keepdim=True) * activations).sum(dim=1)[0].relu().detach().numpy()
    np.testing.assert_allclose(result.saliency, expected / expected.max(), atol=1e-3)


def test_metrics_return_expected_values():
    annotations = [
        StateAnnotation(0.0, 0.1, 1),
        StateAnnotation(0.1, 0.3, 2),
        StateAnnotation(0.3, 0.4, 3),
        StateAnnotation(0.4, 0.8, 4),
        StateAnnotation(0.8, 0.9, 1),
    ]
    matching_run, late_run, wrong_state_run, unannotated_run = (
        FrameRun(10, 30, 0),
        FrameRun(75, 95, 2),
        FrameRun(160, 180, 2),
        FrameRun(400, 420, 0),
    )
    assert count_sound_matches([matching_run, late_run, wrong_state_run, unannotated_run], annotations) == (3, 3, 1)
    assert compute_dice(np.array([1, 1, 1, 0], bool), np.array([0, 0, 1, 0], bool)) == 0.5
    assert compute_class_metrics(["AS", "AS", "N", "N", "N"], ["AS", "N", "N", "N", "N"])["AS"] == {
        "sensitivity": 0.5,
        "specificity": 1,
    }
    assert len(split_paper_windows(np.zeros(8000))) == 11


def test_splits_are_disjoint_by_source_and_patient(data_dir):
    splits_by_group = defaultdict(set)
    clips = read_yaseen(data_dir / "yaseen")
    for clip in clips:
        splits_by_group[clip.source].add(clip.fold)
    for recording in read_circor(data_dir / "circor"):
        splits_by_group[recording.subject].add(recording.split)
    for split_index, patients in enumerate(split_bmdhs(read_bmdhs(data_dir / "bmdhs"))):
        for patient in patients:
            splits_by_group[patient.id].add(split_index)
    assert {len(group_splits) for group_splits in splits_by_group.values()} == {1}
    assert sum(clip.is_paper_test for clip in clips) == len(clips) / 2


def test_check_datasets_rejects_missing_index_file(tmp_path):
    with pytest.raises(CaseError, match=r"yaseen/groups\.csv"):
        check_datasets(tmp_path, ["yaseen"])

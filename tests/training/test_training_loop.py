import numpy as np
import pytest
import torch
from torch import nn

from argxai.models.onnx import open_session
from argxai.training.export import export_onnx
from argxai.training.loop import TrainingSchedule, iter_shuffled_batches, train_network

X = np.random.default_rng(0).normal(size=(64, 3)).astype(np.float32)
Y = X @ np.array([[1.0], [-2.0], [0.5]], dtype=np.float32)


def train_linear_model(targets=Y, **options):
    return train_network(
        lambda: nn.Sequential(nn.Dropout(0.01), nn.Linear(3, 1)),
        lambda rng: iter_shuffled_batches(rng, 8, X, targets),
        lambda network, x, y: nn.functional.mse_loss(network(x), y),
        TrainingSchedule(epochs=12, learning_rate=0.2),
        **options,
    )


def test_interrupted_training_resumes_to_identical_weights(tmp_path):
    def raise_interrupt(epoch_number, network, loss):
        if epoch_number == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_linear_model(checkpoint_path=tmp_path / "run.pt", on_epoch=raise_interrupt)
    reported_epochs = []
    resumed_network = train_linear_model(
        checkpoint_path=tmp_path / "run.pt", on_epoch=lambda epoch_number, *_: reported_epochs.append(epoch_number)
    )
    assert reported_epochs == list(range(5, 13))
    assert torch.equal(resumed_network[1].weight, train_linear_model()[1].weight)
    assert resumed_network[1].weight.detach().numpy()[0] == pytest.approx([1, -2, 0.5], abs=0.1)


def test_checkpoint_for_different_data_is_ignored(tmp_path):
    train_linear_model(checkpoint_path=tmp_path / "run.pt")
    assert train_linear_model(-Y, checkpoint_path=tmp_path / "run.pt")[1].weight[0, 0] < 0


def test_onnx_export_preserves_outputs_and_omits_source_paths():
    network = nn.Sequential(nn.Conv1d(2, 3, 3), nn.BatchNorm1d(3), nn.ReLU())
    dynamic_axes = {0: "batch", 2: "time"}
    onnx_content = export_onnx(network, torch.zeros(1, 2, 10), {"x": dynamic_axes}, {"y": dynamic_axes})
    x = torch.randn(4, 2, 33)
    (y,) = open_session(onnx_content).run(None, {"x": x.numpy()})
    np.testing.assert_allclose(y, network(x).detach().numpy(), atol=1e-5)
    assert b".py" not in onnx_content

"""TSInterpret's `NUN_CF`, served over a pipe to `benchmarks.ecg_speed`. It runs in an environment of its own."""

import contextlib
import json
import sys
import time

import numpy as np
import torch
from torch import nn
from TSInterpret.InterpretabilityModels.counterfactual.NativeGuideCF import NativeGuideCF


class PeerFcn(nn.Module):
    """The ONNX model with identical weights, ending in the pooling and linear layers that torchcam requires."""

    def __init__(self, arrays: dict[str, np.ndarray]) -> None:
        super().__init__()
        self.centre, self.scale = float(arrays["centre"]), float(arrays["scale"])
        layers: list[nn.Module] = []
        for layer_index in range(3):
            out_channels, in_channels, kernel_size = arrays[f"weight{layer_index}"].shape
            layers += [nn.Conv1d(in_channels, out_channels, kernel_size, padding=kernel_size // 2), nn.ReLU()]
        self.body, self.pool, self.fc = nn.Sequential(*layers), nn.AdaptiveAvgPool1d(1), nn.Linear(out_channels, 2)
        for layer_index, layer in enumerate([*layers[::2], self.fc]):
            layer.weight.data = torch.tensor(arrays[f"weight{layer_index}"]).reshape(layer.weight.shape)
            layer.bias.data = torch.tensor(arrays[f"bias{layer_index}"])

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.fc(self.pool(self.body((x - self.centre) / self.scale)).flatten(1))


def main() -> None:
    torch.set_num_threads(1)
    arrays = dict(np.load(sys.argv[1]))
    network = PeerFcn(arrays).eval()
    explainer = NativeGuideCF(network, (arrays["references"], arrays["labels"]), backend="PYT", method="NUN_CF")
    for line in sys.stdin:
        case = arrays["cases"][int(line)][None]
        start = time.perf_counter()
        with contextlib.redirect_stdout(sys.stderr):
            probabilities = explainer.predict(case)[0]
            counterfactual, _ = explainer.explain(case, int(probabilities.argmax()))
        seconds = time.perf_counter() - start
        changed_point_count = None if counterfactual is None else int((counterfactual.ravel() != case.ravel()).sum())
        print(json.dumps([seconds, changed_point_count, probabilities.tolist()]), flush=True)


if __name__ == "__main__":
    main()

"""Read the hidden-layer outputs of any ONNX network."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

from argxai.io.documents import read_bytes
from argxai.models.onnx import open_session
from argxai.schema.errors import PackError

MAX_LAYERS = 4
_ACTIVATION_OPERATORS = {"Relu", "LeakyRelu", "PRelu", "Elu", "Selu", "Gelu", "HardSwish", "Mish"}
_SATURATING_OPERATORS = {"Tanh", "Sigmoid"}  # fallback only: in other networks they scale inputs and outputs


class LayerOutputReader:
    """An ONNX session that exposes hidden activations as outputs.

    A layer is all activation functions at one depth, so the members of an ensemble are concatenated. If there are more
    than `MAX_LAYERS` layers, evenly spaced ones are read, including the last.
    """

    def __init__(self, model_path: Path) -> None:
        """Select the layers and open the session.

        Args:
            model_path: The ONNX file.

        Raises:
            PackError: If the file is unreadable or has no hidden activation function.
        """
        try:
            model = onnx.load_from_string(read_bytes(model_path, PackError))
        except PackError:
            raise
        except Exception:  # protobuf raises its own DecodeError
            raise PackError(f"{model_path} is not an ONNX network, so it has no hidden layers to read.") from None
        output_names = {output.name for output in model.graph.output}
        hidden_nodes = [node for node in model.graph.node if output_names.isdisjoint(node.output)]
        operator_types = (
            _ACTIVATION_OPERATORS
            if any(node.op_type in _ACTIVATION_OPERATORS for node in hidden_nodes)
            else _SATURATING_OPERATORS
        )
        depths: dict[str, int] = {}
        tensor_names_by_depth: dict[int, list[str]] = {}
        for node in hidden_nodes:  # ONNX stores nodes in topological order
            depth = max((depths.get(tensor_name, 0) for tensor_name in node.input), default=0) + (
                node.op_type in operator_types
            )
            depths |= dict.fromkeys(node.output, depth)
            if node.op_type in operator_types:
                tensor_names_by_depth.setdefault(depth, []).append(node.output[0])
        if not tensor_names_by_depth:
            raise PackError(f"{model_path} must be a neural network, but has no hidden layer.", field="source")
        selected_depths = np.unique(
            np.linspace(max(tensor_names_by_depth), 0, MAX_LAYERS, endpoint=False).round().clip(1)
        ).astype(int)
        self._tensor_names_by_layer = {f"layer {depth}": tensor_names_by_depth[depth] for depth in selected_depths}
        self._tensor_names = [
            tensor_name for tensor_names in self._tensor_names_by_layer.values() for tensor_name in tensor_names
        ]
        model.graph.output.extend(onnx.ValueInfoProto(name=tensor_name) for tensor_name in self._tensor_names)
        self._session = open_session(model.SerializeToString())
        self.input_name: str = self._session.get_inputs()[0].name

    def read_layers(self, inputs: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[np.float32]]:
        """Return (batch_size, unit_count) activations by layer name, with channels averaged over time and frequency.

        Args:
            inputs: The ONNX input tensors, keyed by name.
        """
        tensors = dict(zip(self._tensor_names, self._session.run(self._tensor_names, inputs), strict=True))
        return {
            layer_name: np.hstack(
                [
                    tensors[tensor_name].mean(axis=tuple(range(2, tensors[tensor_name].ndim)))
                    for tensor_name in tensor_names
                ]
            )
            for layer_name, tensor_names in self._tensor_names_by_layer.items()
        }

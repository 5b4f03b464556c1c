"""Export PyTorch networks to distributable ONNX files."""

import io
import warnings
from collections.abc import Mapping

import onnx
import torch
from torch import Tensor, nn

DynamicAxes = Mapping[str, Mapping[int, str]]


def export_onnx(
    network: nn.Module, example_inputs: Tensor | tuple[Tensor, ...], input_axes: DynamicAxes, output_axes: DynamicAxes
) -> bytes:
    """Return the network as a serialized ONNX model (opset 17) that contains no local file paths.

    Args:
        network: The network to trace. It is switched to evaluation mode.
        example_inputs: The tensors to trace it with.
        input_axes: The input names in order, each with its dynamic axes: `{"signal": {0: "batch", 2: "time"}}`.
        output_axes: The output names in order, in the same form.
    """
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but its successor needs onnxscript and takes many times as long.
        warnings.simplefilter("ignore", DeprecationWarning)
        torch.onnx.export(
            network.eval(),
            example_inputs if isinstance(example_inputs, tuple) else (example_inputs,),
            buffer,  # type: ignore[arg-type]
            input_names=list(input_axes),
            output_names=list(output_axes),
            dynamic_axes={**input_axes, **output_axes},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    onnx.helper.strip_doc_string(model)  # these hold stack traces, and so file paths
    for node in model.graph.node:
        del node.metadata_props[:]
    onnx.checker.check_model(model)
    return bytes(model.SerializeToString())

"""Read an ONNX file as one self-contained model, and the class labels of a multi-output export."""

from pathlib import Path
from typing import Any

from argxai.io.documents import read_bytes
from argxai.schema.errors import PackError


def read_onnx_file(path: Path) -> bytes:
    """Return the serialized model, including weights stored in another file, such as torch's `model.onnx.data`.

    Args:
        path: The ONNX file. External data must be in its directory or below it.

    Raises:
        PackError: If the file or its external data cannot be read, or together they exceed protobuf's limit of 2 GB.
    """
    import onnx

    content = read_bytes(path, PackError)
    try:
        model = onnx.load_model_from_string(content)
        onnx.load_external_data_for_model(model, str(path.parent))
        return bytes(model.SerializeToString())
    except Exception as error:  # the errors of onnx and protobuf share no narrower base
        hint = "Give an ONNX file of at most 2 GB, with its external data file (such as model.onnx.data) beside it."
        raise PackError(f"The ONNX model cannot be opened: {error}", field="model", cure=hint) from None


def read_sequence_classes(source: Path | bytes, output_name: str) -> list[list[Any]]:
    """Return the class labels of each tensor in a sequence output, with an empty list where none are stored.

    Args:
        source: The path of an ONNX file, or its content.
        output_name: An output with one probability tensor for each label, as skl2onnx exports a multi-output model.
    """
    import onnx

    graph = onnx.load_model_from_string(source if isinstance(source, bytes) else source.read_bytes()).graph
    node_by_output = {name: node for node in graph.node for name in node.output}

    def list_ancestors(name: str) -> list[Any]:
        """Return the nodes that compute a value, following each node's first input."""
        nodes = []
        while (node := node_by_output.get(name)) is not None:
            nodes.append(node)
            name = next(iter(node.input), "")
        return nodes

    def find_classes(name: str) -> list[Any]:
        for node in list_ancestors(name):
            for attribute in node.attribute:
                if attribute.name.startswith("classlabels_") and (attribute.strings or attribute.ints):
                    return [label.decode() for label in attribute.strings] or list(attribute.ints)
        return []

    tensor_names = next((node.input for node in list_ancestors(output_name) if node.op_type == "SequenceConstruct"), ())
    return [find_classes(name) for name in tensor_names]

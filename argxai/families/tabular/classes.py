"""Match a classifier's classes to the pack's hypotheses."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from argxai.io.names import NormalizedNameIndex
from argxai.schema.errors import PackError


def match_classes(classes: Sequence[str], names: Sequence[str], field: str) -> list[str]:
    """Return the entry of `names` for each class, matched by name if all match and otherwise by index.

    Args:
        classes: The model's class names, in output order.
        names: The names to assign.
        field: The name of the argument that supplied `names`, for the error.

    Raises:
        PackError: If the lengths differ, or a partial match by name conflicts with the order.
    """
    name_index = NormalizedNameIndex((name, name) for name in names)
    matches = [name_index.get(class_name) for class_name in classes]
    if len(classes) == len(names):
        if set(matches) == set(names):
            return [name for name in matches if name is not None]
        if all(match in (None, name) for match, name in zip(matches, names, strict=True)):
            return list(names)
    hint = f"List one name per class, by class name or in class order: {', '.join(classes)}."
    raise PackError(f"The {field} do not match the model's classes.", field=field, cure=hint)


def read_onnx_classes(source: Path | bytes) -> list[Any]:
    """Return the class labels stored in an ONNX model, in output order, or an empty list if it has none.

    Args:
        source: The path of an ONNX file, or its content.
    """
    import onnx

    graph = onnx.load_model_from_string(source if isinstance(source, bytes) else source.read_bytes()).graph
    constants = {tensor.name: tensor for tensor in graph.initializer}
    argmax_outputs = {node.output[0] for node in graph.node if node.op_type == "ArgMax"}
    for node in reversed(graph.node):  # an ensemble's members precede it and renumber their classes
        for attribute in node.attribute:
            if attribute.name.startswith("classlabels_") and (attribute.strings or attribute.ints):
                return [label.decode() for label in attribute.strings] or list(attribute.ints)
        # A neural network has no classifier node. It indexes a constant with the argmax.
        if node.op_type == "ArrayFeatureExtractor" and node.input[0] in constants and node.input[1] in argmax_outputs:
            return list(onnx.numpy_helper.to_array(constants[node.input[0]]).ravel().tolist())
    return []

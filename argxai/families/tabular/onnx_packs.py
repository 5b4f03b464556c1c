"""Write a pack for a tabular ONNX classifier."""

from collections.abc import Mapping
from pathlib import Path

from argxai.families.tabular.background import BackgroundData
from argxai.families.tabular.pack_writing import write_tabular_pack
from argxai.schema.phrases import Phrases
from argxai.schema.spec import PackSpec

ACTIVATIONS_FILE_NAME = "activations.npz"  # hidden-layer activations from training, for `argxai embeddings build`


def write_onnx_pack(
    output_directory: Path,
    onnx_bytes: bytes,
    spec: PackSpec,
    background: BackgroundData,
    phrases: Mapping[str, Phrases] | None = None,
    rules: bytes | None = None,
    overwrite: bool = False,
    activations: bytes | None = None,
) -> None:
    """Write a pack with an ONNX model and its background rows.

    Args:
        output_directory: The pack's destination.
        onnx_bytes: The serialized model.
        spec: The pack's specification. The options of `spec.model`, such as `one_hot`, are preserved.
        background: The rows to store as `background.jsonl`.
        phrases: Phrases by language code.
        rules: Contents of `rules.yaml`.
        overwrite: Whether an existing pack may be replaced.
        activations: Contents of `activations.npz`.

    Raises:
        PackError: If the destination is occupied or cannot be written.
    """
    files = {"model.onnx": onnx_bytes} | ({} if activations is None else {ACTIVATIONS_FILE_NAME: activations})
    write_tabular_pack(output_directory, files, spec, background, phrases, rules, overwrite)

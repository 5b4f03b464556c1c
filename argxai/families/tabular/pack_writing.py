"""Write a pack for a tabular model in any file format."""

from collections.abc import Mapping
from pathlib import Path

from argxai.families.tabular.background import BackgroundData
from argxai.packs.writing import write_pack
from argxai.schema.phrases import Phrases
from argxai.schema.spec import ModelSpec, PackSpec


def write_tabular_pack(
    output_directory: Path,
    model_files: Mapping[str, bytes],
    spec: PackSpec,
    background: BackgroundData,
    phrases: Mapping[str, Phrases] | None = None,
    rules: bytes | None = None,
    overwrite: bool = False,
) -> None:
    """Write a pack with a model's files and its background data.

    Args:
        output_directory: The pack's destination.
        model_files: File contents by name. The first is the one that `model.file` names.
        spec: The pack's specification. The options of `spec.model`, such as `one_hot`, are preserved.
        background: The model's background data.
        phrases: Phrases by language code.
        rules: Contents of `rules.yaml`.
        overwrite: Whether an existing pack may be replaced.

    Raises:
        PackError: If the destination is occupied or cannot be written.
    """
    options = dict(spec.model.options)
    if (input_ids := [column.id for column in background.columns]) != list(spec.finding_by_id):
        options["inputs"] = input_ids
    model = ModelSpec(kind=spec.model.kind, file=next(iter(model_files)), **options)
    files = {**model_files, **background.serialize_files(spec.hypothesis_ids)}
    if rules is not None:
        files["rules.yaml"] = rules
    write_pack(output_directory, spec.model_copy(update={"model": model}), phrases or {}, files, overwrite)

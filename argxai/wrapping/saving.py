"""Save a wrapped model as a pack directory."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, cast

from argxai.families.tabular.model import TabularModel
from argxai.families.tabular.outcomes.cox_file import serialize_cox_model
from argxai.families.tabular.outcomes.regression import RegressionModel
from argxai.families.tabular.outcomes.survival import SurvivalModel
from argxai.families.tabular.pack_writing import write_tabular_pack
from argxai.pack import Pack, load_pack
from argxai.packs.writing import check_destination
from argxai.schema.phrases import Phrases
from argxai.schema.spec import PackSpec
from argxai.wrapping.arguments import Document
from argxai.wrapping.assembly import read_rules

if TYPE_CHECKING:
    from argxai.families.tabular.model_inputs import TabularModelInputs
    from argxai.families.tabular.python_classifier import PythonClassifier


def save_pack(
    output_directory: Path,
    model_inputs: TabularModelInputs,
    spec: PackSpec,
    model: TabularModel | RegressionModel,
    phrases: Mapping[str, Phrases],
    rules: Document | None,
    overwrite: bool,
) -> Pack:
    """Return the pack as loaded from `output_directory`, after writing it there.

    Args:
        output_directory: The pack's destination.
        model_inputs: The normalized model and background table.
        spec: The pack specification.
        model: The validated model, with its classifier and background data.
        phrases: Phrases by language code.
        rules: A rule document or its path.
        overwrite: Whether an existing pack may be replaced.

    Raises:
        PackError: If the destination is occupied, or the model cannot be saved. Nothing is written then.
    """
    check_destination(output_directory, overwrite)
    if isinstance(model, SurvivalModel):
        model_files = serialize_cox_model(model)
    elif model_inputs.onnx_bytes is not None:
        model_files = {"model.onnx": model_inputs.onnx_bytes}
    else:
        from argxai.families.tabular.persistence.saved_classifier import serialize_classifier

        keep_rows = bool(spec.model.options.get("show_rows"))
        model_files = serialize_classifier(cast("PythonClassifier", model.classifier), model.background, keep_rows)
        # The order of the output columns must not depend on the order of `hypotheses` in `pack.yaml`.
        spec = spec.model_copy(update={"model": spec.model.model_copy(update={"classes": list(spec.hypothesis_ids)})})
    write_tabular_pack(output_directory, model_files, spec, model.background, phrases, read_rules(rules), overwrite)
    return load_pack(output_directory)

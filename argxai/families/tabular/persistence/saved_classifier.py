"""Save a Python classifier with its input layout, and verify on loading that it gives the saved answers."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Literal

import numpy as np

from argxai.families.tabular.background import BackgroundData
from argxai.families.tabular.input_layout import ModelInputLayout
from argxai.families.tabular.persistence.estimator_files import (
    UNSUPPORTED_MODEL_HINT,
    deserialize_estimator,
    read_estimator_files,
    serialize_estimator,
)
from argxai.families.tabular.persistence.object_graph import get_library_name, iter_objects
from argxai.families.tabular.python_classifier import PythonClassifier
from argxai.io.documents import read_document
from argxai.models.base import Floats
from argxai.schema.base import Schema
from argxai.schema.errors import PackError
from argxai.schema.spec import Finding

MANIFEST_FILE_NAME = "estimator.json"

_PROBE_COUNT = 64
_TOLERANCE = 1e-6
_DISTRIBUTION_BY_MODULE = {"lightgbm": "lightgbm", "sklearn": "scikit-learn", "xgboost": "xgboost"}


class EstimatorManifest(Schema):
    """The contents of `estimator.json`."""

    method: Literal["predict_proba", "predict"]
    layout: ModelInputLayout
    versions: dict[str, str]  # of the libraries that saved the estimator, by distribution name
    probe_rows: list[list[float | None]]  # synthetic encoded rows; None is a missing value
    probe_outputs: list[list[float]]  # the original estimator's output for each


def serialize_classifier(classifier: PythonClassifier, background: BackgroundData, keep_rows: bool) -> dict[str, bytes]:
    """Return the files of a classifier, keyed by file name, after verifying that they reproduce its output.

    Args:
        classifier: The user's model, with its input layout.
        background: Supplies the rows for the verification, and the column values of the probes.
        keep_rows: Whether the files may contain training rows.

    Raises:
        PackError: If the model is a plain function, cannot be serialized, or gives other output when reloaded.
    """
    method_name = getattr(classifier.predict, "__name__", type(classifier.predict).__name__)
    if classifier.estimator is None or method_name not in ("predict_proba", "predict"):
        message = f"The model is the function {method_name}, and a pack stores no code and no pickles."
        raise PackError(message, field="out", cure=UNSUPPORTED_MODEL_HINT)
    files = serialize_estimator(classifier.estimator, keep_rows)
    marginalized_mask = np.array([column.missing == "marginalize" for column in background.columns])
    rows = np.where(marginalized_mask, background.imputed_rows, background.rows)
    # Each column is sampled independently, so that no probe is a patient's row.
    rng = np.random.default_rng(0)
    probe_rows = np.column_stack([rng.choice(values, _PROBE_COUNT) for values in rows.T])
    library_names = {get_library_name(value) for value in iter_objects(classifier.estimator)}
    manifest = EstimatorManifest.model_validate(
        {
            "method": method_name,
            "layout": classifier.layout,
            "versions": {
                distribution: _get_installed_version(distribution)
                for module_name, distribution in _DISTRIBUTION_BY_MODULE.items()
                if module_name in library_names
            },
            "probe_rows": probe_rows.tolist(),  # pydantic serializes NaN as null
            "probe_outputs": classifier(probe_rows).reshape(_PROBE_COUNT, -1).tolist(),
        }
    )
    content = manifest.model_dump_json().encode()
    restored_classifier = _restore_classifier(EstimatorManifest.model_validate_json(content), files, background.columns)
    if difference := _describe_difference(restored_classifier, rows, classifier(rows)):
        raise PackError(f"The model cannot be saved: {difference}", field="out", cure=UNSUPPORTED_MODEL_HINT)
    return {MANIFEST_FILE_NAME: content, **files}


def load_classifier(manifest_path: Path, columns: Sequence[Finding]) -> PythonClassifier:
    """Return a saved classifier, after verifying its output on the stored probes.

    Args:
        manifest_path: The pack's `estimator.json`.
        columns: The findings that the model reads, in column order.

    Raises:
        PackError: If a file is invalid, or the output differs, as it may under other versions of the libraries.
    """
    manifest = read_document(manifest_path, EstimatorManifest)
    try:
        classifier = _restore_classifier(manifest, read_estimator_files(manifest_path.parent), columns)
        probe_rows = np.array(manifest.probe_rows, dtype=np.float64)
        if difference := _describe_difference(classifier, probe_rows, np.array(manifest.probe_outputs)):
            raise PackError(f"The saved model fails its check: {difference}", field="model.file")
    except PackError as error:
        changed_versions = {
            name: saved_version
            for name, saved_version in manifest.versions.items()
            if name in _DISTRIBUTION_BY_MODULE.values() and _get_installed_version(name) != saved_version
        }
        hint = "Restore the pack's files, or wrap and save the model again."
        if changed_versions:
            installed_versions = ", ".join(f"{name} {_get_installed_version(name)}" for name in changed_versions)
            requirements = " ".join(f"{name}=={saved_version}" for name, saved_version in changed_versions.items())
            hint = (
                f"This environment has {installed_versions}, and the pack was saved with {requirements}. "
                "Install those versions, or validate and save the model again."
            )
        raise PackError(error.message, field=error.field, cure=hint) from None
    return classifier


def _restore_classifier(
    manifest: EstimatorManifest, files: Mapping[str, bytes], columns: Sequence[Finding]
) -> PythonClassifier:
    estimator = deserialize_estimator(files)
    try:
        return PythonClassifier(getattr(estimator, manifest.method), manifest.layout, columns, estimator)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        message = f"{MANIFEST_FILE_NAME} does not match the estimator or the findings: {error}"
        raise PackError(message, field="model.file") from None


def _describe_difference(classifier: PythonClassifier, rows: Floats, expected_output: Floats) -> str | None:
    """Return a sentence on how the output for `rows` differs from `expected_output`, or None if it agrees."""
    try:
        expected = expected_output.ravel()
        # Relative for a regressor's large values, and absolute for probabilities.
        difference = (np.abs(classifier(rows).ravel() - expected) / np.maximum(np.abs(expected), 1)).max()
    except (PackError, LookupError, ValueError) as error:
        return f"it fails when reloaded. {error.message if isinstance(error, PackError) else error}"
    return None if difference <= _TOLERANCE else f"when reloaded, its output differs by up to {difference:.2g}."


def _get_installed_version(distribution: str) -> str:
    for name in (distribution, f"{distribution}-cpu"):  # XGBoost also has a CPU-only distribution
        with suppress(PackageNotFoundError):
            return version(name)
    return "unknown"

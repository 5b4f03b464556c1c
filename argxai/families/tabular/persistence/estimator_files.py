"""Convert a fitted estimator to files and back: boosters in their own formats, and all else through skops."""

import copy
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED

import pandas as pd

from argxai.extras import guard_optional_imports
from argxai.families.tabular.persistence.boosters import BOOSTER_FILE_PATTERN, deserialize_booster, serialize_booster
from argxai.families.tabular.persistence.object_graph import get_library_attributes, is_booster, iter_objects
from argxai.families.tabular.persistence.training_data import reject_training_rows, remove_fitting_state
from argxai.families.tabular.persistence.trusted_types import TRUSTED_TYPE_NAMES, validate_estimator_contents
from argxai.io.documents import read_bytes
from argxai.schema.errors import ArgxaiError, PackError

SKOPS_FILE_NAME = "estimator.skops"
UNSUPPORTED_MODEL_HINT = (
    "Build the model from the types of scikit-learn, XGBoost and LightGBM and NumPy functions such as np.log1p, "
    "export it to ONNX, or omit `out`."
)


def serialize_estimator(estimator: Any, keep_rows: bool) -> dict[str, bytes]:
    """Return the estimator's files, keyed by file name. The estimator is not modified.

    Args:
        estimator: A fitted scikit-learn, XGBoost or LightGBM estimator, pipeline or booster.
        keep_rows: Whether the files may contain training rows, as those of k-nearest neighbours do.

    Raises:
        PackError: If the estimator contains an untrusted type, or training rows without `keep_rows`.
        MissingExtra: If skops is needed and not installed.
    """
    if is_booster(estimator):
        return dict([serialize_booster(estimator, 0)])
    if not keep_rows:
        reject_training_rows(estimator)
    with guard_optional_imports("Saving a scikit-learn model"):
        import skops.io

    files: dict[str, bytes] = {}
    replacements: dict[int, Any] = {}  # the memo of `deepcopy`, which substitutes objects by their id
    for value in iter_objects(estimator):
        if is_booster(value):
            file_name, content = serialize_booster(value, len(files))
            files[file_name], replacements[id(value)] = content, file_name
        elif isinstance(value, pd.Index):  # a ColumnTransformer's columns
            replacements[id(value)] = value.tolist()
    try:
        estimator_copy = copy.deepcopy(estimator, replacements)
        remove_fitting_state(estimator_copy)
        content = skops.io.dumps(estimator_copy, compression=ZIP_DEFLATED)
        untrusted_names = sorted(set(skops.io.get_untrusted_types(data=content)).difference(TRUSTED_TYPE_NAMES))
    except Exception as error:  # the model may contain any object
        message = f"The {type(estimator).__name__} cannot be saved: {error}"
        raise PackError(message, field="out", cure=UNSUPPORTED_MODEL_HINT) from None
    if untrusted_names:
        message = f"The model contains {', '.join(untrusted_names)}, which a pack cannot load without running code."
        raise PackError(message, field="out", cure=UNSUPPORTED_MODEL_HINT)
    return {SKOPS_FILE_NAME: content, **files}


def read_estimator_files(pack_directory: Path) -> dict[str, bytes]:
    """Return the files that `serialize_estimator` produced, keyed by file name.

    Args:
        pack_directory: The directory that contains the pack's files.
    """
    return {
        path.name: read_bytes(path, PackError)
        for path in sorted(pack_directory.iterdir())
        if path.name == SKOPS_FILE_NAME or BOOSTER_FILE_PATTERN.fullmatch(path.name)
    }


def deserialize_estimator(files: Mapping[str, bytes]) -> Any:
    """Return the estimator that `serialize_estimator` serialized.

    Args:
        files: The estimator's files, keyed by file name.

    Raises:
        PackError: If a file is absent or damaged, or contains an untrusted type.
        MissingExtra: If a library that the estimator needs is not installed.
        ArgxaiError: The base class of both.
    """
    try:
        with guard_optional_imports("This pack's model"):
            if SKOPS_FILE_NAME in files:
                return _load_skops_estimator(files)
            if len(files) == 1:
                return deserialize_booster(*next(iter(files.items())))
    except ArgxaiError:
        raise
    except Exception as error:  # the libraries' errors share no narrower base
        raise PackError(f"The saved model cannot be opened: {error}", field="model.file") from None
    raise PackError(f"The pack must contain {SKOPS_FILE_NAME} or exactly one booster file.", field="model.file")


def _load_skops_estimator(files: Mapping[str, bytes]) -> Any:
    """Return the estimator in the skops file, with its boosters attached.

    Raises:
        ValueError: If the file contains an untrusted type, or names a booster file that is absent.
    """
    import skops.io
    from sklearn.exceptions import InconsistentVersionWarning
    from skops.io.exceptions import UntrustedTypesFoundException

    content = files[SKOPS_FILE_NAME]
    try:
        with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):  # the probes decide
            estimator = skops.io.loads(content, trusted=list(TRUSTED_TYPE_NAMES))
    except UntrustedTypesFoundException:
        untrusted_names = sorted(set(skops.io.get_untrusted_types(data=content)).difference(TRUSTED_TYPE_NAMES))
        raise ValueError(f"{SKOPS_FILE_NAME} contains the untrusted {', '.join(untrusted_names)}.") from None
    validate_estimator_contents(estimator)
    for attributes in map(get_library_attributes, iter_objects(estimator)):
        if isinstance(file_name := attributes.get("_Booster"), str):
            if file_name not in files:
                raise ValueError(f"{file_name} does not exist.")
            attributes["_Booster"] = deserialize_booster(file_name, files[file_name])
    return estimator

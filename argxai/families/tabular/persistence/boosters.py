"""Serialize XGBoost and LightGBM boosters in their libraries' own model formats."""

import re
from typing import Any

from argxai.families.tabular.persistence.object_graph import get_library_name

BOOSTER_FILE_PATTERN = re.compile(r"booster-\d+\.(ubj|txt)")

_FEATURE_INFOS_PATTERN = re.compile(r"^feature_infos=.*$", re.MULTILINE)
_VALUE_RANGE_PATTERN = re.compile(r"\[[^\]]*\]")


def serialize_booster(booster: Any, index: int) -> tuple[str, bytes]:
    """Return a booster's file name and contents.

    Args:
        booster: An XGBoost or LightGBM `Booster`.
        index: Its position among the boosters of one estimator.
    """
    if get_library_name(booster) == "xgboost":
        return f"booster-{index}.ubj", bytes(booster.save_raw("ubj"))
    # LightGBM records each column's minimum and maximum. Each is one patient's value, and prediction reads neither.
    text = _FEATURE_INFOS_PATTERN.sub(
        lambda line: _VALUE_RANGE_PATTERN.sub("[-1e+300:1e+300]", line[0]), booster.model_to_string(), count=1
    )
    return f"booster-{index}.txt", text.encode()


def deserialize_booster(file_name: str, content: bytes) -> Any:
    """Return the booster that `serialize_booster` serialized.

    Args:
        file_name: Its suffix selects the library.
        content: The file's contents.
    """
    if file_name.endswith(".ubj"):
        import xgboost

        return xgboost.Booster({"nthread": 1}, model_file=bytearray(content))
    import lightgbm

    return lightgbm.Booster(model_str=content.decode())

"""Import LightGBM's boosters and scikit-learn wrappers from the library's text format."""

from typing import Any

import numpy as np

from argxai.families.tabular.engines.trees.ensemble import DecisionTree, Link, TreeEnsemble
from argxai.families.tabular.engines.trees.importers.tables import convert_to_matrix, list_set_bits
from argxai.models.base import Floats

_ZERO_THRESHOLD = float(np.float32(1e-35))  # LightGBM reads a smaller magnitude as zero
_MISSING_TYPE_NONE, _MISSING_TYPE_ZERO = 0, 1
_LINK_BY_OBJECTIVE: dict[str, Link] = {
    "binary": "sigmoid",
    "cross_entropy": "sigmoid",
    "multiclass": "softmax",
    **dict.fromkeys(("regression", "regression_l1", "huber", "fair", "quantile", "mape"), "identity"),
    **dict.fromkeys(("poisson", "gamma", "tweedie"), "exp"),
}


def import_lightgbm(estimator: Any) -> TreeEnsemble | None:
    """Return the ensemble up to its best iteration, or None if it has linear leaves or an unsupported objective.

    Args:
        estimator: A fitted `Booster`, `LGBMClassifier` or `LGBMRegressor`.
    """
    booster = getattr(estimator, "booster_", estimator)
    header, *tree_sections = map(_parse_section, booster.model_to_string().split("\nend of trees")[0].split("\nTree="))
    objective, *options = header.get("objective", "custom").split()
    if objective not in _LINK_BY_OBJECTIVE or "sqrt" in options:
        return None
    if any(section.get("is_linear") == "1" for section in tree_sections):
        return None
    score_count = int(header["num_tree_per_iteration"])
    scale = next((float(option.removeprefix("sigmoid:")) for option in options if option.startswith("sigmoid:")), 1.0)
    if "average_output" in header:
        scale /= len(tree_sections) // score_count

    def encode_table(table: Any) -> Floats:
        matrix = convert_to_matrix(table, booster.pandas_categorical)
        matrix[np.abs(matrix) <= _ZERO_THRESHOLD] = 0
        return matrix

    trees = [_import_tree(section, index % score_count, scale) for index, section in enumerate(tree_sections)]
    link = _LINK_BY_OBJECTIVE[objective]
    is_classifier = link in ("sigmoid", "softmax")
    return TreeEnsemble(trees, np.zeros(score_count), link, encode_table, is_classifier, missing_markers=(0.0,))


def _parse_section(text: str) -> dict[str, str]:
    return {key: value for key, _, value in (line.partition("=") for line in text.splitlines())}


def _import_tree(section: dict[str, str], score_index: int, scale: float) -> DecisionTree:
    leaf_values = scale * np.array(section["leaf_value"].split(), dtype=np.float64)
    split_count = len(leaf_values) - 1

    def read_nodes(key: str, dtype: type) -> Any:
        """Return a field of the splits, followed by a zero for each leaf."""
        return np.array(section[key].split() + ["0"] * len(leaf_values), dtype=dtype)

    def read_children(key: str) -> Any:
        children = read_nodes(key, np.intp)
        children = np.where(children < 0, split_count + ~children, children)  # leaf i is stored as ~i
        children[split_count:] = -1
        return children

    thresholds, decision_types = read_nodes("threshold", np.float64), read_nodes("decision_type", np.intp)
    is_categorical, missing_types = (decision_types & 1) > 0, (decision_types >> 2) & 3
    bitset_words = list(map(int, section.get("cat_threshold", "").split()))
    bitset_bounds = list(map(int, section.get("cat_boundaries", "").split()))
    left_categories = {
        node: list_set_bits(bitset_words[bitset_bounds[int(index)] : bitset_bounds[int(index) + 1]])
        for node, index in zip(np.flatnonzero(is_categorical).tolist(), thresholds[is_categorical], strict=True)
    }
    # A split without a missing type reads NaN as zero, and a categorical split sends it right.
    missing_goes_left = np.where(missing_types == _MISSING_TYPE_NONE, thresholds >= 0, (decision_types & 2) > 0)
    return DecisionTree(
        score_index,
        read_children("left_child"),
        read_children("right_child"),
        read_nodes("split_feature", np.intp),
        thresholds,
        missing_goes_left & ~is_categorical,
        np.concatenate([np.zeros(split_count), leaf_values]),
        left_categories,
        (missing_types == _MISSING_TYPE_ZERO) & ~is_categorical,
    )

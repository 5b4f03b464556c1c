"""Import XGBoost's boosters and scikit-learn wrappers from the library's JSON format."""

import json
from itertools import pairwise
from typing import Any

import numpy as np

from argxai.families.tabular.engines.trees.ensemble import DecisionTree, Link, TreeEnsemble
from argxai.families.tabular.engines.trees.importers.tables import convert_to_matrix, round_to_float32
from argxai.models.base import Floats

_LINK_BY_OBJECTIVE: dict[str, Link] = {
    **dict.fromkeys(("binary:logistic", "reg:logistic"), "sigmoid"),
    **dict.fromkeys(("multi:softprob", "multi:softmax"), "softmax"),
    **dict.fromkeys(
        ("reg:squarederror", "reg:squaredlogerror", "reg:absoluteerror", "reg:pseudohubererror", "reg:quantileerror"),
        "identity",
    ),
    **dict.fromkeys(("count:poisson", "reg:gamma", "reg:tweedie"), "exp"),
}


def import_xgboost(estimator: Any) -> TreeEnsemble | None:
    """Return the ensemble, or None if it has no trees, vector leaves or an unsupported objective.

    As in the library's own predictions, a wrapper stops at its best iteration, and a booster uses all its trees.

    Args:
        estimator: A fitted `Booster`, or a wrapper such as `XGBClassifier`.
    """
    is_wrapper = hasattr(estimator, "get_booster")
    learner = json.loads((estimator.get_booster() if is_wrapper else estimator).save_raw("json"))["learner"]
    booster, parameters = learner["gradient_booster"], learner["learner_model_param"]
    model = booster.get("gbtree", booster)["model"]
    link = _LINK_BY_OBJECTIVE.get(learner["objective"]["name"])
    if link is None or not model.get("trees") or int(model["trees"][0]["tree_param"]["size_leaf_vector"]) > 1:
        return None
    best_iteration = learner["attributes"].get("best_iteration") if is_wrapper else None
    tree_count = len(model["trees"]) if best_iteration is None else model["iteration_indptr"][int(best_iteration) + 1]
    weights = booster.get("weight_drop") or model.get("weight_drop") or [1.0] * tree_count  # of a DART model
    trees = [
        _import_tree(model["trees"][index], model["tree_info"][index], weights[index]) for index in range(tree_count)
    ]

    base_scores = np.array(json.loads(parameters["base_score"]), dtype=np.float32)
    if link == "sigmoid":
        base_scores = -np.log(1 / base_scores - 1)
    elif link == "exp":
        base_scores = np.log(base_scores)
    score_count = max(int(parameters["num_class"]), int(parameters["num_target"]))
    missing_marker = float(np.float32(getattr(estimator, "missing", None) if is_wrapper else np.nan))
    training_categories = _read_categories(model)
    categorical_indices = [index for index, kind in enumerate(learner["feature_types"]) if kind == "c"]

    def encode_table(table: Any) -> Floats:
        matrix = round_to_float32(convert_to_matrix(table, training_categories))
        matrix[:, categorical_indices] = np.floor(matrix[:, categorical_indices])
        if hasattr(table, "toarray"):  # XGBoost reads the absent entries of a sparse matrix as missing
            entries, absent_mask = table.tocoo(), np.ones(matrix.shape, dtype=bool)
            absent_mask[entries.row, entries.col] = False
            matrix[absent_mask] = np.nan
        matrix[matrix == missing_marker] = np.nan
        return matrix

    missing_markers = (0.0,) if np.isnan(missing_marker) else (0.0, missing_marker)
    base_scores = np.resize(base_scores, score_count).astype(np.float64)
    is_classifier = link in ("sigmoid", "softmax")
    return TreeEnsemble(
        trees, base_scores, link, encode_table, is_classifier, sums_in_float32=True, missing_markers=missing_markers
    )


def _read_categories(model: dict[str, Any]) -> list[list[Any]]:
    """Return the training categories of each categorical column. Text is stored as UTF-8 bytes with offsets."""
    categories = []
    for column in model.get("cats", {}).get("enc", ()):
        values = column.get("utf8_bytes", column.get("values"))
        if offsets := column.get("offsets"):
            text = bytes(value & 0xFF for value in values)
            values = [text[start:end].decode() for start, end in pairwise(offsets)]
        if values:
            categories.append(values)
    return categories


def _import_tree(tree: dict[str, Any], score_index: int, weight: float) -> DecisionTree:
    conditions = round_to_float32(np.array(tree["split_conditions"], dtype=np.float64))  # a leaf's is its value
    segments = zip(tree["categories_nodes"], tree["categories_segments"], tree["categories_sizes"], strict=True)
    categories = {node: tree["categories"][start : start + size] for node, start, size in segments}
    # XGBoost sends the listed categories right, so the children of a categorical split are swapped.
    is_swapped = np.array(tree["split_type"]) > 0
    left_children, right_children = np.array(tree["left_children"]), np.array(tree["right_children"])
    return DecisionTree(
        score_index,
        np.where(is_swapped, right_children, left_children),
        np.where(is_swapped, left_children, right_children),
        np.array(tree["split_indices"]),
        np.nextafter(conditions, -np.inf),  # XGBoost tests `input < condition`
        (np.array(tree["default_left"]) > 0) != is_swapped,
        weight * conditions,
        categories,
    )

"""Import scikit-learn's decision trees, forests and gradient boosting models."""

from dataclasses import replace
from typing import Any

import numpy as np

from argxai.families.tabular.engines.trees.ensemble import DecisionTree, Link, TreeEnsemble
from argxai.families.tabular.engines.trees.importers.tables import convert_to_matrix, list_set_bits, round_to_float32
from argxai.models.base import Floats

_BITSET_SPLIT, _HASH_SPLIT = 1, 2  # values of a node's `split_kind`
_LINK_BY_CLASS_NAME: dict[str, Link] = {
    "IdentityLink": "identity",
    "LogitLink": "sigmoid",
    "HalfLogitLink": "sigmoid",
    "MultinomialLogit": "softmax",
    "LogLink": "exp",
}


def import_forest(estimator: Any) -> TreeEnsemble | None:
    """Return the ensemble, or None if one of several outputs does not have two classes.

    Args:
        estimator: A fitted decision tree, random forest or extra-trees model.
    """
    members = getattr(estimator, "estimators_", [estimator])
    class_counts = np.atleast_1d(getattr(estimator, "n_classes_", 1))
    if len(class_counts) > 1 and (class_counts != 2).any():
        return None
    trees = []
    for member in members:
        values = member.tree_.value / len(members)  # shape (node_count, output_count, class_count)
        score_values = values[:, 0] if class_counts[0] > 2 else values[:, :, -1]
        tree = _import_tree(member, 0, score_values[:, 0])
        trees += [replace(tree, score_index=index, values=column) for index, column in enumerate(score_values.T)]

    def encode_table(table: Any) -> Floats:
        if getattr(estimator, "is_categorical_", None) is not None:
            table = estimator._preprocess_X(table, reset=False)
        return round_to_float32(convert_to_matrix(_convert_categories_to_values(table)))

    return TreeEnsemble(
        trees, np.zeros(len(trees) // len(members)), "identity", encode_table, hasattr(estimator, "classes_")
    )


def import_gradient_boosting(estimator: Any) -> TreeEnsemble | None:
    """Return the ensemble, or None if its initial prediction is an estimator that the user supplied.

    Args:
        estimator: A fitted `GradientBoostingClassifier` or `GradientBoostingRegressor`.
    """
    if estimator.init not in (None, "zero"):
        return None
    link_name = type(estimator._loss.link).__name__
    scale = 2.0 if link_name == "HalfLogitLink" else 1.0
    trees = [
        _import_tree(member, score_index, scale * estimator.learning_rate * member.tree_.value[:, 0, 0])
        for stage in estimator.estimators_
        for score_index, member in enumerate(stage)
    ]
    return TreeEnsemble(
        trees,
        scale * estimator._raw_predict_init(np.zeros((1, estimator.n_features_in_), dtype=np.float32))[0],
        _LINK_BY_CLASS_NAME[link_name],
        lambda table: round_to_float32(convert_to_matrix(_convert_categories_to_values(table))),
        hasattr(estimator, "classes_"),
    )


def import_histogram_boosting(estimator: Any) -> TreeEnsemble:
    """Return the ensemble.

    Args:
        estimator: A fitted `HistGradientBoostingClassifier` or `HistGradientBoostingRegressor`.
    """
    preprocessor = estimator._preprocessor  # encodes the categorical columns, and moves them to the front
    input_order = np.arange(estimator.n_features_in_)
    if preprocessor is not None:
        input_order = np.argsort(~estimator.is_categorical_, kind="stable")
    trees = []
    for stage in estimator._predictors:
        for score_index, predictor in enumerate(stage):
            nodes = predictor.nodes
            is_split = nodes["is_leaf"] == 0
            left_categories = {
                node: list_set_bits(predictor.raw_left_cat_bitsets[nodes["bitset_idx"][node]])
                for node in np.flatnonzero(is_split & (nodes["is_categorical"] > 0)).tolist()
            }
            trees.append(
                DecisionTree(
                    score_index,
                    np.where(is_split, nodes["left"].astype(np.intp), -1),
                    nodes["right"].astype(np.intp),
                    input_order[nodes["feature_idx"]],
                    nodes["num_threshold"],
                    nodes["missing_go_to_left"] > 0,
                    nodes["value"],
                    left_categories,
                )
            )

    def encode_table(table: Any) -> Floats:
        table = _convert_categories_to_values(table) if preprocessor is None else preprocessor.transform(table)
        return convert_to_matrix(table)[:, np.argsort(input_order)]

    link = _LINK_BY_CLASS_NAME[type(estimator._loss.link).__name__]
    return TreeEnsemble(
        trees, estimator._baseline_prediction.ravel(), link, encode_table, hasattr(estimator, "classes_")
    )


def _convert_categories_to_values(table: Any) -> Any:
    """Return a DataFrame as floats: scikit-learn reads the values of an undeclared categorical, not its codes."""
    return table.astype(np.float64) if hasattr(table, "iloc") else table


def _import_tree(member: Any, score_index: int, values: Floats) -> DecisionTree:
    nodes = member.tree_.__getstate__()["nodes"]
    left_categories = {}
    if getattr(member, "is_categorical_", None) is not None:
        for node in np.flatnonzero(nodes["split_kind"] == _BITSET_SPLIT).tolist():
            left_categories[node] = list_set_bits(nodes["left_cat_bitset"][node])
        for node in np.flatnonzero(nodes["split_kind"] == _HASH_SPLIT).tolist():
            category_count = member._categorical_counts[nodes["feature"][node]]
            left_categories[node] = _list_hashed_categories(nodes["left_cat_bitset"][node, 0], category_count)
    return DecisionTree(
        score_index,
        nodes["left_child"],
        nodes["right_child"],
        nodes["feature"],
        nodes["threshold"],
        nodes["missing_go_to_left"] > 0,
        values,
        left_categories,
    )


def _list_hashed_categories(seed: int, category_count: int) -> list[int]:
    """Return the categories that a random split sends left: those with an odd lowbias32 hash of `seed ^ category`."""
    hashes = np.arange(category_count, dtype=np.uint32) ^ np.uint32(seed)
    hashes = (hashes ^ (hashes >> 16)) * np.uint32(0x7FEB352D)
    hashes = (hashes ^ (hashes >> 15)) * np.uint32(0x846CA68B)
    categories: list[int] = np.flatnonzero((hashes ^ (hashes >> 16)) & 1).tolist()
    return categories

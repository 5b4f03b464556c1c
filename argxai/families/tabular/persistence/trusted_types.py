"""The types that a saved estimator may contain, and checks of their contents. No pack file can extend the list."""

from typing import Any

import numpy as np

from argxai.families.tabular.persistence.object_graph import get_library_attributes, get_library_name, iter_objects

# In addition to the defaults of skops: scikit-learn's public estimators, NumPy's arrays and ufuncs, and containers.
TRUSTED_TYPE_NAMES = (
    "builtins.object",
    "collections.OrderedDict",
    "functools.partial",  # of a trusted function
    "lightgbm.sklearn.LGBMClassifier",
    "lightgbm.sklearn.LGBMRegressor",
    "numpy.clip",
    "numpy.dtype",
    "numpy.nan_to_num",
    "numpy.number",
    "scipy.interpolate._bsplines.BSpline",
    "scipy.interpolate._bsplines._BSpline",
    "sklearn.calibration._CalibratedClassifier",
    "sklearn.calibration._SigmoidCalibration",
    "sklearn.calibration._TemperatureScaling",
    "sklearn.compose._column_transformer.make_column_selector",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.impute._iterative._ImputerTriplet",
    "sklearn.metrics._dist_metrics.EuclideanDistance64",
    "sklearn.metrics._dist_metrics.ManhattanDistance64",
    "sklearn.metrics._scorer._CurveScorer",
    "sklearn.model_selection._search_successive_halving.HalvingGridSearchCV",
    "sklearn.model_selection._search_successive_halving.HalvingRandomSearchCV",
    "sklearn.neighbors._ball_tree.BallTree",
    "sklearn.neighbors._kd_tree.KDTree",
    "sklearn.tree._tree.Tree",
    "sklearn.utils._bunch.Bunch",
    "sklearn.utils.validation.check_array",
    "xgboost.sklearn.XGBClassifier",
    "xgboost.sklearn.XGBRFClassifier",
    "xgboost.sklearn.XGBRFRegressor",
    "xgboost.sklearn.XGBRegressor",
)
# scikit-learn passes the values of these attributes to `getattr` and calls the result.
_METHOD_NAME_ATTRIBUTES = ("response_method", "_response_method", "stack_method_")
_RESPONSE_METHOD_NAMES = {"auto", "decision_function", "drop", "predict", "predict_log_proba", "predict_proba"}


def validate_estimator_contents(estimator: object) -> None:
    """Check what a list of types cannot: tree indices, the names of called methods, and access to files.

    Args:
        estimator: An estimator that consists of trusted types.

    Raises:
        ValueError: If a check fails. The message names the type.
    """
    for value in iter_objects(estimator):
        if get_library_name(value) != "sklearn":
            continue
        attributes, type_name = get_library_attributes(value), type(value).__name__
        if (
            type(value).__module__ == "sklearn.feature_extraction.text"
            and attributes.get("input", "content") != "content"
        ):
            raise ValueError(f"{type_name} reads files")
        for attribute_name in attributes.keys() & _METHOD_NAME_ATTRIBUTES:
            if not set(np.ravel(attributes[attribute_name])) <= _RESPONSE_METHOD_NAMES:
                raise ValueError(f"{type_name}.{attribute_name} is not a prediction method")
        if (tree := attributes.get("tree_")) is not None and type(tree).__name__ == "Tree":
            is_split = tree.children_left != -1
            _validate_nodes(is_split, tree.children_left, tree.children_right, tree.feature, value.n_features_in_)
        for predictor in np.ravel(attributes.get("_predictors", ())):
            nodes = predictor.nodes
            _validate_nodes(
                nodes["is_leaf"] == 0, nodes["left"], nodes["right"], nodes["feature_idx"], value._n_features
            )


def _validate_nodes(is_split: Any, left_children: Any, right_children: Any, features: Any, feature_count: int) -> None:
    """Check the indices that scikit-learn follows without bounds checks.

    Raises:
        ValueError: If a child does not follow its parent within the tree, or a feature index is out of range.
    """
    node_indices, split_features = np.flatnonzero(is_split), features[is_split]
    children = np.stack([left_children[is_split], right_children[is_split]])
    if not (
        len(is_split)
        and ((node_indices < children) & (children < len(is_split))).all()
        and ((split_features >= 0) & (split_features < feature_count)).all()
    ):
        raise ValueError("a decision tree has a node index or a feature index out of range")

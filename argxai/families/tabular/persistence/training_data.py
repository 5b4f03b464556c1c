"""Keep training rows, and state that only fitting needs, out of a saved estimator."""

from argxai.families.tabular.persistence.object_graph import get_library_attributes, iter_objects
from argxai.schema.errors import PackError

# Prediction does not read these. They hold values for each training row, row indices, or callables.
_FITTING_ATTRIBUTES = frozenset(
    {
        *("_sample_weight", "labels_", "oob_decision_function_", "oob_prediction_", "transduction_"),
        *("_checked_cv_orig", "cv", "cv_results_", "best_params_", "param_distributions", "param_grid"),
        *("_score_func", "_scorer", "score_func", "scorer_", "scoring", "eval_metric"),
        *("_best_score", "_evals_result", "_optimizer", "callbacks", "evals_result_", "memory"),
    }
)
# Prediction reads these, and they hold training rows.
_ROW_ATTRIBUTES = frozenset({"X_", "X_fit_", "X_train_", "_fit_X", "support_vectors_"})
_ROW_HOLDING_TYPE_NAMES = frozenset(
    {"AffinityPropagation", "CountVectorizer", "KernelDensity", "Nystroem", "QuantileTransformer", "TfidfVectorizer"}
)


def remove_fitting_state(estimator: object) -> None:
    """Clear the attributes that prediction does not need, and make the estimator single-threaded.

    Args:
        estimator: A copy of the user's estimator, which is modified in place.
    """
    for value in iter_objects(estimator):
        attributes = get_library_attributes(value)
        if type(value).__name__ == "_CurveScorer" and attributes:  # `predict` reads only its positive label
            attributes["_kwargs"] = {"pos_label": value._get_pos_label()}
        attributes.update(dict.fromkeys(attributes.keys() & _FITTING_ATTRIBUTES))
        attributes.pop("_metadata_request", None)
        if "n_jobs" in attributes:  # a fixed summation order; the service and `batch` parallelize over cases
            attributes["n_jobs"] = 1


def reject_training_rows(estimator: object) -> None:
    """Check that no part of the estimator predicts from stored training rows.

    Args:
        estimator: A fitted estimator or pipeline.

    Raises:
        PackError: If it contains k-nearest neighbours, support vectors or the like.
    """
    for value in iter_objects(estimator):
        attributes = get_library_attributes(value)
        if attributes.keys() & _ROW_ATTRIBUTES or (attributes and type(value).__name__ in _ROW_HOLDING_TYPE_NAMES):
            raise PackError(
                f"The model's {type(value).__name__} stores training patients' values, which the pack would contain.",
                field="out",
                cure="Use a model that does not store rows or, if everyone who gets the pack may see them, "
                "pass keep_rows=True.",
            )

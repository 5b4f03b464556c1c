"""The prototypes or, on request, the background rows of each hypothesis in focus that are nearest to the case."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from pydantic import NonNegativeInt

from argxai.explainers.base import ExplainerContext
from argxai.families.tabular.details import SimilarRowDetails
from argxai.families.tabular.model import BackgroundModel
from argxai.families.tabular.reference_cases import ReferenceCases
from argxai.models.base import Floats
from argxai.protocols import Explainer
from argxai.schema.base import DECIMAL_PLACES, round_for_output
from argxai.schema.evidence import Check, SimilarCase
from argxai.schema.spec import PackSpec
from argxai.schema.standards import compute_predicted_mask

_MAX_MATCHING_DISTANCE = 0.1  # two numbers match if they differ by at most this fraction of their range
_PROTOTYPE_PROBABILITIES: WeakKeyDictionary[BackgroundModel, Floats] = WeakKeyDictionary()


def collect_evidence(context: ExplainerContext, count: NonNegativeInt = 1) -> Iterator[SimilarCase]:
    """Yield the nearest reference cases of each hypothesis in focus, by Gower's distance.

    Rows are identified by row number only, since a table's index may identify a patient.

    Args:
        context: The pack specification, model, case and prediction to explain.
        count: The maximum number of reference cases for each hypothesis.
    """
    model = context.needs(BackgroundModel)
    background, row = model.background, context.row
    references = background.get_reference_cases(context.spec.model.shows_rows)
    if not len(references.rows):
        return
    reference_probabilities = predict_references(model, references)  # an empty case suffices to warm up the caches
    if np.isnan(row).all():
        return
    distances = background.compute_distances(row, references.rows).round(DECIMAL_PLACES)
    sorted_indices = np.argsort(distances, kind="stable")
    # An identical row may be the same patient, so it is not independent evidence.
    if (single_patient_mask := references.patient_counts == 1).any():
        identical_mask = np.all(np.isclose(references.rows, row, rtol=1e-6, atol=0, equal_nan=True), axis=1)
        sorted_indices = sorted_indices[~(identical_mask & single_patient_mask)[sorted_indices]]
    uncitable_mask = np.array([column.id in context.spec.uncitable_finding_ids for column in background.columns])
    for hypothesis in context.focus:
        hypothesis_index = context.spec.hypothesis_ids.index(hypothesis)
        positive_indices, negative_indices = (
            sorted_indices[case_mask[sorted_indices]]
            for case_mask in partition_references(context.spec, references, reference_probabilities, hypothesis_index)
        )
        for case_index in positive_indices[:count]:
            reference_row = references.rows[case_index]
            column_distances = background.compute_column_distances(reference_row, row)
            column_distances[uncitable_mask] = np.nan
            sorted_column_indices = np.argsort(column_distances, kind="stable")
            sorted_distances = column_distances[sorted_column_indices]  # NaN, for an unknown value, is in neither list
            shared_findings = [
                background.columns[column_index].id
                for column_index in sorted_column_indices[sorted_distances <= _MAX_MATCHING_DISTANCE].tolist()
            ]
            differing_indices = sorted_column_indices[sorted_distances > _MAX_MATCHING_DISTANCE][::-1].tolist()
            if not shared_findings:
                continue
            # The differences are relevant if the model predicts another hypothesis for the reference case.
            probabilities = reference_probabilities[case_index]
            checks = {
                "difference": Check(
                    bool(compute_predicted_mask(context.spec, probabilities[None])[0, hypothesis_index]),
                    round_for_output(probabilities[hypothesis_index]),
                )
            }
            if len(negative_indices):
                checks["closer"] = Check(
                    bool(distances[case_index] <= distances[negative_indices[0]]), float(distances[negative_indices[0]])
                )
            patient_count = int(references.patient_counts[case_index])
            yield SimilarCase(
                hypothesis=hypothesis,
                reference=references.format_name(case_index),
                distance=float(distances[case_index]),
                shared={name: context.case.findings[name] for name in shared_findings},
                differences={
                    background.columns[column_index].id: background.columns[column_index].value(
                        reference_row[column_index]
                    )
                    for column_index in differing_indices
                },
                checks=checks,
                details=SimilarRowDetails(
                    row=int(references.numbers[case_index]) if patient_count == 1 else None,
                    patients=patient_count,
                    diagnosed=references.labels is not None,
                ).to_dict(),
            )


def predict_references(model: BackgroundModel, references: ReferenceCases) -> Floats:
    """Return the model's output for the reference cases, shape (case_count, hypothesis_count). It is cached.

    Args:
        model: The model whose background supplied `references`.
        references: At least one prototype or row.
    """
    if references.rows is model.background.rows:
        return model.background_probabilities
    if (probabilities := _PROTOTYPE_PROBABILITIES.get(model)) is None:
        probabilities = _PROTOTYPE_PROBABILITIES[model] = model.predict_rows(references.rows)
    return probabilities


def partition_references(
    spec: PackSpec, references: ReferenceCases, probabilities: Floats, hypothesis_index: int
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Return masks of the reference cases with and without a hypothesis, by true label or else by prediction.

    Args:
        spec: Supplies the mode and the decision.
        references: The prototypes or rows.
        probabilities: The model's output for them, shape (case_count, hypothesis_count).
        hypothesis_index: The index of the hypothesis.
    """
    if (labels := references.labels) is not None:
        if labels.ndim == 2:
            return labels[:, hypothesis_index] == 1, labels[:, hypothesis_index] == 0
        return labels == hypothesis_index, (labels != hypothesis_index) & (labels >= 0)
    positive_mask = compute_predicted_mask(spec, probabilities)[:, hypothesis_index]
    return positive_mask, ~positive_mask


EXPLAINER = Explainer(
    collect_evidence,
    requires=BackgroundModel,
    evidence_kinds=("similar_case",),
    compute_reference_distances="argxai.families.tabular.oracles:compute_reference_distances",
)

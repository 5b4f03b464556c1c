"""Replace the patients in a tabular pack's background and findings with data that discloses none of them."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from argxai.families.tabular.background import BackgroundData
from argxai.families.tabular.reference_cases import average_row_groups, group_similar_rows
from argxai.families.tabular.unlinking import clip_columns, unlink_rows
from argxai.models.base import Floats
from argxai.models.disclosure import (
    KEEP_ROWS_HINT,
    MIN_PATIENT_COUNT,
    compute_clipped_range,
    estimate_population_range,
)
from argxai.schema.errors import PackError
from argxai.schema.spec import PackSpec


def anonymize_background(
    spec: PackSpec, rows: Floats, labels: NDArray[np.int64] | None, declared_ranges: Collection[str] = ()
) -> tuple[PackSpec, BackgroundData]:
    """Return the specification with clipped ranges, and a background of unlinked values with prototypes.

    Args:
        spec: Its findings are the columns of `rows`.
        rows: One encoded case per patient, shape (row_count, column_count), with NaN for unknown findings.
        labels: The true hypotheses as in `BackgroundData`, or None.
        declared_ranges: Ids of the findings whose `range` is the user's and is retained.

    Raises:
        PackError: If there are fewer than `MIN_PATIENT_COUNT` rows, or values of a numeric finding.
    """
    if len(rows) < MIN_PATIENT_COUNT:
        raise PackError(
            f"background must have at least {MIN_PATIENT_COUNT} patients to be anonymized, got {len(rows)}.",
            field="background",
            cure=KEEP_ROWS_HINT,
        )
    columns = list(spec.findings)
    for column_index, (column, values) in enumerate(zip(spec.findings, rows.T, strict=True)):
        if column.states:
            continue
        if (known_count := int((~np.isnan(values)).sum())) < MIN_PATIENT_COUNT:
            raise PackError(
                f"Column '{column.id}' must have at least {MIN_PATIENT_COUNT} values to be anonymized, "
                f"got {known_count}.",
                field="background",
                cure=KEEP_ROWS_HINT,
            )
        columns[column_index] = column.model_copy(
            update={
                "range": column.range if column.id in declared_ranges else compute_clipped_range(values),
                "population_range": column.population_range or estimate_population_range(values),
            }
        )
    sample = BackgroundData(columns, clip_columns(columns, rows), labels)
    groups = group_similar_rows(columns, sample.rows, sample.labels)
    background = BackgroundData(
        columns,
        unlink_rows(columns, sample.rows, groups),
        prototypes=average_row_groups(columns, sample.rows, sample.labels, groups),
    )
    # A copy would retain the cached `finding_by_id`.
    spec_fields = {name: getattr(spec, name) for name in spec.model_fields_set}
    return PackSpec.model_validate(spec_fields | {"findings": columns}), background

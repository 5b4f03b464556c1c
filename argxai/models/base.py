"""The required and optional model protocols. An explainer requests the protocol that it needs."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from argxai.schema.base import Value
from argxai.schema.case import Case
from argxai.schema.spec import Finding

Floats = NDArray[np.float64]


class Model(Protocol):
    """The protocol that every model implements."""

    explainers: tuple[str, ...]  # the default explainers, used unless the pack lists others

    def predict(self, cases: Sequence[Case]) -> Floats:
        """Return probabilities of shape (case_count, hypothesis_count), in the pack's hypothesis order.

        Args:
            cases: The cases to predict.
        """


@runtime_checkable
class IntervalModel(Protocol):
    """A model that can estimate the uncertainty of its probabilities."""

    def intervals(self, case: Case) -> Floats | None:
        """Return the 95% credible intervals as (low, high), shape (hypothesis_count, 2), or None if unavailable.

        Args:
            case: The case to predict.
        """


@runtime_checkable
class RowModel(Protocol):
    """A model on findings. A row holds `Finding.code` for each column, and NaN for an unknown finding."""

    @property
    def columns(self) -> tuple[Finding, ...]:
        """The findings that the model reads, in column order."""

    def predict_rows(self, rows: Floats) -> Floats:
        """Return probabilities of shape (row_count, hypothesis_count), with zeros for an impossible row.

        Args:
            rows: Encoded cases, shape (row_count, column_count), with NaN for unknown findings.
        """

    def sample_rows(self, count: int, seed: int) -> Floats:
        """Return rows sampled from the model or its background data, shape (count, column_count).

        Args:
            count: The number of rows.
            seed: The random seed.
        """


def encode_rows(columns: Sequence[Finding], cases: Iterable[Mapping[str, Value]]) -> Floats:
    """Return the cases as codes, shape (case_count, column_count), with NaN for unknown findings.

    Args:
        columns: The findings that the model reads, in column order.
        cases: For each case, its known values by finding id.
    """
    rows = [
        [column.code(known_findings[column.id]) if column.id in known_findings else np.nan for column in columns]
        for known_findings in cases
    ]
    return np.array(rows, dtype=np.float64).reshape(len(rows), len(columns))

"""Bounds on the gain and the distance of a segment, which is a run of consecutive allowed values of one finding.

Within a segment, a finding's term deviates from its chord by no more than its total variation, and by no more than a
quarter of the segment's width times the total variation of its slope. Both are differences of cumulative sums, so a
bound costs the same for any segment. It is exact for a term that is linear in the finding.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from argxai.families.tabular.background import BackgroundData
from argxai.models.base import Floats

type Indices = NDArray[np.intp]

SPLIT_COUNT = 16  # the number of parts into which a segment is split


class Segments(NamedTuple):
    """The inclusive index bounds of segments in a `ScoreTable`."""

    first_indices: Indices
    last_indices: Indices


class ScoreTable:
    """The allowed values of all findings end to end, with their terms of the class scores."""

    def __init__(self, background: BackgroundData, column_values: Sequence[Floats], terms: Sequence[Floats]) -> None:
        """Concatenate the columns, and accumulate the variation of each term and of its slope.

        Args:
            background: Supplies the scale of the distance.
            column_values: The allowed codes of each finding, in ascending order.
            terms: The term of each finding at these codes, each of shape (value_count, class_count).
        """
        self.background = background
        value_counts = [len(values) for values in column_values]
        self.offsets = np.cumsum([0, *value_counts])
        self.column_indices = np.repeat(np.arange(len(value_counts)), value_counts)
        self.values, self.terms = np.concatenate(column_values), np.concatenate(terms)
        self.max_total_gain = sum(float(np.ptp(column_terms)) for column_terms in terms if len(column_terms)) + 1
        self.variations, self.slope_variations = np.zeros_like(self.terms), np.zeros_like(self.terms)
        for start, values, column_terms in zip(self.offsets[:-1], column_values, terms, strict=True):
            differences = np.diff(column_terms, axis=0)
            slope_changes = np.diff(differences / np.diff(values)[:, None], axis=0)
            self.variations[start + 1 : start + len(values)] = np.abs(differences).cumsum(axis=0)
            self.slope_variations[start + 2 : start + len(values)] = np.abs(slope_changes).cumsum(axis=0)

    def bind_case(self, row: Floats, case_terms: Floats, contrasts: Floats) -> CaseSegments:
        """Return the table's gains and distances relative to one case.

        Args:
            row: The encoded case, shape (column_count,), with NaN for unknown findings.
            case_terms: Each finding's term for the case, shape (column_count, class_count).
            contrasts: The score difference that each constraint is on, shape (constraint_count, class_count).
        """
        return CaseSegments(self, row, case_terms, contrasts)


@dataclass(frozen=True)
class CaseSegments:
    """The gains and distances of a `ScoreTable` for one case and goal; see `ScoreTable.bind_case`."""

    table: ScoreTable
    row: Floats
    case_terms: Floats
    contrasts: Floats

    def list_initial_segments(self) -> Segments:
        """Return segments, in ascending order, that cover every change of a known finding.

        Each state is a segment, and no segment contains the case's own value, so the distance is concave in each.
        """
        table, bounds = self.table, []
        for column_index in np.flatnonzero(~np.isnan(self.row)).tolist():
            start, end = table.offsets[column_index : column_index + 2].tolist()
            values, value = table.values[start:end], self.row[column_index]
            if table.background.numeric_mask[column_index]:
                bounds.append((start, start + int(values.searchsorted(value)) - 1))
                bounds.append((start + int(values.searchsorted(value, side="right")), end - 1))
            else:
                bounds += [(index, index) for index in (start + np.flatnonzero(values != value)).tolist()]
        first_indices, last_indices = np.array(bounds, dtype=np.intp).reshape(-1, 2).T
        return split_segments(
            Segments(first_indices[first_indices <= last_indices], last_indices[first_indices <= last_indices])
        )[1]

    def compute_changes(self, indices: Indices) -> tuple[Floats, Floats]:
        """Return the distance and the gains of single changes, shaped as `indices` and with one more axis.

        Args:
            indices: Indices into the table, of any shape.
        """
        table = self.table
        columns = table.column_indices[indices]
        distances = np.abs(table.values[indices] - self.row[columns]) / table.background.column_spans[columns]
        return np.minimum(distances, 1), (table.terms[indices] - self.case_terms[columns]) @ self.contrasts.T

    def compute_lower_bounds(self, segments: Segments, distance_weights: Floats, gain_weights: Floats) -> Floats:
        """Return a lower bound on the weighted distance minus the weighted gains, shape (segment_count, weight_count).

        Args:
            segments: The segments to bound.
            distance_weights: Not negative, shape (weight_count,).
            gain_weights: Not negative, shape (constraint_count, weight_count).
        """
        table, (first_indices, last_indices) = self.table, segments
        distances, gains = self.compute_changes(np.stack(segments))
        deviations = np.minimum(
            table.variations[last_indices] - table.variations[first_indices],
            (table.slope_variations[last_indices] - table.slope_variations[np.minimum(first_indices + 1, last_indices)])
            * ((table.values[last_indices] - table.values[first_indices]) / 4)[:, None],
        )
        gains += deviations @ np.abs(self.contrasts.T)
        bounds: Floats = (distances[..., None] * distance_weights - gains @ gain_weights).min(axis=0)
        return bounds


def split_segments(segments: Segments) -> tuple[Indices, Segments]:
    """Return up to `SPLIT_COUNT` parts of each segment, in order, with the index of each part's parent.

    Args:
        segments: The segments to split. One with a single value is its own only part.
    """
    first_indices, last_indices = segments.first_indices[:, None], segments.last_indices[:, None]
    edges = first_indices + (last_indices + 1 - first_indices) * np.arange(SPLIT_COUNT + 1) // SPLIT_COUNT
    nonempty_mask = edges[:, 1:] > edges[:, :-1]
    return nonempty_mask.nonzero()[0], Segments(edges[:, :-1][nonempty_mask], edges[:, 1:][nonempty_mask] - 1)

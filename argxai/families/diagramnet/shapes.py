"""Stages 4 and 5: piecewise-linear murmur shapes, fitted by exhaustive search over break points.

For fixed break points a shape is linear in its start level and slopes, so least squares has a closed form. Every
contour is resampled to `GRID_POINT_COUNT` values, so that solution is precomputed once per shape for all break points.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement, product
from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import ConfigDict, Field, model_validator

from argxai.schema.base import Schema

Phase = Literal["systole", "diastole"]
Doubles = NDArray[np.float64]
UnitFraction = Annotated[float, Field(ge=0, le=1)]

GRID_POINT_COUNT = 40
GRID = np.linspace(0, 1, GRID_POINT_COUNT)
MAX_SEGMENT_COUNT = 4  # each additional segment multiplies the search space by about 10


class ShapeSegment(Schema):
    """One linear segment of a murmur shape.

    `slope` is 0 or the name of a fitted slope parameter: `up` rises, and `-up` falls with the same magnitude.
    """

    model_config = ConfigDict(coerce_numbers_to_str=True)

    slope: str = Field(pattern=r"^(0|-?[A-Za-z]\w*)$")
    max_ms: float | None = Field(None, gt=0)
    min_share: UnitFraction = 0  # the minimum fraction of the murmur's duration


class MurmurShape(Schema):
    """The murmur of a hypothesis: consecutive linear segments from a fitted start level.

    Empty `pieces` denote the absence of a murmur.
    """

    phase: Phase | None = None
    pieces: tuple[ShapeSegment, ...] = Field((), max_length=MAX_SEGMENT_COUNT)
    typical: tuple[
        tuple[UnitFraction, UnitFraction], ...
    ] = ()  # (fraction of the phase, amplitude), for counterfactuals

    @model_validator(mode="after")
    def _validate_segments(self) -> Self:
        if bool(self.pieces) != bool(self.phase):
            raise ValueError(
                f"phase and pieces must be set together, got phase={self.phase} and {len(self.pieces)} pieces"
            )
        if self.pieces and all(segment.max_ms for segment in self.pieces):
            raise ValueError("at least one entry of pieces must omit max_ms, so that the shape fits any duration")
        if sum(segment.min_share for segment in self.pieces) > 0.9 or any(
            segment.max_ms and segment.min_share for segment in self.pieces
        ):
            raise ValueError("min_share must sum to at most 0.9 over pieces, and cannot be combined with max_ms")
        if list(self.typical) != sorted(self.typical):
            raise ValueError(f"typical must be in ascending order, got {list(self.typical)}")
        return self

    @cached_property
    def slope_signs(self) -> Doubles:
        """Return the sign (1, -1 or 0) of each slope in each segment, of shape (segment_count, slope_count)."""
        slope_names = list(dict.fromkeys(segment.slope.lstrip("-") for segment in self.pieces if segment.slope != "0"))
        signs = [
            [(segment.slope == slope_name) - (segment.slope == f"-{slope_name}") for slope_name in slope_names]
            for segment in self.pieces
        ]
        return np.array(signs, dtype=np.float64).reshape(len(self.pieces), len(slope_names))

    @property
    def parameter_count(self) -> int:
        """Return the number of fitted parameters: the start level, the inner break points and the slopes."""
        return len(self.pieces) + int(self.slope_signs.shape[1])

    def compute_basis(self, break_points: Doubles) -> Doubles:
        """Compute the basis functions whose coefficients are the start level and the slopes.

        Args:
            break_points: Shape (..., segment_count + 1), ascending from 0 to 1.

        Returns:
            Shape (..., 1 + slope_count, GRID_POINT_COUNT).
        """
        segment_ramps = np.clip(GRID - break_points[..., :-1, None], 0, np.diff(break_points)[..., None])
        return np.concatenate([np.ones_like(segment_ramps[..., :1, :]), self.slope_signs.T @ segment_ramps], axis=-2)


@dataclass(frozen=True)
class ShapeFit:
    """The least-squares fit of one shape to a murmur's contour."""

    curve: Doubles  # over GRID
    break_points: Doubles  # from 0 to 1
    error: float  # the squared error, as a fraction of the contour's energy


class ShapeFitter:
    """Finds the least-squares break points on `GRID`, subject to the declared sign of each slope."""

    def __init__(self, shape: MurmurShape) -> None:
        """Precompute the inverse Gram matrix of every admissible combination of break points.

        Args:
            shape: The shape to fit.
        """
        self.shape = shape
        inner_break_points = np.array(list(combinations_with_replacement(GRID, max(len(shape.pieces) - 1, 0))))
        break_points = np.pad(inner_break_points, ((0, 0), (1, 1)), constant_values=(0, 1))
        break_points = break_points[
            (np.diff(break_points) >= ([segment.min_share for segment in shape.pieces] or [0])).all(axis=1)
        ]
        # A slope has no effect if its segments have zero length. A slope with a minimum length is also tried at 0.
        required_slope_mask = np.abs(shape.slope_signs).T @ [segment.min_share for segment in shape.pieces] > 0
        mask_options = np.array(
            list(product((1.0,), *((1.0, 0.0) if is_required else (1.0,) for is_required in required_slope_mask)))
        )
        parameter_masks, break_points = (
            np.tile(mask_options, (len(break_points), 1)),
            np.repeat(break_points, len(mask_options), axis=0),
        )
        max_segment_seconds = np.array([(segment.max_ms or np.inf) / 1000 for segment in shape.pieces] or [np.inf])
        # The maximum murmur duration of each candidate. In descending order, the admissible candidates form a prefix.
        max_durations = (max_segment_seconds / np.maximum(np.diff(break_points), 1e-12)).min(axis=1)
        sort_order = np.argsort(-max_durations, kind="stable")
        self._break_points, self._negated_max_durations = break_points[sort_order], -max_durations[sort_order]
        if shape.pieces:
            # Basis functions are sums of hinge functions, so `fit_contour` needs only one dot product per hinge.
            self._hinge_functions = np.maximum(GRID - GRID[:, None], 0)
            self._knot_indices = np.rint(self._break_points.T * (GRID_POINT_COUNT - 1)).astype(np.intp)
            self._slope_changes = np.diff(np.pad(shape.slope_signs, ((1, 1), (0, 0))), axis=0).T
            basis = shape.compute_basis(self._break_points)
            gram = basis @ basis.transpose(0, 2, 1) + 1e-9 * np.eye(basis.shape[1])  # ridge for empty segments
            gram_masks = parameter_masks[sort_order, :, None] * parameter_masks[sort_order, None, :]
            inverse_grams = np.linalg.inv(np.where(gram_masks, gram, np.eye(basis.shape[1]))) * gram_masks
            self._inverse_grams = np.ascontiguousarray(inverse_grams.transpose(1, 2, 0))

    def fit_contour(self, contour: Doubles, duration_seconds: float) -> ShapeFit:
        """Fit the shape to a murmur.

        Args:
            contour: The murmur's amplitude over `GRID`, of shape (GRID_POINT_COUNT,).
            duration_seconds: The murmur's duration, which determines the break points that satisfy `max_ms`.

        Returns:
            The fit with the lowest squared error, or a constant fit if no candidate satisfies the slope signs.
        """
        if not self.shape.pieces:
            return ShapeFit(np.zeros(GRID_POINT_COUNT), self._break_points[0], 1.0)
        candidate_count = int(np.searchsorted(self._negated_max_durations, -duration_seconds, side="right"))
        dot_products = np.empty((self._inverse_grams.shape[0], candidate_count))
        dot_products[0] = contour.sum()
        dot_products[1:] = (
            self._slope_changes @ (self._hinge_functions @ contour)[self._knot_indices[:, :candidate_count]]
        )
        coefficients = np.einsum("ijc,jc->ic", self._inverse_grams[:, :, :candidate_count], dot_products)
        explained_energy = np.where(
            (coefficients[1:] >= -1e-9).all(axis=0), np.einsum("ic,ic->c", coefficients, dot_products), -np.inf
        )
        best_index = int(explained_energy.argmax())
        is_flat = not np.isfinite(explained_energy[best_index])
        curve = (
            np.full(GRID_POINT_COUNT, contour.mean())
            if is_flat
            else coefficients[:, best_index] @ self.shape.compute_basis(self._break_points[best_index])
        )
        residual = contour - curve
        return ShapeFit(
            curve, self._break_points[best_index], float(residual @ residual / max(contour @ contour, 1e-30))
        )

"""Adapt a classifier that requires complete rows to a model that marginalizes unknown findings."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Protocol, runtime_checkable

import numpy as np

from argxai.families.tabular.background import BackgroundData
from argxai.families.tabular.engines.selection import select_engine
from argxai.families.tabular.engines.verified import VerifiedEngine
from argxai.families.tabular.grouped_classes import GroupedTabularModel
from argxai.families.tabular.marginals import WEIGHT_TOLERANCE, MarginalQuadrature, compute_column_distributions
from argxai.models.base import Floats, encode_rows
from argxai.schema.base import DECIMAL_PLACES
from argxai.schema.case import Case
from argxai.schema.errors import CaseError, PackError
from argxai.schema.spec import Finding, PackSpec

Classifier = Callable[[Floats], Floats]  # rows of codes, with NaN only for `missing: model` -> probabilities

DEFAULT_IMPUTATION_COUNT = 32  # background rows that an unknown finding is averaged over
_MAX_BATCH_ROWS = 16384
_FIXED_BATCH_ROWS = 256
_SINGLE_FINDING_ROW_COUNT = 256
_MAX_ABSOLUTE_VALUE = 1e30  # many models compute in float32, which overflows at about 3e38
_ROUNDING_TOLERANCE = 1e-13  # differences this small vanish when probabilities are rounded
_FLOAT32_TOLERANCE = 1e-3  # for probabilities that were computed in single precision


@runtime_checkable
class BackgroundModel(Protocol):
    """A row model that stores background rows and its probabilities for them."""

    background: BackgroundData
    background_probabilities: Floats

    def predict_rows(self, rows: Floats) -> Floats:
        """Return probabilities of shape (row_count, hypothesis_count).

        Args:
            rows: Encoded cases, shape (row_count, column_count), with NaN for unknown findings.
        """


class TabularModel:
    """A model that averages a classifier's output over background rows that impute the unknown findings."""

    explainers: tuple[str, ...] = (
        "attribution",
        "exclusion",
        "black_box_counterfactual",
        "similar_case",
        "doubt",
        "unfamiliar",
        "imputation_spread",
    )

    def __init__(
        self,
        spec: PackSpec,
        classifier: Classifier,
        background: BackgroundData,
        imputation_count: int = DEFAULT_IMPUTATION_COUNT,
    ):
        """Validate the classifier on the background rows, and select the imputation rows and an exact engine.

        Args:
            spec: The pack specification, which supplies `mode` and the hypothesis order.
            classifier: Maps complete encoded rows to probabilities.
            background: The model's background data.
            imputation_count: The number of background rows to average over, set by the `stand_ins` option.

        Raises:
            PackError: If `imputation_count` is not a positive integer, or the classifier's output is invalid,
                non-deterministic or dependent on other rows.
        """
        if not isinstance(imputation_count, int) or imputation_count < 1:
            raise PackError(
                f"stand_ins must be an integer of at least 1, got {imputation_count!r:.40}.", field="stand_ins"
            )
        self.background = background
        self.classifier = classifier
        # NaN in any other column reaches the classifier, since its finding has `missing: model`.
        self.marginalized_mask = np.array([column.missing == "marginalize" for column in background.columns])
        self._hypothesis_ids = spec.hypothesis_ids
        self._hypothesis_count = len(spec.hypotheses)
        self._is_exclusive = spec.mode == "exclusive"
        self._uses_fixed_batches = self._is_batch_dependent()
        self._reference_rows: Floats = np.where(self.marginalized_mask, background.imputed_rows, background.rows)
        self.background_probabilities: Floats = self._predict_with_classifier(self._reference_rows).round(
            DECIMAL_PLACES
        )
        # Stratify by the model's output, so that the mean over a few rows approximates the mean over all.
        probabilities = self.background_probabilities
        ranked_indices = np.lexsort((probabilities.max(axis=1), probabilities.argmax(axis=1)))
        row_count = min(imputation_count, len(ranked_indices))
        self.imputation_rows: Floats = background.imputed_rows[
            ranked_indices[(2 * np.arange(row_count) + 1) * len(ranked_indices) // (2 * row_count)]
        ]
        self.distributions = compute_column_distributions(background.rows, self.marginalized_mask)
        self.verified_engine: VerifiedEngine | None = None
        if self._is_exclusive:
            self.verified_engine = select_engine(
                classifier, self._predict_with_classifier, background, self.distributions, self._reference_rows
            )
        self.fingerprint = hashlib.sha256(
            background.to_json_lines(spec.hypothesis_ids) + probabilities.tobytes()
        ).hexdigest()

    @property
    def columns(self) -> tuple[Finding, ...]:
        """The findings that the model reads, in column order."""
        return self.background.columns

    @property
    def engine_name(self) -> str:
        """The exact engine in use, "linear" or "trees", or "general" if the model is only called."""
        return self.verified_engine.engine.name if self.verified_engine else "general"

    @property
    def weight_tolerance(self) -> float:
        """The maximum error of `predict_leave_one_out`, in log odds."""
        return 0.0 if self.verified_engine else WEIGHT_TOLERANCE

    @cached_property
    def prior_probabilities(self) -> Floats:
        """The mean output over the background, shape (hypothesis_count,)."""
        if self.marginalized_mask.all():  # the same rows as for unknown findings, so that no findings cause no shift
            return self._predict_unrounded(np.full((1, len(self.columns)), np.nan)).reshape(-1)
        probabilities: Floats = self.background_probabilities.mean(axis=0)
        return probabilities

    def group_classes(self, spec: PackSpec) -> GroupedTabularModel:
        """Return the model of `spec.hypotheses`, conditional on one of them being true.

        Args:
            spec: Its `class_groups` name some or all of this model's classes.
        """
        return GroupedTabularModel(self, self._hypothesis_ids, spec, self.background, self.background_probabilities)

    def predict(self, cases: Sequence[Case]) -> Floats:
        """Return probabilities of shape (case_count, hypothesis_count).

        Args:
            cases: The cases to predict.
        """
        return self.predict_rows(encode_rows(self.columns, (case.findings for case in cases)))

    def predict_rows(self, rows: Floats) -> Floats:
        """Return probabilities of shape (row_count, hypothesis_count), averaged over imputations of unknown findings.

        Args:
            rows: Encoded cases, shape (row_count, column_count), with NaN for unknown findings.

        Raises:
            CaseError: If the absolute value of a number exceeds 1e30.
        """
        return self._predict_unrounded(rows).round(DECIMAL_PLACES)

    def complete_row(self, row: Floats) -> Floats:
        """Return the rows whose mean output is the prediction, shape (completion_count, column_count).

        Args:
            row: The encoded case, shape (column_count,), with NaN for unknown findings.
        """
        imputed_mask = np.isnan(row) & self.marginalized_mask
        return np.where(imputed_mask, self.imputation_rows, row) if imputed_mask.any() else row[None]

    def predict_leave_one_out(self, row: Floats) -> tuple[Floats, Floats]:
        """Return the probabilities of a case, and their means when each column in turn is drawn from its distribution.

        A finding that is already marginalized gets the probabilities of the case.

        Args:
            row: The encoded case, shape (column_count,), with NaN for unknown findings.

        Returns:
            Shapes (hypothesis_count,) and (column_count, hypothesis_count), not rounded.
        """
        probabilities, completed_rows = self._predict_unrounded(row[None])[0], self.complete_row(row)
        column_mask = ~(np.isnan(row) & self.marginalized_mask)
        if self.verified_engine:
            means = self.verified_engine.engine.predict_leave_one_out(completed_rows)
            return probabilities, np.where(column_mask[:, None], means, probabilities)
        return probabilities, self._quadrature.predict_leave_one_out(
            self._predict_unrounded, row, probabilities, column_mask, len(completed_rows)
        )

    def predict_single_findings(self, row: Floats) -> Floats:
        """Return the mean output over up to 256 background rows when one column in turn has the case's value.

        Args:
            row: The encoded case, shape (column_count,), with NaN for unknown findings.

        Returns:
            Shape (column_count + 1, hypothesis_count). The last row is the mean with no column set.
        """
        sample_rows = np.random.default_rng(0).permutation(self._reference_rows)[:_SINGLE_FINDING_ROW_COUNT]
        column_masks = np.eye(len(row) + 1, len(row), dtype=bool) & ~(np.isnan(row) & self.marginalized_mask)
        return np.array(
            [self._predict_complete_rows(np.where(mask, row, sample_rows)).mean(axis=0) for mask in column_masks]
        )

    @cached_property
    def _quadrature(self) -> MarginalQuadrature:
        return MarginalQuadrature(self.distributions)

    def _predict_unrounded(self, rows: Floats) -> Floats:
        if len(overflow_indices := np.nonzero(np.abs(rows) > _MAX_ABSOLUTE_VALUE)[1]):
            finding_id = self.columns[overflow_indices[0]].id
            raise CaseError(
                f"'{finding_id}' is too large: its magnitude must be at most {_MAX_ABSOLUTE_VALUE:g}.",
                field=f"findings.{finding_id}",
            )
        incomplete_mask = (np.isnan(rows) & self.marginalized_mask).any(axis=1)
        if len(rows) == 1 and not incomplete_mask[0]:
            return self._predict_complete_rows(rows)
        probabilities = np.empty((len(rows), self._hypothesis_count))
        imputation_count = len(self.imputation_rows)
        batch_size = max(_MAX_BATCH_ROWS // imputation_count, 1) if incomplete_mask.any() else _MAX_BATCH_ROWS
        for start in range(0, len(rows), batch_size):
            batch_slice, batch_incomplete_mask = (
                slice(start, start + batch_size),
                incomplete_mask[start : start + batch_size],
            )
            complete_rows, incomplete_rows = (
                rows[batch_slice][~batch_incomplete_mask],
                rows[batch_slice][batch_incomplete_mask][:, None],
            )
            imputed_rows = np.where(
                np.isnan(incomplete_rows) & self.marginalized_mask, self.imputation_rows, incomplete_rows
            ).reshape(-1, rows.shape[1])
            batch_probabilities = self._predict_complete_rows(np.concatenate([complete_rows, imputed_rows]))
            probabilities[batch_slice][~batch_incomplete_mask] = batch_probabilities[: len(complete_rows)]
            probabilities[batch_slice][batch_incomplete_mask] = (
                batch_probabilities[len(complete_rows) :]
                .reshape(-1, imputation_count, self._hypothesis_count)
                .mean(axis=1)
            )
        return probabilities

    def sample_rows(self, count: int, seed: int) -> Floats:
        """Return imputed background rows in random order, shape (count, column_count), repeated if there are too few.

        Args:
            count: The number of rows.
            seed: The random seed.
        """
        imputed_rows = self.background.imputed_rows
        return imputed_rows[np.resize(np.random.default_rng(seed).permutation(len(imputed_rows)), count)]

    def _predict_complete_rows(self, rows: Floats) -> Floats:
        if self.verified_engine and np.isfinite(probabilities := self.verified_engine.engine.predict_rows(rows)).all():
            return probabilities
        return self._predict_with_classifier(rows)  # which also reports why a row has no finite output

    def _predict_with_classifier(self, rows: Floats) -> Floats:
        if not self._uses_fixed_batches:
            return self._run_classifier(rows)
        padded_batches = np.resize(rows, (-(-len(rows) // _FIXED_BATCH_ROWS), _FIXED_BATCH_ROWS, rows.shape[1]))
        return np.concatenate([self._run_classifier(batch) for batch in padded_batches])[: len(rows)]

    def _is_batch_dependent(self) -> bool:
        """Return whether the output depends on the batch size, as the summation order of float32 matrix products does.

        Raises:
            PackError: If the output is non-deterministic, or a row's output depends on the other rows.
        """
        rows = np.resize(self.background.imputed_rows, (_FIXED_BATCH_ROWS, len(self.columns)))
        full_batch_output = self._run_classifier(rows)
        if np.abs(self._run_classifier(rows) - full_batch_output).max() > _ROUNDING_TOLERANCE:
            hint = "Set the model's seed, or switch the model to evaluation mode."
            raise PackError(
                "The model must be deterministic, but returned different outputs for the same rows.",
                field="model",
                cure=hint,
            )
        split_batch_output = np.concatenate([self._run_classifier(batch) for batch in np.split(rows, [1, 2, 3, 6, 23])])
        if np.abs(split_batch_output - full_batch_output).max() > _FLOAT32_TOLERANCE:
            hint = "Fit scalers and encoders once, on the training data, and not on the rows that are predicted."
            raise PackError(
                "The model's output for a row depends on the other rows in the batch.", field="model", cure=hint
            )
        return bool(np.abs(split_batch_output - full_batch_output).max() > _ROUNDING_TOLERANCE)

    def _run_classifier(self, rows: Floats) -> Floats:
        probabilities = np.asarray(self.classifier(rows), dtype=np.float64)
        if probabilities.shape in ((len(rows),), (len(rows), 1)):
            probabilities = probabilities.reshape(-1, 1)
            if self._is_exclusive and self._hypothesis_count == 2:  # by convention, the probability of the second class
                probabilities = np.hstack([1 - probabilities, probabilities])
        if probabilities.shape != (len(rows), self._hypothesis_count):
            message = (
                f"Model output must have shape ({len(rows)}, {self._hypothesis_count}), got {probabilities.shape}."
            )
            raise PackError(message, field="model", cure="Name one hypothesis for each output column.")
        if not (np.abs(probabilities - 0.5) <= 0.5 + _FLOAT32_TOLERANCE).all():
            hint = "Return probabilities, not logits, scores or NaN."
            raise PackError(
                f"Model output must be in [0, 1], got values from {probabilities.min():g} to {probabilities.max():g}.",
                field="model",
                cure=hint,
            )
        if self._is_exclusive and np.abs(probabilities.sum(axis=1) - 1).max() > _FLOAT32_TOLERANCE:
            hint = "If several hypotheses can hold at once, set the mode to 'multilabel'."
            raise PackError(
                "Model output must sum to 1 in each row, got a deviation of "
                f"{np.abs(probabilities.sum(axis=1) - 1).max():g}.",
                field="model",
                cure=hint,
            )
        return probabilities.clip(0, 1)

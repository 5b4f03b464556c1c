"""A regressor whose hypotheses are bands of its value."""

import hashlib

import numpy as np
from numpy.typing import NDArray

from argxai.families.tabular.background import BackgroundData
from argxai.families.tabular.model import Classifier
from argxai.families.tabular.outcomes.options import RegressionOptions
from argxai.models.base import Floats, encode_rows
from argxai.models.outcome import OutcomeModel
from argxai.schema.base import DECIMAL_PLACES, round_for_output
from argxai.schema.case import Case
from argxai.schema.errors import ArgxaiError, CaseError, PackError
from argxai.schema.outcome import Outcome, OutcomeBand
from argxai.schema.spec import PackSpec

_RANGE_QUANTILES = (0.025, 0.975)


class MarginalRegressor:
    """A regressor on encoded rows, averaged over imputations of unknown findings.

    It has the interface of a `BackgroundModel`, with the value as its single output column, so that the counterfactual
    search and the outlier check apply to it.
    """

    def __init__(self, predict: Classifier, background: BackgroundData, imputation_count: int) -> None:
        """Validate the regressor on the background rows, and select the imputation rows.

        Args:
            predict: Maps encoded rows to one value each.
            background: The model's background data.
            imputation_count: The number of background rows to average over.

        Raises:
            PackError: If the output is not one finite number per row, or is non-deterministic.
        """
        self._predict = predict
        self.background = background
        self.columns = background.columns
        self.marginalized_mask = np.array([column.missing == "marginalize" for column in self.columns])
        self.reference_rows: Floats = np.where(self.marginalized_mask, background.imputed_rows, background.rows)
        values = self._run_regressor(self.reference_rows, PackError)
        if not np.allclose(values, self._run_regressor(self.reference_rows, PackError), rtol=1e-9, atol=0):
            raise PackError("The model must be deterministic, but its values for the same rows differ.", field="model")
        self.background_probabilities: Floats = values[:, None]
        row_count = min(imputation_count, len(values))
        ranks = (2 * np.arange(row_count) + 1) * len(values) // (2 * row_count)
        self._imputation_rows = background.imputed_rows[np.argsort(values, kind="stable")[ranks]]

    def predict_completions(self, rows: Floats) -> Floats:
        """Return the values, shape (row_count, completion_count). Rows without unknown findings need one completion.

        Args:
            rows: Encoded cases, shape (row_count, column_count), with NaN for unknown findings.
        """
        imputed_mask = np.isnan(rows) & self.marginalized_mask
        if imputed_mask.any():
            completed_rows = np.where(imputed_mask[:, None], self._imputation_rows, rows[:, None])
        else:
            completed_rows = rows[:, None]
        return self._run_regressor(completed_rows.reshape(-1, rows.shape[1]), CaseError).reshape(len(rows), -1)

    def predict_rows(self, rows: Floats) -> Floats:
        """Return the mean value over the completions, shape (row_count, 1).

        Args:
            rows: Encoded cases, shape (row_count, column_count), with NaN for unknown findings.
        """
        if not len(rows):
            return np.empty((0, 1))
        values: Floats = self.predict_completions(rows).mean(axis=1, keepdims=True).round(DECIMAL_PLACES)
        return values

    def sample_rows(self, count: int, seed: int) -> Floats:
        """Return imputed background rows, shape (count, column_count).

        Args:
            count: The number of rows.
            seed: The random seed.
        """
        rows: Floats = np.random.default_rng(seed).choice(self.background.imputed_rows, count)
        return rows

    def _run_regressor(self, rows: Floats, error_type: type[ArgxaiError]) -> Floats:
        values = np.asarray(self._predict(rows), dtype=np.float64)
        if values.size != len(rows):
            message = f"A regressor's output must have shape ({len(rows)},), got {values.shape}."
            raise PackError(message, field="model", cure="Wrap one output at a time.")
        if not np.isfinite(values).all():
            raise error_type("The model's value for these findings is not a finite number.")
        return values.ravel()


class RegressionModel(OutcomeModel):
    """A model whose verdict is the band of a regressor's value."""

    explainers: tuple[str, ...] = ("regression", "regression_counterfactual")
    template_family = "regression"

    def __init__(
        self,
        spec: PackSpec,
        predict: Classifier,
        background: BackgroundData,
        imputation_count: int,
        options: RegressionOptions,
    ) -> None:
        """Validate the bands and the regressor.

        Args:
            spec: Supplies the ids of the bands, which are its hypotheses.
            predict: Maps encoded rows to one value each.
            background: The model's background data.
            imputation_count: The number of background rows over which unknown findings are marginalized.
            options: The predicted quantity and the bands' lower bounds.

        Raises:
            PackError: If there is not one lower bound per hypothesis, or the pack has settings for probabilities.
        """
        if len(options.lower_bounds) != len(spec.hypotheses) or spec.mode != "exclusive" or spec.decision:
            raise PackError(
                "A regressor needs one lower bound for each hypothesis, mode 'exclusive' and no decision.",
                field="model.regression",
            )
        self.classifier = predict
        self.background = background
        self.regressor = MarginalRegressor(predict, background, imputation_count)
        self.options = options
        self.band_ids = spec.hypothesis_ids
        self.fingerprint = hashlib.sha256(
            background.to_json_lines(spec.hypothesis_ids) + self.regressor.background_probabilities.tobytes()
        ).hexdigest()

    def find_band_indices(self, values: Floats) -> NDArray[np.intp]:
        """Return the index of each value's band. A value below all bounds is in the first band.

        Args:
            values: The regressor's values, of any shape.
        """
        return np.searchsorted(self.options.lower_bounds[1:], values.round(DECIMAL_PLACES), side="right")

    def compute_outcome(self, case: Case) -> Outcome:
        """Return the value, and the central 95% of its values over the imputations of unknown findings.

        Args:
            case: The case to predict.
        """
        [values] = self.regressor.predict_completions(encode_rows(self.regressor.columns, [case.findings]))
        value = round_for_output(values.mean())
        lower_value, upper_value = map(round_for_output, np.quantile(values, _RANGE_QUANTILES))
        value_range = min(lower_value, value), max(upper_value, value)
        first_index, last_index = self.find_band_indices(np.array(value_range)).tolist()
        return Outcome(
            id=self.options.outcome,
            value=value,
            range=value_range if value_range[0] < value_range[1] else None,
            unit=self.options.unit,
            bands=[
                OutcomeBand(id=band_id, possible=first_index <= index <= last_index, lower_bound=lower_bound)
                for index, (band_id, lower_bound) in enumerate(
                    zip(self.band_ids, self.options.lower_bounds, strict=True)
                )
            ],
        )

    def select_top_band(self, outcome: Outcome) -> str:
        """Return the id of the band that contains the value.

        Args:
            outcome: A result of `compute_outcome`.
        """
        return self.band_ids[int(self.find_band_indices(np.array([outcome.value]))[0])]

"""A tabular model of the event up to a first horizon, which also reports the risk at further horizons."""

from collections.abc import Callable

from argxai.families.tabular.background import BackgroundData
from argxai.families.tabular.model import TabularModel
from argxai.families.tabular.outcomes.options import SurvivalOptions
from argxai.models.base import Floats, encode_rows
from argxai.schema.base import round_for_output
from argxai.schema.case import Case
from argxai.schema.outcome import HorizonRisk
from argxai.schema.spec import PackSpec

RiskFunction = Callable[[Floats], Floats]  # encoded rows -> risks of shape (row_count, horizon_count)


class SurvivalModel(TabularModel):
    """A model whose two hypotheses are the absence and the occurrence of the event, in this order."""

    def __init__(
        self,
        spec: PackSpec,
        predict_risks: RiskFunction,
        background: BackgroundData,
        imputation_count: int,
        options: SurvivalOptions,
    ) -> None:
        """Validate the risks on the background rows.

        Args:
            spec: The pack specification.
            predict_risks: Gives one column for each of `options.horizons`.
            background: The model's background data.
            imputation_count: The number of background rows over which unknown findings are marginalized.
            options: The horizons and their unit.
        """
        super().__init__(spec, lambda rows: predict_risks(rows)[:, 0], background, imputation_count)
        self.predict_risks = predict_risks
        self.options = options

    def predict_horizon_risks(self, case: Case) -> list[HorizonRisk]:
        """Return the risk at each horizon, averaged over the same imputations as the prediction.

        Args:
            case: The case to predict.
        """
        risks = self.predict_risks(self.complete_row(encode_rows(self.columns, [case.findings])[0])).mean(axis=0)
        return [
            HorizonRisk(time=time, unit=self.options.unit, risk=round_for_output(risk))
            for time, risk in zip(self.options.horizons, risks, strict=True)
        ]

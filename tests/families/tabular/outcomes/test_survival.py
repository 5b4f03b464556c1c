"""Survival models at horizons, against their own survival functions."""

import numpy as np
import pandas as pd
import pytest
from lifelines import CoxPHFitter, LogNormalAFTFitter
from sklearn.base import BaseEstimator
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import argxai
from argxai.schema.errors import PackError
from argxai.testing import check_pack

HORIZONS = [730, 180]
COVARIATES = ["age", "marker", "stage"]


class StepFunction:
    """Follows the documented `sksurv.functions.StepFunction`: right-continuous, and undefined after the last time."""

    def __init__(self, x, y):
        self.x, self.y = x, y

    def __call__(self, times):
        times = np.atleast_1d(times)
        if times.max() > self.x[-1]:
            raise ValueError("x must be within the domain")
        values = self.y[np.maximum(np.searchsorted(self.x, times, side="right") - 1, 0)]
        return values[0] if len(values) == 1 else values


class FixedCoxEstimator(BaseEstimator):
    """Has the interface of scikit-survival's `CoxPHSurvivalAnalysis`, with fixed coefficients."""

    def fit(self, table, target):
        self.n_features_in_, self.unique_times_ = table.shape[1], np.unique(target)
        return self

    def predict(self, table):
        return np.asarray(table) @ np.linspace(0.6, 0.3, self.n_features_in_)

    def predict_survival_function(self, table, return_array=False):
        curves = np.exp(-np.outer(np.exp(self.predict(table)), self.unique_times_ / 900))
        return curves if return_array else np.array([StepFunction(self.unique_times_, curve) for curve in curves])


@pytest.fixture(scope="module")
def cohort():
    """Simulated patients with proportional hazards."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {"age": rng.integers(30, 90, 200), "marker": rng.normal(5, 1, 200).round(1), "stage": rng.integers(1, 4, 200)}
    )
    times = rng.exponential(900 * np.exp(-(table.age - 60) / 30 - (table.marker - 5) / 2 - (table.stage - 2) / 2))
    return table.assign(time=np.ceil(times.clip(max=2000)), died=times < 2000)


@pytest.fixture(scope="module")
def cox_model(cohort):
    return CoxPHFitter().fit(cohort, "time", "died")


def predict_risks(pack, table):
    return np.array([[horizon.risk for horizon in prediction.horizons] for prediction in pack.predict_many(table)])


def compute_lifelines_risks(model, table, horizons):
    return 1 - model.predict_survival_function(table, times=sorted(horizons)).loc[horizons, table.index].to_numpy().T


@pytest.mark.parametrize(
    "fit_arguments",
    [{}, {"strata": ["stage"]}, {"formula": "age + marker + C(stage)"}],
    ids=["plain", "strata", "formula"],
)
def test_cox_risks_are_the_models_own_in_memory_and_saved(cohort, tmp_path, fit_arguments):
    model, table = CoxPHFitter().fit(cohort, "time", "died", **fit_arguments), cohort[COVARIATES][:8]
    for out in (None, tmp_path / "pack"):
        pack = argxai.wrap(model, cohort, horizons=HORIZONS, out=out)
        expected_risks = compute_lifelines_risks(model, table, HORIZONS)
        assert list(pack.spec.finding_by_id) == COVARIATES
        assert predict_risks(pack, table) == pytest.approx(expected_risks, abs=1e-8)
        probabilities = [prediction.probability("event") for prediction in pack.predict_many(table)]
        assert probabilities == pytest.approx(expected_risks[:, 0], abs=1e-8)


def test_model_without_proportional_hazards_is_explained_but_not_saved(cohort, tmp_path):
    model, table = LogNormalAFTFitter().fit(cohort, "time", "died"), cohort[COVARIATES][:3]
    pack = argxai.wrap(model, cohort, horizons=HORIZONS)
    assert predict_risks(pack, table) == pytest.approx(compute_lifelines_risks(model, table, HORIZONS), abs=1e-8)
    with pytest.raises(PackError, match="only a Cox model"):
        argxai.wrap(model, cohort, horizons=HORIZONS, out=tmp_path / "pack")
    assert not (tmp_path / "pack").exists()


@pytest.mark.parametrize("horizons", [[365], HORIZONS])
def test_scikit_survival_interface_in_a_pipeline(cohort, tmp_path, horizons):
    table = cohort[COVARIATES].assign(marker=cohort.marker.mask(cohort.index % 5 == 0))
    pipeline = make_pipeline(SimpleImputer(), StandardScaler(), FixedCoxEstimator()).fit(table, cohort.time)
    functions = pipeline[-1].predict_survival_function(pipeline[:-1].transform(table[:6]))
    expected_risks = np.array([[1 - function(time) for time in horizons] for function in functions])
    for out in (None, tmp_path / "pack"):
        pack = argxai.wrap(pipeline, table, horizons=horizons, out=out)
        assert predict_risks(pack, table[:6]) == pytest.approx(expected_risks, abs=1e-8)


def test_threshold_and_bands_apply_at_the_named_horizon(cohort, cox_model):
    bands = {"low": 0, "high": (0.1, "Refer today")}
    pack = argxai.wrap(cox_model, cohort, horizons=[180, 730], positive="death", threshold=0.1, bands=bands)
    case = {"age": 70, "marker": 5.5, "stage": 2}
    explanation = pack.explain(case)
    assert 0.1 < explanation.prediction.probability("death") < 0.5
    assert (explanation.verdict.hypothesis, explanation.decision.band) == ("death", "high")
    assert "180-day risk of death" in explanation.text
    assert "730-day risk" in explanation.text
    assert "730-Tage-Risiko" in pack.explain(case, lang="de").text
    prediction = pack.predict({"age": 70})
    assert prediction.horizons[0].risk == pytest.approx(prediction.probability("death"), abs=1e-9)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "needs horizons"),
        ({"horizons": [5000]}, "longest follow-up, 2000"),
        ({"horizons": [0]}, "greater than 0"),
        ({"horizons": [30, 30]}, "must be unique"),
        (
            {"horizons": [30], "hypotheses": ["alive", "dead"], "positive": "alive"},
            "must be the survival model's event",
        ),
    ],
)
def test_invalid_arguments_are_rejected(cohort, cox_model, arguments, message):
    with pytest.raises(PackError, match=message):
        argxai.wrap(cox_model, cohort, **arguments)


def test_cox_model_on_support2(data_dir, tmp_path):
    columns = ["age", "meanbp", "hrt", "crea", "scoma", "ca"]
    table = pd.read_csv(data_dir / "tabular" / "support2.csv")[[*columns, "d.time", "death"]].dropna()[:1000]
    model = CoxPHFitter().fit(table, "d.time", "death", formula=" + ".join(columns))
    cases, horizons = table[columns][:20], [365, 1825]
    for out in (None, tmp_path / "pack"):
        pack = argxai.wrap(model, table, horizons=horizons, positive="death", threshold=0.4, out=out)
        assert predict_risks(pack, cases) == pytest.approx(compute_lifelines_risks(model, cases, horizons), abs=1e-8)
    check_pack(pack, sample_count=3)

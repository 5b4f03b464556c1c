"""Regressors with bands, against their own predictions."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression

import argxai
from argxai.schema.errors import PackError
from argxai.testing import check_pack

BANDS = {"short": 0, "medium": 8, "long": (12, "plan the discharge early")}
CASE = {"age": 60, "marker": 5.0}


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    return pd.DataFrame({"age": rng.integers(30, 90, 200), "marker": rng.normal(5, 1, 200).round(1)})


@pytest.fixture(scope="module")
def stays(table):
    return (table.age / 12 + table.marker).rename("length_of_stay")


@pytest.fixture(scope="module")
def linear_model(table, stays):
    return LinearRegression().fit(table, stays)


@pytest.fixture(scope="module")
def pack(table, stays, linear_model):
    return argxai.wrap(linear_model, table, labels=stays, bands=BANDS, unit="days", keep_rows=True)


def test_value_and_band_are_stated_without_probabilities(pack):
    explanation = pack.explain(CASE)
    assert explanation.prediction.outcome.value == pytest.approx(10)
    assert (explanation.verdict.hypothesis, explanation.prediction.hypotheses) == ("medium", [])
    assert explanation.text.startswith("The predicted length of stay is 10 days: medium.")
    assert "%" not in explanation.model_dump_json() + pack.explain(CASE, lang="de").text
    assert "Plan the discharge early." in pack.explain({"age": 84, "marker": 6}).text


def test_contributions_of_a_linear_model_are_its_centred_terms(pack, table):
    evidence = pack.explain({"age": 84, "marker": 4}).evidence
    amounts = {item.rests_on[0]: item.amount for item in evidence if item.kind == "contribution"}
    assert amounts == pytest.approx({"age": (84 - table.age.mean()) / 12, "marker": 4 - table.marker.mean()})


def test_counterfactuals_reach_both_neighbouring_bands(pack, linear_model):
    values = {}
    for item in pack.explain(CASE).evidence:
        if item.kind == "counterfactual":
            [values[item.hypothesis]] = linear_model.predict(pd.DataFrame([CASE | item.changes]))
            assert (item.details["value"], item.probability) == (pytest.approx(values[item.hypothesis]), None)
    assert values["short"] < 8
    assert values["long"] >= 12 - 1e-9


def test_displayed_value_stays_inside_its_band(pack):
    assert "is 11.999 days: medium" in pack.explain({"age": 72, "marker": 5.999}).text
    assert pack.explain({"age": 72, "marker": 6}).verdict.hypothesis == "long"


def test_unknown_finding_that_spans_bands_is_asked_for(pack):
    response = pack.next({"marker": 5})
    assert response.explanation.verdict.status == "undecided"
    assert [question.finding for question in response.questions] == ["age"]


def test_saved_ensemble_gives_its_own_value_with_blanks(table, stays, tmp_path):
    table = table.assign(marker=table.marker.mask(table.index % 4 == 0))
    model = HistGradientBoostingRegressor(max_iter=10, learning_rate=0.5).fit(table, stays)
    for out in (None, tmp_path / "pack"):
        pack = argxai.wrap(model, table, bands=BANDS, out=out)
        values = [prediction.outcome.value for prediction in pack.predict_many(table[:8])]
        assert values == pytest.approx(model.predict(table[:8]), abs=1e-9)
    check_pack(pack, sample_count=3)


def test_function_is_a_regressor_if_it_has_an_outcome(table):
    pack = argxai.wrap(lambda rows: rows.age - 100, table, bands={"low": -np.inf, "high": -30}, outcome="deficit")
    assert pack.explain(CASE).text.startswith("The predicted deficit is −40: low.")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "at least two bands"),
        ({"bands": {"low": 1, "high": 1}}, "strictly increasing"),
        ({"bands": BANDS, "threshold": 0.5}, "none of hypotheses"),
        ({"bands": BANDS, "horizons": [30]}, "predict_survival_function"),
    ],
)
def test_invalid_arguments_are_rejected(table, linear_model, arguments, message):
    with pytest.raises(PackError, match=message):
        argxai.wrap(linear_model, table, **arguments)


def test_classifier_rejects_a_unit(table, stays):
    with pytest.raises(PackError, match="got a classifier"):
        argxai.wrap(LogisticRegression().fit(table, stays > 10), table, unit="days")

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import fbeta_score, make_scorer
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV, TunedThresholdClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import argxai
from argxai.schema.errors import PackError
from support.risks import BANDS, HIGH_RISK_CASE, compute_risk, simulate_cohort, wrap_risk_model

FEATURES, LABELS = simulate_cohort()


class CautiousClassifier(LogisticRegression):
    def predict(self, X):
        return np.where(self.predict_proba(X)[:, 0] >= 0.15, "death", "survival")


class OverridingClassifier(LogisticRegression):
    def predict(self, X):
        return np.where(X["ascites"], "death", super().predict(X))


def create_fixed_classifier(**arguments):
    return FixedThresholdClassifier(LogisticRegression(), **{"threshold": 0.15, "pos_label": "death"} | arguments)


ESTIMATORS = {
    "fixed": create_fixed_classifier(),
    "second_class": create_fixed_classifier(threshold=0.85, pos_label=None),
    "decision_function": create_fixed_classifier(threshold=-1.7, response_method="decision_function"),
    "tuned": TunedThresholdClassifierCV(
        LogisticRegression(), scoring=make_scorer(fbeta_score, beta=2, pos_label="death"), thresholds=10, cv=2
    ),
    "nested": GridSearchCV(make_pipeline(StandardScaler(), create_fixed_classifier()), {}, cv=2),
    "undeclared": CautiousClassifier(),
    "not_monotonic": OverridingClassifier(),
}


@pytest.mark.parametrize("name", ESTIMATORS)
def test_no_accepted_verdict_opposes_predict(name):
    estimator = ESTIMATORS[name].fit(FEATURES, LABELS)
    pack = argxai.wrap(estimator, FEATURES, labels=LABELS)
    decisions = estimator.predict(FEATURES)
    overruled_indices = np.flatnonzero(
        decisions != estimator.classes_[estimator.predict_proba(FEATURES).argmax(axis=1)]
    )
    assert len(overruled_indices) > 3
    for index in overruled_indices[:3]:
        verdict = pack.explain(FEATURES.iloc[index]).verdict
        assert verdict.hypothesis == (None if name == "not_monotonic" else decisions[index])
    survivor_index = compute_risk(FEATURES).argsort().iloc[30]
    assert pack.explain(FEATURES.iloc[survivor_index]).verdict.hypothesis == decisions[survivor_index]


def test_explicit_threshold_replaces_the_models_own():
    estimator = create_fixed_classifier().fit(FEATURES, LABELS)
    assert argxai.wrap(estimator, FEATURES).spec.decision.threshold == 0.15
    assert argxai.wrap(estimator, FEATURES, threshold=0.3).spec.decision.threshold == 0.3


def test_plain_classifier_has_no_decision():
    pack = argxai.wrap(LogisticRegression().fit(FEATURES, LABELS), FEATURES)
    assert pack.spec.decision is None
    assert "decision" not in pack.explain(HIGH_RISK_CASE).model_dump()


def test_base_rate_is_the_label_frequency_or_else_the_mean_risk():
    assert wrap_risk_model().spec.decision.base_rate == pytest.approx((LABELS == "death").mean(), abs=1e-6)
    assert wrap_risk_model(labels=None).spec.decision.base_rate == pytest.approx(
        compute_risk(FEATURES).mean(), abs=1e-6
    )


def test_highest_band_supplies_the_threshold():
    decision = wrap_risk_model(threshold=None, bands={"high": 0.2, "low": 0}).spec.decision
    assert (decision.positive, decision.threshold) == ("death", 0.2)
    assert [band.id for band in decision.bands] == ["low", "high"]


def test_saved_pack_decides_as_the_one_in_memory(tmp_path):
    estimator = create_fixed_classifier().fit(FEATURES, LABELS)
    arguments = {"labels": LABELS, "bands": BANDS, "horizon": "30 days"}
    argxai.wrap(estimator, FEATURES, out=tmp_path / "risk", **arguments)
    expected = argxai.wrap(estimator, FEATURES, **arguments).explain(HIGH_RISK_CASE)
    explanation = argxai.load_pack(tmp_path / "risk").explain(HIGH_RISK_CASE)
    assert (explanation.decision, explanation.text) == (expected.decision, expected.text)
    assert explanation.decision.threshold == 0.15


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ({"threshold": 10}, "less than 1"),
        ({"positive": "deth"}, "unknown hypothesis 'deth'"),
        ({"bands": {"low": 0, "high": 20}}, "less than or equal to 1"),
        ({"bands": {"low": 0.1, "high": 0.1}}, "strictly increasing"),
        ({"bands": {"high": "Refer"}}, "numeric lower bound"),
        ({"bands": [0, 0.2]}, "must be a mapping"),
    ],
)
def test_invalid_decision_is_refused(arguments, expected_message):
    with pytest.raises(PackError, match=expected_message):
        wrap_risk_model(**arguments)

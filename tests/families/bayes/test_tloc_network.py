import re
import shutil
from itertools import product

import numpy as np
import pytest

from argxai.families.bayes.loading import load_model
from argxai.schema.case import Case
from support.networks import sample_findings

RISK_FACTORS = {"female", "psychiatric_history", "trauma_history", "febrile_seizures", "brain_injury", "known_epilepsy"}
REPORTED_GROUPS = ("setting", "before", "during", "after")
SEX_AND_HISTORY_FINDINGS = ("female", "psychiatric_history", "trauma_history")


def test_network_has_three_layers_with_sources_and_sample_sizes(tloc):
    network = tloc.model.network
    assert set(network.by_name["diagnosis"].parents) == RISK_FACTORS
    symptoms = [variable for variable in network.findings if variable.name not in RISK_FACTORS]
    assert len(symptoms) == 67 and all("diagnosis" in variable.parents for variable in symptoms)
    assert len(tloc.model.columns) == 73
    for component in (*network.variables, *network.by_name["diagnosis"].derived_from):
        assert component.sources and all(component.sources) and component.sample_sizes is not None
        assert 0 < component.table.min() <= component.table.max() < 1


def test_specific_ecg_finding_implies_abnormal_ecg(tloc):
    implied, stated = (
        tloc.predict({"ecg_conduction_block": "present"} | findings).probability("cardiac")
        for findings in ({}, {"abnormal_ecg": "present"})
    )
    assert implied > 0.6
    assert implied == pytest.approx(stated, abs=0.05)


def test_appendix_case_predicts_syncope(tloc):
    present_findings = ["upright_only", "lightheadedness", "loss_of_tone", "hyperventilation"]
    absent_findings = ["febrile_seizures", "brain_injury", "heart_disease", "onset_from_sleep", "prolonged_jerking"]
    absent_findings += ["asynchronous_movements", "over_two_minutes", "postictal_confusion", "eeg_epileptiform"]
    prediction = tloc.predict(dict.fromkeys(present_findings, "present") | dict.fromkeys(absent_findings, "absent"))
    assert prediction.top == "syncope" and prediction.probability("syncope") > 0.9


@pytest.mark.parametrize(
    ("include_misreports", "unknown_fraction"), [(False, 0), (False, 0.3), (False, 0.6), (True, 0)]
)
def test_confident_predictions_are_robust_to_misreports(tloc, tmp_path, include_misreports, unknown_fraction):
    """Flip 10% of the simulated symptoms; with `include_misreports`, in addition to the tables' misreport rates."""
    text = (tloc.directory / "network.yaml").read_text()
    (tmp_path / "network.yaml").write_text(
        text if include_misreports else re.sub(r"misreport: [\d.]+", "misreport: 0", text)
    )
    generating_model, rng = load_model(tmp_path, tloc.spec), np.random.default_rng(0)
    rows = generating_model.sample_rows(40_000, 11)
    true_labels = (rng.random((len(rows), 1)) > generating_model.predict_rows(rows).cumsum(axis=1)).sum(axis=1)
    symptom_mask = np.array([column.group in REPORTED_GROUPS for column in generating_model.columns])
    rows = np.where((rng.random(rows.shape) < 0.1) & symptom_mask, 1 - rows, rows)
    rows[rng.random(rows.shape) < unknown_fraction] = np.nan
    probabilities = tloc.model.predict_rows(rows)
    is_confident = probabilities.max(axis=1) > 0.99
    assert (
        is_confident.mean() > 0.1
        and np.mean(probabilities.argmax(axis=1)[is_confident] != true_labels[is_confident]) < 0.01
    )


def test_verdict_is_undecided_with_only_sex_and_history(tloc):
    for values in product(["present", "absent", None], repeat=3):
        case = dict(zip(SEX_AND_HISTORY_FINDINGS, values, strict=True))
        assert tloc.explain(case).verdict.status == "undecided"
        assert tloc.predict(case).probability("pnes") < 0.25


def test_verdict_is_undecided_if_it_depends_on_sex_or_history(tloc):
    dependent_case_count = 0
    for sampled_case in sample_findings(tloc.model, 400, 3, 0.88):
        case = sampled_case | dict.fromkeys(SEX_AND_HISTORY_FINDINGS, "present")
        full_prediction = tloc.predict(case)
        reduced_prediction = tloc.predict(
            {name: value for name, value in case.items() if name not in SEX_AND_HISTORY_FINDINGS}
        )
        has_margin = [
            prediction.hypotheses[0].probability - prediction.hypotheses[1].probability >= 0.2
            for prediction in (full_prediction, reduced_prediction)
        ]
        if has_margin[0] and not (has_margin[1] and reduced_prediction.top == full_prediction.top):
            dependent_case_count += 1
            assert tloc.explain(case).verdict.status == "undecided"
    assert dependent_case_count > 3


def test_editing_prior_line_changes_marginal(tloc, tmp_path):
    path = shutil.copy(tloc.directory / "network.yaml", tmp_path / "network.yaml")
    path.write_text(path.read_text().replace("p: [0.22, 0.42, 0.12, 0.14, 0.10]", "p: [0.08, 0.6, 0.2, 0.1, 0.02]"))
    np.testing.assert_allclose(tloc.model.predict([Case()])[0], [0.22, 0.68, 0.1], atol=1e-12)
    np.testing.assert_allclose(load_model(tmp_path, tloc.spec).predict([Case()])[0], [0.08, 0.9, 0.02], atol=1e-12)

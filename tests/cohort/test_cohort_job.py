import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn import metrics
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

import argxai
from argxai.batch import execution, rows
from argxai.batch.job import open_batch
from argxai.cohort import sampling, weights
from argxai.cohort.html import render_cohort_html
from argxai.cohort.job import summarize_cohort
from argxai.schema.cohort import CohortReport
from argxai.schema.errors import CaseError, OptionError
from support.tables import invoke_table_command, simulate_case_rows, write_csv

FEATURES = ["age", "lactate"]
THRESHOLD = 0.2
RULES = """
rules:
  - id: young
    if: age < 55
    then: survival
    source: Simulated
    says: {en: the patient is young}
"""


@pytest.fixture(scope="module")
def risk_cohort(tmp_path_factory):
    """A simulated table with the estimator's own risks, the wrapped estimator, and the table's path."""
    directory, rng = tmp_path_factory.mktemp("cohort"), np.random.default_rng(0)
    frame = pd.DataFrame({"age": rng.integers(30, 90, 80), "lactate": rng.uniform(0.5, 6, 80).round(1)})
    is_death = rng.random(80) < expit(0.03 * (frame.age - 60) + 0.8 * (frame.lactate - 4))
    frame = frame.assign(outcome=np.where(is_death, "death", "survival"), ward=rng.choice(["A", "a ", "B", ""], 80))
    estimator = LogisticRegression().fit(frame[FEATURES], frame.outcome)
    (directory / "rules.yaml").write_text(RULES)
    pack = argxai.wrap(
        estimator, frame[FEATURES], positive="death", threshold=THRESHOLD, rules=directory / "rules.yaml"
    )
    frame.to_csv(directory / "table.csv", index=False)
    frame.index += 1
    return frame.assign(risk=estimator.predict_proba(frame[FEATURES])[:, 0]), estimator, pack, directory / "table.csv"


@pytest.fixture(scope="module")
def risk_report(risk_cohort):
    _, _, pack, table = risk_cohort
    return summarize_cohort(pack, table, target="outcome", by="Ward")


@pytest.fixture(scope="module")
def tloc_table(tloc, tmp_path_factory):
    records = [{"id": f"{index:03}"} | row for index, row in enumerate(simulate_case_rows(tloc, 24, unknown=0.8))]
    records[5]["sweating"] = "perhaps"
    return write_csv(tmp_path_factory.mktemp("cohort") / "tloc.csv", records)


def test_performance_matches_scikit_learn_in_each_subgroup(risk_cohort, risk_report):
    frame = risk_cohort[0]
    wards = frame.ward.str.strip().str.upper()
    subsets = [frame, frame[wards == "A"], frame[wards == "B"], frame[wards == ""]]
    for segment, subset in zip([risk_report.overall, *risk_report.subgroups], subsets, strict=True):
        [actual], is_death, is_flagged = (
            segment.performance.hypotheses,
            subset.outcome == "death",
            subset.risk >= THRESHOLD,
        )
        expected = {
            "sensitivity": metrics.recall_score(is_death, is_flagged),
            "specificity": metrics.recall_score(~is_death, ~is_flagged),
            "ppv": metrics.precision_score(is_death, is_flagged),
            "npv": metrics.precision_score(~is_death, ~is_flagged),
            "auroc": metrics.roc_auc_score(is_death, subset.risk),
            "brier": metrics.brier_score_loss(is_death, subset.risk),
            "net_benefit": (is_flagged & is_death).mean() - (is_flagged & ~is_death).mean() / 4,
            "observed_rate": is_death.mean(),
            "mean_probability": subset.risk.mean(),
        }
        assert actual.model_dump(include=set(expected)) == pytest.approx(expected, abs=1e-6)
        assert actual.false_positives.rows == list(subset.index[is_flagged & ~is_death])


def test_weights_match_leave_one_out_computation(risk_cohort, risk_report):
    frame, estimator, pack, _ = risk_cohort
    [death_weights] = risk_report.weights
    assert [finding.id for finding in death_weights.findings] == ["lactate", "age"]
    for finding in death_weights.findings:
        background_values = pack.model.background.rows[:, FEATURES.index(finding.id)]
        replaced = frame.loc[frame.index.repeat(len(background_values)), FEATURES]
        replaced[finding.id] = np.tile(background_values, len(frame))
        marginal_risks = estimator.predict_proba(replaced)[:, 0].reshape(len(frame), -1).mean(axis=1)
        expected = (logit(frame.risk) - logit(marginal_risks)).to_numpy()
        assert [point.weight for point in finding.points] == pytest.approx(expected, abs=1e-5)
        assert [point.value for point in finding.points] == list(frame[finding.id])
        assert finding.mean_absolute_weight == pytest.approx(np.abs(expected).mean(), abs=1e-5)


def test_conflicts_are_the_flagged_cases_in_which_the_rule_fires(risk_cohort, risk_report):
    frame = risk_cohort[0]
    expected = frame[(frame.age < 55) & (frame.risk >= THRESHOLD)]
    [conflict] = risk_report.conflicts
    assert (conflict.rule, conflict.model_verdict.hypothesis, conflict.resolution) == ("young", "death", "undecided")
    assert conflict.cases.rows == list(expected.index)
    assert conflict.model_correct_count == (expected.outcome == "death").sum()
    assert conflict.rule_correct_count == (expected.outcome == "survival").sum()
    [rule_argument] = (argument for argument in risk_report.overall.arguments if argument.kind == "rule")
    assert rule_argument.cases.rows == list(frame.index[frame.age < 55])


def test_numeric_column_is_split_at_quartiles_and_samples_are_bounded(risk_cohort, risk_report, monkeypatch):
    frame, _, pack, table = risk_cohort
    monkeypatch.setattr(sampling, "MAX_CASES_PER_GROUP", 2)
    monkeypatch.setattr(weights, "MAX_PLOTTED_ROWS", 10)
    report = summarize_cohort(pack, table, by="age")
    cuts = frame.age.quantile([0.25, 0.5, 0.75], interpolation="lower").tolist()
    expected_counts = pd.cut(frame.age, [0, *cuts, 200], right=False).value_counts(sort=False).tolist()
    assert [(group.cases.count, len(group.cases.rows)) for group in report.subgroups] == [
        (count, 2) for count in expected_counts
    ]
    assert report.subgroups[0].name == f"under {cuts[0]}"
    finding = report.weights[0].findings[0]
    assert (len(finding.points), finding.mean_absolute_weight) == (
        10,
        risk_report.weights[0].findings[0].mean_absolute_weight,
    )
    assert len(report.cases) < len(frame) / 2
    assert report.overall.performance is None


def test_missing_value_has_a_weight_if_the_model_reads_it(tmp_path):
    frame = pd.DataFrame({"lactate": [np.nan, 1.5, 2.5] * 30, "age": np.arange(90.0)})
    labels = np.where(frame.lactate.isna(), "survival", "death")
    pack = argxai.wrap(
        HistGradientBoostingClassifier(max_iter=5).fit(frame, labels), frame, positive="death", threshold=0.6
    )
    frame[30:33].to_csv(tmp_path / "table.csv", index=False)
    report = summarize_cohort(pack, tmp_path / "table.csv")
    points = report.weights[0].findings[0].points
    assert [(point.value, point.weight > 0) for point in points] == [(None, False), (1.5, True), (2.5, True)]
    assert "Lactate: not measured" in render_cohort_html(report, pack)


def test_point_score_reports_the_points_of_its_items(tmp_path):
    (tmp_path / "table.csv").write_text("age,confusion\n70,yes\n50,no\n80,\n")
    report = summarize_cohort(
        argxai.load_pack(Path(__file__).parents[2] / "examples/scores/curb65"), tmp_path / "table.csv"
    )
    points = {finding.id: [point.weight for point in finding.points] for finding in report.weights[0].findings}
    assert points == {"age": [1, 0, 1], "confusion": [1, 0]}
    assert [(argument.findings, argument.cases.rows) for argument in report.overall.arguments] == [
        (["age"], [1, 3]),
        (["confusion"], [1]),
    ]
    assert report.cases[0].probabilities == {}


def test_arguments_and_undecided_causes_match_batch_lines(tloc, tloc_table):
    with open_batch(tloc, tloc_table) as job:
        explanations = {
            row: line for row, line in enumerate(map(json.loads, b"".join(job).splitlines()), 1) if "graph" in line
        }
    report = summarize_cohort(tloc, tloc_table, keep=["id"])
    signs = [argument for argument in report.overall.arguments if argument.kind == "sign"]
    assert len(signs) == 20
    for sign in signs:
        assert sign.cases.rows == [
            row
            for row, line in explanations.items()
            for argument in line["graph"]["arguments"]
            if argument["premises"] == [f"s:observed:{sign.findings[0]}:{sign.state}"]
            and (argument["scheme"], argument["label"]) == ("sign", "in")
            and argument["conclusion"] == f"s:{sign.stance}:{sign.hypothesis}"
        ]
    reasons = pd.DataFrame(
        {"row": row, "code": reason["code"]}
        for row, line in explanations.items()
        for reason in line["verdict"]["reasons"]
    )
    assert {cause.code: cause.cases.rows for cause in report.undecided} == reasons.drop_duplicates().groupby(
        "code"
    ).row.agg(list).to_dict()
    assert [(case.row_data, case.text) for case in report.cases] == [
        ({"id": f"{row - 1:03}"}, line["text"]) for row, line in explanations.items()
    ]


def test_output_is_identical_in_a_process_pool_and_on_dask(tloc, tloc_table, tmp_path, monkeypatch):
    from distributed import LocalCluster

    monkeypatch.setattr(rows, "ROWS_PER_CHUNK", 5)
    monkeypatch.setattr(execution, "_MIN_CHUNKS_FOR_POOL", 2)

    def run_command(command, *options):
        output_path = tmp_path / "out.json"
        assert (
            invoke_table_command(command, "tloc", tloc_table, "--keep", "id", "--out", output_path, *options).exit_code
            == 3
        )
        return output_path.read_bytes()

    expected = run_command("cohort", "--by", "female", "--workers", 1)
    assert CohortReport.model_validate_json(expected).failures[0].row_data == {"id": "005"}
    assert run_command("cohort", "--by", "female", "--workers", 2) == expected
    cluster_options = {
        "host": "127.0.0.1",
        "protocol": "tcp",
        "dashboard_address": None,
        "local_directory": str(tmp_path),
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=False, **cluster_options) as cluster:
        assert run_command("cohort", "--by", "female", "--scheduler", cluster.scheduler_address) == expected
        assert run_command("batch", "--scheduler", cluster.scheduler_address) == run_command("batch", "--workers", 1)


@pytest.mark.parametrize(
    ("options", "error_type", "message"),
    [
        ([], CaseError, "No row of"),
        (["--by", "wrd"], OptionError, "no column 'wrd'"),
        (["--target", "x"], OptionError, "no column 'x'"),
    ],
)
def test_failed_command_preserves_existing_report(tmp_path, options, error_type, message):
    (tmp_path / "table.csv").write_text("sweating,ward\nperhaps,A\n")
    (tmp_path / "report.html").write_text("old")
    with pytest.raises(error_type, match=message):
        invoke_table_command("cohort", "tloc", tmp_path / "table.csv", "--out", tmp_path / "report.html", *options)
    assert (tmp_path / "report.html").read_text() == "old"


def test_multilabel_pack_is_rated_on_its_label_columns(tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 2)).round(2), columns=FEATURES)
    labels = pd.DataFrame({"frailty": frame.age > 0, "sepsis": frame.lactate > 0}).astype(int)
    estimator = OneVsRestClassifier(LogisticRegression()).fit(frame, labels)
    pack = argxai.wrap(estimator, frame, labels=labels, multilabel=True)
    frame.join(labels)[:15].to_csv(tmp_path / "table.csv", index=False)
    report = summarize_cohort(pack, tmp_path / "table.csv")
    expected = metrics.multilabel_confusion_matrix(labels[:15], estimator.predict(frame[:15]))
    assert [
        [
            [label.true_negatives.count, label.false_positives.count],
            [label.false_negatives.count, label.true_positives.count],
        ]
        for label in report.overall.performance.hypotheses
    ] == expected.tolist()
    assert {item.hypothesis: item.findings[0].id for item in report.weights} == {"frailty": "age", "sepsis": "lactate"}
    assert "Rejected: sepsis" in render_cohort_html(report, pack)

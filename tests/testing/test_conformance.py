"""The conformance suite passes on correct packs, and reports what it verified."""

import subprocess
import sys

import pytest

import argxai
from argxai.explainers import attribution
from argxai.schema.errors import OptionError
from argxai.testing import check_explainer, check_model, check_pack
from support.conformance import load_test_pack

COMMON_CHECKS = {
    "check_prediction",
    "check_batch_independence",
    "check_evidence_is_yielded",
    "check_evidence_is_reproducible",
    "check_output_is_reproducible",
    "check_degenerate_input_is_doubted",
    "check_uncertainty_is_stated",
    "check_sentences_trace",
    "check_outputs_withhold_alike",
}
FINDINGS_CHECKS = {
    "check_premises_are_observed",
    "check_finding_weights",
    "check_opposition_is_cited",
    "check_counterfactual_is_reported",
    "check_counterfactual_validity",
    "check_exclusions",
    "check_verdict_has_present_sign",
}
APPLICABLE_CHECKS = {
    "tloc": {
        *FINDINGS_CHECKS,
        "check_counterfactual_proofs",
        "check_alerts_come_first",
        "check_unknown_differs_from_absent",
    },
    "dermatology": {*FINDINGS_CHECKS, "check_counterfactual_proofs"},
    "logistic": {*FINDINGS_CHECKS, "check_similar_cases", "check_out_of_range_is_undecided"},
    "forest": {*FINDINGS_CHECKS, "check_similar_cases", "check_out_of_range_is_undecided"},
    "murmur": {"check_counterfactual_validity", "check_similar_cases"},
    "ecg": {"check_counterfactual_validity", "check_similar_cases", "check_region_weights", "check_alerts_come_first"},
    "auscultation": {"check_region_weights"},
}


def get_passed_checks(report):
    return {name for name, result in report.results.items() if result.status == "passed"}


@pytest.mark.parametrize("name", [*argxai.shipped_packs(), "logistic", "forest"])
def test_pack_keeps_every_promise(name):
    report = check_pack(load_test_pack(name), sample_count=6)
    assert get_passed_checks(report) >= COMMON_CHECKS | APPLICABLE_CHECKS[name]
    assert {result.promise for result in report.results.values()} == set(range(1, 14))


def test_check_without_assertions_is_not_applicable(tloc):
    report = check_explainer(attribution.EXPLAINER, tloc, [{"sweating": "yes"}], sample_count=1)
    assert report.case_names[-3:] == ("example 'seizure'", "cases[0]", "sample 0")
    assert report.results["check_finding_weights"].assertion_count > 0
    assert report.results["check_exclusions"].status == "not applicable"
    assert "not applicable" in next(line for line in str(report).splitlines() if "check_exclusions" in line)


def test_check_explainer_takes_function_and_validates_options(tloc):
    options = {"method": "lime", "samples": 200, "seeds": 2}
    report = check_explainer(attribution.collect_evidence, tloc, options=options, sample_count=0)
    assert "check_finding_weights" in get_passed_checks(report)
    with pytest.raises(OptionError, match="sampels"):
        check_explainer(attribution.collect_evidence, tloc, options={"sampels": 1})


def test_check_model_runs_only_model_checks(tloc):
    expected = {"check_prediction", "check_batch_independence", "check_unknown_differs_from_absent"}
    report = check_model(tloc)
    assert get_passed_checks(report) == expected
    assert report.results.keys() - expected == {"check_original_model", "check_outcome"}


def test_run_without_cases_is_rejected():
    with pytest.raises(OptionError, match="cases must not be empty"):
        check_pack(load_test_pack("logistic"), sample_count=0)


def test_suite_needs_no_test_library():
    script = (
        "import sys; sys.modules.update(pytest=None, hypothesis=None, pgmpy=None, sklearn=None, pandas=None)\n"
        "import argxai, argxai.testing; print(argxai.testing.check_pack(argxai.load_pack('tloc'), sample_count=1))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).startswith("Pack 'tloc', 10 cases")

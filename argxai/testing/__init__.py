"""A conformance suite that checks the promises of an explanation on any pack, with the pack's model as the oracle."""

from argxai.testing.report import CheckResult, ConformanceError, ConformanceReport
from argxai.testing.runner import check_explainer, check_model, check_pack

__all__ = ["CheckResult", "ConformanceError", "ConformanceReport", "check_explainer", "check_model", "check_pack"]

"""The explainers of black-box tabular models."""

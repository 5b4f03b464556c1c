"""Tabular models that are no classifiers: regressors, and survival models at fixed horizons."""

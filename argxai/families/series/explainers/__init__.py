"""The explainers of time-series classifiers."""

"""The explainers of HSDreport."""

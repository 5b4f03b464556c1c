"""Train time-series classifiers and write them as packs."""

"""Counterfactuals: the fewest changes to known, mutable findings that make a rival the top hypothesis."""

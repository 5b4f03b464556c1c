"""Discrete Bayesian networks, with exact inference."""

from argxai.protocols import ModelFamily

FAMILY = ModelFamily(load_model="argxai.families.bayes.loading:load_model", reads_recordings=False, cost="inline")

"""The exact engine for models that are linear in per-finding features: logistic regression and additive models."""

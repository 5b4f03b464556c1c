"""Packs without a statistical model: the scores and rules of `rules.yaml` alone give the verdict."""

from argxai.protocols import ModelFamily

FAMILY = ModelFamily(
    load_model="argxai.families.rules.model:load_model",
    explainers={"score_items": "argxai.families.rules.score_items:EXPLAINER"},
)

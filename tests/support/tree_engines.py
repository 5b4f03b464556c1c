"""Build a tree engine for an estimator that takes encoded rows, or a simple function of them."""

from types import SimpleNamespace

import numpy as np

from argxai.families.tabular.allowed_values import list_allowed_values
from argxai.families.tabular.background import BackgroundData
from argxai.families.tabular.engines.base import EngineInputs
from argxai.families.tabular.engines.trees.engine import SEARCH_BUDGET_WORDS, TreeEngine
from argxai.families.tabular.engines.trees.importers.dispatch import import_ensemble
from argxai.models.marginal import ColumnDistribution


def build_tree_engine(estimator, findings, rows, build_table=np.array, source_indices=None, budget=SEARCH_BUDGET_WORDS):
    background = BackgroundData(findings, rows)
    value_counts = [np.unique(values, return_counts=True) for values in rows.T]
    inputs = EngineInputs(
        estimator=estimator,
        transform=SimpleNamespace(source_indices=np.array(source_indices or range(len(findings)))),
        build_estimator_input=build_table,
        background=background,
        distributions=tuple(ColumnDistribution(values, counts / len(rows)) for values, counts in value_counts),
        allowed_values=tuple(list_allowed_values(background, index, 10_000) for index in range(len(findings))),
    )
    return TreeEngine(import_ensemble(estimator), inputs, budget), inputs

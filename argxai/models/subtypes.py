"""Derive the models of a pack with subtypes from the model of its classes.

The classes are the subtypes and the hypotheses that have none. A hypothesis's probability is the sum of its classes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from argxai.models.base import Floats, Model, RowModel, encode_rows
from argxai.models.outcome import OutcomeModel
from argxai.schema.case import Case
from argxai.schema.errors import PackError
from argxai.schema.spec import Finding, PackSpec


class FindingsModel(Model, RowModel, Protocol):
    """A model that predicts both cases and encoded rows."""


@runtime_checkable
class GroupableModel(Protocol):
    """A model that can group its own classes, and so keeps its optional protocols."""

    def group_classes(self, spec: PackSpec) -> FindingsModel:
        """Return the model of `spec.hypotheses`, conditional on one of them being true.

        Args:
            spec: Its `class_groups` name some or all of this model's classes.
        """


class ModelView(NamedTuple):
    """A set of competing hypotheses, with the model that predicts them."""

    spec: PackSpec
    model: FindingsModel


@dataclass(frozen=True)
class SubtypeModels:
    """The models of a pack with subtypes."""

    classes: ModelView
    hypothesis_model: FindingsModel
    by_parent: dict[str, ModelView]  # each gives P(subtype | parent)


class GroupedClassModel:
    """Sums and renormalizes the probabilities of any model on findings."""

    explainers: tuple[str, ...] = ("attribution", "counterfactual", "exclusion", "doubt")

    def __init__(self, class_model: RowModel, class_ids: Sequence[str], spec: PackSpec) -> None:
        """Map each hypothesis to its classes.

        Args:
            class_model: The model whose outputs are grouped.
            class_ids: The id of each of its outputs.
            spec: Its `class_groups` name some or all of those outputs.
        """
        self._model = class_model
        self._membership = np.array(
            [[name in group for group in spec.class_groups] for name in class_ids], dtype=np.float64
        )

    @property
    def columns(self) -> tuple[Finding, ...]:
        """The findings that the model reads, in column order."""
        return self._model.columns

    def predict(self, cases: Sequence[Case]) -> Floats:
        """Return probabilities of shape (case_count, hypothesis_count).

        Args:
            cases: Validated cases.
        """
        return self.predict_rows(encode_rows(self.columns, (case.findings for case in cases)))

    def predict_rows(self, rows: Floats) -> Floats:
        """Return probabilities of shape (row_count, hypothesis_count), or zeros where all of them are impossible.

        Args:
            rows: Shape (row_count, column_count), with NaN for unknown findings.
        """
        return self._group_probabilities(self._model.predict_rows(rows))

    def _group_probabilities(self, class_probabilities: Floats) -> Floats:
        sums = class_probabilities @ self._membership
        probabilities: Floats = sums / np.maximum(sums.sum(axis=1, keepdims=True), np.finfo(np.float64).tiny)
        return probabilities

    def sample_rows(self, count: int, seed: int) -> Floats:
        """Return rows sampled from the underlying model, of shape (count, column_count).

        Args:
            count: The number of rows.
            seed: The random seed.
        """
        return self._model.sample_rows(count, seed)


def create_class_spec(spec: PackSpec) -> PackSpec:
    """Return the spec whose hypotheses are the model's classes. Without subtypes, that is `spec` itself.

    Args:
        spec: A pack's specification.
    """
    return spec.select_hypotheses(chain(*spec.class_groups)) if spec.parent_by_subtype else spec


def create_subtype_models(spec: PackSpec, class_model: Model) -> SubtypeModels | None:
    """Return the models of the hypotheses and of each one's subtypes, or None if the pack has no subtypes.

    Args:
        spec: The pack's specification.
        class_model: The model of `create_class_spec(spec)`.

    Raises:
        PackError: If the model gives no probabilities from findings.
    """
    if not spec.parent_by_subtype:
        return None
    if not isinstance(class_model, RowModel) or isinstance(class_model, OutcomeModel):
        raise PackError(
            f"subtypes require a model that gives probabilities from findings, got kind '{spec.model.kind}'.",
            field="hypotheses",
        )
    class_spec = create_class_spec(spec)

    def create_view(view_spec: PackSpec) -> ModelView:
        if isinstance(class_model, GroupableModel):
            return ModelView(view_spec, class_model.group_classes(view_spec))
        return ModelView(view_spec, GroupedClassModel(class_model, class_spec.hypothesis_ids, view_spec))

    by_parent = {
        hypothesis.id: create_view(spec.select_hypotheses(subtype.id for subtype in hypothesis.subtypes))
        for hypothesis in spec.hypotheses
        if hypothesis.subtypes
    }
    return SubtypeModels(create_view(class_spec), create_view(spec).model, by_parent)

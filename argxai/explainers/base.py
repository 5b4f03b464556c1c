"""The input and output types of an explainer."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast

import numpy as np

from argxai.models.analysis import AnalyzingModel
from argxai.models.base import Floats, Model, RowModel, encode_rows
from argxai.schema.case import Case
from argxai.schema.errors import OptionError
from argxai.schema.spec import PackSpec
from argxai.schema.standards import compute_predicted_mask

_protocol_check_cache: dict[tuple[type, object], bool] = {}


def implements_protocol(model: object, protocol: object) -> bool:
    """Return whether `model` implements `protocol`.

    The result is cached by class, because `isinstance` on a protocol costs as much as a prediction.

    Args:
        model: The object to check.
        protocol: A runtime-checkable protocol or a class.
    """
    key = (type(model), protocol)
    if key not in _protocol_check_cache:
        _protocol_check_cache[key] = isinstance(model, cast(type, protocol))
    return _protocol_check_cache[key]


@dataclass(frozen=True)
class ExplainerContext:
    """The input of an explainer: a pack's specification and model, a case, and the prediction for it."""

    spec: PackSpec
    model: Model
    case: Case
    probabilities: dict[str, float]  # rounded; the top hypothesis first, then in descending order
    focus: tuple[str, ...]  # to explain: the top hypothesis, close rivals or accepted labels, and the target
    rivals: tuple[str, ...]  # to contrast with the top hypothesis: the three most probable others, and the target
    target: str | None = None  # the hypothesis that the caller requested
    method: str | None = None  # the attribution method that the caller requested
    settled: bool = True  # the probabilities meet the proof standard
    cache: dict[object, Any] = field(default_factory=dict, repr=False, compare=False)  # lives for one call

    @property
    def top(self) -> str:
        """The id of the most probable hypothesis or, in a pack with a threshold, of the side that it selects."""
        return next(iter(self.probabilities))

    def is_predicted(self, hypothesis: str) -> bool:
        """Return whether the model decides for a hypothesis: by its threshold, or else as the more probable side.

        Args:
            hypothesis: The hypothesis id.
        """
        hypothesis_ids = self.spec.hypothesis_ids
        probabilities = np.array([[self.probabilities[name] for name in hypothesis_ids]])
        return bool(compute_predicted_mask(self.spec, probabilities)[0, hypothesis_ids.index(hypothesis)])

    def needs[ModelProtocolT](self, protocol: Callable[..., ModelProtocolT]) -> ModelProtocolT:
        """Return the model, typed as an implementation of `protocol`.

        Args:
            protocol: The runtime-checkable protocol or class that the explainer requires.

        Raises:
            OptionError: If the model does not implement `protocol`.
        """
        if not implements_protocol(self.model, protocol):
            raise OptionError(
                f"The explainer requires a {protocol.__name__}, but pack '{self.spec.id}' has a "
                f"{type(self.model).__name__}."
            )
        return cast(ModelProtocolT, self.model)

    def get_or_compute[Result](self, compute_result: Callable[[PackSpec, RowModel, Floats], Result]) -> Result:
        """Return `compute_result(spec, model, row)`, which is computed once for all explainers of this call.

        Args:
            compute_result: The function to call, and the cache key.
        """
        if compute_result not in self.cache:
            self.cache[compute_result] = compute_result(self.spec, self.needs(RowModel), self.row)
        return cast(Result, self.cache[compute_result])

    def get_analysis[Analysis](self, protocol: Callable[..., AnalyzingModel[Analysis]]) -> Analysis:
        """Return the model's analysis of the case, which the prediction and all explainers of this call share.

        Args:
            protocol: The kind of `AnalyzingModel` that the explainer requires.
        """
        model = self.needs(protocol)
        if AnalyzingModel not in self.cache:
            self.cache[AnalyzingModel] = model.analyze_case(self.case)
        return cast(Analysis, self.cache[AnalyzingModel])

    @cached_property
    def row(self) -> Floats:
        """The encoded case, shape (column_count,), with NaN for unknown findings."""
        row: Floats = encode_rows(self.needs(RowModel).columns, [self.case.findings])[0]
        return row

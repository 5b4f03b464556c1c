"""One case as the pack explained it, with the model queries that the checks use as their oracle."""

from collections.abc import Iterator, Sequence
from copy import replace
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from typing import Any, cast, get_args

import numpy as np
from numpy.typing import NDArray

from argxai.argumentation.evaluation import CaseEvaluation
from argxai.explainers.base import ExplainerContext
from argxai.models.base import Floats, RowModel, encode_rows
from argxai.models.marginal import MarginalModel
from argxai.options import ExplainOptions
from argxai.pack import Pack
from argxai.protocols import Explainer, resolve_lazy
from argxai.schema.case import Case
from argxai.schema.evidence import Evidence
from argxai.schema.explanation import Audience, Explanation
from argxai.testing.cases import change_findings
from argxai.testing.training_data import TrainingData

TOLERANCE = 1e-4
"""The absolute tolerance of a probability. It allows for single-precision models and rounded evidence details."""

_SATURATION_TOLERANCE = 1e-6  # in log odds


@dataclass(frozen=True)
class ExplainerCall:
    """The input and the output of one explainer for one case."""

    name: str
    explainer: Explainer
    context: ExplainerContext
    evidence: list[Evidence]

    def filter_evidence[Item](self, evidence_type: type[Item]) -> list[Item]:
        """Return the evidence of one type.

        Args:
            evidence_type: A class of `argxai.schema.evidence`.
        """
        return [evidence_item for evidence_item in self.evidence if isinstance(evidence_item, evidence_type)]

    def declares_kind(self, kind: str) -> bool:
        """Return whether the explainer lists `kind` in its `evidence_kinds`.

        Args:
            kind: The `kind` of an evidence class.
        """
        return kind in (self.explainer.evidence_kinds or ())

    def rebuild_case(self, evidence: Evidence) -> Case | None:
        """Return the changed recordings that `evidence` describes, or None if the explainer cannot rebuild them.

        Args:
            evidence: A counterfactual, or the attribution of a region.
        """
        rebuild = self.explainer.rebuild_case
        return resolve_lazy(rebuild)(self.context, evidence) if rebuild else None


def record_explainer_calls(pack: Pack, case: Case) -> tuple[CaseEvaluation, list[ExplainerCall]]:
    """Return the evaluation of a case, and the evidence that each explainer contributed to it.

    Args:
        pack: The pack to run.
        case: The validated case.
    """
    calls: dict[str, ExplainerCall] = {}

    def record_call(name: str, explainer: Explainer, context: ExplainerContext, /, **options: Any) -> list[Evidence]:
        call = ExplainerCall(name, explainer, context, list(explainer.collect_evidence(context, **options)))
        calls.setdefault(name, call)  # later calls are on subtypes, which `check_subtypes` covers
        return call.evidence

    recording_explainers = {
        name: replace(
            configured,
            # The pipeline selects the explainers for subtypes by `evidence_kinds`.
            explainer=Explainer(
                partial(record_call, name, configured.explainer), evidence_kinds=configured.explainer.evidence_kinds
            ),
        )
        for name, configured in pack.explainers.items()
    }
    return pack.replace_explainers(recording_explainers).evaluate(case), list(calls.values())


def _get_weighted_mask(model: RowModel, row: Floats) -> NDArray[np.bool_]:
    """Return a mask of the columns that have a weight: the known ones, and those whose NaN reaches the model."""
    weighted_mask: NDArray[np.bool_] = ~np.isnan(row) | np.array(
        [column.missing == "model" for column in model.columns]
    )
    return weighted_mask


class Trial:
    """A case with its evidence and explanations. The explanations are computed on first use."""

    def __init__(
        self, pack: Pack, case: Case, name: str, index: int, training_data: TrainingData | None = None
    ) -> None:
        """Evaluate the case.

        Args:
            pack: The pack under test.
            case: The validated case.
            name: Identifies the case in an error.
            index: The case's index in the run, which selects the languages and audiences.
            training_data: What the pack and its answers must not disclose, if it is known.
        """
        self.pack = pack
        self.spec = pack.spec
        self.case = case
        self.name = name
        self.index = index
        self.original_input: Any = None  # the case as the caller passed it
        self.training_data = training_data
        self.evaluation, self.calls = record_explainer_calls(pack, case)
        self.input_case = case
        if case.linked:  # the model sees what the linked cases supply
            self.case = replace(self.evaluation.case_graph.case, linked={})

    @cached_property
    def explanations(self) -> list[Explanation]:
        """One explanation per public style. Languages and audiences alternate between styles and between cases."""
        repository = self.pack.verbalizer.repository
        wordings = list(product(repository.languages, get_args(Audience)))
        explanations = []
        for wording_index, style in enumerate(repository.list_public_styles(), self.index):
            lang, audience = wordings[wording_index % len(wordings)]
            options = ExplainOptions(style=style, lang=lang, audience=audience)
            explanations.append(self.pack.verbalize(self.evaluation, options))
        return explanations

    @cached_property
    def model_findings(self) -> list[str]:
        """The ids of the known findings that the model reads. A model on recordings is taken to read none."""
        if isinstance(self.pack.model, RowModel):
            return [column.id for column in self.pack.model.columns if column.id in self.case.findings]
        return [] if self.case.recordings else list(self.case.findings)

    @cached_property
    def probabilities(self) -> Floats:
        """The model's own output for the case, shape (hypothesis_count,)."""
        return self.predict_case(self.case)

    @cached_property
    def leave_one_out_probabilities(self) -> dict[str, Floats]:
        """The model's output, shape (hypothesis_count,), with each known finding unknown in turn."""
        cases = [change_findings(self.case, {name: None}) for name in self.case.findings]
        return dict(zip(self.case.findings, self.predict_cases(cases), strict=True))

    @cached_property
    def prior_probabilities(self) -> Floats:
        """The model's output before any finding is known, shape (hypothesis_count,)."""
        if isinstance(model := self.pack.model, MarginalModel):
            return model.prior_probabilities
        return self.predict_case(Case(recordings=self.case.recordings))

    @cached_property
    def weighed_outputs(self) -> dict[str, Floats]:
        """The outputs with and without each known finding, shape (2, hypothesis_count), whose shift is its weight.

        For a model with a background, every background value of the finding is enumerated. Where its output is
        saturated, the outputs are those with this finding alone and with none.
        """
        model = self.pack.model
        if not (isinstance(model, MarginalModel) and isinstance(model, RowModel)):
            reduced_outputs = self.leave_one_out_probabilities
            return {name: np.array([self.probabilities, output]) for name, output in reduced_outputs.items()}
        row = encode_rows(model.columns, [self.case.findings])[0]
        saturated_mask = self._find_saturated_hypotheses(model, row)
        single_outputs = model.predict_single_findings(row) if saturated_mask.any() else None
        outputs = {name: np.array([self.probabilities] * 2) for name in self.case.findings}
        for index in np.flatnonzero(_get_weighted_mask(model, row)).tolist():
            values, frequencies = model.distributions[index]
            rows = np.tile(row, (len(values), 1))
            rows[:, index] = values
            finding_outputs = outputs.setdefault(model.columns[index].id, np.array([self.probabilities] * 2))
            finding_outputs[1] = frequencies @ model.predict_rows(rows)
            if single_outputs is not None:
                finding_outputs[:, saturated_mask] = single_outputs[[index, -1]][:, saturated_mask]
        return outputs

    def _find_saturated_hypotheses(self, model: MarginalModel, row: Floats) -> NDArray[np.bool_]:
        """Return a mask of the hypotheses whose probability all known findings together shift, but no single one."""
        probabilities, means = model.predict_leave_one_out(row)
        shifts = np.abs(
            np.vstack([model.prior_probabilities, means[_get_weighted_mask(cast(RowModel, model), row)]])
            - probabilities
        )
        shifted_mask = shifts > _SATURATION_TOLERANCE * probabilities * (1 - probabilities)
        if self.spec.mode == "exclusive":
            shifted_mask[:] = shifted_mask.any(axis=1, keepdims=True)
        saturated_mask: NDArray[np.bool_] = shifted_mask[0] & ~shifted_mask[1:].any(axis=0)
        return saturated_mask

    def predict_case(self, case: Case) -> Floats:
        """Return the model's output, shape (hypothesis_count,).

        Args:
            case: Any case of the pack.
        """
        return self.predict_cases([case])[0]

    def predict_cases(self, cases: Sequence[Case]) -> list[Floats]:
        """Return the model's output, shape (hypothesis_count,), for each case.

        Args:
            cases: Any cases of the pack. The list may be empty.
        """
        return list(self.pack.model.predict(cases)) if cases else []

    def predict_candidates(self, cases: Sequence[Case]) -> list[Floats]:
        """Return the probabilities of each case, or zeros if its findings have probability 0 under a `RowModel`.

        Args:
            cases: Any combinations of findings. The list may be empty.
        """
        if cases and isinstance(model := self.pack.model, RowModel):
            return list(model.predict_rows(encode_rows(model.columns, [case.findings for case in cases])))
        return self.predict_cases(cases)

    def get_index(self, hypothesis: str) -> int:
        """Return the index of a hypothesis in the model's output.

        Args:
            hypothesis: The hypothesis id.
        """
        return self.spec.hypothesis_ids.index(hypothesis)

    def iter_evidence[Item](self, evidence_type: type[Item]) -> Iterator[tuple[ExplainerCall, Item]]:
        """Return an iterator over each evidence item of one type, with the call that produced it.

        Args:
            evidence_type: A class of `argxai.schema.evidence`.
        """
        return ((call, evidence_item) for call in self.calls for evidence_item in call.filter_evidence(evidence_type))

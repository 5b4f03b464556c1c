"""Select the findings that a clinician would give as reasons. The model's weights are reported for all findings."""

from math import exp

from argxai.explainers.base import ExplainerContext
from argxai.explainers.weights import EvidenceWeights, as_joint_model, compute_evidence_weights
from argxai.io.signs import denotes_absence, is_normal_value
from argxai.models.joint import JointModel

MIN_LIVE_PROBABILITY = 0.01  # no finding is cited for a less probable rival, or against a hypothesis on its behalf
_MAX_NOTABLE_ABSENCE_PROBABILITY = 0.5  # under the hypothesis; a more frequent absence is no reason against it


class ReasonSelector:
    """Decides which known findings may be cited for and against one hypothesis.

    Finding indices refer to the rows of `EvidenceWeights`.
    """

    def __init__(self, context: ExplainerContext, hypothesis_id: str) -> None:
        """Bind the selector to a case and a hypothesis.

        Args:
            context: The pack specification, model, case and prediction to explain.
            hypothesis_id: The hypothesis that the reasons are about.
        """
        spec = self._spec = context.spec
        self._context, self._joint_model = context, as_joint_model(context.model)
        self._evidence_weights: EvidenceWeights = context.get_or_compute(compute_evidence_weights)
        self._hypothesis_index = spec.hypothesis_ids.index(hypothesis_id)
        self._hypothesis = spec.hypotheses[self._hypothesis_index]
        self._is_risk = hypothesis_id in spec.risk_side_ids
        if is_normal_value not in context.cache:
            context.cache[is_normal_value] = [
                is_normal_value(spec.finding_by_id[name], value) for name, value in self._evidence_weights.findings
            ]
        self.absence_flags: list[bool] = context.cache[is_normal_value]
        self._citable_flags = [name not in spec.uncitable_finding_ids for name, _ in self._evidence_weights.findings]
        weights = self._evidence_weights.weights[:, self._hypothesis_index].tolist()
        self._has_positive_sign = any(
            weight >= spec.thresholds.min_weight and is_citable and not is_absent
            for weight, is_citable, is_absent in zip(weights, self._citable_flags, self.absence_flags, strict=True)
        )

    @property
    def needs_rival(self) -> bool:
        """Return whether a reason against the hypothesis must name the rival that it favours."""
        return self._spec.mode == "exclusive" and not self._is_risk

    def is_reason_for(self, index: int) -> bool:
        """Return whether a finding with a positive weight may be cited for the hypothesis.

        Args:
            index: The finding's index.

        Returns:
            False for most absences: among three or more hypotheses, one gains weight by opposing some other hypothesis.
            It is cited if the pack lists the finding as `relevant` or, without such a list, beside a positive sign.
        """
        if not self._citable_flags[index]:
            return False
        is_binary = self._spec.mode == "exclusive" and len(self._spec.hypotheses) == 2
        if not self.absence_flags[index] or is_binary or self._is_risk:
            return True
        if denotes_absence(self._hypothesis, len(self._spec.hypotheses)):
            return True
        if self._hypothesis.relevant is None:
            return self._has_positive_sign
        return self._evidence_weights.findings[index][0] in self._hypothesis.relevant

    def is_reason_against(self, index: int) -> bool:
        """Return whether a finding with a negative weight may be cited against the hypothesis.

        Args:
            index: The finding's index.

        Returns:
            For an absence, whether the hypothesis usually shows the sign, where the model can tell.
        """
        if not self._citable_flags[index]:
            return False
        if not self.absence_flags[index] or self._is_risk or self._joint_model is None:
            return True
        return self._get_frequency(self._joint_model, index, self._hypothesis_index) < _MAX_NOTABLE_ABSENCE_PROBABILITY

    def find_live_rivals(self) -> dict[int, str]:
        """Return, by finding index, the live rival that gains the most probability from it against the hypothesis.

        Returns:
            Only rivals in which the finding's state is also more frequent, where the model can tell. Correlated
            findings can reverse a weight, and the reason would then read as backward.
        """
        gains: dict[int, tuple[float, str]] = {}
        for rival, probability in self._context.probabilities.items():
            if rival == self._hypothesis.id or probability < MIN_LIVE_PROBABILITY:
                continue
            rival_index = self._spec.hypothesis_ids.index(rival)
            weights = self._evidence_weights.compute_pairwise_weights(rival_index, self._hypothesis_index)
            for index, weight in enumerate(weights.tolist()):
                if weight > 0 and self._is_more_frequent(index, rival_index):
                    gains[index] = max(gains.get(index, (0.0, "")), (probability * (1 - exp(-weight)), rival))
        return {index: rival for index, (_, rival) in gains.items()}

    def _is_more_frequent(self, index: int, rival_index: int) -> bool:
        if (model := self._joint_model) is None:
            return True
        return self._get_frequency(model, index, rival_index) > self._get_frequency(
            model, index, self._hypothesis_index
        )

    def _get_frequency(self, model: JointModel, index: int, hypothesis_index: int) -> float:
        """Return the probability of a finding's observed state given a hypothesis, or 0 if that is impossible."""
        column_index = self._evidence_weights.column_indices[index]
        joint_probabilities = model.get_state_probabilities(hypothesis_index)[column_index]
        return joint_probabilities[int(self._context.row[column_index])] / (sum(joint_probabilities) or 1)

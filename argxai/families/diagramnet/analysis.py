"""Stages 6 and 7: score each shape's fit and phase, combine them with the initial prediction, and detect doubts."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from pydantic import Field

from argxai.families.diagramnet.classes import DIAGNOSES, NO_MURMUR, OTHER_MURMUR, S1, S2
from argxai.families.diagramnet.observation import HeartSoundObservation
from argxai.families.diagramnet.shapes import Doubles, MurmurShape, ShapeFit, ShapeFitter
from argxai.modalities.audio.envelope import FRAME_RATE_HZ
from argxai.models.softmax import compute_log_softmax
from argxai.schema.base import Schema, round_for_output

MAX_FIT_ERROR = 0.25  # the largest fraction of the murmur's energy that a valid fit may leave unexplained
_MATCH_FACTOR, _MATCH_TOLERANCE = 1.25, 0.005  # the error reduction from extra parameters fitting noise
_ERROR_FLOOR = 0.02
_MAX_NOISE_PROBABILITY, _MIN_CYCLE_CONFIDENCE = 0.2, 0.7
# Speech or a transient can be misclassified as a single beat, so short recordings have stricter thresholds.
_SHORT_RECORDING_SECONDS, _SHORT_MAX_NOISE_PROBABILITY, _SHORT_MIN_CYCLE_CONFIDENCE = 2, 0.02, 0.8
_MIN_LOW_BAND_FRACTION = 0.01  # rejects beeps with a heart sound's envelope but a higher frequency
_OTHER_MURMUR_THRESHOLD = 0.5


class DiagramNetWeights(Schema):
    """The learned parameters of stages 6 and 7. All shapes share them, so a new shape needs no training."""

    error: float = Field(default=1, ge=0)
    phase: float = Field(default=1, ge=0)
    bias: dict[str, float] = Field(default_factory=dict)
    initial: float = Field(default=1, ge=0)
    evaluated: float = Field(default=1, ge=0)


@dataclass(frozen=True)
class ShapeEvaluation:
    """The fit of every hypothesis's murmur shape to one recording."""

    observation: HeartSoundObservation
    shapes: Mapping[str, MurmurShape]
    fits: dict[str, ShapeFit]  # empty without a murmur

    @classmethod
    def from_observation(
        cls, observation: HeartSoundObservation, fitters: Mapping[str, ShapeFitter]
    ) -> ShapeEvaluation:
        """Fit every shape to the observed murmur.

        Args:
            observation: The segmented recording.
            fitters: The shape fitter of each hypothesis.

        Returns:
            The evaluation, whose `fits` is empty if no murmur was detected.
        """
        murmur = observation.murmur
        fits = (
            {
                hypothesis: fitter.fit_contour(murmur.contour, murmur.duration_seconds)
                for hypothesis, fitter in fitters.items()
            }
            if murmur
            else {}
        )
        return cls(observation, {hypothesis: fitter.shape for hypothesis, fitter in fitters.items()}, fits)

    def is_in_phase(self, hypothesis: str) -> bool:
        """Return whether a hypothesis's phase equals the murmur's phase, or both are absent.

        Args:
            hypothesis: A key of `shapes`.
        """
        murmur = self.observation.murmur
        return self.shapes[hypothesis].phase == (murmur.phase if murmur else None)

    def get_fit_error(self, hypothesis: str) -> float:
        """Return the squared error of a hypothesis's fit, as a fraction of the murmur's energy.

        If no murmur was detected, the error is 0 for the no-murmur shape and 1 for every other shape.

        Args:
            hypothesis: A key of `shapes`.
        """
        return round_for_output(self.fits[hypothesis].error) if self.fits else float(not self.is_in_phase(hypothesis))

    def has_comparable_fit(self, hypothesis: str, rival_hypothesis: str) -> bool:
        """Return whether one hypothesis's fit error is at most another's, within a tolerance.

        Args:
            hypothesis: The hypothesis to test.
            rival_hypothesis: The hypothesis whose fit error sets the bound.
        """
        return self.get_fit_error(hypothesis) <= self.get_fit_error(rival_hypothesis) * _MATCH_FACTOR + _MATCH_TOLERANCE

    @cached_property
    def best_hypothesis(self) -> str | None:
        """Return the in-phase hypothesis with the fewest parameters among those comparable to the best fit.

        The value is None if no shape has the murmur's phase.
        """
        candidates = [hypothesis for hypothesis in self.shapes if self.is_in_phase(hypothesis)]
        comparable_candidates = [
            hypothesis
            for hypothesis in candidates
            if all(self.has_comparable_fit(hypothesis, rival) for rival in candidates)
        ]
        return min(
            comparable_candidates,
            key=lambda hypothesis: (
                self.shapes[hypothesis].parameter_count,
                self.get_fit_error(hypothesis),
                hypothesis,
            ),
            default=None,
        )

    @cached_property
    def lack_of_fit(self) -> Doubles:
        """Return the stage 6 features, of shape (hypothesis_count, 2).

        Column 0 is the log fit error plus a penalty per parameter, and column 1 is the phase mismatch.
        """
        beat_fractions = self.observation.murmur_beat_fractions
        rows = []
        for hypothesis, shape in self.shapes.items():
            other_phase_fraction = max(fraction for phase, fraction in beat_fractions.items() if phase != shape.phase)
            missing_fraction = 1 - beat_fractions[shape.phase] if shape.phase else 0.0
            complexity_penalty = shape.parameter_count * np.log(_MATCH_FACTOR) / 3
            rows.append(
                (
                    np.log(self.get_fit_error(hypothesis) + _ERROR_FLOOR) + complexity_penalty,
                    other_phase_fraction + missing_fraction,
                )
            )
        return np.array(rows)

    @cached_property
    def untrained_hypotheses(self) -> list[str]:
        """Return the hypotheses that have a shape but on which the network was not trained."""
        return [hypothesis for hypothesis in self.shapes if hypothesis not in DIAGNOSES]

    @cached_property
    def initial_probabilities(self) -> Doubles:
        """Return the stage 3 probabilities, of shape (hypothesis_count,) and ordered as `shapes`.

        The probability of the `OTHER_MURMUR` class is divided equally among `untrained_hypotheses` or, if there are
        none, among all diseases.
        """
        class_probabilities = self.observation.class_probabilities
        fallback_hypotheses = self.untrained_hypotheses or [
            hypothesis for hypothesis, shape in self.shapes.items() if shape.phase
        ]
        probabilities = np.array(
            [
                class_probabilities.get(hypothesis, 0)
                + class_probabilities[OTHER_MURMUR] * (hypothesis in fallback_hypotheses) / len(fallback_hypotheses)
                for hypothesis in self.shapes
            ]
        )
        return np.asarray((probabilities + 1e-6) / (probabilities + 1e-6).sum())


def compute_shape_log_probabilities(
    lack_of_fit: Doubles, bias: Doubles, error_weight: float, phase_weight: float
) -> Doubles:
    """Compute stage 6, a conditional logit over each shape's fit error and phase mismatch.

    Args:
        lack_of_fit: Shape (..., hypothesis_count, 2), as in `ShapeEvaluation.lack_of_fit`.
        bias: Shape (hypothesis_count,).
        error_weight: The coefficient of the log fit error.
        phase_weight: The coefficient of the phase mismatch.

    Returns:
        Log probabilities of shape (..., hypothesis_count).
    """
    return compute_log_softmax(bias - lack_of_fit @ np.array([error_weight, phase_weight]))


def combine_log_probabilities(
    initial_log_probabilities: Doubles, shape_log_probabilities: Doubles, initial_weight: float, shape_weight: float
) -> Doubles:
    """Compute stage 7, the normalized weighted product of the stage 3 and stage 6 probabilities.

    Args:
        initial_log_probabilities: Stage 3, of shape (..., hypothesis_count).
        shape_log_probabilities: Stage 6, of the same shape.
        initial_weight: The exponent of stage 3.
        shape_weight: The exponent of stage 6.

    Returns:
        Log probabilities of shape (..., hypothesis_count).
    """
    return compute_log_softmax(initial_weight * initial_log_probabilities + shape_weight * shape_log_probabilities)


@dataclass(frozen=True)
class MurmurAnalysis:
    """DiagramNet's probabilities for one recording, with any reason to withhold a verdict."""

    evaluation: ShapeEvaluation
    shape_probabilities: dict[str, float]  # stage 6
    combined_probabilities: dict[str, float]  # stage 7
    probabilities: dict[str, float]  # stage 7 in the pack's order, or uniform if `unreadable_code` is set
    top_hypothesis: str
    unreadable_code: str | None  # the reason why the probabilities are invalid
    doubt_code: str | None  # any other reason to withhold a verdict

    def compute_lead(self) -> float:
        """Return the difference between the two highest probabilities."""
        top_probability, second_probability = sorted(self.probabilities.values(), reverse=True)[:2]
        return round_for_output(top_probability - second_probability)


def _find_unreadable_code(observation: HeartSoundObservation) -> str | None:
    if observation.level <= 1e-9:
        return "silence"
    if observation.noise_probability >= _MAX_NOISE_PROBABILITY or (
        observation.low_band_fraction < _MIN_LOW_BAND_FRACTION and not observation.murmur
    ):
        return "no_heart_sound"
    if observation.cycle_confidence < _MIN_CYCLE_CONFIDENCE or not {S1, S2} <= {run.value for run in observation.cycle}:
        return "no_beats"
    is_short = len(observation.amplitude) < _SHORT_RECORDING_SECONDS * FRAME_RATE_HZ
    if is_short and (
        observation.noise_probability >= _SHORT_MAX_NOISE_PROBABILITY
        or observation.cycle_confidence < _SHORT_MIN_CYCLE_CONFIDENCE
    ):
        return "too_brief"
    return None


def _find_doubt_code(evaluation: ShapeEvaluation, top_hypothesis: str) -> str | None:
    observation, best_hypothesis = evaluation.observation, evaluation.best_hypothesis
    if observation.murmur is None:
        if observation.has_murmur_run:
            return "intermittent_murmur"
        return None if top_hypothesis == NO_MURMUR else "no_segment"
    if top_hypothesis == NO_MURMUR:
        return "possible_murmur"
    is_unknown_murmur = (
        observation.class_probabilities[OTHER_MURMUR] >= _OTHER_MURMUR_THRESHOLD
        and top_hypothesis not in evaluation.untrained_hypotheses
    )
    if is_unknown_murmur or best_hypothesis is None or evaluation.get_fit_error(best_hypothesis) > MAX_FIT_ERROR:
        return "unclassified_murmur"
    if not evaluation.is_in_phase(top_hypothesis):
        return "phase_conflict"
    return "poor_fit" if evaluation.get_fit_error(top_hypothesis) > MAX_FIT_ERROR else None


def analyze_evaluation(evaluation: ShapeEvaluation, weights: DiagramNetWeights) -> MurmurAnalysis:
    """Run stages 6 and 7 on the shape fits of one recording.

    Args:
        evaluation: The fit of every hypothesis.
        weights: The learned parameters. A hypothesis without a bias gets the mean bias of the diseases.

    Returns:
        The probabilities of both stages, the top hypothesis and any doubt.
    """
    hypotheses = list(evaluation.shapes)
    disease_biases = [bias for hypothesis, bias in weights.bias.items() if hypothesis != NO_MURMUR]
    bias = np.array([weights.bias.get(hypothesis, np.mean(disease_biases or [0])) for hypothesis in hypotheses])
    shape_log_probabilities = compute_shape_log_probabilities(
        evaluation.lack_of_fit, bias, weights.error, weights.phase
    )
    combined_log_probabilities = combine_log_probabilities(
        np.log(evaluation.initial_probabilities), shape_log_probabilities, weights.initial, weights.evaluated
    )
    shape_probabilities, combined_probabilities = (
        dict(zip(hypotheses, map(round_for_output, np.exp(log_probabilities)), strict=True))
        for log_probabilities in (shape_log_probabilities, combined_log_probabilities)
    )
    unreadable_code = _find_unreadable_code(evaluation.observation)
    probabilities = (
        dict.fromkeys(hypotheses, round_for_output(1 / len(hypotheses))) if unreadable_code else combined_probabilities
    )
    top_hypothesis = min(hypotheses, key=lambda hypothesis: (-probabilities[hypothesis], hypothesis))
    doubt_code = None if unreadable_code else _find_doubt_code(evaluation, top_hypothesis)
    return MurmurAnalysis(
        evaluation,
        shape_probabilities,
        combined_probabilities,
        probabilities,
        top_hypothesis,
        unreadable_code,
        doubt_code,
    )

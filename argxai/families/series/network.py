"""Run the ONNX file of a series classifier, whether trained by argxai or externally."""

import hashlib
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field
from scipy.special import expit, softmax

from argxai.modalities.series.beats import Floats
from argxai.modalities.series.signal_format import SeriesFormat
from argxai.models.onnx import open_session
from argxai.schema.errors import PackError

_PROBABILITY_EPSILON = 1e-7  # float32 cannot distinguish a probability closer to 1 from 1


class OnnxIoConfig(BaseModel):
    """The input and output conventions of the ONNX file, read from `model` in `pack.yaml`."""

    layout: Literal["leads_first", "time_first"] = "leads_first"  # of the input and the maps, after the batch axis
    scores: Literal["probabilities", "logits"] = "probabilities"  # the type of the first output
    activation: str = "activation"  # name of the optional output with the class activation maps
    # Receptive field radius in samples. Valid only if the logits are the means of full-resolution activation maps.
    reach: int | None = Field(default=None, ge=0)


class NetworkOutput(NamedTuple):
    """The class probabilities, of shape (class_count,), and the optional class activation maps of one signal."""

    probabilities: NDArray[np.float64]
    activation_maps: Floats | None  # (class_count, step_count), at any time resolution


class OnnxSeriesClassifier:
    """An ONNX session that classifies one signal at a time."""

    def __init__(
        self,
        onnx_content: bytes,
        signal_format: SeriesFormat,
        class_count: int,
        multilabel: bool,
        io_config: OnnxIoConfig,
    ) -> None:
        """Open the session and validate it with a random signal.

        Args:
            onnx_content: The serialized ONNX model.
            signal_format: The leads, and the sampling rate or length, that the model expects.
            class_count: The number of hypotheses.
            multilabel: Whether the classes are independent labels.
            io_config: The input layout and the output conventions.

        Raises:
            PackError: If the model fails to run, or its output is not one probability per class.
        """
        self.signal_format, self.class_count, self.multilabel, self._io_config = (
            signal_format,
            class_count,
            multilabel,
            io_config,
        )
        self.digest = hashlib.sha256(onnx_content).hexdigest()
        try:
            self._session = open_session(onnx_content)
            self._input_name = self._session.get_inputs()[0].name
            score_output, *extra_outputs = (output.name for output in self._session.get_outputs())
            self._output_names = (
                [score_output, io_config.activation] if io_config.activation in extra_outputs else [score_output]
            )
            test_signal = np.random.default_rng(0).normal(
                size=(len(signal_format.leads), signal_format.length or round(10 * (signal_format.rate or 0)))
            )
            self.classify_signal(test_signal.astype(np.float32))
        except PackError:
            raise
        except Exception as error:  # onnxruntime's exceptions have no more specific common base class
            raise PackError(
                f"The ONNX model does not run: {' '.join(str(error).split())[:300]}",
                field="model",
                cure="Check the model's `leads`, `length` and `layout` in pack.yaml.",
            ) from None

    def classify_signal(self, signal: Floats) -> NetworkOutput:
        """Return the network output for one signal.

        Signals are never batched: on one thread a batch is no faster, and it may round differently.

        Args:
            signal: Shape (lead_count, sample_count).
        """
        scores, activation_maps = self._run_session(signal)
        return NetworkOutput(
            self._to_probabilities(scores.ravel().astype(np.float64), self._io_config.scores == "logits"),
            activation_maps,
        )

    def recompute_output(self, signal: Floats, previous_output: NetworkOutput, start: int, stop: int) -> NetworkOutput:
        """Return the output of `classify_signal`, up to rounding, recomputing only the modified interval if possible.

        Args:
            signal: Shape (lead_count, sample_count).
            previous_output: The output for a signal that equals `signal` outside `start:stop`.
            start: The index of the first modified sample.
            stop: The index after the last modified sample.
        """
        receptive_radius, sample_count = self._io_config.reach, signal.shape[1]
        if (
            receptive_radius is None
            or previous_output.activation_maps is None
            or previous_output.activation_maps.shape[1] != sample_count
        ):
            return self.classify_signal(signal)
        input_start, affected_slice = (
            max(0, start - 2 * receptive_radius),
            slice(max(0, start - receptive_radius), min(sample_count, stop + receptive_radius)),
        )
        _, partial_maps = self._run_session(signal[:, input_start : stop + 2 * receptive_radius])
        assert partial_maps is not None
        activation_maps = previous_output.activation_maps.copy()
        activation_maps[:, affected_slice] = partial_maps[
            :, affected_slice.start - input_start : affected_slice.stop - input_start
        ]
        return NetworkOutput(
            self._to_probabilities(activation_maps.sum(1, dtype=np.float64) / sample_count, logits=True),
            activation_maps,
        )

    def _run_session(self, signal: Floats) -> tuple[Floats, Floats | None]:
        """Return the raw scores and the activation maps, if any, of a (lead_count, sample_count) signal."""
        is_time_first = self._io_config.layout == "time_first"
        batch = np.asarray(signal.T if is_time_first else signal, dtype=np.float32)[None]
        scores, *activation_maps = self._session.run(self._output_names, {self._input_name: batch})
        return scores, (
            activation_maps[0][0].T if is_time_first else activation_maps[0][0]
        ) if activation_maps else None

    def _to_probabilities(self, scores: NDArray[np.float64], logits: bool) -> NDArray[np.float64]:
        """Return clipped probabilities of shape (class_count,) from a vector of logits or probabilities.

        Raises:
            PackError: If the number of scores is wrong, or they are not probabilities.
        """
        if len(scores) == 1 and self.class_count == 2 and not self.multilabel:  # one score, for the second class
            scores = np.array([0 if logits else 1 - scores[0], scores[0]])
        if len(scores) != self.class_count:
            raise PackError(
                f"Model output must have {self.class_count} scores, one per hypothesis, got {len(scores)}.",
                field="hypotheses",
            )
        if logits:
            scores = expit(scores) if self.multilabel else softmax(scores)
        score_list = scores.tolist()
        if not all(-1e-4 <= probability <= 1.0001 for probability in score_list) or not (
            self.multilabel or abs(sum(score_list) - 1) < 1e-3
        ):
            raise PackError(
                (
                    f"The model's first output must be probabilities in [0, 1] that sum to 1 unless "
                    f"multilabel, got {min(score_list):.3g} to {max(score_list):.3g} "
                    f"with sum {sum(score_list):.3g}."
                ),
                field="model",
                cure="If the output is logits, add `scores: logits` to the model in pack.yaml.",
            )
        return np.minimum(np.maximum(scores, _PROBABILITY_EPSILON), 1 - _PROBABILITY_EPSILON)

    def predict_labels(self, probabilities: NDArray[np.float64]) -> NDArray[np.bool_]:
        """Return the mask of predicted labels: probability >= 0.5 if multilabel, otherwise the maximum.

        Args:
            probabilities: Shape (..., class_count). The mask has the same shape.
        """
        if self.multilabel:
            return probabilities >= 0.5
        return np.asarray(probabilities == probabilities.max(axis=-1, keepdims=True))

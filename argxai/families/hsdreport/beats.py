"""Locate S1 and S2 for the figure, with the `murmur` pack's segmenter. The result has no part in any verdict."""

from functools import cache
from typing import TYPE_CHECKING

from argxai.io.documents import read_bytes
from argxai.io.resources import get_resource_directory
from argxai.modalities.audio.cycle import decode_states
from argxai.modalities.audio.envelope import Floats, build_network_input, compute_band_power
from argxai.modalities.audio.frame_runs import find_runs
from argxai.modalities.audio.reader import SAMPLE_RATE
from argxai.models.onnx import open_session
from argxai.schema.errors import PackError

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

_SOUND_NAME_BY_STATE = {0: "S1", 2: "S2"}  # the state indices of `decode_states`


@cache
def _load_segmenter() -> InferenceSession:
    return open_session(read_bytes(get_resource_directory("knowledge") / "packs/murmur/cycle.onnx", PackError))


def locate_heart_sounds(samples: Floats, span_seconds: tuple[float, float]) -> list[tuple[str, float]]:
    """Return the name and the centre time, in seconds from the recording's start, of each S1 and S2 in a span.

    Args:
        samples: The whole recording, of shape (sample_count,), at `SAMPLE_RATE`.
        span_seconds: Start and end of a part without silence or noise.
    """
    start, end = (int(seconds * SAMPLE_RATE) for seconds in span_seconds)
    inputs = {"envelopes": build_network_input(compute_band_power(samples[start:end])[None])}
    state_logits = _load_segmenter().run(["states"], inputs)[0][0]  # the best path is the same as for log probabilities
    return [
        (_SOUND_NAME_BY_STATE[run.value], span_seconds[0] + sum(run.span_seconds) / 2)
        for run in find_runs(decode_states(state_logits))
        if run.value in _SOUND_NAME_BY_STATE
    ]

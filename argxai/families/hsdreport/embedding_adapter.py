"""Extract embeddings from HSDreport's audio encoder."""

from collections.abc import Sequence
from pathlib import Path
from typing import cast

import numpy as np

from argxai.families.hsdreport.model import HSDreport
from argxai.families.hsdreport.windows import AudioWindowGroup, extract_windows
from argxai.io.sites import split_site_suffix
from argxai.modalities.audio.embedding_adapter import AudioEmbeddingAdapter
from argxai.models.embedding_adapter import ProcessedCase
from argxai.pack import Pack
from argxai.schema.case import Case
from argxai.schema.errors import CaseError

_FREQUENCY_BAND_NAMES = ("low-pitch", "lower mid-pitch", "upper mid-pitch", "high-pitch")
_DECIBELS_PER_LOG_UNIT = 10 / np.log(10)


class HsdReportEmbeddingAdapter(AudioEmbeddingAdapter):
    """The adapter for HSDreport packs. A patient's embedding is the mean encoder activation over all windows."""

    def get_model_file_name(self, pack: Pack) -> str:
        """Return the file name of the audio encoder.

        Args:
            pack: Unused; the name is fixed.
        """
        return "encoder.onnx"

    def get_case_name(self, path: Path) -> str:
        """Return the patient part of a file name.

        Args:
            path: An audio file.
        """
        return split_site_suffix(path.name)[0]

    def process_case(self, case: Case) -> ProcessedCase:
        """Return the prediction, the encoder inputs of every usable recording, and the band levels per site.

        Args:
            case: One patient's recordings.

        Raises:
            CaseError: If no recording contains a heart sound.
        """
        model = cast(HSDreport, self.pack.model)
        analysis = model.analyze_case(case)
        if not analysis.usable_recordings:
            raise CaseError("No recording of the case contains a detectable heart sound.")
        window_groups: list[AudioWindowGroup] = []
        features: dict[str, float] = {}
        for recording in analysis.usable_recordings:
            recording_groups = extract_windows(case.recordings[recording.input_number - 1].samples[0])
            window_groups += recording_groups
            features |= _measure_band_levels(recording_groups, recording.site or "an unknown site")
        return ProcessedCase(model.get_probabilities(analysis), model.generate_encoder_inputs(window_groups), features)


def _measure_band_levels(window_groups: Sequence[AudioWindowGroup], site_name: str) -> dict[str, float]:
    """Return the mean level of each quarter of the filter banks, in dB relative to the heart sounds."""
    frames = np.hstack([window for window_group in window_groups for window in window_group.banks])
    return {
        f"{band} level at {site_name} (dB)": levels.mean() * _DECIBELS_PER_LOG_UNIT
        for band, levels in zip(_FREQUENCY_BAND_NAMES, np.array_split(frames, len(_FREQUENCY_BAND_NAMES)), strict=True)
    }

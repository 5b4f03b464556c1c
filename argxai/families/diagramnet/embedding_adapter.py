"""Extract embeddings from DiagramNet's murmur network."""

from typing import cast

from argxai.families.diagramnet.model import AbductiveModel, get_case_samples
from argxai.families.diagramnet.observation import HeartSoundObservation
from argxai.modalities.audio.embedding_adapter import AudioEmbeddingAdapter
from argxai.modalities.audio.envelope import build_network_input, compute_band_power
from argxai.models.embedding_adapter import ProcessedCase
from argxai.pack import Pack
from argxai.schema.case import Case


class DiagramNetEmbeddingAdapter(AudioEmbeddingAdapter):
    """The adapter for DiagramNet packs."""

    def get_model_file_name(self, pack: Pack) -> str:
        """Return the file name of the murmur network.

        Args:
            pack: Unused; the name is fixed.
        """
        return "murmur.onnx"

    def process_case(self, case: Case) -> ProcessedCase:
        """Return the prediction, the band powers as a batch of one, and the murmur's measurements.

        Args:
            case: A case with one recording.
        """
        model = cast(AbductiveModel, self.pack.model)
        analysis = model.analyze_case(case)
        batch = build_network_input(compute_band_power(get_case_samples(case))[None])
        return ProcessedCase(
            model.get_probabilities(analysis),
            [{self.layer_reader.input_name: batch}],
            _measure_murmur(analysis.evaluation.observation),
        )


def _measure_murmur(observation: HeartSoundObservation) -> dict[str, float]:
    """Return the murmur's prevalence per phase and, if there is a murmur, its timing and amplitude."""
    features = {
        f"share of {phase}s with a murmur": fraction for phase, fraction in observation.murmur_beat_fractions.items()
    }
    if murmur := observation.murmur:
        features |= {
            "murmur duration (s)": murmur.duration_seconds,
            "murmur onset (share of its phase)": murmur.extent[0],
            "murmur end (share of its phase)": murmur.extent[1],
            "murmur peak (share of its duration)": murmur.contour.argmax() / len(murmur.contour),
            "murmur amplitude (share of the level)": murmur.contour.mean(),
        }
    return features

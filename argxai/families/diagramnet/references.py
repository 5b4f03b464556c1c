"""Reference murmurs of known diagnosis, stored as fitted shapes for similarity search."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from argxai.families.diagramnet.analysis import ShapeEvaluation
from argxai.families.diagramnet.shapes import GRID, Doubles, Phase
from argxai.modalities.audio.envelope import Floats
from argxai.modalities.audio.reader import decode_audio, list_input_files
from argxai.models.disclosure import iter_microaggregation_groups
from argxai.schema.base import Schema, round_for_output
from argxai.schema.errors import OptionError


def compute_phase_curve(positions: Doubles, heights: Doubles) -> Doubles:
    """Resample a murmur shape over its whole phase and normalize it to unit energy.

    Distances between such curves depend on timing and shape, but not on loudness. The curve is smoothed so that two
    clicks a few milliseconds apart still overlap.

    Args:
        positions: Shape (point_count,), as increasing fractions of the phase.
        heights: The amplitude at each position, of shape (point_count,).

    Returns:
        Shape (GRID_POINT_COUNT,).
    """
    curve = np.convolve(np.interp(GRID, positions, heights, left=0, right=0), np.hanning(11), "same")
    return curve / max(float(np.linalg.norm(curve)), 1e-12)


class MurmurReference(Schema):
    """The fitted shape of one murmur of known diagnosis."""

    name: str
    hypothesis: str
    phase: Phase
    positions: list[float] = Field(min_length=2)  # the fitted break points, as fractions of the phase
    heights: list[float]
    patients: int = 1  # the number of patients whose shapes are averaged

    @model_validator(mode="after")
    def _validate_lengths(self) -> Self:
        if len(self.positions) != len(self.heights):
            raise ValueError(
                f"positions and heights must have equal lengths, got {len(self.positions)} and {len(self.heights)}"
            )
        return self

    @classmethod
    def from_evaluation(cls, name: str, hypothesis: str, evaluation: ShapeEvaluation) -> MurmurReference | None:
        """Build a reference from the shape fit of a labelled recording.

        Args:
            name: The name under which explanations cite the reference.
            hypothesis: The recording's true diagnosis.
            evaluation: The recording's shape fits.

        Returns:
            The reference, or None if no murmur was detected in the phase of `hypothesis`.
        """
        murmur = evaluation.observation.murmur
        if murmur is None or not evaluation.is_in_phase(hypothesis):
            return None
        fit, (start, end) = evaluation.fits[hypothesis], murmur.extent
        positions = (start + fit.break_points * (end - start)).round(3).tolist()
        heights = np.interp(fit.break_points, GRID, fit.curve).clip(0).round(3).tolist()
        return cls(name=name, hypothesis=hypothesis, phase=murmur.phase, positions=positions, heights=heights)

    @cached_property
    def curve(self) -> Doubles:
        """Return the unit-energy curve over the whole phase, of shape (GRID_POINT_COUNT,)."""
        return compute_phase_curve(np.array(self.positions), np.array(self.heights))

    def compute_distance(self, curve: Doubles) -> float:
        """Return the scaled Euclidean distance to a curve: 0 if they are identical, and 1 if they do not overlap.

        Args:
            curve: Shape (GRID_POINT_COUNT,), from `compute_phase_curve`.
        """
        return round_for_output(np.linalg.norm(self.curve - curve) / np.sqrt(2))


class MurmurReferenceSet(Schema):
    """The content of a pack's `references.json`."""

    cases: list[MurmurReference] = Field(default_factory=list)


def average_references(references: Sequence[MurmurReference]) -> list[MurmurReference]:
    """Return the mean shapes of groups of at least ten similar murmurs. A diagnosis with fewer has no prototype.

    Args:
        references: One murmur per patient.
    """
    curves = np.array([reference.curve for reference in references])
    indices_by_stratum: dict[tuple[str, Phase, int], list[int]] = {}
    for index, reference in enumerate(references):
        indices_by_stratum.setdefault((reference.hypothesis, reference.phase, len(reference.heights)), []).append(index)
    prototypes: list[MurmurReference] = []
    for (hypothesis, phase, _), indices in sorted(indices_by_stratum.items()):
        for group in iter_microaggregation_groups(curves, np.array(indices)):
            prototype = MurmurReference(
                name=f"{hypothesis}-{len(prototypes) + 1}",
                hypothesis=hypothesis,
                phase=phase,
                positions=np.mean([references[index].positions for index in group], axis=0).round(3).tolist(),
                heights=np.mean([references[index].heights for index in group], axis=0).round(3).tolist(),
                patients=len(group),
            )
            prototypes.append(prototype)
    return prototypes


def read_references(
    references_directory: Path, hypotheses: Collection[str], evaluate_shapes: Callable[[Floats], ShapeEvaluation]
) -> list[MurmurReference]:
    """Build reference murmurs from a user's labelled recordings.

    Args:
        references_directory: Contains one subdirectory of audio files per hypothesis; names are case-insensitive.
        hypotheses: The pack's hypothesis ids.
        evaluate_shapes: Fits every shape to a waveform of shape (sample_count,).

    Returns:
        One reference for each recording with a murmur in the phase of its diagnosis.

    Raises:
        OptionError: If no recording has such a murmur.
        CaseError: If a subdirectory has no audio file, or a file cannot be decoded.
    """
    hypotheses_by_casefold = {hypothesis.casefold(): hypothesis for hypothesis in hypotheses}
    subdirectories = sorted(
        path
        for path in references_directory.glob("*")
        if path.is_dir() and path.name.casefold() in hypotheses_by_casefold
    )
    references = [
        MurmurReference.from_evaluation(
            f"{subdirectory.name}/{file.name}",
            hypotheses_by_casefold[subdirectory.name.casefold()],
            evaluate_shapes(decode_audio(file)),
        )
        for subdirectory in subdirectories
        for file in list_input_files(subdirectory)
    ]
    if not any(references):
        hint = f"Put murmur recordings into subdirectories named after their diagnosis: {', '.join(hypotheses)}."
        raise OptionError(
            f"No murmur of known diagnosis was found in the references directory {references_directory}.",
            field="references",
            cure=hint,
        )
    return [reference for reference in references if reference]

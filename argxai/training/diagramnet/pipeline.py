"""Train, calibrate and evaluate DiagramNet, and write the result as a pack."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from argxai.families.diagramnet.analysis import MAX_FIT_ERROR, ShapeEvaluation, analyze_evaluation
from argxai.families.diagramnet.classes import DIAGNOSES, NO_MURMUR
from argxai.families.diagramnet.controls import CONTROL_FEATURE_EXTRACTORS
from argxai.families.diagramnet.model import read_shapes
from argxai.families.diagramnet.observation import HeartSoundSegmenter
from argxai.families.diagramnet.references import MurmurReference, MurmurReferenceSet, average_references
from argxai.families.diagramnet.shapes import ShapeFitter
from argxai.io.documents import read_document
from argxai.io.messages import localize_message
from argxai.io.resources import get_resource_directory
from argxai.modalities.audio.envelope import Floats, compute_band_power
from argxai.modalities.audio.reader import decode_audio
from argxai.packs.ids import derive_pack_id
from argxai.packs.writing import check_destination, write_pack
from argxai.schema.phrases import Phrases
from argxai.schema.spec import ModelSpec, PackSpec
from argxai.training.diagramnet.calibration import fit_weights, select_min_lead
from argxai.training.diagramnet.controls import train_control_model
from argxai.training.diagramnet.corpus import build_corpus
from argxai.training.diagramnet.evaluation import score_held_out_patients
from argxai.training.diagramnet.protocols import cross_validate_by_source, run_paper_protocol
from argxai.training.diagramnet.trainer import DiagramNetTrainer
from argxai.training.heart_sounds.datasets import YaseenClip, check_datasets, read_circor, read_yaseen

SIMULATED_CLIPS_PER_KIND = 1200


def _select_references(evaluations: dict[YaseenClip, ShapeEvaluation]) -> MurmurReferenceSet:
    """Return one reference per source: the clip with the lowest fit error for its true diagnosis."""
    references_by_source: dict[str, MurmurReference] = {}
    for clip, evaluation in sorted(evaluations.items(), key=lambda item: item[1].get_fit_error(item[0].label)):
        reference = MurmurReference.from_evaluation(clip.path.stem.removeprefix("New_"), clip.label, evaluation)
        if reference and evaluation.get_fit_error(clip.label) <= MAX_FIT_ERROR:
            references_by_source.setdefault(clip.source, reference)
    return MurmurReferenceSet(cases=sorted(references_by_source.values(), key=lambda reference: reference.name))


def _read_development_examples(data_directory: Path) -> list[tuple[Floats, frozenset[str]]]:
    diseases = frozenset(DIAGNOSES) - {NO_MURMUR}
    return [
        (
            compute_band_power(decode_audio(recording.path)),
            diseases if recording.has_murmur_at_site else frozenset({NO_MURMUR}),
        )
        for recording in read_circor(data_directory / "circor")
        if recording.split == "development" and (recording.has_murmur_at_site or recording.patient_murmur == "Absent")
    ]


def _format_accuracy_summary(source_metrics: dict[str, Any], bmdhs_metrics: dict[str, Any]) -> dict[str, str]:
    """Return the card's accuracy sentence by language. It includes BMD-HS, since Yaseen alone overstates accuracy."""
    yaseen_percent = round(100 * source_metrics["combined"]["clips_right"])
    bmdhs_percent = round(100 * bmdhs_metrics["top_right"])
    source_count, patient_count = source_metrics["sources"], bmdhs_metrics["patients_of_known_classes"]
    return localize_message(
        "card.murmur_accuracy",
        clip_percent=yaseen_percent,
        source_count=source_count,
        patient_percent=bmdhs_percent,
        patient_count=patient_count,
    )


def train_diagramnet_pack(
    data_directory: Path,
    output_directory: Path,
    checkpoint_directory: Path,
    *,
    seed: int,
    training_scale: float,
    overwrite: bool,
    keep_rows: bool = False,
    report_progress: Callable[[str], None],
) -> PackSpec:
    """Train a DiagramNet pack, with the shapes and phrases of the built-in `murmur` pack.

    Args:
        data_directory: Contains the directories `yaseen`, `circor` and `bmdhs`.
        output_directory: The directory of the new pack.
        checkpoint_directory: Stores the checkpoints from which an interrupted run resumes.
        seed: The random seed.
        training_scale: Multiplies the number of training steps and simulated clips.
        overwrite: Whether to replace an existing pack in `output_directory`.
        keep_rows: Whether the references are the named shapes of individual recordings, instead of prototypes.
        report_progress: Called with a description at the start of each step.

    Returns:
        The spec of the written pack, with the metrics in its card.

    Raises:
        CaseError: If a data set is missing.
    """
    check_destination(output_directory, overwrite)
    check_datasets(data_directory, ("yaseen", "circor", "bmdhs"))
    template_directory = get_resource_directory("knowledge") / "packs" / "murmur"
    spec = read_document(template_directory / "pack.yaml", PackSpec)
    shapes = read_shapes(template_directory, spec.hypothesis_ids)

    report_progress("Reading the recordings and simulating more")
    waveforms = {clip: decode_audio(clip.path) for clip in read_yaseen(data_directory / "yaseen")}
    powers = {clip: compute_band_power(samples) for clip, samples in waveforms.items()}
    trainer = DiagramNetTrainer(
        build_corpus(data_directory, max(5, round(SIMULATED_CLIPS_PER_KIND * training_scale)), seed),
        powers,
        shapes,
        checkpoint_directory,
        seed,
        training_scale,
    )

    report_progress("Pretraining, then cross-validating by source")
    validation = cross_validate_by_source(trainer, _read_development_examples(data_directory))
    weights = fit_weights(validation.examples)
    min_lead = select_min_lead(validation.examples, weights)

    report_progress("Training on all sources")
    network = trainer.train_murmur_network("All sources", list(waveforms))
    segmenter = HeartSoundSegmenter(network, trainer.cycle_network)
    fitters = {name: ShapeFitter(shape) for name, shape in shapes.items()}

    def evaluate_shapes(power: Floats) -> ShapeEvaluation:
        return ShapeEvaluation.from_observation(segmenter.segment_recording(power), fitters)

    report_progress("Running the paper's protocol and comparison models")
    training_waveforms = {clip: samples for clip, samples in waveforms.items() if not clip.is_paper_test}
    control_networks = {
        name: train_control_model(name, training_waveforms, checkpoint_directory, seed, training_scale)
        for name in CONTROL_FEATURE_EXTRACTORS
    }
    paper_metrics = run_paper_protocol(trainer, waveforms, control_networks)

    report_progress("Measuring on held-out patients")
    held_out_metrics = score_held_out_patients(
        lambda samples: analyze_evaluation(evaluate_shapes(compute_band_power(samples)), weights),
        min_lead,
        data_directory,
    )
    spec.id = derive_pack_id(output_directory)
    spec.thresholds.lead = min_lead
    spec.card.accuracy = validation.metrics["combined"]["clips_right"]
    spec.card.evaluated_on = validation.metrics["clips"]
    spec.card.measured = _format_accuracy_summary(validation.metrics, held_out_metrics["bmdhs"])
    spec.card.metrics = {
        "by_source": validation.metrics,
        **held_out_metrics,
        "paper_protocol": paper_metrics,
        "seed": seed,
    }
    references = _select_references({clip: evaluate_shapes(power) for clip, power in powers.items()})
    if not keep_rows:
        references = MurmurReferenceSet(cases=average_references(references.cases))
    spec.model = ModelSpec.model_validate({"kind": spec.model.kind} | ({"show_rows": True} if keep_rows else {}))
    files = {
        "murmur.onnx": network,
        "cycle.onnx": trainer.cycle_network,
        **{f"control_{name}.onnx": content for name, content in control_networks.items()},
        "weights.json": f"{weights.model_dump_json()}\n".encode(),
        "references.json": f"{references.model_dump_json()}\n".encode(),
        "shapes.yaml": (template_directory / "shapes.yaml").read_bytes(),
    }
    phrases = {
        path.stem: read_document(path, Phrases) for path in sorted((template_directory / "phrases").glob("*.yaml"))
    }
    write_pack(output_directory, spec, phrases, files, overwrite)
    return spec

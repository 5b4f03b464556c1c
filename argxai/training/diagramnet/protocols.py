"""Evaluation protocols for Yaseen: cross-validation by source, used for calibration, and the paper's split by clip."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from argxai.families.diagramnet.analysis import MurmurAnalysis, ShapeEvaluation, analyze_evaluation
from argxai.families.diagramnet.classes import DIAGNOSES, NO_MURMUR
from argxai.families.diagramnet.controls import CONTROL_FEATURE_EXTRACTORS, ControlModel
from argxai.families.diagramnet.observation import HeartSoundSegmenter
from argxai.families.diagramnet.shapes import ShapeFitter
from argxai.modalities.audio.envelope import Floats, compute_band_power
from argxai.training.diagramnet.calibration import CalibrationExample, decide_verdict, fit_weights, select_min_lead
from argxai.training.diagramnet.controls import split_paper_windows
from argxai.training.diagramnet.metrics import (
    compute_class_metrics,
    compute_macro_average,
    compute_true_fraction,
    get_stage_predictions,
)
from argxai.training.diagramnet.trainer import DiagramNetTrainer, compute_source_weights
from argxai.training.heart_sounds.datasets import YASEEN_FOLD_COUNT, YaseenClip
from argxai.training.metrics import compute_metrics

_CIRCOR_WEIGHT = 0.25  # relative to 1 for Yaseen, whose murmur-free clips are all noise-free


@dataclass(frozen=True)
class SourceCrossValidation:
    """The out-of-fold results and metrics of a cross-validation by source."""

    examples: list[CalibrationExample]  # each from a network that was not trained on its source
    metrics: dict[str, Any]


def _compute_source_metrics(
    clips: Sequence[YaseenClip], analyses: Sequence[MurmurAnalysis], verdicts: Sequence[str | None]
) -> dict[str, Any]:
    sources, true_labels = [clip.source for clip in clips], [clip.label for clip in clips]
    metrics: dict[str, Any] = {"clips": len(clips), "sources": len(set(sources))}
    clip_predictions = [get_stage_predictions(analysis) for analysis in analyses]
    final_predictions = [predictions["combined"] for predictions in clip_predictions]
    for stage in clip_predictions[0]:
        correct_flags = [
            predictions[stage] == label for predictions, label in zip(clip_predictions, true_labels, strict=True)
        ]
        metrics[stage] = {
            "clips_right": compute_true_fraction(correct_flags),
            "mean_over_sources": compute_macro_average(sources, correct_flags),
        }
    accepted_verdicts = [(clip, verdict) for clip, verdict in zip(clips, verdicts, strict=True) if verdict]
    probabilities = [[analysis.probabilities[hypothesis] for hypothesis in DIAGNOSES] for analysis in analyses]
    return metrics | {
        "clips_right_by_fold": [
            compute_true_fraction(
                prediction == clip.label
                for clip, prediction in zip(clips, final_predictions, strict=True)
                if clip.fold == fold
            )
            for fold in range(YASEEN_FOLD_COUNT)
        ],
        "accepted": compute_true_fraction(verdict is not None for verdict in verdicts),
        "wrong_among_accepted": compute_true_fraction(verdict != clip.label for clip, verdict in accepted_verdicts),
        "wrong_among_accepted_over_sources": compute_macro_average(
            [clip.source for clip, _ in accepted_verdicts],
            [verdict != clip.label for clip, verdict in accepted_verdicts],
        ),
        "diseased_clips_cleared": compute_true_fraction(
            verdict == NO_MURMUR for verdict, label in zip(verdicts, true_labels, strict=True) if label != NO_MURMUR
        ),
        "calibration_error": compute_metrics(
            DIAGNOSES, [DIAGNOSES.index(label) for label in true_labels], probabilities
        )["calibration_error"],
        "per_class": compute_class_metrics(true_labels, final_predictions),
    }


def cross_validate_by_source(
    trainer: DiagramNetTrainer, circor_examples: Sequence[tuple[Floats, frozenset[str]]]
) -> SourceCrossValidation:
    """Cross-validate the model on Yaseen, with folds by source.

    Each fold is scored with stage 6 and 7 weights and a minimum lead that were fitted to the other folds' held-out
    results.

    Args:
        trainer: Trains one murmur network per fold.
        circor_examples: The band powers and candidate diagnoses of CirCor's development split, which are added to the
            calibration data.

    Returns:
        The held-out examples of all folds, and the metrics on Yaseen.
    """
    fitters = {hypothesis: ShapeFitter(shape) for hypothesis, shape in trainer.shapes.items()}
    clips = sorted(trainer.yaseen_powers, key=lambda clip: clip.fold)
    clip_weights = dict(zip(clips, compute_source_weights(clips), strict=True))
    yaseen_folds: list[list[CalibrationExample]] = []
    circor_folds: list[list[CalibrationExample]] = []
    for fold in range(YASEEN_FOLD_COUNT):
        network = trainer.train_murmur_network(f"Fold {fold + 1}", [clip for clip in clips if clip.fold != fold])
        segmenter = HeartSoundSegmenter(network, trainer.cycle_network)
        yaseen_rows = [
            (trainer.yaseen_powers[clip], frozenset({clip.label}), clip_weights[clip])
            for clip in clips
            if clip.fold == fold
        ]
        circor_rows = [
            (power, true_labels, _CIRCOR_WEIGHT / YASEEN_FOLD_COUNT / len(circor_examples))
            for power, true_labels in circor_examples
        ]
        for rows, fold_examples in ((yaseen_rows, yaseen_folds), (circor_rows, circor_folds)):
            fold_examples.append(
                [
                    CalibrationExample(
                        ShapeEvaluation.from_observation(segmenter.segment_recording(power), fitters),
                        *labels_and_weight,
                    )
                    for power, *labels_and_weight in rows
                ]
            )
    analyses: list[MurmurAnalysis] = []
    verdicts: list[str | None] = []
    for fold in range(YASEEN_FOLD_COUNT):
        training_examples = [
            example
            for other_fold in range(YASEEN_FOLD_COUNT)
            if other_fold != fold
            for example in yaseen_folds[other_fold] + circor_folds[other_fold]
        ]
        fitted_weights = fit_weights(training_examples)
        min_lead = select_min_lead(training_examples, fitted_weights)
        analyses += [analyze_evaluation(example.evaluation, fitted_weights) for example in yaseen_folds[fold]]
        verdicts += [decide_verdict(analysis, min_lead) for analysis in analyses[len(verdicts) :]]
    return SourceCrossValidation(
        [example for examples in yaseen_folds + circor_folds for example in examples],
        _compute_source_metrics(clips, analyses, verdicts),
    )


def run_paper_protocol(
    trainer: DiagramNetTrainer, waveforms: Mapping[YaseenClip, Floats], control_networks: Mapping[str, bytes]
) -> dict[str, Any]:
    """Run the paper's protocol: 1 s windows with a stride of 0.1 s, with half of the clips held out.

    Most held-out clips have a near-duplicate in the training half.

    Args:
        trainer: Trains the murmur network.
        waveforms: The samples of every Yaseen clip.
        control_networks: The trained control models as ONNX, by name.

    Returns:
        The number of test windows, the accuracy of each stage and control model, and per-class metrics.
    """
    fitters = {name: ShapeFitter(shape) for name, shape in trainer.shapes.items()}
    training_clips = [clip for clip in waveforms if not clip.is_paper_test]
    segmenter = HeartSoundSegmenter(trainer.train_paper_network(training_clips), trainer.cycle_network)

    def evaluate_window(window: Floats) -> ShapeEvaluation:
        return ShapeEvaluation.from_observation(segmenter.segment_recording(compute_band_power(window)), fitters)

    fitted_weights = fit_weights(
        [
            CalibrationExample(evaluate_window(window), frozenset({clip.label}))
            for clip in training_clips
            for window in split_paper_windows(waveforms[clip])[::4]
        ]
    )
    test_windows = [
        (window, clip.label)
        for clip in waveforms
        if clip.is_paper_test
        for window in split_paper_windows(waveforms[clip])
    ]
    window_predictions = [
        get_stage_predictions(analyze_evaluation(evaluate_window(window), fitted_weights)) for window, _ in test_windows
    ]
    predictions_by_model = {
        stage: [predictions_by_stage[stage] for predictions_by_stage in window_predictions]
        for stage in window_predictions[0]
    }
    for name, network in control_networks.items():
        control_model = ControlModel(network)
        predictions_by_model[f"{name}_cnn"] = [
            control_model.classify_features(CONTROL_FEATURE_EXTRACTORS[name](window)).top_hypothesis
            for window, _ in test_windows
        ]
    true_labels = [label for _, label in test_windows]
    accuracies = {
        name: compute_true_fraction(
            prediction == true_label for prediction, true_label in zip(predictions, true_labels, strict=True)
        )
        for name, predictions in predictions_by_model.items()
    }
    return {
        "windows": len(test_windows),
        **accuracies,
        "per_class": compute_class_metrics(true_labels, predictions_by_model["combined"]),
    }

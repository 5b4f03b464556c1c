"""Compare HSDreport with a linear head and the paper's ablations over five patient-level folds, and test negation.

python -m benchmarks.auscultation_accuracy DATA [--checkpoints DIR] [--only NAME ...] [--seed N] [--check-with MODEL]
"""

import argparse
import csv
from dataclasses import replace
from pathlib import Path
from tempfile import gettempdir

import numpy as np

from argxai.training.hsdreport.corpus import VALVE_DISEASES, read_public_corpus
from argxai.training.hsdreport.evaluation import (
    assign_patient_folds,
    bootstrap_auroc,
    compute_label_metrics,
    cross_validate,
    summarize_bootstrap,
)
from argxai.training.hsdreport.features import AudioFeatureStore, HSDreportTrainingConfig, TextFeatureStore
from argxai.training.hsdreport.language_model import LanguageModelVerifier
from argxai.training.hsdreport.lexicon import Abnormality, read_lexicon
from argxai.training.hsdreport.pipeline import BUILTIN_LEXICON_PATHS
from argxai.training.hsdreport.public_metrics import compute_summary_aurocs
from argxai.training.hsdreport.reports import LabelVerifier, label_reports
from argxai.training.hsdreport.rhythm import create_rhythm_encoder_factory
from argxai.training.hsdreport.trainer import AblationConfig, HSDreportTrainer

VARIANTS = {
    "method": AblationConfig(),
    "plain": AblationConfig(use_linear_head=True, use_contrastive_loss=False),
    "names": AblationConfig(use_name_queries=True),
    "no_contrastive": AblationConfig(use_contrastive_loss=False),
    "no_rhythm": AblationConfig(use_rhythm_features=False),
    "random_text": AblationConfig(),
    "random_audio": AblationConfig(),
}


def evaluate_negation(path: Path, verifier: LabelVerifier | None = None) -> tuple[list[dict[str, str]], int]:
    """Return the mislabelled rows and the total row count. An undetected concept counts as mislabelled."""
    with path.open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    mislabelled_rows = []
    for row in rows:
        lexicon = {"it": Abnormality(name=row["concept"], definition="", descriptions=("",))}
        label = label_reports({"": row["sentence"]}, lexicon, 0, verifier).labels[""]["it"]
        if label.sentence is None or (label.status == "absent") != (row["label"] == "negated"):
            mislabelled_rows.append(row)
    return mislabelled_rows, len(rows)


def format_interval(estimate: list[float]) -> str:
    return "{:.2f} ({:.2f} to {:.2f})".format(*estimate) if estimate else "-"


def compute_auroc_difference(
    trainer: HSDreportTrainer, method_scores: np.ndarray, baseline_scores: np.ndarray, labels: tuple[str, ...]
) -> list[float]:
    """Return the method's AUROC minus the baseline's, with its interval, on paired bootstrap samples."""
    all_rows_mask = np.ones(len(method_scores), dtype=bool)
    columns = [trainer.corpus.labels.index(label) for label in labels]
    method_aurocs, baseline_aurocs = (
        [bootstrap_auroc(trainer.true_labels[:, column], scores[:, column], all_rows_mask) for column in columns]
        for scores in (method_scores, baseline_scores)
    )
    return summarize_bootstrap(np.mean(method_aurocs, axis=0) - np.mean(baseline_aurocs, axis=0))


def print_summary(name: str, trainer: HSDreportTrainer, scores: np.ndarray, method_scores: np.ndarray) -> None:
    metrics, summary_aurocs = compute_label_metrics(trainer, scores), compute_summary_aurocs(trainer, scores)
    descriptor_auroc = np.mean(
        [metrics[trainer.corpus.labels[label_index]]["auroc"][0] for label_index in trainer.descriptor_parents]
    )
    print(f"{name}: AUROC {summary_aurocs}; descriptors, given a murmur, {descriptor_auroc:.3f}", end="; ")
    print(f"macro F1 {np.mean([label_metrics['f1'][0] for label_metrics in metrics.values()]):.3f}")
    print("  folds 3 and 4 alone:", compute_summary_aurocs(trainer, scores, assign_patient_folds(trainer) >= 3))
    print(
        "  AUROC difference to the method:",
        compute_auroc_difference(trainer, method_scores, scores, ("murmur",)),
        compute_auroc_difference(trainer, method_scores, scores, VALVE_DISEASES),
    )
    if name in ("method", "plain"):
        for label, label_metrics in metrics.items():
            cells = [label_metrics["auroc"], label_metrics["precision"], label_metrics["recall"], label_metrics["f1"]]
            print(f"| {label} | {label_metrics['cases']} | {' | '.join(map(format_interval, cells))} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--checkpoints", type=Path, default=Path(gettempdir(), "argxai-auscultation"))
    parser.add_argument("--only", nargs="*", choices=VARIANTS, default=list(VARIANTS))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--check-with", help="also measure negation with this language model")
    options = parser.parse_args()
    for model in dict.fromkeys([None, options.check_with]):
        mislabelled_rows, row_count = evaluate_negation(
            options.data / "reports" / "negation.csv", LanguageModelVerifier(model) if model else None
        )
        print(f"Negation, by {model or 'the cues'}: {row_count - len(mislabelled_rows)} of {row_count} right")

    corpus = read_public_corpus(options.data)
    lexicon = read_lexicon(*BUILTIN_LEXICON_PATHS)
    config = HSDreportTrainingConfig(seed=options.seed)
    audio_features, text_features = (
        AudioFeatureStore(corpus, config, options.checkpoints),
        TextFeatureStore(corpus, lexicon, config),
    )
    rhythm_encoder_factory = create_rhythm_encoder_factory(
        options.data / "circor", config.epochs, config.seed, options.checkpoints
    )
    trainer = HSDreportTrainer(corpus, audio_features, text_features, config, lexicon, rhythm_encoder_factory)
    description_scores = cross_validate(trainer, AblationConfig(), options.checkpoints).scores
    method_scores = description_scores.mean(axis=2)
    for name in options.only:
        if name == "method":
            print_summary(name, trainer, method_scores, method_scores)
            print_summary("one description", trainer, description_scores[..., 0], method_scores)
            continue
        ablated_trainer = trainer
        if name == "random_text":
            ablated_trainer = replace(
                trainer, text_features=TextFeatureStore(corpus, lexicon, config, load_weights=False)
            )
        if name == "random_audio":
            ablated_trainer = replace(
                trainer, audio_features=AudioFeatureStore(corpus, config, options.checkpoints, load_weights=False)
            )
        scores = cross_validate(ablated_trainer, VARIANTS[name], options.checkpoints / name).scores.mean(axis=2)
        print_summary(name, trainer, scores, method_scores)


if __name__ == "__main__":
    main()

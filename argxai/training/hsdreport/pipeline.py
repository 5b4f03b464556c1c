"""Build an HSDreport pack from recordings: label, cross-validate, train on all patients, calibrate and export."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from argxai.families.hsdreport.model import RHYTHM_FILE_NAME
from argxai.packs.ids import derive_pack_id
from argxai.packs.writing import check_destination, write_pack
from argxai.schema.spec import PackSpec
from argxai.training.hsdreport.corpus import has_public_datasets, read_public_corpus, read_user_corpus
from argxai.training.hsdreport.evaluation import compute_label_metrics, cross_validate, fit_platt_scaling
from argxai.training.hsdreport.export import build_spec_and_phrases, export_network, strip_local_path
from argxai.training.hsdreport.features import AudioFeatureStore, HSDreportTrainingConfig, TextFeatureStore
from argxai.training.hsdreport.lexicon import get_lexicon_path, read_lexicon
from argxai.training.hsdreport.public_metrics import compute_cross_dataset_metrics, compute_summary_aurocs
from argxai.training.hsdreport.reports import MIN_POSITIVE_COUNT, LabelVerifier
from argxai.training.hsdreport.rhythm import create_rhythm_encoder_factory, read_builtin_rhythm_encoder
from argxai.training.hsdreport.trainer import AblationConfig, HSDreportTrainer

BUILTIN_LEXICON_PATHS = (get_lexicon_path("echocardiography"), get_lexicon_path("auscultation"))


def train_hsdreport_pack(
    data_directory: Path,
    output_directory: Path,
    checkpoint_directory: Path,
    config: HSDreportTrainingConfig,
    *,
    lexicon_paths: Sequence[Path] = (),
    min_positive_count: int = MIN_POSITIVE_COUNT,
    verifier: LabelVerifier | None = None,
    overwrite: bool = False,
    report_progress: Callable[[str], None] = lambda message: None,
) -> PackSpec:
    """Train an HSDreport pack.

    Args:
        data_directory: Contains `circor` and `bmdhs`, or recordings with a table of labels or reports.
        output_directory: The directory of the new pack, from whose name the pack id is derived.
        checkpoint_directory: Stores the features and checkpoints from which an interrupted run resumes.
        config: The encoders and hyperparameters.
        lexicon_paths: Lexicon files that extend the built-in lexicons.
        min_positive_count: The minimum number of positive patients for a label of user data to be retained.
        verifier: Checks each label extracted from a report; None skips the check.
        overwrite: Whether to replace an existing pack in `output_directory`.
        report_progress: Called with each progress message.

    Returns:
        The spec of the written pack, with the metrics in its card.

    Raises:
        CaseError: If the data is missing, invalid or insufficient for cross-validation.
        OptionError: If an encoder cannot be loaded.
    """
    check_destination(output_directory, overwrite)
    lexicon = read_lexicon(*BUILTIN_LEXICON_PATHS, *lexicon_paths)
    is_public_corpus = has_public_datasets(data_directory)
    corpus = (
        read_public_corpus(data_directory)
        if is_public_corpus
        else read_user_corpus(
            data_directory,
            lexicon,
            read_lexicon(BUILTIN_LEXICON_PATHS[0], *lexicon_paths),
            min_positive_count,
            verifier,
        )
    )
    for note in corpus.notes:
        report_progress(note)
    report_progress(f"Learning {', '.join(corpus.labels)} from {len(corpus.patients)} patients ...")
    audio_features = AudioFeatureStore(corpus, config, checkpoint_directory)
    text_features = TextFeatureStore(corpus, lexicon, config)
    rhythm_encoder_factory = (
        create_rhythm_encoder_factory(data_directory / "circor", config.epochs, config.seed, checkpoint_directory)
        if is_public_corpus
        else read_builtin_rhythm_encoder
    )
    trainer = HSDreportTrainer(corpus, audio_features, text_features, config, lexicon, rhythm_encoder_factory)
    out_of_fold = cross_validate(trainer, AblationConfig(), checkpoint_directory)
    scores = out_of_fold.scores.mean(axis=2)
    label_metrics = compute_label_metrics(trainer, scores)
    metrics: dict[str, Any] = {
        "auroc": {
            "macro": [
                round(
                    float(
                        np.mean(
                            [
                                metric_values["auroc"][0]
                                for metric_values in label_metrics.values()
                                if metric_values["auroc"]
                            ]
                        )
                    ),
                    3,
                )
            ]
        },
        "labels": label_metrics,
        "recordings_taken_for_no_heart_sound": {
            "count": int((out_of_fold.heart_fractions == 0).sum()),
            "of": len(out_of_fold.heart_fractions),
        },
        "recipe": asdict(config)
        | {key: strip_local_path(getattr(config, key)) for key in ("audio_encoder", "text_encoder")},
    }
    if is_public_corpus:
        metrics |= {
            "auroc": compute_summary_aurocs(trainer, scores),
            "across_sets": compute_cross_dataset_metrics(trainer, scores),
        }

    report_progress("Training on all patients ...")
    all_rows = np.arange(len(corpus.patients))
    network = trainer.fit_network(all_rows, AblationConfig(), checkpoint_directory / "all.pt")
    mean, standard_deviation = trainer.compute_logit_statistics(
        trainer.score_patients(network, all_rows, AblationConfig())[0], all_rows
    )
    slope, intercept = np.array([fit_platt_scaling(*pair) for pair in zip(trainer.targets.T, scores.T, strict=True)]).T[
        ..., None
    ]
    files = export_network(
        trainer, network, slope / standard_deviation, intercept - slope * mean / standard_deviation
    ) | {RHYTHM_FILE_NAME: trainer.get_rhythm_encoder(all_rows)}
    spec, phrases = build_spec_and_phrases(derive_pack_id(output_directory), trainer, metrics, is_public_corpus)
    write_pack(output_directory, spec, phrases, files, overwrite)
    return spec

"""Implement `argxai train hsdreport`."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from argxai.console.output import print_to_stderr, print_to_stdout
from argxai.extras import guard_optional_imports
from argxai.schema.errors import OptionError
from argxai.training.hsdreport.label_command import (
    CheckWithOption,
    LexiconsOption,
    MinPatientsOption,
    load_label_verifier,
)

_ENCODER_HELP = "Its name on the Hugging Face hub, or its directory."


def train_hsdreport(
    data: Annotated[Path, typer.Argument(help="Recordings with reports.csv or labels.csv; or circor and bmdhs.")],
    out: Annotated[Path, typer.Option(help="The directory of the new pack.")],
    audio_encoder: Annotated[str, typer.Option(help=f"A ResNet. {_ENCODER_HELP}")] = "microsoft/resnet-50",
    stages: Annotated[int, typer.Option(min=1, max=4, help="How many of the ResNet's stages are used.")] = 2,
    text_encoder: Annotated[str, typer.Option(help=_ENCODER_HELP)] = "sentence-transformers/all-MiniLM-L6-v2",
    fine_tune: Annotated[bool, typer.Option(help="Train the encoders too, as the paper does. Wants a GPU.")] = False,
    epochs: Annotated[int, typer.Option(min=1)] = 30,
    learning_rate: Annotated[float | None, typer.Option(min=0, help="0.002, or 0.00005 with --fine-tune.")] = None,
    views: Annotated[int, typer.Option(min=1, help="Augmented windows made of each recording.")] = 12,
    lexicon: LexiconsOption = None,
    fewest: MinPatientsOption = 20,
    check_with: CheckWithOption = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    overwrite: Annotated[bool, typer.Option(help="Replace the pack in --out.")] = False,
    keep_rows: Annotated[bool, typer.Option("--keep-rows", help="Allow --fewest below ten patients.")] = False,
) -> None:
    """Train and cross-validate HSDreport on heart sounds with reports or labels. An interrupted run resumes."""
    from argxai.models.disclosure import KEEP_ROWS_HINT, MIN_PATIENT_COUNT

    if fewest < MIN_PATIENT_COUNT and not keep_rows:
        message = f"--fewest must be at least {MIN_PATIENT_COUNT}, since the card summarizes each label, got {fewest}."
        raise OptionError(message, field="fewest", cure=KEEP_ROWS_HINT)
    with guard_optional_imports("Training"):
        from argxai.training.hsdreport.features import HSDreportTrainingConfig
        from argxai.training.hsdreport.pipeline import train_hsdreport_pack
    effective_learning_rate = learning_rate or (5e-5 if fine_tune else HSDreportTrainingConfig.learning_rate)
    checkpoint_directory = out.resolve().with_name(f".{out.resolve().name}.checkpoints")
    spec = train_hsdreport_pack(
        data,
        out,
        checkpoint_directory,
        HSDreportTrainingConfig(
            audio_encoder, stages, text_encoder, fine_tune, views, epochs, effective_learning_rate, seed
        ),
        lexicon_paths=lexicon or (),
        min_positive_count=fewest,
        verifier=load_label_verifier(check_with),
        overwrite=overwrite,
        report_progress=lambda message: print_to_stderr(message),
    )
    shutil.rmtree(checkpoint_directory)
    print_to_stdout(
        f"Wrote {out}. {spec.card.measured.get('en', '')} All figures are under card.metrics in its pack.yaml."
    )

"""Implement `argxai train diagramnet`."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from argxai.console.output import print_to_stderr, print_to_stdout
from argxai.extras import guard_optional_imports


def train_diagramnet(
    data: Annotated[Path, typer.Argument(help="The directory that holds yaseen, circor and bmdhs.")],
    out: Annotated[Path, typer.Option(help="The directory of the new pack.")],
    seed: Annotated[int, typer.Option(min=0)] = 0,
    effort: Annotated[float, typer.Option(min=0.001, max=10, help="Scales the length of training.")] = 1.0,
    overwrite: Annotated[bool, typer.Option(help="Replace the pack in --out.")] = False,
    keep_rows: Annotated[
        bool, typer.Option("--keep-rows", help="Store each source's murmur shape, not means of ten or more.")
    ] = False,
) -> None:
    """Train, cross-validate and calibrate DiagramNet on heart sounds, and make a pack. An interrupted run resumes."""
    with guard_optional_imports("Training"):
        from argxai.training.diagramnet.pipeline import train_diagramnet_pack
    checkpoint_directory = out.resolve().with_name(f".{out.resolve().name}.checkpoints")

    def report_progress(step: str) -> None:
        print_to_stderr(f"{step} ...")

    card = train_diagramnet_pack(
        data,
        out,
        checkpoint_directory,
        seed=seed,
        training_scale=effort,
        overwrite=overwrite,
        keep_rows=keep_rows,
        report_progress=report_progress,
    ).card
    shutil.rmtree(checkpoint_directory)
    print_to_stdout(
        f"Wrote {out}. Accuracy on {card.evaluated_on} clips from unseen sources: {card.accuracy}. "
        "All figures are under card.metrics in its pack.yaml."
    )

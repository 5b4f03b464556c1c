"""Implement `argxai train ecg|fcn|resnet|inception` and `argxai references`."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from argxai.console.output import print_to_stderr, print_to_stdout
from argxai.extras import guard_optional_imports
from argxai.schema.errors import OptionError, PackError

DatasetArgument = Annotated[
    Path, typer.Argument(help="A UCR file, or a directory of WFDB records with a table of labels.")
]
OutputOption = Annotated[Path, typer.Option(help="The directory of the new pack.")]
MembersOption = Annotated[int, typer.Option(min=1, help="Networks in the ensemble.")]
EpochsOption = Annotated[int | None, typer.Option(min=1, help="By default, chosen from the data.")]
HoldoutOption = Annotated[int | None, typer.Option(help="The fold to score on. By default, the last.")]
KeepRowsOption = Annotated[
    bool, typer.Option("--keep-rows/--prototypes", help="Store named records, not means of ten or more.")
]
RateOption = Annotated[float | None, typer.Option(help="In Hz, for records that state none.")]
UnitOption = Annotated[str | None, typer.Option(help="mV or uV, for records that state none.")]
SeedOption = Annotated[int, typer.Option(min=0)]
OverwriteOption = Annotated[bool, typer.Option(help="Replace the pack in --out.")]


def _train_and_report(
    data_paths: Sequence[Path],
    output_directory: Path,
    *,
    holdout: int | None,
    keep_rows: bool,
    rate: float | None,
    unit: str | None,
    overwrite: bool,
    **config_fields: Any,
) -> None:
    """Train a pack on the first of `data_paths` and any others, with the `SeriesTrainingConfig` of `config_fields`."""
    from argxai.modalities.series.datasets import read_series_dataset
    from argxai.packs.writing import check_destination
    from argxai.schema.case import SignalHints

    with guard_optional_imports("Training"):
        from argxai.training.series.fit import SeriesTrainingConfig
        from argxai.training.series.pack import train_series_pack
    check_destination(output_directory, overwrite)
    if len({path.resolve() for path in data_paths}) < len(data_paths):
        raise OptionError("Each --also must differ from DATA and from the others.", field="also")
    hints = SignalHints(rate, unit)
    dataset = read_series_dataset(data_paths[0], hints=hints)
    extra_datasets = [read_series_dataset(path, dataset.signal_format, hints) for path in data_paths[1:]]
    for source in (dataset, *extra_datasets):
        _report_skipped_records(source.skip_reasons)
    checkpoint_directory = output_directory.resolve().with_name(f".{output_directory.resolve().name}.checkpoints")
    card = train_series_pack(
        dataset,
        SeriesTrainingConfig(**config_fields),
        output_directory,
        extra_datasets=extra_datasets,
        fold=holdout,
        keep_rows=keep_rows,
        checkpoint_directory=checkpoint_directory,
        overwrite=overwrite,
    ).card
    shutil.rmtree(checkpoint_directory)
    print_to_stdout(
        f"Wrote {output_directory}. On {card.evaluated_on} held-out records: accuracy {card.accuracy}, "
        f"macro AUROC {card.metrics['macro_auroc']}."
    )


def train_ecg(
    data: DatasetArgument,
    out: OutputOption,
    also: Annotated[
        list[Path] | None, typer.Option(help="Another dataset to train on. Labels that it lacks are masked.")
    ] = None,
    members: MembersOption = 2,
    epochs: EpochsOption = None,
    holdout: HoldoutOption = None,
    keep_rows: KeepRowsOption = False,
    rate: RateOption = None,
    unit: UnitOption = None,
    seed: SeedOption = 0,
    overwrite: OverwriteOption = False,
) -> None:
    """Train the ecg pack's network, which also reads rhythm, on ECGs, and make a pack. An interrupted run resumes."""
    _train_and_report(
        [data, *(also or ())],
        out,
        holdout=holdout,
        keep_rows=keep_rows,
        rate=rate,
        unit=unit,
        overwrite=overwrite,
        architecture="ecg",
        members=members,
        epochs=epochs,
        seed=seed,
    )


def _create_train_command(architecture: str, default_member_count: int, model_description: str) -> Callable[..., None]:
    def train_network(
        data: DatasetArgument,
        out: OutputOption,
        members: MembersOption = default_member_count,
        epochs: EpochsOption = None,
        holdout: HoldoutOption = None,
        keep_rows: KeepRowsOption = False,
        rate: RateOption = None,
        unit: UnitOption = None,
        seed: SeedOption = 0,
        overwrite: OverwriteOption = False,
    ) -> None:
        _train_and_report(
            [data],
            out,
            holdout=holdout,
            keep_rows=keep_rows,
            rate=rate,
            unit=unit,
            overwrite=overwrite,
            architecture=architecture,
            members=members,
            epochs=epochs,
            seed=seed,
        )

    train_network.__doc__ = (
        f"Train {model_description} on time series or ECGs, and make a pack. An interrupted run resumes."
    )
    return train_network


train_fcn = _create_train_command("fcn", 1, "a fully convolutional network")
train_resnet = _create_train_command("resnet", 1, "a residual network")
train_inception = _create_train_command("inception", 5, "an InceptionTime ensemble")


def build_reference_index(
    pack: Annotated[str, typer.Argument(help="A series pack's name or directory.")],
    data: DatasetArgument,
    out: Annotated[Path, typer.Option(help="A directory for --references, or the pack's own directory.")],
    overwrite: Annotated[bool, typer.Option(help="Replace the references in --out.")] = False,
    keep_rows: Annotated[
        bool, typer.Option("--keep-rows", help="Store named records, not means of ten patients or more.")
    ] = False,
) -> None:
    """Index labelled records in advance, so that --references loads them quickly."""
    from argxai.families.series.model import SeriesModel, index_references
    from argxai.families.series.references import METADATA_FILE_NAME
    from argxai.modalities.series.datasets import read_series_dataset
    from argxai.pack import load_pack

    loaded_pack = load_pack(pack)
    if not isinstance(loaded_pack.model, SeriesModel):
        raise OptionError(f"Pack '{loaded_pack.spec.id}' does not classify time series.", field="pack")
    if (out / METADATA_FILE_NAME).exists() and not overwrite:
        raise PackError(
            f"The output directory {out} already contains references.",
            field="out",
            cure="Choose another directory, or pass --overwrite.",
        )
    records = read_series_dataset(data, loaded_pack.model.network.signal_format)
    _report_skipped_records(records.skip_reasons)
    reference_index = index_references(records, loaded_pack.model.network, loaded_pack.spec, keep_rows=keep_rows)
    reference_index.save_files(out)
    print_to_stdout(f"Indexed {len(reference_index.names)} {'records' if keep_rows else 'prototypes'} in {out}.")


def _report_skipped_records(reasons: tuple[str, ...]) -> None:
    for reason in reasons:
        print_to_stderr(f"Left out: {reason}")

"""Implement `argxai label-reports`, which extracts labels from echocardiography reports."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from argxai.console.output import print_to_stderr, print_to_stdout
from argxai.extras import guard_optional_imports
from argxai.schema.errors import CaseError

if TYPE_CHECKING:
    from argxai.training.hsdreport.reports import LabelVerifier

LexiconsOption = Annotated[list[Path] | None, typer.Option(help="A YAML file of further abnormalities.")]
MinPatientsOption = Annotated[int, typer.Option(min=1, help="Leave out an abnormality that fewer patients have.")]
CheckWithOption = Annotated[
    str | None, typer.Option(help="A language model, run on this machine, that checks each label.")
]


def load_label_verifier(model_name: str | None) -> LabelVerifier | None:
    """Return the language model that verifies extracted labels, or None if `model_name` is None.

    Args:
        model_name: A Hugging Face model name or a local directory.

    Raises:
        MissingExtra: If the `train` extra is not installed.
    """
    if model_name is None:
        return None
    with guard_optional_imports("The check by a language model"):
        from argxai.training.hsdreport.language_model import LanguageModelVerifier
    return LanguageModelVerifier(model_name)


def label_reports(
    table: Annotated[Path, typer.Argument(help="With the columns patient and report.")],
    lexicon: LexiconsOption = None,
    fewest: MinPatientsOption = 20,
    check_with: CheckWithOption = None,
) -> None:
    """Extract labels and their source sentences from echocardiography reports, as one JSON object per patient."""
    from argxai.training.hsdreport import reports
    from argxai.training.hsdreport.corpus import read_patient_table
    from argxai.training.hsdreport.lexicon import get_lexicon_path, read_lexicon

    rows = read_patient_table(table)
    if "report" not in next(iter(rows.values())):
        raise CaseError(f"{table.name} has no column 'report'.", field="report")
    reports_by_patient = {patient: row["report"] for patient, row in rows.items() if row["report"]}
    abnormalities = read_lexicon(get_lexicon_path("echocardiography"), *lexicon or ())
    labelling_result = reports.label_reports(reports_by_patient, abnormalities, fewest, load_label_verifier(check_with))
    for patient, labels in labelling_result.labels.items():
        print_to_stdout(
            json.dumps({"patient": patient, "labels": {name: asdict(label) for name, label in labels.items()}})
        )
    for name, count in labelling_result.counts.items():
        print_to_stderr(
            f"{count:6}  {name}{'' if name in labelling_result.retained_labels else f' (left out: under {fewest})'}"
        )
    if len(reports_by_patient) < len(rows):
        print_to_stderr(f"Left out {len(rows) - len(reports_by_patient)} patients whose report is empty.")

"""Simulated patient tables, and an in-process CLI runner."""

import csv

import numpy as np

from support.cli import invoke_command


def invoke_table_command(*arguments):
    """An ArgxaiError is raised, not printed."""
    return invoke_command(*arguments)


def write_csv(path, rows, delimiter=","):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
    return path


def simulate_patient_rows(row_count, seed=0):
    rng = np.random.default_rng(seed)
    rows = []
    for patient_number in range(row_count):
        is_smoker = rng.random() < 0.3
        has_pneumonia = rng.random() < (0.7 if is_smoker else 0.25)
        rows.append(
            {
                "patient_id": f"P{patient_number:04}",
                "smoker": "yes" if is_smoker else "no",
                "cough": "yes" if rng.random() < (0.85 if has_pneumonia else 0.2) else "no",
                "pain": str(
                    rng.choice(["None", "Mild", "Severe"], p=[0.1, 0.3, 0.6] if has_pneumonia else [0.7, 0.2, 0.1])
                ),
                "temperature": f"{rng.normal(38.6 if has_pneumonia else 37.1, 0.6):.1f}",
                "diagnosis": "pneumonia" if has_pneumonia else "cold",
            }
        )
    return rows


def simulate_case_rows(pack, row_count, seed=0, unknown=0.3):
    """Return rows sampled from the pack's network, as text."""
    rng = np.random.default_rng(seed)
    columns = pack.model.columns
    return [
        {
            column.id: "" if rng.random() < unknown else column.value(code)
            for column, code in zip(columns, row, strict=True)
        }
        for row in pack.model.sample_rows(row_count, seed)
    ]

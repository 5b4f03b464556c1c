"""Collect sample cases for checking and previewing templates."""

import numpy as np

from argxai.models.outcome import OutcomeModel
from argxai.pack import Pack
from argxai.schema.case import Case
from argxai.schema.errors import OptionError
from argxai.testing.cases import sample_findings

_UNKNOWN_FRACTIONS = (0.0, 0.5, 0.75, 0.9)  # the last two make close and doubtful cases


def collect_sample_cases(pack: Pack, files: list[str], count: int) -> dict[str, Case]:
    """Return cases by name: those in `files`, or else the pack's examples and seeded simulated cases.

    Args:
        pack: The pack that reads or simulates the cases.
        files: Case paths or example names.
        count: Maximum number of cases when `files` is empty.

    Raises:
        OptionError: If `files` is empty and a pack for recordings has no examples.
    """
    if files:
        return {name: pack.read(name) for name in files}
    if pack.modality.has_recordings:
        if not (examples := list(pack.list_example_files())):
            raise OptionError(
                f"Pack '{pack.spec.id}' has no examples.", field="case", cure="Pass case files with --case."
            )
        return {name: pack.read_example(name) for name in examples[:count]}
    cases = {example.id: pack.read_findings(example.findings) for example in pack.describe().examples[:count]}
    if isinstance(pack.model, OutcomeModel):
        samples = enumerate(sample_findings(pack, count, 0)[: count - len(cases)], 1)
        return cases | {f"simulated case {number}": pack.read_findings(findings) for number, findings in samples}
    model, rng = pack.get_row_model(), np.random.default_rng(0)
    for index, row in enumerate(model.sample_rows(count, 0)[: count - len(cases)]):
        known_mask = rng.random(len(row)) >= _UNKNOWN_FRACTIONS[index % len(_UNKNOWN_FRACTIONS)]
        values = zip(model.columns, row, known_mask, strict=True)
        findings = {column.id: column.value(code) for column, code, is_observed in values if is_observed}
        cases[f"simulated case {index + 1}"] = pack.read_findings(findings)
    return cases

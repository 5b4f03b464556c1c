"""Build the cases of a conformance run: a pack's examples, seeded samples and degenerate inputs."""

from collections.abc import Iterable, Mapping
from copy import replace

import numpy as np

from argxai.models.base import Floats, RowModel
from argxai.pack import CaseLike, Pack
from argxai.schema.base import Value
from argxai.schema.case import Case
from argxai.schema.spec import Finding

_UNKNOWN_FRACTIONS = (0.0, 0.3, 0.7)
_OUTLIER_GAIN = 100


def collect_cases(pack: Pack, extra_cases: Iterable[CaseLike], sample_count: int, seed: int) -> dict[str, Case]:
    """Return the pack's examples, `extra_cases` and seeded samples, by a name that identifies each.

    Args:
        pack: The pack that reads the cases.
        extra_cases: The caller's cases, in any form that `Pack.read` accepts.
        sample_count: The number of samples. A pack that reads recordings gets none.
        seed: The random seed of the samples.
    """
    cases = {f"example '{name}'": pack.read_example(name) for name in pack.list_example_files()}
    cases |= {f"cases[{index}]": pack.read(case) for index, case in enumerate(extra_cases)}
    if sample_count and not pack.modality.has_recordings:
        samples = sample_findings(pack, sample_count, seed)
        cases |= {f"sample {index}": pack.read_findings({"findings": sample}) for index, sample in enumerate(samples)}
    return cases


def sample_findings(pack: Pack, sample_count: int, seed: int) -> list[dict[str, Value]]:
    """Return samples of a `RowModel`, or else uniform ones, with some findings made unknown.

    Args:
        pack: A pack whose cases consist of findings.
        sample_count: The number of samples.
        seed: The random seed.
    """
    rng = np.random.default_rng(seed)
    if isinstance(pack.model, RowModel):
        columns, rows = pack.model.columns, pack.model.sample_rows(sample_count, seed)
    else:
        columns = pack.spec.findings
        rows = np.array([_sample_codes(column, sample_count, rng) for column in columns]).T
    unknown_fractions = np.resize(_UNKNOWN_FRACTIONS, len(rows))[:, None]
    rows = np.where(rng.random(rows.shape) < unknown_fractions, np.nan, rows)
    return [
        {column.id: column.value(code) for column, code in zip(columns, row, strict=True) if not np.isnan(code)}
        for row in rows
    ]


def _sample_codes(finding: Finding, sample_count: int, rng: np.random.Generator) -> Floats:
    if finding.states:
        return rng.integers(len(finding.states), size=sample_count).astype(np.float64)
    lower_bound, upper_bound = finding.range or finding.limits
    if lower_bound is None or upper_bound is None:
        return np.full(sample_count, np.nan)
    return rng.uniform(lower_bound, upper_bound, sample_count)


def build_degenerate_cases(case: Case) -> list[Case]:
    """Return variants of `case` that warrant a doubt: no findings, or recordings that are constant or far too large.

    Args:
        case: A valid case.
    """
    if not case.recordings:
        return [Case()]
    return [
        replace(case, recordings=tuple(item.replace_samples(item.samples * gain) for item in case.recordings))
        for gain in (0, _OUTLIER_GAIN)
    ]


def change_findings(case: Case, changes: Mapping[str, Value | None]) -> Case:
    """Return a copy of `case` with other values.

    Args:
        case: The original case.
        changes: New values by finding id. None makes a finding unknown.
    """
    return Case(
        findings={name: value for name, value in {**case.findings, **changes}.items() if value is not None},
        measurements={name: value for name, value in case.measurements.items() if name not in changes},
        recordings=case.recordings,
    )

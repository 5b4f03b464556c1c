"""Read a peak-flow diary: a table with one row per day and the columns `morning` and `evening`, in L/min."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from argxai.io.tables.reader import TableRow, open_table
from argxai.protocols import Modality
from argxai.schema.case import Recording, SignalHints, Upload
from argxai.schema.errors import CaseError
from argxai.schema.spec import PackSpec

CHANNELS = ("morning", "evening")
SECONDS_PER_DAY = 86_400
MIN_FLOW, MAX_FLOW = 30, 900  # in L/min
MAX_DAY_COUNT = 366


@dataclass(frozen=True)
class DiaryMetadata(SignalHints):
    """Each field becomes a command-line flag and a form field."""

    personal_best: Annotated[
        float | None,
        Field(ge=MIN_FLOW, le=MAX_FLOW, description="The best peak flow in L/min; by default the diary's highest."),
    ] = None


def read_diary(uploads: Sequence[Upload], metadata: DiaryMetadata, spec: PackSpec) -> list[Recording]:
    """Return one recording of shape (2, day_count), in percent of the personal best.

    Args:
        uploads: The files of the case.
        metadata: Supplies `personal_best`.
        spec: The pack's specification.

    Raises:
        CaseError: If there is not exactly one file, it has no rows or too many, or a reading is invalid.
    """
    if len(uploads) != 1:
        raise CaseError(f"Pack '{spec.id}' reads exactly 1 diary, got {len(uploads)}.", field="file")
    with open_table(uploads[0]) as table:
        columns = {name.casefold(): name for name in table.column_names}
        readings = [
            [_parse_flow(row, columns.get(channel, channel)) for channel in CHANNELS]
            for row, _ in zip(table, range(MAX_DAY_COUNT + 1), strict=False)
        ]
    if not 1 <= len(readings) <= MAX_DAY_COUNT:
        raise CaseError(f"{uploads[0].name} must have from 1 to {MAX_DAY_COUNT} rows.", field="file")
    flows = np.array(readings, dtype=np.float32).T
    percentages = 100 * flows / (metadata.personal_best or flows.max())
    return [Recording(uploads[0].name, percentages, rate=None, channels=CHANNELS)]


def _parse_flow(row: TableRow, column_name: str) -> float:
    cell = row.get_cell(column_name)
    try:
        flow = float(cell)
    except ValueError:
        flow = np.nan
    if not MIN_FLOW <= flow <= MAX_FLOW:
        message = f"In line {row.line}, '{column_name}' must be from {MIN_FLOW} to {MAX_FLOW} L/min, got {cell!r:.40}."
        raise CaseError(message, field="file")
    return flow


MODALITY = Modality(read_recordings=read_diary, media_types={".csv": "text/csv"}, metadata_type=DiaryMetadata)

"""Partition the rows of a table into a bounded number of subgroups by one column."""

import math
from bisect import bisect_right
from collections import Counter
from contextlib import suppress
from itertools import pairwise

import numpy as np

from argxai.io.findings import UNKNOWN_TOKENS
from argxai.io.names import normalize_name_cached
from argxai.io.tables.reader import StreamedTable, TableRow
from argxai.pack import Pack
from argxai.schema.base import Value
from argxai.schema.errors import CaseError

MAX_CATEGORY_COUNT = 20  # less frequent values share one subgroup
MAX_NUMERIC_CATEGORY_COUNT = 10  # a numeric column with more distinct values is split at its quartiles


class SubgroupPartition:
    """Assigns each row to a value of a column, to a quartile of it, or to the other or the unknown values.

    Attributes:
        names: The localized name of each subgroup. A subgroup may be empty.
    """

    def __init__(self, pack: Pack, table: StreamedTable, column_name: str, lang: str) -> None:
        """Read the whole table and determine the subgroups.

        Args:
            pack: Parses the column if it is a finding, and supplies the wording.
            table: The open table, which is consumed.
            column_name: A heading of `table`.
            lang: The language of `names`.
        """
        self._column_name, self._reader = column_name, pack.findings_reader
        finding = self._reader.match_finding(column_name)
        # A dummy column matches its finding, but holds 0 or 1 instead of a state.
        self._finding = None if finding is None or finding.dummies else finding
        value_counts, spellings = Counter[Value](), dict[Value, str]()
        for row in table:
            with suppress(CaseError):  # The row fails later, when it is explained.
                if (value := self._read_value(row)) is not None:
                    value_counts[value] += 1
                    spellings.setdefault(value, str(row.get_original_cell(column_name))[:100])
        messages, lexicon = pack.load_messages(lang), pack.verbalizer.get_renderer(lang).lexicon
        numbers = {value: count for value, count in value_counts.items() if isinstance(value, float)}
        self._cuts: list[float] = []
        self._indices: dict[Value, int] = {}
        if len(numbers) > max(MAX_NUMERIC_CATEGORY_COUNT, len(value_counts) / 2):
            quartiles = np.quantile(
                list(numbers), [0.25, 0.5, 0.75], weights=list(numbers.values()), method="inverted_cdf"
            )
            minimum, next_value = sorted(numbers)[:2]
            self._cuts = sorted({cut if cut > minimum else next_value for cut in quartiles.tolist()})
            bounds = [lexicon.locale.format_number(cut) for cut in self._cuts]
            self.names = [
                messages.format("names.range_below", high=bounds[0]),
                *(messages.format("names.range_half_open", low=low, high=high) for low, high in pairwise(bounds)),
                messages.format("names.range_from", low=bounds[-1]),
            ]
        else:
            states = self._finding.states if self._finding else ()
            values = sorted(
                (value for value, _ in value_counts.most_common(MAX_CATEGORY_COUNT)),
                key=lambda value: (isinstance(value, str), states.index(value) if value in states else 0, value),
            )
            self._indices = {value: index for index, value in enumerate(values)}
            self.names = [
                lexicon.get_finding_view(self._finding.id, value).label if self._finding else spellings[value]
                for value in values
            ]
        self.names += [messages.format("cohort.other_values"), messages.format("cohort.unknown")]

    def find_subgroup(self, row: TableRow) -> int:
        """Return the index in `names` of a row's subgroup.

        Args:
            row: A row of the same table.

        Raises:
            CaseError: If the row is malformed, or its cell is an ambiguous number.
        """
        if (value := self._read_value(row)) is None:
            return len(self.names) - 1
        if self._cuts and isinstance(value, float):
            return bisect_right(self._cuts, value)
        return self._indices.get(value, len(self.names) - 2)

    def _read_value(self, row: TableRow) -> Value | None:
        cell = row.get_cell(self._column_name)
        if self._finding:
            with suppress(CaseError):  # The findings reader either fails the row or treats the cell as unknown.
                return self._reader.parse_value(self._finding, cell)
            return None
        if (text := normalize_name_cached(str(cell))) in UNKNOWN_TOKENS and text != "none":
            return None
        with suppress(ValueError):
            if math.isfinite(number := float(text)):
                return number
        return text

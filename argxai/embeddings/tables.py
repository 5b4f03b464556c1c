"""Feature tables for the trees: the network's inputs, or more interpretable features joined by row id."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from argxai.io.findings import FindingsReader
from argxai.io.names import NormalizedNameIndex, normalize_name
from argxai.io.tables.reader import TableOptions
from argxai.models.base import Floats
from argxai.schema.base import Value
from argxai.schema.errors import CaseError, PackError, suggest_name
from argxai.schema.spec import Finding, HypothesisSpec, ModelSpec, PackSpec

if TYPE_CHECKING:
    import pandas as pd


class FeatureTable(NamedTuple):
    """Features described as findings, with their encoded values."""

    columns: tuple[Finding, ...]
    codes: Floats  # (row_count, column_count); NaN for unknown

    def decode_row(self, row_index: int) -> dict[str, Value]:
        """Return the known values of one row, keyed by feature id.

        Args:
            row_index: The index into `codes`.
        """
        cells = zip(self.columns, self.codes[row_index], strict=True)
        return {column.id: column.value(code) for column, code in cells if not np.isnan(code)}


def build_feature_spec(columns: Sequence[Finding]) -> PackSpec:
    """Return a minimal pack specification, so that features are parsed and verbalized like findings.

    Args:
        columns: The features. The hypotheses are the groups `a` and `b`.
    """
    group_hypotheses = tuple(HypothesisSpec(id=group_id) for group_id in "ab")
    return PackSpec(
        id="embeddings",
        family="embeddings",
        model=ModelSpec(kind="tree"),
        hypotheses=group_hypotheses,
        findings=tuple(columns),
    )


def build_feature_table(values: Any, feature_names: Sequence[str] | None, spec: PackSpec | None) -> FeatureTable:
    """Return a feature table from an array or a DataFrame.

    Args:
        values: Shape (row_count, column_count).
        feature_names: One name per column. Defaults to the DataFrame's names, or to column numbers.
        spec: If every feature name is one of its findings, `values` contains the codes of those findings.

    Raises:
        CaseError: If `values` is not 2-D, the number of names differs, or a column is invalid.
    """
    import pandas as pd

    if np.ndim(values) != 2 or (feature_names is not None and len(feature_names) != np.shape(values)[1]):
        raise CaseError(
            (
                f"'features' must be 2-D, with one of 'feature_names' for each column, got shape {np.shape(values)} "
                f"and {len(feature_names or ())} names."
            ),
            field="features",
        )
    if spec and feature_names and spec.finding_by_id.keys() >= set(feature_names):
        return FeatureTable(
            tuple(spec.finding_by_id[feature_name] for feature_name in feature_names),
            np.asarray(values, dtype=np.float64),
        )
    frame = pd.DataFrame(values).infer_objects()
    default_names = [
        f"column {feature_name + 1}" if isinstance(feature_name, int) else str(feature_name)
        for feature_name in frame.columns
    ]
    return _convert_frame(frame.set_axis(feature_names or default_names, axis=1))


def join_table(
    path: Path,
    ids: Sequence[str],
    id_column: str | None = None,
    ignored_columns: Sequence[str] = (),
    options: TableOptions | None = None,
) -> tuple[FeatureTable, list[str]]:
    """Return the features of a table file in the order of `ids`, and notes on unmatched ids.

    Args:
        path: The table file.
        ids: The row ids. All features of an id that is not in the table are unknown.
        id_column: The column to join on. Defaults to `id`.
        ignored_columns: The columns to exclude.
        options: The options for parsing the table.
    """
    frame, notes = join_frame(path, ids, id_column, options)
    return _convert_frame(
        frame.drop(columns=[find_column(frame, column_name, path) for column_name in ignored_columns])
    ), notes


def join_frame(
    path: Path, ids: Sequence[str], id_column: str | None, options: TableOptions | None
) -> tuple[pd.DataFrame, list[str]]:
    """Return a table file as a DataFrame in the order of `ids`, and notes on unmatched ids.

    Args:
        path: The table file.
        ids: The row ids. An id that is not in the table gets a row of NaN.
        id_column: The column to join on, or None for `id`.
        options: The options for parsing the table.

    Raises:
        CaseError: If the id column is absent, has duplicates, or lacks more than half of `ids`.
    """
    from argxai.families.tabular.table_files import read_frame

    frame = read_frame(path, options, text_column=id_column or "id")
    table_ids = frame.pop(column_name := find_column(frame, id_column or "id", path))
    if (duplicate_ids := table_ids[table_ids.duplicated() & (table_ids != "")]).size:
        raise CaseError(f"Several rows of {path.name} have the id '{duplicate_ids.iloc[0]}'.", field="table")
    row_indices = _match_ids(ids, {table_id: row_index for row_index, table_id in enumerate(table_ids)})
    if (missing_count := row_indices.count(-1)) * 2 > len(ids):
        message = (
            f"{path.name} lacks {missing_count:,} of the {len(ids):,} ids, such as '{ids[row_indices.index(-1)]}'."
        )
        raise CaseError(
            message, field="table", cure=f"If '{column_name}' is not the id column, pass the id column with --id."
        )
    return frame.reindex(row_indices), [
        f"{path.name} lacks {missing_count:,} of the rows, which are unknown there."
    ] * bool(missing_count)


def find_column(frame: pd.DataFrame, requested_name: str, path: Path) -> str:
    """Return the column name that matches a requested name after normalization.

    Args:
        frame: The table.
        requested_name: The name as the user provided it.
        path: The table file, for the error message.

    Raises:
        CaseError: If no column matches.
    """
    if (
        column_name := NormalizedNameIndex((str(name), str(name)) for name in frame.columns).get(requested_name)
    ) is None:
        hint = suggest_name(requested_name, frame.columns) + " The column of row ids is named with --id." * (
            requested_name == "id"
        )
        raise CaseError(f"{path.name} has no column '{requested_name}'.", field="table", cure=hint)
    return column_name


def _match_ids(ids: Sequence[str], index_by_table_id: Mapping[str, int]) -> list[int]:
    """Return each id's table row or -1, by exact match or else by an unambiguous normalized match (007 as 7)."""
    table_id_index = NormalizedNameIndex(index_by_table_id.items())
    requested_ids, requested_id_index = set(ids), NormalizedNameIndex((row_id, row_id) for row_id in ids)
    table_id_by_index = dict(zip(index_by_table_id.values(), index_by_table_id, strict=True))

    def find_row_index(row_id: str) -> int:
        row_index = table_id_index.get(row_id)
        if row_index is None or row_id in index_by_table_id:
            return index_by_table_id.get(row_id, -1)
        return (
            row_index
            if table_id_by_index[row_index] not in requested_ids
            and requested_id_index.get(table_id_by_index[row_index]) == row_id
            else -1
        )

    return [find_row_index(row_id) for row_id in ids]


def _convert_frame(frame: pd.DataFrame) -> FeatureTable:
    import pandas as pd

    from argxai.families.tabular.frames import encode_frame, infer_finding

    if frame.columns.has_duplicates:
        raise CaseError(
            f"Feature names must be unique, but '{frame.columns[frame.columns.duplicated()][0]}' is repeated.",
            field="features",
        )
    frame = frame.dropna(axis=1, how="all").copy()
    if frame.empty:
        raise CaseError("The table has no non-empty feature column.", field="features")
    for column_name, values in frame.select_dtypes(exclude=["number", "bool", "boolean"]).items():
        texts = values.dropna().astype(str)
        non_numeric_texts = texts[pd.to_numeric(texts, errors="coerce").isna()]
        if 0 < len(non_numeric_texts) * 2 < len(texts) and texts.nunique() > 2 * non_numeric_texts.nunique() + 5:
            raise CaseError(
                f"Column '{column_name}' must be numeric, but contains '{non_numeric_texts.iloc[0]}'.",
                field=column_name,
                cure="Correct the cell.",
            )
        spellings: dict[str, str] = {}
        frame[column_name] = values.astype(object).map(
            {
                raw_value: spellings.setdefault(normalize_name(str(raw_value)), str(raw_value))
                for raw_value in values.dropna().unique()
            }
        )
    try:
        columns = tuple(infer_finding(column_name, values) for column_name, values in frame.items())
    except PackError as error:
        raise CaseError(error.message, field="features", cure="Exclude the column with --ignore.") from None
    return FeatureTable(columns, encode_frame(frame, columns, FindingsReader(build_feature_spec(columns))))

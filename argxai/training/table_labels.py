"""Read the true diagnosis or labels, the subtype and the danger from the rows of a table."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from argxai.families.bayes.model import BayesModel
from argxai.io.findings import FALSE_TOKENS, TRUE_TOKENS, UNKNOWN_TOKENS, FindingsReader
from argxai.io.names import NormalizedNameIndex, normalize_name
from argxai.io.tables.reader import TableRow
from argxai.pack import Pack
from argxai.schema.errors import CaseError, OptionError, suggest_name
from argxai.training.networks.naming import resolve_name

_DEFAULT_TARGET_COLUMNS = ("diagnosis", "diagnose", "label", "class", "target")
_OTHER_CAUSE_NAME = "other"
OTHER_CAUSE_INDEX = -1  # the label of a row whose cause is none of the hypotheses

DiagnosisValueMap = Mapping[str, Sequence[str]]  # the table values that denote each diagnosis
LabelReader = tuple[tuple[str, ...], Callable[[TableRow], int | list[int] | None]]


class RowAnnotation(NamedTuple):
    """What a row says beside its diagnosis. None means that it does not say."""

    subtype: str | None = None
    is_dangerous: bool | None = None


def create_label_reader(
    pack: Pack,
    column_names: Sequence[str],
    target_column: str | None,
    diagnoses: DiagnosisValueMap,
    *,
    allow_other_cause: bool = False,
) -> LabelReader:
    """Return the label columns, and a function that reads a row's hypothesis index, its binary labels or None.

    Args:
        pack: Supplies the hypotheses.
        column_names: The table's headings.
        target_column: The diagnosis column, or None to detect it.
        diagnoses: The table values that denote each hypothesis.
        allow_other_cause: Whether the diagnosis "other" is read as `OTHER_CAUSE_INDEX`, unless it is a hypothesis.

    Raises:
        OptionError: If a column is not found, or `target_column` or `diagnoses` is given for a multi-label pack.
    """
    if pack.spec.mode == "exclusive":
        return _create_diagnosis_reader(pack, column_names, target_column, diagnoses, allow_other_cause)
    if target_column is None and not diagnoses:
        return _create_multilabel_reader(pack, column_names)
    raise OptionError(
        "target and diagnoses do not apply to a multi-label pack, which reads one column per label.", field="target"
    )


def create_annotation_reader(
    pack: Pack, column_names: Sequence[str], target_columns: Sequence[str]
) -> tuple[tuple[str, ...], Callable[[TableRow, int | list[int]], RowAnnotation]]:
    """Return the table's `subtype` and `dangerous` columns, and a function that reads them from a row and its label.

    The function raises `CaseError` for an invalid cell. A subtype may also be given in place of the diagnosis.

    Args:
        pack: Supplies the subtypes, and the findings, which take precedence as column names.
        column_names: The table's headings.
        target_columns: The label columns.
    """
    spec, findings_reader = pack.spec, FindingsReader(pack.spec)
    column_index = NormalizedNameIndex(
        (name, name) for name in column_names if name not in target_columns and not findings_reader.match_finding(name)
    )
    subtype_column = column_index.get("subtype") if spec.parent_by_subtype else None
    danger_column = column_index.get("dangerous")
    subtype_indexes = {
        index: NormalizedNameIndex((name, item.id) for item in hypothesis.subtypes for name in (item.id, *item.aliases))
        for index, hypothesis in enumerate(spec.hypotheses)
        if hypothesis.subtypes
    }

    def read_subtype(row: TableRow, hypothesis_index: int) -> str | None:
        subtype_index = subtype_indexes[hypothesis_index]
        text = str(row.get_cell(subtype_column)) if subtype_column else ""
        if (subtype := subtype_index.get(text)) or normalize_name(text) in UNKNOWN_TOKENS | {_OTHER_CAUSE_NAME}:
            return subtype or subtype_index.get(str(row.get_cell(target_columns[0])))
        message = f"'{spec.hypothesis_ids[hypothesis_index]}' has no subtype '{text[:100]}'."
        raise CaseError(message, field=subtype_column, cure=suggest_name(text, spec.class_groups[hypothesis_index]))

    def read_danger(row: TableRow) -> bool | None:
        text = str(row.get_cell(danger_column)) if danger_column else ""
        if (token := normalize_name(text)) in UNKNOWN_TOKENS:
            return None
        if token not in TRUE_TOKENS | FALSE_TOKENS:
            message = f"Column '{danger_column}' must be binary, got '{text[:100]}'."
            raise CaseError(message, field=danger_column, cure="Write yes or no.")
        return token in TRUE_TOKENS

    def read_annotation(row: TableRow, label: int | list[int]) -> RowAnnotation:
        subtype = read_subtype(row, label) if isinstance(label, int) and label in subtype_indexes else None
        return RowAnnotation(subtype, read_danger(row))

    return tuple(filter(None, (subtype_column, danger_column))), read_annotation


def _create_diagnosis_reader(
    pack: Pack,
    column_names: Sequence[str],
    target_column: str | None,
    diagnoses: DiagnosisValueMap,
    allow_other_cause: bool,
) -> LabelReader:
    spec = pack.spec
    if target_column is None:
        column_index = NormalizedNameIndex((column_name, column_name) for column_name in column_names)
        preferred_columns = [spec.label_column] if spec.label_column else []
        target_column = next(filter(None, map(column_index.get, [*preferred_columns, *_DEFAULT_TARGET_COLUMNS])), None)
    if target_column is None:
        raise OptionError(
            "target is required: no column has the pack's label_column or a conventional diagnosis column name.",
            field="target",
            cure="Pass the diagnosis column with --target.",
        )
    diagnosis_column = resolve_name(target_column, column_names, "column", "target")
    indices_by_id = {name: index for index, name in enumerate(spec.hypothesis_ids)}
    alias_entries = [(name, index) for index, hypothesis in enumerate(spec.hypotheses) for name in hypothesis.aliases]
    alias_entries += [
        (name, indices_by_id[parent])
        for subtype, parent in spec.parent_by_subtype.items()
        for name in (subtype, *spec.hypothesis_by_id[subtype].aliases)
    ]
    declared_names = {normalize_name(name) for name, _ in (*indices_by_id.items(), *alias_entries)}
    if allow_other_cause and _OTHER_CAUSE_NAME not in declared_names:
        indices_by_id[_OTHER_CAUSE_NAME] = OTHER_CAUSE_INDEX
    hypothesis_indices = NormalizedNameIndex([*indices_by_id.items(), *alias_entries])
    indices_by_value = {
        normalize_name(value): indices_by_id[resolve_name(name, tuple(indices_by_id), "diagnosis", "diagnosis")]
        for name, values in diagnoses.items()
        for value in values
    }

    def read_diagnosis(row: TableRow) -> int | None:
        text = str(row.get_cell(diagnosis_column))
        if (
            hypothesis_index := indices_by_value.get(normalize_name(text), hypothesis_indices.get(text))
        ) is None and normalize_name(text) not in UNKNOWN_TOKENS:
            hint = f"{suggest_name(text, spec.hypothesis_ids)} To map a value, pass --diagnosis NAME=VALUE."
            raise CaseError(f"Pack '{spec.id}' has no diagnosis '{text[:100]}'.", field=diagnosis_column, cure=hint)
        return hypothesis_index

    return (diagnosis_column,), read_diagnosis


def _create_multilabel_reader(pack: Pack, column_names: Sequence[str]) -> LabelReader:
    value_maps = {}
    for label in pack.spec.hypothesis_ids:
        value_map = dict.fromkeys(TRUE_TOKENS, 1) | dict.fromkeys(FALSE_TOKENS, 0)
        if isinstance(pack.model, BayesModel):
            network = pack.model.network
            value_map |= {
                normalize_name(state): int(state == network.labels[label]) for state in network.by_name[label].states
            }
        value_maps[resolve_name(label, column_names, "column for the label", "target")] = value_map

    def read_labels(row: TableRow) -> list[int] | None:
        label_values = []
        for column_name, value_map in value_maps.items():
            text = str(row.get_cell(column_name))
            if normalize_name(text) in value_map:
                label_values.append(value_map[normalize_name(text)])
            elif normalize_name(text) not in UNKNOWN_TOKENS:
                raise CaseError(
                    f"Label column '{column_name}' must be binary, got '{text[:100]}'.",
                    field=column_name,
                    cure="Write yes or no.",
                )
        return label_values if len(label_values) == len(value_maps) else None

    return tuple(value_maps), read_labels

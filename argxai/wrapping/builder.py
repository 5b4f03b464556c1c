"""The signature of `wrap` and the order of its steps."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from argxai.families.tabular.anonymization import anonymize_background
from argxai.families.tabular.background import BackgroundData
from argxai.families.tabular.model import DEFAULT_IMPUTATION_COUNT, TabularModel
from argxai.families.tabular.outcomes.creation import create_tabular_model
from argxai.io.documents import validate_document
from argxai.io.findings import FindingsReader
from argxai.pack import Pack
from argxai.packs.ids import derive_pack_id
from argxai.schema.errors import CaseError, PackError
from argxai.schema.phrases import Phrases
from argxai.schema.spec import MissingMode, PackSpec
from argxai.wrapping.arguments import Document, to_string_list
from argxai.wrapping.assembly import assemble_pack
from argxai.wrapping.decisions import DecisionArguments, add_decision
from argxai.wrapping.findings import build_finding_specs
from argxai.wrapping.hypotheses import resolve_hypothesis_ids
from argxai.wrapping.labels import encode_labels
from argxai.wrapping.missing import resolve_missing_modes
from argxai.wrapping.outcomes import adapt_outcome_model
from argxai.wrapping.phrases import add_default_code_names, read_phrases
from argxai.wrapping.saving import save_pack
from argxai.wrapping.table_pack import TablePack


def wrap(
    model: Any,
    background: Any,
    *,
    labels: Any = None,
    hypotheses: Sequence[str] | Mapping[Any, str] | None = None,
    positive: Any = None,
    threshold: float | None = None,
    bands: Mapping[str, Any] | None = None,
    horizon: str | Mapping[str, str] | None = None,
    horizons: Sequence[float] | None = None,
    outcome: str | None = None,
    unit: str | None = None,
    columns: Sequence[str] | None = None,
    name: str | None = None,
    categorical: Iterable[str] = (),
    numeric: Iterable[str] = (),
    ignore: Iterable[str] = (),
    groups: Mapping[str, Sequence[str] | Mapping[str, str | None]] | Literal[False] | None = None,
    missing: MissingMode | None = None,
    fixed: Iterable[str] = (),
    ranges: Mapping[str, tuple[float, float]] | None = None,
    forbidden: Iterable[Mapping[str, Any]] = (),
    findings: Mapping[str, Mapping[str, Any]] | None = None,
    phrases: Document | Phrases | Mapping[str, Document | Phrases] | None = None,
    rules: Document | None = None,
    multilabel: bool = False,
    one_hot: bool = False,
    stand_ins: int = DEFAULT_IMPUTATION_COUNT,
    keep_rows: bool = False,
    settings: Mapping[str, Any] | None = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
) -> Pack:
    """Return a pack that explains `model`.

    For example, `argxai.wrap(pipeline, X_train, labels=y_train, fixed=["age", "sex"]).explain(X_test.iloc[0])`. See
    docs/black-boxes.md.

    Args:
        model: A classifier, regressor or survival model, a function from rows to probabilities, or an ONNX file.
        background: A DataFrame, an array or a table's path, with rows like the model's training data.
        labels: The true class of each background row, or the name of the column that holds it.
        hypotheses: Names for the model's classes, as a sequence or by class.
        positive: The class whose probability is the risk. By default the true or else the rarer one of two.
        threshold: The risk from which the verdict is `positive`. By default the model's own, or the top band's bound.
        bands: By name, each band's lower bound, or (lower bound, action), or a mapping with the keys of `RiskBand`.
        horizon: The period that the risk refers to, such as "30 days", or its text by language code.
        horizons: The times at which a survival model's risk is reported. The verdict is about the first.
        outcome: What a regressor predicts, or the event of a survival model.
        unit: The unit of a regressor's value, or of `horizons`, where it defaults to "days".
        columns: Column names, where `background` has none.
        name: The pack's id. Defaults to the name of `out`, or else `model`.
        categorical: Findings to treat as categorical.
        numeric: Findings to treat as numeric.
        ignore: Columns that are not findings.
        groups: The dummy columns of each finding, as a list or by state. Those of `pandas.get_dummies` are detected
            as well, unless this is False.
        missing: Whether unknown findings reach the "model" or it must "marginalize" them. Defaults to "model" for each
            finding whose missing values the model accepts.
        fixed: Findings that no counterfactual may change.
        ranges: The (minimum, maximum) that counterfactuals must respect, by finding.
        forbidden: Combinations of states that no counterfactual may create.
        findings: Keys of `Finding` that override the inferred ones, by finding.
        phrases: English phrases, or phrases by language code, as documents or paths.
        rules: A rule document or its path.
        multilabel: Whether several hypotheses can hold at once.
        one_hot: Whether the model takes categorical findings one-hot encoded.
        stand_ins: Number of background rows over which unknown findings are marginalized.
        keep_rows: Whether the pack holds, and its answers cite, patients' rows instead of anonymized data.
        settings: Further keys of `pack.yaml`, such as `thresholds`.
        out: Directory to save the pack to. The model must be of scikit-learn, XGBoost, LightGBM or ONNX.
        overwrite: Whether an existing pack may be replaced.

    Raises:
        PackError: If the arguments are inconsistent with each other or with the model.
    """
    from argxai.families.tabular.input_normalization import normalize_model_inputs  # loads pandas

    decision_arguments = DecisionArguments(positive, threshold, bands, horizon)
    if adapted := adapt_outcome_model(
        model, background, labels, hypotheses, decision_arguments, horizons, outcome, unit
    ):
        model, background, decision_arguments = adapted.model, adapted.background, adapted.decision_arguments
    ungrouped = [*to_string_list(numeric), *(ranges or ()), *(findings or ())]
    model_inputs = normalize_model_inputs(
        model, background, columns, labels, to_string_list(ignore), one_hot, groups, ungrouped
    )
    name = name or ("model" if out is None else derive_pack_id(Path(out)))
    label_columns = (
        []
        if model_inputs.labels is None
        else [column_name for column_name in model_inputs.labels if isinstance(column_name, str)]
    )
    overrides: list[tuple[str, Mapping[str, Mapping[str, Any]]]] = [
        ("fixed", {finding_id: {"mutable": False} for finding_id in to_string_list(fixed)}),
        ("ranges", {finding_id: {"range": bounds} for finding_id, bounds in (ranges or {}).items()}),
        ("findings", findings or {}),
    ]
    try:
        finding_specs = build_finding_specs(
            model_inputs, to_string_list(categorical), to_string_list(numeric), overrides
        )
        declared_modes = [finding_id for finding_id, keys in (findings or {}).items() if "missing" in keys]
        finding_specs = resolve_missing_modes(model_inputs, finding_specs, missing, declared_modes)
        partial_spec = {"id": "-".join(name.split()), "model": {"kind": "tabular"}, "findings": finding_specs}
        reader = FindingsReader(validate_document({**partial_spec, "hypotheses": [{"id": "a"}, {"id": "b"}]}, PackSpec))
        patient_rows = model_inputs.encode_background(finding_specs, reader)
        background_data = BackgroundData(finding_specs, patient_rows)
        classify = model_inputs.build_classifier(finding_specs, background_data)
        classes = model_inputs.get_class_names(classify(background_data.imputed_rows[:2]), multilabel)
        classes = adapted.classes if adapted else classes
        has_column_per_label = multilabel and len(label_columns) == len(classes)
        hypothesis_ids = resolve_hypothesis_ids(
            classes, label_columns if hypotheses is None and has_column_per_label else hypotheses
        )
        options = {"one_hot": one_hot, "stand_ins": stand_ins} | (
            {} if hypothesis_ids == classes else {"classes": hypothesis_ids}
        )
        options |= adapted.options if adapted else {}
        options |= {"show_rows": True} if keep_rows else {}
        spec = validate_document(
            {
                **partial_spec,
                "model": {"kind": "tabular", **options},
                "mode": "multilabel" if multilabel else "exclusive",
                "hypotheses": [{"id": hypothesis_id} for hypothesis_id in hypothesis_ids],
                "forbidden": [reader.read_case(combination).findings for combination in forbidden],
                **(settings or {}),
            },
            PackSpec,
        )
        phrases_by_language = add_default_code_names(
            read_phrases(phrases, reader, spec), spec, None if multilabel else label_columns
        )
    except CaseError as error:
        raise PackError(error.message, field=error.field, cure=error.cure) from None
    if adapted:
        phrases_by_language = adapted.add_default_phrases(phrases_by_language)
    true_labels = None
    if model_inputs.labels is not None and not adapted:
        true_labels = encode_labels(model_inputs.labels, classes, hypothesis_ids, multilabel)
        background_data.labels = true_labels[background_data.row_numbers - 1]
    if not keep_rows:
        declared_ranges = [key for _, by_finding in overrides for key, keys in by_finding.items() if "range" in keys]
        spec, background_data = anonymize_background(spec, patient_rows, true_labels, declared_ranges)

    tabular_model = create_tabular_model(spec, classify, background_data, stand_ins)
    if isinstance(tabular_model, TabularModel):
        spec = add_decision(spec, tabular_model, decision_arguments, classes, true_labels, patient_rows)
    pack = assemble_pack(spec, tabular_model, phrases_by_language, rules)
    if out is not None:
        pack = save_pack(Path(out), model_inputs, spec, tabular_model, phrases_by_language, rules, overwrite)
    table_pack = TablePack.from_pack(pack)
    table_pack.row_adapter = model_inputs.row_adapter
    table_pack.original_classifier = classify
    return table_pack

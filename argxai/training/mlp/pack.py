"""Train an ONNX pack on a patient table, with cross-validated metrics and, on request, hidden-layer activations."""

import io
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from argxai.families.tabular.anonymization import anonymize_background
from argxai.families.tabular.background import BackgroundData
from argxai.families.tabular.explainers.no_safe_prediction import compute_safe_thresholds
from argxai.families.tabular.frames import infer_finding
from argxai.families.tabular.model import TabularModel
from argxai.families.tabular.onnx_packs import write_onnx_pack
from argxai.io.messages import localize_message
from argxai.io.tables.reader import TableOptions, open_table
from argxai.models.base import Floats
from argxai.models.folds import assign_folds
from argxai.packs.ids import derive_pack_id
from argxai.packs.writing import check_destination
from argxai.schema.errors import CaseError, OptionError
from argxai.schema.spec import Finding, HypothesisSpec, ModelCard, ModelSpec, PackSpec
from argxai.training.mlp.metrics import compute_mlp_metrics, compute_safety_metrics
from argxai.training.mlp.network import Float32Array, MlpTrainingConfig, Perceptron, encode_one_hot, train_perceptron
from argxai.training.networks.cohort import Cohort, Roles, read_cohort
from argxai.training.networks.columns import CohortColumn
from argxai.training.networks.learning import Learned
from argxai.training.networks.naming import build_default_phrases, is_immutable_finding, resolve_name
from argxai.training.networks.small_groups import encode_patient_ids, exclude_small_groups, redact_metrics
from argxai.training.networks.validation import RowMask, predict_out_of_fold


def train_mlp_pack(
    table_path: Path,
    roles: Roles,
    output_directory: Path,
    config: MlpTrainingConfig | None = None,
    *,
    id_column: str | None = None,
    immutable_findings: Sequence[str] = (),
    fold_count: int = 5,
    max_error: float | None = None,
    table_options: TableOptions | None = None,
    overwrite: bool = False,
    keep_rows: bool = False,
) -> Learned:
    """Train a perceptron on all rows and write it as a pack whose card has cross-validated metrics.

    Args:
        table_path: The patient table.
        roles: Identifies the target, patient and ignored columns.
        output_directory: The pack directory.
        config: The hyperparameters. Defaults to those of the paper.
        id_column: The column of row ids. Defaults to a valid `id` column, otherwise to row numbers.
        immutable_findings: Findings that a counterfactual must not change.
        fold_count: The number of cross-validation folds.
        max_error: If set, the pack reports "no safe prediction" where the held-out error rate exceeded it.
        table_options: The options for parsing the table.
        overwrite: Whether to replace an existing pack.
        keep_rows: Whether the pack holds the patients' rows, ids and activations instead of anonymized data.

    Returns:
        The pack specification, with statistics on the rows and the excluded columns.

    Raises:
        OptionError: If `max_error` is not in (0, 1).
        CaseError: If the table has too few classes, rows or features, or invalid ids.
    """
    config = config or MlpTrainingConfig()
    check_destination(output_directory, overwrite)
    if max_error is not None and not 0 < max_error < 1:
        raise OptionError(f"max_error must be in (0, 1), got {max_error}.", field="max_error", cure="Write 10% as 0.1.")
    cohort = read_cohort(table_path, roles, table_options)
    if not keep_rows:
        cohort = exclude_small_groups(cohort)
    target = _validate_target(cohort, fold_count)
    id_arrays = _read_ids(table_path, table_options, id_column, cohort)
    spec = _build_spec(cohort, derive_pack_id(output_directory), immutable_findings, keep_rows)
    trainer = _MlpTrainer(spec, cohort, config, keep_rows)
    spec = trainer.spec

    fold_indices = assign_folds(trainer.true_labels, cohort.patient_ids, fold_count, config.seed)
    held_out_probabilities = predict_out_of_fold(
        fold_indices,
        lambda training_mask: trainer.predict_probabilities(
            trainer.train_network(training_mask, "Cross-validating"), ~training_mask
        ),
    )
    has_repeated_patients = len(set(cohort.patient_ids)) < len(cohort.patient_ids)
    method = f"{fold_indices.max() + 1}-fold stratified cross-validation{', split by patient' * has_repeated_patients}"
    metrics = {
        "method": f"{method}, seed {config.seed}",
        **compute_mlp_metrics(target.states, trainer.true_labels, held_out_probabilities),
    }
    if max_error is not None:
        metrics |= compute_safety_metrics(trainer.true_labels, held_out_probabilities, fold_indices, max_error)
        class_thresholds = zip(
            target.states, compute_safe_thresholds(held_out_probabilities, trainer.true_labels, max_error), strict=True
        )
        safety_options = {
            "safe_from": {
                hypothesis_id: threshold for hypothesis_id, threshold in class_thresholds if threshold is not None
            },
            "max_error": max_error,
        }
        spec.explainers = {explainer_name: {} for explainer_name in (*TabularModel.explainers, "next_question")}
        spec.explainers["no_safe_prediction"] = safety_options
    spec.card = _build_card(cohort, metrics if keep_rows else redact_metrics(metrics))

    if keep_rows:
        network, arrays = trainer.train_with_snapshots()
        arrays |= {
            **id_arrays,
            "hypotheses": target.states,
            "truth": trainer.true_labels,
            "held_out": held_out_probabilities,
        }
        arrays |= {"features": trainer.rows, "feature_names": list(spec.finding_by_id), "format": 1}
        if has_repeated_patients:  # factorized, so that no patient id is stored
            arrays["patients"] = pd.factorize(
                np.array([patient_id or row_index for row_index, patient_id in enumerate(cohort.patient_ids)], "O")
            )[0]
        np.savez_compressed(activations_buffer := io.BytesIO(), **arrays)
        activations = activations_buffer.getvalue()
    else:
        network, activations = trainer.train_network(np.ones(len(trainer.rows), dtype=bool), "Training"), None
    phrases = build_default_phrases(spec, target.name, {})
    write_onnx_pack(
        output_directory,
        network.to_onnx(),
        spec,
        trainer.background,
        phrases,
        None,
        overwrite,
        activations,
    )
    return Learned(spec, cohort.tally, cohort.excluded_columns)


class _MlpTrainer:
    def __init__(self, spec: PackSpec, cohort: Cohort, config: MlpTrainingConfig, keep_rows: bool) -> None:
        self.spec, self._config = spec, config
        self.rows = np.column_stack([column.values for column in cohort.findings])
        self.true_labels = cohort.targets[0].to_codes()
        if keep_rows:
            self.background = BackgroundData(spec.findings, self.rows, self.true_labels, np.array(cohort.row_numbers))
        else:  # one random row per patient, so that ten rows are ten patients
            shuffled_indices = np.random.default_rng(0).permutation(len(self.rows))
            patient_codes = encode_patient_ids(cohort.patient_ids, len(self.rows))[shuffled_indices]
            row_indices = shuffled_indices[np.unique(patient_codes, return_index=True)[1]]
            self.spec, self.background = anonymize_background(
                spec, self.rows[row_indices], self.true_labels[row_indices]
            )

    def train_network(
        self, row_mask: RowMask, title: str, on_epoch: Callable[[int, Perceptron, float], None] | None = None
    ) -> Perceptron:
        inputs = self._encode_rows(self.rows[row_mask])
        background_inputs = self._encode_rows(self.background.imputed_rows)
        missing_mask = np.isnan(inputs)

        def sample_inputs(rng: np.random.Generator) -> Float32Array:
            """Return the inputs with missing values imputed from random background rows, as in the pack."""
            if not missing_mask.any():
                return inputs
            return np.where(
                missing_mask, background_inputs[rng.integers(len(background_inputs), size=len(inputs))], inputs
            )

        return train_perceptron(
            sample_inputs, self.true_labels[row_mask], len(self.spec.hypotheses), self._config, title, on_epoch
        )

    def predict_probabilities(self, network: Perceptron, row_mask: RowMask) -> Floats:
        model = TabularModel(
            self.spec, lambda codes: network.predict_probabilities(self._encode_rows(codes)), self.background
        )
        return model.predict_rows(self.rows[row_mask])

    def train_with_snapshots(self) -> tuple[Perceptron, dict[str, Any]]:
        arrays: dict[str, Any] = {}
        all_rows_mask = np.ones(len(self.rows), dtype=bool)

        def record_snapshot(epoch: int, network: Perceptron, _: float) -> None:
            if epoch in self._config.snapshot_epochs:
                for layer_number, activations in enumerate(network.compute_embeddings(self._encode_rows(self.rows)), 1):
                    arrays[f"layer {layer_number}@{epoch}"] = activations
                arrays[f"probabilities@{epoch}"] = self.predict_probabilities(network, all_rows_mask)

        return self.train_network(all_rows_mask, "Training", record_snapshot), arrays

    def _encode_rows(self, rows: Floats) -> Float32Array:
        return encode_one_hot(self.spec.findings, rows)


def _validate_target(cohort: Cohort, fold_count: int) -> CohortColumn:
    target = cohort.targets[0]
    if len(target.states) < 2:
        raise CaseError(
            f"Target '{target.name}' must have at least 2 classes in the usable rows of {cohort.name}, "
            f"got {len(target.states)}."
        )
    if not cohort.findings:
        raise CaseError(f"{cohort.name} has no usable feature column.")
    class_counts = np.bincount(target.to_codes())
    if class_counts.min() < fold_count:
        message = (
            f"Only {class_counts.min()} rows have '{target.states[class_counts.argmin()]}', "
            f"too few for {fold_count} folds."
        )
        raise CaseError(
            message, field=target.name, cure="Correct the label if it is misspelt, or merge the class with --diagnosis."
        )
    return target


def _read_ids(
    table_path: Path, table_options: TableOptions | None, id_column: str | None, cohort: Cohort
) -> dict[str, Sequence[object]]:
    """Return the row ids from `id_column`, or else from a valid `id` column, or else the row numbers.

    Raises:
        CaseError: If `id_column` has an empty or duplicate value.
    """
    if id_column is None:
        with suppress(CaseError, OptionError):
            return _read_ids(table_path, table_options, "id", cohort)
        return {"row_numbers": cohort.row_numbers}
    with open_table(
        table_path, table_options, is_expected_column=lambda column_name: column_name == cohort.targets[0].name
    ) as table:
        column_name = resolve_name(id_column, table.column_names, "column", "id")
        ids_by_row_number = {row.number: str(row.cells.get(column_name, "")) for row in table}
    ids = [ids_by_row_number[row_number] for row_number in cohort.row_numbers]
    if invalid_ids := [row_id for row_id, count in Counter(ids).items() if count > 1 or not row_id]:
        message = (
            f"Several rows have the id '{invalid_ids[0]}'." if invalid_ids[0] else f"A row has no '{column_name}'."
        )
        raise CaseError(message, field="id", cure="Name a column of unique values, or omit --id.")
    return {"ids": ids}


def _build_spec(cohort: Cohort, spec_id: str, immutable_findings: Sequence[str], keep_rows: bool) -> PackSpec:
    column_names = [column.name for column in cohort.findings]
    immutable_ids = {
        resolve_name(finding_name, column_names, "finding", "fixed") for finding_name in immutable_findings
    } | set(filter(is_immutable_finding, column_names))
    findings = [
        Finding(id=column.name, states=column.states)
        if column.states
        else infer_finding(column.name, pd.Series(column.values), False)
        for column in cohort.findings
    ]
    target = cohort.targets[0]
    return PackSpec(
        id=spec_id,
        model=ModelSpec.model_validate(
            {"kind": "tabular", "one_hot": True} | ({"show_rows": True} if keep_rows else {})
        ),
        label_column=target.name,
        hypotheses=tuple(HypothesisSpec(id=state, aliases=cohort.aliases.get(state, ())) for state in target.states),
        findings=tuple(finding.model_copy(update={"mutable": finding.id not in immutable_ids}) for finding in findings),
    )


def _build_card(cohort: Cohort, metrics: dict[str, Any]) -> ModelCard:
    limitation = localize_message("card.trained", row_count=metrics["cases"])
    return ModelCard(
        limits=[limitation],
        credit=[f"Trained on {cohort.name}."],
        accuracy=metrics["accuracy"],
        evaluated_on=metrics["cases"],
        metrics=metrics,
    )

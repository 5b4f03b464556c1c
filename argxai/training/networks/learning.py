"""Learn a Bayesian network pack from a patient table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from argxai.families.bayes.compiler import check_memory_limit
from argxai.families.bayes.model import BayesModel
from argxai.families.bayes.network import BayesianNetwork
from argxai.families.bayes.serialization import dump_network
from argxai.io.messages import localize_message
from argxai.io.tables.reader import TableOptions
from argxai.modalities.findings.table_cases import Tally
from argxai.models.base import Floats
from argxai.models.disclosure import MIN_PATIENT_COUNT, compute_clipped_range, estimate_population_range
from argxai.models.folds import assign_folds
from argxai.packs.ids import derive_pack_id
from argxai.packs.writing import check_destination, write_pack
from argxai.schema.errors import CaseError, OptionError
from argxai.schema.spec import Finding, HypothesisSpec, ModelCard, ModelSpec, PackSpec
from argxai.training.evaluation import hash_patient_rows
from argxai.training.metrics import compute_metrics
from argxai.training.networks.cohort import Cohort, Roles, read_cohort
from argxai.training.networks.columns import CohortColumn
from argxai.training.networks.discretization import compute_cut_points, format_range_names
from argxai.training.networks.fitting import UNKNOWN_CODE, EncodedSample, NetworkFitConfig, Structure, fit_network
from argxai.training.networks.importing import NETWORK_FILE
from argxai.training.networks.naming import (
    build_default_phrases,
    is_immutable_finding,
    resolve_name,
    resolve_positive_state,
)
from argxai.training.networks.partial_accuracy import PartialAccuracyCounter
from argxai.training.networks.small_groups import (
    encode_patient_ids,
    exclude_small_groups,
    redact_metrics,
    select_patient_values,
)
from argxai.training.networks.validation import RowMask, cross_validate, predict_out_of_fold

_INNER_FOLD_COUNT = 5
_MIN_CLASS_SIZE = 5  # fewer trigger a warning


@dataclass(frozen=True)
class Settings:
    """Hyperparameters and cross-validation settings of `learn_pack`. docs/own-data.md describes each as an option."""

    risk_factors: Sequence[str] = ()
    structure: Structure | Literal["auto"] = "auto"
    smoothing: float = 0.5
    prevalence: Mapping[str, float] = field(default_factory=dict)
    ranges: int = 4  # the maximum number of ranges for a measurement
    fixed: Sequence[str] = ()
    folds: int = 10
    seed: int = 0


@dataclass(frozen=True)
class Learned:
    """The result of `learn_pack` or `update_pack`: the specification, the row tally and the excluded columns."""

    spec: PackSpec
    tally: Tally
    left_out: dict[str, str] = field(default_factory=dict)  # the exclusion reason, by column name


def learn_pack(
    table: Path,
    roles: Roles,
    out: Path,
    settings: Settings | None = None,
    options: TableOptions | None = None,
    *,
    overwrite: bool = False,
    keep_rows: bool = False,
    optional_groups: Mapping[str, Sequence[str]] | None = None,
) -> Learned:
    """Learn a network, cross-validate the entire procedure and write the pack.

    Args:
        table: The patient table.
        roles: The target columns, and overrides of the inferred column types.
        out: The output directory.
        settings: Hyperparameters, or None for the defaults.
        options: Table reader settings.
        overwrite: Whether to replace an existing pack in `out`.
        keep_rows: Whether the pack may hold extreme values and summaries of fewer than ten patients.
        optional_groups: The finding ids of each group, such as a biopsy, without which accuracy is also measured.

    Returns:
        The pack's specification, the row tally and the excluded columns.

    Raises:
        CaseError: If the table is unreadable, or has fewer than two diagnoses, a diagnosis of fewer than ten
            patients, or no usable finding.
        OptionError: If `roles` or `settings` is invalid.
        LimitError: If a probability table is too large, or the network too dense for exact inference.
        PackError: If `out` holds a pack and `overwrite` is false.
    """
    check_destination(out, overwrite)
    cohort = read_cohort(table, roles, options)
    if not keep_rows:
        cohort = exclude_small_groups(cohort)
    settings = settings or Settings()
    learner = _NetworkLearner(cohort, settings, derive_pack_id(out), keep_rows)
    all_rows_mask = np.ones(len(learner.true_labels), dtype=bool)
    structure = learner.select_structure(all_rows_mask)
    spec, network = learner.fit_model(all_rows_mask, structure)
    check_memory_limit(network)
    accuracy_counter = PartialAccuracyCounter(optional_groups or {}, settings.seed)

    def predict_held_out_rows(training_mask: RowMask) -> Floats:
        fold_spec, fold_network = learner.fit_model(training_mask, learner.select_structure(training_mask))
        model = BayesModel(fold_network, fold_spec)
        rows = learner.encode_masked_rows(model.columns, ~training_mask)
        accuracy_counter.add_fold(model, rows, learner.true_labels[~training_mask])
        return model.predict_rows(rows)

    metrics = cross_validate(
        learner.hypotheses,
        learner.true_labels,
        cohort.patient_ids,
        settings.folds,
        settings.seed,
        predict_held_out_rows,
    )
    row_count = len(all_rows_mask)
    metrics |= {"structure": f"three layers, {structure}" if settings.risk_factors else structure}
    metrics |= {
        "learned_from": hash_patient_rows(spec.findings, learner.encode_masked_rows(spec.findings, all_rows_mask))
    }
    limitation = localize_message("card.learned", row_count=row_count)
    card = ModelCard(
        limits=[limitation],
        credit=[f"Learned from {cohort.name}."],
        accuracy=metrics["accuracy"],
        evaluated_on=row_count,
        partial_accuracies=accuracy_counter.list_accuracies(metrics["accuracy"]),
        metrics=metrics if keep_rows else redact_metrics(metrics),
    )
    spec = spec.model_copy(update={"card": card})
    write_pack(
        out, spec, build_default_phrases(spec, network.target, {}), {NETWORK_FILE: dump_network(network)}, overwrite
    )
    for column in (
        finding_column
        for finding_column in cohort.findings
        if finding_column.censored_intervals and finding_column.name in spec.finding_by_id
    ):
        span_count = int(
            (
                column.to_codes(spec.finding_by_id[column.name].cuts)[list(column.censored_intervals)] == UNKNOWN_CODE
            ).sum()
        )
        cohort.tally.notes.append(
            f"In '{column.name}', results given as a bound: {len(column.censored_intervals) - span_count:,} "
            f"fall in one range, and {span_count:,} span several and count as unknown."
        )
    if rare_diagnoses := [name for name, row in metrics["hypotheses"].items() if row["cases"] < _MIN_CLASS_SIZE]:
        cohort.tally.notes.append(
            f"Fewer than {_MIN_CLASS_SIZE} patients have: {', '.join(rare_diagnoses)}. Is one a misspelling?"
        )
    cohort.tally.notes += learner.describe_rare_states(spec)
    return Learned(spec, cohort.tally, cohort.excluded_columns)


class _NetworkLearner:
    """Fits a network on a subset of a cohort. The cut points and the structure also depend only on that subset."""

    def __init__(self, cohort: Cohort, settings: Settings, new_pack_id: str, keep_rows: bool) -> None:
        self._keep_rows = keep_rows
        self._patient_codes = encode_patient_ids(cohort.patient_ids, len(cohort.row_numbers))
        self._cohort, self._settings, self._pack_id = cohort, settings, new_pack_id
        first_target = cohort.targets[0]
        if len(first_target.states) < 2:
            raise CaseError(f"'{first_target.name}' has fewer than two diagnoses in the usable rows of {cohort.name}.")
        if not cohort.findings:
            reasons = "".join(
                f" '{column}' is left out: {reason}." for column, reason in cohort.excluded_columns.items()
            )
            raise CaseError(f"{cohort.name} has no column to learn from beside the target.{reasons}")
        if not 0 < settings.smoothing < np.inf or settings.ranges < 2:
            raise OptionError(
                "smoothing must be finite and greater than 0, and ranges at least 2, "
                f"got smoothing={settings.smoothing} and ranges={settings.ranges}."
            )
        self.true_labels: NDArray[np.int64]
        if list(cohort.positive_states.values()) == [None]:
            target = first_target.name
            labels = {}
            self.hypotheses = first_target.states
            self.true_labels = first_target.to_codes()
        else:
            labels = {
                target_column.name: resolve_positive_state(
                    target_column.name, target_column.states, cohort.positive_states[target_column.name]
                )
                for target_column in cohort.targets
            }
            target, self.hypotheses = None, tuple(labels)
            self.true_labels = np.stack(
                [
                    target_column.to_codes() == target_column.states.index(labels[target_column.name])
                    for target_column in cohort.targets
                ],
                1,
            ).astype(int)
        risk_factors = tuple(
            dict.fromkeys(self._resolve_finding_name(raw_name, "risk_factor") for raw_name in settings.risk_factors)
        )
        self._fixed_names = {
            *risk_factors,
            *(self._resolve_finding_name(raw_name, "fixed") for raw_name in settings.fixed),
        }
        self._fit_config = NetworkFitConfig(
            target, labels, risk_factors, "naive", settings.smoothing, self._resolve_prevalence(target is not None)
        )

    def _resolve_finding_name(self, raw_name: str, option_name: str) -> str:
        excluded_columns = self._cohort.excluded_columns
        name = resolve_name(
            raw_name, [*(column.name for column in self._cohort.findings), *excluded_columns], "finding", option_name
        )
        if name in excluded_columns:
            hint = "To include the column, list it in --categorical or --numeric."
            raise OptionError(f"'{name}' is left out: {excluded_columns[name]}.", field=option_name, cure=hint)
        return name

    def _resolve_prevalence(self, is_exclusive: bool) -> dict[str, float]:
        prevalence = {
            resolve_name(raw_name, self.hypotheses, "diagnosis", "prior"): fraction
            for raw_name, fraction in self._settings.prevalence.items()
        }
        total = sum(prevalence.values())
        has_valid_total = abs(total - 1) < 0.011 if len(prevalence) == len(self.hypotheses) else total < 1
        if not all(0 < fraction < 1 for fraction in prevalence.values()) or (is_exclusive and not has_valid_total):
            message = (
                f"Each prior must be in (0, 1), and those of exclusive diagnoses must add up to 1, got {prevalence}."
            )
            raise OptionError(message, field="prior")
        return prevalence

    def select_structure(self, training_mask: RowMask) -> Structure:
        """Return the configured structure or, for "auto", the one with the lower nested cross-validated log loss."""
        if self._settings.structure != "auto":
            return self._settings.structure
        row_indices = np.flatnonzero(training_mask)
        patient_ids = [self._cohort.patient_ids[index] for index in row_indices] if self._cohort.patient_ids else []
        if len(set(patient_ids) or row_indices) < 2 * _INNER_FOLD_COUNT:
            return "naive"
        fold_indices = assign_folds(self.true_labels[row_indices], patient_ids, _INNER_FOLD_COUNT, self._settings.seed)

        def compute_log_loss(structure: Structure) -> float:
            def predict_held_out_rows(inner_training_mask: RowMask) -> Floats:
                fit_mask = np.isin(np.arange(len(training_mask)), row_indices[inner_training_mask])
                return self.fit_and_predict(fit_mask, structure, training_mask & ~fit_mask)

            return float(
                compute_metrics(
                    self.hypotheses,
                    self.true_labels[row_indices],
                    predict_out_of_fold(fold_indices, predict_held_out_rows),
                )["log_loss"]
            )

        return "tree" if compute_log_loss("tree") < compute_log_loss("naive") else "naive"

    def fit_model(self, training_mask: RowMask, structure: Structure) -> tuple[PackSpec, BayesianNetwork]:
        cohort = self._cohort
        column_findings = [(column, self._build_finding(column, training_mask)) for column in cohort.findings]
        usable_findings = [(column, finding) for column, finding in column_findings if finding.states]
        sample = EncodedSample(
            {column.name: column.states for column in cohort.targets}
            | {finding.id: finding.states for _, finding in usable_findings},
            {column.name: column.to_codes()[training_mask] for column in cohort.targets}
            | {column.name: column.to_codes(finding.cuts)[training_mask] for column, finding in usable_findings},
            # A fold suppresses the same groups as the whole cohort if the minimum shrinks with it.
            0 if self._keep_rows else MIN_PATIENT_COUNT * float(training_mask.mean()),
            self._patient_codes[training_mask] if cohort.patient_ids else None,
        )
        spec = PackSpec(
            id=self._pack_id,
            mode="multilabel" if self._fit_config.labels else "exclusive",
            model=ModelSpec(kind="bayes", file=NETWORK_FILE),
            label_column=self._fit_config.target,
            hypotheses=tuple(HypothesisSpec(id=name, aliases=cohort.aliases.get(name, ())) for name in self.hypotheses),
            findings=tuple(finding for _, finding in usable_findings),
        )
        return spec, fit_network(sample, replace(self._fit_config, structure=structure))

    def _build_finding(self, column: CohortColumn, training_mask: RowMask) -> Finding:
        """Return the finding for a column. A measurement that is constant in the training rows has no states."""
        is_mutable = column.name not in self._fixed_names and not is_immutable_finding(column.name)
        measurements = column.values[training_mask & ~np.isnan(column.values)]
        population_range = None
        if not column.states and not self._keep_rows:
            patient_values = select_patient_values(column.values[training_mask], self._patient_codes[training_mask])
            if len(patient_values) < MIN_PATIENT_COUNT // 2:  # only in a fold
                return Finding(id=column.name, states=(), mutable=is_mutable)
            measurements = measurements.clip(*compute_clipped_range(patient_values))
            population_range = estimate_population_range(patient_values)
        if column.states or not (cuts := compute_cut_points(measurements, self._settings.ranges)):
            return Finding(id=column.name, states=column.states, mutable=is_mutable)
        is_integer = bool((measurements == measurements.round()).all())
        # A censored value such as "<3" extends the observed range down to zero.
        censored_endpoints = [
            min(upper_bound, 0.0) if np.isinf(lower_bound) else lower_bound
            for index, (lower_bound, upper_bound) in column.censored_intervals.items()
            if training_mask[index]
        ]
        observed_range = (
            min([float(measurements.min()), *censored_endpoints]),
            max([float(measurements.max()), *censored_endpoints]),
        )
        return Finding(
            id=column.name,
            states=format_range_names(cuts, is_integer),
            cuts=cuts,
            mutable=is_mutable,
            range=observed_range,
            population_range=population_range
            and (min(population_range[0], observed_range[0]), max(population_range[1], observed_range[1])),
        )

    def describe_rare_states(self, spec: PackSpec) -> list[str]:
        """Return a note for each finding that has states which were suppressed, and each one that clipping removed."""
        notes = []
        for column in () if self._keep_rows else self._cohort.findings:
            if (finding := spec.finding_by_id.get(column.name)) is None:
                notes.append(f"Column '{column.name}' is left out: it has only one value once its tails are clipped.")
                continue
            codes = {column.name: column.to_codes(finding.cuts)}
            sample = EncodedSample({column.name: finding.states}, codes, MIN_PATIENT_COUNT, self._patient_codes)
            if rare_states := list(compress(finding.states, sample.compute_disclosable_counts(column.name)[2])):
                notes.append(
                    f"In '{column.name}', fewer than {MIN_PATIENT_COUNT} patients have: {', '.join(rare_states)}. "
                    "The pack accepts each, but takes it as evidence for nothing."
                )
        return notes

    def fit_and_predict(self, training_mask: RowMask, structure: Structure, test_mask: RowMask) -> Floats:
        spec, network = self.fit_model(training_mask, structure)
        model = BayesModel(network, spec)
        return model.predict_rows(self.encode_masked_rows(model.columns, test_mask))

    def encode_masked_rows(self, findings: Sequence[Finding], row_mask: RowMask) -> Floats:
        """Return the rows in `row_mask` as state indices of shape (row_count, len(findings)), NaN for unknown."""
        columns = {column.name: column for column in self._cohort.findings}
        codes = np.array([columns[finding.id].to_codes(finding.cuts)[row_mask] for finding in findings])
        return np.where(codes == UNKNOWN_CODE, np.nan, codes).T.reshape(int(row_mask.sum()), len(findings))

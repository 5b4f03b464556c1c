"""Update an existing Bayesian network pack with local patients."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from argxai.families.bayes.model import BayesModel
from argxai.families.bayes.network import BayesianNetwork
from argxai.families.bayes.serialization import dump_network, read_network
from argxai.io.documents import read_document
from argxai.io.messages import localize_message
from argxai.io.resources import iter_visible_files
from argxai.io.tables.reader import TableOptions
from argxai.models.base import Floats, encode_rows
from argxai.models.disclosure import KEEP_ROWS_HINT, MIN_PATIENT_COUNT, compute_clipped_range, estimate_population_range
from argxai.pack import Pack
from argxai.packs.generated_files import list_model_files
from argxai.packs.ids import derive_pack_id
from argxai.packs.writing import check_destination, write_pack
from argxai.schema.case import Case
from argxai.schema.errors import CaseError, OptionError
from argxai.schema.spec import Finding, PackSpec
from argxai.training.evaluation import hash_patient_rows, read_labelled_cases
from argxai.training.metrics import compute_metrics
from argxai.training.networks.fitting import UNKNOWN_CODE, Codes, EncodedSample, update_network
from argxai.training.networks.importing import NO_INTERVALS_LIMITATION
from argxai.training.networks.learning import Learned
from argxai.training.networks.small_groups import encode_patient_ids, redact_metrics, select_patient_values
from argxai.training.networks.validation import RowMask, cross_validate
from argxai.training.table_labels import DiagnosisValueMap


def update_pack(
    pack: Pack,
    table: Path,
    out: Path,
    *,
    target: str | None = None,
    diagnoses: DiagnosisValueMap | None = None,
    strength: float | None = None,
    patient: str | None = None,
    folds: int = 10,
    seed: int = 0,
    options: TableOptions | None = None,
    overwrite: bool = False,
    keep_rows: bool = False,
) -> Learned:
    """Write a copy of a pack with a table's patients added to its counts. Structure, rules and phrases are unchanged.

    Args:
        pack: A Bayesian network pack that was loaded from a directory.
        table: The labelled table of new patients.
        out: The output directory.
        target: The diagnosis column, or None to detect it.
        diagnoses: The table values that denote each hypothesis.
        strength: The prior sample size of every probability row, or None to use the network's sample sizes.
        patient: The patient id column, or None to detect it.
        folds: The number of cross-validation folds.
        seed: The seed of the fold assignment.
        options: Table reader settings.
        overwrite: Whether to replace an existing pack in `out`.
        keep_rows: Whether the pack may hold extreme values and summaries of fewer than ten patients.

    Returns:
        The new pack's specification and the row tally.

    Raises:
        OptionError: If the pack cannot be updated or was last trained on these rows, or `strength` is missing or
            invalid.
        CaseError: If the table is unreadable or has no usable row, or fewer than ten patients.
        PackError: If `out` holds a pack and `overwrite` is false.
    """
    check_destination(out, overwrite)
    network = _get_updatable_network(pack, strength)
    assert pack.directory is not None and pack.spec.model.file is not None
    spec = pack.spec
    dataset = read_labelled_cases(pack, table, target, diagnoses or {}, options, patient)
    findings = [finding for finding in spec.findings if finding.id in network.by_name]
    rows = encode_rows(findings, (case.findings for case in dataset.cases))
    if (data_hash := hash_patient_rows(findings, rows)) == spec.card.metrics.get("learned_from"):
        raise OptionError(
            f"Pack '{spec.id}' has already learned from this table, so an update would duplicate its counts."
        )
    patient_codes = encode_patient_ids(dataset.patient_ids, len(rows))
    if not keep_rows and (patient_count := len(np.unique(patient_codes))) < MIN_PATIENT_COUNT:
        message = f"{table.name} must have at least {MIN_PATIENT_COUNT} patients, got {patient_count}."
        raise CaseError(message, cure=KEEP_ROWS_HINT)

    states = {variable.name: variable.states for variable in network.variables}
    codes = {}
    for finding, column in zip(findings, rows.T, strict=True):  # the pack may list the states in another order
        state_indices = np.array([*map(states[finding.id].index, finding.states), UNKNOWN_CODE])
        codes[finding.id] = state_indices[np.nan_to_num(column, nan=-1).astype(int)]
    if network.target is not None:
        class_ids = _draw_classes(pack, dataset.cases, dataset.true_labels, seed)
        codes[network.target] = np.array([states[network.target].index(name) for name in class_ids])
    for name, positive_label_state in network.labels.items():
        is_positive = dataset.true_labels[:, spec.hypothesis_ids.index(name)] == 1
        codes[name] = np.where(
            is_positive, states[name].index(positive_label_state), 1 - states[name].index(positive_label_state)
        )

    def update_on_rows(training_mask: RowMask) -> BayesianNetwork:
        sample = EncodedSample(
            states,
            {name: variable_codes[training_mask] for name, variable_codes in codes.items()},
            0 if keep_rows else MIN_PATIENT_COUNT * float(training_mask.mean()),
            patient_codes[training_mask],
        )
        return update_network(network, sample, strength)

    def predict_held_out_rows(training_mask: RowMask) -> Floats:
        model = BayesModel(_rebuild_derived_tables(update_on_rows(training_mask)), spec)
        return model.predict_rows(
            encode_rows(model.columns, (dataset.cases[index].findings for index in np.flatnonzero(~training_mask)))
        )

    row_count = len(dataset.cases)
    metrics = cross_validate(
        spec.hypothesis_ids, dataset.true_labels, dataset.patient_ids, folds, seed, predict_held_out_rows
    )
    model = BayesModel(network, spec)
    baseline_metrics = compute_metrics(
        spec.hypothesis_ids,
        dataset.true_labels,
        model.predict_rows(encode_rows(model.columns, (case.findings for case in dataset.cases))),
    )
    metrics["before_update"] = {
        key: baseline_metrics[key] for key in ("accuracy", "log_loss", "brier", "calibration_error")
    }
    metrics["learned_from"] = data_hash
    unobserved_variables = [
        variable.name
        for variable in network.variables
        if not all(name in codes and (codes[name] != UNKNOWN_CODE).any() for name in (variable.name, *variable.parents))
        and not variable.derived_from
    ]
    if unobserved_variables:
        dataset.tally.notes.append(
            f"No row has all variables observed for the probability tables of: {', '.join(unobserved_variables)}."
        )
    if not keep_rows:
        dataset.tally.notes.append(
            f"A table row with fewer than {MIN_PATIENT_COUNT} of these patients keeps its probabilities."
        )

    excluded_names = {"pack.yaml", *list_model_files(pack.directory)}
    files: dict[str, bytes | Path] = {
        name: path
        for path in iter_visible_files(pack.directory)
        if (name := path.relative_to(pack.directory).as_posix()) not in excluded_names
    }
    files[pack.spec.model.file] = dump_network(update_on_rows(np.ones(row_count, dtype=bool)))
    limitation = localize_message("card.updated", pack=spec.id, row_count=row_count)
    card = spec.card.model_copy(
        update={
            "limits": [
                limitation,
                *(
                    existing_limitation
                    for existing_limitation in spec.card.limits
                    if existing_limitation.get("en") != NO_INTERVALS_LIMITATION["en"]
                ),
            ],
            "credit": [*spec.card.credit, f"Updated from {table.name}."],
            "accuracy": metrics["accuracy"],
            "evaluated_on": row_count,
            "partial_accuracies": (),
            "measured": {},
            "metrics": metrics if keep_rows else redact_metrics(metrics),
        }
    )
    stored_spec = read_document(pack.directory / "pack.yaml", PackSpec)
    updated_findings = tuple(
        _extend_observed_range(finding, dataset.cases, patient_codes, keep_rows) for finding in stored_spec.findings
    )
    changes = {
        "id": derive_pack_id(out),
        "card": card,
        "label_column": dataset.target_column,
        "findings": updated_findings,
    }
    updated_spec = stored_spec.model_copy(update=changes)
    write_pack(out, updated_spec, {}, files, overwrite)
    return Learned(updated_spec, dataset.tally)


def _draw_classes(pack: Pack, cases: Sequence[Case], hypothesis_indices: Codes, seed: int) -> list[str]:
    """Return each patient's class: the hypothesis or, if it has subtypes, one that is drawn from the posterior."""
    rng, class_ids = np.random.default_rng(seed), []
    for case, hypothesis_index in zip(cases, hypothesis_indices.tolist(), strict=True):
        class_id = pack.spec.hypothesis_ids[hypothesis_index]
        if pack.subtype_models and (view := pack.subtype_models.by_parent.get(class_id)):
            probabilities = view.model.predict_rows(encode_rows(view.model.columns, [case.findings]))[0]
            class_id = view.spec.hypothesis_ids[
                rng.choice(len(probabilities), p=probabilities if probabilities.any() else None)
            ]
        class_ids.append(class_id)
    return class_ids


def _extend_observed_range(finding: Finding, cases: Sequence[Case], patient_codes: Codes, keep_rows: bool) -> Finding:
    """Return `finding` with its ranges extended by the measurements in `cases`, clipped unless `keep_rows`."""
    values = np.array([case.measurements.get(finding.id, np.nan) for case in cases])
    patient_values = select_patient_values(values, patient_codes)
    if finding.range is None or len(patient_values) < (1 if keep_rows else MIN_PATIENT_COUNT):
        return finding
    if keep_rows:
        observed_range = population_range = (float(np.nanmin(values)), float(np.nanmax(values)))
    else:
        observed_range, population_range = (
            compute_clipped_range(patient_values),
            estimate_population_range(patient_values),
        )
    bounds = {
        "range": (*finding.range, *observed_range),
        "population_range": (*(finding.population_range or finding.range), *population_range),
    }
    return finding.model_copy(update={key: (min(numbers), max(numbers)) for key, numbers in bounds.items()})


def _get_updatable_network(pack: Pack, strength: float | None) -> BayesianNetwork:
    if not isinstance(pack.model, BayesModel) or pack.directory is None:
        raise OptionError(f"pack must be a Bayesian network pack loaded from a directory, got '{pack.spec.id}'.")
    if strength is not None and not 0 < strength < np.inf:
        raise OptionError(f"strength must be finite and greater than 0, got {strength}.", field="strength")
    network = pack.model.network
    components = [component for variable in network.variables for component in variable.derived_from or (variable,)]
    if strength is None and any(component.sample_sizes is None for component in components):
        raise OptionError(
            f"strength is required, because the tables of pack '{pack.spec.id}' have no sample sizes.",
            field="strength",
            cure="Specify the prior sample size of each table row, as in --strength 20.",
        )
    return network


def _rebuild_derived_tables(network: BayesianNetwork) -> BayesianNetwork:
    """Return `network` after a round trip through its file, since derived tables are recomputed only on load."""
    if not any(variable.derived_from for variable in network.variables):
        return network
    with TemporaryDirectory() as temporary_directory:
        path = Path(temporary_directory, "network.yaml")
        path.write_bytes(dump_network(network))
        return read_network(path)

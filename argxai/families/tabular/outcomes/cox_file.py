"""Store a proportional-hazards model as JSON: its coefficients and its baseline survival at each horizon.

The numbers are read off the model's own output, so that the scalers, encoders and imputers before it are included.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from pydantic import Field, FiniteFloat, ValidationError

from argxai.families.tabular.outcomes.survival import RiskFunction, SurvivalModel
from argxai.io.documents import read_document
from argxai.models.base import Floats
from argxai.schema.base import Schema
from argxai.schema.errors import PackError
from argxai.schema.spec import Finding

COX_FILE_NAME = "cox.json"

_TOLERANCE = 1e-7
_PROBE_COUNT = 512


class CoxTerm(Schema):
    """One finding's log hazard ratio against the reference case."""

    reference: FiniteFloat = 0  # of a number
    coefficient: FiniteFloat = 0  # per unit of a number
    states: dict[str, FiniteFloat] = {}
    missing: FiniteFloat = 0  # for a finding with `missing: model`


class CoxHorizon(Schema):
    """The model at one time. The terms differ between horizons only for a finding that defines strata."""

    time: FiniteFloat
    baseline_survival: float = Field(gt=0, lt=1)  # of the reference case
    terms: dict[str, CoxTerm]


class CoxDocument(Schema):
    """The contents of `cox.json`."""

    horizons: list[CoxHorizon]


def serialize_cox_model(model: SurvivalModel) -> dict[str, bytes]:
    """Return the model's file by its name, after verifying that it reproduces the model's risks.

    Args:
        model: The validated survival model.

    Raises:
        PackError: If the log cumulative hazard is not a sum of one linear or categorical term per finding.
    """
    background, rng = model.background, np.random.default_rng(0)
    rows = np.where(model.marginalized_mask, background.imputed_rows, background.rows)
    probe_rows = np.column_stack([rng.choice(values, _PROBE_COUNT) for values in rows.T])
    for index, column in enumerate(model.columns):
        if column.population_range:  # the background's tails are clipped, and a model may be non-linear only there
            probe_rows[2 * index % _PROBE_COUNT :][:2, index] = np.round(column.population_range)
    rows = np.vstack([rows, probe_rows])
    try:
        document = _derive_document(model)
        difference = float(np.abs(_predict_risks(document, model.columns, rows) - model.predict_risks(rows)).max())
    except ValidationError:  # a risk of exactly 0 or 1 has no finite log hazard
        difference = np.inf
    if not difference <= _TOLERANCE:
        raise PackError(
            "The survival model cannot be saved: only a Cox model with one linear or categorical term per finding can.",
            field="out",
            cure="Make each spline, transform or interaction a column of its own, or omit `out`.",
        )
    return {COX_FILE_NAME: document.model_dump_json(indent=1, exclude_defaults=True).encode()}


def load_cox_model(path: Path, columns: Sequence[Finding], horizons: Sequence[float]) -> RiskFunction:
    """Return the saved model as a function from encoded rows to the risk at each of `horizons`.

    Args:
        path: The pack's `cox.json`.
        columns: The findings that the model reads, in column order.
        horizons: The times that the pack reports.

    Raises:
        PackError: If the file is invalid, or lacks a horizon, a finding or a state.
    """
    horizon_by_time = {horizon.time: horizon for horizon in read_document(path, CoxDocument).horizons}
    expected_states = {column.id: set(column.states) for column in columns}
    for time in horizons:
        if time not in horizon_by_time:
            raise PackError(f"{path} has no horizon {time:g}.", field="model.survival.horizons")
        if {name: set(term.states) for name, term in horizon_by_time[time].terms.items()} != expected_states:
            raise PackError(f"The terms in {path} do not match the pack's findings and states.", field="model.file")
    return partial(_predict_risks, CoxDocument(horizons=[horizon_by_time[time] for time in horizons]), columns)


def _derive_document(model: SurvivalModel) -> CoxDocument:
    """Return the terms that result from changing one finding of a reference case at a time."""
    background = model.background
    reference_row = np.quantile(background.imputed_rows, 0.5, axis=0, method="lower")

    def compute_log_hazards(column_index: int, codes: Sequence[float]) -> Floats:
        rows = np.tile(reference_row, (len(codes), 1))
        rows[:, column_index] = codes
        with np.errstate(divide="ignore"):
            log_hazards: Floats = np.log(-np.log1p(-model.predict_risks(rows)))
        return log_hazards

    [baselines] = compute_log_hazards(0, reference_row[:1].tolist())
    terms: list[dict[str, CoxTerm]] = [{} for _ in baselines]
    for index, column in enumerate(model.columns):
        reference, values = reference_row[index], background.imputed_rows[:, index]
        farthest_value = values[np.abs(values - reference).argmax()]
        codes = [*(range(len(column.states)) or [farthest_value]), np.nan if column.missing == "model" else reference]
        with np.errstate(invalid="ignore"):
            log_ratios = compute_log_hazards(index, codes) - baselines
        for horizon_terms, (*ratios, missing_ratio) in zip(terms, log_ratios.T.tolist(), strict=True):
            if column.states:
                term = CoxTerm(states=dict(zip(column.states, ratios, strict=True)), missing=missing_ratio)
            else:
                coefficient = ratios[0] / (farthest_value - reference or 1)
                term = CoxTerm(reference=reference, coefficient=coefficient, missing=missing_ratio)
            horizon_terms[column.id] = term
    return CoxDocument(
        horizons=[
            CoxHorizon(time=time, baseline_survival=np.exp(-np.exp(baseline)), terms=horizon_terms)
            for time, baseline, horizon_terms in zip(model.options.horizons, baselines, terms, strict=True)
        ]
    )


def _predict_risks(document: CoxDocument, columns: Sequence[Finding], rows: Floats) -> Floats:
    log_ratios = np.zeros((len(document.horizons), len(rows)))
    for horizon, horizon_ratios in zip(document.horizons, log_ratios, strict=True):
        for column, codes in zip(columns, rows.T, strict=True):
            term, known_codes = horizon.terms[column.id], np.nan_to_num(codes)
            if column.states:
                ratios = np.array([term.states[state] for state in column.states])[known_codes.astype(np.intp)]
            else:
                ratios = term.coefficient * (known_codes - term.reference)
            horizon_ratios += np.where(np.isnan(codes), term.missing, ratios)
    with np.errstate(over="ignore"):
        risks: Floats = 1 - np.array([item.baseline_survival for item in document.horizons]) ** np.exp(log_ratios.T)
    return risks

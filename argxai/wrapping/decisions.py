"""Build a pack's `decision` from the arguments of `wrap` and from the model's own threshold."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from argxai.families.tabular.model import TabularModel
from argxai.families.tabular.model_decisions import ModelThreshold, find_model_threshold, predict_class_indices
from argxai.io.documents import validate_document
from argxai.io.findings import FALSE_TOKENS, TRUE_TOKENS
from argxai.io.names import NormalizedNameIndex, normalize_name
from argxai.models.base import Floats
from argxai.schema.base import DECIMAL_PLACES, round_for_output
from argxai.schema.errors import CaseError, PackError, suggest_name
from argxai.schema.spec import PackSpec

_BASE_RATE_DECIMAL_PLACES = 6


class DecisionArguments(NamedTuple):
    """The arguments of `wrap` that define a decision. Each is None if it was not given."""

    positive: Any
    threshold: float | None
    bands: Mapping[str, Any] | None
    horizon: str | Mapping[str, str] | None


def add_decision(
    spec: PackSpec,
    model: TabularModel,
    arguments: DecisionArguments,
    classes: Sequence[str],
    true_labels: NDArray[np.int64] | None,
    patient_rows: Floats,
) -> PackSpec:
    """Return `spec` with its `decision`, and with the explainer `model_decision` if no threshold captures `predict`.

    Args:
        spec: The pack specification. A `decision` that it has from `settings` supplies defaults.
        model: The validated model.
        arguments: The caller's choices.
        classes: The model's class names, in output order.
        true_labels: The encoded labels of all background rows, with -1 for unknown, or None.
        patient_rows: The encoded background rows before anonymization, shape (row_count, column_count).

    Raises:
        PackError: If an argument is invalid, or `positive` is required and missing.
    """
    fields = spec.decision.model_dump(exclude_defaults=True) if spec.decision else {}
    fields |= {name: value for name, value in arguments._asdict().items() if value is not None}
    if arguments.bands is not None:
        fields["bands"] = parse_bands(arguments.bands)
    follows_model = spec.mode == "exclusive" and "threshold" not in fields
    can_predict = follows_model and hasattr(getattr(model.classifier, "estimator", None), "predict")
    if not fields and not can_predict:
        return spec
    rows = _complete_rows(model, patient_rows)
    probabilities = model.predict_rows(rows)
    updates: dict[str, Any] = {}
    model_threshold = None
    if can_predict and (class_indices := predict_class_indices(model.classifier, rows)) is not None:
        if len(classes) == 2:
            model_threshold = find_model_threshold(
                getattr(model.classifier, "estimator", None), probabilities, class_indices
            )
        opposes_argmax = (probabilities[np.arange(len(rows)), class_indices] < probabilities.max(axis=1)).any()
        if not model_threshold.is_declared if model_threshold else opposes_argmax and not fields.get("bands"):
            explainers = spec.explainers if spec.explainers is not None else {name: {} for name in model.explainers}
            updates["explainers"] = explainers | {"model_decision": {}}
    if fields or model_threshold:
        base_rates = _compute_base_rates(probabilities, true_labels)
        index = (
            _find_hypothesis_index(fields["positive"], classes, spec.hypothesis_ids)
            if "positive" in fields
            else _select_positive_index(spec, classes, base_rates, model_threshold)
        )
        fields["positive"] = spec.hypothesis_ids[index]
        fields.setdefault("base_rate", round(float(base_rates[index]), _BASE_RATE_DECIMAL_PLACES))
        if model_threshold:
            fields["threshold"] = _convert_threshold(model_threshold, index)
        updates["decision"] = fields
    if not updates:
        return spec
    try:
        return validate_document({name: getattr(spec, name) for name in spec.model_fields_set} | updates, PackSpec)
    except CaseError as error:
        raise PackError(error.message, field=error.field, cure=error.cure) from None


def _complete_rows(model: TabularModel, patient_rows: Floats) -> Floats:
    """Return at most as many rows as the background has, with the blanks that the classifier rejects filled in."""
    imputed_rows = model.background.imputed_rows
    rows = patient_rows[np.linspace(0, len(patient_rows) - 1, min(len(patient_rows), len(imputed_rows))).astype(int)]
    return np.where(np.isnan(rows) & model.marginalized_mask, imputed_rows[: len(rows)], rows)


def parse_bands(bands: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Return the bands in ascending order, as mappings with the keys of `RiskBand`.

    Args:
        bands: By name, a lower bound, (lower bound, action) or a mapping of keys.

    Raises:
        PackError: If `bands` is no mapping, or a band has no numeric lower bound.
    """
    hint = 'Write, for example, bands={"low": 0, "high": (0.2, "Refer today")}.'
    if not isinstance(bands, Mapping):
        raise PackError(f"bands must be a mapping, got {type(bands).__name__}.", field="bands", cure=hint)
    parsed_bands = []
    for band_id, value in bands.items():
        if isinstance(value, tuple | list) and len(value) == 2:
            band = {"lower_bound": value[0], "action": value[1]}
        else:
            band = dict(value) if isinstance(value, Mapping) else {"lower_bound": value}
        if not isinstance(band.get("lower_bound"), Real):
            raise PackError(
                f"Band '{band_id}' needs a numeric lower bound, got {value!r:.60}.", field="bands", cure=hint
            )
        parsed_bands.append({"id": band_id, **band})
    return sorted(parsed_bands, key=lambda band: band["lower_bound"])


def _compute_base_rates(probabilities: Floats, true_labels: NDArray[np.int64] | None) -> Floats:
    """Return each hypothesis's frequency among the known labels or, without any, its mean probability."""
    base_rates: Floats = probabilities.mean(axis=0)
    if true_labels is None:
        return base_rates
    for index in range(len(base_rates)):
        labels, positive_code = (true_labels, index) if true_labels.ndim == 1 else (true_labels[:, index], 1)
        if (labels >= 0).any():
            base_rates[index] = (labels[labels >= 0] == positive_code).mean()
    return base_rates


def _find_hypothesis_index(name: Any, classes: Sequence[str], hypothesis_ids: Sequence[str]) -> int:
    from argxai.families.tabular.frames import format_state_name  # loads pandas

    text = format_state_name(name)
    for candidates in (hypothesis_ids, classes):
        if (
            index := NormalizedNameIndex((candidate, index) for index, candidate in enumerate(candidates)).get(text)
        ) is not None:
            return index
    raise PackError(
        f"positive names the unknown hypothesis '{text}'.", field="positive", cure=suggest_name(text, hypothesis_ids)
    )


def _select_positive_index(
    spec: PackSpec, classes: Sequence[str], base_rates: Floats, model_threshold: ModelThreshold | None
) -> int:
    """Return the class with a lowered own threshold, or else the true one of two binary codes, or else the rarer.

    Raises:
        PackError: If the model has more than one risk to choose from.
    """
    if len(classes) != (2 if spec.mode == "exclusive" else 1):
        raise PackError(
            f"positive is required with a threshold, bands or a horizon, as the model has {len(classes)} outputs.",
            field="positive",
            cure=f"Choose from: {', '.join(spec.hypothesis_ids)}.",
        )
    codes = [normalize_name(name) for name in classes]
    true_indices = [index for index, code in enumerate(codes) if code in TRUE_TOKENS]
    if model_threshold and model_threshold.threshold < 0.5:
        return model_threshold.class_index
    if len(true_indices) == 1 and FALSE_TOKENS.intersection(codes):
        return true_indices[0]
    return int(base_rates.argmin())


def _convert_threshold(model_threshold: ModelThreshold, positive_index: int) -> float:
    """Return the threshold on the positive class. The other class keeps a probability that equals its own."""
    if model_threshold.class_index == positive_index:
        return model_threshold.threshold
    return round_for_output(1 - model_threshold.threshold + 10.0**-DECIMAL_PLACES)

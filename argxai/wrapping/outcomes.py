"""Prepare a regressor or a survival model for `wrap`."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from argxai.families.tabular.outcomes.options import RegressionOptions, SurvivalOptions
from argxai.io.documents import validate_document
from argxai.io.messages import list_builtin_languages, load_builtin_messages
from argxai.schema.base import Schema, localize_text
from argxai.schema.errors import CaseError, PackError
from argxai.schema.phrases import HypothesisPhrases, Phrases
from argxai.wrapping.decisions import DecisionArguments, parse_bands

_DEFAULT_EVENT = "event"


class AdaptedModel(NamedTuple):
    """A regressor or survival model, with what replaces the corresponding arguments of `wrap`."""

    model: Any
    background: Any
    classes: list[str]
    options: dict[str, Any]  # keys under `model` in `pack.yaml`
    decision_arguments: DecisionArguments
    phrases: dict[str, dict[str, HypothesisPhrases]]  # defaults by language code and class

    def add_default_phrases(self, phrases: Mapping[str, Phrases]) -> dict[str, Phrases]:
        """Return `phrases` with this model's defaults for each form that they lack.

        Args:
            phrases: The caller's phrases by language code.
        """
        completed_phrases = dict(phrases)
        for lang, defaults in self.phrases.items():
            if defaults and (lang in phrases or not phrases):
                language_phrases = phrases.get(lang, Phrases())
                hypotheses = dict(language_phrases.hypotheses)
                for name, default in defaults.items():
                    provided_forms = hypotheses[name].model_dump(exclude_none=True) if name in hypotheses else {}
                    hypotheses[name] = default.model_copy(update=provided_forms)
                completed_phrases[lang] = language_phrases.model_copy(update={"hypotheses": hypotheses})
        return completed_phrases


def adapt_outcome_model(
    model: Any,
    background: Any,
    labels: Any,
    hypotheses: Any,
    arguments: DecisionArguments,
    horizons: Sequence[float] | None,
    outcome: str | None,
    unit: str | None,
) -> AdaptedModel | None:
    """Return the adapted regressor or survival model, or None for a classifier.

    Args:
        model: The `model` of `wrap`.
        background: The `background` of `wrap`.
        labels: The `labels` of `wrap`, whose name is the default of a regressor's `outcome`.
        hypotheses: The `hypotheses` of `wrap`.
        arguments: The positive class, threshold, bands and horizon.
        horizons: The times at which a survival model's risk is reported.
        outcome: The name of the predicted quantity or of the event.
        unit: The unit of the predicted quantity or of `horizons`.

    Raises:
        PackError: If the arguments do not suit the kind of model.
    """
    from argxai.families.tabular.outcomes.survival_estimator import get_final_estimator  # loads pandas

    if hasattr(get_final_estimator(model), "predict_survival_function"):
        return _adapt_survival_model(model, background, hypotheses, arguments, horizons, outcome, unit)
    if horizons is not None:
        message = f"horizons needs a model with predict_survival_function, got a {type(model).__name__}."
        raise PackError(message, field="horizons", cure='For a classifier, give horizon, such as "30 days".')
    # Without bands, a regressor's bound `predict` is a function that returns probabilities.
    estimator = getattr(model, "__self__", model) if arguments.bands else model
    if not _is_regressor(estimator) and outcome is None and unit is None:
        return None
    if hasattr(model, "predict_proba"):
        raise PackError("outcome and unit need a regressor or a survival model, got a classifier.", field="outcome")
    if hypotheses is not None or any(value is not None for value in arguments._replace(bands=None)):
        message = "A regressor takes bands, and none of hypotheses, positive, threshold and horizon."
        raise PackError(message, field="bands")
    label_name = labels if isinstance(labels, str) else getattr(labels, "name", None)
    return _adapt_regressor(model, background, arguments, outcome or (label_name and str(label_name)) or None, unit)


def _is_regressor(model: Any) -> bool:
    if hasattr(model, "__sklearn_tags__") and hasattr(model, "predict") and not hasattr(model, "predict_proba"):
        with suppress(AttributeError):  # a pipeline's step may have no tags
            return bool(model.__sklearn_tags__().estimator_type == "regressor")
    return getattr(model, "_estimator_type", None) == "regressor"


def _adapt_regressor(
    model: Any, background: Any, arguments: DecisionArguments, outcome: str | None, unit: str | None
) -> AdaptedModel:
    bands = parse_bands(arguments.bands or {})
    if len(bands) < 2:
        hint = 'Name each band with its lower bound, such as bands={"short": 0, "long": 7}.'
        raise PackError(f"A regressor needs at least two bands, got {len(bands)}.", field="bands", cure=hint)
    lower_bounds = [float(band["lower_bound"]) for band in bands]
    if lower_bounds[0] == -np.inf:  # JSON has no infinity, and the first band has no lower limit anyway
        lower_bounds[0] = min(0, lower_bounds[1] - 1)
    options = _validate_options(
        {"outcome": outcome, "unit": unit, "lower_bounds": lower_bounds}, RegressionOptions, "bands"
    )
    phrases = {
        lang: {
            str(band["id"]): HypothesisPhrases(
                action=action if isinstance(action, str) else localize_text(action, lang)
            )
            for band in bands
            if (action := band.get("action"))
        }
        for lang in list_builtin_languages()
    }
    band_ids = [str(band["id"]) for band in bands]
    return AdaptedModel(
        getattr(model, "predict", model), background, band_ids, {"regression": options}, arguments, phrases
    )


def _adapt_survival_model(
    model: Any,
    background: Any,
    hypotheses: Any,
    arguments: DecisionArguments,
    horizons: Sequence[float] | None,
    outcome: str | None,
    unit: str | None,
) -> AdaptedModel:
    """Return a classifier of the event up to the first horizon, and the background without the model's targets.

    Raises:
        PackError: If `horizons` is missing or invalid, or `positive` is not the event.
    """
    from argxai.families.tabular.outcomes.survival_estimator import SurvivalEstimator, list_target_columns
    from argxai.families.tabular.table_files import read_frame

    if horizons is None:
        hint = "Give the times at which to report the risk, such as horizons=[365, 1825]."
        raise PackError("A survival model needs horizons.", field="horizons", cure=hint)
    fields = {"horizons": np.atleast_1d(horizons).tolist(), "unit": unit or "days"}
    options = _validate_options(fields, SurvivalOptions, "horizons")
    if isinstance(background, str | os.PathLike):
        background = read_frame(Path(background))
    if hasattr(background, "iloc"):
        background = background.drop(columns=list_target_columns(model), errors="ignore")
    event = (
        outcome or (hypotheses is None and isinstance(arguments.positive, str) and arguments.positive) or _DEFAULT_EVENT
    )
    classes = [f"no_{event}", event]
    if hypotheses is not None and not isinstance(hypotheses, Mapping):
        event_ids = [*classes[1:], *list(hypotheses)[1:]]
    else:
        event_ids = [event, (hypotheses or {}).get(event)]
    if arguments.positive not in (None, *event_ids):
        message = (
            f"positive must be the survival model's event, '{event_ids[-1] or event}', got {arguments.positive!r}."
        )
        raise PackError(message, field="positive")
    phrases, horizon_texts = {}, {}
    for lang in list_builtin_languages():
        messages = load_builtin_messages(lang)
        horizon_texts[lang] = messages.format(f"durations.{options['unit']}", n=f"{options['horizons'][0]:g}")
        if hypotheses is None:
            event_name = messages.format("names.event") if event == _DEFAULT_EVENT else event.replace("_", " ")
            names = messages.format("names.no_event", event=event_name), event_name
            phrases[lang] = {code: HypothesisPhrases(name=name) for code, name in zip(classes, names, strict=True)}
    return AdaptedModel(
        SurvivalEstimator(model, options["horizons"], classes),
        background,
        classes,
        {"survival": options},
        arguments._replace(positive=event, horizon=arguments.horizon or horizon_texts),
        phrases,
    )


def _validate_options(fields: Mapping[str, Any], options_type: type[Schema], argument: str) -> dict[str, Any]:
    try:
        return validate_document(fields, options_type).model_dump(mode="json", exclude_none=True)
    except CaseError as error:
        raise PackError(error.message, field=argument, cure=error.cure) from None

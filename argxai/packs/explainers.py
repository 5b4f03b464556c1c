"""Resolve the explainers of a pack, and validate their options."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from argxai.explainers.base import ExplainerContext, implements_protocol
from argxai.io.documents import validate_document
from argxai.models.base import Model, RowModel
from argxai.protocols import Explainer, ModelFamily, resolve_lazy
from argxai.registry import EXPLAINERS
from argxai.schema.errors import ArgxaiError, CaseError, OptionError, PackError, suggest_name
from argxai.schema.evidence import Evidence
from argxai.schema.spec import PackSpec


@dataclass(frozen=True)
class ConfiguredExplainer:
    """An explainer with validated options."""

    explainer: Explainer
    options: Mapping[str, Any]

    def collect_evidence(self, context: ExplainerContext) -> Iterable[Evidence]:
        """Return the explainer's evidence.

        Args:
            context: The pack specification, model, case and prediction to explain.
        """
        return self.explainer.collect_evidence(context, **self.options)


def configure_explainers(spec: PackSpec, family: ModelFamily, model: Model) -> dict[str, ConfiguredExplainer]:
    """Return the explainers that `spec` names, or else the model's default ones, by name.

    Args:
        spec: Supplies `explainers`.
        family: Supplies the family's own explainers, which are looked up first.
        model: Must implement the protocol that each explainer requires.

    Raises:
        PackError: If an explainer is unknown, does not suit the model, or has an invalid option.
    """
    options_by_name = spec.explainers
    if options_by_name is None:
        options_by_name = {name: {} for name in model.explainers}
        if implements_protocol(model, RowModel):
            options_by_name["next_question"] = {}
    configured_explainers = {}
    for name, options in options_by_name.items():
        explainer = resolve_lazy(family.explainers.get(name) or EXPLAINERS.load_extension(name))
        if explainer.requires and not implements_protocol(model, explainer.requires):
            raise PackError(
                f"Explainer '{name}' requires a {explainer.requires.__name__}, got a {type(model).__name__}.",
                field=f"explainers.{name}",
            )
        configured_explainers[name] = configure_explainer(spec, explainer, f"explainers.{name}", options, PackError)
    return configured_explainers


def override_options(
    spec: PackSpec, explainers: Mapping[str, ConfiguredExplainer], overrides: Mapping[str, Mapping[str, Any]]
) -> dict[str, ConfiguredExplainer]:
    """Return `explainers` with a caller's options in place of the pack's.

    Args:
        spec: Supplies the hypotheses and findings that an option may name.
        explainers: The pack's explainers by name.
        overrides: Options by explainer name.

    Raises:
        OptionError: If `overrides` names an explainer that the pack lacks, or has an invalid option.
    """
    overridden_explainers = dict(explainers)
    for name, options in overrides.items():
        if name not in explainers:
            hint = suggest_name(name, explainers)
            raise OptionError(f"This pack has no explainer '{name[:100]}'.", field="options", cure=hint)
        overridden_explainers[name] = configure_explainer(
            spec, explainers[name].explainer, f"options.{name}", {**explainers[name].options, **options}, OptionError
        )
    return overridden_explainers


def configure_explainer(
    spec: PackSpec, explainer: Explainer, location: str, options: Mapping[str, Any], error_type: type[ArgxaiError]
) -> ConfiguredExplainer:
    """Return `explainer` with validated options.

    Args:
        spec: Supplies the hypotheses and findings that an option may name.
        explainer: Supplies the options' type.
        location: The path of the options, for the error message.
        options: Values by option name.
        error_type: The exception class for an invalid option.

    Raises:
        error_type: If an option is unknown or invalid.
    """
    try:
        validated_options = validate_document(options, explainer.options_model, spec)
    except CaseError as error:
        field = ".".join(filter(None, (location, error.field)))
        raise error_type(f"{location}.{error.message}", field=field, cure=error.cure) from None
    # Options that were left out are not passed, so that the function's own defaults apply.
    return ConfiguredExplainer(explainer, {name: value for name, value in validated_options if name in options})

"""Build the findings of a wrapped model from its background and the caller's overrides."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from argxai.io.documents import validate_document
from argxai.schema.errors import PackError, suggest_name
from argxai.schema.spec import Finding

if TYPE_CHECKING:
    from argxai.families.tabular.model_inputs import TabularModelInputs


def build_finding_specs(
    model_inputs: TabularModelInputs,
    categorical: Sequence[str],
    numeric: Sequence[str],
    overrides: Sequence[tuple[str, Mapping[str, Mapping[str, Any]]]],
) -> list[Finding]:
    """Return the findings that the model reads, in column order.

    Args:
        model_inputs: The normalized model and background table.
        categorical: Findings to treat as categorical.
        numeric: Findings to treat as numeric.
        overrides: For each argument of `wrap`, its name and the keys of `Finding` that it sets, by finding.

    Raises:
        PackError: If an argument names an unknown finding or sets invalid bounds.
    """
    overrides_by_argument = dict(overrides)
    overrides = [
        (field, {model_inputs.finding_by_column.get(name, name): keys for name, keys in by_finding.items()})
        for field, by_finding in overrides
    ]  # fixing a dummy column fixes its group
    for field, names in [("categorical", categorical), ("numeric", numeric), *overrides]:
        if unknown_names := [finding_id for finding_id in names if finding_id not in model_inputs.findings]:
            raise PackError(
                f"{field} names the unknown finding '{unknown_names[0]}'.",
                field=field,
                cure=suggest_name(unknown_names[0], model_inputs.findings),
            )
    declared_kinds = {
        name: bool(finding_fields["states"])
        for name, finding_fields in overrides_by_argument["findings"].items()
        if "states" in finding_fields
    }
    is_categorical_by_name = (
        dict.fromkeys([*overrides_by_argument["ranges"], *numeric], False)
        | dict.fromkeys(categorical, True)
        | declared_kinds
    )
    finding_specs = []
    for name in model_inputs.findings:
        missing_codes = overrides_by_argument["findings"].get(name, {}).get("missing_codes", ())
        finding_fields = model_inputs.infer_finding(name, is_categorical_by_name.get(name), missing_codes).model_dump()
        for _, overrides_by_finding in overrides:
            finding_fields |= overrides_by_finding.get(name, {})
        finding = validate_document(finding_fields, Finding)
        if finding.cuts or (finding.range and (finding.states or finding.range[0] > finding.range[1])):
            hint = "A range runs from low to high, on a numeric finding. To exclude a state, use `forbidden`."
            raise PackError(
                f"Finding '{name}' has invalid bounds: range={finding.range}, cuts={finding.cuts}.",
                field="ranges",
                cure=hint,
            )
        finding_specs.append(finding)
    return finding_specs
